//! The keys of a case that runs an outside program. `external/` runs it.

mod command;
mod ctest;
mod gtest;
mod pytest;

pub use command::{Command, Results};
pub use ctest::Ctest;
pub use gtest::Gtest;
pub use pytest::Pytest;

use crate::base::input::Source;
use crate::base::yaml::{Error, Node, ShortOr, Spanned};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::PathBuf;

/// The keys that name a program, for messages.
pub(super) const PROGRAM_KEYS: &str = "`command`, `pytest`, `ctest` or `gtest`";

/// Whether a case, as it is written, stands for tests that only its program can list.
pub(super) fn holds_tests(case: &Node) -> bool {
    ["pytest", "ctest", "gtest", "results"].iter().any(|key| case.get(key).is_some())
}

/// Where a program runs, and with which variables of the suite's.
#[derive(Clone)]
pub struct Surroundings {
    pub variables: Vec<(String, String)>,
    pub directory: Option<PathBuf>,
    /// The program reads which device to use, so it need not be the first.
    pub picks_device: bool,
}

/// The keys of a case that runs a program in place of steps.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct OutsideKeys {
    /// A program and its arguments, run once on each device. No shell reads them.
    command: Option<Spanned<Vec<String>>>,
    /// A pytest suite: each test that it collects becomes a case.
    pytest: Option<Spanned<pytest::PytestKeys>>,
    /// A CMake build directory: each of its CTest tests becomes a case.
    ctest: Option<Spanned<ctest::CtestKeys>>,
    /// A GoogleTest program: each of its tests becomes a case.
    gtest: Option<Spanned<gtest::GtestKeys>>,
    /// How the command tells of its tests: `tap`, `piglit` or `{junit: FILE}`.
    results: Option<Spanned<ShortOr<command::ResultFile>>>,
    /// Whether the program chooses its device by the variables that clvet sets.
    picks_device: Option<bool>,
    /// Variables for the program.
    #[serde(default)]
    env: IndexMap<Spanned<String>, String>,
    /// Where it runs, relative to the suite. By default, an empty scratch directory.
    directory: Option<String>,
    /// A regular expression that the command's output must match.
    output: Option<Spanned<String>>,
    /// A regular expression that the command's output must not match.
    no_output: Option<Spanned<String>>,
}

/// An outside program, checked and with its paths resolved.
pub enum Outside {
    Command(Command),
    Pytest(Pytest),
    Ctest(Ctest),
    Gtest(Gtest),
}

impl Outside {
    pub fn new(keys: OutsideKeys, suite: &Source) -> Result<Self, Error> {
        if let Some(name) =
            keys.env.keys().find(|name| name.is_empty() || name.contains(['=', '\0']))
        {
            return Err(name.error(format!(
                "`{}` cannot name a variable; choose a name with no `=` in it",
                name.value
            )));
        }
        let surroundings = Surroundings {
            variables: keys.env.into_iter().map(|(name, value)| (name.value, value)).collect(),
            directory: keys.directory.map(|directory| beside(suite, &directory)),
            picks_device: keys.picks_device.unwrap_or(keys.pytest.is_some()),
        };
        if keys.command.is_none() {
            if let Some(pattern) = keys.output.as_ref().or(keys.no_output.as_ref()) {
                return Err(pattern.error(
                    "only a `command` has its output matched; remove `output` and `no-output`",
                ));
            } else if let Some(results) = keys.results {
                return Err(results.error("only a `command` has `results`; remove it"));
            }
        }
        match (keys.command, keys.pytest, keys.ctest, keys.gtest) {
            (Some(arguments), None, None, None) => {
                let patterns = [keys.output, keys.no_output];
                Command::new(arguments, patterns, keys.results, surroundings, suite)
                    .map(Self::Command)
            }
            (None, Some(it), None, None) => Pytest::new(it, surroundings, suite).map(Self::Pytest),
            (None, None, Some(it), None) => Ctest::new(it, surroundings, suite).map(Self::Ctest),
            (None, None, None, Some(it)) => {
                Ok(Self::Gtest(Gtest::new(it.value, surroundings, suite)))
            }
            (None, None, None, None) => Err(Error::new(format!(
                "`env`, `directory` and `picks-device` need {PROGRAM_KEYS}; add one of those, or remove them"
            ))),
            _ => Err(Error::new(format!("the case has more than one of {PROGRAM_KEYS}; give each a case of its own"))),
        }
    }

    pub fn surroundings(&self) -> &Surroundings {
        match self {
            Self::Command(Command { surroundings, .. })
            | Self::Pytest(Pytest { surroundings, .. })
            | Self::Ctest(Ctest { surroundings, .. })
            | Self::Gtest(Gtest { surroundings, .. }) => surroundings,
        }
    }
}

/// A path as a suite means it, made absolute.
pub(super) fn beside(suite: &Source, path: &str) -> PathBuf {
    let path = match suite.beside(path) {
        Source::Disk(path) => path,
        Source::Shipped(_) => path.into(),
    };
    std::path::absolute(&path).unwrap_or(path)
}

/// An argument that starts with `./` or `../` is a path beside the suite.
fn argument(suite: &Source, text: &str) -> String {
    match text.starts_with("./") || text.starts_with("../") {
        true => beside(suite, text).display().to_string(),
        false => text.into(),
    }
}

/// A program is looked up on `PATH`, unless its name is a path.
fn program_path(suite: &Source, name: &str) -> String {
    match name.contains('/') {
        true => beside(suite, name).display().to_string(),
        false => name.into(),
    }
}
