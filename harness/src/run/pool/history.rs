//! What a cache hit could hide of a build: its warnings, or a crash or hang.

use super::Task;
use crate::base::sync::lock;
use crate::process::Transcript;
use crate::record::{Outcome, Stage};
use crate::suite::plan::ProgramId;
use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

/// Each key starts with the row of the target.
#[derive(Default)]
pub struct BuildHistory {
    /// By the build's digest. A case gets its log back if the driver's cache has lost it.
    warnings: Mutex<HashMap<(usize, u64), String>>,
    /// Each case that uses one of these compiles it from cold, and sees for itself what happens.
    tainted: Mutex<HashSet<(usize, ProgramId)>>,
}

impl BuildHistory {
    /// Takes note of a job that built these programs.
    pub fn note(&self, row: usize, programs: &[ProgramId], job: &Transcript) {
        let ran = |failure: &Outcome| matches!(failure.stage, Some(Stage::Launch | Stage::Check));
        let mut is_tainted = !job.outcome.failures().all(ran);
        for build in job.builds.iter().filter(|build| !build.log.trim().is_empty()) {
            match build.digest.filter(|_| build.ok) {
                Some(digest) => drop(lock(&self.warnings).insert((row, digest), build.log.clone())),
                None => is_tainted = true,
            }
        }
        if is_tainted {
            lock(&self.tainted).extend(programs.iter().map(|program| (row, *program)));
        }
    }

    pub fn is_tainted(&self, task: &Task) -> bool {
        let tainted = lock(&self.tainted);
        task.programs().iter().any(|program| tainted.contains(&(task.row, *program)))
    }

    /// Gives a task that used the cache the logs that the cache lost, then takes note of it.
    pub fn complete(&self, task: &Task, job: &mut Transcript) {
        for build in job.builds.iter_mut().filter(|build| build.log.trim().is_empty()) {
            let warnings = lock(&self.warnings);
            if let Some(log) = build.digest.and_then(|digest| warnings.get(&(task.row, digest))) {
                build.log.clone_from(log);
            }
        }
        self.note(task.row, task.programs(), job);
    }
}
