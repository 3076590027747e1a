//! Suites as tests of `cargo test` and `cargo nextest`.

use crate::plan::Plan;
use crate::record::{Attempt, CaseResult, Verdict};
use crate::run::{self, Arbiter, Bench, Caches, Knowledge, RunOptions};
use crate::schedule::{Isolation, Observer, Pool, Stop, Task, Transcript, Work};
use crate::script::Script;
use crate::suite::Body;
use crate::{cli, report, worker};
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;

/// Runs YAML suites as a test target with `harness = false`: one test for each case and device.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     clvet::Tests::new().suite("tests/kernels").rules("tests/rules.yaml").run()
/// }
/// ```
///
/// The program starts itself again for each case, so `main` should do nothing else first.
#[derive(Clone, Debug, Default)]
#[must_use = "nothing runs until `run` is called"]
pub struct Tests(RunOptions);

impl Tests {
    /// The shipped suites and rules, on every ICD.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a suite file or directory. The first replaces the shipped suites.
    pub fn suite(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.cases.suite.push(path.into());
        self
    }

    /// Adds a file or directory of rules.
    pub fn rules(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.common.rules.push(path.into());
        self
    }

    /// Takes only the cases with this tag, or with another that was given.
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.0.cases.tag.push(tag.into());
        self
    }

    /// Uses only this ICD, and others that were given: the stem of an `.icd` file, or its path.
    pub fn icd(mut self, icd: impl Into<String>) -> Self {
        self.0.common.stack.icd.push(icd.into());
        self
    }

    /// Reads the test runner's arguments, and runs or lists the tests. Having no device is a failure.
    pub fn run(self) -> ExitCode {
        worker::serve_if_asked().unwrap_or_else(|| {
            self.run_trials().unwrap_or_else(|error| {
                cli::complain(&error);
                ExitCode::from(2)
            })
        })
    }

    fn run_trials(self) -> Result<ExitCode, String> {
        let mut arguments = Arguments::from_args();
        // libtest-mimic would wait for ever on no threads.
        arguments.test_threads = arguments.test_threads.filter(|&threads| threads > 0);
        // Trials must be 'static, and the process ends with them.
        let options: &RunOptions = Box::leak(Box::new(self.0));
        let plan: &Plan = Box::leak(Box::new(options.cases.plan(None)?.1));
        // nextest starts this program for each test, too often for a health check of every device.
        let knowledge = Knowledge::load(&options.common)?;
        let bench = Bench::examine(knowledge, &options.common, Stop::default(), None, false)?;
        let bench: &Bench = Box::leak(Box::new(bench));
        let trials = trials(Arbiter { bench, options }, plan, arguments.list);
        let status = trials.map(|trials| libtest_mimic::run(&arguments, trials).exit_code());
        bench.launcher.remove_scratch();
        status
    }
}

fn trials(
    arbiter: Arbiter<'static>,
    plan: &'static Plan,
    is_listing: bool,
) -> Result<Vec<Trial>, String> {
    let Arbiter { bench, options } = arbiter;
    let caches = Box::leak(Box::new(Caches::new(bench, None)?));
    let mut trials = Vec::new();
    for result in bench.stack.checks.iter().map(|check| arbiter.judge_check(check)) {
        if result.unexpected {
            let name = format!("{}::{}", result.device, result.case);
            trials.push(Trial::ignorable_test(name, move || completion(&result)));
        }
    }
    if bench.stack.targets.is_empty() {
        let why = bench.stack.no_device.as_deref().unwrap_or("the stack is broken");
        trials.push(Trial::test("device", move || Err(format!("no OpenCL device: {why}").into())));
    }
    for task in &*run::tasks(bench, plan, caches, options)?.leak() {
        let name = format!("{}::{}", task.target.device.label, task.id);
        let trial = Trial::ignorable_test(name, move || {
            let lone = LoneResult { arbiter, result: OnceLock::new() };
            let tasks = std::slice::from_ref(task);
            Pool::run(&bench.launcher, tasks, 1, Isolation::Case, &arbiter, &lone)?;
            completion(lone.result.get().ok_or("the case gave no result")?)
        });
        // nextest knows a skip only from the list: whatever exits with 0 has passed.
        trials.push(trial.with_ignored_flag(is_listing && will_skip(task)));
    }
    Ok(trials)
}

fn will_skip(task: &Task) -> bool {
    match (&task.work, task.planned.case.body()) {
        (Work::Settled(outcome), _) => !outcome.kind.is_failure(),
        (_, Ok(Body::Steps(script) | Body::Program(_, script))) => {
            script.unmet(&task.target.device.info).is_some()
        }
        (_, body) => matches!(body, Ok(Body::Unset(_))),
    }
}

fn completion(result: &CaseResult) -> Result<Completion, Failed> {
    match result.verdict {
        _ if result.unexpected => Err(report::details(result).into()),
        Verdict::Skip | Verdict::Blocked => Ok(Completion::ignored_with(&result.outcome.message)),
        Verdict::Xfail => {
            let reason = result.rule.as_ref().map_or(&result.outcome.message, |rule| &rule.reason);
            Ok(Completion::ignored_with(format!("xfail: {reason}")))
        }
        _ => Ok(Completion::Completed),
    }
}

struct LoneResult<'a> {
    arbiter: Arbiter<'a>,
    result: OnceLock<CaseResult>,
}

impl Observer for LoneResult<'_> {
    fn finished(&self, task: &Task, _: Option<&Script>, last: Transcript, earlier: Vec<Attempt>) {
        self.result.get_or_init(|| self.arbiter.judge_task(task, &last, earlier));
    }
}
