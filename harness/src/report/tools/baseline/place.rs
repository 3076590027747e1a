//! The `when` of a new rule.

use crate::base::yaml;
use crate::record::{CaseResult, Record};
use crate::rules::{Version, When, NO_VARIANT};
use serde::ser::{Serialize, Serializer};

/// These are always written. The others only serve to tell a device from one where the case passes.
const ALWAYS: [&str; 3] = ["icd", "driver", "target"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Conditions(Vec<(&'static str, String)>);

impl Conditions {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn with(&self, condition: (&'static str, String)) -> Self {
        Self(self.0.iter().cloned().chain([condition]).collect())
    }

    /// Asks the judge itself, by way of the text that it will be given.
    fn hold(&self, record: &Record, place: &RunDevice) -> bool {
        let run = &record.runs[place.run];
        let device = run.device(place.label);
        let icd = device.map_or(place.label, |device| &device.icd);
        let when = yaml::to_string(self).and_then(|text| yaml::from_str::<When>(&text));
        when.is_ok_and(|when| when.holds(&run.machine, icd, device))
    }
}

impl Serialize for Conditions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A device of a run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RunDevice<'r> {
    run: usize,
    label: &'r str,
}

impl<'r> RunDevice<'r> {
    pub fn of(result: &'r CaseResult) -> Self {
        Self { run: result.run, label: &result.device }
    }

    /// Conditions that hold here, and whether they hold at none of the other places.
    /// A rule that `has_seen` gives the driver's version there.
    pub fn conditions(
        &self,
        record: &Record,
        others: &[RunDevice],
        has_seen: bool,
    ) -> (Conditions, bool) {
        let caught = |when: &Conditions| others.iter().filter(|o| when.hold(record, o)).count();
        let mut when = Conditions::default();
        for (key, value) in
            self.facts(record).into_iter().filter(|(key, _)| !has_seen || *key != "driver")
        {
            let always = ALWAYS.contains(&key) || key == "variant" && value != NO_VARIANT;
            let narrower = when.with((key, value));
            if narrower.hold(record, self) && (always || caught(&narrower) < caught(&when)) {
                when = narrower;
            }
        }
        let is_exact = caught(&when) == 0;
        (when, is_exact)
    }

    /// What a rule could say of this place, the most lasting first.
    fn facts(&self, record: &Record) -> Vec<(&'static str, String)> {
        let run = &record.runs[self.run];
        let (machine, device) = (&run.machine, run.device(self.label));
        let facts = [
            ("icd", run.icd_of(self.label).map(|icd| icd.name.as_str())),
            ("driver", device.and_then(|device| Version::text_in(&device.info.driver_version))),
            ("variant", device.map(|device| device.variant.as_deref().unwrap_or(NO_VARIANT))),
            ("target", device.and_then(|device| device.target.as_deref())),
            ("architecture", Some(&machine.architecture)),
            ("distribution", Some(&machine.distribution)),
            (
                "release",
                [&machine.codename, &machine.release]
                    .into_iter()
                    .find(|r| !r.is_empty())
                    .map(String::as_str),
            ),
            ("type", device.and_then(|device| device.info.kind).map(|kind| kind.name())),
            ("platform", device.map(|device| device.platform.name.as_str())),
            ("device", device.map(|device| device.info.name.as_str())),
            ("cpu", Some(&machine.cpu_model)),
        ];
        facts.into_iter().filter_map(|(key, value)| Some((key, literal(value?)))).collect()
    }
}

/// The narrowest glob of a text. Globs have no escape, so `?` stands in for what is special to
/// them, to conditions, or to a terminal or CI log.
pub fn literal(text: &str) -> String {
    let plain = |(at, c): (usize, char)| {
        let special = c == '*' || (at, c) == (0, '!') || text[at..].starts_with("##");
        if special || !c.is_ascii_graphic() && c != ' ' && !c.is_alphanumeric() {
            '?'
        } else {
            c
        }
    };
    text.char_indices().map(plain).collect()
}
