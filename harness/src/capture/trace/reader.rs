//! Goes through a process's calls, up to the first that no step can make.

use super::programs::{Kernel, ProgramObject};
use super::{Action, Queue, Trace, Work};
use crate::capture::log::{Answer, Call};
use crate::opencl::names::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE};
use crate::script::signature::Declarations;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// How the program ended, which says what to make of a call that went wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// It coped with every error. So it is too where the recording stopped early.
    Well,
    /// It gave up, perhaps over an error.
    Failed,
    /// It crashed or hung.
    Killed,
}

/// Why a call cannot be replayed.
#[derive(Clone)]
pub(super) struct Gap(pub String);

pub(super) type Replayable<T = ()> = Result<T, Gap>;

pub(super) fn gap<T>(why: impl Into<String>) -> Replayable<T> {
    Err(Gap(why.into()))
}

/// What a handle stands for. A driver may give a handle again, once its object is gone.
#[derive(Clone)]
pub(super) enum Object<'r> {
    Queue(usize),
    Memory(usize),
    Sampler(usize),
    Program(ProgramObject<'r>),
    Kernel(Kernel<'r>),
    /// The action, unless none is needed.
    Event(Option<usize>),
    /// One that does no harm until it is used.
    Foreign(Gap),
}

#[derive(Default)]
pub(super) struct Reader<'r> {
    pub trace: Trace<'r>,
    pub objects: HashMap<u64, Object<'r>>,
    /// The name of the device that the replay will use, and the first handle of that name.
    device: (&'r str, Option<u64>),
    /// For each queue, the actions that are not known to have ended.
    pub unfinished: Vec<Vec<usize>>,
    pub open_user_events: HashSet<usize>,
    /// Where each read that the program did not wait for is to put its bytes.
    pub arrivals: Vec<(usize, Range<u64>)>,
    /// The actions of maps, by the numbers of their calls.
    pub maps: HashMap<u64, usize>,
    /// The roots of the memory that some action has used.
    pub used: HashSet<usize>,
    pub binaries: Vec<(&'r [u8], usize)>,
    pub declarations: HashMap<usize, Declarations>,
    pub launches: usize,
}

/// `device` is the name of the one that the replay will use.
pub fn read<'r>(calls: &[Call<'r>], ending: Ending, device: &'r str) -> Trace<'r> {
    let is_lost = |call: &Call| call.answer == Answer::Missing && ending != Ending::Well;
    let is_progress = |call: &Call| {
        call.answer == Answer::Success
            && ["launch", "build", "compile", "link"].contains(&call.kind)
    };
    let since_progress = calls.iter().rposition(is_progress).map_or(0, |place| place + 1);
    let fatal_error = (since_progress..calls.len())
        .find(|&place| matches!(calls[place].answer, Answer::Error(_)))
        .filter(|_| ending == Ending::Failed && !calls.iter().any(is_lost));

    let mut reader = Reader { device: (device, None), ..Reader::default() };
    for (place, call) in calls.iter().enumerate() {
        let is_fatal = fatal_error == Some(place);
        if is_fatal || is_lost(call) {
            reader.trace.last_call.get_or_insert(call.title());
        } else if call.answer != Answer::Success {
            continue;
        }
        if let Err(Gap(why)) = reader.take(call) {
            reader.trace.gaps.push(format!("it stops before {}: {why}", call.title()));
            break;
        }
        if is_fatal {
            break;
        }
    }
    reader.spread_types();
    reader.trace
}

impl<'r> Reader<'r> {
    fn take(&mut self, call: &Call<'r>) -> Replayable {
        let actions = self.trace.actions.len();
        match call.kind {
            "queue" => self.create(call, Self::queue),
            "buffer" => self.create(call, Self::buffer),
            "image" => self.create(call, Self::image),
            "shared" => self.create(call, Self::shared),
            "sampler" => self.create(call, Self::sampler),
            "source" | "il" | "binary" => self.create(call, Self::program),
            "link" => self.create(call, Self::link),
            "clone" => self.create(call, |it, call| it.object(call.number_of("kernel")).cloned()),
            "foreign" => {
                self.create(call, |_, call| gap(format!("no step does as {}", call.function)))
            }
            "build" | "compile" => self.build(call),
            "binary-of" => self.keep_binary(call),
            "kernels" => self.kernels(call),
            "argument" | "shared-argument" => self.argument(call),
            "extension" => self.extension(&call.text("name")),
            "user-event" => self.user_event(call),
            "signal" => self.signal(call),
            "wait" => self.wait(call),
            _ => self.command(call),
        }?;
        match call.answer == Answer::Success || self.trace.actions.len() > actions {
            true => Ok(()),
            false => gap("no step makes that call alone"),
        }
    }

    fn create(
        &mut self,
        call: &Call<'r>,
        make: impl FnOnce(&mut Self, &Call<'r>) -> Replayable<Object<'r>>,
    ) -> Replayable {
        let made = make(self, call);
        if call.answer == Answer::Success {
            self.objects.insert(call.number_of("made"), made.unwrap_or_else(Object::Foreign));
        } else if let Object::Memory(memory) = made? {
            self.add(Work::Allocate(memory));
        }
        Ok(())
    }

    pub(super) fn object(&self, handle: u64) -> Replayable<&Object<'r>> {
        match self.objects.get(&handle) {
            Some(Object::Foreign(why)) => Err(why.clone()),
            Some(object) => Ok(object),
            None => unknown(),
        }
    }

    /// An action that goes into no queue.
    pub(super) fn add(&mut self, work: Work<'r>) -> &mut Action<'r> {
        let (is_gated, place) = (!self.open_user_events.is_empty(), self.trace.actions.len());
        let (after, seen, probes) = Default::default();
        let action = Action { work, queue: 0, after, blocking: true, is_gated, seen, probes };
        self.trace.actions.push(action);
        &mut self.trace.actions[place]
    }

    fn queue(&mut self, call: &Call) -> Replayable<Object<'r>> {
        const KNOWN: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
        let (flags, name) = (call.number_of("flags"), call.text("name"));
        let device = call.number_of("device");
        if call.number_of("parent") != 0 {
            return gap("its queue is on a sub-device");
        } else if flags & !KNOWN != 0 {
            return gap("its queue lives on the device");
        } else if name.trim() != self.device.0.trim()
            || *self.device.1.get_or_insert(device) != device
        {
            return gap(format!("its queue is on another device, {name}"));
        }
        self.trace.queues.push(Queue {
            out_of_order: flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0,
            profiling: flags & CL_QUEUE_PROFILING_ENABLE != 0,
        });
        self.unfinished.push(Vec::new());
        Ok(Object::Queue(self.trace.queues.len() - 1))
    }

    fn extension(&mut self, name: &str) -> Replayable {
        let note = format!("the program looked up {name}, whose calls cannot be seen");
        let only_asks = name.starts_with("clGet") || name.starts_with("clIcd");
        if !only_asks && !self.trace.gaps.contains(&note) {
            self.trace.gaps.push(note);
        }
        Ok(())
    }
}

pub(super) fn unknown<T>() -> Replayable<T> {
    gap("it uses an object that came from an extension, or from before a fork")
}
