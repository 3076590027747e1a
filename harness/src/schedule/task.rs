//! The unit of work.

use super::{Setting, Target};
use crate::plan::{Planned, ProgramId};
use crate::program::Test;
use crate::record::Outcome;
use crate::script::Script;
use crate::worker::Job;
use std::path::Path;
use std::time::Duration;

/// One case on one device.
pub struct Task<'a> {
    /// Its place in the report.
    pub order: usize,
    pub id: String,
    pub planned: &'a Planned,
    pub work: Work,
    pub target: &'a Target,
    /// The index of the target.
    pub row: usize,
    pub cache: &'a Path,
    pub limit: Duration,
    pub seed: u64,
}

pub enum Work {
    /// Whatever the case says.
    Case,
    /// One of the tests that the case collected.
    Test(Box<Test>),
    /// Nothing: the outcome is known.
    Settled(Box<Outcome>),
}

impl Task<'_> {
    pub(super) fn programs(&self) -> &[ProgramId] {
        match self.work {
            Work::Case => &self.planned.programs,
            _ => &[],
        }
    }

    /// A case with large arrays has glibc keep what it frees, which saves a third of its page faults.
    pub(super) fn setting(&self) -> Setting {
        const LARGE_BYTES: u64 = 16 << 20;
        let mut setting = self.target.setting.clone();
        if self.planned.memory > LARGE_BYTES {
            let limits =
                [("MALLOC_MMAP_THRESHOLD_", 32 << 20), ("MALLOC_TRIM_THRESHOLD_", 256 << 20)];
            setting
                .variables
                .extend(limits.map(|(name, bytes): (&str, u32)| (name.into(), bytes.to_string())));
        }
        setting
    }

    pub(super) fn job(&self, script: &Script) -> Job {
        Job::Run { device: self.target.index, script: Box::new(script.clone()), seed: self.seed }
    }
}
