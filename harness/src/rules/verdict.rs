//! The one pure function from an outcome and the rules to a verdict.

use super::file::{Action, Rule};
use super::{suite_of, DeviceRules, InForce, When};
use crate::record::{
    AppliedRule, Attempt, CaseResult, Outcome, OutcomeKind, Verdict, HEALTH_SUITE,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Whether it makes the run red.
    pub unexpected: bool,
    pub rule: Option<AppliedRule>,
}

impl Judgement {
    fn new(verdict: Verdict, unexpected: bool, rule: Option<&InForce>) -> Self {
        Self { verdict, unexpected, rule: rule.map(|rule| rule.applied.clone()) }
    }
}

impl InForce {
    pub(super) fn is_xfail(&self) -> bool {
        matches!(self.action, Action::Xfail { .. })
    }

    /// Whether the rule allows both a failure and a pass.
    fn may_vary(&self) -> bool {
        matches!(self.action, Action::Flaky { .. } | Action::Xfail { strict: false })
    }

    /// Whether a pass of a case that the rule names is an xpass. Health checks stop at the first
    /// that fails, so those before it pass even on the stack that `health::*` was written for.
    fn expects_failure_of(&self, case: &str, pass: &Outcome) -> bool {
        let named_in_full = || self.applied.cases.iter().any(|pattern| pattern == case);
        self.is_xfail()
            && (suite_of(case) != HEALTH_SUITE || named_in_full())
            && (!pass.compiled || self.is_about_builds())
    }

    /// Whether its fault would have shown with no launch.
    fn is_about_builds(&self) -> bool {
        let Rule { fault, when, .. } = &*self.rule;
        fault.kinds == [OutcomeKind::BuildError]
            || !when.is_empty() && when.iter().all(When::names_target)
    }

    /// Whether one of an outcome's failures is the one that the rule describes.
    fn covers(&self, outcome: &Outcome, failure: &Outcome) -> bool {
        failure.is_excusable() && self.rule.fault.miss(failure, outcome.log_of(failure)).is_none()
    }
}

fn is_expected_upstream(outcome: &Outcome) -> bool {
    outcome.upstream_xfail.is_some()
        && matches!(outcome.kind, OutcomeKind::Fail | OutcomeKind::Skip)
}

/// Sorts the worst failure first, and of equal ones the earliest.
fn gravity(failure: &Outcome) -> impl Ord {
    (failure.is_excusable(), std::cmp::Reverse(failure.kind), failure.order)
}

impl DeviceRules {
    fn covering<'r>(
        &'r self,
        case: &'r str,
        wanted: fn(&InForce) -> bool,
        outcome: &Outcome,
        failure: &Outcome,
    ) -> Option<&'r InForce> {
        self.of(case).find(|rule| wanted(rule) && rule.covers(outcome, failure))
    }

    pub fn judge(
        &self,
        case: &str,
        outcome: &Outcome,
        earlier: &[Attempt],
        allow_xpass: bool,
    ) -> Judgement {
        let xfail = |outcome, failure| self.covering(case, InForce::is_xfail, outcome, failure);
        let flaky = |outcome, failure| self.covering(case, InForce::may_vary, outcome, failure);
        // A failure in a batch may be a neighbour's doing, so only those of the case alone count.
        let alone =
            earlier.iter().filter(|attempt| !attempt.batched).map(|attempt| &attempt.outcome);
        let failed_before =
            Vec::from_iter(alone.flat_map(|whole| whole.failures().map(move |it| (whole, it))));

        if outcome.kind.is_failure() || is_expected_upstream(outcome) {
            let is_uncovered = |it: &&Outcome| {
                !is_expected_upstream(it)
                    && self.covering(case, InForce::is_xfail, outcome, it).is_none()
            };
            if let Some(worst) =
                outcome.failures().filter(is_uncovered).min_by_key(|it| gravity(it))
            {
                return Judgement::new(worst.kind.into(), true, None);
            }
            // The expected failure of the last attempt does not excuse a crash in the first.
            let is_excused = |(whole, it)| {
                xfail(whole, it).or(flaky(whole, it)).is_some() || is_expected_upstream(it)
            };
            let worst = outcome.failures().min_by_key(|it| gravity(it));
            return match failed_before.into_iter().all(is_excused) {
                true => {
                    Judgement::new(Verdict::Xfail, false, worst.and_then(|it| xfail(outcome, it)))
                }
                false => Judgement::new(Verdict::Flaky, true, None),
            };
        }
        if !failed_before.is_empty() {
            let covering: Option<Vec<_>> =
                failed_before.into_iter().map(|(whole, it)| flaky(whole, it)).collect();
            let first = covering.and_then(|rules| rules.first().copied());
            return Judgement::new(Verdict::Flaky, first.is_none(), first);
        }
        match outcome.kind {
            OutcomeKind::Pass => {
                match self.of(case).find(|rule| rule.expects_failure_of(case, outcome)) {
                    Some(rule) => {
                        Judgement::new(Verdict::Xpass, !rule.may_vary() && !allow_xpass, Some(rule))
                    }
                    None => Judgement::new(Verdict::Pass, false, None),
                }
            }
            OutcomeKind::Skip => Judgement::new(
                Verdict::Skip,
                false,
                self.of(case).find(|rule| rule.action == Action::Skip),
            ),
            other => Judgement::new(other.into(), false, None),
        }
    }

    /// Gives a result its verdict and its rules, and puts the failure that decides it first.
    pub fn apply(&self, result: &mut CaseResult, allow_xpass: bool) {
        let (case, outcome) = (result.case.as_str(), &result.outcome);
        let judgement = self.judge(case, outcome, &result.earlier_attempts, allow_xpass);
        let (mut others, mut related, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for failure in outcome.failures() {
            let rule =
                self.covering(case, InForce::is_xfail, outcome, failure).map(|it| &it.applied);
            let hints = self.of(case).filter(|it| {
                rule.is_none() && it.action == Action::Hint && it.covers(outcome, failure)
            });
            hints.for_each(|hint| add_once(&mut related, &hint.applied));
            rule.filter(|rule| Some(*rule) != judgement.rule.as_ref())
                .into_iter()
                .for_each(|rule| add_once(&mut others, rule));
            let covered_by = rule.map(|rule| rule.origin.clone());
            failures.push(Outcome {
                covered_by,
                unchecked: 0,
                further: Vec::new(),
                ..failure.clone()
            });
        }
        failures.sort_by_key(|it| it.order);
        let lead = (0..failures.len()).min_by_key(|&at| {
            (
                failures[at].covered_by.is_some() || is_expected_upstream(&failures[at]),
                gravity(&failures[at]),
            )
        });
        if let Some(lead) = lead.map(|at| failures.remove(at)) {
            let log = outcome.log_of(&lead).into();
            result.outcome =
                Outcome { log, further: failures, unchecked: outcome.unchecked, ..lead };
        }
        Judgement { verdict: result.verdict, unexpected: result.unexpected, rule: result.rule } =
            judgement;
        (result.other_rules, result.related_rules) = (others, related);
    }
}

fn add_once(rules: &mut Vec<AppliedRule>, rule: &AppliedRule) {
    if !rules.contains(rule) {
        rules.push(rule.clone());
    }
}
