//! Records another program's OpenCL work, and turns it into an ordinary suite.
//!
//! The layer in `harness/recorder/` writes each process's calls (`log`). They become a list of
//! actions (`trace`), and that a case (`text`). Replays of it (`inquiry`) give the case its checks.

mod compare;
mod inquiry;
mod log;
mod oclgrind;
mod replay;
mod text;
mod trace;

pub use compare::Tolerance;
pub use log::{with_reads, Limits};
pub use text::Files;

use crate::base::Result;
use crate::external::{Adapter, DeviceAccess, Test};
use crate::process::Transcript;
use crate::record::OutcomeKind;
use crate::script::Script;
use inquiry::Findings;
use log::{Cut, Log};
use trace::{Ending, Trace};

pub const SUITE_FILE: &str = "suite.yaml";
/// In the folder of an outside test whose replay failed: its script, and its [`crate::record::Attempt`].
pub const REPLAY_SCRIPT_FILE: &str = "replay-script.json";
pub const REPLAY_RESULT_FILE: &str = "replay-result.json";
pub const DEFAULT_MEBIBYTES: u64 = 256;

impl Limits {
    pub fn of_mebibytes(mebibytes: u64) -> Self {
        let bytes = mebibytes.saturating_mul(1 << 20);
        // Memory with no data costs a replay far less. More commands might not fit in a suite file.
        Self { bytes, memory: bytes.saturating_mul(8), commands: 20_000 }
    }
}

/// The devices of a capture, and how it goes about its work.
pub struct CaptureSetup<'a> {
    pub tested: DeviceAccess<'a>,
    pub reference: Option<DeviceAccess<'a>>,
    pub oclgrind: &'a dyn OnDemand,
    pub limits: Limits,
    pub tolerance: Tolerance,
    pub replays: bool,
}

/// A device that is looked for only once something has gone wrong.
pub trait OnDemand {
    fn access(&self) -> Option<DeviceAccess<'_>>;
}

pub struct FailedReplay {
    pub script: Box<Script>,
    pub transcript: Transcript,
}

/// A program's run under the layer.
pub struct Recording {
    /// Of its first test that failed, if one did.
    pub program: Transcript,
    logs: Vec<Log>,
}

#[derive(Default)]
pub struct Capture {
    /// The suite and the files beside it. There are none where no process did any work.
    pub files: Files,
    /// What the user should know, a sentence or a line of a report each.
    pub lines: Vec<String>,
    /// Whether any replay did.
    pub has_failed: bool,
    /// The first that `clvet repro` can show.
    pub failure: Option<FailedReplay>,
}

pub fn record(
    program: &dyn Adapter,
    test: Option<&Test>,
    setup: &CaptureSetup,
) -> Result<Recording> {
    let (results, logs) = log::record(setup.tested, setup.limits, |it| program.run(test, it))?;
    let transcripts = results.into_iter().map(|result| result.transcript);
    let program = transcripts.min_by_key(|transcript| !transcript.outcome.kind.is_failure());
    let silent = || Transcript::of_fault("an outside program gave no result".into());
    Ok(Recording { program: program.unwrap_or_else(silent), logs })
}

impl Recording {
    /// A case for each process that did some work.
    pub fn capture(&self, setup: &CaptureSetup) -> Result<Capture> {
        let traces = self.logs.iter().map(|log| self.trace(log, setup));
        let traces = Vec::from_iter(traces.filter(|it| it.actions.len() + it.gaps.len() > 0));
        let (mut capture, mut cases, is_one) = (Capture::default(), Vec::new(), traces.len() == 1);
        for (mut trace, number) in traces.into_iter().zip(1..) {
            let (name, prefix) = match is_one {
                true => ("replay".into(), String::new()),
                false => (format!("process-{number}"), format!("{number}-")),
            };
            let found = self.findings(&mut trace, setup)?;
            let gaps = Vec::from_iter(trace.gaps.iter().chain(&found.flaw));
            let mut lines =
                Vec::from_iter(trace.last_call.iter().map(|it| format!("The last call is {it}.")));
            lines.extend(gaps.iter().map(|gap| format!("The case is partial: {gap}.")));
            lines.extend(found.lines);
            if trace.actions.is_empty() {
                capture.lines.extend(lines);
                continue;
            }
            let mut case = text::case(&trace, &found.expected, setup.tolerance, &prefix);
            capture.lines.push(format!("capture::{name} (steps: {})", case.actions.len()));
            capture.lines.extend(lines.iter().map(|line| format!("  {line}")));
            // These come last, so that the steps keep the lines that a replay named.
            case.lines.extend((!gaps.is_empty()).then(|| "tags: partial".into()));
            let run = found.failure.as_ref().map_or(&self.program, |replay| &replay.transcript);
            if run.outcome.kind == OutcomeKind::Timeout {
                case.lines.push(format!("timeout: {}", setup.tested.limit.as_secs_f64()));
            }
            if !lines.is_empty() {
                case.lines.push(format!("description: {}", text::quoted(&lines.join(" "))));
            }
            capture.files.append(&mut case.files);
            capture.has_failed |= found.has_failed;
            capture.failure = capture.failure.or(found.failure);
            cases.push((name, case.lines));
        }
        if cases.is_empty() {
            capture.lines.push(match self.logs.is_empty() {
                true => "Nothing was recorded: the program did not load OpenCL, its loader takes \
                         no layers, or it cleared its environment."
                    .into(),
                false => "There is no suite, as no build or command is left to replay.".into(),
            });
        } else {
            let suite = text::suite(cases.iter().map(|(name, lines)| (&**name, &lines[..])));
            capture.files.insert(SUITE_FILE.into(), suite.into());
        }
        Ok(capture)
    }

    fn trace<'r>(&self, log: &'r Log, setup: &CaptureSetup<'r>) -> Trace<'r> {
        let ending = match self.program.outcome.kind {
            _ if log.cut.is_some() => Ending::Well,
            OutcomeKind::Crash | OutcomeKind::Timeout => Ending::Killed,
            kind if kind.is_failure() => Ending::Failed,
            _ => Ending::Well,
        };
        let mut trace = trace::read(&log.calls(), ending, &setup.tested.target.device.info.name);
        let Limits { bytes, memory, commands } = setup.limits;
        trace.gaps.extend(log.cut.map(|cut| {
            let why = match cut {
                Cut::Bytes => format!("at the limit of {} MiB of data", bytes >> 20),
                Cut::Memory => format!("at the limit of {} MiB of allocations", memory >> 20),
                Cut::Commands => format!("at the limit of {commands} commands"),
                Cut::Unwritable => "when the scratch directory took no more".into(),
            };
            format!("the recording stopped {why}, and the program ran on")
        }));
        trace
    }

    fn findings(&self, trace: &mut Trace, setup: &CaptureSetup) -> Result<Findings> {
        let stop = &setup.tested.launcher.stop;
        if !setup.replays || trace.actions.is_empty() || stop.is_requested() {
            return Ok(Findings::default());
        }
        let found = inquiry::inquire(setup, trace, self.program.outcome.kind)?;
        // A replay that was stopped shows nothing.
        Ok(if stop.is_requested() { Findings::default() } else { found })
    }
}
