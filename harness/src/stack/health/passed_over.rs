//! The ICDs and GPUs that a run does not test, each named with the reason.

use super::icd::Probed;
use super::HealthChecker;
use crate::record::{OutcomeKind, Stage};
use crate::rules::architecture_spellings;
use crate::stack::discover::{undriven_gpus, Registration, Roster, Standing};
use std::path::Path;

impl HealthChecker<'_> {
    /// Takes out of `probed` the ICDs that are no part of this stack. Returns the notes.
    pub(super) fn pass_over(&self, roster: &Roster, probed: &mut Vec<Probed>) -> Vec<String> {
        let mut notes = Vec::new();
        let mut passed = |names: &str, why: &str| notes.push(format!("passed over {names}: {why}"));
        for (icds, why) in [
            (&roster.unchosen, "not named by --icd"),
            (&roster.hidden, "installed, but a variable points the loader elsewhere"),
        ] {
            if !icds.is_empty() {
                passed(&names(icds), why);
            }
        }
        let has_loaded = probed.iter().any(|icd| icd.standing == Standing::Loaded);
        probed.retain(|icd| {
            let why = self.why_no_fault(icd, has_loaded);
            why.inspect(|why| passed(&icd.record.name, why)).is_none()
        });
        let devices = probed.iter().flat_map(|icd| &icd.targets).map(|row| &row.device.info);
        notes.extend(undriven_gpus(Path::new("/"), &Vec::from_iter(devices)));
        notes
    }

    /// For an ICD that does not load, and that was never meant for these programs.
    fn why_no_fault(&self, icd: &Probed, has_loaded: bool) -> Option<String> {
        let (outcome, record) = (&icd.transcript.outcome, &icd.record);
        let is_refused = (outcome.kind, outcome.stage) == (OutcomeKind::Fail, Some(Stage::Load));
        if !is_refused || icd.is_requested || record.library.is_empty() {
            return None;
        }
        if icd.standing == Standing::Ignored && has_loaded {
            return Some("it does not load, and this loader ignores its registration".into());
        }
        let files = Vec::from_iter(record.file.as_deref().into_iter().chain([&*record.library]));
        let own = architecture_spellings(&self.machine.architecture).ok()?;
        let package = self.packages.foreign_owner(&files, &own)?;
        Some(format!("it belongs to {package}, a package of another architecture"))
    }
}

pub(super) fn names(icds: &[Registration]) -> String {
    Vec::from_iter(icds.iter().map(|icd| icd.name.as_str())).join(", ")
}
