//! Buffers, images, shared memory and samplers.

use super::reader::{gap, unknown, Object, Reader, Replayable};
use super::{Image, Memory, MemoryKind, Sampler, Window, Work};
use crate::capture::log::Call;
use crate::opencl::names::*;
use crate::script::image_format;

/// The flags that a suite can give, with `CL_MEM_READ_WRITE` as the default.
const KNOWN_FLAGS: u64 = 2 * CL_MEM_HOST_NO_ACCESS - 1;

impl<'r> Reader<'r> {
    fn memory(&mut self, call: &Call<'r>, kind: MemoryKind, size: u64) -> Replayable<Object<'r>> {
        let (flags, initial) = (call.number_of("flags"), call.bytes("data"));
        if flags & !KNOWN_FLAGS != 0 || call.number_of("property") != 0 {
            return gap(format!("no step has the flags or properties of its {}", call.function));
        }
        let (parameter, declared) = (None, None);
        let memory = Memory { kind, size, flags, initial, parameter, declared, offset_bits: size };
        self.trace.memories.push(memory);
        Ok(Object::Memory(self.trace.memories.len() - 1))
    }

    pub(super) fn buffer(&mut self, call: &Call<'r>) -> Replayable<Object<'r>> {
        let is_in_place = call.number_of("flags") & CL_MEM_USE_HOST_PTR != 0;
        let (parent, offset) = match call.number_of("over") {
            over @ 1.. if is_in_place => (over, call.number_of("over_at")),
            _ => (call.number_of("parent"), call.number_of("offset")),
        };
        let mut kind = MemoryKind::Buffer;
        if parent != 0 {
            let parent = self.memory_of(parent)?;
            self.trace.memories[parent].offset_bits |= offset;
            kind = MemoryKind::Part { parent, offset };
        }
        self.memory(call, kind, call.number_of("size"))
    }

    pub(super) fn shared(&mut self, call: &Call<'r>) -> Replayable<Object<'r>> {
        if call.number_of("flags") & CL_MEM_SVM_FINE_GRAIN_BUFFER != 0 {
            return gap("the host writes to fine-grain SVM with no call to record");
        }
        let kind = MemoryKind::Shared { alignment: call.number_of("alignment") };
        self.memory(call, kind, call.number_of("size"))
    }

    pub(super) fn image(&mut self, call: &Call<'r>) -> Replayable<Object<'r>> {
        let [kind, order, channel] =
            ["kind", "order", "channel"].map(|key| call.number_of(key) as u32);
        let (kind, dimensions) = match kind {
            _ if call.number_of("parent") != 0 || call.number_of("levels") > 1 => {
                return gap("its image has mipmaps, or is made from other memory");
            }
            CL_MEM_OBJECT_IMAGE1D => ("1d", 1),
            CL_MEM_OBJECT_IMAGE2D => ("2d", 2),
            CL_MEM_OBJECT_IMAGE3D => ("3d", 3),
            CL_MEM_OBJECT_IMAGE1D_ARRAY => ("1d-array", 2),
            CL_MEM_OBJECT_IMAGE2D_ARRAY => ("2d-array", 3),
            _ => return gap("no step has its kind of image"),
        };
        let Some((pixel, order, channel)) = image_format(order, channel) else {
            return gap(format!("no step has its image's format, {order:#x} with {channel:#x}"));
        };
        let sizes = Vec::from_iter(call.numbers("size").into_iter().take(dimensions));
        let size = sizes.iter().fold(pixel.size() as u64, |all, size| all.saturating_mul(*size));
        let image = Image { kind, sizes, pixel, order, channel };
        let made = self.memory(call, MemoryKind::Image(image), size)?;
        self.trace.memories.last_mut().into_iter().for_each(|it| it.declared = Some(pixel.scalar));
        Ok(made)
    }

    pub(super) fn sampler(&mut self, call: &Call) -> Replayable<Object<'r>> {
        if call.number_of("property") != 0 {
            return gap("no step has the properties of its sampler");
        }
        self.trace.samplers.push(Sampler {
            normalized: call.number_of("unnormalized") == 0,
            addressing: match call.number_of("addressing") as u32 {
                CL_ADDRESS_NONE => "none",
                CL_ADDRESS_CLAMP_TO_EDGE => "clamp-to-edge",
                CL_ADDRESS_REPEAT => "repeat",
                CL_ADDRESS_MIRRORED_REPEAT => "mirrored-repeat",
                _ => "clamp",
            },
            filter: match call.number_of("filter") as u32 {
                CL_FILTER_LINEAR => "linear",
                _ => "nearest",
            },
        });
        Ok(Object::Sampler(self.trace.samplers.len() - 1))
    }

    pub(super) fn memory_of(&self, handle: u64) -> Replayable<usize> {
        match self.object(handle)? {
            Object::Memory(memory) => Ok(*memory),
            _ => unknown(),
        }
    }

    /// A `side` of a command, unless that is the host's memory.
    pub(super) fn window(&mut self, call: &Call, side: &str) -> Replayable<Option<Window>> {
        let Some(&handle) = call.numbers(side).first() else { return Ok(None) };
        let window = Window {
            memory: self.memory_of(handle)?,
            origin: call.numbers(&format!("{side}_at")),
            pitch: call.numbers(&format!("{side}_pitch")),
            size: call.numbers("size"),
        };
        let it = &mut self.trace.memories[window.memory];
        if it.image().is_none() {
            // Beside an image, the size is in its pixels.
            let width = window.size.first().filter(|_| window.origin.len() == window.size.len());
            let numbers = window.origin.first().into_iter().chain(width).chain(&window.pitch);
            numbers.for_each(|number| it.offset_bits |= number);
        }
        Ok(Some(window))
    }

    /// Memory that no kernel sees has the type of what it is copied from or to, or is a part of.
    pub(super) fn spread_types(&mut self) {
        let copies = self.trace.actions.iter().filter_map(|action| match &action.work {
            Work::Copy(from, to) => Some((from.memory, to.memory)),
            _ => None,
        });
        let parts = (0..self.trace.memories.len()).map(|part| (part, self.trace.root(part)));
        let pairs = Vec::from_iter(parts.chain(copies));
        let memories = &mut self.trace.memories;
        for &(one, other) in pairs.iter().chain(pairs.iter().rev()) {
            let either = memories[one].declared.or(memories[other].declared);
            for side in [one, other] {
                memories[side].declared = memories[side].declared.or(either);
            }
        }
    }
}
