//! Buffers and the like: their shapes and initial contents, and the making of them.

use super::evaluate::poison;
use super::frame::{Entry, Frame};
use super::{fault, Proof, Walked, Walker};
use crate::base::sync::lock;
use crate::opencl::names::*;
use crate::opencl::{ImageLayout, Placement};
use crate::reference::Array;
use crate::script::layout::{Field, Layout};
use crate::script::names::{error_codes, Kind};
use crate::script::op::{Allocation, Contents, Id, Op, Storage};
use crate::script::syntax::{or_main, Buffer, Formula, MemoryKind, Store};
use crate::script::{MAX_ARGUMENTS, MAX_BUFFER_BYTES};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

pub struct Data {
    pub name: String,
    pub layout: Arc<Layout>,
    pub shape: Vec<usize>,
    pub storage: Storage,
    /// One, unless it is split.
    pub parts: Vec<Id>,
    pub image: Option<ImageLayout>,
    /// What it is a part or a view of, and which bytes of that.
    pub parent: Option<(Arc<Data>, Range<usize>)>,
    pub initial: Option<Vec<u8>>,
    /// Whether the suite gives it values to start with, and not poison.
    pub is_filled: bool,
    /// Whether a command that uses it may use the host's memory.
    pub lends: bool,
    /// Its context and that context's queue, once it has been made.
    pub home: OnceLock<(Id, Id)>,
    pub decoded: Mutex<HashMap<String, Array>>,
}

impl Data {
    pub fn id(&self) -> Walked<Id> {
        self.parts.first().cloned().ok_or_else(|| fault(format!("`{}` has no parts", self.name)))
    }

    /// The number of elements in each part.
    pub fn part_len(&self) -> usize {
        self.shape.iter().product::<usize>() / self.parts.len().max(1)
    }

    pub fn decode(&self, field: &Field, bytes: &[u8]) -> Walked<Array> {
        let values = Array::from_bytes(field.element, &field.gather(bytes, self.layout.size));
        values.and_then(|values| values.reshape(&field.shape(&self.shape))).map_err(fault)
    }

    fn initial_bytes(&self) -> Walked<&[u8]> {
        let missing = || fault(format!("`{}` has no initial contents", self.name));
        self.initial.as_deref().ok_or_else(missing)
    }

    pub fn initial_values(&self, field: &str) -> Walked<Option<Array>> {
        let Ok(field) = self.layout.field(field) else { return Ok(None) };
        let mut decoded = lock(&self.decoded);
        if !decoded.contains_key(&field.name) {
            decoded.insert(field.name.clone(), self.decode(field, self.initial_bytes()?)?);
        }
        Ok(decoded.get(&field.name).cloned())
    }

    /// The one element that stands in for none, since OpenCL has no empty buffers.
    pub fn placeholder(&self) -> Vec<u8> {
        poison(&self.name, self.layout.size)
    }

    pub fn contents(&self, elements: Range<usize>) -> Walked<Contents> {
        let (_, queue) = self.made()?.clone();
        let range = elements.start * self.layout.size..elements.end * self.layout.size;
        Ok(Contents { parts: self.parts.clone(), storage: self.storage, range, queue })
    }

    pub fn made(&self) -> Walked<&(Id, Id)> {
        self.home.get().ok_or_else(|| fault(format!("`{}` has not been made", self.name)))
    }

    /// The initial contents of some bytes of it, where it has them.
    pub fn initial_part(&self, range: &Range<usize>) -> Option<Vec<u8>> {
        Some(self.initial.as_ref()?.get(range.clone())?.to_vec())
    }
}

/// An image's pixels at the pitches of its host memory, with poison between them.
fn spaced_out((image, pixels): (ImageLayout, &[u8])) -> Vec<u8> {
    let mut spaced = poison("gaps", image.host_size());
    let region @ [width, rows, _] = image.in_bytes(image.region);
    for (index, row) in pixels.chunks(width.max(1)).enumerate() {
        let start = image.host.row_start(region, index % rows, index / rows);
        spaced[start..start + width].copy_from_slice(row);
    }
    spaced
}

impl<'s> Walker<'s> {
    pub(super) fn data(&self, frame: &Frame<'_, 's>, name: &str) -> Walked<Arc<Data>> {
        match frame.find(Kind::Value, name) {
            Some((_, Entry::Data(data))) => Ok(data),
            Some((home, Entry::Declared(buffer))) => {
                let data = Arc::new(self.describe(home, name, buffer)?);
                home.bind(Kind::Value, name, Entry::Data(data.clone()));
                Ok(data)
            }
            _ => Err(fault(format!("there is no buffer `{name}`"))),
        }
    }

