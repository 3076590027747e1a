//! A run from end to end: health checks, tasks, verdicts and reports.

mod capacity;
mod capture;
mod cases;
mod collector;
mod examined;
mod inputs;
mod judge;
mod logs;
mod options;
mod pool;
mod rerun;
mod rerun_options;
mod task;
mod tasks;
mod view;

pub use capture::Driver;
pub use cases::CaseOptions;
pub use examined::ExaminedStack;
pub use inputs::RunInputs;
pub use judge::Judge;
pub use options::{CommonOptions, Isolation, RunOptions, StackOptions};
pub use pool::{Attempts, Observer, Pool};
pub use task::{Task, Work};
pub use tasks::{tasks, Caches};

use crate::base::{Error, Exit, Result};
use crate::diagnose;
use crate::process::Stop;
use crate::record::{OutDir, Record};
use crate::report::{self, Console};
use crate::stack::health;
use crate::suite::plan::Plan;
use crate::suite::Catalog;
use collector::Collector;
use rerun::Rerun;
use std::time::Instant;

/// How a run that got as far as its reports ended.
pub struct Finished {
    pub exit: Exit,
    /// What kept clvet from doing its own work on the way.
    pub faults: Vec<Error>,
}

/// `clvet run`. An error means that no case ran.
pub fn run(mut options: RunOptions) -> Result<Finished> {
    let rerun = Rerun::carry_over(&mut options)?;
    let (catalog, plan) = options.cases.plan(rerun.as_ref().map(|rerun| rerun.ids.clone()))?;
    perform(&options, Some(Cases { catalog: &catalog, plan: &plan, rerun: rerun.as_ref() }))
}

/// `clvet doctor`: a run with no cases.
pub fn doctor(common: CommonOptions) -> Result<Finished> {
    let common = CommonOptions { joins_named_icds: true, ..common };
    perform(&RunOptions { common, ..RunOptions::default() }, None)
}

#[derive(Clone, Copy)]
struct Cases<'a> {
    catalog: &'a Catalog,
    plan: &'a Plan,
    rerun: Option<&'a Rerun>,
}

fn perform(options: &RunOptions, cases: Option<Cases>) -> Result<Finished> {
    let inputs = RunInputs::load(&options.common)?;
    let stop = Stop::on_signals()?;
    let directory = options.common.out_directory();
    let begun = options.describe(&inputs.machine, cases.map(|cases| cases.plan), &directory);
    let mut record = Record::new(vec![begun]);
    let out = OutDir::lock(&directory)?;
    if out.holds_earlier_results() {
        return examine_and_run(options, cases, inputs, stop, record, &out);
    }
    // Until the run ends, the reports on disk say that it did not.
    out.clear()?;
    report::write_checkpoint(&record, &out)?;
    examine_and_run(options, cases, inputs, stop, record.clone(), &out).inspect_err(|error| {
        record.runs[0].incomplete = Some(format!("it stopped before its first case: {error}"));
        report::write_checkpoint(&record, &out).ok();
    })
}

fn examine_and_run(
    options: &RunOptions,
    cases: Option<Cases>,
    inputs: RunInputs,
    stop: Stop,
    mut record: Record,
    out: &OutDir,
) -> Result<Finished> {
    let started = Instant::now();
    let examined = ExaminedStack::for_run(inputs, options, stop, out.path())?;
    let run = &mut record.runs[0];
    examined.describe(run);
    let caches = Caches::new(&examined, options.cache.as_deref())?;
    let tasks = cases.map_or(Ok(Vec::new()), |cases| {
        tasks::tasks_of_run(&examined, cases.plan, &caches, options, run)
    })?;
    if let Some(Cases { catalog, plan, rerun }) = cases {
        if !options.compile_only {
            run.notes.extend(health::unchecked_claims(catalog, &examined.stack.targets));
        }
        run.unused_rules = examined.unused_rules(catalog, &tasks);
        let of_tasks = tasks.iter().map(|task| (&task.target.device.label, &task.id));
        for (device, case) in
            of_tasks.chain(rerun.into_iter().flat_map(|rerun| rerun.owed_by(plan)))
        {
            run.unfinished.entry(device.clone()).or_default().insert(case.clone());
        }
        run.notes.extend(rerun.into_iter().flat_map(|rerun| rerun.notes.clone()));
    }

    let console = Console::new();
    console.start(run, tasks.len());
    let collector = Collector::new(record, &examined, options, out, &console);
    collector.add_checks();
    if !out.holds_earlier_results() {
        collector.take_over();
    }
    let (jobs, judge) = (options.common.jobs(), Judge { examined: &examined, options });
    let scheduled = collector.with_checkpoints(|| match options.compile_only {
        true => pool::CompilePool::run(judge, &tasks, jobs, &collector),
        false => Pool::run(judge, &tasks, jobs, options.isolation, &collector),
    });
    if collector.has_nothing_to_show() {
        let why = examined.launcher.stop.reason().unwrap_or_default();
        console.note(&format!(
            "{why} before the first case ended, so {} keeps its earlier results",
            out.path().display()
        ));
        return Ok(Finished { exit: Exit::Red, faults: Vec::new() });
    }
    collector.take_over();
    let (mut record, mut faults) = collector.finish(tasks.len());
    if let Some(Cases { rerun: Some(rerun), plan, .. }) = cases {
        rerun.settle(plan, &mut record);
    }
    let unmatched = cases.and_then(|cases| cases.plan.selection.unmatched());
    record.runs[0].incomplete = record.runs[0].incomplete.take().or(unmatched);
    faults.extend(scheduled.err());
    if options.capture {
        let (common, output) = (&options.common, (out, &console));
        faults.extend(
            capture::capture_failures(&examined, &tasks, common, &mut record, output).err(),
        );
    }
    drop(tasks);

    diagnose::explain(&mut record, &examined.inputs.signatures, &examined.packages);
    record.runs[0].seconds = started.elapsed().as_secs_f64();
    let fault = |fault: &Error| format!("clvet could not do its own work: {fault}");
    record.runs[0].incomplete = faults.first().map(fault).or(record.runs[0].incomplete.take());
    if let Err(error) = report::write_all(&record, out) {
        record.runs[0].incomplete = Some(fault(&error));
        faults.push(error);
        // Whichever reports did get written must not stay green.
        report::write_checkpoint(&record, out).ok();
    }
    console.finish(&record, out.path());
    Ok(Finished { exit: record.exit_code(), faults })
}
