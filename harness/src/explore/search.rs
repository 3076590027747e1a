//! Hands out kernels to the jobs, and keeps what goes wrong.

use super::finds::Finds;
use super::progress::Progress;
use super::{case_text, kernel, ExploreOptions, Extent, SUITE_FILE};
use crate::base::input::Source;
use crate::base::sync::{lock, thread_pool};
use crate::base::{yaml, Error, Exit, Result};
use crate::process::Stop;
use crate::record::{GuardedDir, OutcomeKind};
use crate::report::{count, shell_line};
use crate::run::{self, Attempts, Caches, CommonOptions, ExaminedStack, Isolation, Judge};
use crate::run::{Observer, Pool, RunOptions, Task};
use crate::script::Script;
use crate::suite::plan::{Plan, Selection};
use crate::suite::Catalog;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::Mutex;
use std::time::Instant;

/// Kernels share a process, since starting a driver costs more than one of them. A batch's passes
/// count only at its end, so a job's first batches are small.
const BATCH_SIZES: [u64; 4] = [4, 8, 16, 40];

pub struct Search<'a> {
    options: &'a ExploreOptions,
    /// Those of one job.
    run_options: RunOptions,
    examined: &'a ExaminedStack,
    out: &'a GuardedDir,
    started: Instant,
    state: Mutex<State>,
}

struct State {
    /// The first kernel that no job has taken.
    next: u64,
    right: usize,
    /// Failures that a rule expects.
    known: usize,
    /// How many were left out for each reason.
    skipped: BTreeMap<String, usize>,
    finds: Finds,
    kept: usize,
    /// clvet's own.
    fault: Option<Error>,
    progress: Progress,
}

impl State {
    fn status(&self) -> String {
        let (finds, skipped) = (self.finds.count(), self.skipped.values().sum());
        let ran = count(self.right + self.known + finds, "kernel");
        let mut status = format!("{ran} run, {} right, {}", self.right, count(finds, "find"));
        for (number, what) in [(self.known, "known to a rule"), (skipped, "skipped")] {
            if number > 0 {
                status += &format!(", {number} {what}");
            }
        }
        status
    }
}

impl<'a> Search<'a> {
    pub fn new(
        options: &'a ExploreOptions,
        examined: &'a ExaminedStack,
        out: &'a GuardedDir,
        started: Instant,
    ) -> Self {
        let common = CommonOptions { jobs: Some(NonZeroUsize::MIN), ..options.common.clone() };
        let state = Mutex::new(State {
            next: options.first,
            right: 0,
            known: 0,
            skipped: BTreeMap::new(),
            finds: Finds::default(),
            kept: 0,
            fault: None,
            progress: Progress::new(),
        });
        let run_options = RunOptions { common, ..RunOptions::default() };
        Self { options, run_options, examined, out, started, state }
    }

    fn stop(&self) -> &Stop {
        &self.examined.launcher.stop
    }

