//! `clvet reduce`

use super::arguments::{parse_setting, parse_timeout};
use super::explore::parse_minutes;
use crate::base::{Exit, Result};
use crate::reduce::{self, ReduceOptions};
use crate::run::{CaseOptions, CommonOptions, StackOptions};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct ReduceArgs {
    /// A case's id, or a part that only one id has
    case: String,
    /// Where the smallest form goes, as DIR/suite.yaml
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The ICD on which the case fails: the stem of an installed .icd file, or a path to any
    #[arg(long, value_name = "NAME|PATH")]
    icd: String,
    /// An ICD on which the case passes, and on which every smaller form must
    #[arg(long, value_name = "NAME|PATH")]
    reference: Option<String>,
    /// Stop after this long, and write the smallest form so far
    #[arg(long, value_name = "M", value_parser = parse_minutes)]
    minutes: Option<Duration>,
    /// Candidates at a time [default: the CPUs that cgroups and DEB_BUILD_OPTIONS allow]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The deadline of the case, and how long a candidate must take to count as a hang
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout)]
    timeout: Option<Duration>,
    /// The suite file or directory that holds the case, in place of the shipped suites
    #[arg(long, value_name = "PATH", help_heading = "Cases")]
    suite: Vec<PathBuf>,
    /// Set a suite's parameter
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting, help_heading = "Cases")]
    set: Vec<(String, String)>,
    /// The seed of the run in which the case failed [default: 0]
    #[arg(long, value_name = "N", help_heading = "Cases")]
    seed: Option<u64>,
    /// Add to the shipped rules; of a case's failures, one that no rule expects is kept
    #[arg(long, value_name = "PATH", help_heading = "Cases")]
    rules: Vec<PathBuf>,
    /// One of the ICD's devices, such as pocl/1 [default: its first]
    #[arg(long, value_name = "LABEL", help_heading = "Devices")]
    device: Option<String>,
    /// The variant of the device on which the case fails, such as penryn
    #[arg(long, value_name = "NAME", help_heading = "Devices")]
    variant: Option<String>,
    /// Add to the shipped driver facts and variants
    #[arg(long, value_name = "PATH", help_heading = "Devices")]
    drivers: Vec<PathBuf>,
}

impl ReduceArgs {
    pub fn run(self) -> Result<Exit> {
        let Self { suite, set, drivers, rules, jobs, timeout, .. } = self;
        let (icd, variant) = (vec![self.icd], Vec::from_iter(self.variant));
        let stack = StackOptions { icd, variant, drivers, ..Default::default() };
        reduce::reduce(&ReduceOptions {
            cases: CaseOptions { filters: vec![self.case], suite, set, ..Default::default() },
            common: CommonOptions { stack, rules, jobs, timeout, ..Default::default() },
            device: self.device,
            reference: self.reference,
            seed: self.seed,
            time: self.minutes,
            out: self.out,
        })
    }
}
