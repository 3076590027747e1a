//! What other devices made of the same case, and what follows from that.

use super::failure::Failure;
use super::suspects::advise;
use crate::record::{Blame, CaseResult, Cause, Device, OutcomeKind, Record, Run, Stage};
use indexmap::IndexSet;
use std::collections::HashMap;

/// A result, with what it ran on.
#[derive(Clone, Copy)]
pub struct Trial<'r> {
    pub result: &'r CaseResult,
    pub run: Option<&'r Run>,
    pub device: Option<&'r Device>,
}

impl<'r> Trial<'r> {
    /// Two builds of one driver share their faults, so they share this name.
    fn driver(&self) -> &'r str {
        let platform = self.device.map(|device| device.platform.name.as_str());
        platform.filter(|name| !name.is_empty()).unwrap_or(self.result.device.icd())
    }

    fn build(&self) -> (&'r str, Option<&'r str>, Option<&'r str>) {
        let version = self.device.map(|device| device.info.driver_version.as_str());
        (self.result.device.icd(), version, self.run.map(|run| run.machine.label.as_str()))
    }

    /// A user's own suite may lie in a folder that is called `suites` too.
    fn is_shipped(&self) -> bool {
        self.result.origin.as_ref().is_some_and(|origin| origin.file.starts_with("suites/"))
            && self.run.is_some_and(|run| !run.rerun_options.iter().any(|it| it == "--suite"))
    }
}

/// The results of a record that ran, by case.
pub struct Trials<'r>(HashMap<&'r str, Vec<Trial<'r>>>, &'r Record);

impl<'r> Trials<'r> {
    pub fn of(record: &'r Record) -> Self {
        let mut trials = Self(HashMap::new(), record);
        for result in &record.results {
            if !matches!(result.outcome.kind, OutcomeKind::Skip | OutcomeKind::Blocked) {
                let trial = trials.trial(result);
                trials.0.entry(&result.case).or_default().push(trial);
            }
        }
        trials
    }

    pub fn trial(&self, result: &'r CaseResult) -> Trial<'r> {
        let run = self.1.runs.get(result.run);
        Trial { result, run, device: run.and_then(|run| run.device(&result.device)) }
    }

    pub fn witnesses(&self, own: Trial<'r>) -> Witnesses<'r> {
        let all = self.0.get(own.result.case.as_str()).into_iter().flatten();
        // A case that was only compiled speaks of no later stage.
        let is_build = own.result.failure().is_some_and(|it| it.stage == Some(Stage::Build));
        let all = all.filter(|other| is_build || !other.result.outcome.compiled);
        let others: Vec<&Trial> = all.filter(|other| other.build() != own.build()).collect();
        let name = |other: &&&Trial| match (other.build().2, own.build().2) {
            (Some(machine), here) if Some(machine) != here => {
                format!("{machine}:{}", other.result.device)
            }
            _ => other.result.device.to_string(),
        };
        let passed = others.iter().filter(|other| other.result.outcome.kind == OutcomeKind::Pass);
        let independent = others.iter().filter(|other| other.driver() != own.driver());
        Witnesses {
            is_only_compiled: passed.clone().any(|other| other.result.outcome.compiled),
            passed: passed.map(|other| name(&other)).collect(),
            independent: independent.map(|other| other.result).collect(),
            is_presumed_sound: own.is_shipped(),
        }
    }
}

#[derive(Default)]
pub struct Witnesses<'r> {
    /// Where the case passed, be it on another build of the same driver.
    passed: IndexSet<String>,
    /// Whether one of those only built it.
    is_only_compiled: bool,
    /// Its results on other drivers.
    independent: Vec<&'r CaseResult>,
    /// A shipped case has passed on several drivers before it was shipped.
    is_presumed_sound: bool,
}

impl Witnesses<'_> {
    pub fn any_passed(&self) -> bool {
        !self.passed.is_empty()
    }

    pub fn vouch_for_case(&self) -> bool {
        self.any_passed() || self.is_presumed_sound
    }

    /// Whether another driver ran the case, and every one that did shows this.
    pub fn all(&self, shows: impl Fn(&CaseResult) -> bool) -> bool {
        !self.independent.is_empty() && self.independent.iter().all(|other| shows(other))
    }

    /// Sets the blame, and the likely cause where nothing else is known.
    pub fn weigh(&self, cause: &mut Cause, failure: &Failure) {
        let likely = if failure.result.is_health_check() {
            "A fault of the stack: it fails before any suite runs, so no test is to blame.".into()
        } else if self.any_passed() {
            cause.blame = Blame::Stack;
            let devices = Vec::from_iter(self.passed.iter().map(String::as_str)).join(", ");
            let does = if self.is_only_compiled { "compiles" } else { "passes" };
            format!("This driver: the same case {does} on {devices}.")
        } else if self.is_presumed_sound && failure.outcome.stage != Some(Stage::Command) {
            if cause.blame.is_unknown() {
                cause.blame = Blame::Stack;
            }
            "Most likely this driver: the case is one of clvet's own, which pass on other drivers."
                .into()
        } else {
            if !cause.recognised {
                advise(
                    cause,
                    "Run the case on a second driver, or under Oclgrind, to tell which.".into(),
                );
            }
            "Either the driver or the case is at fault. clvet cannot tell which, since no other driver in this run passed the case.".to_owned()
        };
        cause.likely.get_or_insert(likely);
    }
}
