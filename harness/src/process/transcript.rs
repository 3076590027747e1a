//! What was seen of a worker during one job, and the outcome that follows from it.

use crate::base::excerpt::shorten;
use crate::process::protocol::{Discovery, Message};
use crate::record::{Accuracy, Attempt, Outcome, OutcomeKind, Reason, Stage, Thread};
use crate::script::{op::Progress, seen::Seen, Event};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

/// Of each of the build log and the output, in `results.json`. The log files hold more.
const EXCERPT_BYTES: usize = 8 << 10;
const BUILD_LOG_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct Transcript {
    pub outcome: Outcome,
    pub seconds: f64,
    /// How much of that it was ready to run, but got no CPU.
    pub starved: Duration,
    /// The stage last announced, and what it was working on.
    pub stage: (Stage, String),
    pub builds: Vec<BuildLog>,
    /// stdout and stderr together.
    pub output: String,
    pub accuracy: Vec<Accuracy>,
    pub notes: Vec<String>,
    pub discoveries: Vec<Discovery>,
    pub seen: Seen,
    /// Where the script's walk last was.
    pub progress: Progress,
    /// clvet's own fault, which says nothing about the driver.
    pub fault: Option<String>,
    /// The run was stopped under it, so it has no outcome.
    pub cancelled: bool,
    is_answered: bool,
    /// It is of several processes, whose failures have their own logs.
    is_joined: bool,
}

#[derive(Clone, Debug)]
pub struct BuildLog {
    pub log: String,
    pub ok: bool,
    /// Of its source and options, where they are known.
    pub digest: Option<u64>,
}

/// How a worker ended, other than by answering.
pub(super) enum End {
    Exited(ExitStatus),
    TimedOut(Duration),
    Cancelled,
    Fault(String),
}

impl From<Outcome> for Transcript {
    fn from(outcome: Outcome) -> Self {
        Self {
            outcome,
            seconds: 0.0,
            starved: Duration::ZERO,
            stage: (Stage::Load, String::new()),
            builds: Vec::new(),
            output: String::new(),
            accuracy: Vec::new(),
            notes: Vec::new(),
            discoveries: Vec::new(),
            seen: Seen::default(),
            progress: Progress::default(),
            fault: None,
            cancelled: false,
            is_answered: false,
            is_joined: false,
        }
    }
}

impl Transcript {
    /// One that has yet to hear an answer.
    pub(super) fn unanswered() -> Self {
        Outcome::new(OutcomeKind::Blocked, None, "").into()
    }

    pub fn of_fault(fault: String) -> Self {
        let mut transcript = Self::unanswered();
        transcript.end(End::Fault(fault), Vec::new());
        transcript
    }

    pub fn passed(&self) -> bool {
        self.outcome.kind == OutcomeKind::Pass
    }

    /// The logs of every build, one after another.
    pub fn build_log(&self) -> String {
        let logs =
            self.builds.iter().map(|build| build.log.trim_end()).filter(|log| !log.is_empty());
        logs.map(|log| format!("{log}\n")).collect()
    }

    /// The outcome as it is recorded: that of a failure has an excerpt of the logs.
    pub fn outcome_with_log(&self) -> Outcome {
        let mut outcome = self.outcome.clone();
        outcome.message = shorten(&outcome.message, EXCERPT_BYTES).into();
        for further in &mut outcome.further {
            further.message = shorten(&further.message, EXCERPT_BYTES).into();
        }
        if outcome.kind.is_failure() && outcome.log.is_empty() && !self.is_joined {
            outcome.log = shorten(&self.build_log(), EXCERPT_BYTES).into_owned()
                + &shorten(&self.output, EXCERPT_BYTES);
        }
        outcome
    }

