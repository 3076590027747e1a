//! Walks a script: runs its loops, evaluates its expressions, and tells a [`Backend`] what to do.
//!
//! It knows a device only by its [`DeviceInfo`] and by what the backend answers.

mod check;
mod command;
mod data;
mod declare;
mod doubts;
mod evaluate;
mod frame;
mod going_on;
mod steps;

pub use evaluate::is_poison;

use super::independence::{checks_of, judged};
use super::layout::Layouts;
use super::op::{Backend, Id, Op, Stop};
use super::syntax::{Block, Script, Step};
use super::{fault, MAIN};
use crate::base::sync::lock;
use crate::record::{DeviceInfo, Outcome, Reason};
use crate::reference::{Precision, Scalar};
use doubts::Doubts;
use frame::Frame;
use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

type Walked<T = ()> = Result<T, Stop>;

/// Carries out a prepared script. `resume_after` is the [`Progress::block`] at which an earlier
/// process ended, or else empty.
///
/// [`Progress::block`]: super::op::Progress::block
pub fn walk(
    script: &Script,
    seed: u64,
    resume_after: &[usize],
    device: &DeviceInfo,
    backend: &dyn Backend,
) -> Outcome {
    if let Some(reason) = script.unmet(device) {
        return Outcome::skip(reason);
    }
    backend.requires(&|device| script.unmet(device).is_none());
    let layouts = match Layouts::of(script) {
        Ok(layouts) => layouts,
        Err(error) => return Stop::from(error).into_outcome(&|site| script.in_part(site)),
    };
    let doubles = uses_double(script.block(), &layouts);
    let walker = Walker {
        script,
        backend,
        device,
        seed,
        layouts,
        precision: if doubles { Precision::Extended } else { Precision::Double },
        made: AtomicUsize::new(0),
        references: Mutex::default(),
        epoch: AtomicUsize::new(0),
        fetches: AtomicUsize::new(0),
        reached: Mutex::new(Proof::Nothing),
        left_out: Mutex::default(),
        outcome: Mutex::new(Outcome::pass()),
        steps_begun: AtomicUsize::new(0),
        resume_after,
        catching_up: AtomicBool::new(!resume_after.is_empty()),
        judged: judged(script.block()),
        doubts: Mutex::default(),
    };
    let end = walker.whole().map_or_else(|stop| walker.worded(stop), |()| Outcome::pass());
    let mut outcome = lock(&walker.outcome).clone();
    // A step may miss something that a block would have made, had it not been passed over.
    if resume_after.is_empty() || end.reason != Some(Reason::BadStep) {
        outcome.then(end);
    }
    outcome
}

impl Walker<'_> {
    fn whole(&self) -> Walked {
        let (block, outermost) = (self.script.block(), Frame::default());
        self.requirements_evaluate(&self.script.requires)?;
        let frame = outermost.child(Vec::new(), None, 0);
        frame.checks_left.store(checks_of(block), Relaxed);
        self.report_progress(&frame, None);
        self.context(&outermost, MAIN, &Default::default(), block, true)?;
        frame.bind_values(block);
        self.declare(&frame, block)?;
        self.steps(&frame, block)?;
        self.report_progress(&frame, None);

        let has_failed = !self.resume_after.is_empty() || lock(&self.outcome).kind.is_failure();
        if has_failed || *lock(&self.reached) >= Proof::of_block(block) {
            return Ok(());
        }
        let left_out = lock(&self.left_out).first().cloned();
        Err(left_out.map_or_else(
            || fault("its loops and conditions let no check run; `requires` would skip it"),
            |reason| Outcome::skip(reason).into(),
        ))
    }
}

struct Walker<'s> {
    script: &'s Script,
    backend: &'s dyn Backend,
    device: &'s DeviceInfo,
    seed: u64,
    layouts: Layouts,
    /// That of `let`: one for the whole script, so that a name has one value for all its users.
    precision: Precision,
    made: AtomicUsize,
    /// How many references are held to each object, by its number.
    references: Mutex<HashMap<usize, usize>>,
    /// Moves on whenever memory may have changed.
    epoch: AtomicUsize,
    /// Moves on whenever a value depends on what memory holds.
    fetches: AtomicUsize,
    reached: Mutex<Proof>,
    /// Why blocks were left out.
    left_out: Mutex<Vec<String>>,
    /// The failures that it has gone on from.
    outcome: Mutex<Outcome>,
    steps_begun: AtomicUsize,
    resume_after: &'s [usize],
    catching_up: AtomicBool,
    /// The names of the buffers that are checked anywhere.
    judged: HashSet<&'s str>,
    doubts: Mutex<Doubts>,
}

/// What a step shows. A case has to reach the most that any of its steps would.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Proof {
    Nothing,
    ItRuns,
    ItIsRight,
}

impl Proof {
    fn of_block(block: Block) -> Proof {
        block.steps.iter().map(|step| Proof::of_step(step)).fold(Proof::ItRuns, Proof::max)
    }

    fn of_step(step: &Step) -> Proof {
        match step.is_check() {
            true => Proof::ItIsRight,
            false => step.block().map_or(Proof::ItRuns, Proof::of_block),
        }
    }
}

fn uses_double(block: Block, layouts: &Layouts) -> bool {
    let mut types = block.buffers.values().filter_map(|buffer| buffer.element.as_ref());
    types.any(|name| layouts.get(name).is_ok_and(|layout| layout.has(Scalar::Double)))
        || block.steps.iter().filter_map(|step| step.block()).any(|it| uses_double(it, layouts))
}

impl Walker<'_> {
    fn new_id(&self, name: &str) -> Id {
        Id { number: self.made.fetch_add(1, Relaxed), name: name.into() }
    }

    fn perform(&self, frame: &Frame, op: Op) -> Walked {
        self.backend.perform(frame.site(), &[op], &[])
    }

    fn reach(&self, proof: Proof) {
        let mut reached = lock(&self.reached);
        *reached = proof.max(*reached);
    }

    /// Notes that the backend has made an object, which ends with `frame`.
    fn own(&self, frame: &Frame, id: &Id) {
        lock(&self.references).insert(id.number, 1);
        lock(&frame.owned).push(id.clone());
    }

    fn is_alive(&self, id: &Id) -> bool {
        lock(&self.references).contains_key(&id.number)
    }

    fn release(&self, frame: &Frame, id: &Id) -> Walked {
        let mut references = lock(&self.references);
        if let Some(count @ 2..) = references.remove(&id.number) {
            references.insert(id.number, count - 1);
        }
        drop(references);
        self.perform(frame, Op::Release(id.clone()))
    }

    fn release_wholly(&self, frame: &Frame, id: &Id) -> Walked {
        while self.is_alive(id) {
            self.release(frame, id)?;
        }
        Ok(())
    }

    /// Waits for every queue that the frame can see. One may wait for another, so all are flushed.
    fn finish_queues(&self, frame: &Frame) -> Walked {
        let mut queues = frame.queues();
        queues.retain(|queue| self.is_alive(queue));
        let flushes = queues.iter().skip(1).cloned().map(Op::Flush);
        let ops: Vec<_> = flushes.chain(queues.iter().cloned().map(Op::Finish)).collect();
        self.backend.perform(frame.site(), &ops, &[])
    }
}
