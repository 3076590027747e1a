//! What it is for two failures to be the same.

use crate::base::lines;
use crate::diagnose::provisional_cause;
use crate::process::Transcript;
use crate::record::{CaseId, CaseResult, DeviceLabel, Outcome, OutcomeKind, Stage};
use crate::report::one_line;

pub struct Symptom {
    /// That of the case as it was given, with its log.
    pub failure: Outcome,
    marks: Marks,
}

#[derive(PartialEq)]
struct Marks {
    /// Its stage and signal, the driver's own words, and the function that crashed.
    cause: String,
    /// Which check or call failed. A cause does not tell those of one case apart.
    complaint: Option<String>,
}

impl Marks {
    fn of(mut failure: Outcome) -> Self {
        let complaint =
            (failure.kind == OutcomeKind::Fail).then(|| lines::normalise(failure.headline()));
        // That of a crash or a hang names the round of a loop, which may go.
        failure.message.clear();
        let result = CaseResult::new(DeviceLabel::default(), CaseId::default(), failure);
        Self { cause: provisional_cause(&result, &result.outcome).key, complaint }
    }
}

impl Symptom {
    pub fn of(failure: Outcome) -> Self {
        let failure = Outcome { further: Vec::new(), ..failure };
        Self { marks: Marks::of(failure.clone()), failure }
    }

    /// The failure of a run that is the same as this one.
    pub fn found_in(&self, transcript: &Transcript) -> Option<Outcome> {
        if transcript.cancelled || transcript.fault.is_some() {
            return None;
        }
        let whole = transcript.outcome_with_log();
        let with_log = |it: &Outcome| Outcome { log: whole.log_of(it).into(), ..it.clone() };
        let mut failures = whole.failures().map(with_log);
        failures.find(|failure| Marks::of(failure.clone()) == self.marks)
    }

    pub fn is_hang(&self) -> bool {
        self.failure.kind == OutcomeKind::Timeout
    }

    pub fn is_wrong_result(&self) -> bool {
        (self.failure.kind, self.failure.stage) == (OutcomeKind::Fail, Some(Stage::Check))
    }

    /// A crash or a hang, for which no input is an excuse in the way that it is for an error.
    pub fn is_fatal(&self) -> bool {
        self.is_hang() || self.failure.kind == OutcomeKind::Crash
    }
}

/// One line about a run's outcome, with the driver's own words.
pub fn describe(outcome: &Outcome) -> String {
    let result = CaseResult::new(DeviceLabel::default(), CaseId::default(), outcome.clone());
    let detail = match &outcome.mismatch {
        Some(it) => Some(format!("got {}, expected {}", it.first.got, it.first.expected)),
        None => provisional_cause(&result, outcome).evidence,
    };
    let detail = detail.filter(|it| it != outcome.headline()).map(|it| format!(": {it}"));
    one_line(&format!("{}{}", outcome.headline(), detail.unwrap_or_default()))
}
