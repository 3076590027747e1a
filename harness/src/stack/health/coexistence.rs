//! `health::coexistence`: ICDs that work alone also work in one process, as every program has them.

use super::device::script;
use super::icd::Probed;
use super::{HealthCheck, HealthChecker};
use crate::base::Result;
use crate::process::protocol::{Discovery, Job};
use crate::process::Transcript;
use crate::record::{DeviceLabel, OutcomeKind, Reason, ALL_ICDS};
use crate::stack::discover::Standing;
use rayon::prelude::*;

/// ICDs in the order that they were loaded, and how that went.
type Trial<'a> = (Vec<&'a Probed>, Transcript);

impl HealthChecker<'_> {
    /// There is no check with fewer than two ICDs. One with no device takes part: loading it may
    /// be all that it takes.
    pub(super) fn check_coexistence(
        &self,
        probed: &[Probed],
        unproven: &[&DeviceLabel],
        notes: &mut Vec<String>,
    ) -> Result<Option<HealthCheck>> {
        let works_alone = |icd: &&Probed| {
            !icd.transcript.outcome.kind.is_failure()
                && icd.targets.iter().all(|row| !unproven.contains(&&row.device.label))
        };
        let sound = probed.iter().filter(|icd| icd.standing != Standing::Unregistered);
        // Comparing an old build of a driver with a new one is ordinary use, and no program has both.
        let (all, apart): (Vec<&Probed>, Vec<_>) = sound.filter(works_alone).partition(|icd| {
            icd.standing == Standing::Loaded || icd.is_requested && self.joins_named_icds
        });
        if all.len() + apart.len() > 1 {
            let why = "is left out of the coexistence check, since the loader would not load it";
            notes.extend(apart.iter().map(|icd| format!("{} {why}", icd.record.name)));
        }
        if all.len() < 2 {
            return Ok(None);
        }
        if let Some(skip) = self.skipped("coexistence", ALL_ICDS, None) {
            return Ok(Some(HealthCheck::of(ALL_ICDS, "coexistence", skip)));
        }
        // Loaders take ICDs in the order of the directory, which is chance. These two orders have
        // every pair both ways round.
        let (forward, backward) =
            rayon::join(|| self.together(&all), || self.together(&reversed(&all)));
        let (forward, backward) = (forward?, backward?);
        let mut transcript = match (fails(&forward), fails(&backward)) {
            (false, false) if backward.1.cancelled => backward.1,
            (false, false) => forward.1,
            (true, _) => self.blame(forward)?,
            (_, true) => self.blame(backward)?,
        };
        // Each device's own check has counted its warnings.
        transcript.builds.retain(|build| !build.ok);
        Ok(Some(HealthCheck::of(ALL_ICDS, "coexistence", transcript)))
    }

    fn together<'a>(&self, icds: &[&'a Probed]) -> Result<Trial<'a>> {
        let libraries: Vec<&str> = icds.iter().map(|icd| icd.record.library.as_str()).collect();
        let mut setting = self.setting(&libraries)?;
        setting.variables.extend(icds.iter().flat_map(|icd| icd.setting.variables.clone()));
        setting.measured_slowdown = super::pace::slowest(icds.iter().map(|icd| &icd.setting));
        let members = icds.iter().map(|icd| icd.member()).collect();
        // The second turn builds after every other compiler has run. Its source differs from the
        // first's, so that no cache answers for it.
        let turns = vec![script("known-answer")?, script("second-turn")?];
        let job = Job::Together { members, turns };
        Ok((icds.to_vec(), self.perform(&setting, &job)))
    }

    /// Drops each ICD that the failure can do without, then looks for a pair if more are left.
    fn shrink<'a>(&self, mut failed: Trial<'a>) -> Result<Trial<'a>> {
        let all = failed.0.clone();
        for spare in &all {
            let mut rest = failed.0.clone();
            rest.retain(|icd| icd.record.name != spare.record.name);
            if rest.len() >= 2 {
                failed = Some(self.together(&rest)?).filter(fails).unwrap_or(failed);
            }
        }
        if failed.0.len() == 2 {
            return Ok(failed);
        }
        let pairs = (0..all.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let pairs: Vec<_> = pairs.map(|(first, second)| [all[first], all[second]]).collect();
        let trials = pairs.par_iter().map(|pair| self.together(pair));
        trials.find_first(|trial| trial.as_ref().map_or(true, fails)).unwrap_or(Ok(failed))
    }

    fn blame(&self, failed: Trial) -> Result<Transcript> {
        let (icds, mut transcript) = self.shrink(failed)?;
        let reverse = self.together(&reversed(&icds))?.1.outcome;
        let names: Vec<&str> = icds.iter().map(|icd| icd.record.name.as_str()).collect();
        let outcome = &mut transcript.outcome;
        let headline = format!("{} work alone, but not in one process", names.join(" and "));
        let together = std::mem::replace(&mut outcome.message, headline);
        outcome.add_fact("load order", names.join(", "));
        outcome.add_fact("together", together);
        let works = reverse.kind == OutcomeKind::Pass;
        outcome.add_fact("in reverse", if works { "they work" } else { reverse.headline() });
        for icd in &icds {
            outcome.add_fact(format!("LLVM of {}", icd.record.name), llvm(icd));
        }
        outcome.load_order = names.into_iter().map(String::from).collect();
        outcome.set_reason(Reason::IcdsClash);
        Ok(transcript)
    }
}

fn fails((_, transcript): &Trial) -> bool {
    transcript.outcome.kind.is_failure() && !transcript.cancelled
}

fn reversed<'a>(icds: &[&'a Probed]) -> Vec<&'a Probed> {
    icds.iter().rev().copied().collect()
}

fn llvm(icd: &Probed) -> String {
    let found = icd.transcript.discoveries.iter().find_map(|discovery| match discovery {
        Discovery::Llvm(libraries) if !libraries.is_empty() => Some(libraries.join(" ")),
        _ => None,
    });
    found.unwrap_or("no shared library; it may hold a static copy".into())
}
