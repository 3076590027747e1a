//! Shrinks a case that was written by hand or captured: its steps, then sizes, then its source.

mod cvise;
mod data;
mod inline;
mod pin;
mod sizes;
mod source;
mod steps;
mod unused;

use super::draft::{each_entry, items, Draft};
use super::search::{Pass, Search, Subject};
use super::start::Refusal;
use super::trials::Failing;
use super::witnesses::{NoOclgrind, Rigging};
use crate::base::sync::lock;
use crate::process::TestDevice;
use crate::record::Stage;
use cvise::{Depth, Unreduced};
use std::time::Duration;

/// How long Oclgrind, which is an interpreter, gets for a case that may yet shrink without it.
const GLANCE: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(60);

pub const STEPS: [Pass<Failing>; 9] = [
    Pass::singly(steps::build_alone),
    Pass::singly(steps::keep_what_leads_there),
    Pass::singly(steps::drop_after_the_failure),
    Pass::singly(steps::keep_the_failing_round),
    Pass::singly(steps::put_in_order),
    Pass::in_bulk(steps::drop_steps),
    Pass::singly(steps::open_blocks),
    Pass::in_bulk(unused::drop_declarations),
    Pass::in_bulk(steps::drop_details),
];

/// Only large gains, which make trials quick. A size at its very least would keep all the source
/// that counts towards the fault.
pub const WORK: [Pass<Failing>; 3] = [
    Pass::singly(sizes::lower_everywhere::<8>),
    Pass::singly(sizes::one_work_item),
    Pass::singly(sizes::lower_in_steps::<8>),
];

pub const LAST_WORK: [Pass<Failing>; 2] =
    [Pass::singly(sizes::lower_everywhere::<2>), Pass::singly(sizes::lower_in_steps::<2>)];

/// Only Oclgrind notices a buffer that has become too short.
pub const MEMORY: [Pass<Failing>; 1] = [Pass::singly(sizes::shorten_buffers)];

/// Nor does any other driver notice an index that leads astray.
pub const DATA: [Pass<Failing>; 1] = [Pass::singly(data::make_plain)];

pub const STORES: [Pass<Failing>; 1] = [Pass::singly(source::store_at_zero)];

pub const LEFTOVERS: [Pass<Failing>; 3] = [
    Pass::in_bulk(source::drop_parameters),
    Pass::in_bulk(source::drop_options),
    Pass::in_bulk(source::drop_attributes),
];

/// For a source that C-Vise has cut down. A whole one would take hundreds of trials.
pub const EXPRESSIONS: [Pass<Failing>; 2] =
    [Pass::in_bulk(source::zero_ids), Pass::in_bulk(inline::variables)];

impl Subject for Failing {
    /// Its steps, the length of its source, the sum of its sizes, and the rest of its text.
    type Size = (usize, (usize, usize), u128, usize);

    fn size(&self) -> Self::Size {
        let mut text = 0;
        each_entry(&self.draft.keys, &mut |key, value| {
            text += key.len()
                + items(value).iter().flat_map(|it| it.as_str()).map(str::len).sum::<usize>();
        });
        let draft = &mut self.draft.clone();
        (draft.extent().0, source::length(draft), sizes::total(draft), text)
    }

    fn tidy(&mut self, before: &Self) {
        unused::sweep(&mut self.draft, &before.draft);
    }

    fn draft(&self) -> Option<Draft> {
        Some(self.draft.clone())
    }

    fn failed_as(&mut self, failing: &Failing) {
        self.clone_from(failing);
    }
}

pub struct Reducer<'s, 'a> {
    search: &'s mut Search<'a>,
    rigging: Rigging<'a>,
    oclgrind: Option<&'a TestDevice>,
}

impl<'s, 'a> Reducer<'s, 'a> {
    pub fn new(
        search: &'s mut Search<'a>,
        rigging: Rigging<'a>,
        oclgrind: Option<&'a TestDevice>,
    ) -> Self {
        Self { search, rigging, oclgrind }
    }