    fn describe(&self, frame: &Frame<'_, 's>, name: &str, buffer: &Buffer) -> Walked<Data> {
        let parent = buffer.parent.as_ref().map(|parent| self.data(frame, parent)).transpose()?;
        let layout = match (&buffer.element, &parent) {
            (None, Some(parent)) => parent.layout.clone(),
            (element, _) => self.layouts.get(&element.clone().unwrap_or_default())?,
        };
        let mut shape = self.sizes(frame, buffer.dimensions())?;
        let offset = self.size_or(frame, buffer.offset.as_ref(), 0)?;
        if let (Some(parent), true) = (&parent, shape.is_empty()) {
            shape.push(parent.part_len().saturating_sub(offset) * parent.layout.size / layout.size);
        }
        let bound = shape.iter().fold(layout.size, |size, &n| size.saturating_mul(n.max(1)));
        if bound > MAX_BUFFER_BYTES {
            return Err(fault(format!("`{name}` is over the limit of {MAX_BUFFER_BYTES} bytes")));
        }
        let size = layout.size * shape.iter().product::<usize>();
        let parts = if buffer.split { shape.first().copied().unwrap_or(0) } else { 1 };
        if !(1..=MAX_ARGUMENTS).contains(&parts) {
            return Err(fault(format!("`{name}` has {parts} parts, not 1 to {MAX_ARGUMENTS}")));
        }
        let parent = parent.map(|parent| {
            let start = offset.saturating_mul(parent.layout.size);
            (parent, start..start.saturating_add(size))
        });
        let initial = match &parent {
            Some((parent, range)) => {
                let outside = range.end > parent.part_len() * parent.layout.size;
                if outside && (buffer.error.is_empty() || !parent.storage.is_object()) {
                    return Err(fault(format!("`{name}` goes past the end of `{}`", parent.name)));
                }
                parent.initial_part(range)
            }
            None if buffer.poison == Some(false) => None,
            None => Some(match buffer.raw_bytes()? {
                Some(bytes) if bytes.len() == size => bytes,
                Some(bytes) => {
                    let given = bytes.len();
                    return Err(fault(format!("`{name}` takes {size} bytes, not {given}")));
                }
                None => {
                    self.encode(frame, (&layout, &shape), (&buffer.fill, &buffer.fields), name)?
                }
            }),
        };
        let [row_pitch, slice_pitch, _] =
            self.triple(frame, &buffer.pitch, [0; 3])?.map(|it| it.saturating_mul(layout.size));
        let host = Placement { origin: [0; 3], row_pitch, slice_pitch };
        let image =
            buffer.image_layout(&layout, &shape)?.map(|image| ImageLayout { host, ..image });
        if image.is_some_and(|image| image.host_size() > MAX_BUFFER_BYTES) {
            return Err(fault(format!(
                "the `pitch` of `{name}` takes it over {MAX_BUFFER_BYTES} bytes"
            )));
        }
        let storage = buffer.storage();
        Ok(Data {
            name: name.into(),
            is_filled: buffer.is_filled(),
            image,
            parts: (0..parts).map(|_| self.new_id(name)).collect(),
            lends: !storage.is_object()
                || buffer.flag_bits() & CL_MEM_USE_HOST_PTR != 0
                || parent.as_ref().is_some_and(|(parent, _)| parent.lends),
            home: OnceLock::new(),
            decoded: Mutex::default(),
            layout,
            shape,
            storage,
            parent,
            initial,
        })
    }

    pub(super) fn make_buffer(&self, frame: &Frame<'_, 's>, name: &str, buffer: &Buffer) -> Walked {
        let data = self.data(frame, name)?;
        let (context, queue) = match (&data.parent, &buffer.context) {
            (Some((parent, _)), None) => parent.made()?.clone(),
            (_, context) => {
                let name = or_main(context);
                (frame.object(Kind::Context, name)?, frame.object(Kind::Queue, name)?)
            }
        };
        let errors = error_codes(&buffer.error)?;
        let padded = data.part_len() == 0 && errors.is_empty();
        let size = (data.part_len() + usize::from(padded)) * data.layout.size;
        let mut flags = buffer.flag_bits();
        let host_pointer = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
        let unwritable = flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS) != 0;
        if unwritable && flags & host_pointer == 0 && data.parent.is_none() {
            flags |= CL_MEM_COPY_HOST_PTR;
        }
        let at_creation = flags & host_pointer != 0 || data.storage == Storage::Host;
        let placeholder = padded.then(|| data.placeholder());

