//! The options of `run`, and the parts of them that other commands share.

use crate::discover::StackOptions;
use crate::input::Source;
use crate::plan::{parse_shard, Plan, Selection};
use crate::record::{Machine, NoDevicePolicy, Record, Run, Shard};
use crate::schedule::{default_jobs, Isolation};
use crate::suite::{self, Catalog};
use crate::util::deadline;
use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Cases")]
pub struct CaseOptions {
    /// A case's id, a part of one, or a glob with * and ?
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,
    /// A suite file or a directory of them, in place of the shipped suites
    #[arg(long, value_name = "PATH")]
    pub suite: Vec<PathBuf>,
    /// Take only the cases with one of these tags
    #[arg(long)]
    pub tag: Vec<String>,
    /// Set a suite's parameter
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    pub set: Vec<(String, String)>,
    /// Take the Kth of N parts
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
}

impl CaseOptions {
    pub fn plan(&self, only: Option<HashSet<String>>) -> Result<(Catalog, Plan), String> {
        let (catalog, selection) = self.select(only)?;
        let plan = Plan::new(&catalog, selection, self.shard)?;
        Ok((catalog, plan))
    }

    /// `only` narrows the selection to these ids.
    pub fn select(&self, only: Option<HashSet<String>>) -> Result<(Catalog, Selection), String> {
        let sources = match self.suite.is_empty() {
            true => suite::shipped(),
            false => Source::find(&self.suite)?,
        };
        let settings: BTreeMap<String, String> = self.set.iter().cloned().collect();
        let catalog = Catalog::load(&sources, &settings)?;
        catalog.refuse_unknown(&settings)?;
        let selection = match only {
            Some(ids) => Selection::of_ids(&catalog.cases, &ids, &self.filters, &self.tag)?,
            None => Selection::new(&catalog.cases, &self.filters, &self.tag)?,
        };
        Ok((catalog, selection))
    }
}

/// The options of both `run` and `doctor`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct CommonOptions {
    #[command(flatten)]
    pub stack: StackOptions,
    /// The result of a run with nothing to test on
    #[arg(long, value_enum, default_value_t)]
    pub no_device: NoDevicePolicy,
    /// Add to the shipped rules: a file or a directory
    #[arg(long, value_name = "PATH", help_heading = "Verdicts")]
    pub rules: Vec<PathBuf>,
    /// Drop the shipped rules
    #[arg(long, help_heading = "Verdicts")]
    pub no_default_rules: bool,
    /// Let a case pass that a rule expects to fail
    #[arg(long, help_heading = "Verdicts")]
    pub allow_xpass: bool,
    /// Processes at a time [default: the CPUs that cgroups and DEB_BUILD_OPTIONS allow]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    pub jobs: Option<NonZeroUsize>,
    /// The deadline of each process [default: the case's own, else 120]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout, help_heading = "Running")]
    pub timeout: Option<Duration>,
    /// Where the reports go [default: under $AUTOPKGTEST_ARTIFACTS where set, else ./clvet-out]
    #[arg(long, value_name = "DIR", help_heading = "Reports")]
    pub out: Option<PathBuf>,
    /// This machine's name in a merged report [default: such as debian-12-x86_64]
    #[arg(long, value_name = "LABEL", help_heading = "Reports")]
    pub machine: Option<String>,
}

