//! A device under other variables or a wrapper, as a row of its own.

use crate::base;
use crate::base::yaml::Error;
use crate::base::yaml::OneOrMany;
use crate::record::{Device, Machine};
use crate::rules::{When, NO_VARIANT};
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Variant {
    /// For `--variant`, for rules, and after the `+` of a label.
    name: Name,
    /// The devices that it is for, as in a rule. By default, all.
    #[serde(default)]
    when: Arc<OneOrMany<When>>,
    /// An ICD to add to the run, as `--icd` names it. The variant is for its devices alone.
    pub icd: Option<String>,
    /// Its row stands in place of the plain device's.
    #[serde(default)]
    pub replaces: bool,
    /// Variables to set.
    #[serde(default)]
    pub environment: BTreeMap<String, String>,
    /// Variables to remove.
    #[serde(default)]
    pub unset: Vec<String>,
    /// A command to run each process under.
    #[serde(default)]
    pub wrapper: Vec<String>,
    /// A regex. A case fails if its process prints a match.
    pub fails_on: Option<Pattern>,
    /// Multiplies the default deadlines.
    pub slowdown: Option<NonZeroU16>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
struct Name(String);

impl TryFrom<String> for Name {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        match is_plain && !name.is_empty() && name != NO_VARIANT {
            true => Ok(Self(name)),
            false => Err(Error::new(format!(
                "this cannot name a variant; use letters, digits, - and _, and not `{NO_VARIANT}`"
            ))),
        }
    }
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub struct Pattern(#[schemars(with = "String")] pub Regex);

impl TryFrom<String> for Pattern {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let regex = RegexBuilder::new(&text).multi_line(true).build();
        regex.map(Self).map_err(|error| Error::new(format!("not a regex: {error}")))
    }
}

impl Variant {
    pub fn name(&self) -> &str {
        &self.name.0
    }

    pub fn applies_to(&self, machine: &Machine, device: &Device) -> bool {
        let holds = |when: &When| when.holds(machine, &device.icd, Some(device));
        self.icd.as_ref().is_none_or(|icd| *icd == device.icd)
            && (self.when.is_empty() || self.when.iter().any(holds))
    }

    /// A missing wrapper is no fault of the stack, so it is refused before anything runs.
    pub(super) fn usable(&self) -> base::Result<&Self> {
        let Some(program) = self.wrapper.first() else { return Ok(self) };
        let missing = || {
            format!("the variant {} needs {program}, which is not installed; install it, or leave out --variant", self.name())
        };
        is_installed(program).then_some(self).ok_or_else(missing).map_err(base::Error::Usage)
    }
}

pub fn is_installed(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    match program.contains('/') {
        true => Path::new(program).is_file(),
        false => std::env::split_paths(&path).any(|folder| folder.join(program).is_file()),
    }
}
