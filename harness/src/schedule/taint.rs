//! The programs whose cached form no case may use.
//!
//! A cache hit could hide what a build did besides succeed: a warning, a crash or a hang. Each
//! case that uses such a program compiles it from cold, and sees that for itself.

use super::{Task, Transcript};
use crate::plan::ProgramId;
use crate::util::lock;
use std::collections::HashSet;
use std::sync::Mutex;

/// Each with the row of its target.
#[derive(Default)]
pub struct Tainted(Mutex<HashSet<(usize, ProgramId)>>);

impl Tainted {
    /// Takes note of a job that built these programs.
    pub fn note(&self, row: usize, programs: &[ProgramId], job: &Transcript) {
        let failed_early = job.outcome.kind.is_failure() && job.outcome.mismatch.is_none();
        if failed_early || !job.build_log().is_empty() {
            lock(&self.0).extend(programs.iter().map(|program| (row, *program)));
        }
    }

    pub fn affects(&self, task: &Task) -> bool {
        let tainted = lock(&self.0);
        task.programs().iter().any(|program| tainted.contains(&(task.row, *program)))
    }
}