impl CommonOptions {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(default_jobs, NonZeroUsize::get)
    }

    /// For the health checks and the collecting of tests.
    pub fn preparing_threads(&self) -> Result<rayon::ThreadPool, String> {
        const MOST: usize = 64;
        crate::util::thread_pool(self.jobs().min(MOST))
    }

    /// The deadline of a process, given its case's own.
    pub fn limit(&self, own: Option<Duration>, setting: &crate::schedule::Setting) -> Duration {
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

#[derive(Clone, Debug, Default, clap::Args)]
pub struct RunOptions {
    #[command(flatten)]
    pub cases: CaseOptions,
    /// Take only the cases that went wrong in the run that wrote DIR, with that run's seed
    #[arg(long, value_name = "DIR", value_parser = |dir: &str| Record::load(dir).map(Box::new))]
    pub rerun_failed: Option<Box<Record>>,
    #[command(flatten)]
    pub common: CommonOptions,
    /// Run cases on a device without checking it first
    #[arg(long, help_heading = "Devices")]
    pub no_health_check: bool,
    /// Fail a case whose build warns
    #[arg(long, conflicts_with = "cache", help_heading = "Verdicts")]
    pub fail_on_warnings: bool,
    /// Run a failed case up to N more times; one that then passes is flaky
    #[arg(long, value_name = "N", default_value_t, help_heading = "Verdicts")]
    pub retries: u32,
    /// Stop at the first unexpected verdict
    #[arg(long, help_heading = "Running")]
    pub fail_fast: bool,
    /// What shares a process
    #[arg(long, value_enum, default_value_t, help_heading = "Running")]
    pub isolation: Isolation,
    /// Keep the drivers' caches here between runs; health checks stay cold
    #[arg(long, value_name = "DIR", help_heading = "Running")]
    pub cache: Option<PathBuf>,
    /// Vary the random inputs [default: 0]
    #[arg(long, value_name = "N", help_heading = "Running")]
    pub seed: Option<u64>,
}

impl RunOptions {
    pub fn seed(&self) -> u64 {
        let earlier = self.rerun_failed.as_ref().and_then(|record| record.runs.first());
        self.seed.or(earlier.map(|run| run.seed)).unwrap_or(0)
    }

    /// Under `--rerun-failed`, the cases that went wrong, or that a broken device kept from running.
    pub(super) fn earlier_failures(&self) -> Result<Option<HashSet<String>>, String> {
        let Some(record) = &self.rerun_failed else { return Ok(None) };
        let failed = record.results.iter().filter(|result| {
            !result.is_health_check()
                && (result.unexpected || result.verdict == crate::record::Verdict::Blocked)
        });
        let ids: HashSet<String> = failed.map(|result| result.case.clone()).collect();
        match ids.is_empty() {
            true => Err("no case went wrong in that run, so there is none to run again".into()),
            false => Ok(Some(ids)),
        }
    }

    /// The record of a run that has only just begun.
    pub(super) fn describe(&self, machine: &Machine, plan: Option<&Plan>) -> Run {
        let since_1970 = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH);
        Run {
            clvet: env!("CARGO_PKG_VERSION").into(),
            started: since_1970.map_or(0, |elapsed| elapsed.as_secs()),
            seed: self.seed(),
            incomplete: Some("clvet was killed, or is still running".into()),
            no_device_policy: self.common.no_device,
            allow_xpass: self.common.allow_xpass,
            shard: self.cases.shard,
            plan: plan.map(|plan| plan.digest.clone()).unwrap_or_default(),
            rerun_options: self.rerun_options(),
            machine: machine.clone(),
            ..Run::default()
        }
    }

    fn rerun_options(&self) -> Vec<String> {
        let mut words = Vec::new();
        let mut add = |option: &str, value: String| words.extend([option.to_owned(), value]);
        self.cases.suite.iter().for_each(|path| add("--suite", path.display().to_string()));
        self.cases.set.iter().for_each(|(name, value)| add("--set", format!("{name}={value}")));
        self.common.rules.iter().for_each(|path| add("--rules", path.display().to_string()));
        self.common
            .timeout
            .iter()
            .for_each(|limit| add("--timeout", limit.as_secs_f64().to_string()));
        if self.seed() != 0 {
            add("--seed", self.seed().to_string());
        }
        let flags = [
            ("--no-default-rules", self.common.no_default_rules),
            ("--fail-on-warnings", self.fail_on_warnings),
            ("--no-health-check", self.no_health_check),
        ];
        words.extend(flags.into_iter().filter(|(_, given)| *given).map(|(flag, _)| flag.into()));
        words.extend(self.common.stack.rerun_options());
        words
    }
}

pub fn parse_setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("a setting is NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

fn parse_timeout(text: &str) -> Result<Duration, String> {
    deadline(text.parse().map_err(|_| "a timeout is a number of seconds")?)
}
