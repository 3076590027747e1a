//! A script's steps with every expression evaluated: what a [`Backend`] is asked to do.
//!
//! Sizes and offsets are in bytes, but an image's origin and region are in pixels. Flags and codes
//! are OpenCL's own.

pub use super::layout::Field;
pub use super::recipe::LogRule;
pub use super::stop::Stop;
pub use super::storage::Storage;

use crate::base::hash::stable_hash;
use crate::opencl::names::Query;
use crate::opencl::{ImageLayout, Placement};
use crate::record::{DeviceInfo, Outcome, Stage, StepSite};
use crate::reference::{Array, Tolerance};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// An object that an [`Op`] made. Numbers are unique within a walk; names are the suite's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Id {
    pub number: usize,
    pub name: Arc<str>,
}

/// Where in a script the walk is.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    pub line: u32,
    /// The values of the loops around it, such as `T=int, n=3`.
    pub round: &'a str,
}

pub type Job<'a> = Box<dyn FnOnce() -> Result<(), Stop> + Send + 'a>;

/// What carries out a script. Objects that are alive when the walk ends are its to release, after
/// it has finished the queues.
pub trait Backend: Sync {
    /// Does each in turn. With `errors`, one of them has to fail with one of those codes, and
    /// whatever the others made is released.
    fn perform(&self, site: Site, ops: &[Op], errors: &[i32]) -> Result<(), Stop>;
    /// The bytes that memory holds now, for `got.NAME`.
    fn fetch(&self, site: Site, contents: &Contents) -> Result<Vec<u8>, Stop>;
    /// Compares, and returns how many values it compared.
    fn check(&self, site: Site, check: &MemoryCheck) -> Result<usize, Stop>;
    /// Makes a query and holds it against what is expected. Returns the numbers in the answer.
    fn ask(&self, site: Site, question: &Question, expected: &Expected) -> Result<Vec<i128>, Stop>;
    /// Runs the jobs at once, each on a thread, and returns the first failure.
    fn threads(&self, jobs: Vec<Job>) -> Result<(), Stop>;
    fn note(&self, text: String);
    /// Surrounds each step, blocks too. `work` carries it out.
    fn step(&self, site: Site, step: Turn, work: &dyn Fn() -> Result<(), Stop>)
        -> Result<(), Stop>;
    /// Comes before each step and each round.
    fn progress(&self, _: Progress) {}
    /// Comes after each failed check that the walk goes on from. It is in the walk's outcome too.
    fn failed(&self, _: &Outcome) {}
    /// Comes before a script or a block that this device can run, with the test for any other.
    fn requires(&self, _is_enough: &dyn Fn(&DeviceInfo) -> bool) {}
}

/// Where a walk is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// None before the first step, and after the last.
    pub site: Option<StepSite>,
    /// The nearest round that the rest of the case can do without; empty where there is none.
    pub block: Vec<usize>,
    /// From the present step on.
    pub checks_left: usize,
    pub checks_after_block: usize,
}

/// A step that is about to be carried out.
pub struct Turn<'a> {
    pub kind: TurnKind<'a>,
    /// Whether it has used `got` so far, itself or through a `let`.
    pub used_got: &'a dyn Fn() -> bool,
}

#[derive(Clone, Copy)]
pub enum TurnKind<'a> {
    /// With what is checked.
    Check(&'a str),
    Assert {
        formula: &'a str,
        message: Option<&'a str>,
    },
    /// One that holds other steps.
    Block,
    Other,
}

pub enum Op<'a> {
    /// `device` counts from the device under test. The `first` context of a walk may be one that
    /// the backend already has.
    Context {
        id: Id,
        device: usize,
        /// One of its compute units. The case is skipped where it cannot be split so.
        sub_device: Option<usize>,
        first: bool,
    },
    Queue {
        id: Id,
        context: Id,
        properties: u64,
    },
    Sampler {
        id: Id,
        context: Id,
        normalized: bool,
        addressing: u32,
        filter: u32,
    },
    Program {
        id: Id,
        context: Id,
        recipe: Recipe<'a>,
        options: String,
        log: LogRule,
    },
    Kernel {
        id: Id,
        program: Id,
        name: &'a str,
    },
    Memory {
        id: Id,
        context: Id,
        allocation: Allocation<'a>,
    },
    /// Puts bytes into memory, by whatever means its kind has, and waits until they are there.
    Store {
        contents: Contents,
        bytes: &'a [u8],
    },
    Enqueue {
        queue: Id,
        after: Vec<Id>,
        event: Option<Id>,
        blocking: bool,
        command: Command,
    },
    Flush(Id),
    Finish(Id),
    Wait(Vec<Id>),
    UserEvent {
        id: Id,
        context: Id,
    },
    Signal {
        event: Id,
        status: i32,
    },
    Callback {
        id: Id,
        event: Id,
        status: i32,
    },
    Destructor {
        id: Id,
        memory: Id,
    },
    /// The callback has to have run once, with its object and status; or else not at all.
    Called {
        callback: Id,
        expected: bool,
        after: Option<Id>,
    },
    Sleep(Duration),
    /// Keeps what the driver writes to standard output, until [`Op::Printed`].
    Listen,
    /// That has to be these lines, in any order.
    Printed(&'a [String]),
    /// A query that is expected to fail.
    Ask(Question),
    Retain(Id),
    /// Gives up one reference. With the last, the object is gone.
    Release(Id),
    UnloadCompiler,
}

