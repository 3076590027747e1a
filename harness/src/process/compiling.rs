//! Has workers build programs, and makes one transcript of a script from those of its programs.

use super::{Cache, Launcher, TestDevice, Transcript, Worker};
use crate::process::protocol::{Job, Reach};
use crate::record::{Outcome, StepSite};
use crate::script::{Script, Unit, Units};
use std::collections::BTreeSet;
use std::time::Duration;

impl TestDevice {
    pub fn reach(&self) -> Reach {
        self.setting.reach.clone().unwrap_or(Reach::Device(self.index))
    }

    /// Whether its compiler is a program, which starts anew for each build.
    pub fn builds_by_command(&self) -> bool {
        matches!(self.setting.reach, Some(Reach::Command(_)))
    }

    /// The programs of a script that can be built here.
    pub fn units(&self, script: &Script) -> Units {
        script.units(&self.device.info, self.builds_by_command())
    }
}

/// Builds for one device in one process, and in a new one once that has died.
pub struct UnitBuilder<'a> {
    launcher: &'a Launcher,
    device: &'a TestDevice,
    cache: Cache<'a>,
    worker: Option<Worker<'a>>,
}

impl<'a> UnitBuilder<'a> {
    pub fn new(launcher: &'a Launcher, device: &'a TestDevice, cache: Cache<'a>) -> Self {
        Self { launcher, device, cache, worker: None }
    }

    pub fn build(&mut self, unit: &Unit, limit: Duration) -> Transcript {
        let running = self.worker.take().filter(Worker::is_alive);
        let job = Job::Compile { reach: self.device.reach(), unit: unit.clone() };
        let setting = &self.device.setting;
        let mut built = match running.map_or_else(|| self.launcher.start(setting, self.cache), Ok) {
            Ok(worker) => self.worker.insert(worker).perform(&job, limit),
            Err(transcript) => return *transcript,
        };
        if let Some((output, needs)) = &setting.skips_on {
            if built.outcome.kind.is_failure() && output.is_match(&built.output) {
                built.outcome = Outcome::skip(format!("needs {needs}"));
            }
        }
        built
    }

    /// Has the process exit. If it does not do so cleanly, that is a failure in the transcript.
    pub fn quit(self, limit: Duration, transcript: &mut Transcript) {
        if let Some(mut worker) = self.worker {
            worker.quit(limit, transcript);
        }
    }
}

/// A failure ends nothing but the programs that are made from the one that failed.
pub fn compiled(units: &Units, mut build: impl FnMut(&Unit) -> Transcript) -> Transcript {
    let mut whole = Transcript::from(Outcome::pass());
    let (mut made, mut left_out) = (BTreeSet::new(), units.left_out.clone());
    for (index, placed) in units.placed.iter().enumerate() {
        if whole.cancelled || !placed.inputs.is_subset(&made) {
            continue;
        }
        let mut own = build(&placed.unit);
        if own.passed() {
            made.insert(index);
        } else if own.outcome.kind.is_failure() {
            // Each program has a log of its own, which no rule may read for another.
            let site = StepSite { resumed_after: vec![index], ..placed.site.clone() };
            own.outcome.message += &format!("\nin the step at {site}");
            own.outcome.further.iter_mut().for_each(|it| it.site = Some(site.clone()));
            own.outcome.site = Some(site);
        } else {
            left_out.insert(own.outcome.message.clone());
        }
        whole.join(own);
    }
    let mut left_out = left_out.into_iter();
    if !whole.outcome.kind.is_failure() {
        let none = || "its conditions leave it no program here".into();
        whole.outcome = match made.is_empty() {
            true => Outcome::skip(left_out.next().unwrap_or_else(none)),
            false => Outcome::compiled(),
        };
    }
    whole.notes.extend(left_out.map(|why| format!("a part of the case was left out: it {why}")));
    whole
}
