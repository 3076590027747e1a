//! The surroundings that a worker needs to reach one device.

use super::protocol::Reach;
use super::Transcript;
use crate::record::{Device, Outcome, OutcomeKind, Reason, Stage};
use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::Duration;

/// What sets one worker's surroundings apart from another's.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// A directory from `Scratch::vendors`: the only ICDs that the worker sees.
    pub vendors: PathBuf,
    /// The worker gets the user's own ICDs, caches and temporary directory, as any program does.
    pub is_ordinary: bool,
    pub variables: BTreeMap<String, String>,
    /// A command to run the worker under.
    pub wrapper: Vec<String>,
    /// The user's variables that the worker must not see.
    pub unset: Vec<String>,
    /// Output that fails a case, such as a race detector's report.
    pub fails_on: Option<regex::Regex>,
    /// Output by which the driver says that a kernel did what OpenCL leaves undefined.
    pub undefined: Option<regex::Regex>,
    /// By what the deadlines grow, as its variant says and as a health check showed.
    pub slowdown: Option<NonZeroU16>,
    pub measured_slowdown: Option<NonZeroU16>,
    /// For a target, the way to its compiler.
    pub reach: Option<Reach>,
    /// For a target, the output of a build that fails for want of hardware, and what it needs.
    pub skips_on: Option<(regex::Regex, String)>,
}

impl Setting {
    /// A deadline that was meant for a plain device on an ordinary machine.
    pub fn stretch(&self, limit: Duration) -> Duration {
        limit * self.slowdown.max(self.measured_slowdown).map_or(1, |factor| factor.get().into())
    }

    /// A case with large arrays has glibc keep what it frees, which saves a third of its page faults.
    pub fn for_memory(&self, peak_bytes: u64) -> Self {
        const LARGE_BYTES: u64 = 16 << 20;
        let mut setting = self.clone();
        if peak_bytes > LARGE_BYTES {
            let limits =
                [("MALLOC_MMAP_THRESHOLD_", 32 << 20), ("MALLOC_TRIM_THRESHOLD_", 256 << 20)];
            setting
                .variables
                .extend(limits.map(|(name, bytes): (&str, u32)| (name.into(), bytes.to_string())));
        }
        setting
    }

    /// Amends an outcome by what the process printed.
    pub fn review(&self, transcript: &mut Transcript) {
        self.fail_on_report(transcript);
        let Transcript { outcome, output, .. } = transcript;
        let is_reported = || self.undefined.as_ref().is_some_and(|report| report.is_match(output));
        if outcome.kind == OutcomeKind::Fail && outcome.blame.is_unknown() && is_reported() {
            outcome.set_reason(Reason::UndefinedBehaviour);
        }
    }

    /// A report takes the place of the first failure, which it most likely explains. The step stays,
    /// so that a rule for the report need not cover a failure elsewhere in the case.
    fn fail_on_report(&self, transcript: &mut Transcript) {
        let found = self.fails_on.as_ref().and_then(|regex| regex.find(&transcript.output));
        let Some(found) = found else { return };
        if matches!(transcript.outcome.kind, OutcomeKind::Pass | OutcomeKind::Fail) {
            let report =
                transcript.output[found.start()..].lines().take_while(|line| !line.is_empty());
            let report: Vec<&str> =
                report.take(16).map(str::trim).filter(|l| !l.is_empty()).collect();
            let Outcome { site, further, unchecked, .. } = transcript.outcome.clone();
            let report = Outcome::fail(Stage::Launch, report.join("\n"));
            transcript.outcome = Outcome { site, further, unchecked, ..report };
        }
    }
}

/// A device to run cases on.
#[derive(Clone, Debug)]
pub struct TestDevice {
    pub device: Device,
    pub setting: Setting,
    /// Its place among all the devices of its ICD.
    pub index: usize,
    /// The index of its platform, and its index there.
    pub address: (usize, usize),
    /// Whether compiling in one process speeds up the same build in another.
    pub shares_builds: bool,
    /// Why its cases cannot run.
    pub blocked: Option<String>,
}
