//! What a process did, with handles resolved and without the calls that change nothing.
//!
//! Objects and actions are known by their places in the lists of a [`Trace`]. Sizes and offsets are
//! in bytes, and those of an image in pixels.

mod commands;
mod includes;
mod memory;
mod programs;
mod reader;

pub use reader::{read, Ending};

use crate::reference::{ElementType, Scalar};
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub struct Trace<'r> {
    pub queues: Vec<Queue>,
    pub programs: Vec<Program<'r>>,
    pub memories: Vec<Memory<'r>>,
    pub samplers: Vec<Sampler>,
    pub actions: Vec<Action<'r>>,
    /// What the process did that the actions lack.
    pub gaps: Vec<String>,
    /// The call that it ended in, or whose error seems to have ended it.
    pub last_call: Option<String>,
    /// Memory that it gave no contents is replayed with zeros, and not with poison.
    pub starts_with_zeros: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Queue {
    pub out_of_order: bool,
    pub profiling: bool,
}

#[derive(Clone, Copy)]
pub struct Sampler {
    pub normalized: bool,
    pub addressing: &'static str,
    pub filter: &'static str,
}

/// One build.
#[derive(Clone)]
pub struct Program<'r> {
    pub origin: Origin<'r>,
    pub options: String,
    /// Names and texts, here and in `headers`.
    pub includes: Vec<(String, String)>,
    /// Of a program that is compiled and not linked.
    pub headers: Option<Vec<(String, String)>>,
}

#[derive(Clone)]
pub enum Origin<'r> {
    Source(String),
    Il(&'r [u8]),
    BinaryOf(usize),
    Link(Vec<usize>),
}

#[derive(Clone)]
pub struct Memory<'r> {
    pub kind: MemoryKind,
    pub size: u64,
    pub flags: u64,
    pub initial: Option<&'r [u8]>,
    /// The first kernel parameter that it was passed to.
    pub parameter: Option<String>,
    /// As kernels see it.
    pub declared: Option<Scalar>,
    /// The bits of every size and offset in it, which say what types can count them.
    pub offset_bits: u64,
}

#[derive(Clone)]
pub enum MemoryKind {
    Buffer,
    /// A sub-buffer, or a buffer that uses shared memory in place.
    Part {
        parent: usize,
        offset: u64,
    },
    Shared {
        alignment: u64,
    },
    Image(Image),
}

#[derive(Clone)]
pub struct Image {
    pub kind: &'static str,
    /// Width first, with only as many sizes as it has dimensions.
    pub sizes: Vec<u64>,
    pub pixel: ElementType,
    pub order: &'static str,
    pub channel: &'static str,
}

#[derive(Clone)]
pub struct Action<'r> {
    pub work: Work<'r>,
    pub queue: usize,
    /// The actions that it waits for, less those that the order of a queue or an earlier wait settles.
    pub after: Vec<usize>,
    pub blocking: bool,
    /// A user event is still open, so that to finish the queues here might never end.
    pub is_gated: bool,
    /// What the program read.
    pub seen: Option<&'r [u8]>,
    /// Memory to look at after it, as the program did not.
    pub probes: Vec<usize>,
}

#[derive(Clone)]
pub enum Work<'r> {
    Build(usize),
    /// This and `Kernel` are there only where making the object went wrong.
    Allocate(usize),
    Kernel(usize, String),
    Launch(Launch<'r>),
    Write(&'r [u8], Window),
    Read(Window),
    Copy(Window, Window),
    Fill(&'r [u8], Window),
    Map(Window, u64),
    /// The map, and what the host left in its view.
    Unmap(usize, Option<&'r [u8]>),
    Migrate(Vec<usize>, u64),
    Marker,
    Barrier,
    Flush,
    Finish,
    Wait,
    UserEvent,
    Signal(usize),
}

#[derive(Clone)]
pub struct Launch<'r> {
    /// Among the process's launches, from 1.
    pub number: usize,
    pub program: usize,
    pub kernel: String,
    pub arguments: Vec<Argument<'r>>,
    /// The memory that it may write.
    pub outputs: Vec<usize>,
    pub global: Vec<u64>,
    pub local: Vec<u64>,
    pub offset: Vec<u64>,
}

#[derive(Clone, Copy)]
pub enum Argument<'r> {
    /// With an offset, which only shared memory can have.
    Memory(usize, u64),
    Sampler(usize),
    Null,
    Local(u64, Option<Scalar>),
    Value(&'r [u8], Option<Scalar>),
}

/// A part of some memory. A run of bytes has one number as its `size`, and any other part three.
#[derive(Clone)]
pub struct Window {
    pub memory: usize,
    pub origin: Vec<u64>,
    pub pitch: Vec<u64>,
    pub size: Vec<u64>,
}

impl Launch<'_> {
    pub fn memories(&self) -> impl Iterator<Item = usize> + '_ {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Memory(memory, _) => Some(*memory),
            _ => None,
        })
    }
}

impl Memory<'_> {
    pub fn image(&self) -> Option<&Image> {
        match &self.kind {
            MemoryKind::Image(image) => Some(image),
            _ => None,
        }
    }

    /// The declared type, if it is known and can count every size and offset.
    pub fn known_scalar(&self) -> Option<Scalar> {
        self.declared.filter(|scalar| self.offset_bits % scalar.size() as u64 == 0)
    }

    pub fn scalar(&self) -> Scalar {
        let plain = if self.offset_bits % 4 == 0 { Scalar::UInt } else { Scalar::UChar };
        self.known_scalar().unwrap_or(plain)
    }
}

impl Trace<'_> {
    /// The memory that holds its bytes.
    pub fn root(&self, memory: usize) -> usize {
        match self.memories[memory].kind {
            MemoryKind::Part { parent, .. } => self.root(parent),
            _ => memory,
        }
    }

    pub fn name_of(&self, memory: usize) -> String {
        let it = &self.memories[memory];
        let plain = if it.image().is_some() { "image" } else { "buffer" };
        format!("{}_{}", it.parameter.as_deref().unwrap_or(plain), memory + 1)
    }

    pub fn whole(&self, memory: usize) -> Window {
        let it = &self.memories[memory];
        let size = it.image().map_or(vec![it.size], |image| image.sizes.clone());
        Window { memory, origin: Vec::new(), pitch: Vec::new(), size }
    }

    /// The launches up to an action whose work may have come into some memory by then.
    pub fn feeding(&self, last: usize, memory: usize) -> BTreeSet<usize> {
        let mut roots = BTreeSet::from([self.root(memory)]);
        let mut launches = BTreeSet::new();
        for (index, action) in self.actions[..=last].iter().enumerate().rev() {
            let matters = |memory: &usize| roots.contains(&self.root(*memory));
            match &action.work {
                Work::Launch(launch) if launch.outputs.iter().any(matters) => {
                    launches.insert(index);
                    roots.extend(launch.memories().map(|memory| self.root(memory)));
                }
                Work::Copy(from, to) if matters(&to.memory) => {
                    roots.insert(self.root(from.memory));
                }
                _ => {}
            }
        }
        launches
    }
}
