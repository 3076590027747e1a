//! Crosses the plan with the devices.

use super::task::Prepared;
use super::view::View;
use super::{ExaminedStack, RunOptions, Task, Work};
use crate::base::hash::stable_hash;
use crate::base::input::plain;
use crate::base::{Error, Result};
use crate::external::{self, Collected, Collection};
use crate::process::lasting_cache;
use crate::record::{CaseId, Listing, Outcome, OutcomeKind, Run};
use crate::report::count;
use crate::suite::plan::{Plan, Planned};
use crate::suite::Body;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The driver cache of each target, and what outside programs see of it.
pub struct Caches(Vec<(PathBuf, View)>);

impl Caches {
    /// They are private to the run, unless they are `kept` in a directory.
    pub fn new(examined: &ExaminedStack, kept: Option<&Path>) -> Result<Self> {
        let cache = |label: &str| match kept {
            None => examined
                .launcher
                .scratch
                .directory("cache-")
                .map_err(|error| Error::cannot("make a cache", &error)),
            Some(kept) => {
                let cache = kept.join(label.replace(['/', '.'], "_"));
                lasting_cache(&cache)
                    .map_err(|why| Error::Output(format!("{}: {}", cache.display(), plain(&why))))
            }
        };
        examined
            .stack
            .targets
            .iter()
            .map(|target| Ok((cache(&target.device.label)?, View::new(target, &examined.stack))))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// Every task, device by device. The error is a filter that matches no collected test.
pub fn tasks<'a>(
    examined: &'a ExaminedStack,
    plan: &'a Plan,
    caches: &'a Caches,
    options: &RunOptions,
) -> Result<Vec<Task<'a>>> {
    tasks_of_run(examined, plan, caches, options, &mut Run::default())
}

/// As [`tasks`], and tells the run's record what was collected.
pub(super) fn tasks_of_run<'a>(
    examined: &'a ExaminedStack,
    plan: &'a Plan,
    caches: &'a Caches,
    options: &RunOptions,
    run: &mut Run,
) -> Result<Vec<Task<'a>>> {
    let task = |row: usize, planned: &'a Planned, id: CaseId, work: Work| {
        let target = &examined.stack.targets[row];
        let blocked =
            target.blocked.as_ref().map(|why| Outcome::new(OutcomeKind::Blocked, None, why));
        let settled = blocked
            .or_else(|| examined.rules[row].skip(&id).map(|rule| Outcome::skip(rule.reason)));
        Task {
            order: 0,
            seed: stable_hash([&*id]) ^ options.seed(),
            id,
            planned,
            work: settled.map_or(work, |outcome| Work::Settled(Box::new(outcome))),
            target,
            row,
            cache: &caches.0[row].0,
            view: &caches.0[row].1,
            selection: &plan.selection,
            limit: options.common.limit(planned.case.timeout, &target.setting),
        }
    };
    let rows = 0..examined.stack.targets.len();
    let (taken, idle): (Vec<_>, Vec<_>) =
        plan.cases.iter().partition(|planned| !options.compile_only || may_have_programs(planned));
    if !idle.is_empty() {
        run.notes
            .push(format!("not counted, for want of a program: {}", count(idle.len(), "case")));
    }
    let cases = rows.flat_map(|row| taken.iter().map(move |planned| (row, *planned)));
    let cases: Vec<Task> = cases
        .map(|(row, planned)| task(row, planned, planned.case.id.clone(), Work::Case))
        .collect();
    let threads = options.common.preparing_threads()?;
    let found: Vec<_> =
        threads.install(|| cases.par_iter().map(|case| collect(examined, case)).collect());
    let mut tasks = Vec::new();
    for (case, found) in cases.into_iter().zip(found) {
        let Some(Found { tests, notes }) = found else {
            tasks.push(case);
            continue;
        };
        for note in notes.iter().map(|note| format!("{}: {note}", case.id)) {
            if !run.notes.contains(&note) {
                run.notes.push(note);
            }
        }
        for (id, work) in &tests {
            plan.deal_as(id, shard_key(&case.id, id, work));
        }
        run.listings.push(listing(&case, &tests));
        tasks.extend(tests.into_iter().map(|(id, work)| task(case.row, case.planned, id, work)));
    }
    for target in examined.stack.targets.iter().filter(|_| plan.shard.is_some()) {
        run.dealt.insert(target.device.label.clone(), plan.dealt.clone());
    }
    select_tests(plan, &mut tasks, run)?;
    tasks.iter_mut().enumerate().for_each(|(order, task)| task.order = order);
    Ok(tasks)
}

