//! Tries edits of the best case so far, several at a time, and keeps those that still fail.

use super::draft::Draft;
use super::trials::{Candidate, Failing, Trials};
use crate::base::sync::lock;
use crate::explore::Progress;
use crate::process::Stop;
use crate::report::count;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Mutex;

/// A form of a case that passes can edit.
pub trait Subject: Clone {
    /// Only a smaller candidate is tried, so the search ends.
    type Size: Ord;

    fn size(&self) -> Self::Size;

    /// Mends what an edit of `before` has broken, and drops what it has left unused.
    fn tidy(&mut self, before: &Self);

    /// None where it is known to be no sound case.
    fn draft(&self) -> Option<Draft>;

    /// Takes note of how its draft failed.
    fn failed_as(&mut self, _: &Failing) {}
}

/// One kind of edit. It asks the picker at each place where it could make one, in a fixed order.
#[derive(Clone)]
pub struct Pass<S> {
    edit: fn(&mut S, &mut Picker),
    /// Whether to try many places at once, before single ones.
    in_bulk: bool,
}

impl<S> Pass<S> {
    pub const fn singly(edit: fn(&mut S, &mut Picker)) -> Self {
        Self { edit, in_bulk: false }
    }

    pub const fn in_bulk(edit: fn(&mut S, &mut Picker)) -> Self {
        Self { edit, in_bulk: true }
    }
}

impl<S: Subject> Pass<S> {
    pub fn places(&self, subject: &S) -> usize {
        let mut picker = Picker { wanted: 0..0, seen: 0 };
        (self.edit)(&mut subject.clone(), &mut picker);
        picker.seen
    }

    /// None unless the edit at these places makes it smaller.
    pub fn applied(&self, subject: &S, wanted: Range<usize>) -> Option<S> {
        let mut edited = subject.clone();
        (self.edit)(&mut edited, &mut Picker { wanted, seen: 0 });
        edited.tidy(subject);
        (edited.size() < subject.size()).then_some(edited)
    }
}

pub struct Picker {
    wanted: Range<usize>,
    seen: usize,
}

impl Picker {
    /// Whether to edit this place.
    pub fn picks(&mut self) -> bool {
        self.seen += 1;
        self.wanted.contains(&(self.seen - 1))
    }

    /// Each choice is a place.
    pub fn among<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        choices.into_iter().filter(|_| self.picks()).last()
    }
}

pub struct Search<'a> {
    pub trials: Trials<'a>,
    pub threads: rayon::ThreadPool,
    pub stop: &'a Stop,
    pub best: Mutex<Failing>,
    pub progress: Mutex<Progress>,
}

impl Search<'_> {
    pub fn best(&self) -> Failing {
        lock(&self.best).clone()
    }

    pub fn say(&self, line: &str) {
        lock(&self.progress).print(line);
    }

    /// Says how far it has come, at the end of a stage.
    pub fn conclude(&self, stage: &str) {
        if !self.stop.is_requested() {
            self.say(&format!("after {stage}: {}", self.status()));
        }
    }

    pub fn status(&self) -> String {
        let extent = extent(&lock(&self.best).draft);
        format!("{extent} ({})", count(self.trials.count(), "trial"))
    }

    pub fn attempt(&self, candidate: &Candidate) -> Option<Failing> {
        let failing = self.trials.attempt(candidate).filter(|_| !self.stop.is_requested());
        let status = self.status();
        lock(&self.progress).show(status);
        failing
    }

    /// Makes a draft the best if it still fails, whatever its size.
    pub fn offer(&self, draft: Draft) -> bool {
        let failing = self.trials.candidate(draft).and_then(|it| self.attempt(&it));
        failing.map(|failing| *lock(&self.best) = failing).is_some()
    }

    /// Runs the passes in turn, for as long as a round of them lowers the `measure`.
    pub fn repeat<S: Subject, M: Ord>(
        &self,
        subject: &mut S,
        passes: &[Pass<S>],
        measure: impl Fn(&S) -> M,
    ) {
        for round in 0.. {
            let before = measure(subject);
            passes.iter().for_each(|pass| self.run(subject, pass, pass.in_bulk && round == 0));
            if measure(subject) >= before {
                return;
            }
        }
    }

    fn run<S: Subject>(&self, subject: &mut S, pass: &Pass<S>, in_bulk: bool) {
        let mut width = if in_bulk { pass.places(subject).max(1) } else { 1 };
        loop {
            let mut start = Some(0);
            while let Some(from) = start {
                start = self.advance(subject, pass, from, width);
            }
            if width == 1 {
                return;
            }
            width = width.min(pass.places(subject)).div_ceil(2).max(1);
        }
    }

    /// Tries a candidate for each job, and returns the place to go on from. The first that fails
    /// is kept, so the result does not depend on the number of jobs.
    fn advance<S: Subject>(
        &self,
        subject: &mut S,
        pass: &Pass<S>,
        from: usize,
        width: usize,
    ) -> Option<usize> {
        let starts = (from..pass.places(subject)).step_by(width);
        let edits = starts.take_while(|_| !self.stop.is_requested()).filter_map(|start| {
            let edited = pass.applied(subject, start..start + width)?;
            let candidate = self.trials.candidate(edited.draft()?)?;
            Some(((start, edited), candidate))
        });
        let (mut edits, candidates): (Vec<_>, Vec<_>) =
            edits.take(self.threads.current_num_threads()).unzip();
        let attempt = |(index, candidate)| Some((index, self.attempt(candidate)?));
        let first =
            self.threads.install(|| candidates.par_iter().enumerate().find_map_first(attempt));
        let Some((index, failing)) = first else {
            return edits.last().map(|(start, _)| start + width);
        };
        let (start, edited) = edits.swap_remove(index);
        *subject = edited;
        subject.failed_as(&failing);
        *lock(&self.best) = failing;
        Some(start)
    }
}

pub fn extent(draft: &Draft) -> String {
    let (steps, lines) = draft.extent();
    format!("{}, {} of source", count(steps, "step"), count(lines, "line"))
}
