//! `ctest:` is the tests of a CMake build directory.

use super::{beside, Surroundings};
use crate::base::input::Source;
use crate::base::yaml::{Error, Spanned};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::PathBuf;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CtestKeys {
    /// The build directory, relative to the suite.
    directory: String,
    /// ctest's options that choose tests, such as `-L` or `-E`.
    #[serde(default)]
    args: Vec<String>,
    /// The configuration, as for `ctest -C`.
    config: Option<String>,
}

pub struct Ctest {
    pub build: PathBuf,
    pub selection: Vec<String>,
    pub config: Option<String>,
    pub surroundings: Surroundings,
}

/// Each takes a value. Any other option would act on the listing alone.
const SELECTING_OPTIONS: [&str; 9] = [
    "-R",
    "-E",
    "-L",
    "-LE",
    "-I",
    "--tests-regex",
    "--exclude-regex",
    "--label-regex",
    "--label-exclude",
];

impl Ctest {
    pub(super) fn new(
        keys: Spanned<CtestKeys>,
        surroundings: Surroundings,
        suite: &Source,
    ) -> Result<Self, Error> {
        if surroundings.directory.is_some() {
            return Err(
                keys.error("CTest gives each test its directory; remove the case's `directory`")
            );
        }
        let selects = |pair: &&[String]| pair.len() == 2 && SELECTING_OPTIONS.contains(&&*pair[0]);
        if let Some(stray) = keys.args.chunks(2).find(|pair| !selects(pair)) {
            let (stray, known) = (&stray[0], SELECTING_OPTIONS.join(", "));
            return Err(keys.error(format!(
                "`{stray}` does not choose tests; `args` takes {known}, each before its value"
            )));
        }
        let CtestKeys { directory, args, config } = keys.value;
        Ok(Self { build: beside(suite, &directory), selection: args, config, surroundings })
    }
}
