//! The options that several commands share, as they are written on the command line.

use crate::base::{deadline, Error, Result};
use crate::record::{NoDevicePolicy, Record, Shard};
use crate::report::Markup;
use crate::run::{CaseOptions, CommonOptions, Isolation, RunOptions, StackOptions};
use crate::suite::plan::parse_shard;
use clap::builder::PossibleValue;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Cases")]
pub struct CaseArgs {
    /// A case's id, a substring of one, or a glob with * and ?
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// A suite file or a directory of them, in place of the shipped suites
    #[arg(long, value_name = "PATH")]
    suite: Vec<PathBuf>,
    /// Take only the cases with one of these tags
    #[arg(long)]
    tag: Vec<String>,
    /// Set a suite's parameter
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
    /// Split the cases into N shards, and take the Kth
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<Shard>,
}

impl From<CaseArgs> for CaseOptions {
    fn from(args: CaseArgs) -> Self {
        Self {
            filters: args.filters,
            suite: args.suite,
            tag: args.tag,
            set: args.set,
            shard: args.shard,
        }
    }
}

/// The options that choose and examine the stack.
#[derive(clap::Args)]
#[command(next_help_heading = "Devices")]
pub struct StackArgs {
    /// The stem of an installed .icd file, or a path to any; it must give a device [default: every ICD]
    #[arg(long, value_name = "NAME|PATH")]
    icd: Vec<String>,
    /// Also run devices as this variant: oclgrind, penryn, baseline, qemu-penryn, qemu-nehalem, or your own
    #[arg(long, value_name = "NAME")]
    variant: Vec<String>,
    /// Add to the shipped driver facts and variants
    #[arg(long, value_name = "PATH")]
    drivers: Vec<PathBuf>,
    /// Add to the shipped failure signatures
    #[arg(long, value_name = "PATH")]
    signatures: Vec<PathBuf>,
}

impl From<StackArgs> for StackOptions {
    fn from(args: StackArgs) -> Self {
        Self {
            icd: args.icd,
            variant: args.variant,
            drivers: args.drivers,
            signatures: args.signatures,
        }
    }
}

/// The options of both `run` and `doctor`.
#[derive(clap::Args)]
pub struct CommonArgs {
    #[command(flatten)]
    stack: StackArgs,
    /// The result of a run with nothing to test on
    #[arg(long, value_enum, default_value_t)]
    no_device: NoDevicePolicy,
    /// Add to the shipped rules: a file or a directory
    #[arg(long, value_name = "PATH", help_heading = "Verdicts")]
    rules: Vec<PathBuf>,
    /// Drop the shipped rules
    #[arg(long, help_heading = "Verdicts")]
    no_default_rules: bool,
    /// Let a case pass that a rule expects to fail
    #[arg(long, help_heading = "Verdicts")]
    allow_xpass: bool,
    /// Fail, and not only warn, where ordinary programs cannot use this machine's drivers
    #[arg(long, help_heading = "Verdicts")]
    fail_on_environment: bool,
    /// Processes at a time [default: the CPUs that cgroups and DEB_BUILD_OPTIONS allow]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    jobs: Option<NonZeroUsize>,
    /// The deadline of each process [default: the case's own, else 120]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout, help_heading = "Running")]
    timeout: Option<Duration>,
    /// Where the reports go [default: under $AUTOPKGTEST_ARTIFACTS where set, else ./clvet-out]
    #[arg(long, value_name = "DIR", help_heading = "Reports")]
    out: Option<PathBuf>,
    /// This machine's name in a merged report [default: such as debian-12-x86_64]
    #[arg(long, value_name = "LABEL", help_heading = "Reports")]
    machine: Option<String>,
}