/// A case that waits for a parameter may turn out to have some.
fn may_have_programs(planned: &Planned) -> bool {
    !planned.programs.is_empty()
        || match planned.case.body() {
            Ok(Body::Steps(script)) => script.has_programs(),
            Ok(Body::Outside(..)) => false,
            Ok(Body::Unset(_)) | Err(_) => !planned.case.collects_tests(),
        }
}

/// What stands in the place of an outside program's case.
struct Found {
    tests: Vec<(CaseId, Work)>,
    notes: Vec<String>,
}

/// None for a case that is to run as it is.
fn collect(examined: &ExaminedStack, task: &Task) -> Option<Found> {
    if task.planned.has_steps {
        return None;
    }
    let Prepared::Outside(outside) = task.prepare() else { return None };
    let settled = |outcome| {
        let tests = vec![(task.id.clone(), Work::Settled(Box::new(outcome)))];
        Some(Found { tests, notes: Vec::new() })
    };
    if let Some(doubt) = task.view.doubt(&examined.launcher, &outside) {
        // A plain command has always run on every device, so it gets the doubt as a note.
        return task.planned.case.collects_tests().then(|| settled(Outcome::skip(doubt)))?;
    }
    let as_task = |collected| match collected {
        Collected::Test(test) => (task.id.of_test(&test.name), Work::Test(Box::new(test))),
        Collected::Settled(part, outcome) => (task.id.of_test(&part), Work::Settled(outcome)),
    };
    match external::adapter(&outside).collect(task.access(&examined.launcher)) {
        Collection::Unlisted => None,
        Collection::Found { tests, notes } => {
            Some(Found { tests: tests.into_iter().map(as_task).collect(), notes })
        }
        Collection::Failed(failed) => settled(failed.outcome_with_log()),
    }
}

/// Shards deal tests by their keys, so they cover the whole only if they all found the same.
fn listing(case: &Task, tests: &[(CaseId, Work)]) -> Listing {
    let keys = BTreeSet::from_iter(tests.iter().map(|(id, work)| shard_key(&case.id, id, work)));
    Listing {
        device: case.target.device.label.clone(),
        case: case.id.clone(),
        tests: tests.len(),
        digest: format!("{:016x}", stable_hash(keys.iter().map(CaseId::as_str))),
    }
}

fn shard_key(case: &CaseId, id: &CaseId, work: &Work) -> CaseId {
    match work {
        Work::Test(test) => case.of_test(test.family.as_ref().unwrap_or(&test.name)),
        _ => id.clone(),
    }
}

/// Applies the filters and the shard to the collected tests.
fn select_tests(plan: &Plan, tasks: &mut Vec<Task>, run: &mut Run) -> Result<()> {
    let is_collector = |task: &Task| task.planned.case.collects_tests();
    let has_failed =
        |task: &Task| matches!(&task.work, Work::Settled(outcome) if outcome.kind.is_failure());
    // The test that a filter names may be in a file that failed to load, or on a blocked device.
    let hides_tests =
        |task: &Task| is_collector(task) && (has_failed(task) || task.id == task.planned.case.id);
    let is_unlisted = |task: &Task| {
        task.planned.case.tells_tests_by_running() && matches!(task.prepare(), Prepared::Outside(_))
    };
    let collected: Vec<CaseId> =
        tasks.iter().filter(|task| is_collector(task)).map(|task| task.id.clone()).collect();
    let picked = plan.selection.pick_collected(&collected);
    let unmatched = plan.selection.unmatched();
    match &unmatched {
        Some(complaint) if !tasks.is_empty() && !tasks.iter().any(hides_tests) => {
            return Err(Error::Usage(complaint.clone()));
        }
        _ if tasks.is_empty() => plan.selection.excuse_unmatched(),
        _ => {}
    }
    tasks.retain(|task| {
        if !is_collector(task) {
            return true;
        }
        let is_wanted = plan.selection.takes_whole(&task.planned.case)
            || picked.contains(&*task.id)
            || is_unlisted(task)
            || unmatched.is_some() && hides_tests(task);
        // Every shard that meets a failure to collect reports it, as no other need meet it too.
        let is_dealt = has_failed(task) || plan.shard_takes(&task.id);
        if hides_tests(task) && !(is_dealt && is_unlisted(task)) {
            plan.selection.excuse_unmatched();
        }
        if let Some(dealt) = run.dealt.get_mut(&task.target.device.label) {
            dealt.extend(plan.deal(&task.id).filter(|_| is_wanted && !has_failed(task)));
        }
        is_wanted && is_dealt
    });
    Ok(())
}
