//! Crosses the plan with the devices.

use super::{Bench, RunOptions};
use crate::input::plain;
use crate::plan::{Plan, Planned};
use crate::program::{Collected, Program, Venue};
use crate::record::{Outcome, OutcomeKind};
use crate::schedule::{Task, Work};
use crate::suite::Body;
use crate::util::stable_hash;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// The driver cache of each target.
pub struct Caches(Vec<PathBuf>);

impl Caches {
    /// They are private to the run, unless they are `kept` in a directory.
    pub fn new(bench: &Bench, kept: Option<&Path>) -> Result<Self, String> {
        let cache = |label: &str| match kept {
            None => bench.launcher.directory("cache-").map_err(|error| plain(&error)),
            Some(kept) => {
                let cache = kept.join(label.replace(['/', '.'], "_"));
                bench
                    .launcher
                    .check_cache(&cache)
                    .map_err(|why| format!("{}: {why}", cache.display()))
            }
        };
        bench
            .stack
            .targets
            .iter()
            .map(|target| cache(&target.device.label))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// Every task, device by device. The error is a filter that matches no collected test.
pub fn tasks<'a>(
    bench: &'a Bench,
    plan: &'a Plan,
    caches: &'a Caches,
    options: &RunOptions,
) -> Result<Vec<Task<'a>>, String> {
    let task = |row: usize, planned: &'a Planned, id: String, work: Work| {
        let target = &bench.stack.targets[row];
        let blocked =
            target.blocked.as_ref().map(|why| Outcome::new(OutcomeKind::Blocked, None, why));
        let settled =
            blocked.or_else(|| bench.rules[row].skip(&id).map(|rule| Outcome::skip(rule.reason)));
        Task {
            order: 0,
            seed: stable_hash([id.as_str()]) ^ options.seed(),
            id,
            planned,
            work: settled.map_or(work, |outcome| Work::Settled(Box::new(outcome))),
            target,
            row,
            cache: &caches.0[row],
            limit: options.common.limit(planned.case.timeout, &target.setting),
        }
    };
    let rows = 0..bench.stack.targets.len();
    let cases = rows.flat_map(|row| plan.cases.iter().map(move |planned| (row, planned)));
    let cases: Vec<Task> = cases
        .map(|(row, planned)| task(row, planned, planned.case.id.clone(), Work::Case))
        .collect();
    let expand = |case: Task<'a>| match collect(bench, &case) {
        Some(tests) => {
            tests.into_iter().map(|(id, work)| task(case.row, case.planned, id, work)).collect()
        }
        None => vec![case],
    };
    let threads = options.common.preparing_threads()?;
    let mut tasks: Vec<Task> =
        threads.install(|| cases.into_par_iter().flat_map_iter(expand).collect());
    select_tests(plan, &mut tasks)?;
    tasks.iter_mut().enumerate().for_each(|(order, task)| task.order = order);
    Ok(tasks)
}

/// The tests of a pytest case that can run, with their ids.
fn collect(bench: &Bench, task: &Task) -> Option<Vec<(String, Work)>> {
    if !task.planned.case.collects_tests() || !matches!(task.work, Work::Case) {
        return None;
    }
    let Ok(Body::Program(program, needs)) = task.planned.case.body() else { return None };
    let (Program::Pytest(pytest), None) = (*program, needs.unmet(&task.target.device.info)) else {
        return None;
    };
    let venue = Venue {
        launcher: &bench.launcher,
        target: task.target,
        cache: task.cache,
        limit: task.limit,
    };
    let as_task = |collected| match collected {
        Collected::Test(test) => (format!("{}/{}", task.id, test.id), Work::Test(Box::new(test))),
        Collected::Settled(file, outcome) => {
            (format!("{}/{file}", task.id), Work::Settled(outcome))
        }
    };
    Some(match pytest.collect(venue) {
        Ok(collected) => collected.into_iter().map(as_task).collect(),
        Err(failed) => vec![(task.id.clone(), Work::Settled(Box::new(failed.outcome_with_log())))],
    })
}

/// Applies the filters and the shard to the collected tests.
fn select_tests(plan: &Plan, tasks: &mut Vec<Task>) -> Result<(), String> {
    let is_collector = |task: &Task| task.planned.case.collects_tests();
    // The test that a filter names may be in a file that failed to load, or on a blocked device.
    let hides_tests = |task: &Task| {
        let failed = matches!(&task.work, Work::Settled(outcome) if outcome.kind.is_failure());
        is_collector(task) && (failed || task.id == task.planned.case.id)
    };
    let collected: Vec<String> =
        tasks.iter().filter(|task| is_collector(task)).map(|task| task.id.clone()).collect();
    let (picked, unmatched) = plan.selection.pick_collected(&collected);
    if let Some(filter) = unmatched.filter(|_| !tasks.is_empty() && !tasks.iter().any(hides_tests))
    {
        return Err(format!("no case and no collected test matches `{filter}`"));
    }
    tasks.retain(|task| {
        let is_wanted = || {
            plan.selection.takes_whole(&task.planned.case)
                || picked.contains(task.id.as_str())
                || unmatched.is_some() && hides_tests(task)
        };
        !is_collector(task) || is_wanted() && plan.shard_takes(&task.id)
    });
    Ok(())
}
