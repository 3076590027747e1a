//! A run from end to end: health checks, tasks, verdicts and reports.

mod arbiter;
mod bench;
mod collector;
mod logs;
mod options;
mod tasks;

pub use arbiter::Arbiter;
pub use bench::{Bench, Knowledge};
pub use logs::StoredScript;
pub use options::{parse_setting, CaseOptions, CommonOptions, RunOptions};
pub use tasks::{tasks, Caches};

use crate::diagnose;
use crate::plan::Plan;
use crate::record::{OutDir, Record};
use crate::report::{self, Console};
use crate::schedule::{Pool, Stop};
use crate::suite::Catalog;
use collector::Collector;
use std::time::Instant;

/// `clvet run`. The error is bad usage or a bad file, and means that no case ran.
pub fn run(options: &RunOptions) -> Result<u8, String> {
    let (catalog, plan) = options.cases.plan(options.earlier_failures()?)?;
    perform(options, Some((&catalog, &plan)))
}

/// `clvet doctor`: a run with no cases.
pub fn doctor(common: CommonOptions) -> Result<u8, String> {
    perform(&RunOptions { common, ..RunOptions::default() }, None)
}

fn perform(options: &RunOptions, cases: Option<(&Catalog, &Plan)>) -> Result<u8, String> {
    let started = Instant::now();
    let knowledge = Knowledge::load(&options.common)?;
    let stop = Stop::on_signals().map_err(|error| format!("cannot watch for signals: {error}"))?;
    let out = OutDir::open(options.common.out_directory())?;
    // Until the run ends, the reports on disk say that it did not.
    let mut record =
        Record::new(vec![options.describe(&knowledge.machine, cases.map(|(_, plan)| plan))]);
    report::write_checkpoint(&record, &out)?;

    let bench = Bench::examine(
        knowledge,
        &options.common,
        stop,
        Some(out.path()),
        !options.no_health_check,
    )?;
    bench.describe(&mut record.runs[0]);
    let caches = Caches::new(&bench, options.cache.as_deref())?;
    let tasks = match cases {
        Some((_, plan)) => tasks(&bench, plan, &caches, options)?,
        None => Vec::new(),
    };
    if let Some((catalog, _)) = cases {
        record.runs[0].notes.extend(crate::health::unchecked_claims(catalog, &bench.stack.targets));
        record.runs[0].unused_rules = bench.unused_rules(catalog, &tasks);
    }

    let console = Console::new();
    console.start(&record.runs[0], tasks.len());
    let collector = Collector::new(record, &bench, options, &out, &console);
    let scheduled = collector.with_checkpoints(|| {
        bench.stack.checks.iter().for_each(|check| collector.add_check(check));
        let (jobs, arbiter) = (options.common.jobs(), Arbiter { bench: &bench, options });
        Pool::run(&bench.launcher, &tasks, jobs, options.isolation, &arbiter, &collector)
    });
    let (mut record, mut faults) = collector.finish(tasks.len());
    faults.extend(scheduled.err());
    drop(tasks);

    diagnose::explain(&mut record, &bench.knowledge.signatures, &bench.packages);
    record.runs[0].seconds = started.elapsed().as_secs_f64();
    let fault = |fault: &String| format!("clvet could not do its own work: {fault}");
    record.runs[0].incomplete = faults.first().map(fault).or(record.runs[0].incomplete.take());
    if let Err(error) = report::write_all(&record, &out) {
        record.runs[0].incomplete = Some(fault(&error));
        faults.push(error);
        // Whichever reports did get written must not stay green.
        report::write_checkpoint(&record, &out).ok();
    }
    console.finish(&record, out.path());
    faults.dedup();
    faults.iter().take(5).for_each(|fault| crate::cli::complain(fault));
    Ok(record.exit_code())
}
