//! The record of a run. `results.json` holds it, and every report is a function of it.
//!
//! These types are a stored format: a field may be added with a default, never renamed or removed.

mod backtrace;
mod blame;
mod dealing;
mod first_release;
mod folder;
mod guarded;
mod ids;
mod load;
mod out_dir;
mod outcome;
#[cfg(any(test, fuzzing))]
pub mod samples;
mod stack;
mod status;

pub use backtrace::{Frame, Thread};
pub use blame::{Blame, Reason, Speaker, StepSite};
pub use folder::Folder;
pub use guarded::GuardedDir;
pub use ids::{CaseId, DeviceLabel};
pub use out_dir::OutDir;
pub use outcome::*;
pub use stack::*;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use std::fmt;

pub const FORMAT: &str = "clvet-results";
pub const VERSION: u32 = 1;
/// Counts the changes within a version, which older readers can pass over.
const REVISION: u32 = 1;

/// The reports at the top of an output directory.
pub const RESULTS_FILE: &str = "results.json";
pub const JUNIT_FILE: &str = "junit.xml";
pub const HTML_FILE: &str = "report.html";
/// Where a printed rerun writes, so that it leaves the report that it came from.
pub const RERUN_OUT: &str = "clvet-rerun";

/// The suite name of health checks: their ids are `health::NAME`.
pub const HEALTH_SUITE: &str = "health";
/// The health check that builds programs, and launches nothing.
pub const COMPILER_CHECK: &str = "compiler";
/// The shipped suite that holds a device to its claims.
pub const STACK_SUITE: &str = "stack";

/// `CaseResult::device` of the health check of the loader.
pub const LOADER: &str = "loader";
/// `CaseResult::device` of the health check of all ICDs together.
pub const ALL_ICDS: &str = "all";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub format: String,
    pub version: u32,
    /// 0 in a record of 0.1.0, until it is loaded.
    #[serde(default)]
    pub revision: u32,
    /// Whether `clvet merge` made it, so that it must hold every shard of its plans.
    #[serde(default)]
    pub merged: bool,
    /// One for each `clvet run`; `clvet merge` makes it several.
    pub runs: Vec<Run>,
    pub causes: Vec<Cause>,
    /// In plan order, whatever order they finished in.
    pub results: Vec<CaseResult>,
}

impl Record {
    pub fn new(runs: Vec<Run>) -> Self {
        let (causes, results) = (Vec::new(), Vec::new());
        Self {
            format: FORMAT.into(),
            version: VERSION,
            revision: REVISION,
            merged: false,
            runs,
            causes,
            results,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The version of clvet.
    pub clvet: String,
    /// Seconds since 1970.
    pub started: u64,
    pub seconds: f64,
    /// Mixed with each case's id to seed its inputs.
    pub seed: u64,
    /// Why the run did not reach its end. Such a run is never green.
    pub incomplete: Option<String>,
    /// Why there was nothing to test on, where nothing is broken either.
    pub no_device: Option<String>,
    /// What `--no-device` makes of a run in which nothing ran.
    pub no_device_policy: NoDevicePolicy,
    /// Whether `--allow-xpass` was given.
    pub allow_xpass: bool,
    pub shard: Option<Shard>,
    /// A digest of the selected case ids before sharding: shards of one plan share it.
    pub plan: String,
    /// The options that a rerun of one case needs, such as `--suite PATH`, unquoted.
    pub rerun_options: Vec<String>,
    pub machine: Machine,
    pub loader: Option<Loader>,
    pub icds: Vec<Icd>,
    pub devices: Vec<Device>,
    /// Rules that applied to a device but matched no case.
    pub unused_rules: Vec<AppliedRule>,
    /// Things that clvet did or saw that are no verdict, such as turning on rusticl's CPU device.
    pub notes: Vec<String>,
    /// Whether its cases went on after a failure. Those of 0.1.0 did not.
    #[serde(default)]
    pub goes_past_failures: bool,
    /// By device, the cases that it had yet to run.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub unfinished: IndexMap<DeviceLabel, IndexSet<CaseId>>,
    /// The `--out` of a printed rerun, where the usual one is this run's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun_out: Option<String>,
    /// What each outside program collected, before filters and shards.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listings: Vec<Listing>,
    /// In a shard, by device: the shard that it dealt each selected case and collected test to.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub dealt: IndexMap<DeviceLabel, IndexMap<CaseId, u32>>,
    /// Whether it built its cases' programs, and launched nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub compile_only: bool,
}

/// The tests that one case collected on one device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub device: DeviceLabel,
    pub case: CaseId,
    pub tests: usize,
    /// Of their names.
    pub digest: String,
}

impl Run {
    pub fn device(&self, label: &str) -> Option<&Device> {
        self.devices.iter().find(|device| device.label == label)
    }

