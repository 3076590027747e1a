//! What clvet knows about each driver.

use crate::input::Source;
use crate::yaml::{FileError, FormatVersion, OneOrMany};
use serde::Deserialize;
use std::collections::BTreeMap;
use wildmatch::WildMatch;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DriversFile {
    #[serde(rename = "version")]
    _version: FormatVersion,
    #[serde(default)]
    drivers: Vec<Driver>,
}

#[derive(Clone, Default, Deserialize)]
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
    /// The variables that turn on a device, where it shows none and the user has not set them.
    pub opt_in: BTreeMap<String, String>,
    /// Compiling in one process makes the same build cheap in another.
    pub shares_builds: bool,
}

pub struct Drivers(Vec<Driver>);

impl Drivers {
    /// The user's files come first, so that their entries win over the shipped ones.
    pub fn load(sources: &[Source]) -> Result<Self, FileError> {
        let mut drivers = Vec::new();
        for source in sources.iter().chain(&Source::shipped("drivers")) {
            drivers.extend(source.load::<DriversFile>()?.drivers);
        }
        Ok(Self(drivers))
    }

    /// Every driver's, since one library may load another.
    pub fn cache_variables(&self) -> Vec<String> {
        let known = self.0.iter().flat_map(|driver| driver.caches.iter().cloned());
        known.chain(["XDG_CACHE_HOME".into()]).collect()
    }

    pub fn of(&self, library: &str, platform: Option<&str>) -> Driver {
        let file_name = library.rsplit('/').next().unwrap_or_default();
        let matches = |driver: &&Driver| {
            driver.library.iter().any(|glob| WildMatch::new(glob).matches(file_name))
                || platform.is_some() && driver.platform.as_deref() == platform
        };
        self.0.iter().find(matches).cloned().unwrap_or_default()
    }
}
