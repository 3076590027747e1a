//! Runs tasks on a fixed number of threads, each of which minds one case at a time.

use super::builder::Builder;
use super::history::BuildHistory;
use super::queue::{Claim, Queue};
use super::{capacity, Cache, Launcher, Task, Transcript, Work};
use crate::program::{Program, Venue};
use crate::record::{Attempt, Outcome};
use crate::script::Script;
use crate::suite::Body;
use crate::util::thread_pool;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Isolation {
    /// A fresh process for each case
    #[default]
    Case,
    /// Cases share processes; one that does not pass there runs again alone
    Batch,
}

pub trait Referee: Sync {
    /// Amends the outcome by the run's own demands, such as a clean build log.
    fn review(&self, task: &Task, transcript: &mut Transcript);
    /// Whether to run a task again after this outcome, given its earlier attempts.
    fn wants_retry(&self, task: &Task, outcome: &Outcome, earlier: &[Attempt]) -> bool;
}

pub trait Observer: Sync {
    fn finished(
        &self,
        task: &Task,
        script: Option<&Script>,
        last: Transcript,
        earlier: Vec<Attempt>,
    );
}

pub struct Pool<'a> {
    pub(super) launcher: &'a Launcher,
    pub(super) referee: &'a dyn Referee,
    pub(super) observer: &'a dyn Observer,
    pub(super) queue: Queue<'a>,
    pub(super) history: BuildHistory,
    /// A single task gains nothing from a builder.
    uses_builders: bool,
}

impl<'a> Pool<'a> {
    pub fn run(
        launcher: &'a Launcher,
        tasks: &'a [Task<'a>],
        jobs: usize,
        isolation: Isolation,
        referee: &'a dyn Referee,
        observer: &'a dyn Observer,
    ) -> Result<(), String> {
        let jobs = jobs.min(tasks.len()).max(1);
        let queue = Queue::new(tasks, capacity::hungry_above(jobs));
        let pool = Self {
            launcher,
            referee,
            observer,
            queue,
            history: BuildHistory::default(),
            uses_builders: tasks.len() > 1,
        };
        thread_pool(jobs)?.broadcast(|_| pool.work(isolation));
        Ok(())
    }

    fn work(&self, isolation: Isolation) {
        let mut builder = Builder::default();
        while let Some(claim) = self.queue.take().filter(|_| !self.launcher.stop.is_requested()) {
            let Some((mut claim, script)) = self.steps_of(claim) else { continue };
            let task = claim.task;
            if isolation == Isolation::Batch && self.may_batch(task) {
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
    pub(super) fn steps_of<'q>(
        &self,
        claim: Claim<'q, 'a>,
    ) -> Option<(Claim<'q, 'a>, Box<Script>)> {
        let task = claim.task;
        let unmet = |script: &Script| script.unmet(&task.target.device.info).map(Outcome::skip);
        let settled = match &task.work {
            Work::Settled(outcome) => Transcript::from((**outcome).clone()),
            _ => match task.planned.case.body() {
                Ok(Body::Steps(script)) => match unmet(&script) {
                    Some(skip) => skip.into(),
                    None => return Some((claim, script)),
                },
                Ok(Body::Program(program, needs)) => match unmet(&needs) {
                    Some(skip) => skip.into(),
                    None => {
                        self.program(task, &program);
                        return None;
                    }
                },
                Ok(Body::Unset(reason)) => Outcome::skip(reason).into(),
                Err(error) => Transcript::of_fault(error.to_string()),
            },
        };
        claim.abandon();
        self.observer.finished(task, None, settled, Vec::new());
        None
    }

    fn program(&self, task: &Task, program: &Program) {
        let venue = Venue {
            launcher: self.launcher,
            target: task.target,
            cache: task.cache,
            limit: task.limit,
        };
        self.attempt(task, None, Vec::new(), |_| match (program, &task.work) {
            (Program::Command(command), _) => command.run(venue),
            (Program::Pytest(pytest), Work::Test(test)) => pytest.run(test, venue),
            (Program::Pytest(_), _) => {
                Transcript::of_fault("a pytest case was not collected".into())
            }
        });
    }

    /// Runs a script in a process of its own.
    pub(super) fn alone(&self, task: &Task, script: &Script, earlier: Vec<Attempt>) {
        let (job, setting) = (task.job(script), task.setting());
        self.attempt(task, Some(script), earlier, |is_first| {
            // A later attempt must not pass on what an earlier one left in the cache.
            let is_warm = is_first && self.may_use_cache(task, script);
            let cache = if is_warm { Cache::Shared(task.cache) } else { Cache::Cold };
            let mut transcript = self.launcher.once(&setting, cache, &job, task.limit);
            self.history.complete(task, &mut transcript);
            transcript
        });
    }

    pub(super) fn may_use_cache(&self, task: &Task, script: &Script) -> bool {
        !script.reads_build_log() && !self.history.is_tainted(task)
    }

    /// `run` is told whether this is the task's first attempt.
    fn attempt(
        &self,
        task: &Task,
        script: Option<&Script>,
        mut earlier: Vec<Attempt>,
        run: impl Fn(bool) -> Transcript,
    ) {
        loop {
            let mut last = run(earlier.is_empty());
            if last.cancelled {
                return;
            }
            self.referee.review(task, &mut last);
            if last.fault.is_some()
                || !self.referee.wants_retry(task, &last.outcome_with_log(), &earlier)
            {
                return self.observer.finished(task, script, last, earlier);
            }
            earlier.push(last.as_attempt(false));
        }
    }
}
