//! Targets: GPUs that a driver can compile for on a machine that does not have them.

use super::variant::Pattern;
use crate::base::yaml::{self, Error, OneOrMany};
use crate::opencl::limit_names;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use wildmatch::WildMatch;

/// What starts the optional features in a target's name, as in `gfx90a:xnack-`.
pub const FEATURES_START: char = ':';

/// Targets of one driver that are reached in one way. `{target}` stands for a target's name.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct TargetGroup {
    /// Globs of the file name of the driver's library.
    pub(super) library: OneOrMany<String>,
    /// The targets. With `offline-devices`, globs of the devices' names.
    pub names: OneOrMany<String>,
    /// For each family of GPUs, the targets that stand for it by default: the first that exists.
    #[serde(default)]
    families: IndexMap<String, OneOrMany<String>>,
    /// The context property with which the driver shows devices that are not there.
    pub offline_devices: Option<u32>,
    /// A library to preload, which stands in for the kernel's driver.
    pub preload: Option<String>,
    /// Variables to set.
    #[serde(default)]
    environment: BTreeMap<String, String>,
    /// A compiler that is a program, to use in place of the driver.
    pub compiler: Option<Compiler>,
    /// Values of `device.NAME` that the targets do not tell.
    #[serde(default)]
    pub assume: Assumed,
    /// The failures that come from there being no hardware, and say nothing of the compiler.
    pub skips_on: Option<SkipsOn>,
    /// What to install where the targets cannot be reached.
    pub package: Option<String>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Compiler {
    /// The command that builds the file `{source}` with `{options}`.
    build: Vec<String>,
    /// A command whose output has the names that this version knows.
    #[serde(default)]
    pub list: Vec<String>,
    /// A command that prints the driver's version.
    #[serde(default)]
    pub version: Vec<String>,
    /// The extensions and features to ask it about, by their macros.
    #[serde(default)]
    pub macros: Vec<String>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SkipsOn {
    /// A regex. A program is left out if its build fails, and its process prints a match.
    pub output: Pattern,
    /// What such a program needs.
    pub needs: String,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(try_from = "BTreeMap<String, u64>")]
#[schemars(inline)]
pub struct Assumed(pub BTreeMap<String, u64>);

impl TryFrom<BTreeMap<String, u64>> for Assumed {
    type Error = Error;

    fn try_from(values: BTreeMap<String, u64>) -> Result<Self, Error> {
        match values.keys().find(|name| limit_names().all(|known| known != *name)) {
            Some(name) => Err(Error::new(yaml::unknown("limit", name, limit_names()))),
            None => Ok(Self(values)),
        }
    }
}

/// A group that has been checked.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "TargetGroup")]
#[schemars(inline)]
pub(super) struct Checked(pub TargetGroup);

impl TryFrom<TargetGroup> for Checked {
    type Error = Error;

    fn try_from(group: TargetGroup) -> Result<Self, Error> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.:+".contains(c);
        let is_name = |name: &String| {
            name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(is_plain)
        };
        let is_offline = group.offline_devices.is_some();
        let is_listed =
            |name: &String| group.names.iter().any(|it| WildMatch::new(it).matches(name));
        let builds_source = |it: &Compiler| it.build.iter().any(|word| word.contains("{source}"));
        let takes_options = |it: &Compiler| it.build.iter().any(|word| word.contains("{options}"));
        let fault = if group.names.is_empty() || !is_offline && !group.names.iter().all(is_name) {
            "`names` needs names that start with a letter, and hold letters, digits and -_.:+"
        } else if !group.families.values().flat_map(|names| names.iter()).all(is_listed) {
            "`families` has a target that `names` lacks"
        } else if is_offline && group.compiler.is_some() {
            "targets have `offline-devices` or `compiler`, not both"
        } else if group.compiler.as_ref().is_some_and(|it| !builds_source(it) || !takes_options(it))
        {
            "a compiler's `build` needs `{source}` and `{options}` among its words"
        } else {
            return Ok(Self(group));
        };
        Err(Error::new(fault))
    }
}

impl TargetGroup {
    /// Each family that has a target among those that exist, with that target.
    pub fn defaults<'g>(&'g self, exists: impl Fn(&str) -> bool) -> Vec<(&'g str, &'g str)> {
        let first = |(family, names): (&'g String, &'g OneOrMany<String>)| {
            Some((family.as_str(), names.iter().find(|name| exists(name))?.as_str()))
        };
        self.families.iter().filter_map(first).collect()
    }

    pub fn variables(&self, target: &str) -> BTreeMap<String, String> {
        let own =
            self.environment.iter().map(|(name, value)| (name.clone(), filled(value, target)));
        own.chain(self.preload.clone().map(|library| ("LD_PRELOAD".into(), library))).collect()
    }
}

impl Compiler {
    pub fn command(&self, target: &str) -> Vec<String> {
        self.build.iter().map(|word| filled(word, target)).collect()
    }

    pub fn program(&self) -> &str {
        &self.build[0]
    }
}

fn filled(text: &str, target: &str) -> String {
    text.replace("{target}", target)
}

/// Whether `--target GLOB` takes a target. One GPU has up to eight names with features, which a
/// glob takes only by naming a feature.
pub fn takes(glob: &str, target: &str) -> bool {
    WildMatch::new(glob).matches(target)
        && (glob.contains(FEATURES_START) || !target.contains(FEATURES_START))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_takes_a_name_with_features_only_by_naming_one() {
        assert!(takes("gfx90a*", "gfx90a") && !takes("gfx90a*", "gfx90a:xnack-"));
        assert!(takes("gfx90a:*", "gfx90a:xnack-") && !takes("gfx90", "gfx90a"));
    }

    #[test]
    fn a_group_that_cannot_work_is_refused() {
        for (keys, cause) in [
            ("names: []", "`names` needs"),
            ("names: [a/b]", "`names` needs"),
            ("names: a, families: {F: b}", "that `names` lacks"),
            ("names: a, assume: {image: 1}", "did you mean `images`"),
            ("names: a, compiler: {build: [cc, '{source}']}", "`{options}`"),
            ("names: a, offline-devices: 1, compiler: {build: []}", "not both"),
        ] {
            let error =
                yaml::from_str::<Checked>(&format!("{{library: x, {keys}}}")).err().unwrap();
            assert!(error.to_string().contains(cause), "{keys}: {error}");
        }
    }
}
