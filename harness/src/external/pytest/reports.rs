//! What the plugin writes, and the outcomes that follow from it.

use crate::external::failures::{all_of, crash, expected_upstream, fail, unexpected_pass_note};
use crate::external::{last_line, TestResult};
use crate::process::{BuildLog, Transcript};
use crate::record::Outcome;
use serde::Deserialize;
use serde_json::Value;

const TESTS_FAILED: i32 = 1;
const NOTHING_COLLECTED: i32 = 5;

/// A line from the plugin.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Report {
    Test(Value),
    File { id: String, result: Said },
    Note(String),
    Start(usize),
    Result(Said),
    BuildLog(String),
    Done {},
    Aborted(String),
    Finished {},
}

/// What pytest said of a collector, or of a phase or subtest of a test.
#[derive(Deserialize)]
pub struct Said {
    verdict: UpstreamVerdict,
    message: String,
    pub details: String,
    subtest: Option<String>,
}

/// In order of precedence among a test's phases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum UpstreamVerdict {
    /// It failed, and a plugin runs it again.
    Rerun,
    Passed,
    Xpassed,
    Skipped,
    Xfailed,
    /// So is any word that a plugin makes up.
    #[serde(other)]
    Failed,
}

impl Said {
    pub fn outcome(&self) -> Outcome {
        match self.verdict {
            UpstreamVerdict::Passed | UpstreamVerdict::Xpassed => Outcome::pass(),
            UpstreamVerdict::Skipped => Outcome::skip(&self.message),
            UpstreamVerdict::Xfailed => expected_upstream(&self.message),
            UpstreamVerdict::Failed | UpstreamVerdict::Rerun => match &self.subtest {
                Some(subtest) => fail(format!("{}\nin the subtest {subtest}", self.message)),
                None => fail(&self.message),
            },
        }
    }
}

/// One test, from its set-up to its teardown.
#[derive(Default)]
pub struct Ran {
    pub place: usize,
    pub is_done: bool,
    said: Vec<Said>,
    build_logs: Vec<String>,
}

impl Ran {
    /// `process` has failed where pytest came to a bad end, which is then a failure of the test too.
    pub fn result(self, mut process: Transcript) -> TestResult {
        use UpstreamVerdict::{Failed, Passed, Rerun, Xpassed};
        let with = |verdict| self.said.iter().filter(move |said| said.verdict == verdict);
        let end = Some(process.outcome.clone()).filter(|end| end.kind.is_failure());
        let (subtests, own): (Vec<&Said>, Vec<&Said>) =
            self.said.iter().partition(|said| said.subtest.is_some());
        let decisive = own.into_iter().rev().max_by_key(|said| said.verdict);
        let decisive = decisive.filter(|said| said.verdict != Rerun);
        process.outcome = all_of(end.into_iter().chain(with(Failed).map(Said::outcome)))
            .or(decisive.map(Said::outcome))
            .unwrap_or_else(|| fail("pytest did not run the test that it had collected"));
        let surprise = decisive.filter(|said| said.verdict == Xpassed);
        process.notes.extend(surprise.map(|said| unexpected_pass_note(&said.message)));
        for said in subtests.iter().filter(|said| ![Passed, Failed].contains(&said.verdict)) {
            let subtest = said.subtest.as_deref().unwrap_or_default();
            process.notes.push(format!("the subtest {subtest} does not count: {}", said.message));
        }
        let retried = with(Rerun).map(|it| Outcome { log: it.details.clone(), ..it.outcome() });
        let retried = retried.collect();
        process.builds.extend(self.build_logs.into_iter().map(|log| BuildLog {
            log,
            ok: true,
            digest: None,
        }));
        TestResult { test: None, transcript: process, retried }
    }
}

/// All that one pytest process reported.
#[derive(Default)]
pub struct Session {
    pub items: Vec<Value>,
    /// The files and classes that fail or skip as they are collected.
    pub settled: Vec<(String, Said)>,
    pub notes: Vec<String>,
    pub ran: Vec<Ran>,
    aborted: Option<String>,
    has_begun: bool,
    has_finished: bool,
}

impl Session {
    pub fn read(lines: &str) -> Self {
        let mut session = Self::default();
        for report in lines.lines().filter_map(|line| serde_json::from_slice(line.as_bytes()).ok())
        {
            session.has_begun = true;
            match (report, session.ran.last_mut()) {
                (Report::Test(item), _) => session.items.push(item),
                (Report::File { id, result }, _) => session.settled.push((id, result)),
                (Report::Note(note), _) => session.notes.push(note),
                (Report::Start(place), _) => session.ran.push(Ran { place, ..Ran::default() }),
                (Report::Result(said), Some(ran)) => ran.said.push(said),
                (Report::BuildLog(log), Some(ran)) => ran.build_logs.push(log),
                (Report::Done {}, Some(ran)) => ran.is_done = true,
                (Report::Aborted(why), _) => session.aborted = session.aborted.or(Some(why)),
                (Report::Finished {}, _) => session.has_finished = true,
                (_, None) => {}
            }
        }
        session
    }

    /// Where the exit status, or the way to it, says more than the results do.
    pub fn bad_end(&self, status: i32, output: &str) -> Option<Outcome> {
        let of_tests = self.ran.iter().flat_map(|ran| &ran.said);
        let mut said = of_tests.chain(self.settled.iter().map(|(_, said)| said));
        let has_failed = said.any(|said| said.verdict == UpstreamVerdict::Failed);
        let error = output.lines().rfind(|line| line.starts_with("ERROR: "));
        // pytest calls it a usage error when the one file that it is given does not load.
        let never_loaded = self.ran.iter().any(|ran| !ran.is_done && !ran.said.is_empty());
        let agrees = [0, NOTHING_COLLECTED].contains(&status)
            || has_failed && status == TESTS_FAILED
            || never_loaded && error.is_some();
        if self.has_finished && self.aborted.is_none() && agrees {
            return None;
        }
        let reason = self.aborted.as_deref().or(error).unwrap_or(last_line(output));
        let message = format!("pytest ended with status {status}: {reason}");
        // A process that ends in the middle of its tests has crashed, whatever its status.
        Some(if self.has_finished || !self.has_begun { fail(message) } else { crash(message) })
    }
}

#[cfg(any(test, fuzzing))]
pub fn fuzz_reports(lines: &str) -> bool {
    let session = Session::read(lines);
    let is_sound = session.bad_end(TESTS_FAILED, lines).is_none();
    session.settled.iter().for_each(|(_, said)| drop(said.outcome()));
    session.ran.into_iter().for_each(|ran| drop(ran.result(Outcome::pass().into())));
    is_sound
}
