//! What clvet knows about each driver, the variants that it can run a device as, and its targets.

use super::hardware::Hardware;
use super::targets::{Checked, TargetGroup};
use super::variant::{Pattern, Variant};
use crate::base::input::Source;
use crate::base::yaml::{self, FileError, FormatVersion, OneOrMany};
use crate::base::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use wildmatch::WildMatch;

/// A file of driver facts, variants and targets.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DriversFile {
    #[serde(rename = "version")]
    _version: FormatVersion,
    #[serde(default)]
    drivers: Vec<Driver>,
    #[serde(default)]
    variants: Vec<Variant>,
    #[serde(default)]
    targets: Vec<Checked>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Driver {
    /// Globs of the file name of its library.
    library: OneOrMany<String>,
    /// Its platform's name, for when another library stands in front of it.
    platform: Option<String>,
    /// The variables that say where it caches kernels.
    caches: Vec<String>,
    /// It runs on the CPU, so having no device means that it is broken.
    pub cpu: bool,
    /// The hardware that it drives.
    pub hardware: Option<Hardware>,
    /// The variables that turn on a device, where it shows none and the user has not set them.
    pub opt_in: BTreeMap<String, String>,
    /// The variables that make it say why it fails.
    pub debug: BTreeMap<String, String>,
    /// Compiling in one process makes the same build cheap in another.
    pub shares_builds: bool,
    /// A regex. Its match in the output of a failed case is a report of undefined behaviour in the kernel.
    pub reports_undefined: Option<Pattern>,
    /// For one that installs no .icd file: a name for `--icd`, and where its library may lie.
    unregistered: BTreeMap<String, Vec<String>>,
}

#[derive(Default)]
pub struct Drivers {
    drivers: Vec<Driver>,
    variants: Vec<Variant>,
    targets: Vec<TargetGroup>,
}

impl Drivers {
    /// The user's files come first, so that their entries win over the shipped ones.
    pub fn load(sources: &[Source]) -> Result<Self, FileError> {
        let mut all = Self::default();
        for source in sources.iter().chain(&Source::shipped("drivers")) {
            let file = source.load::<DriversFile>()?;
            all.drivers.extend(file.drivers);
            all.variants.extend(file.variants);
            all.targets.extend(file.targets.into_iter().map(|checked| checked.0));
        }
        Ok(all)
    }

    /// Every driver's, since one library may load another.
    pub fn cache_variables(&self) -> Vec<String> {
        let known = self.drivers.iter().flat_map(|driver| driver.caches.iter().cloned());
        known.chain(["XDG_CACHE_HOME".into()]).collect()
    }

    pub fn of(&self, library: &str, platform: Option<&str>) -> Driver {
        let matches = |driver: &&Driver| {
            is_among(library, &driver.library)
                || platform.is_some() && driver.platform.as_deref() == platform
        };
        self.drivers.iter().find(matches).cloned().unwrap_or_default()
    }

    pub fn targets(&self, library: &str) -> Vec<&TargetGroup> {
        self.targets.iter().filter(|group| is_among(library, &group.library)).collect()
    }

    /// The installed library of a driver that registers none.
    pub fn unregistered(&self, name: &str) -> Option<&str> {
        let places = self.drivers.iter().filter_map(|driver| driver.unregistered.get(name));
        places.flatten().map(String::as_str).find(|place| Path::new(place).exists())
    }

    /// The variants that `--variant` names, each once.
    pub fn variants(&self, names: &[String]) -> Result<Vec<Variant>> {
        let find = |name: &String| {
            let variant = self.variants.iter().find(|variant| variant.name() == name);
            let known = self.variants.iter().map(Variant::name);
            variant
                .ok_or_else(|| Error::Usage(yaml::unknown("variant", name, known)))?
                .usable()
                .cloned()
        };
        names.iter().collect::<indexmap::IndexSet<_>>().into_iter().map(find).collect()
    }
}

fn is_among(library: &str, globs: &[String]) -> bool {
    let file_name = library.rsplit('/').next().unwrap_or_default();
    globs.iter().any(|glob| WildMatch::new(glob).matches(file_name))
}
