//! Causes from any build or test log. Each failed test becomes the outcome of an outside program,
//! and from there on is grouped and explained as in a run.

mod input;
mod marks;
mod passage;
mod reader;
mod sightings;
mod surroundings;
mod unwrap;

use super::signatures::Implementation;
use super::{outline, recognise, suspects, wanted, Signatures};
use crate::base::lines::{self, Weight};
use crate::record::{Blame, Cause, OutcomeKind, Package, Reason, Speaker, Suspect, Thread};
use crate::stack::packages::Packages;
use reader::Reader;
use serde::Serialize;
use sightings::{Sighting, Sightings};
use std::io::{self, Read};
use surroundings::Surroundings;

/// What `--format json` prints: a field may be added, never renamed or removed.
#[derive(Debug, Serialize)]
pub struct LogDiagnosis {
    pub format: &'static str,
    pub version: u32,
    pub lines: u64,
    /// Whether a runner or the job says that it passed.
    pub has_pass: bool,
    /// The one that took down the most tests first.
    pub causes: Vec<LogCause>,
    /// Failures past the most causes that are kept.
    pub left_out: usize,
    pub warnings: Vec<LogWarning>,
    /// Those of the stack that the log lists.
    pub packages: Vec<Package>,
}

#[derive(Debug, Default, Serialize)]
pub struct LogCause {
    #[serde(flatten)]
    pub cause: Cause,
    /// The number of the decisive line, or else of the one that says that something failed.
    pub line: u64,
    /// 0 where the log names no test.
    pub tests: usize,
    pub examples: Vec<String>,
    pub driver: Option<String>,
    pub platform: Option<String>,
    pub device: Option<String>,
    pub signal: Option<String>,
    pub backtrace: Vec<Thread>,
    /// The telling lines around the decisive one.
    pub excerpt: Vec<String>,
}

/// A compiler's warning that a signature explains.
#[derive(Debug, Serialize)]
pub struct LogWarning {
    pub text: String,
    pub line: u64,
    pub times: usize,
    pub advice: Vec<String>,
}

/// `packages` is [`Packages::none`] unless the log is this machine's.
pub fn diagnose(
    log: impl Read,
    signatures: &Signatures,
    packages: &Packages,
) -> io::Result<LogDiagnosis> {
    let mut reader = Reader::new(signatures);
    let lines = input::each_line(log, |line| reader.take(line))?;
    let (seen, first_failure) = reader.finish();
    let Reader { surroundings, has_passed, .. } = reader;
    let sightings = regroup(seen, &surroundings);
    let explain = |sighting| explain(sighting, &surroundings, signatures, packages);
    let mut causes: Vec<LogCause> = sightings.by_key.into_values().map(explain).collect();
    causes.sort_by_key(|cause| (std::cmp::Reverse(cause.tests), cause.line));
    if let Some((line, text)) = first_failure.filter(|_| causes.is_empty()) {
        causes.push(unexplained(line, &text));
    }
    Ok(LogDiagnosis {
        format: "clvet-diagnosis",
        version: 1,
        lines,
        has_pass: has_passed,
        causes,
        left_out: sightings.left_out,
        packages: surroundings.packages().collect(),
        warnings: surroundings.warnings.into_values().collect(),
    })
}

/// Only the whole log tells whose a failure is that names no driver.
fn regroup(seen: Sightings, surroundings: &Surroundings) -> Sightings {
    let mut sightings = Sightings { left_out: seen.left_out, ..Sightings::default() };
    let has_opencl = surroundings.mentions_opencl || surroundings.packages().next().is_some();
    for mut sighting in seen.by_key.into_values() {
        if let Some(icd) = surroundings.only_driver().filter(|_| sighting.result.device.is_empty())
        {
            sighting.result.device = icd.into();
        }
        // That a test failed is not enough: an excerpt may just not mention OpenCL.
        let said = sighting.failure().evidence.and_then(|line| lines::decisive(&line));
        let says_why = sighting.result.outcome.kind == OutcomeKind::Fail
            && said.is_some_and(|(weight, _)| weight >= Weight::Error);
        if !has_opencl && says_why && sighting.reason == Some(Reason::NoEvidence) {
            sighting.reason = Some(Reason::NotOpenCl);
        }
        sightings.add(sighting);
    }
    sightings
}

