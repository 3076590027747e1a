//! The options of `run`, and the parts of them that other commands share. `cli/` has their help.

use super::capacity::default_jobs;
use super::CaseOptions;
use crate::base::Result;
use crate::record::{Machine, NoDevicePolicy, Record, Run, RERUN_OUT};
use crate::suite::plan::Plan;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Isolation {
    #[default]
    Case,
    Batch,
}

/// The options that choose and examine the stack.
#[derive(Clone, Debug, Default)]
pub struct StackOptions {
    pub icd: Vec<String>,
    pub variant: Vec<String>,
    pub drivers: Vec<PathBuf>,
    pub signatures: Vec<PathBuf>,
}

/// The options of both `run` and `doctor`.
#[derive(Clone, Debug, Default)]
pub struct CommonOptions {
    pub stack: StackOptions,
    pub no_device: NoDevicePolicy,
    pub rules: Vec<PathBuf>,
    pub no_default_rules: bool,
    pub allow_xpass: bool,
    pub fail_on_environment: bool,
    /// Whether ICDs that only `--icd` knows of are checked beside the others, as `doctor` does.
    pub joins_named_icds: bool,
    pub jobs: Option<NonZeroUsize>,
    pub timeout: Option<Duration>,
    pub out: Option<PathBuf>,
    pub machine: Option<String>,
}

impl CommonOptions {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(default_jobs, NonZeroUsize::get)
    }

    /// For the health checks and the collecting of tests.
    pub fn preparing_threads(&self) -> Result<rayon::ThreadPool> {
        const MOST: usize = 64;
        crate::base::sync::thread_pool(self.jobs().min(MOST))
    }

    /// The deadline of a process, given its case's own.
    pub fn limit(&self, own: Option<Duration>, setting: &crate::process::Setting) -> Duration {
        self.timeout.unwrap_or(setting.stretch(own.unwrap_or(DEFAULT_TIMEOUT)))
    }

    pub fn out_directory(&self) -> PathBuf {
        let artifacts = std::env::var_os("AUTOPKGTEST_ARTIFACTS").filter(|path| !path.is_empty());
        match (&self.out, artifacts) {
            (Some(out), _) => out.clone(),
            (None, Some(artifacts)) => unused_folder(artifacts.as_ref()),
            (None, None) => "clvet-out".into(),
        }
    }
}

/// Before autopkgtest 5.53 all of a package's tests share one artifacts directory.
fn unused_folder(artifacts: &Path) -> PathBuf {
    let numbered = (2..).map(|number| artifacts.join(format!("clvet-{number}")));
    let mut folders = [artifacts.join("clvet")].into_iter().chain(numbered);
    folders.find(|folder| !folder.exists()).unwrap_or_default()
}

#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    pub cases: CaseOptions,
    pub rerun_failed: Option<Box<Record>>,
    pub common: CommonOptions,
    pub no_health_check: bool,
    pub fail_on_warnings: bool,
    pub retries: u32,
    pub fail_fast: bool,
    pub isolation: Isolation,
    pub cache: Option<PathBuf>,
    pub capture: bool,
    pub seed: Option<u64>,
    pub compile_only: bool,
    /// The globs of `--target`.
    pub targets: Vec<String>,
}

impl RunOptions {
    pub fn seed(&self) -> u64 {
        let earlier = self.rerun_failed.as_ref().and_then(|record| record.runs.first());
        self.seed.or(earlier.map(|run| run.seed)).unwrap_or(0)
    }

    /// The record of a run that has only just begun.
    pub(super) fn describe(&self, machine: &Machine, plan: Option<&Plan>, out: &Path) -> Run {
        let since_1970 = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH);
        // A shard that only compiled must not stand in for one that ran.
        let mode = if self.compile_only { "-compile-only" } else { "" };
        Run {
            clvet: env!("CARGO_PKG_VERSION").into(),
            started: since_1970.map_or(0, |elapsed| elapsed.as_secs()),
            seed: self.seed(),
            incomplete: Some("clvet was killed, or is still running".into()),
            no_device_policy: self.common.no_device,
            allow_xpass: self.common.allow_xpass,
            shard: self.cases.shard,
            plan: plan.map(|plan| format!("{}{mode}", plan.digest)).unwrap_or_default(),
            compile_only: self.compile_only,
            rerun_options: self.rerun_options(),
            machine: machine.clone(),
            goes_past_failures: true,
            rerun_out: out.ends_with(RERUN_OUT).then(|| format!("{RERUN_OUT}-2")),
            ..Run::default()
        }
    }
}
