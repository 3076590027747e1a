//! `health::loader`: there is a loader, it has something to load, and it has the calls that the
//! platforms claim.

use super::{HealthCheck, HealthChecker, Stack};
use crate::base::Result;
use crate::opencl::version_number;
use crate::process::protocol::{Discovery, Job};
use crate::process::{TestDevice, Transcript};
use crate::record::{Loader, Outcome, Reason, Stage, LOADER};
use crate::stack::discover::{self, Registration};

/// Nearly every program is built for OpenCL 1.2, and does not start on a loader that lacks it.
const ESSENTIAL_VERSION: u64 = 120;

pub(super) const PREFER_THE_DISTRIBUTIONS: &str =
    "Take that loader out of LD_LIBRARY_PATH or ld.so.conf, so that the distribution's is found.";

/// The loader that a worker used.
pub(super) fn found(transcript: &Transcript) -> Option<&Loader> {
    transcript.discoveries.iter().find_map(|discovery| match discovery {
        Discovery::Loader(loader) => Some(loader),
        _ => None,
    })
}

impl HealthChecker<'_> {
    pub(super) fn check_loader(&self, icds: &[Registration], stack: &mut Stack) -> Result<()> {
        let (setting, job) = (self.setting(&[])?, Job::Probe { library: None });
        let lost = || discover::vendors_in_use().map(|folder| self.packages.lost_files(folder));
        let (mut transcript, lost) = rayon::join(|| self.perform(&setting, &job), lost);
        stack.loader =
            found(&transcript).map(|it| Loader { layers: discover::layers(), ..it.clone() });
        if stack.loader.is_none() {
            let is_absent = transcript.outcome.reason == Some(Reason::NoLoader);
            if icds.is_empty() && is_absent {
                transcript.outcome = Outcome::skip(transcript.outcome.message);
            } else {
                self.trace_loading(&setting, &job, "libOpenCL.so.1", &mut transcript);
            }
        }
        // Deleting an .icd file is the usual way to turn off one driver among several.
        let lost = lost.into_iter().flatten().filter(|file| file.ends_with(".icd"));
        let lost: Vec<String> = lost.map(|file| format!("cannot find {file}\n")).collect();
        if icds.is_empty() && !lost.is_empty() && !transcript.outcome.kind.is_failure() {
            let outcome =
                Outcome::fail(Stage::Load, "drivers are installed, but none is registered");
            transcript.outcome = Outcome { log: lost.concat(), ..outcome };
        } else if !icds.iter().any(|icd| icd.is_requested) {
            let note =
                |line: &String| format!("an installed driver is not registered: {}", line.trim());
            stack.notes.extend(lost.iter().map(note));
        }
        stack.checks.push(HealthCheck::of(LOADER, "loader", transcript));
        Ok(())
    }
}

/// Returns whether programs can use this loader on these devices.
pub(super) fn check_entry_points(targets: &[&TestDevice], stack: &mut Stack) -> bool {
    let (Some(loader), Some(check)) = (&stack.loader, stack.checks.first_mut()) else {
        return true;
    };
    let claim = |target: &TestDevice| version_number(&target.device.platform.version);
    let Some(newest) = targets.iter().max_by_key(|target| claim(target)) else { return true };
    let lacking = |most: Option<u64>| -> Vec<&str> {
        let missing = loader.missing_entry_points.iter();
        missing
            .filter(|(_, since)| version_number(since) <= most)
            .map(|(name, _)| &**name)
            .collect()
    };
    let (path, icd) = (&loader.path, &newest.device.icd);
    let version = newest.device.platform.version.split(' ').nth(1).unwrap_or_default();
    let essential = lacking(claim(newest).min(Some(ESSENTIAL_VERSION)));
    let claimed = lacking(claim(newest));
    if let Some(since) = essential.iter().map(|name| &loader.missing_entry_points[*name]).min() {
        let message = format!(
            "the loader lacks entry points of OpenCL {since}, while {icd} claims {version}"
        );
        let outcome = &mut check.transcript.outcome;
        *outcome = Outcome::fail(Stage::Load, message).because(Reason::MissingEntryPoint);
        outcome.add_fact("loader", path);
        outcome.add_fact("lacks", essential.join(" "));
        outcome.add_fact("later ones", format!("{} more", claimed.len() - essential.len()));
    } else if !claimed.is_empty() {
        let names = claimed.join(" ");
        stack
            .notes
            .push(format!("{icd} claims OpenCL {version}, but the loader {path} lacks {names}"));
    }
    essential.is_empty()
}
