//! What every report says of a cause and of a result, as labelled rows of plain text.

use super::columns::Columns;
use super::findings::Finding;
use super::text::{count, first_line, printable, shell_line, shorten, some_of};
use crate::base::lines;
use crate::record::{
    AppliedRule, Blame, CaseResult, Cause, Difference, Frame, Mismatch, Outcome, OutcomeKind,
    Package, Record, Run, Speaker, Stage, Thread, Verdict, RERUN_OUT,
};

pub const EVIDENCE: &str = "driver said";
pub const PROGRAM_EVIDENCE: &str = "program said";
pub const FRAMES: &str = "frames";
pub const RERUN: &str = "rerun";
/// Those of `Run::rerun_options` that `doctor` takes too. Each has one value.
const DOCTOR_OPTIONS: [&str; 3] = ["--drivers", "--rules", "--timeout"];
const MAX_ROW_BYTES: usize = 3000;
const QUOTED: &str = "[the decisive line]";
const LOG_LINES: usize = 12;
const FRAMES_OF_CRASH: usize = 10;
const FRAMES_OF_THREAD: usize = 5;

#[derive(Debug, Default, serde::Serialize)]
pub struct Rows(pub Vec<(String, String)>);

impl Rows {
    /// Adds a row, unless it has nothing to say.
    pub fn add(&mut self, label: &str, text: impl AsRef<str>) {
        let text = text.as_ref().trim_end();
        if !text.is_empty() {
            self.0.push((label.into(), printable(&shorten(text, MAX_ROW_BYTES)).into()));
        }
    }

