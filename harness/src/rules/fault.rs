//! The failure that a rule describes, and whether another is that one.

use crate::base::yaml::{Error, OneOrMany, Spanned};
use crate::record::{Mismatch, Outcome, OutcomeKind, Stage};
use indexmap::IndexMap;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use wildmatch::WildMatch;

/// How wrong the values of one check may be.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AtMost {
    /// How many values may be wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<u64>,
    /// Which share of the values may be wrong, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fraction: Option<f64>,
    /// The worst error, in units in the last place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ulp: Option<f64>,
    /// The difference at the worst element.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<f64>,
}

impl AtMost {
    pub(super) fn checked(written: Spanned<Self>) -> Result<Self, Error> {
        let Self { fraction, ulp, error, .. } = written.value;
        if written.value == Self::default() {
            return Err(
                written.error("`at-most` is empty; give `elements`, `fraction`, `ulp` or `error`")
            );
        } else if fraction.is_some_and(|fraction| !(0.0..=1.0).contains(&fraction)) {
            return Err(written.error("`fraction` is not from 0 to 1; write 0.05 for 5%"));
        } else if ulp.into_iter().chain(error).any(|bound| !(0.0..f64::INFINITY).contains(&bound)) {
            return Err(
                written.error("a bound is negative or not finite; leave it out to allow any error")
            );
        }
        Ok(written.value)
    }

    fn miss(&self, mismatch: &Mismatch) -> Option<Miss> {
        let share = mismatch.differing as f64 / mismatch.total.max(1) as f64;
        let bounds = [
            ("elements", self.elements.map(|most| most as f64), Some(mismatch.differing as f64)),
            ("fraction", self.fraction, Some(share)),
            ("ulp", self.ulp, mismatch.worst_ulp()),
            ("error", self.error, mismatch.worst_error()),
        ];
        bounds.into_iter().find_map(|(key, most, found)| {
            let most = most?;
            let shown = found.map_or("not a number".into(), |found| found.to_string());
            Miss::unless(
                found.is_some_and(|found| found <= most),
                &format!("at-most.{key}"),
                most,
                shown,
            )
        })
    }
}

/// A condition of a rule that does not hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Miss {
    pub key: String,
    pub wanted: String,
    pub found: String,
}

impl Miss {
    pub(super) fn unless(
        holds: bool,
        key: &str,
        wanted: impl Display,
        found: impl Display,
    ) -> Option<Self> {
        (!holds).then(|| Self {
            key: key.into(),
            wanted: wanted.to_string(),
            found: found.to_string(),
        })
    }
}

impl Display for Miss {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let found = if self.found.is_empty() { "nothing" } else { &self.found };
        write!(f, "`{}` asks for {}, and found {found}", self.key, self.wanted)
    }
}

/// Globs, of which any may match. With none, everything does.
#[derive(Debug, Default)]
pub struct Globs(Vec<WildMatch>);

impl Globs {
    pub(super) fn new(
        key: &str,
        written: Option<Spanned<OneOrMany<String>>>,
    ) -> Result<Self, Error> {
        match written {
            Some(globs) if globs.is_empty() => {
                Err(globs
                    .error(format!("the list of `{key}` is empty, so the rule would never apply; add a value, or remove the key")))
            }
            _ => Ok(Self(
                written
                    .iter()
                    .flat_map(|globs| globs.iter())
                    .map(|glob| WildMatch::new(glob))
                    .collect(),
            )),
        }
    }

    fn miss(&self, key: &str, found: Option<&str>) -> Option<Miss> {
        let holds = self.0.is_empty()
            || found.is_some_and(|found| self.0.iter().any(|glob| glob.matches(found)));
        (!holds).then(|| Miss::unless(false, key, either(&self.0), found.unwrap_or_default()))?
    }
}

fn either(choices: &[impl Display]) -> String {
    Vec::from_iter(choices.iter().map(ToString::to_string)).join(" or ")
}

#[derive(Debug, Default)]
pub struct Fault {
    pub kinds: Vec<OutcomeKind>,
    pub stages: Vec<Stage>,
    pub log: Option<Regex>,
    pub message: Option<Regex>,
    pub step: Globs,
    pub label: Globs,
    pub round: IndexMap<String, Globs>,
    pub at_most: Option<AtMost>,
    pub got: Vec<String>,
}

impl Fault {
    /// The first thing in which a failure, with this log, is not the fault.
    pub fn miss(&self, failure: &Outcome, log: &str) -> Option<Miss> {
        let (site, stage) = (failure.site.as_ref(), failure.stage);
        let is_stage = self.stages.is_empty() || stage.is_some_and(|it| self.stages.contains(&it));
        let value = |name: &String| Some(site?.values.get(name)?.as_str());
        Miss::unless(self.kinds.contains(&failure.kind), "kind", either(&self.kinds), failure.kind)
            .or_else(|| {
                Miss::unless(is_stage, "stage", either(&self.stages), stage.map_or("", Stage::name))
            })
            .or_else(|| self.step.miss("step", site.map(|site| site.step.as_str())))
            .or_else(|| self.label.miss("label", site.and_then(|site| site.label.as_deref())))
            .or_else(|| {
                self.round
                    .iter()
                    .find_map(|(name, globs)| globs.miss(&format!("round.{name}"), value(name)))
            })
            .or_else(|| self.miss_in_text(failure, log))
            .or_else(|| self.miss_in_values(failure.mismatch.as_deref()))
    }

    fn miss_in_text(&self, failure: &Outcome, log: &str) -> Option<Miss> {
        let message = failure.message_with_facts();
        let miss = |key, regex: &Option<Regex>, log: Option<&str>| {
            let regex = regex.as_ref()?;
            let holds = regex.is_match(&message) || log.is_some_and(|log| regex.is_match(log));
            Miss::unless(holds, key, format_args!("a match of `{regex}`"), "none")
        };
        miss("message", &self.message, None).or_else(|| miss("log", &self.log, Some(log)))
    }

    fn miss_in_values(&self, mismatch: Option<&Mismatch>) -> Option<Miss> {
        let Some(mismatch) = mismatch else {
            let key = if self.got.is_empty() { "at-most" } else { "got" };
            return Miss::unless(
                self.at_most.is_none() && self.got.is_empty(),
                key,
                "wrong values",
                "another failure",
            );
        };
        // A record of 0.1.0 has only the first and the worst.
        let mut values = mismatch.values.iter().chain([&mismatch.first.got, &mismatch.worst.got]);
        let other = values.find(|value| {
            !self.got.is_empty() && !self.got.iter().any(|it| is_same_value(it, value))
        });
        let other = other.and_then(|other| Miss::unless(false, "got", either(&self.got), other));
        other.or_else(|| self.at_most.as_ref()?.miss(mismatch))
    }
}

/// `0` is `0.0`, and is not `-0`.
fn is_same_value(written: &str, found: &str) -> bool {
    let are_whole = written.parse::<i128>().is_ok() && found.parse::<i128>().is_ok();
    match (written.parse::<f64>(), found.parse::<f64>()) {
        (Ok(written), Ok(found)) if !are_whole => {
            written.to_bits() == found.to_bits() || written.is_nan() && found.is_nan()
        }
        _ => written == found,
    }
}
