//! Cases that run an outside program on each device: any command, or a pytest suite.

mod command;
mod pytest;

pub use command::Command;
#[cfg(any(test, fuzzing))]
pub use pytest::fuzz_reports;
pub use pytest::{Collected, Pytest, Test};

use crate::input::Source;
use crate::schedule::{Cache, Launcher, Setting, Target, Transcript};
use crate::worker::{Finding, Job};
use crate::yaml::{Error, Spanned};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The keys of a case that runs a program in place of steps.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct ProgramKeys {
    /// A program and its arguments, run once on each device. No shell reads them.
    command: Option<Spanned<Vec<String>>>,
    /// A pytest suite: each test that it collects becomes a case.
    pytest: Option<Spanned<pytest::PytestKeys>>,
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

pub enum Program {
    Command(Command),
    Pytest(Pytest),
}

impl Program {
    pub fn new(keys: ProgramKeys, suite: &Source) -> Result<Self, Error> {
        if let Some(name) =
            keys.env.keys().find(|name| name.is_empty() || name.contains(['=', '\0']))
        {
            return Err(name.error(format!("`{}` cannot name a variable", name.value)));
        }
        let place = Place {
            variables: keys.env.into_iter().map(|(name, value)| (name.value, value)).collect(),
            directory: keys.directory.map(|directory| beside(suite, &directory)),
        };
        match (keys.command, keys.pytest) {
            (Some(arguments), None) => {
                Command::new(arguments, [keys.output, keys.no_output], place, suite)
                    .map(Self::Command)
            }
            (None, Some(pytest)) => match keys.output.or(keys.no_output) {
                Some(pattern) => Err(pattern.error("only a `command` has its output matched")),
                None => Pytest::new(pytest, place, suite).map(Self::Pytest),
            },
            (Some(_), Some(pytest)) => {
                Err(pytest.error("a case has `command` or `pytest`, not both"))
            }
            (None, None) => Err(Error::new(
                "`env`, `directory`, `output` and `no-output` need `command` or `pytest`",
            )),
        }
    }
}

/// A path as a suite means it, made absolute.
fn beside(suite: &Source, path: &str) -> PathBuf {
    let path = match suite.beside(path) {
        Source::Disk(path) => path,
        Source::Shipped(_) => path.into(),
    };
    std::path::absolute(&path).unwrap_or(path)
}

/// A program is looked up on `PATH`, unless its name is a path.
fn program_path(suite: &Source, name: &str) -> String {
    match name.contains('/') {
        true => beside(suite, name).display().to_string(),
        false => name.into(),
    }
}

/// A device, and how to run a program on it.
#[derive(Clone, Copy)]
pub struct Venue<'a> {
    pub launcher: &'a Launcher,
    pub target: &'a Target,
    pub cache: &'a Path,
    pub limit: Duration,
}

/// Where a program runs, and with which variables of the suite's.
#[derive(Clone)]
struct Place {
    variables: Vec<(String, String)>,
    directory: Option<PathBuf>,
}

impl Place {
    /// Returns the program's exit status too, unless it was killed or could not start.
    fn run(&self, arguments: &[String], venue: Venue) -> (Transcript, Option<i32>) {
        let Target { setting, device, address: (platform, index), .. } = venue.target;
        let address = format!("{platform}:{index}");
        let selection = [
            ("PYOPENCL_CTX", address.clone()),
            ("PYOPENCL_TEST", address),
            ("CLVET_DEVICE", device.label.clone()),
            ("CLVET_PLATFORM_INDEX", platform.to_string()),
            ("CLVET_DEVICE_INDEX", index.to_string()),
            ("CLVET_PLATFORM_NAME", device.platform.name.clone()),
            ("CLVET_DEVICE_NAME", device.info.name.clone()),
        ];
        // The wrapper is for the process that loads the driver, which here is not the worker.
        let arguments = [&setting.wrapper, arguments].concat();
        let mut setting = Setting { wrapper: Vec::new(), ..setting.clone() };
        setting.variables.extend(selection.map(|(name, value)| (name.into(), value)));
        setting.variables.extend(self.variables.iter().cloned());
        let job = Job::Command { arguments, directory: self.directory.clone() };
        let transcript =
            venue.launcher.once(&setting, Cache::Shared(venue.cache), &job, venue.limit);
        let status = transcript.findings.iter().find_map(|finding| match finding {
            Finding::Status(status) if transcript.passed() => Some(*status),
            _ => None,
        });
        (transcript, status)
    }
}

fn last_line(output: &str) -> &str {
    output.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default()
}