/// Files are pairs of a name and a text.
pub enum Recipe<'a> {
    /// `includes` go in a directory that is passed with `-I`. With `headers`, even none, the program
    /// is compiled and not linked.
    Source {
        text: String,
        /// Those of an earlier build of the same object.
        first_options: Option<&'a str>,
        includes: Vec<(&'a str, &'a str)>,
        headers: Option<Vec<(&'a str, &'a str)>>,
    },
    Link(Vec<Id>),
    BinaryOf(Id),
    Il(Vec<u8>),
}

impl Recipe<'_> {
    /// Builds with one digest draw the same warnings. Only one from source has it.
    pub fn digest(&self, options: &str) -> Option<u64> {
        let Recipe::Source { text, first_options, includes, headers } = self else { return None };
        let files = includes.iter().chain(headers.iter().flatten());
        let texts = [text, options].into_iter().chain(*first_options);
        Some(stable_hash(texts.chain(files.flat_map(|&(name, text)| [name, text]))))
    }
}

/// `initial` is given where the flags ask for a host pointer. Other contents come by [`Op::Store`].
pub enum Allocation<'a> {
    Host {
        size: usize,
        initial: &'a [u8],
    },
    Svm {
        flags: u64,
        size: usize,
        alignment: u32,
    },
    Buffer {
        flags: u64,
        size: usize,
        initial: Option<&'a [u8]>,
        addressed: bool,
    },
    /// The case is skipped where the device lacks the format.
    Image {
        flags: u64,
        layout: ImageLayout,
        initial: Option<&'a [u8]>,
    },
    SubBuffer {
        flags: u64,
        parent: Id,
        range: Range<usize>,
    },
    /// A buffer whose host pointer is into host or shared memory.
    Over {
        flags: u64,
        parent: Id,
        range: Range<usize>,
    },
}

/// Some bytes of memory: the same range of each of `parts`, one after another. An image or a view
/// of one counts as its pixels without gaps, and an image is only ever stored whole.
#[derive(Clone)]
pub struct Contents {
    pub parts: Vec<Id>,
    pub storage: Storage,
    pub range: Range<usize>,
    /// A queue of its context.
    pub queue: Id,
}

pub enum Command {
    Launch {
        kernel: Id,
        arguments: Vec<Argument>,
        /// If there are any, a clone is launched, and the original is given these once it is made.
        original_arguments: Vec<Argument>,
        offset: Option<Vec<usize>>,
        global: Vec<usize>,
        local: Option<Vec<usize>>,
        /// Whether the backend is to see by its event that it ends well.
        is_watched: bool,
    },
    /// A linear route has its size first in `region`.
    Transfer {
        route: Route,
        from: (Id, Placement),
        to: (Id, Placement),
        region: [usize; 3],
    },
    /// An image's pattern is its colour: four floats or integers.
    Fill {
        memory: Id,
        storage: Storage,
        pattern: Vec<u8>,
        origin: [usize; 3],
        region: [usize; 3],
    },
    Map {
        view: Id,
        memory: Id,
        storage: Storage,
        flags: u64,
        origin: [usize; 3],
        region: [usize; 3],
    },
    /// The view is gone after this.
    Unmap {
        view: Id,
        memory: Id,
        storage: Storage,
    },
    Migrate {
        objects: Vec<Id>,
        flags: u64,
    },
    /// Shared memory is gone after this.
    Free(Id),
    Marker,
    Barrier,
}

/// The call that makes a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Read,
    Write,
    Copy,
    ReadRect,
    WriteRect,
    CopyRect,
    ReadImage,
    WriteImage,
    /// An image on one side or both.
    CopyImage,
    Svm,
    Peer,
}

