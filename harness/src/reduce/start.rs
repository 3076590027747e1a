//! Makes sure that the case fails, and always in the same way, before any work is spent on it.

use super::rig::Rig;
use super::symptom::{describe, Symptom};
use super::trials::Trials;
use crate::process::Transcript;
use crate::record::{Blame, CaseId, CaseResult, DeviceLabel, OutcomeKind};
use crate::rules::DeviceRules;
use crate::script::Script;

/// How often a case that has not failed alike every time is run from cold.
const COLD_RUNS: usize = 4;

/// Why a case is not reduced.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the case does not fail on {0}: it passed {COLD_RUNS} times of {COLD_RUNS}; give --icd the driver on which it fails")]
    Passes(DeviceLabel),
    #[error("the case is skipped on {0}: {1}")]
    Skipped(DeviceLabel, String),
    #[error("the failure is not the driver's: {0}")]
    NotTheDrivers(String),
    #[error(
        "the case fails only sometimes on {device}, or not always alike: \
         {times} of {runs} runs gave `{failure}`"
    )]
    Unsteady { device: DeviceLabel, failure: String, times: usize, runs: usize },
    #[error("the case does not pass on the reference, {0}, either: {1}")]
    ReferenceFails(DeviceLabel, String),
    #[error("no driver shows that the case is right: name one with --reference ({0})")]
    NoWitness(super::witnesses::NoOclgrind),
}

/// Of several failures it takes the one that `clvet run` shows: the worst that no rule expects.
pub fn trials<'a>(
    mut faulty: Rig<'a>,
    id: &CaseId,
    script: &Script,
    rules: &DeviceRules,
) -> Result<Trials<'a>, Refusal> {
    let device = faulty.label().clone();
    let mut runs = vec![faulty.cold(script)];
    while runs.len() < COLD_RUNS && runs.iter().all(Transcript::passed) {
        runs.push(faulty.cold(script));
    }
    let first = runs.iter().find(|run| !run.passed()).ok_or(Refusal::Passes(device.clone()))?;
    let mut result = CaseResult::new(device.clone(), id.clone(), first.outcome_with_log());
    rules.apply(&mut result, false);
    let failure = describe(&result.outcome);
    if result.outcome.kind == OutcomeKind::Skip {
        return Err(Refusal::Skipped(device, failure));
    } else if matches!(result.outcome.blame, Blame::Suite | Blame::Harness) {
        return Err(Refusal::NotTheDrivers(failure));
    }
    let (symptom, seconds) = (Symptom::of(result.outcome), first.seconds);
    let shows = |transcript: &Transcript| symptom.found_in(transcript).is_some();
    // A hang gains nothing from a shared process, and each run of it costs a whole deadline.
    let is_quick = runs.len() == 1
        && !symptom.is_hang()
        && !script.reads_build_log()
        && (0..2).all(|_| shows(&faulty.confirmed(script, shows)));
    while !is_quick && !symptom.is_hang() && runs.len() < COLD_RUNS {
        runs.push(faulty.cold(script));
    }
    let times = runs.iter().filter(|run| shows(run)).count();
    if times < runs.len() {
        return Err(Refusal::Unsteady { device, failure, times, runs: runs.len() });
    }
    if !symptom.is_hang() {
        faulty.has_taken(seconds);
    }
    Ok(Trials::new(symptom, faulty, !is_quick))
}
