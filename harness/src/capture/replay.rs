//! Runs a case as `clvet run` would read it, and sees what its reads give.

use super::log;
use super::text::{self, Case, Sights};
use super::SUITE_FILE;
use crate::base::input::Source;
use crate::base::{Error, Result};
use crate::external::DeviceAccess;
use crate::process::protocol::Job;
use crate::process::{Cache, Transcript};
use crate::record::{Outcome, Reason, Stage};
use crate::script::Script;
use crate::suite::{Body, Catalog};
use std::collections::BTreeMap;
use std::fs;

/// A case that has been read.
pub struct Loaded {
    /// Or why it is no valid case.
    script: Result<Box<Script>, Box<Outcome>>,
    sights: Vec<text::Sight>,
    actions: Vec<usize>,
}

pub struct Replay {
    pub transcript: Transcript,
    /// Those that it came to.
    pub sights: Sights,
    /// The action at which it failed, if it had come to one.
    pub failed_at: Option<usize>,
}

impl Loaded {
    pub fn new(case: Case, device: DeviceAccess) -> Result<Self> {
        let cannot = |error| Error::cannot("write a replay", &error);
        let folder = device.launcher.scratch.temporary("replay-").map_err(cannot)?;
        let suite = folder.path().join(SUITE_FILE);
        fs::write(&suite, text::suite([("replay", &case.lines[..])])).map_err(cannot)?;
        for (name, bytes) in &case.files {
            fs::write(folder.path().join(name), bytes).map_err(cannot)?;
        }
        let catalog = Catalog::load(&[Source::Disk(suite)], &BTreeMap::new());
        let script = match catalog.and_then(|catalog| catalog.cases[0].body()) {
            Ok(Body::Steps(script)) => Ok(script),
            Ok(_) => unreachable!("a captured case has steps, and no parameter"),
            Err(error) => {
                let why = error.to_string().replace(&format!("{}/", folder.path().display()), "");
                Err(Box::new(Outcome::fail(Stage::Load, why).because(Reason::BadStep)))
            }
        };
        Ok(Self { script, sights: case.sights, actions: case.actions })
    }

    pub fn into_script(self) -> Option<Box<Script>> {
        self.script.ok()
    }

    pub fn run(&self, device: DeviceAccess) -> Transcript {
        let DeviceAccess { launcher, target, cache, limit } = device;
        let job = match &self.script {
            Ok(script) => Job::run(target.index, script, 0),
            Err(outcome) => return (**outcome).clone().into(),
        };
        let mut transcript = launcher.once(&target.setting, Cache::Shared(cache), &job, limit);
        target.setting.review(&mut transcript);
        transcript
    }

    /// The worker is recorded as any program is, so its reads are on disk even if it crashes later.
    pub fn observe(&self, device: DeviceAccess) -> Result<Replay> {
        let (transcript, seen) = log::with_reads(device, |device| self.run(device))?;
        if let Some(fault) = &transcript.fault {
            return Err(Error::Harness(format!("cannot replay the recording: {fault}")));
        } else if transcript.passed() && seen.len() != self.sights.len() {
            return Err(Error::Harness(
                "cannot see what the replay read: the disk is full, or clvet's loader takes no layers"
                    .into(),
            ));
        }
        let sights = self.sights.iter().copied().zip(seen).collect();
        let step = transcript.outcome.site.as_ref().and_then(|it| it.steps_begun.checked_sub(1));
        let failed_at = step.and_then(|step| self.actions.get(step)).copied();
        Ok(Replay { transcript, sights, failed_at })
    }
}