        for (index, id) in data.parts.iter().enumerate() {
            let own =
                data.initial.as_ref().and_then(|all| all.get(index * size..(index + 1) * size));
            let bytes = placeholder.as_deref().or(own);
            let spaced = data.image.zip(own).filter(|_| !buffer.pitch.is_empty()).map(spaced_out);
            let initial = spaced.as_deref().or(bytes).filter(|_| at_creation);
            let allocation = match (&data.parent, data.storage, data.image) {
                (Some((parent, range)), ..) if parent.storage.is_object() => {
                    Allocation::SubBuffer { flags, parent: parent.id()?, range: range.clone() }
                }
                (Some((parent, range)), ..) => Allocation::Over {
                    flags: flags | CL_MEM_USE_HOST_PTR,
                    parent: parent.id()?,
                    range: range.clone(),
                },
                (_, _, Some(layout)) => Allocation::Image { flags, layout, initial },
                (_, Storage::Host, _) => {
                    Allocation::Host { size, initial: initial.unwrap_or_default() }
                }
                (_, Storage::Svm | Storage::SvmFine, _) => {
                    let grain = if data.storage == Storage::SvmFine {
                        CL_MEM_SVM_FINE_GRAIN_BUFFER
                    } else {
                        0
                    };
                    let access = if flags == 0 { CL_MEM_READ_WRITE } else { flags };
                    Allocation::Svm { flags: access | grain, size, alignment: buffer.alignment }
                }
                _ => Allocation::Buffer {
                    flags,
                    size,
                    initial,
                    addressed: buffer.memory == Some(MemoryKind::Addressed),
                },
            };
            let op = Op::Memory { id: id.clone(), context: context.clone(), allocation };
            self.backend.perform(frame.site(), &[op], &errors)?;
            if !errors.is_empty() {
                self.reach(Proof::ItIsRight);
                return Ok(());
            }
            self.own(frame, id);
            if let Some(bytes) = bytes.filter(|_| !at_creation && data.parent.is_none()) {
                let (parts, queue) = (vec![id.clone()], queue.clone());
                let contents = Contents { parts, storage: data.storage, range: 0..size, queue };
                self.perform(frame, Op::Store { contents, bytes })?;
            }
        }
        data.home.get_or_init(|| (context, queue));
        Ok(())
    }

    /// Some elements of memory, with no command still at work on them.
    pub(super) fn settled(
        &self,
        frame: &Frame,
        data: &Data,
        elements: Range<usize>,
    ) -> Walked<Contents> {
        if !data.storage.is_hosts_own() {
            self.finish_queues(frame)?;
        }
        data.contents(elements)
    }

    /// The elements that `offset` and `count` select, and their shape.
    pub(super) fn selection(
        &self,
        frame: &Frame<'_, 's>,
        data: &Data,
        offset: &Option<Formula>,
        count: &Option<Formula>,
    ) -> Walked<(Range<usize>, Vec<usize>)> {
        let len = data.part_len();
        if offset.is_none() && count.is_none() {
            return Ok((0..len, data.shape.clone()));
        }
        let start = self.size_or(frame, offset.as_ref(), 0)?;
        let count = self.size_or(frame, count.as_ref(), len.saturating_sub(start))?;
        if start.saturating_add(count) > len {
            let name = &data.name;
            return Err(fault(format!("`{name}` has {len} elements: not {count} from {start}")));
        }
        Ok((start..start + count, vec![count]))
    }

    pub(super) fn store(&self, frame: &Frame<'_, 's>, step: &Store) -> Walked {
        let data = self.data(frame, &step.store)?;
        let (elements, shape) = self.selection(frame, &data, &step.offset, &step.count)?;
        let label = format!("store at line {}", step.store.line);
        let bytes =
            self.encode(frame, (&data.layout, &shape), (&step.value, &step.fields), &label)?;
        self.put(frame, &data, elements, &bytes)
    }

    pub(super) fn reset(&self, frame: &Frame<'_, 's>, name: &str) -> Walked {
        let data = self.data(frame, name)?;
        self.put(frame, &data, 0..data.part_len(), data.initial_bytes()?)
    }

    fn put(&self, frame: &Frame, data: &Data, elements: Range<usize>, bytes: &[u8]) -> Walked {
        if bytes.is_empty() {
            return Ok(());
        }
        self.perform(frame, Op::Store { contents: self.settled(frame, data, elements)?, bytes })
    }
}
