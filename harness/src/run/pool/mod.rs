//! Runs tasks on a fixed number of threads, each of which minds one case at a time.

mod attempts;
mod batch;
mod builder;
mod compile;
mod history;
mod outside;
mod queue;
mod resume;

pub use attempts::Attempts;
pub use compile::CompilePool;

use super::task::Prepared;
use super::{capacity, Isolation, Judge, Task, Work};
use crate::base::sync::thread_pool;
use crate::base::Result;
use crate::process::{Cache, Launcher, Transcript};
use crate::record::{Attempt, CaseId};
use crate::script::Script;
use builder::Builder;
use history::BuildHistory;
use queue::{Claim, Queue};

pub trait Observer: Sync {
    /// Called once for each task that ran to its end. An outside program may give many results.
    fn finished(&self, task: &Task, script: Option<&Script>, results: Vec<Attempts>);
}

pub struct Pool<'a> {
    launcher: &'a Launcher,
    judge: Judge<'a>,
    observer: &'a dyn Observer,
    queue: Queue<'a>,
    history: BuildHistory,
    isolation: Isolation,
    /// A single task gains nothing from a builder.
    uses_builders: bool,
}

impl<'a> Pool<'a> {
    pub fn run(
        judge: Judge<'a>,
        tasks: &'a [Task<'a>],
        jobs: usize,
        isolation: Isolation,
        observer: &'a dyn Observer,
    ) -> Result<()> {
        let jobs = jobs.min(tasks.len()).max(1);
        let queue = Queue::new(tasks, capacity::hungry_above(jobs));
        let pool = Self {
            launcher: &judge.examined.launcher,
            judge,
            observer,
            queue,
            history: BuildHistory::default(),
            isolation,
            uses_builders: tasks.len() > 1,
        };
        thread_pool(jobs)?.broadcast(|_| pool.work());
        Ok(())
    }

    fn work(&self) {
        let mut builder = Builder::default();
        while let Some(claim) = self.queue.take().filter(|_| !self.launcher.stop.is_requested()) {
            let Some((mut claim, script)) = self.steps_of(claim) else { continue };
            let task = claim.task;
            if self.isolation == Isolation::Batch && self.may_batch(task) {
                self.batch(claim, script);
                continue;
            }
            if self.uses_builders && task.target.shares_builds && !script.reads_build_log() {
                builder.warm(self.launcher, &claim, &script, &self.history);
                claim.finish_compiling();
            }
            self.alone(task, &script, Vec::new());
        }
    }

    /// The script of a task that has steps to run. Any other task is dealt with here.
    fn steps_of<'q>(&self, claim: Claim<'q, 'a>) -> Option<(Claim<'q, 'a>, Box<Script>)> {
        let task = claim.task;
        let settled = match task.prepare() {
            Prepared::Steps(script) => return Some((claim, script)),
            Prepared::Outside(outside) => {
                self.outside(claim, &outside);
                return None;
            }
            Prepared::Settled(transcript) => *transcript,
        };
        claim.abandon();
        self.report(task, None, settled);
        None
    }

    /// The one result of a task that needs no further attempt.
    fn report(&self, task: &Task, script: Option<&Script>, last: Transcript) {
        let result = Attempts { id: task.id.clone(), last, earlier: Vec::new() };
        self.observer.finished(task, script, vec![result]);
    }

    /// Runs a script in a process of its own.
    fn alone(&self, task: &Task, script: &Script, earlier: Vec<Attempt>) {
        let setting = task.setting();
        self.attempt(task, Some(script), earlier, |is_first| {
            // A later attempt must not pass on what an earlier one left in the cache.
            let is_warm = is_first && self.may_use_cache(task, script);
            let cache = if is_warm { Cache::Shared(task.cache) } else { Cache::Cold };
            let perform = |job: &_| self.launcher.once(&setting, cache, job, task.limit);
            let mut transcript = resume::to_the_end(task.job(script), task.limit, perform);
            self.history.complete(task, &mut transcript);
            script.locate_build_errors(&mut transcript.outcome);
            vec![(task.id.clone(), transcript)]
        });
    }

    fn may_use_cache(&self, task: &Task, script: &Script) -> bool {
        !script.reads_build_log() && !self.history.is_tainted(task)
    }

    /// `run` is told whether this is the task's first attempt.
    fn attempt(
        &self,
        task: &Task,
        script: Option<&Script>,
        earlier: Vec<Attempt>,
        run: impl Fn(bool) -> Vec<(CaseId, Transcript)>,
    ) {
        let reviewed = |is_first| {
            let mut results = run(is_first);
            results.iter_mut().for_each(|(_, transcript)| self.judge.review(task, transcript));
            results
        };
        let wants_retry = |result: &Attempts| self.judge.wants_retry(task, result);
        if let Some(results) = attempts::until_settled(earlier, reviewed, wants_retry) {
            self.observer.finished(task, script, results);
        }
    }
}
