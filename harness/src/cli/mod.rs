//! The command line.

mod arguments;
mod capture;
mod check;
mod diagnose;
mod explain;
mod explore;
mod generate;
mod init;
mod list;
mod reduce;
mod reports;
mod repro;

use crate::base::{Error, Exit, Result};
use crate::process::Stop;
use crate::record::Run;
use crate::run::{self, CommonOptions, ExaminedStack, Finished, RunInputs, StackOptions};
use crate::{device, report};
use arguments::{CommonArgs, RunArgs, StackArgs};
use clap::Parser;
use std::io::Write;
use std::process::ExitCode;

/// Tests a distribution's OpenCL packages, and names the cause when they are broken
#[derive(Parser)]
#[command(
    name = "clvet",
    version,
    after_help = "Exit status:
   0  something ran, and every verdict is as expected
   1  an unexpected verdict, a broken stack, or work that clvet could not finish
   2  bad usage or a bad file; nothing ran
  77  nothing to test on, and nothing is broken"
)]
enum Command {
    /// Write a first suite that passes, and print how to run it in CI
    Init(init::InitOptions),
    /// Check the stack, then run cases on every device
    Run(Box<RunArgs>),
    /// Check the loader, each ICD and each device, and the ICDs together
    Doctor(CommonArgs),
    /// Show the loader, the ICDs, their devices and their targets
    Devices(StackArgs),
    /// Print the cases that would run
    List(list::ListOptions),
    /// Show a case, each rule that applies to it, and why others do not
    Explain(explain::ExplainOptions),
    /// Validate suites, rules and other data files
    Check(check::CheckOptions),
    #[command(flatten)]
    Reports(reports::ReportCommand),
    /// Name the causes in any build or test log; exit 1 if it holds a failure
    Diagnose(diagnose::DiagnoseOptions),
    /// Write a standalone C program that shows one case of a stored run
    Repro(repro::ReproOptions),
    /// Search for a driver's faults with generated kernels
    Explore(explore::ExploreArgs),
    /// Record a program's OpenCL work as a suite that replays it
    Capture(capture::CaptureArgs),
    /// Shrink a failing case while the same failure remains
    Reduce(reduce::ReduceArgs),
    /// Print the JSON Schema of a kind of file, for editors
    Schema(generate::SchemaOptions),
    /// Write what a package installs beside the binary
    #[command(subcommand, hide = true)]
    Generate(generate::Generate),
}

/// The whole `clvet` program.
pub fn main() -> ExitCode {
    if let Some(status) = device::serve_if_asked() {
        return status;
    }
    crate::process::orphans::adopt();
    let result = match Command::parse() {
        Command::Init(options) => options.run(),
        Command::Run(options) => run::run((*options).into()).map(finish),
        Command::Doctor(options) => run::doctor(options.into()).map(finish),
        Command::Devices(options) => devices(options.into()),
        Command::List(options) => options.run(),
        Command::Explain(options) => options.run(),
        Command::Check(options) => options.run(),
        Command::Reports(command) => command.run(),
        Command::Diagnose(options) => options.run(),
        Command::Repro(options) => options.run(),
        Command::Explore(options) => options.run(),
        Command::Capture(options) => options.run(),
        Command::Reduce(options) => options.run(),
        Command::Schema(options) => options.run(),
        Command::Generate(what) => what.run(),
    };
    result.map_or_else(give_up, ExitCode::from)
}

pub fn give_up(error: Error) -> ExitCode {
    complain(&error.to_string());
    error.exit().into()
}

fn finish(Finished { exit, faults }: Finished) -> Exit {
    let mut faults = Vec::from_iter(faults.iter().map(Error::to_string));
    faults.dedup();
    faults.iter().take(5).for_each(|fault| complain(fault));
    exit
}

/// The only writer to stderr, where autopkgtest fails a test for one byte.
fn complain(message: &str) {
    let mut stderr = std::io::stderr().lock();
    for line in message.lines() {
        writeln!(stderr, "clvet: {}", report::printable(line)).ok();
    }
}

fn devices(stack: StackOptions) -> Result<Exit> {
    let options = CommonOptions { stack, ..CommonOptions::default() };
    let stop = Stop::on_signals()?;
    let examined = ExaminedStack::list(RunInputs::load(&options)?, &options, stop)?;
    let mut run = Run { machine: examined.inputs.machine.clone(), ..Run::default() };
    examined.describe(&mut run);
    let failed =
        examined.stack.checks.iter().filter(|check| check.transcript.outcome.kind.is_failure());
    let faults: Vec<String> = failed
        .map(|check| {
            let message = check.transcript.outcome.headline();
            format!("{} is broken: {message}; `clvet doctor` says more", check.device)
        })
        .collect();
    let status = match (faults.is_empty(), run.devices.is_empty()) {
        (false, _) => Exit::Red,
        (true, true) => Exit::NothingToTest,
        (true, false) => Exit::Green,
    };
    run.notes.extend(faults);
    report::to_stdout(&report::devices(&run));
    Ok(status)
}
