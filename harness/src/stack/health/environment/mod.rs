//! `health::environment`: the drivers that work in clvet's private surroundings also work for an
//! ordinary program, with the loader, variables, home and caches that the user has.

mod directory;
mod remedies;

use super::device::script;
use super::icd::Probed;
use super::{loader, HealthCheck, HealthChecker};
use crate::base::lines::{decisive, says_why};
use crate::base::Result;
use crate::process::protocol::Job;
use crate::process::{Setting, Transcript};
use crate::record::{Loader, Outcome, OutcomeKind, Reason, Stage, ALL_ICDS};
use crate::stack::discover::{Roster, Standing};
use remedies::Remedy;

const NAME: &str = "environment";

/// What is wrong with the machine's set-up, and what the user can do.
#[derive(Clone)]
struct Finding {
    cause: String,
    advice: String,
}

/// An ordinary program, and what it is held against.
struct Trial<'a> {
    checker: &'a HealthChecker<'a>,
    loader: &'a Loader,
    roster: &'a Roster,
    /// The ICDs that are meant for programs, and that gave clvet a device.
    working: Vec<&'a Probed>,
    job: Job,
}

impl HealthChecker<'_> {
    /// Unless it is asked for, there is no check where no registered ICD has a device.
    pub(super) fn check_environment(
        &self,
        loader: &Loader,
        roster: &Roster,
        probed: &[Probed],
        is_stack_sound: bool,
    ) -> Result<Option<HealthCheck>> {
        let is_registered =
            |icd: &&Probed| matches!(icd.standing, Standing::Loaded | Standing::Ignored);
        let working = probed.iter().filter(is_registered).filter(|icd| !icd.targets.is_empty());
        let working = Vec::from_iter(working);
        let skip = match () {
            () if working.is_empty() && !self.fails_on_environment => return Ok(None),
            () if working.is_empty() => Some("no device of this run is registered for programs"),
            // What that does to programs has its cause already.
            () if !is_stack_sound => Some("another health check failed or was skipped"),
            () => None,
        };
        let skip = skip.map(|why| Outcome::skip(why).into());
        if let Some(skip) = self.skipped(NAME, ALL_ICDS, None).or(skip) {
            return Ok(Some(HealthCheck::of(ALL_ICDS, NAME, skip)));
        }
        // A device that has to be turned on is not missed, as long as a program finds another.
        let expected = working.iter().filter(|icd| icd.setting.variables.is_empty());
        let job = Job::Ordinary {
            directory: std::env::current_dir().unwrap_or(".".into()),
            expected: expected.map(|icd| icd.member()).collect(),
            script: script("ordinary")?.into(),
        };
        let transcript = Trial { checker: self, loader, roster, working, job }.conclude()?;
        Ok(Some(HealthCheck::of(ALL_ICDS, NAME, transcript)))
    }
}

impl Trial<'_> {
    fn conclude(&self) -> Result<Transcript> {
        let mut transcript = self.run(&[]);
        if transcript.cancelled || transcript.fault.is_some() {
            return Ok(transcript);
        }
        // Each device's own check has counted its warnings.
        transcript.builds.retain(|build| !build.ok);
        let mut findings = Vec::from_iter(loader::found(&transcript).and_then(unversioned));
        if !transcript.passed() {
            findings.extend(self.explain()?);
            // Trials that were cut short prove nothing.
            transcript.cancelled = self.checker.launcher.stop.is_requested();
        }
        if !findings.is_empty() {
            let is_red = self.checker.fails_on_environment;
            transcript.outcome = outcome(&findings, transcript.outcome_with_log(), is_red);
        }
        Ok(transcript)
    }

    fn run(&self, remedies: &[&Remedy]) -> Transcript {
        let setting = Setting {
            is_ordinary: true,
            unset: vec![remedies::LOADER_OVERRIDE.into()],
            variables: remedies.iter().flat_map(|remedy| remedy.variables.clone()).collect(),
            measured_slowdown: super::pace::slowest(self.working.iter().map(|icd| &icd.setting)),
            ..Setting::default()
        };
        self.checker.perform(&setting, &self.job)
    }

    fn works_with(&self, remedies: &[&Remedy]) -> bool {
        self.run(remedies).passed()
    }

    /// By experiment: the causes are those whose remedies the program cannot do without.
    fn explain(&self) -> Result<Vec<Finding>> {
        let remedies = self.remedies()?;
        let mut needed = Vec::from_iter(&remedies);
        if let Some(alone) = remedies.iter().find(|remedy| self.works_with(&[remedy])) {
            needed = vec![alone];
        } else if self.works_with(&needed) {
            for spare in (0..needed.len()).rev() {
                let remedy = needed.remove(spare);
                if needed.len() < 2 || !self.works_with(&needed) {
                    needed.insert(spare, remedy);
                }
            }
        } else {
            return Ok(vec![Finding {
                cause: "something fails that works for clvet, which does not know why".into(),
                advice: "Run any OpenCL program as this user, and read what it prints.".into(),
            }]);
        }
        let finding = |remedy: &&Remedy| match &remedy.finding {
            Some(finding) => Ok(finding.clone()),
            None => self.spoiler(remedy, &needed),
        };
        needed.iter().map(finding).collect()
    }
}

/// clvet looks its calls up by name, so it cannot meet this fault itself.
fn unversioned(loader: &Loader) -> Option<Finding> {
    let versions = loader.missing_symbol_versions.join(", ");
    (!versions.is_empty()).then(|| Finding {
        cause: format!(
            "the loader {} lacks the symbol versions {versions}, so one that was linked against \
             another loader warns or does not start",
            loader.path
        ),
        advice: loader::PREFER_THE_DISTRIBUTIONS.into(),
    })
}

/// `seen` is how the program ended.
fn outcome(findings: &[Finding], seen: Outcome, is_red: bool) -> Outcome {
    let causes = Vec::from_iter(findings.iter().map(|finding| finding.cause.as_str()));
    let message = format!("for ordinary programs, {}", causes.join("; and "));
    let mut outcome = Outcome::fail(seen.stage.unwrap_or(Stage::Load), message);
    outcome.set_reason(Reason::SetUp);
    let advice = Vec::from_iter(findings.iter().map(|finding| finding.advice.as_str()));
    outcome.add_fact("remedy", advice.join("\n"));
    if seen.kind.is_failure() {
        outcome.add_fact("symptom", seen.headline());
    }
    if is_red {
        return Outcome { log: seen.log, ..outcome };
    }
    if let Some((_, line)) = decisive(&seen.log).filter(|_| says_why(&seen.log)) {
        outcome.add_fact("driver said", line);
    }
    Outcome { kind: OutcomeKind::Skip, ..outcome }
}
