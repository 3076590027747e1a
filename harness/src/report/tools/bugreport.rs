//! Drafts of bug reports, one for each cause. Nothing is sent.

use super::draft::Draft;
use crate::base::{Error, Result};
use crate::capture::REPLAY_SCRIPT_FILE;
use crate::record::{
    log_files, Blame, CaseResult, Cause, Folder, OutcomeKind, Package, Reason, Record, Run,
};
use crate::report::columns::Columns;
use crate::report::explain::{self, Rows, RERUN};
use crate::report::findings::{self, Finding};
use crate::report::formats::devices::{device_rows, machine_rows};
use crate::report::scrub::Scrubber;
use crate::report::text::{count, one_line, shell_line, some_of};
use indexmap::IndexSet;
use std::path::Path;

const LOG_LINES: usize = 40;
const MAX_SOURCE_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug, Default)]
pub enum Markup {
    /// A mail to Debian's bug tracker.
    #[default]
    Debian,
    /// An issue for the driver's own tracker.
    Markdown,
}

/// A reproducer in one C file.
pub struct Program {
    pub source: String,
    /// Builds and runs it, once it is saved as `main.c`.
    pub command: String,
}

/// The drafts for a stored run, or for cause number `only`. `here` is as for [`Scrubber::new`].
/// What `run --capture` recorded holds a program's data, and is used only `with_recordings`.
pub fn bugreport(
    record: &Record,
    directory: &Path,
    markup: Markup,
    only: Option<usize>,
    with_recordings: bool,
    here: &[String],
    program: &dyn Fn(&CaseResult) -> Option<Program>,
) -> Result<String> {
    let mut findings = findings::unexpected(record);
    // A baseline makes the run green before the bug is filed.
    findings.extend(findings::group(record, |result| {
        !result.unexpected && result.rule.as_ref().is_some_and(|rule| rule.untriaged)
    }));
    let total = findings.len();
    if only.is_some_and(|number| !(1..=total).contains(&number)) {
        return Err(Error::Usage(format!(
            "--cause: {} has {}",
            directory.display(),
            count(total, "cause")
        )));
    }
    if findings.is_empty() {
        return Ok("Nothing to report: no failure is unexpected or untriaged.\n".into());
    }
    let (columns, scrubber) = (Columns::anonymous(record), Scrubber::new(record, here)?);
    let mut text = String::new();
    for (number, finding) in (1..).zip(&findings).filter(|(n, _)| only.is_none_or(|o| o == *n)) {
        if only.is_none() && total > 1 {
            let gap = if number > 1 { "\n" } else { "" };
            text += &format!("{gap}-------- cause {number} of {total} --------\n\n");
        }
        let writer = Writer { record, directory, finding, columns: &columns, with_recordings };
        // Whoever asks for this one cause has held it against the specification.
        let is_insisted = only.is_some() && finding.cause.reason == Some(Reason::SameResultFromAll);
        text += &match why_no_draft(&finding.cause).filter(|_| !is_insisted) {
            Some(why) => {
                let (case, title) = (&finding.example().case, &finding.cause.title);
                one_line(&scrubber.scrub(&format!("No draft for {case}: {why}: {title}"))) + "\n"
            }
            None => {
                let program = (!writer.withholds_recording()).then(|| program(finding.example()));
                writer.draft(program.flatten()).text(markup, &scrubber)
            }
        };
    }
    Ok(super::draft::inert(&text))
}

pub fn why_no_draft(cause: &Cause) -> Option<&'static str> {
    match (cause.blame, cause.reason) {
        (Blame::Stack, _) => None,
        (_, Some(Reason::NotOpenCl)) => Some("the fault is in the program, not in the stack"),
        (Blame::Suite, _) => Some("the fault is in the suite, not in the stack"),
        (Blame::Harness, _) => Some("the fault is in clvet itself, not in the stack"),
        (Blame::Environment, _) => {
            Some("the fault is in how this machine is set up, not in the stack")
        }
        (_, Some(Reason::NoEvidence | Reason::RejectedSource)) => {
            Some("nothing shows that the stack is at fault")
        }
        (_, Some(Reason::SameResultFromAll)) => {
            Some("the drivers agree; if they are all wrong, ask for this cause alone with --cause")
        }
        (Blame::Unknown, _) => None,
    }
}

struct Writer<'r> {
    record: &'r Record,
    directory: &'r Path,
    finding: &'r Finding<'r>,
    columns: &'r Columns,
    with_recordings: bool,
}

