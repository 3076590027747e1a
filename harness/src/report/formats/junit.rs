//! `junit.xml`.
//!
//! junit-report lays out the suites, cases and counts. It has no body for a skip and no output for
//! a failure, and its CDATA breaks on `]]>`, so the texts are filled in as its XML streams past.

use super::summary;
use crate::base::Exit;
use crate::record::{log_files, CaseResult, OutDir, Record, Verdict};
use crate::report::columns::Columns;
use crate::report::explain::{self, Rows, RERUN};
use crate::report::text::{one_line, printable, shorten};
use indexmap::IndexMap;
use junit_report::{Duration, OffsetDateTime, Report, TestCase, TestSuite};
use quick_xml::escape::partial_escape;
use quick_xml::events::{BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// GitLab takes 30 MB a file. These shares are for the bodies of red cases, and of the others.
const BUDGETS: [usize; 2] = [12 << 20, 4 << 20];
const MAX_BODY_BYTES: usize = 32 << 10;
const MAX_MESSAGE_BYTES: usize = 200;

/// A test case: a result, or a fault of the run as a whole.
enum Entry<'r> {
    Result(&'r CaseResult),
    Fault(&'static str, String),
}

impl Entry<'_> {
    fn is_red(&self) -> bool {
        !matches!(self, Self::Result(result) if !result.unexpected)
    }

    fn message(&self) -> String {
        let message = match self {
            Self::Result(result) if result.is_compiled() => result.outcome.message.clone(),
            Self::Result(result) => format!("{}: {}", result.verdict, explain::reason(result)),
            Self::Fault(_, why) => why.clone(),
        };
        shorten(one_line(&message).trim_end_matches(": "), MAX_MESSAGE_BYTES).into()
    }

    fn test_case(&self, name: &str) -> TestCase {
        let Self::Result(result) = self else {
            return TestCase::failure(name, Duration::ZERO, "incomplete", &self.message());
        };
        let time = Duration::milliseconds((result.seconds.clamp(0.0, 1e9) * 1000.0).round() as i64);
        match result.verdict {
            verdict if result.unexpected => {
                TestCase::failure(name, time, verdict.name(), &self.message())
            }
            Verdict::Skip | Verdict::Xfail | Verdict::Blocked => {
                TestCase { time, ..TestCase::skipped(name) }
            }
            _ => TestCase::success(name, time),
        }
    }
}

pub fn write(record: &Record, out: &OutDir, sink: impl Write) -> io::Result<()> {
    let suites = suites(record);
    let entries = || suites.values().flatten();
    let red = entries().filter(|entry| entry.is_red()).count();
    let wordy = |entry: &&Entry| matches!(entry, Entry::Result(r) if !r.unexpected && has_text(r));
    let share = |budget: usize, count: usize| (budget / count.max(1)).min(MAX_BODY_BYTES);
    let limits = [share(BUDGETS[0], red), share(BUDGETS[1], entries().filter(wordy).count())];
    let texts = Texts { record, out, limits, attachments: attachment_root(out.path()) };
    let written = || {
        let (report, mut outline) = (outline(record, &suites), Vec::new());
        report.write_xml(&mut outline)?;
        fill_in(&outline, &report, entries(), &texts, sink)
    };
    written().map_err(|error| match error {
        quick_xml::Error::Io(error) => io::Error::new(error.kind(), error.to_string()),
        other => io::Error::other(other),
    })
}

/// The entries by class name, which is the device and the suite.
fn suites(record: &Record) -> IndexMap<String, Vec<Entry<'_>>> {
    let mut suites: IndexMap<String, Vec<Entry>> = IndexMap::new();
    let mut faults =
        Vec::from_iter(record.gaps().into_iter().map(|gap| Entry::Fault("complete", gap)));
    if faults.is_empty()
        && record.exit_code() == Exit::Red
        && !record.results.iter().any(|r| r.unexpected)
    {
        faults.push(Entry::Fault("tested something", summary::untested(record).join("; ")));
    }
    if !faults.is_empty() {
        suites.insert("clvet.run".into(), faults);
    }
    let columns = Columns::of(record);
    for result in &record.results {
        // A CI service calls every success a pass, so the name has to tell.
        let mode = if record.runs[result.run].compile_only { "compile-only." } else { "" };
        let class = one_line(&format!("{mode}{}.{}", columns.name(result), result.case.suite()));
        suites.entry(class).or_default().push(Entry::Result(result));
    }
    suites
}

fn outline(record: &Record, suites: &IndexMap<String, Vec<Entry>>) -> Report {
    let started = record.runs.iter().map(|run| run.started).min().unwrap_or(0);
    let started =
        i64::try_from(started).ok().and_then(|s| OffsetDateTime::from_unix_timestamp(s).ok());
    let mut report = Report::new();
    for (class, entries) in suites {
        let mut suite = TestSuite { package: "clvet".into(), ..TestSuite::new(class) };
        suite.set_timestamp(started.unwrap_or(OffsetDateTime::UNIX_EPOCH));
        // GitLab drops a case whose name it has seen, and each shard repeats the health checks.
        let mut names = HashSet::new();
        for entry in entries {
            let plain = match entry {
                Entry::Result(result) => one_line(result.case.name()),
                Entry::Fault(name, _) => (*name).into(),
            };
            let (mut name, mut copy) = (plain.clone(), 1);
            while !names.insert(name.clone()) {
                copy += 1;
                name = format!("{plain} ({copy})");
            }
            suite.add_testcase(TestCase {
                classname: Some(class.clone()),
                ..entry.test_case(&name)
            });
        }
        report.add_testsuite(suite);
    }
    report
}

