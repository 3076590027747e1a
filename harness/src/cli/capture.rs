//! `clvet capture`

use super::arguments::parse_timeout;
use crate::base::{Error, Exit, Result};
use crate::capture::{self, CaptureSetup, Limits, Tolerance, SUITE_FILE};
use crate::process::Transcript;
use crate::record::{GuardedDir, Reason};
use crate::report::{inert_line, shell_line, to_stdout};
use crate::run::{CommonOptions, Driver, StackOptions};
use crate::suite::outside::{Command, Surroundings};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

const MANIFEST: &str = ".clvet-capture";

#[derive(clap::Args)]
pub struct CaptureArgs {
    /// The driver to run the program on: the stem of an installed .icd file, or a path to any
    #[arg(long, value_name = "NAME|PATH")]
    icd: String,
    /// Replay on this driver too, and make its results the checks
    #[arg(long, value_name = "NAME|PATH")]
    reference: Option<String>,
    /// Where to write DIR/suite.yaml and the files beside it, which hold the program's data
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The relative error allowed in floating-point results [default: 1e-4 for float, 1e-10 for double]
    #[arg(long, value_name = "R", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// Stop recording a process once its data come to this much, or its buffers to 8 times that; the program runs on
    #[arg(long, value_name = "MIB", default_value_t = capture::DEFAULT_MEBIBYTES, value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,
    /// Only record: write the suite with no checks, and do not run it
    #[arg(long, conflicts_with_all = ["reference", "tolerance"])]
    no_replay: bool,
    /// The deadline of the program, and of each replay [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout)]
    timeout: Option<Duration>,
    /// Add to the shipped driver facts
    #[arg(long, value_name = "PATH")]
    drivers: Vec<PathBuf>,
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,
}

impl CaptureArgs {
    pub fn run(self) -> Result<Exit> {
        let stack = StackOptions { drivers: self.drivers.clone(), ..StackOptions::default() };
        let common = CommonOptions { stack, timeout: self.timeout, ..CommonOptions::default() };
        let tested = Driver::open(&self.icd, None, &common)?;
        let reference = self.reference.as_ref().map(|icd| Driver::open(icd, None, &common));
        let (reference, oclgrind) = (reference.transpose()?, Driver::oclgrind(&common));
        let out = GuardedDir::lock(&self.out, MANIFEST)?;
        let earlier = out.earlier_unedited("capture", SUITE_FILE)?;
        let setup = CaptureSetup {
            tested: tested.access(),
            reference: reference.as_ref().map(Driver::access),
            oclgrind: &oclgrind,
            limits: Limits::of_mebibytes(self.limit),
            tolerance: Tolerance(self.tolerance),
            replays: !self.no_replay,
        };

        let device = &setup.tested.target.device;
        print([format!("Recording on {} ({}).", device.label, device.info.name)]);
        let recording = capture::record(&self.program()?, None, &setup)?;
        tell_of(&recording.program)?;
        let capture = recording.capture(&setup)?;
        // An earlier suite must not pass for this program's.
        out.clear(&earlier)?;
        for (name, bytes) in &capture.files {
            match name.ends_with(".bin") {
                true => out.write_with(name, |file| file.write_all(bytes)),
                false => out.write_sealed(name, bytes),
            }?;
        }
        print(capture.lines);
        let stopped = setup.tested.launcher.stop.reason();
        print(stopped.map(|why| format!("It was {why}, so there are no checks.")));
        if !capture.files.is_empty() {
            let suite = self.out.join(SUITE_FILE).display().to_string();
            print([
                format!(
                    "Wrote {suite}. It and the files beside it hold the program's data. To run it:"
                ),
                format!(
                    "  {}",
                    shell_line(["clvet", "run", "--suite", &suite, "--icd", &self.icd])
                ),
            ]);
        }
        let has_failed = recording.program.outcome.kind.is_failure() || capture.has_failed;
        Ok(match capture.files.is_empty() {
            _ if has_failed || stopped.is_some() => Exit::Red,
            true => Exit::NothingToTest,
            false => Exit::Green,
        })
    }

    fn program(&self) -> Result<Command> {
        let directory = std::env::current_dir();
        let directory = directory.map_err(|error| Error::cannot("find this directory", &error))?;
        let mut arguments = self.command.clone();
        // The worker that starts it is in another directory.
        if arguments[0].contains('/') {
            arguments[0] = directory.join(&arguments[0]).display().to_string();
        }
        let surroundings =
            Surroundings { variables: Vec::new(), directory: Some(directory), picks_device: false };
        Ok(Command { arguments, wanted: None, forbidden: None, results: None, surroundings })
    }
}

fn print(lines: impl IntoIterator<Item = String>) {
    to_stdout(&String::from_iter(lines.into_iter().map(|line| inert_line(&line) + "\n")));
}

/// Shows the program's output, and how it ended.
fn tell_of(program: &Transcript) -> Result<()> {
    let outcome = &program.outcome;
    if let Some(fault) = &program.fault {
        return Err(Error::Harness(fault.clone()));
    } else if outcome.reason == Some(Reason::CannotStart) {
        return Err(Error::Usage(outcome.message.clone()));
    }
    print(program.output.lines().map(|line| format!("| {line}")));
    print([match outcome.kind.is_failure() {
        true => format!("The program failed: {}.", outcome.headline()),
        false => "The program passed.".into(),
    }]);
    Ok(())
}

fn parse_tolerance(text: &str) -> Result<f64> {
    let tolerance = text.parse().ok().filter(|tolerance| (0.0..1.0).contains(tolerance));
    tolerance.ok_or_else(|| Error::Usage("give a number that is at least 0 and below 1".into()))
}
