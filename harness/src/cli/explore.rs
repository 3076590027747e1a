//! `clvet explore`

use super::arguments::{parse_timeout, StackArgs};
use crate::base::{Error, Exit, Result};
use crate::explore::{self, ExploreOptions, Extent};
use crate::run::CommonOptions;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct ExploreArgs {
    /// Where the kernels that go wrong are kept, as DIR/suite.yaml
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Which kernels to make; a seed gives the same ones on every machine
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
    /// The number of the first kernel, as its id gives it
    #[arg(long, value_name = "K", default_value_t)]
    first: u32,
    /// How many kernels to run on each device
    #[arg(long, value_name = "N", default_value = "100")]
    count: NonZeroU64,
    /// Run for this long, in place of a count
    #[arg(long, value_name = "M", value_parser = parse_minutes, conflicts_with_all = ["count", "dry_run"])]
    minutes: Option<Duration>,
    /// Write every kernel to DIR/suite.yaml, and run none; it needs no driver
    #[arg(long)]
    dry_run: bool,
    /// Add to the shipped rules; a failure that a rule expects is no find
    #[arg(long, value_name = "PATH")]
    rules: Vec<PathBuf>,
    /// Drop the shipped rules
    #[arg(long)]
    no_default_rules: bool,
    /// Processes at a time [default: the CPUs that cgroups and DEB_BUILD_OPTIONS allow]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The deadline of each kernel [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout)]
    timeout: Option<Duration>,
    #[command(flatten)]
    stack: StackArgs,
}

impl ExploreArgs {
    pub fn run(self) -> Result<Exit> {
        let Self { out, seed, count, minutes, rules, no_default_rules, jobs, timeout, .. } = self;
        let first = self.first.into();
        if self.dry_run {
            return explore::write_only(seed, first, count.get(), &out);
        }
        let stack = self.stack.into();
        let common =
            CommonOptions { stack, rules, no_default_rules, jobs, timeout, ..Default::default() };
        let extent = minutes.map_or(Extent::Count(count.get()), Extent::Time);
        explore::explore(&ExploreOptions { common, seed, first, extent, out })
    }
}

pub fn parse_minutes(text: &str) -> Result<Duration> {
    let minutes = text.parse().ok().filter(|minutes: &f64| *minutes > 0.0);
    let time = minutes.and_then(|minutes| Duration::try_from_secs_f64(60.0 * minutes).ok());
    time.ok_or_else(|| {
        Error::Usage("this is not a number above 0; give the time in minutes".into())
    })
}
