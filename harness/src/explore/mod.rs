//! `clvet explore`: generated kernels, whose right results the host computes.
//!
//! `generate/` makes a tree, `evaluate/` runs it on the host, and `kernel/` writes it as a case.
//! From there on it is a case like any other.

mod evaluate;
mod finds;
mod generate;
pub mod kernel;
mod progress;
mod search;
#[cfg(test)]
mod tests;

pub use evaluate::evaluate;
pub use generate::generate;
pub use progress::Progress;

use crate::base::{Error, Exit, Result};
use crate::process::Stop;
use crate::record::GuardedDir;
use crate::report::{self, count};
use crate::run::{CommonOptions, ExaminedStack, RunInputs};
use search::Search;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const SUITE_FILE: &str = "suite.yaml";
/// Not that of `run`, which would clear the suite away when given the same directory.
const MANIFEST: &str = ".clvet-explore";
/// The most kernels in a suite file, which keeps it within the limit on a file's size.
const MOST_KEPT: usize = 1000;

/// When to stop.
#[derive(Clone, Copy)]
pub enum Extent {
    Count(u64),
    Time(Duration),
}

pub struct ExploreOptions {
    pub common: CommonOptions,
    pub seed: u64,
    /// The number of the first kernel.
    pub first: u64,
    pub extent: Extent,
    pub out: PathBuf,
}

/// A generated kernel as an item of a suite's `cases`.
fn case_text(seed: u64, number: u64) -> Result<String> {
    let (theme, kernel) = generate(seed, number);
    let expected = evaluate(&kernel).map_err(|why| {
        Error::Harness(format!("kernel {number} of seed {seed} is not well defined: {why}"))
    })?;
    Ok(kernel::case(theme, seed, number, &kernel, &expected))
}

/// Locks the directory, and removes an earlier suite unless somebody has edited it.
fn open(path: &Path) -> Result<GuardedDir> {
    let out = GuardedDir::lock(path, MANIFEST)?;
    out.clear(&out.earlier_unedited("explore", SUITE_FILE)?)?;
    Ok(out)
}

/// Writes kernels of a seed, and runs none.
pub fn write_only(seed: u64, first: u64, kernels: u64, out: &Path) -> Result<Exit> {
    if kernels > MOST_KEPT as u64 {
        return Err(Error::Usage(format!("--dry-run writes at most {MOST_KEPT} kernels")));
    }
    let cases = (first..first + kernels).map(|number| case_text(seed, number));
    let cases = cases.collect::<Result<Vec<_>>>()?;
    let text = kernel::suite("Generated kernels.", cases.iter().map(String::as_str));
    open(out)?.write_sealed(SUITE_FILE, text.as_bytes())?;
    let path = out.join(SUITE_FILE);
    report::to_stdout(&format!("wrote {} to {}\n", count(cases.len(), "kernel"), path.display()));
    Ok(Exit::Green)
}

pub fn explore(options: &ExploreOptions) -> Result<Exit> {
    let started = Instant::now();
    let inputs = RunInputs::load(&options.common)?;
    let stop = Stop::on_signals()?;
    let out = open(&options.out)?;
    let examined = ExaminedStack::examine(inputs, &options.common, stop, Some(out.path()), true)?;
    Search::new(options, &examined, &out, started).run()
}
