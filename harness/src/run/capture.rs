//! The devices that a capture needs, and `clvet run --capture`.

use super::task::Prepared;
use super::{CommonOptions, ExaminedStack, RunInputs, StackOptions, Task, Work};
use crate::base::{Error, Result};
use crate::capture::{
    self, Capture, CaptureSetup, FailedReplay, Files, Limits, OnDemand, Tolerance,
};
use crate::external::{self, DeviceAccess};
use crate::process::Stop;
use crate::record::{CaseResult, OutDir, OutcomeKind, Record};
use crate::report::Console;
use crate::script::StoredScript;
use std::cell::LazyCell;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

/// The first device of an ICD, with a cache of its own.
pub struct Driver {
    examined: ExaminedStack,
    cache: PathBuf,
    limit: Duration,
}

impl Driver {
    /// The other options are those of `common`.
    pub fn open(icd: &str, variant: Option<&str>, common: &CommonOptions) -> Result<Self> {
        let (icd, variant) = (vec![icd.into()], Vec::from_iter(variant.map(String::from)));
        let stack = StackOptions { icd, variant, ..common.stack.clone() };
        let options = CommonOptions { stack, ..common.clone() };
        let (inputs, stop) = (RunInputs::load(&options)?, Stop::on_signals()?);
        let examined = ExaminedStack::examine(inputs, &options, stop, None, false)?;
        let stack = &examined.stack;
        let Some(target) = stack.targets.first().filter(|target| target.blocked.is_none()) else {
            let broken = stack.checks.iter().find(|check| check.has_failed());
            let why = broken.map(|check| check.transcript.outcome.headline());
            return Err(Error::Harness(format!(
                "{} has no device to use: {}; `clvet doctor` says more",
                options.stack.icd[0],
                why.or(stack.no_device.as_deref()).unwrap_or("it was interrupted")
            )));
        };
        let limit = options.limit(None, &target.setting);
        let cache = examined.launcher.scratch.directory("cache-");
        let cache = cache.map_err(|error| Error::cannot("make a cache", &error))?;
        Ok(Self { examined, cache, limit })
    }

    /// With its race detector, where it is installed.
    pub fn oclgrind(common: &CommonOptions) -> impl OnDemand + '_ {
        LazyCell::new(|| Self::open("oclgrind", Some("oclgrind"), common).ok())
    }

    pub fn access(&self) -> DeviceAccess<'_> {
        let Self { examined: ExaminedStack { launcher, stack, .. }, cache, limit } = self;
        DeviceAccess { launcher, target: &stack.targets[0], cache, limit: *limit }
    }
}

impl<F: FnOnce() -> Option<Driver>> OnDemand for LazyCell<Option<Driver>, F> {
    fn access(&self) -> Option<DeviceAccess<'_>> {
        self.as_ref().map(Driver::access)
    }
}

fn is_result_of(task: &Task, result: &CaseResult) -> bool {
    let tells_tests = matches!(task.work, Work::Case) && task.id.holds(&result.case);
    result.device == task.target.device.label && (result.case == task.id || tells_tests)
}

/// Runs each outside test that failed against the rules again, recorded, and adds the suite to the
/// folder of its result.
pub(super) fn capture_failures(
    examined: &ExaminedStack,
    tasks: &[Task],
    common: &CommonOptions,
    record: &mut Record,
    (out, console): (&OutDir, &Console),
) -> Result<()> {
    let (launcher, oclgrind) = (&examined.launcher, Driver::oclgrind(common));
    for place in 0..record.results.len() {
        let result = &record.results[place];
        let is_wanted = result.unexpected && result.outcome.kind.is_failure();
        let task =
            is_wanted.then(|| tasks.iter().find(|task| is_result_of(task, result))).flatten();
        let Some(task) = task.filter(|_| !launcher.stop.is_requested()) else { continue };
        let Prepared::Outside(outside) = task.prepare() else { continue };
        // A program that runs all its tests at once is recorded for the first that failed.
        let mut earlier = record.results[..place].iter();
        if earlier.any(|it| it.unexpected && it.outcome.kind.is_failure() && is_result_of(task, it))
        {
            continue;
        }
        let is_witness = |other: &&Task| {
            let has_passed = |it: &CaseResult| {
                it.case == result.case
                    && it.outcome.kind == OutcomeKind::Pass
                    && is_result_of(other, it)
            };
            other.id == task.id && record.results.iter().any(has_passed)
        };
        let setup = CaptureSetup {
            tested: task.access(launcher),
            reference: tasks.iter().find(is_witness).map(|other| other.access(launcher)),
            oclgrind: &oclgrind,
            limits: Limits::of_mebibytes(capture::DEFAULT_MEBIBYTES),
            tolerance: Tolerance::default(),
            replays: true,
        };
        let test = match &task.work {
            Work::Test(test) => Some(&**test),
            _ => None,
        };
        console.note(&format!("recording {} on {}", result.case, result.device));
        let recording = capture::record(external::adapter(&outside), test, &setup)?;
        let result = &mut record.results[place];
        match recording.program.outcome.kind.is_failure() {
            true => keep(recording.capture(&setup)?, result, out)?,
            false => result.notes.push("it did not fail again while it was recorded".into()),
        }
        result.notes.iter().for_each(|note| console.note(note));
    }
    Ok(())
}

fn keep(capture: Capture, result: &mut CaseResult, out: &OutDir) -> Result<()> {
    let Capture { mut files, lines, failure, .. } = capture;
    files.extend(failure.map(stored).transpose()?.into_iter().flatten());
    result.notes.extend(lines.iter().map(|line| line.trim().to_owned()));
    if files.is_empty() {
        return Ok(());
    }
    let folder = match result.logs.take() {
        Some(folder) => folder,
        None => out.write_logs(&result.device, &result.case, &[])?,
    };
    let folder = result.logs.insert(folder);
    for (name, bytes) in files {
        out.write_with(&format!("{folder}/{name}"), |file| file.write_all(&bytes))?;
    }
    result.notes.push(format!(
        "The recording, {folder}/{}, holds the program's data.",
        capture::SUITE_FILE
    ));
    Ok(())
}

/// What `clvet repro` needs.
fn stored(FailedReplay { script, transcript }: FailedReplay) -> Result<Files> {
    let failed = |error: serde_json::Error| Error::Harness(error.to_string());
    let result = serde_json::to_vec(&transcript.as_attempt(false)).map_err(failed)?;
    let script = serde_json::to_vec(&StoredScript::new(&script, 0, transcript.seen));
    Ok(Files::from([
        (capture::REPLAY_SCRIPT_FILE.into(), script.map_err(failed)?),
        (capture::REPLAY_RESULT_FILE.into(), result),
    ]))
}