    /// Returns what was left undone.
    pub fn reduce(mut self) -> Result<Vec<String>, Refusal> {
        let has_reference = self.search.trials.reference.is_some();
        let limit = if has_reference { GLANCE } else { PATIENCE };
        match self.enlist_oclgrind(limit) {
            Err(why) if !has_reference && !self.search.trials.symptom.is_fatal() => {
                return Err(Refusal::NoWitness(why));
            }
            _ => self.repeat(&[&STEPS]),
        }
        data::start_at_a_late_launch(self.search);
        let is_gross = pin::to_one_value(self.search);
        self.conclude("steps and programs");

        let mut undone = Vec::new();
        self.search.trials.takes_new_values = is_gross && has_reference;
        if is_gross && !has_reference {
            undone.push("edits that change the right value, which need --reference".into());
        }
        let mut enlisted = match self.enlist_oclgrind(limit) {
            Err(NoOclgrind::TooSlow(_)) if has_reference => self.shrink_for_oclgrind(),
            other => other,
        };
        if let Some(why) = enlisted.as_ref().err().filter(|_| self.needs_oclgrind()) {
            return Ok(vec![format!("sizes, data and source, since {why}")]);
        }
        if self.oclgrind.is_some() {
            self.repeat(&[&WORK, &STEPS]);
        }
        if enlisted.is_ok() {
            self.shorten_buffers();
        }
        self.conclude("sizes");

        if let Err(why) = self.shrink_source(&mut enlisted) {
            undone.push(format!("the source, since {why}"));
        }
        match enlisted {
            Ok(()) => self.repeat(&[&DATA, &LAST_WORK, &MEMORY, &LEFTOVERS, &STEPS]),
            Err(why) => undone.push(format!(
                "the search for undefined behaviour, and the edits that need it, since {why}"
            )),
        }
        data::spell_out(self.search);
        Ok(undone)
    }

    fn shrink_source(&mut self, enlisted: &mut Result<(), NoOclgrind>) -> Result<(), Unreduced> {
        for (depth, stage) in [(Depth::Statements, "statements"), (Depth::Expressions, "source")] {
            let compiler_of = |it: &_| self.rigging.oclgrind(self.oclgrind?, PATIENCE, it).ok();
            let reduced = cvise::reduce(self.search, depth, compiler_of);
            self.repeat(&[&LEFTOVERS, &STEPS]);
            // What is left may be quick and clean, where the whole was not.
            if enlisted.is_err() && self.oclgrind.is_some() && !self.search.stop.is_requested() {
                self.repeat(&[&WORK]);
                *enlisted = self.enlist_oclgrind(PATIENCE);
                if enlisted.is_ok() {
                    self.shorten_buffers();
                }
            }
            reduced?;
            self.repeat(&[&EXPRESSIONS, &LEFTOVERS]);
            self.conclude(stage);
        }
        Ok(())
    }

    /// Oclgrind's race detector takes time for every byte of a buffer, used or not.
    fn shorten_buffers(&self) {
        self.search.repeat(&mut self.search.best(), &MEMORY, |_| "one round");
    }

    fn conclude(&mut self, stage: &str) {
        self.search.conclude(stage);
        if let Some(script) = self.search.best().draft.script() {
            self.search.trials.retime(&script);
        }
    }

    fn repeat(&self, groups: &[&[Pass<Failing>]]) {
        self.search.repeat(&mut self.search.best(), &groups.concat(), Subject::size);
    }

    /// What it could not run at first, or ran slowly, may have gone since.
    fn enlist_oclgrind(&mut self, limit: Duration) -> Result<(), NoOclgrind> {
        let script = self.search.best().draft.script();
        let (target, script) = self.oclgrind.zip(script).ok_or(NoOclgrind::Absent)?;
        let enlisted = self.rigging.oclgrind(target, limit, &script);
        match self.search.stop.is_requested() {
            true => Ok(()),
            false => enlisted.map(|rig| self.search.trials.oclgrind = Some(rig)),
        }
    }

    /// Cuts down the work with the reference alone as a witness. Where Oclgrind is needed, that
    /// stands only if it finds the result clean.
    fn shrink_for_oclgrind(&mut self) -> Result<(), NoOclgrind> {
        let before = self.search.best();
        self.search.trials.oclgrind = None;
        self.repeat(&[&STEPS, &WORK]);
        let enlisted = self.enlist_oclgrind(if self.needs_oclgrind() { PATIENCE } else { GLANCE });
        if self.search.trials.oclgrind.is_none() && self.needs_oclgrind() {
            *lock(&self.search.best) = before;
        }
        enlisted
    }

    /// Whether sizes and source would else shrink into undefined behaviour. No source is an excuse
    /// for a compiler to crash or hang.
    fn needs_oclgrind(&self) -> bool {
        let (symptom, reference) = (&self.search.trials.symptom, &self.search.trials.reference);
        let is_the_compilers = symptom.is_fatal() && symptom.failure.stage == Some(Stage::Build);
        symptom.is_wrong_result() || reference.is_none() && !is_the_compilers
    }
}
