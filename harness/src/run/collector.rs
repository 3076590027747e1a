//! Takes results as they arrive: prints them, and keeps the reports on disk up to date.

use super::{logs, Attempts, ExaminedStack, Judge, Observer, RunOptions, Task};
use crate::base::sync::lock;
use crate::base::{Error, Result};
use crate::process::{Stop, Transcript};
use crate::record::{CaseResult, OutDir, Record};
use crate::report::{self, Console};
use crate::script::Script;
use crate::stack::health::HealthCheck;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

const LEAST_CHECKPOINT_PAUSE: Duration = Duration::from_millis(100);
/// The pause is this many times as long as the last checkpoint took, which keeps a run linear.
const CHECKPOINT_PAUSE_FACTOR: u32 = 30;

pub struct Collector<'a> {
    judge: Judge<'a>,
    stop: &'a Stop,
    out: &'a OutDir,
    console: &'a Console,
    state: Mutex<State>,
    /// Done once this run has taken the place of whatever the directory held.
    takeover: Once,
}

struct State {
    record: Record,
    /// Of each result: none for a health check, and those come first.
    orders: Vec<Option<usize>>,
    /// How many results the reports on disk hold.
    saved: usize,
    /// clvet's own.
    faults: Vec<Error>,
    /// How many checks and tasks have given their results.
    finished: usize,
}

impl<'a> Collector<'a> {
    pub fn new(
        record: Record,
        examined: &'a ExaminedStack,
        options: &'a RunOptions,
        out: &'a OutDir,
        console: &'a Console,
    ) -> Self {
        let state = Mutex::new(State {
            record,
            orders: Vec::new(),
            saved: 0,
            faults: Vec::new(),
            finished: 0,
        });
        Self {
            judge: Judge { examined, options },
            stop: &examined.launcher.stop,
            out,
            console,
            state,
            takeover: Once::new(),
        }
    }

    /// Does `work` while another thread saves what has finished, in case clvet is killed.
    pub fn with_checkpoints<T>(&self, work: impl FnOnce() -> T) -> T {
        let (working, done) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let mut pause = LEAST_CHECKPOINT_PAUSE;
                while done.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    let started = Instant::now();
                    self.checkpoint();
                    pause = LEAST_CHECKPOINT_PAUSE.max(started.elapsed() * CHECKPOINT_PAUSE_FACTOR);
                }
            });
            let _working = working;
            work()
        })
    }

    fn checkpoint(&self) {
        let state = &mut *lock(&self.state);
        if self.takeover.is_completed()
            && std::mem::replace(&mut state.saved, state.orders.len()) < state.orders.len()
        {
            if let Err(error) = report::write_checkpoint(&state.record, self.out) {
                self.stop.request(error.to_string());
                state.faults.push(error);
            }
        }
    }

    fn checks(&self) -> impl Iterator<Item = &'a HealthCheck> {
        self.judge.examined.stack.checks.iter().filter(|check| !check.transcript.cancelled)
    }

    /// Their logs wait for [`Self::take_over`].
    pub fn add_checks(&self) {
        for check in self.checks() {
            self.add(None, self.judge.judge_check(check), &check.transcript);
            lock(&self.state).finished += 1;
        }
    }

    /// Clears the directory, and starts to write in it.
    pub fn take_over(&self) {
        self.takeover.call_once(|| {
            self.or_stop(self.out.clear());
            for (index, check) in self.checks().enumerate() {
                let script = check.script.as_ref().map(|script| (script, 0));
                let logs =
                    logs::write(self.out, &check.device, &check.id(), script, &check.transcript);
                let logs = self.or_stop(logs).flatten();
                lock(&self.state).record.results[index].logs = logs;
            }
            let saved = report::write_checkpoint(&lock(&self.state).record, self.out);
            self.or_stop(saved);
        });
    }

    /// Whether the run was stopped before it had anything to put in the place of earlier results.
    pub fn has_nothing_to_show(&self) -> bool {
        let is_red = || lock(&self.state).record.results.iter().any(|result| result.unexpected);
        !self.takeover.is_completed() && self.stop.is_requested() && !is_red()
    }

    fn or_stop<T>(&self, written: Result<T>) -> Option<T> {
        let stop = |error: Error| {
            self.stop.request(error.to_string());
            lock(&self.state).faults.push(error);
        };
        written.map_err(stop).ok()
    }

    fn add(&self, order: Option<usize>, result: CaseResult, last: &Transcript) {
        let fault =
            last.fault.as_ref().map(|fault| Error::Harness(format!("{}: {fault}", result.case)));
        self.console.result(&result);
        if result.unexpected && self.judge.options.fail_fast {
            self.stop.request("--fail-fast stopped it at the first unexpected verdict");
        }
        let mut state = lock(&self.state);
        // Results arrive nearly in order, so little has to move.
        let position = state.orders.partition_point(|earlier| *earlier <= order);
        state.orders.insert(position, order);
        state.record.results.insert(position, result);
        state.faults.extend(fault);
    }

    /// The record and clvet's own faults. A run is complete when each check and task has finished.
    pub fn finish(self, tasks: usize) -> (Record, Vec<Error>) {
        let State { mut record, faults, finished, .. } =
            self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        let missing = self.judge.examined.stack.checks.len() + tasks - finished;
        let reason = self.stop.reason().unwrap_or("results were lost");
        record.runs[0].incomplete =
            (missing > 0).then(|| format!("{reason}, with {missing} still to run"));
        record.runs[0].unfinished.retain(|_, cases| !cases.is_empty());
        record.runs[0].unfinished.values_mut().for_each(|cases| cases.sort());
        (record, faults)
    }
}

impl Observer for Collector<'_> {
    fn finished(&self, task: &Task, script: Option<&Script>, results: Vec<Attempts>) {
        self.take_over();
        let users_own = script.filter(|_| !task.planned.case.is_shipped());
        let script = script.map(|script| (script, task.seed));
        for attempts in &results {
            let mut result = self.judge.judge_task(task, attempts);
            result.notes.extend(users_own.into_iter().flat_map(Script::slips));
            let logs = logs::write(self.out, &result.device, &result.case, script, &attempts.last);
            result.logs = self.or_stop(logs).flatten();
            self.add(Some(task.order), result, &attempts.last);
        }
        let mut state = lock(&self.state);
        state.finished += 1;
        if let Some(cases) = state.record.runs[0].unfinished.get_mut(&task.target.device.label) {
            cases.swap_remove(&task.id);
        }
    }
}