    /// The rows with their texts aligned.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (label, text) in &self.0 {
            let mut label = format!("{label}:");
            for line in text.lines() {
                lines.push(format!("{:12} {line}", std::mem::take(&mut label)));
            }
        }
        lines
    }

    pub fn text(&self) -> String {
        self.lines().join("\n")
    }

    pub(super) fn add_diagnosis(&mut self, cause: &Cause) {
        let label = if cause.speaker == Speaker::Driver { EVIDENCE } else { PROGRAM_EVIDENCE };
        self.add(label, cause.evidence.as_deref().unwrap_or_default());
        self.add("likely", cause.likely.as_deref().unwrap_or_default());
        cause.advice.iter().for_each(|advice| self.add("try", advice));
        if let Some(culprit) = cause.culprit() {
            let proviso =
                if cause.blame == Blame::Stack { "" } else { ", if a second driver does better" };
            self.add("file against", format!("{}{proviso}", culprit.name));
        }
        for suspect in &cause.packages {
            self.add("package", format!("{} ({})", package(&suspect.package), suspect.role));
        }
        cause.facts.iter().for_each(|(name, fact)| self.add(name, fact));
    }

    pub(super) fn add_backtrace(&mut self, threads: &[Thread]) {
        let describe = |frame: &Frame| match &frame.package {
            Some(owner) => format!("{frame} ({})", package(owner)),
            None => frame.to_string(),
        };
        for thread in threads {
            let (label, most) = match thread.state.is_empty() {
                true => (FRAMES, FRAMES_OF_CRASH),
                false => ("thread", FRAMES_OF_THREAD),
            };
            // Of the runtime's frames above the top one, the last says what was asked of it.
            let top = thread.frames.iter().position(|frame| Some(frame) == thread.top());
            let frames = thread.frames.iter().enumerate().skip(top.unwrap_or(0).saturating_sub(1));
            let frames = frames
                .take(most)
                .map(|(depth, frame)| format!("#{depth} {}", shorten(&describe(frame), 250)));
            let state = Some(thread.state.clone()).filter(|state| !state.is_empty());
            self.add(label, Vec::from_iter(state.into_iter().chain(frames)).join("\n"));
        }
    }

    fn add_stage(&mut self, outcome: &Outcome) {
        let stage = outcome.stage.map(|stage| stage.name());
        self.add(
            "stage",
            Vec::from_iter(stage.into_iter().chain(outcome.signal.as_deref())).join(", "),
        );
    }

    fn add_mismatch(&mut self, mismatch: &Mismatch) {
        let Mismatch { subject, tolerance, differing, total, first, worst, .. } = mismatch;
        let summary =
            format!("{subject}: {differing} of {total} elements differ (tolerance: {tolerance})");
        self.add("mismatch", summary);
        self.add("first", difference(first));
        self.add("worst", difference(worst));
    }

    /// The failures besides the one that decides the verdict, and what the rules say of them all.
    fn add_other_failures(&mut self, result: &CaseResult) {
        let outcome = result.failure().unwrap_or(&result.outcome);
        let (known, new): (Vec<_>, Vec<_>) =
            outcome.further.iter().partition(|it| it.covered_by.is_some());
        self.add("also failed", some_of(new.into_iter().map(failure_line), 8).join("\n"));
        for applied in result.rules() {
            let covered =
                known.iter().filter(|it| it.covered_by.as_ref() == Some(&applied.origin)).count();
            if covered > 0 {
                self.add(
                    "known",
                    format!("{}: {}", count(covered, "further failure"), rule(applied)),
                );
            }
        }
        for related in &result.related_rules {
            match &related.fixed_in {
                Some(version) => self
                    .add("regression", format!("this was fixed in {version}: {}", rule(related))),
                None => self.add("hint", rule(related)),
            }
        }
        if outcome.unchecked > 0 {
            self.add(
                "not checked",
                format!("about {} could not be made", count(outcome.unchecked, "check")),
            );
        }
    }

    fn add_attempts(&mut self, result: &CaseResult) {
        let earlier = result.earlier_attempts.iter().map(|a| (&a.outcome, a.batched));
        let last = (!result.earlier_attempts.is_empty()).then_some((&result.outcome, false));
        for (number, (outcome, batched)) in (1..).zip(earlier.chain(last)) {
            let place = if batched { " in a batch" } else { "" };
            let text = format!("{}{place}: {}", outcome.kind, first_line(&outcome.message));
            self.add(&format!("attempt {number}"), text.trim_end_matches(": "));
        }
    }

    /// The diagnosis of a finding, then the details of its first result, then its other cases.
    pub fn of_finding(record: &Record, columns: &Columns, finding: &Finding) -> Self {
        let (mut rows, example) = (Self::default(), finding.example());
        let failure = example.failure().unwrap_or(&example.outcome);
        let evidence = finding.cause.evidence.as_deref().map(str::trim).filter(|e| !e.is_empty());
        rows.add_stage(failure);
        rows.add_diagnosis(&finding.cause);
        let origin = example.origin.as_ref().map(|at| format!(" ({at})")).unwrap_or_default();
        rows.add("case", format!("{} on {}{origin}", example.case, columns.name(example)));
        let message = failure.message.lines().filter(|line| *line != finding.cause.title);
        rows.add("message", some_of(message, 12).join("\n"));
        failure.mismatch.iter().for_each(|mismatch| rows.add_mismatch(mismatch));
        let is_outside = failure.stage == Some(Stage::Command);
        if (evidence.is_none() || is_outside) && failure.mismatch.is_none() {
            // A compiler's first words count, and a program's last.
            let from_start = failure.kind == OutcomeKind::BuildError;
            rows.add("log", excerpt(failure.log_of(failure), evidence, from_start, LOG_LINES));
        }
        rows.add_backtrace(&failure.backtrace);
        rows.add_other_failures(example);
        rows.add_attempts(example);
        if let Some(evidence) = evidence {
            rows.say_once(&printable(evidence));
        }
        let others = finding.results[1..].iter();
        let others = others.map(|result| format!("{} on {}", result.case, columns.name(result)));
        rows.add("also", some_of(others, 8).join("\n"));
        rows.add(RERUN, rerun_command(&record.runs[example.run], example));
        rows
    }

    /// Takes out the lines of the outcome that only repeat the decisive line.
    fn say_once(&mut self, evidence: &str) {
        for (label, text) in &mut self.0 {
            if label == "log" {
                let is_it = |line: &&str| lines::tidy(line).contains(evidence);
                let lines = text.lines().map(|line| if is_it(&line) { QUOTED } else { line });
                *text = Vec::from_iter(lines).join("\n");
                if text == QUOTED {
                    text.clear();
                }
            } else if label == "message" {
                let repeats =
                    |line: &&str| line.contains(evidence) || evidence.contains(line.trim());
                *text = Vec::from_iter(text.lines().filter(|line| !repeats(line))).join("\n");
            } else if label.starts_with("attempt") {
                *text = text.replace(evidence, "…");
            }
        }
        self.0.retain(|(_, text)| !text.is_empty());
    }

    /// All that is known of one result, logs aside.
    pub fn of_result(record: &Record, result: &CaseResult) -> Self {
        let mut rows = Self::default();
        let outcome = result.failure().unwrap_or(&result.outcome);
        rows.add("rule", result.rule.as_ref().map(rule).unwrap_or_default());
        rows.add("upstream", outcome.upstream_xfail.as_deref().unwrap_or_default());
        rows.add("message", &outcome.message);
        rows.add_stage(outcome);
        outcome.mismatch.iter().for_each(|mismatch| rows.add_mismatch(mismatch));
        rows.add_backtrace(&outcome.backtrace);
        rows.add_other_failures(result);
        rows.add_attempts(result);
        if let Some(cause) = result.cause.and_then(|index| record.causes.get(index)) {
            rows.add("cause", &cause.title);
            if result.verdict != Verdict::Blocked {
                rows.add_diagnosis(cause);
            }
        } else {
            outcome.facts.iter().for_each(|(name, fact)| rows.add(name, fact));
        }
        result.warnings.iter().take(10).for_each(|warning| rows.add("warning", warning));
        result.notes.iter().take(10).for_each(|note| rows.add("note", note));
        rows
    }
}