    /// The ICD behind a [`CaseResult::device`].
    pub fn icd_of(&self, label: &str) -> Option<&Icd> {
        let name = self.device(label).map_or(label, |device| &device.icd);
        self.icds.iter().find(|icd| icd.name == name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoDevicePolicy {
    #[default]
    Skip,
    Fail,
    Pass,
}

/// Shard `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

/// One case, or one health check, on one device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    /// Index into `Record::runs`.
    pub run: usize,
    pub device: DeviceLabel,
    pub case: CaseId,
    pub verdict: Verdict,
    /// Whether the verdict makes the run red.
    pub unexpected: bool,
    pub outcome: Outcome,
    pub seconds: f64,
    /// The attempts before the last, under `--retries` or in a batch.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_attempts: Vec<Attempt>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<AppliedRule>,
    /// The rules, besides `rule`, that cover one of its failures.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_rules: Vec<AppliedRule>,
    /// Rules that describe a failure without excusing it: a hint, or a fault that had been fixed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related_rules: Vec<AppliedRule>,
    /// Index into `Record::causes`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<usize>,
    /// Where the case is written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// The case's folder, relative to the output directory. See [`log_files`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub logs: Option<String>,
    /// The compiler's warnings, a line each, without file and position.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accuracy: Vec<Accuracy>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl CaseResult {
    /// One that no rule has been applied to.
    pub fn new(device: DeviceLabel, case: CaseId, outcome: Outcome) -> Self {
        Self {
            run: 0,
            device,
            case,
            verdict: outcome.kind.into(),
            unexpected: outcome.kind.is_failure(),
            outcome,
            seconds: 0.0,
            earlier_attempts: Vec::new(),
            rule: None,
            other_rules: Vec::new(),
            related_rules: Vec::new(),
            cause: None,
            origin: None,
            logs: None,
            warnings: Vec::new(),
            accuracy: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn rules(&self) -> impl Iterator<Item = &AppliedRule> {
        self.rule.iter().chain(&self.other_rules)
    }

    pub fn is_health_check(&self) -> bool {
        self.case.is_health_check()
    }

    /// What went wrong: the outcome, or of a flaky case the last attempt that failed.
    pub fn failure(&self) -> Option<&Outcome> {
        let alone = self.earlier_attempts.iter().filter(|attempt| !attempt.batched);
        let earlier = alone.map(|attempt| &attempt.outcome);
        earlier.chain([&self.outcome]).rfind(|outcome| outcome.kind.is_failure())
    }
}

/// The files in a case's folder. One with nothing to hold is left out.
pub mod log_files {
    pub const BUILD_LOG: &str = "build.log";
    pub const OPTIONS: &str = "options.txt";
    pub const SOURCE: &str = "source.cl";
    /// What the process wrote to stdout and stderr.
    pub const OUTPUT: &str = "output.log";
    /// The prepared script and its seed, for `clvet repro`.
    pub const SCRIPT: &str = "script.json";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub outcome: Outcome,
    pub seconds: f64,
    /// Whether it shared its process with other cases.
    pub batched: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    /// As the user named it; `suites/…` for a shipped file.
    pub file: String,
    pub line: u32,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AppliedRule {
    pub origin: Origin,
    /// The rule's case patterns.
    pub cases: Vec<String>,
    pub reason: String,
    pub bug: Option<String>,
    /// Nobody has looked into the failure yet.
    #[serde(default)]
    pub untriaged: bool,
    /// The driver versions on which the fault was seen, where the device has none of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seen_elsewhere: Vec<String>,
    /// The version that fixed the fault, where the device has that or a later one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixed_in: Option<String>,
}

/// The worst error of one check that has a ULP limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// The function, such as `sin`.
    pub label: String,
    /// The element type, such as `float4`.
    pub element: String,
    #[serde(with = "any_float")]
    pub worst_ulp: f64,
    #[serde(with = "any_float")]
    pub limit_ulp: f64,
}

/// One reason for failure, shared by every result that points to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// What failures are grouped by: equal for one fault, on any machine.
    pub key: String,
    /// One line in clvet's words, such as `a kernel does not compile`.
    pub title: String,
    pub stage: Option<Stage>,
    #[serde(default)]
    pub blame: Blame,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The decisive line.
    pub evidence: Option<String>,
    #[serde(default)]
    pub speaker: Speaker,
    pub likely: Option<String>,
    /// Whether `likely` comes from a signature or a package database, and so stands after a merge.
    #[serde(default)]
    pub recognised: bool,
    /// What to try.
    pub advice: Vec<String>,
    /// The most likely culprit first.
    pub packages: Vec<Suspect>,
    /// Further facts by name, such as the LLVM libraries that each ICD loaded.
    pub facts: IndexMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    pub package: Package,
    /// Why it is named, such as `owns the ICD` or `owns /usr/bin/ld, which is gone`.
    pub role: String,
}

/// JSON has no infinity or NaN, so those are stored as text.
mod any_float {
    use serde::{de::Error, Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        if value.is_finite() {
            serializer.serialize_f64(*value)
        } else {
            serializer.collect_str(value)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Stored {
            Number(f64),
            Text(String),
        }
        match Stored::deserialize(deserializer)? {
            Stored::Number(value) => Ok(value),
            Stored::Text(text) => text.parse().map_err(D::Error::custom),
        }
    }
}
