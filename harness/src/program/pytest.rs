//! `pytest:` collects a suite's tests, then runs each in a process of its own.

use super::{beside, last_line, program_path, Place, Venue};
use crate::input::{plain, Source};
use crate::record::{Outcome, OutcomeKind, Stage};
use crate::schedule::Transcript;
use crate::yaml::{Error, Spanned};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fs;

const PLUGIN: &str = include_str!("clvet_pytest.py");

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
    python: String,
    arguments: Vec<String>,
    place: Place,
}

/// One collected test.
#[derive(Clone, Serialize, Deserialize)]
pub struct Test {
    /// Such as `test_array.py::test_len[device]`: the same on every device.
    pub id: String,
    file: String,
    /// Its name within the file.
    name: String,
}

pub enum Collected {
    Test(Test),
    /// A file that could not be collected, or that skips as a whole.
    Settled(String, Box<Outcome>),
}

/// A line from the plugin.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Report {
    Test(Test),
    File { id: String, result: Said },
    Result(Said),
    Finished {},
}

/// What pytest said of a test, or of one phase of it.
#[derive(Deserialize)]
struct Said {
    verdict: UpstreamVerdict,
    message: String,
    details: String,
}

/// In order of precedence among a test's phases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum UpstreamVerdict {
    Passed,
    Xpassed,
    Skipped,
    Xfailed,
    Failed,
}

impl Said {
    fn outcome(&self) -> Outcome {
        match self.verdict {
            UpstreamVerdict::Passed | UpstreamVerdict::Xpassed => Outcome::pass(),
            UpstreamVerdict::Skipped => Outcome::skip(&self.message),
            UpstreamVerdict::Xfailed => Outcome {
                upstream_xfail: Some(self.message.clone()),
                ..Outcome::fail(
                    Stage::Command,
                    format!("upstream expects a failure: {}", self.message),
                )
            },
            UpstreamVerdict::Failed => Outcome::fail(Stage::Command, &self.message),
        }
    }
}

impl Pytest {
    pub(super) fn new(
        keys: Spanned<PytestKeys>,
        mut place: Place,
        suite: &Source,
    ) -> Result<Self, Error> {
        if keys.args.is_empty() {
            return Err(keys.error("`args` must say which tests to collect"));
        }
        let names_modules = keys.args.iter().any(|argument| argument == "--pyargs");
        let mut arguments = keys.args.clone();
        for index in 0..arguments.len() {
            let is_expression = index > 0 && ["-k", "-m"].contains(&arguments[index - 1].as_str());
            let file = arguments[index].split("::").next().unwrap_or_default();
            let is_path = !file.is_empty() && beside(suite, file).exists();
            if is_path && !is_expression && !names_modules && place.directory.is_none() {
                arguments[index] = beside(suite, &arguments[index]).display().to_string();
            }
        }
        // Source trees are often not to be written, and pyopencl hides compiler warnings.
        let defaults = ["PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "PYOPENCL_COMPILER_OUTPUT"];
        place.variables.splice(0..0, defaults.map(|name| (name.into(), "1".into())));
        let python = program_path(suite, keys.python.as_deref().unwrap_or("python3"));
        Ok(Self { python, arguments, place })
    }

    /// The error is the transcript of a collection that broke off or found nothing.
    pub fn collect(&self, venue: Venue) -> Result<Vec<Collected>, Box<Transcript>> {
        let (mut transcript, reports) = self.invoke(None, venue);
        let mut collected = Vec::new();
        for report in reports {
            match report {
                Report::Test(test) => collected.push(Collected::Test(test)),
                Report::File { id, result } => {
                    let outcome = Outcome { log: result.details.clone(), ..result.outcome() };
                    collected.push(Collected::Settled(id, Box::new(outcome)));
                }
                _ => {}
            }
        }
        if transcript.passed() && collected.is_empty() {
            transcript.outcome = Outcome::fail(Stage::Command, "pytest collected no test");
        }
        match transcript.passed() {
            true => Ok(collected),
            false => Err(Box::new(transcript)),
        }
    }

    pub fn run(&self, test: &Test, venue: Venue) -> Transcript {
        let (mut transcript, reports) = self.invoke(Some(test), venue);
        if !transcript.passed() {
            return transcript;
        }
        let results = reports.into_iter().filter_map(|report| match report {
            Report::Result(result) | Report::File { result, .. } => Some(result),
            _ => None,
        });
        let Some(decisive) = results.rev().max_by_key(|result| result.verdict) else {
            transcript.outcome =
                Outcome::fail(Stage::Command, "pytest did not run the test that it had collected");
            return transcript;
        };
        if decisive.verdict == UpstreamVerdict::Xpassed {
            transcript
                .notes
                .push(format!("passed, though upstream expects a failure: {}", decisive.message));
        }
        transcript.outcome = decisive.outcome();
        transcript
    }

    /// The transcript passes where pytest ran to its end, and its status agrees with its reports.
    fn invoke(&self, test: Option<&Test>, venue: Venue) -> (Transcript, Vec<Report>) {
        self.try_invoke(test, venue).unwrap_or_else(|error| {
            (Transcript::of_fault(format!("cannot prepare pytest: {}", plain(&error))), Vec::new())
        })
    }

    fn try_invoke(
        &self,
        test: Option<&Test>,
        venue: Venue,
    ) -> std::io::Result<(Transcript, Vec<Report>)> {
        let folder = venue.launcher.directory("pytest-")?;
        let (plugin, report_file) = (folder.join("clvet_pytest.py"), folder.join("reports.jsonl"));
        fs::write(&plugin, PLUGIN)?;
        let ours = [
            plugin.display().to_string(),
            report_file.display().to_string(),
            serde_json::to_string(&test)?,
        ];
        let arguments = [std::slice::from_ref(&self.python), &ours, &self.arguments].concat();
        let (mut transcript, status) = self.place.run(&arguments, venue);
        let lines = fs::read_to_string(&report_file).unwrap_or_default();
        fs::remove_dir_all(folder).ok();
        let reports = reports_in(&lines);
        if let Some(outcome) =
            status.and_then(|status| bad_end(status, &reports, &transcript.output))
        {
            transcript.outcome = outcome;
        }
        Ok((transcript, reports))
    }
}

fn reports_in(lines: &str) -> Vec<Report> {
    lines.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[cfg(any(test, fuzzing))]
pub fn fuzz_reports(lines: &str) -> bool {
    let reports = reports_in(lines);
    for report in &reports {
        if let Report::Result(result) | Report::File { result, .. } = report {
            result.outcome();
        }
    }
    bad_end(1, &reports, lines).is_none()
}

fn bad_end(status: i32, reports: &[Report], output: &str) -> Option<Outcome> {
    const NOTHING_COLLECTED: i32 = 5;
    let finished = reports.iter().any(|report| matches!(report, Report::Finished {}));
    let failed = reports.iter().any(|report| match report {
        Report::Result(result) | Report::File { result, .. } => {
            result.verdict == UpstreamVerdict::Failed
        }
        _ => false,
    });
    if finished && (failed || status == 0 || status == NOTHING_COLLECTED) {
        return None;
    }
    // A process that ends in the middle of its tests has crashed, whatever its status.
    let kind = if finished || reports.is_empty() { OutcomeKind::Fail } else { OutcomeKind::Crash };
    let reason =
        output.lines().rfind(|line| line.starts_with("ERROR: ")).unwrap_or(last_line(output));
    Some(Outcome::new(
        kind,
        Some(Stage::Command),
        format!("pytest ended with status {status}: {reason}"),
    ))
}