fn fill_in<'e>(
    outline: &[u8],
    report: &Report,
    mut entries: impl Iterator<Item = &'e Entry<'e>>,
    texts: &Texts,
    sink: impl Write,
) -> quick_xml::Result<()> {
    let (mut reader, mut writer) = (Reader::from_reader(outline), Writer::new(sink));
    reader.expand_empty_elements(true);
    let text = |text: &str| BytesText::from_escaped(partial_escape(text).into_owned());
    let (mut suites, mut entry) = (report.testsuites().iter(), None);
    loop {
        match reader.read_event()? {
            Event::Eof => return writer.write_event(Event::Text(text("\n"))),
            Event::Start(tag) => {
                let (mut start, mut body) = (with_short_time(&tag)?, String::new());
                match (tag.name().as_ref(), entry) {
                    (b"testsuite", _) => {
                        let skipped = suites.next().map_or(0, TestSuite::skipped).to_string();
                        start.push_attribute(("skipped", skipped.as_str()));
                    }
                    (b"testcase", _) => entry = entries.next(),
                    (b"skipped", Some(entry)) => {
                        start.push_attribute(("message", entry.message().as_str()));
                        body = texts.body(entry);
                    }
                    (b"failure", Some(entry)) => body = texts.body(entry),
                    _ => {}
                }
                writer.write_event(Event::Text(text("\n")))?;
                writer.write_event(Event::Start(start))?;
                writer.write_event(Event::Text(text(&body)))?;
            }
            Event::End(tag) if tag.name().as_ref() == b"testcase" => {
                if let Some(output) = entry.and_then(|entry| texts.output(entry)) {
                    writer.create_element("system-out").write_text_content(text(&output))?;
                }
                writer.write_event(Event::End(tag))?;
            }
            other => writer.write_event(other)?,
        }
    }
}

/// Jenkins' schema allows a time three decimals.
fn with_short_time(tag: &BytesStart) -> quick_xml::Result<BytesStart<'static>> {
    let mut start = tag.to_owned();
    start.clear_attributes();
    for attribute in tag.attributes() {
        let attribute = attribute?;
        if attribute.key.as_ref() == b"time" {
            let seconds: f64 = String::from_utf8_lossy(&attribute.value).parse().unwrap_or(0.0);
            start.push_attribute(("time", format!("{seconds:.3}").as_str()));
        } else {
            start.push_attribute(attribute);
        }
    }
    Ok(start)
}

fn has_text(result: &CaseResult) -> bool {
    result.verdict != Verdict::Pass
        || result.is_compiled()
        || !result.warnings.is_empty()
        || !result.notes.is_empty()
}

/// GitLab wants attachments relative to the project, and Jenkins takes absolute paths.
fn attachment_root(out: &Path) -> PathBuf {
    let absolute = std::path::absolute(out).unwrap_or_else(|_| out.into());
    let project = std::env::var_os("CI_PROJECT_DIR");
    match project.and_then(|project| absolute.strip_prefix(project).ok()) {
        Some(relative) => relative.into(),
        None => out.into(),
    }
}

struct Texts<'r> {
    record: &'r Record,
    out: &'r OutDir,
    /// The most bytes of a red case's body, and of another's.
    limits: [usize; 2],
    attachments: PathBuf,
}

impl Texts<'_> {
    fn body(&self, entry: &Entry) -> String {
        let body = match entry {
            Entry::Fault(_, why) => why.clone(),
            Entry::Result(result) if matches!(result.verdict, Verdict::Skip | Verdict::Blocked) => {
                format!("{}: {}", result.verdict, explain::reason(result))
            }
            Entry::Result(result) => {
                let mut rows = Rows::of_result(self.record, result);
                rows.add(RERUN, explain::rerun_command(&self.record.runs[result.run], result));
                let log = result.failure().map_or("", |failure| &failure.log);
                format!("{}\n{}\n\n{log}", entry.message(), rows.text())
            }
        };
        // Cut by the size that it will have in the file.
        let body = printable(body.trim_end());
        let limit = self.limits[usize::from(!entry.is_red())];
        let limit = limit * body.len() / partial_escape(&body).len().max(1);
        shorten(&body, limit).into()
    }

    /// The attachments, and the text of a case that has no other element to hold it.
    fn output(&self, entry: &Entry) -> Option<String> {
        let Entry::Result(result) = entry else { return None };
        if !has_text(result) || matches!(result.verdict, Verdict::Skip | Verdict::Blocked) {
            return None;
        }
        let mut lines = Vec::new();
        if let Some((logs, Ok(folder))) =
            result.logs.as_ref().map(|l| (l, self.out.folder().below(l)))
        {
            let files = [log_files::BUILD_LOG, log_files::OUTPUT, log_files::SOURCE];
            // GitLab links the first alone, so the others are worth their bytes only in a small file.
            let most = if self.limits.iter().all(|&limit| limit > 4096) { 3 } else { 1 };
            for file in files.into_iter().filter(|file| folder.has(file)).take(most) {
                let path = self.attachments.join(logs).join(file);
                lines.push(format!("[[ATTACHMENT|{}]]", one_line(&path.to_string_lossy())));
            }
        }
        if !result.unexpected && result.verdict != Verdict::Xfail {
            lines.push(self.body(entry).replace("[[ATTACHMENT|", "[[ATTACHMENT |"));
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}