fn explain(
    sighting: Sighting,
    surroundings: &Surroundings,
    signatures: &Signatures,
    packages: &Packages,
) -> LogCause {
    let (failure, outcome) = (sighting.failure(), &sighting.result.outcome);
    let mut cause = outline(&failure, sighting.reason);
    let driver = signatures.implementations().find(|it| it.icd == sighting.result.device.as_str());
    // Advice on a run's files and options is of no use here.
    cause.advice.clear();
    let is_suspect = sighting.reason.is_none();
    let wanted = wanted::in_log(failure.evidence.as_deref().unwrap_or_default());
    if is_suspect && suspects::add_files(&mut cause, &wanted, packages) {
        (cause.recognised, cause.blame) = (true, Blame::Stack);
    }
    let file_at_fault = recognise(&mut cause, &failure, signatures);
    if let Some(file) = wanted.first().filter(|_| is_suspect && cause.packages.is_empty()) {
        cause.facts.entry("missing".into()).or_insert(file.text().into());
    }
    let is_suspect = cause.blame == Blame::Stack || is_suspect && cause.blame.is_unknown();
    if let Some(file) = file_at_fault {
        // Its package is the one to file against, and a log does not say which that is.
        suspects::add_owners(&mut cause, &file, packages);
        cause.facts.insert("file at fault".into(), file);
    } else if is_suspect {
        driver
            .into_iter()
            .for_each(|driver| name_package(&mut cause, driver, surroundings, packages));
        let installed =
            surroundings.installed().into_iter().filter_map(|it| surroundings.package_of(it));
        let installed: indexmap::IndexSet<String> = installed.map(|package| package.name).collect();
        if installed.len() > usize::from(driver.is_some()) {
            cause.facts.insert("ICDs".into(), Vec::from_iter(installed).join(", "));
        }
        let open = "Either the driver or the program is at fault. The log does not tell which.";
        if cause.likely.is_none() {
            cause.likely = Some(open.into());
            cause.advice.push(
                "Run `clvet doctor` on that machine, or the same tests on a second driver.".into(),
            );
        }
    }
    LogCause {
        line: sighting.line,
        tests: sighting.tests,
        driver: driver.filter(|_| is_suspect).map(|driver| driver.name.clone()),
        signal: outcome.signal.clone(),
        backtrace: outcome.backtrace.clone(),
        cause,
        examples: sighting.examples,
        platform: sighting.place.platform,
        device: sighting.place.device,
        excerpt: sighting.excerpt,
    }
}

fn name_package(
    cause: &mut Cause,
    driver: &Implementation,
    surroundings: &Surroundings,
    packages: &Packages,
) {
    let listed = surroundings.package_of(driver).map(|package| (package, "the log lists it"));
    let here = || {
        Some((driver.packages.iter().find_map(|name| packages.installed(name))?, "installed here"))
    };
    if let Some((package, source)) = listed.or_else(here) {
        suspects::add_suspect(
            cause,
            Suspect { package, role: format!("has the driver {}; {source}", driver.name) },
        );
    }
}

fn unexplained(line: u64, text: &str) -> LogCause {
    let cause = Cause {
        key: "suite|command|fail|".into(),
        title: "something failed, and the log does not say why".into(),
        reason: Some(Reason::NoEvidence),
        evidence: Some(lines::tidy(text)),
        speaker: Speaker::Program,
        likely: super::blame::explanation(Reason::NoEvidence).map(|(likely, _)| likely.into()),
        ..Cause::default()
    };
    LogCause { cause, line, ..LogCause::default() }
}

#[cfg(test)]
mod tests;
