//! Rules, and the verdict that they make of an outcome.

mod architecture;
mod bearing;
mod fault;
mod file;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod history;
mod verdict;
mod version;
mod when;

pub use architecture::spellings as architecture_spellings;
pub use bearing::Bearing;
pub use fault::AtMost;
pub use file::RulesFile;
pub use version::Version;
pub use when::{When, NO_VARIANT};

use crate::base::input::Source;
use crate::base::yaml::FileError;
use crate::record::{AppliedRule, CaseResult, Device, Machine, Run, HEALTH_SUITE};
use file::{Action, Rule};
use history::Standing;
use std::collections::HashSet;
use std::sync::Arc;
use wildmatch::WildMatch;

/// Every rule of a run, in the order loaded.
#[derive(Clone, Debug, Default)]
pub struct Rules(Vec<Arc<Rule>>);

impl Rules {
    pub fn load(sources: &[Source]) -> Result<Self, FileError> {
        let mut rules = Vec::new();
        for source in sources {
            rules.extend(file::load(source)?.into_iter().map(Arc::new));
        }
        Ok(Self(rules))
    }

    /// The rules whose `when` holds. `device` is None for a health check that has none.
    pub fn on(&self, machine: &Machine, icd: &str, device: Option<&Device>) -> DeviceRules {
        let holds = |rule: &&Arc<Rule>| {
            rule.when.is_empty() || rule.when.iter().any(|when| when.holds(machine, icd, device))
        };
        let version = device.map_or("", |device| &device.info.driver_version);
        DeviceRules(
            self.0.iter().filter(holds).filter_map(|rule| InForce::new(rule, version)).collect(),
        )
    }

    /// Those for a result of a stored run.
    pub fn for_result(&self, run: &Run, result: &CaseResult) -> DeviceRules {
        let device = run.device(&result.device);
        self.on(&run.machine, device.map_or(&result.device, |device| &device.icd), device)
    }
}

/// The rules that apply to one device.
#[derive(Clone, Debug, Default)]
pub struct DeviceRules(Vec<InForce>);

/// A rule as it stands on one version of a driver.
#[derive(Clone, Debug)]
struct InForce {
    rule: Arc<Rule>,
    action: Action,
    applied: AppliedRule,
}

impl InForce {
    fn new(rule: &Arc<Rule>, driver_version: &str) -> Option<Self> {
        let (mut action, mut applied) = (rule.action, rule.applied.clone());
        if let Some(history) = &rule.history {
            match history.on(driver_version) {
                Standing::Earlier => return None,
                Standing::Seen => {}
                Standing::Presumed => {
                    applied.seen_elsewhere = history.seen();
                    if let Action::Xfail { strict } = &mut action {
                        *strict = false;
                    }
                }
                Standing::Fixed => (action, applied.fixed_in) = (Action::Hint, history.fixed()),
            }
        }
        Some(Self { rule: rule.clone(), action, applied })
    }
}

impl DeviceRules {
    /// The rules for a case, last first, back to one that cancels the rest.
    fn of<'r>(&'r self, case: &'r str) -> impl Iterator<Item = &'r InForce> {
        let matching = self.0.iter().rev().filter(move |it| it.rule.names(case));
        matching.take_while(|it| it.action != Action::Pass)
    }

    pub fn users_only(mut self) -> Self {
        self.0.retain(|it| !it.rule.shipped);
        self
    }

    /// The rule that keeps a case from running.
    pub fn skip(&self, case: &str) -> Option<AppliedRule> {
        self.of(case).find(|rule| rule.action == Action::Skip).map(|rule| rule.applied.clone())
    }

    /// How many more attempts a `flaky` rule grants a case that failed.
    pub fn retries(&self, case: &str) -> u32 {
        let granted = self.of(case).filter_map(|rule| match rule.action {
            Action::Flaky { retries } => Some(retries),
            _ => None,
        });
        granted.max().unwrap_or(0)
    }

    /// The rules that match none of these cases. A shipped rule for a suite that is not loaded is
    /// left out, and so is a rule for health checks where the ids include none.
    pub fn unused<S: AsRef<str>>(&self, cases: impl IntoIterator<Item = S>) -> Vec<AppliedRule> {
        let cases: Vec<S> = cases.into_iter().collect();
        let ids = || cases.iter().map(AsRef::as_ref);
        let suites: HashSet<&str> = ids().map(suite_of).collect();
        let could_match = |rule: &Rule| {
            rule.applied.cases.iter().map(|pattern| suite_of(pattern)).any(|suite| {
                let pattern = WildMatch::new(suite);
                suites.iter().any(|loaded| pattern.matches(loaded))
                    || !(rule.shipped || suite == HEALTH_SUITE)
            })
        };
        let unused = |rule: &&Arc<Rule>| could_match(rule) && !ids().any(|case| rule.names(case));
        self.0.iter().map(|it| &it.rule).filter(unused).map(|rule| rule.applied.clone()).collect()
    }
}

fn suite_of(case: &str) -> &str {
    case.split_once("::").map_or(case, |(suite, _)| suite)
}

#[cfg(test)]
mod tests;