    fn judge(&self) -> Judge<'_> {
        Judge { examined: self.examined, options: &self.run_options }
    }

    pub fn run(&self) -> Result<Exit> {
        let is_broken = self.tell_of_the_stack();
        let mut is_out_of_time = false;
        if self.examined.stack.targets.iter().any(|target| target.blocked.is_none()) {
            let threads = thread_pool(self.options.common.jobs())?;
            let (working, done) = mpsc::channel::<()>();
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    let _working = working;
                    threads.broadcast(|_| self.work().unwrap_or_else(|fault| self.give_up(fault)));
                });
                if let Extent::Time(time) = self.options.extent {
                    let left = time.saturating_sub(self.started.elapsed());
                    is_out_of_time = done.recv_timeout(left) == Err(RecvTimeoutError::Timeout)
                        && !self.stop().is_requested();
                    self.stop().request("the time is up");
                }
            });
        }
        self.finish(is_broken, is_out_of_time)
    }

    /// Returns whether a part of it is broken.
    fn tell_of_the_stack(&self) -> bool {
        let (stack, progress) = (&self.examined.stack, &lock(&self.state).progress);
        let checks = stack.checks.iter().filter(|check| !check.transcript.cancelled);
        let results = checks.map(|check| self.judge().judge_check(check));
        let broken = Vec::from_iter(
            results.filter(|result| result.unexpected && result.outcome.kind.is_failure()),
        );
        for result in &broken {
            let (device, why) = (&result.device, result.outcome.headline());
            progress.print(&format!("{device} is broken: {why}; `clvet doctor` says more"));
        }
        stack.no_device.iter().for_each(|why| progress.print(why));
        for target in stack.targets.iter().filter(|target| target.blocked.is_none()) {
            let (device, seed) = (&target.device, self.options.seed);
            progress.print(&format!(
                "exploring {} ({}) with seed {seed}",
                device.label, device.info.name
            ));
        }
        !broken.is_empty()
    }

    fn give_up(&self, fault: Error) {
        self.stop().request(fault.to_string());
        lock(&self.state).fault.get_or_insert(fault);
    }

    fn work(&self) -> Result<()> {
        let [.., largest] = BATCH_SIZES;
        for size in BATCH_SIZES.into_iter().chain(std::iter::repeat(largest)) {
            let numbers = self.take(size);
            if numbers.is_empty() || self.stop().is_requested() {
                break;
            }
            self.run_batch(numbers)?;
        }
        Ok(())
    }

    /// Near the end it takes fewer, so that the jobs finish together.
    fn take(&self, most: u64) -> Range<u64> {
        let state = &mut *lock(&self.state);
        let share = match self.options.extent {
            Extent::Count(all) => {
                let dealt = state.next - self.options.first;
                (all - dealt).div_ceil(self.options.common.jobs() as u64)
            }
            Extent::Time(_) => most,
        };
        let first = state.next;
        state.next += share.min(most);
        first..state.next
    }

    fn run_batch(&self, numbers: Range<u64>) -> Result<()> {
        let texts = numbers.map(|number| case_text(self.options.seed, number));
        let texts = texts.collect::<Result<Vec<_>>>()?;
        let plan = plan(&texts)
            .map_err(|why| Error::Harness(format!("a generated case is bad: {why}")))?;
        // A cache for each batch, so that a long search does not fill the disk.
        let cache = self.examined.launcher.scratch.temporary("cache-");
        let cache = cache.map_err(|error| Error::cannot("make a cache", &error))?;
        let caches = Caches::new(self.examined, Some(cache.path()))?;
        let tasks = run::tasks(self.examined, &plan, &caches, &self.run_options)?;
        let batch = Batch { search: self, plan: &plan, texts: &texts };
        Pool::run(self.judge(), &tasks, 1, Isolation::Batch, &batch)
    }

    fn record(&self, task: &Task, attempts: &Attempts, text: &str) -> Result<()> {
        if let Some(fault) = &attempts.last.fault {
            return Err(Error::Harness(format!("{}: {fault}", task.id)));
        }
        let result = self.judge().judge_task(task, attempts);
        let state = &mut *lock(&self.state);
        match result.outcome.kind {
            OutcomeKind::Blocked => {}
            OutcomeKind::Skip => *state.skipped.entry(result.outcome.message).or_default() += 1,
            OutcomeKind::Pass => {
                state.right += 1;
                for attempt in &result.earlier_attempts {
                    let (device, case, kind) = (&result.device, &result.case, attempt.outcome.kind);
                    state
                        .progress
                        .print(&format!("note: {device} {case}: {kind} at first, but right alone"));
                }
            }
            _ if !result.unexpected => state.known += 1,
            _ => {
                let title = state.finds.add(&result, text).to_owned();
                // At once, so that not even SIGKILL loses a find that was shown.
                let (suite, kept) = state.finds.suite();
                self.out.write_sealed(SUITE_FILE, suite.as_bytes())?;
                state.kept = kept;
                state.progress.print(&format!("FIND {} {}: {title}", result.device, result.case));
            }
        }
        let status = state.status();
        state.progress.show(status);
        Ok(())
    }

    fn finish(&self, is_broken: bool, is_out_of_time: bool) -> Result<Exit> {
        let state = &mut *lock(&self.state);
        state.progress.finish();
        let mut lines = vec![String::new()];
        lines.extend(state.skipped.iter().map(|(why, times)| format!("{times} skipped: {why}")));
        lines.extend(state.finds.summary());
        if state.kept > 0 {
            let suite = self.out.path().join(SUITE_FILE).display().to_string();
            let stack = &self.options.common.stack;
            let mut command = vec!["clvet", "run", "--suite", &suite];
            command.extend(stack.icd.iter().flat_map(|icd| ["--icd", icd]));
            command.extend(stack.variant.iter().flat_map(|variant| ["--variant", variant]));
            lines.push(format!("kept {} in {suite}", count(state.kept, "kernel")));
            lines.push(format!("for a full report: {}", shell_line(command)));
        }
        let has_run = state.right + state.known + state.finds.count() > 0;
        let cut_short = match is_out_of_time {
            true => (!has_run).then_some("no kernel finished in time"),
            false => self.stop().reason(),
        };
        lines.extend(cut_short.map(|why| format!("the search is incomplete: {why}")));
        lines.push(format!("{} in {} s", state.status(), self.started.elapsed().as_secs()));
        lines.iter().for_each(|line| state.progress.print(line));
        match state.fault.take() {
            // Kernels have run, so it is no bad usage, whatever its kind.
            Some(fault) => Err(Error::Harness(fault.to_string())),
            None if is_broken || cut_short.is_some() || state.finds.count() > 0 => Ok(Exit::Red),
            None if !has_run => Ok(Exit::NothingToTest),
            None => Ok(Exit::Green),
        }
    }
}

/// Reads cases as `clvet run` would, so that what is kept is what ran.
pub(super) fn plan(texts: &[String]) -> Result<Plan> {
    let text = kernel::suite("Generated kernels.", texts.iter().map(String::as_str));
    let file = yaml::from_str(&text).map_err(|error| error.in_file(SUITE_FILE.to_owned()))?;
    let mut catalog = Catalog::default();
    catalog.add(&Source::Disk(SUITE_FILE.into()), file, &BTreeMap::new())?;
    Ok(Plan::new(&catalog, Selection::new(&catalog.cases, &[], &[])?, None)?)
}

struct Batch<'a> {
    search: &'a Search<'a>,
    plan: &'a Plan,
    /// Of each case of the plan.
    texts: &'a [String],
}

impl Observer for Batch<'_> {
    fn finished(&self, task: &Task, _: Option<&Script>, results: Vec<Attempts>) {
        let cases = self.plan.cases.iter().zip(self.texts);
        for (_, text) in cases.filter(|(planned, _)| planned.case.id == task.id) {
            let recorded = results.iter().try_for_each(|it| self.search.record(task, it, text));
            recorded.unwrap_or_else(|fault| self.search.give_up(fault));
        }
    }
}
