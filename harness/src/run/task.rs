//! The unit of work.

use super::view::View;
use crate::external::{DeviceAccess, Test};
use crate::process::protocol::Job;
use crate::process::{Launcher, Setting, TestDevice, Transcript};
use crate::record::{CaseId, Outcome};
use crate::script::Script;
use crate::suite::plan::{Planned, ProgramId, Selection};
use crate::suite::{outside::Outside, Body};
use std::path::Path;
use std::time::Duration;

/// One case on one device.
pub struct Task<'a> {
    /// Its place in the report.
    pub order: usize,
    pub id: CaseId,
    pub planned: &'a Planned,
    pub work: Work,
    pub target: &'a TestDevice,
    /// The index of the target.
    pub row: usize,
    pub cache: &'a Path,
    pub view: &'a View,
    /// For the tests that only running it names.
    pub selection: &'a Selection,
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

/// What there is to do for a task, once its case is built and held against its device.
pub enum Prepared {
    Steps(Box<Script>),
    Outside(Box<Outside>),
    /// Nothing, as for a skip.
    Settled(Box<Transcript>),
}

impl Task<'_> {
    pub fn prepare(&self) -> Prepared {
        let settled = |outcome: Outcome| Prepared::Settled(Box::new(outcome.into()));
        let skip = |reason: String| settled(Outcome::skip(reason));
        if let Work::Settled(outcome) = &self.work {
            return settled((**outcome).clone());
        }
        let device = &self.target.device.info;
        match self.planned.case.body() {
            Ok(Body::Steps(script)) => script.unmet(device).map_or(Prepared::Steps(script), skip),
            Ok(Body::Outside(outside, needs)) => {
                needs.unmet(device).map_or(Prepared::Outside(outside), skip)
            }
            Ok(Body::Unset(reason)) => skip(reason),
            Err(error) => Prepared::Settled(Box::new(Transcript::of_fault(error.to_string()))),
        }
    }

    pub fn will_skip(&self) -> bool {
        matches!(self.prepare(), Prepared::Settled(it) if !it.outcome.kind.is_failure())
    }

    pub(super) fn access<'l>(&'l self, launcher: &'l Launcher) -> DeviceAccess<'l> {
        let target = self.view.narrowed(launcher).unwrap_or(self.target);
        DeviceAccess { launcher, target, cache: self.cache, limit: self.limit }
    }

    pub(super) fn programs(&self) -> &[ProgramId] {
        match self.work {
            Work::Case => &self.planned.programs,
            _ => &[],
        }
    }

    pub(super) fn setting(&self) -> Setting {
        self.target.setting.for_memory(self.planned.memory)
    }

    pub(super) fn job(&self, script: &Script) -> Job {
        Job::run(self.target.index, script, self.seed)
    }
}