impl Writer<'_> {
    fn has(&self, name: &str) -> bool {
        self.folder(self.finding.example()).is_some_and(|folder| folder.has(name))
    }

    fn withholds_recording(&self) -> bool {
        !self.with_recordings && self.has(REPLAY_SCRIPT_FILE)
    }

    fn draft(&self, program: Option<Program>) -> Draft {
        let example = self.finding.example();
        let (version, extent) =
            (&self.record.runs[example.run].clvet, self.finding.extent(self.columns));
        Draft {
            package: self.package().cloned(),
            is_important: example.is_health_check(),
            subject: self.subject(),
            opening: format!("clvet {version} found this in {extent}."),
            sections: self.sections(program),
        }
    }

    fn package(&self) -> Option<&Package> {
        let example = self.finding.example();
        let icd = self.record.runs[example.run].icd_of(&example.device);
        let owner = icd.and_then(|icd| icd.package.as_ref()).filter(|it| it.version.is_some());
        self.finding.cause.culprit().or(owner)
    }

    /// The recipient knows no suite, so a wrong result is named by its case's words and its values.
    fn subject(&self) -> String {
        let (cause, example) = (&self.finding.cause, self.finding.example());
        let family = example.case.family();
        let case = family.rsplit("::").next().unwrap_or(family).replace('-', " ");
        match (example.failure().and_then(|it| it.mismatch.as_ref()), &cause.evidence) {
            (Some(mismatch), _) => {
                format!(
                    "wrong result for {case}: got {}, expected {}",
                    mismatch.first.got, mismatch.first.expected
                )
            }
            (None, Some(evidence)) if cause.title.contains(evidence) => cause.title.clone(),
            (None, Some(evidence)) => format!("{}: {evidence}", cause.title),
            (None, None) if example.is_health_check() => cause.title.clone(),
            (None, None) => format!("{case}: {}", cause.title),
        }
    }

    fn sections(&self, program: Option<Program>) -> Vec<(&'static str, String)> {
        let example = self.finding.example();
        let mut rows = Rows::of_finding(self.record, self.columns, self.finding);
        // The advice and the suite's place are for the reporter, and the log has a section of its own.
        rows.0
            .retain(|(label, _)| ![RERUN, "try", "file against", "log"].contains(&label.as_str()));
        for (_, text) in rows.0.iter_mut().filter(|(label, _)| label == "case") {
            *text = format!("{} on {}", example.case, self.columns.name(example));
        }
        let failure = example.failure().unwrap_or(&example.outcome);
        let (evidence, from_start) =
            (self.finding.cause.evidence.as_deref(), failure.kind == OutcomeKind::BuildError);
        let mut sections = vec![
            ("What happens", rows.text()),
            ("Log", explain::excerpt(failure.log_of(failure), evidence, from_start, LOG_LINES)),
        ];
        match program {
            Some(Program { source, command }) => sections.extend([
                ("How to reproduce", format!("# Save the program below as main.c. It needs OpenCL's headers and loader.\n{command}")),
                ("main.c", source),
            ]),
            None => sections.extend([
                ("How to reproduce", self.steps(example)),
                ("Build options", self.file(example, log_files::OPTIONS)),
                ("Kernel", self.file(example, log_files::SOURCE)),
            ]),
        }
        sections.extend([
            ("Other devices", self.other_devices(example)),
            ("Stack", self.stack(example)),
        ]);
        sections
    }

    /// Where no program is short enough for a mail. The sender's own files go by their names alone.
    fn steps(&self, example: &CaseResult) -> String {
        let mut run: Run = self.record.runs[example.run].clone();
        let mut attached = IndexSet::new();
        for at in 1..run.rerun_options.len() {
            if ["--suite", "--rules", "--drivers", "--signatures"]
                .contains(&run.rerun_options[at - 1].as_str())
            {
                let name = Path::new(&run.rerun_options[at]).file_name().unwrap_or_default();
                run.rerun_options[at] = name.to_string_lossy().into();
                attached.insert(run.rerun_options[at].clone());
            }
        }
        run.icds.iter_mut().for_each(|icd| icd.selector.clone_from(&icd.name));
        let mut steps = explain::rerun_command(&run, example);
        if !attached.is_empty() {
            steps +=
                &format!("\n\n[Before sending, attach {}.]", Vec::from_iter(attached).join(", "));
        }
        if self.withholds_recording() {
            steps += "\n\n[A recording of this test shows the failure. It holds the program's data, so it is\n\
                      left out; if those may be published, draft this again with --with-recordings.]";
        } else if self.has(log_files::SCRIPT) || self.has(REPLAY_SCRIPT_FILE) {
            let repro = shell_line(["clvet", "repro", "DIR", &example.case, "--out", "repro"]);
            steps += &format!(
                "\n\nThe attached directory `repro` shows it without clvet; see its README.\n\
                 [Before sending, write it with: {repro}]"
            );
        }
        steps
    }

    fn folder(&self, result: &CaseResult) -> Option<Folder> {
        Folder::open(self.directory).ok()?.below(result.logs.as_ref()?).ok()
    }

    /// A file of the case, where it is short enough for a mail.
    fn file(&self, result: &CaseResult, name: &str) -> String {
        let bytes = self.folder(result).and_then(|f| f.read(name, MAX_SOURCE_BYTES + 1).ok());
        let bytes = bytes.filter(|bytes| bytes.len() as u64 <= MAX_SOURCE_BYTES);
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into()
    }

    fn other_devices(&self, example: &CaseResult) -> String {
        let is_other = |r: &&CaseResult| r.case == example.case && !std::ptr::eq(*r, example);
        let line = |result: &CaseResult| {
            let device = self.record.runs[result.run].device(&result.device)?;
            let outcome = match result.outcome.kind {
                OutcomeKind::Pass if result.outcome.compiled => "compiled",
                OutcomeKind::Pass => "passed",
                other => other.name(),
            };
            let (name, info) = (self.columns.name(result), &device.info);
            Some(format!("{outcome} on {name}: {}, driver {}", info.name, info.driver_version))
        };
        let lines: IndexSet<String> =
            self.record.results.iter().filter(is_other).filter_map(line).collect();
        match lines.is_empty() {
            true => "It ran on no other device.".into(),
            false => some_of(lines, 30).join("\n"),
        }
    }

    fn stack(&self, example: &CaseResult) -> String {
        let run = &self.record.runs[example.run];
        let mut rows = machine_rows(run);
        let (icd, device) = (run.icd_of(&example.device), run.device(&example.device));
        rows.add("name", device.map_or("", |device| &device.info.name));
        for icd in icd.map_or(&run.icds[..], std::slice::from_ref) {
            rows.0.extend(device_rows(Some(icd), device).0);
        }
        rows.text()
    }
}