/// The lines that lead up to the decisive one, or else the first or the last.
pub fn excerpt(log: &str, evidence: Option<&str>, from_start: bool, most: usize) -> String {
    let all: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    let is_decisive = |line: &&str| {
        let line = lines::tidy(line);
        evidence.is_some_and(|it| it == line || lines::announces(&line) && it.starts_with(&line))
    };
    let latest = all.len().saturating_sub(most);
    let start = match all.iter().position(is_decisive) {
        Some(at) => at.saturating_sub(most * 2 / 3).min(latest),
        None if from_start => 0,
        None => latest,
    };
    let before = (start > 0).then(|| format!("[{} before]", count(start, "line")));
    let shown = some_of(all[start..].iter().map(|line| shorten(line, 240)), most);
    Vec::from_iter(before.into_iter().chain(shown)).join("\n")
}

/// One failure of a case, with its step.
pub fn failure_line(failure: &Outcome) -> String {
    let site = failure.site.as_ref().map(|site| format!(" ({site})"));
    format!("{}{}", summary(failure), site.unwrap_or_default())
}

fn summary(outcome: &Outcome) -> String {
    let said = first_line(outcome.upstream_xfail.as_deref().unwrap_or(&outcome.message));
    match outcome.mismatch.as_deref() {
        Some(Mismatch { differing, total, first, .. }) => {
            format!("{said}: {differing} of {total}, first at {}", difference(first))
        }
        None => said.into(),
    }
}

fn difference(difference: &Difference) -> String {
    let Difference { index, lane, got, expected, ulp_error } = difference;
    let lane = lane.map(|lane| format!(", lane {lane}")).unwrap_or_default();
    let error = ulp_error.as_ref().map(|error| format!(", off by {error} ULP")).unwrap_or_default();
    format!("index {index}{lane}: got {got}, expected {expected}{error}")
}

pub fn package(package: &Package) -> String {
    match &package.version {
        Some(version) => format!("{} {version}", package.name),
        None => format!("{}, not installed", package.name),
    }
}

/// A rule's reason, its bug and where it is written.
pub fn rule(rule: &AppliedRule) -> String {
    let bug = rule.bug.as_ref().map(|bug| format!("{bug}; ")).unwrap_or_default();
    let untriaged = if rule.untriaged { "untriaged; " } else { "" };
    let seen = match &rule.seen_elsewhere[..] {
        [] => String::new(),
        versions => format!("seen on {}; ", versions.join(", ")),
    };
    format!("{} ({untriaged}{seen}{bug}{})", rule.reason, rule.origin)
}

/// One line on why a result has its verdict.
pub fn reason(result: &CaseResult) -> String {
    let outcome = result.failure().unwrap_or(&result.outcome);
    let said = first_line(outcome.upstream_xfail.as_deref().unwrap_or(&outcome.message));
    match (&result.rule, result.verdict) {
        (Some(applied), Verdict::Xpass) => {
            let did = if outcome.compiled { "compiled" } else { "passed" };
            format!("{did}, against the rule: {}", rule(applied))
        }
        (Some(applied), _) => rule(applied),
        (None, Verdict::Flaky) => format!("an attempt ended in {}: {said}", outcome.kind),
        (None, Verdict::Blocked) if said.is_empty() => "the device failed a health check".into(),
        (None, _) => summary(outcome),
    }
}

/// The command that runs one case, or one device's health checks, again.
pub fn rerun_command(run: &Run, result: &CaseResult) -> String {
    let mut words = vec!["clvet"];
    let target = run.device(&result.device).and_then(|device| device.target.as_deref());
    // `doctor` takes no target, so a few cases stand in for none.
    let is_compile_check = result.is_health_check() && run.compile_only;
    if result.is_health_check() {
        words.push(if is_compile_check { "run" } else { "doctor" });
        words.extend(["--compile-only", "--tag", "smoke"].into_iter().filter(|_| is_compile_check));
        let pairs = run.rerun_options.windows(2);
        let shared = pairs.filter(|pair| DOCTOR_OPTIONS.contains(&pair[0].as_str()));
        words.extend(shared.flatten().map(String::as_str));
        let options = run.rerun_options.iter().map(String::as_str);
        words.extend(options.filter(|option| *option == "--fail-on-environment"));
    } else {
        words.push("run");
        words.extend(run.rerun_options.iter().map(String::as_str));
    }
    // A check of the loader, or of ICDs together, needs each ICD that the run had.
    let icds = run.icd_of(&result.device).map_or(&run.icds[..], std::slice::from_ref);
    if run.icd_of(&result.device).is_some() || icds.iter().any(|icd| icd.selector != icd.name) {
        words.extend(icds.iter().flat_map(|icd| ["--icd", &icd.selector]));
    }
    if let Some(variant) = run.device(&result.device).and_then(|device| device.variant.as_ref()) {
        words.extend(["--variant", variant]);
    }
    words.extend(target.into_iter().flat_map(|name| ["--target", name]));
    words.extend(["--out", run.rerun_out.as_deref().unwrap_or(RERUN_OUT)]);
    if !result.is_health_check() {
        words.extend(result.case.starts_with('-').then_some("--"));
        words.push(&result.case);
    }
    shell_line(words)
}
