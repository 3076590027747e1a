//! `pytest:` is a pytest suite.

use super::{argument, beside, program_path, Surroundings};
use crate::base::input::Source;
use crate::base::yaml::{Error, Spanned};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::PathBuf;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PytestKeys {
    /// The interpreter; `python3` by default.
    python: Option<String>,
    /// pytest's arguments. Paths are relative to the suite.
    args: Vec<String>,
}

#[derive(Clone)]
pub struct Pytest {
    pub python: String,
    pub arguments: Vec<String>,
    /// The folder that pytest's arguments are relative to, unless that is where it runs.
    pub base: Option<PathBuf>,
    pub surroundings: Surroundings,
}

impl Pytest {
    pub(super) fn new(
        keys: Spanned<PytestKeys>,
        mut surroundings: Surroundings,
        suite: &Source,
    ) -> Result<Self, Error> {
        if keys.args.is_empty() {
            return Err(keys.error("`args` does not say which tests to collect; name a file, a directory or `--pyargs MODULE`"));
        }
        let is_beside = surroundings.directory.is_none() && matches!(suite, Source::Disk(_));
        let base = is_beside.then(|| beside(suite, "."));
        let resolved = |text: &String| if is_beside { argument(suite, text) } else { text.clone() };
        let arguments = keys.args.iter().map(resolved).collect();
        // Source trees are often not to be written, and pyopencl hides compiler warnings.
        let defaults = ["PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "PYOPENCL_COMPILER_OUTPUT"];
        surroundings.variables.splice(0..0, defaults.map(|name| (name.into(), "1".into())));
        // A set of parameters then has the same order in every process.
        surroundings.variables.insert(0, ("PYTHONHASHSEED".into(), "0".into()));
        let python = program_path(suite, keys.python.as_deref().unwrap_or("python3"));
        Ok(Self { python, arguments, base, surroundings })
    }
}