impl From<CommonArgs> for CommonOptions {
    fn from(args: CommonArgs) -> Self {
        Self {
            stack: args.stack.into(),
            no_device: args.no_device,
            rules: args.rules,
            no_default_rules: args.no_default_rules,
            allow_xpass: args.allow_xpass,
            fail_on_environment: args.fail_on_environment,
            joins_named_icds: false,
            jobs: args.jobs,
            timeout: args.timeout,
            out: args.out,
            machine: args.machine,
        }
    }
}

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    cases: CaseArgs,
    /// Take only the cases that went wrong in the run that wrote DIR, with that run's seed
    #[arg(long, value_name = "DIR", value_parser = |dir: &str| Record::load(dir).map(Box::new))]
    rerun_failed: Option<Box<Record>>,
    #[command(flatten)]
    common: CommonArgs,
    /// Run cases on a device without checking it first
    #[arg(long, conflicts_with = "fail_on_environment", help_heading = "Devices")]
    no_health_check: bool,
    /// Build every case's programs and launch nothing, on real devices and on targets, which need no GPU
    #[arg(long, conflicts_with = "fail_on_environment", help_heading = "Devices")]
    compile_only: bool,
    /// Compile only for these of the targets that `clvet devices` lists [default: one of each GPU family]
    #[arg(
        long,
        value_name = "GLOB",
        requires = "compile_only",
        conflicts_with = "variant",
        help_heading = "Devices"
    )]
    target: Vec<String>,
    /// Fail a case whose build warns
    #[arg(long, conflicts_with = "cache", help_heading = "Verdicts")]
    fail_on_warnings: bool,
    /// Run a failed case up to N more times; one that then passes is flaky
    #[arg(long, value_name = "N", default_value_t, help_heading = "Verdicts")]
    retries: u32,
    /// Stop at the first unexpected verdict
    #[arg(long, help_heading = "Running")]
    fail_fast: bool,
    /// What shares a process
    #[arg(long, value_enum, default_value_t, help_heading = "Running")]
    isolation: Isolation,
    /// Keep the drivers' caches here between runs; health checks stay cold
    #[arg(long, value_name = "DIR", help_heading = "Running")]
    cache: Option<PathBuf>,
    /// Record each outside test that fails, so that `repro` works for it; that keeps its data
    #[arg(long, help_heading = "Running")]
    capture: bool,
    /// Vary the random inputs [default: 0]
    #[arg(long, value_name = "N", help_heading = "Running")]
    seed: Option<u64>,
}

impl From<RunArgs> for RunOptions {
    fn from(args: RunArgs) -> Self {
        Self {
            cases: args.cases.into(),
            rerun_failed: args.rerun_failed,
            common: args.common.into(),
            no_health_check: args.no_health_check,
            fail_on_warnings: args.fail_on_warnings,
            retries: args.retries,
            fail_fast: args.fail_fast,
            isolation: args.isolation,
            cache: args.cache,
            capture: args.capture,
            seed: args.seed,
            compile_only: args.compile_only,
            targets: args.target,
        }
    }
}

/// Gives an enum of another folder its spellings and their help.
macro_rules! choices {
    ($type:ty: $($variant:ident = $name:literal, $help:literal;)*) => {
        impl clap::ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($name).help($help),)*
                })
            }
        }
    };
}

choices! { NoDevicePolicy:
    Skip = "skip", "Exit 77";
    Fail = "fail", "Exit 1";
    Pass = "pass", "Exit 0";
}

choices! { Isolation:
    Case = "case", "A fresh process for each case";
    Batch = "batch", "Cases share processes; one that does not pass there runs again alone";
}

choices! { Markup:
    Debian = "debian", "A mail to Debian's bug tracker";
    Markdown = "markdown", "An issue for the driver's own tracker";
}

pub fn parse_setting(text: &str) -> Result<(String, String)> {
    let (name, value) = text
        .split_once('=')
        .ok_or_else(|| Error::Usage("the setting has no `=`; write NAME=VALUE".into()))?;
    Ok((name.into(), value.into()))
}

pub fn parse_timeout(text: &str) -> Result<Duration> {
    let seconds = text
        .parse()
        .map_err(|_| Error::Usage("this is not a number; give the timeout in seconds".into()))?;
    deadline(seconds).map_err(|error| Error::Usage(error.to_string()))
}