    /// Adds what a further process of the same case did.
    pub fn join(&mut self, later: Self) {
        self.outcome = self.outcome_with_log();
        self.outcome.then(later.outcome_with_log());
        self.is_joined = true;
        self.seconds += later.seconds;
        self.output += &later.output;
        let is_new = |build: &BuildLog| self.builds.iter().all(|known| known.log != build.log);
        self.builds.extend(Vec::from_iter(later.builds.into_iter().filter(is_new)));
        self.accuracy.extend(later.accuracy);
        self.notes
            .extend(Vec::from_iter(later.notes.into_iter().filter(|it| !self.notes.contains(it))));
        later.seen.sights.into_iter().for_each(|sight| self.seen.add(sight));
        self.fault = self.fault.take().or(later.fault);
        (self.progress, self.cancelled) = (later.progress, later.cancelled);
    }

    pub fn as_attempt(&self, batched: bool) -> Attempt {
        Attempt { outcome: self.outcome_with_log(), seconds: self.seconds, batched }
    }

    /// Returns whether the message ends the job.
    pub(super) fn hear(&mut self, message: Message) -> bool {
        match message {
            Message::Event(Event::Stage(stage, what)) => self.stage = (stage, what),
            Message::Event(Event::Built { log, ok, digest, .. }) => {
                let log = shorten(&log, BUILD_LOG_BYTES).into();
                self.builds.push(BuildLog { log, ok, digest });
            }
            Message::Event(Event::Accuracy(accuracy)) => self.accuracy.push(accuracy),
            Message::Event(Event::Note(note)) => self.notes.push(note),
            Message::Event(Event::Progress(progress)) => {
                self.seen.steps =
                    progress.site.as_ref().map_or(self.seen.steps, |site| site.steps_begun);
                self.progress = progress;
            }
            Message::Event(Event::Failed(failure)) => self.outcome.then(*failure),
            Message::Event(Event::Seen(sight)) => self.seen.add(sight),
            Message::Found(discovery) => self.discoveries.push(discovery),
            Message::Fault(fault) => self.fault = Some(fault),
            Message::Done(outcome) => {
                self.outcome = *outcome;
                self.is_answered = true;
                return true;
            }
        }
        false
    }

    /// An end that was not asked for is a failure of its own: a crash after a correct result is a crash.
    pub(super) fn end(&mut self, end: End, backtrace: Vec<Thread>) {
        let (stage, what) = (self.stage.0, self.stage.1.as_str());
        let place = place(stage, what);
        let crash = |message| Outcome::new(OutcomeKind::Crash, Some(stage), message);
        let mut outcome = match end {
            End::Exited(status) => match (status.signal(), status.code().unwrap_or(-1)) {
                (Some(signal), _) => killed_by(signal, stage, what),
                (None, code) => crash(format!("exited with status {code} {place}")),
            },
            End::TimedOut(limit) => {
                let message = format!("no answer within {} s {place}", limit.as_secs_f64());
                Outcome::new(OutcomeKind::Timeout, Some(stage), message)
            }
            End::Cancelled => {
                self.cancelled = true;
                crash(format!("the run was stopped {place}"))
            }
            End::Fault(fault) => {
                self.fault = Some(fault);
                crash(String::new())
            }
        };
        if let Some(fault) = &self.fault {
            outcome.message = format!("clvet's own fault, not the driver's: {fault}");
            outcome.set_reason(Reason::OwnFault);
        }
        if self.is_answered && self.outcome.kind.is_failure() {
            outcome.message += &format!("\nbefore that: {}", self.outcome.message);
        } else if !self.is_answered {
            outcome.site.clone_from(&self.progress.site);
        }
        self.outcome.then(Outcome { backtrace, ..outcome });
    }
}

fn place(stage: Stage, what: &str) -> String {
    match what {
        "" => format!("in stage {stage}"),
        what => format!("in stage {stage} ({what})"),
    }
}

pub(super) fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), String::from)
}

pub fn killed_by(signal: i32, stage: Stage, what: &str) -> Outcome {
    let name = signal_name(signal);
    let mut message = format!("killed by {name} {}", place(stage, what));
    if signal == signal_hook::consts::SIGKILL {
        message += "\nclvet did not send it; the kernel does when memory runs out";
    }
    Outcome { signal: Some(name), ..Outcome::new(OutcomeKind::Crash, Some(stage), message) }
}
