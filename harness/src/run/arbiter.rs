//! Applies the rules and the run's options to what a process did.

use super::{Bench, RunOptions};
use crate::diagnose;
use crate::health::Check;
use crate::judge::DeviceRules;
use crate::record::{Attempt, CaseResult, Outcome, Stage};
use crate::schedule::{Referee, Task, Transcript};

#[derive(Clone, Copy)]
pub struct Arbiter<'a> {
    pub bench: &'a Bench,
    pub options: &'a RunOptions,
}

impl Referee for Arbiter<'_> {
    fn review(&self, task: &Task, transcript: &mut Transcript) {
        task.target.setting.review(transcript);
        if self.options.fail_on_warnings && transcript.passed() {
            if let Some(warning) = warnings(transcript).first() {
                transcript.outcome =
                    Outcome::fail(Stage::Build, format!("the build warns: {warning}"));
            }
        }
    }

    fn wants_retry(&self, task: &Task, outcome: &Outcome, earlier: &[Attempt]) -> bool {
        let rules = &self.bench.rules[task.row];
        let retried = earlier.iter().filter(|attempt| !attempt.batched).count();
        outcome.kind.is_failure()
            && retried < self.options.retries.max(rules.retries(&task.id)) as usize
            && rules.judge(&task.id, outcome, &[], true).unexpected
    }
}

impl Arbiter<'_> {
    pub fn judge_task(&self, task: &Task, last: &Transcript, earlier: Vec<Attempt>) -> CaseResult {
        let label = &task.target.device.label;
        let result = self.judge(&self.bench.rules[task.row], label, &task.id, last, earlier);
        CaseResult { origin: Some(task.planned.case.origin()), ..result }
    }

    pub fn judge_check(&self, check: &Check) -> CaseResult {
        let rules = self.bench.rules_on(&check.icd, &check.device);
        self.judge(&rules, &check.device, &check.id(), &check.transcript, Vec::new())
    }

    fn judge(
        &self,
        rules: &DeviceRules,
        device: &str,
        id: &str,
        last: &Transcript,
        earlier_attempts: Vec<Attempt>,
    ) -> CaseResult {
        let outcome = last.outcome_with_log();
        // No rule excuses clvet's own fault.
        let no_rules = DeviceRules::default();
        let rules = if last.fault.is_some() { &no_rules } else { rules };
        let judgement =
            rules.judge(id, &outcome, &earlier_attempts, self.options.common.allow_xpass);
        CaseResult {
            run: 0,
            device: device.into(),
            case: id.into(),
            verdict: judgement.verdict,
            unexpected: judgement.unexpected,
            outcome,
            seconds: last.seconds,
            earlier_attempts,
            rule: judgement.rule,
            cause: None,
            origin: None,
            logs: None,
            warnings: warnings(last),
            accuracy: last.accuracy.clone(),
            notes: last.notes.clone(),
        }
    }
}

fn warnings(transcript: &Transcript) -> Vec<String> {
    let succeeded = transcript.builds.iter().filter(|build| build.ok);
    succeeded.flat_map(|build| diagnose::warnings(&build.log)).collect()
}
