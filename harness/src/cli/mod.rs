//! The command line.

mod check;
mod generate;
mod list;
mod reports;
mod repro;

use crate::discover::StackOptions;
use crate::record::Run;
use crate::run::{self, Bench, CommonOptions, Knowledge, RunOptions};
use crate::schedule::Stop;
use crate::{report, worker};
use clap::Parser;
use std::io::Write;
use std::process::ExitCode;

const BAD_USAGE: u8 = 2;

/// Tests a distribution's OpenCL packages, and names the cause when they are broken
#[derive(Parser)]
#[command(
    name = "clvet",
    version,
    after_help = "Exit status:
   0  something ran, and every verdict is as expected
   1  an unexpected verdict, or a broken stack
   2  bad usage or a bad file; nothing ran
  77  nothing to test on, and nothing is broken"
)]
enum Command {
    /// Check the stack, then run cases on every device
    Run(Box<RunOptions>),
    /// Check the loader, each ICD and each device, and the ICDs together
    Doctor(CommonOptions),
    /// Show the loader, the ICDs and their devices
    Devices(StackOptions),
    /// Print the cases that would run
    List(list::ListOptions),
    /// Validate suites, rules and other data files
    Check(check::CheckOptions),
    #[command(flatten)]
    Reports(reports::ReportCommand),
    /// Write a standalone C program that shows one case of a stored run
    Repro(repro::ReproOptions),
    /// Print the JSON Schema of a kind of file, for editors
    Schema(generate::SchemaOptions),
    /// Write what a package installs beside the binary
    #[command(subcommand, hide = true)]
    Generate(generate::Generate),
}

/// The whole `clvet` program.
pub fn main() -> ExitCode {
    if let Some(status) = worker::serve_if_asked() {
        return status;
    }
    let result = match Command::parse() {
        Command::Run(options) => run::run(&options),
        Command::Doctor(options) => run::doctor(options),
        Command::Devices(options) => devices(options),
        Command::List(options) => options.run(),
        Command::Check(options) => options.run(),
        Command::Reports(command) => command.run(),
        Command::Repro(options) => options.run(),
        Command::Schema(options) => options.run(),
        Command::Generate(what) => what.run(),
    };
    ExitCode::from(result.unwrap_or_else(|error| {
        complain(&error);
        BAD_USAGE
    }))
}

/// The only writer to stderr, where autopkgtest fails a test for one byte.
pub fn complain(message: &str) {
    let mut stderr = std::io::stderr().lock();
    for line in message.lines() {
        writeln!(stderr, "clvet: {}", report::printable(line)).ok();
    }
}

fn devices(stack: StackOptions) -> Result<u8, String> {
    let options = CommonOptions { stack, ..CommonOptions::default() };
    let stop = Stop::on_signals().map_err(|error| error.to_string())?;
    let bench = Bench::examine(Knowledge::load(&options)?, &options, stop, None, false)?;
    let mut run = Run { machine: bench.knowledge.machine.clone(), ..Run::default() };
    bench.describe(&mut run);
    let failed =
        bench.stack.checks.iter().filter(|check| check.transcript.outcome.kind.is_failure());
    let faults: Vec<String> = failed
        .map(|check| {
            let message = check.transcript.outcome.message.lines().next().unwrap_or_default();
            format!("{} is broken: {message}; `clvet doctor` says more", check.device)
        })
        .collect();
    let status = match (faults.is_empty(), run.devices.is_empty()) {
        (false, _) => 1,
        (true, true) => 77,
        (true, false) => 0,
    };
    run.notes.extend(faults);
    report::to_stdout(&report::devices(&run));
    Ok(status)
}
