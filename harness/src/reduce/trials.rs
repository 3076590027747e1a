//! Decides whether a candidate still shows the driver's fault.

use super::draft::{text, Draft};
use super::rig::Rig;
use super::symptom::Symptom;
use crate::base::sync::lock;
use crate::process::Transcript;
use crate::record::Outcome;
use crate::script::Script;
use crate::suite::plan::program_id;
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

/// A draft that has been seen to fail.
#[derive(Clone)]
pub struct Failing {
    pub draft: Draft,
    /// The line of its site is one of the draft.
    pub failure: Outcome,
}

/// A valid draft that has not been turned down before.
pub struct Candidate {
    draft: Draft,
    script: Script,
    digest: u64,
}

pub struct Trials<'a> {
    pub symptom: Symptom,
    pub faulty: Rig<'a>,
    /// Whether the failure shows only in a process of its own, from a cold cache.
    pub needs_cold_start: bool,
    /// The witnesses, on which a candidate must pass.
    pub reference: Option<Rig<'a>>,
    pub oclgrind: Option<Rig<'a>>,
    /// Whether a candidate may compute another value, if the witnesses agree on it.
    pub takes_new_values: bool,
    rejected: Mutex<HashSet<u64>>,
    count: AtomicUsize,
}

impl<'a> Trials<'a> {
    pub fn new(symptom: Symptom, faulty: Rig<'a>, needs_cold_start: bool) -> Self {
        Self {
            symptom,
            faulty,
            needs_cold_start,
            reference: None,
            oclgrind: None,
            takes_new_values: false,
            rejected: Mutex::default(),
            count: AtomicUsize::new(0),
        }
    }

    pub fn count(&self) -> usize {
        self.count.load(Relaxed)
    }

    /// The quicker first.
    pub fn witnesses(&self) -> Vec<&Rig<'a>> {
        let mut all = Vec::from_iter(self.oclgrind.iter().chain(&self.reference));
        all.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        all
    }

    /// Shortens the deadlines to suit a case that has shrunk. A stray write can hang a driver, and
    /// each candidate with one costs a whole deadline.
    pub fn retime(&mut self, script: &Script) {
        let faulty = Some(&mut self.faulty).filter(|_| !self.symptom.is_hang());
        for rig in faulty.into_iter().chain(&mut self.reference) {
            rig.has_taken(rig.cold(script).seconds);
        }
    }

    pub fn candidate(&self, draft: Draft) -> Option<Candidate> {
        let digest = program_id(&(&draft.keys, self.takes_new_values));
        if lock(&self.rejected).contains(&digest) {
            return None;
        }
        Some(Candidate { script: draft.script()?, draft, digest })
    }

    pub fn attempt(&self, candidate: &Candidate) -> Option<Failing> {
        self.count.fetch_add(1, Relaxed);
        let failing = self.examine(candidate);
        if failing.is_none() {
            lock(&self.rejected).insert(candidate.digest);
        }
        failing
    }

    fn examine(&self, Candidate { draft, script, .. }: &Candidate) -> Option<Failing> {
        let witnesses = self.witnesses();
        let pass = |all: &[&Rig], script| all.iter().all(|rig| rig.quickly(script).passed());
        let found = |draft: &Draft, failure| Failing { draft: draft.clone(), failure };
        match &witnesses[..] {
            // Showing a hang costs a whole deadline, so that comes last.
            all if self.symptom.is_hang() => {
                pass(all, script).then(|| Some(found(draft, self.failure_of(script)?)))?
            }
            [first, others @ ..] if self.takes_new_values => {
                if !self.needs_cold_start {
                    self.symptom.found_in(&self.faulty.quickly(script))?;
                }
                let (draft, script) = self.as_right_on(first, draft, script)?;
                let failure = self.failure_of(&script)?;
                pass(others, &script).then(|| found(&draft, failure))
            }
            all => {
                let failure = self.failure_of(script)?;
                pass(all, script).then(|| found(draft, failure))
            }
        }
    }

    fn failure_of(&self, script: &Script) -> Option<Outcome> {
        let shows = |transcript: &Transcript| self.symptom.found_in(transcript).is_some();
        self.symptom.found_in(&match self.needs_cold_start {
            true => self.faulty.cold(script),
            false => self.faulty.confirmed(script, shows),
        })
    }

    /// The candidate as it passes there: unchanged, or expecting the value that it gives.
    fn as_right_on(
        &self,
        witness: &Rig,
        draft: &Draft,
        script: &Script,
    ) -> Option<(Draft, Script)> {
        let (transcript, mut draft) = (witness.quickly(script), draft.clone());
        if transcript.passed() {
            return Some((draft, script.clone()));
        }
        let is_all = transcript.outcome.further.is_empty();
        let failure = self.symptom.found_in(&transcript).filter(|_| is_all)?;
        let value = failure.mismatch?.first.got;
        // Drivers treat NaN and infinity in their own ways, which would be another fault.
        value.parse::<f64>().ok().filter(|value| value.is_finite())?;
        draft.at(failure.site?.line, |check| {
            let is_of_one_value = text(check, "count") == Some("1");
            is_of_one_value.then(|| check.insert("equals".into(), value.as_str().into()))
        })??;
        draft.script().map(|script| (draft, script))
    }
}