pub enum Argument {
    /// A buffer, image or sampler.
    Object(Id),
    Null,
    Bytes(Vec<u8>),
    Local(usize),
    Svm {
        memory: Id,
        offset: usize,
    },
    /// A buffer's device address: a pointer, or else a `ulong` that the kernel is told of.
    Address {
        buffer: Id,
        as_number: bool,
    },
}

pub struct MemoryCheck<'a> {
    /// What is checked, as the suite names it.
    pub subject: &'a str,
    pub contents: Contents,
    /// The values to take from each element of `stride` bytes.
    pub field: &'a Field,
    pub stride: usize,
    pub expected: Array,
    pub tolerance: Tolerance,
    /// The function's name in the accuracy plot.
    pub label: Option<&'a str>,
}

pub struct Question {
    pub query: Query,
    /// None for the platform and the device.
    pub subject: Option<Id>,
    pub argument: u64,
    /// The name that later expressions know the answer by.
    pub variable: Option<String>,
}

pub enum Expected {
    Anything,
    Numbers(Vec<i128>),
    Text(regex::Regex),
    Null,
    Platform,
    Device,
    /// An object's handle, or the address of host or shared memory.
    Object(Id),
}

impl Route {
    /// The route between two kinds of memory, if there is one.
    pub(super) fn between(
        from: Storage,
        to: Storage,
        rectangular: bool,
        peer: bool,
    ) -> Option<Route> {
        use Storage::{Buffer, Image};
        let either = |linear, rect| Some(if rectangular { rect } else { linear });
        match (from, to) {
            (Buffer, Buffer) if peer && !rectangular => Some(Route::Peer),
            _ if peer => None,
            (Buffer, Buffer) => either(Route::Copy, Route::CopyRect),
            (Image, Buffer | Image) | (Buffer, Image) => Some(Route::CopyImage),
            (Image, _) => Some(Route::ReadImage),
            (_, Image) => Some(Route::WriteImage),
            (Buffer, _) => either(Route::Read, Route::ReadRect),
            (_, Buffer) => either(Route::Write, Route::WriteRect),
            _ => ((from.is_svm() || to.is_svm()) && !rectangular).then_some(Route::Svm),
        }
    }
}

impl Command {
    pub fn watched_kernel(&self) -> Option<&Id> {
        match self {
            Command::Launch { kernel, is_watched: true, .. } => Some(kernel),
            _ => None,
        }
    }
}

impl Op<'_> {
    /// Whether launches may have ended by the time it returns, so that their results can be seen.
    pub fn waits(&self) -> bool {
        use Route::{Read, ReadImage, ReadRect, Svm};
        match self {
            Op::Finish(_) | Op::Wait(_) => true,
            Op::Enqueue { blocking: true, command, .. } => matches!(
                command,
                Command::Map { .. }
                    | Command::Transfer { route: Read | ReadRect | ReadImage | Svm, .. }
            ),
            _ => false,
        }
    }

    /// Whether launches go unwatched from here on. They may rightly fail once a user event has, or a
    /// wait is meant to; and an event that is kept may put off a destructor.
    pub fn ends_watch(&self, meant_to_fail: bool) -> bool {
        match self {
            Op::Signal { status, .. } => *status < 0,
            Op::Destructor { .. } => true,
            _ => meant_to_fail && self.waits(),
        }
    }

    /// Whether it may hand work to the device that it does not wait for.
    pub fn flushes(&self) -> bool {
        matches!(self, Op::Flush(_) | Op::Wait(_))
    }

    /// Its stage, and the object that it is about where that is worth saying.
    pub fn stage(&self) -> (Stage, Option<&str>) {
        match self {
            Op::Context { id, .. } | Op::Queue { id, .. } => (Stage::Context, Some(&id.name)),
            Op::Program { id, .. } | Op::Kernel { id, .. } => (Stage::Build, Some(&id.name)),
            Op::Enqueue { command: Command::Launch { kernel, .. }, .. } => {
                (Stage::Launch, Some(&kernel.name))
            }
            _ => (Stage::Launch, None),
        }
    }
}

impl Site<'_> {
    /// What a stage works on here, such as `scan with n=3`.
    pub fn about(&self, subject: Option<&str>) -> String {
        match (subject.unwrap_or_default(), self.round) {
            (subject, "") => subject.to_owned(),
            (subject, round) => format!("{subject} with {round}").trim_start().to_owned(),
        }
    }
}
