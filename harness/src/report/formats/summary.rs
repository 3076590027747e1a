//! What the console shows once a run is over.

use super::console::{Line, Tone};
use super::devices::{machine_rows, owned};
use crate::base::Exit;
use crate::record::{CaseResult, Record, Run, Stage, Verdict, HTML_FILE};
use crate::report::columns::Columns;
use crate::report::explain::{self, Rows, EVIDENCE};
use crate::report::findings;
use crate::report::tally::{self, Tally};
use crate::report::text::{count, one_line, shell_line, shorten, some_of};
use crate::report::tools::bugreport;
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;
use std::path::Path;

const MOST_CAUSES: usize = 50;
const MOST_GROUPS: usize = 15;

pub fn lines(record: &Record, out: &Path) -> Vec<Line> {
    let mut page = Page::new(record, MOST_GROUPS);
    page.stack();
    page.remarks();
    page.causes(out);
    page.section("Incomplete", Tone::Bad, record.gaps());
    page.section("Nothing was tested", Tone::Warning, untested(record));
    page.table();
    page.push(Tone::Plain, "");
    page.push(Tone::Plain, format!("report: {}", out.join(HTML_FILE).display()));
    if !tally::is_doctors(record) {
        page.push(Tone::Plain, Tally::of(record).health_line());
    }
    let tone = match record.exit_code() {
        Exit::Green => Tone::Good,
        Exit::Red => Tone::Bad,
        _ => Tone::Warning,
    };
    page.push(tone, tally::headline(record));
    page.lines
}

/// The sections on what is not a cause, such as skips and known faults: each heading, and its lines.
pub fn remarks(record: &Record, most_groups: usize) -> Vec<(String, Vec<String>)> {
    let mut page = Page::new(record, most_groups);
    page.remarks();
    let sections = page.lines.split(|(_, line)| line.is_empty()).filter_map(<[Line]>::split_first);
    let texts =
        |lines: &[Line]| lines.iter().map(|(_, line)| line.trim_start().to_owned()).collect();
    sections.map(|((_, heading), lines)| (heading.clone(), texts(lines))).collect()
}

/// Why runs that are not red for another reason tested nothing.
pub fn untested(record: &Record) -> Vec<String> {
    let explained = |index| record.results.iter().any(|r| r.run == index && r.unexpected);
    let mut reasons = Vec::new();
    for (index, run) in record.runs.iter().enumerate() {
        let is_tested = record.tested_something(index) || record.others_tested_for(index);
        if is_tested || explained(index) || run.incomplete.is_some() {
            continue;
        }
        let why = match &run.no_device {
            Some(why) => why.clone(),
            None if record.is_empty_shard(index) => "no case falls to this shard".into(),
            None if run.devices.is_empty() => "there is no device".into(),
            None if record.skipped_everything(index) => {
                let skipped =
                    record.results.iter().filter(|it| it.run == index && !it.is_health_check());
                let why: IndexSet<&str> = skipped.map(|it| it.outcome.headline()).collect();
                format!(
                    "EVERY CASE WAS SKIPPED, though there is a device: {}",
                    some_of(why, 5).join("; ")
                )
            }
            None if run.compile_only
                && record.results.iter().all(|it| it.run != index || it.is_health_check()) =>
            {
                "no case has a program to compile".into()
            }
            None => "every case was skipped or blocked".into(),
        };
        reasons.push(if record.merged { format!("{}: {why}", run.name()) } else { why });
    }
    reasons
}

/// The commands that turn a cause into a filed bug.
fn next_steps(
    record: &Record,
    finding: &findings::Finding,
    number: usize,
    out: &Path,
) -> Vec<String> {
    if bugreport::why_no_draft(&finding.cause).is_some() {
        return Vec::new();
    }
    let (example, out) = (finding.example(), out.to_string_lossy());
    let draft = shell_line(["clvet", "bugreport", &out, "--cause", &number.to_string()]);
    let repro =
        ["clvet", "repro", &out, &example.case, "--device", &example.device, "--out", "repro"];
    let is_outside = example.failure().is_some_and(|it| it.stage == Some(Stage::Command));
    (!is_outside && !record.runs[example.run].only_compiled(example))
        .then(|| shell_line(repro))
        .into_iter()
        .chain([draft])
        .collect()
}

fn each_once<'r>(
    texts: &'r [String],
    result: &'r CaseResult,
) -> impl Iterator<Item = (String, &'r CaseResult)> {
    IndexSet::<&String>::from_iter(texts).into_iter().map(move |text| (text.clone(), result))
}

struct Page<'r> {
    record: &'r Record,
    columns: Columns,
    most_groups: usize,
    lines: Vec<Line>,
}

impl<'r> Page<'r> {
    fn new(record: &'r Record, most_groups: usize) -> Self {
        Self { record, columns: Columns::of(record), most_groups, lines: Vec::new() }
    }

    /// What a reader who has only the log would ask first.
    fn stack(&mut self) {
        let describe = |run: &Run| {
            let mut rows = machine_rows(run);
            for icd in &run.icds {
                let library = icd.library_path.as_ref().unwrap_or(&icd.library);
                rows.add("ICD", format!("{}: {}", icd.name, owned(library, icd.package.as_ref())));
            }
            let devices = run.devices.iter().filter(|device| device.variant.is_none());
            devices.for_each(|it| {
                rows.add("platform", format!("{}: {}", it.label, it.platform.version))
            });
            (run.machine.label.clone(), rows.lines())
        };
        let stacks: IndexSet<_> = self.record.runs.iter().map(describe).collect();
        for (machine, lines) in stacks.into_iter().take(MOST_GROUPS) {
            self.section(&format!("Stack of {machine}"), Tone::Heading, lines);
        }
    }

    fn remarks(&mut self) {
        self.notes();
        self.by_reason("Skipped", Tone::Heading, |result| {
            result.verdict == Verdict::Skip && !result.outcome.is_warning()
        });
        self.expected_failures();
        self.unchecked();
        self.by_reason("Flaky, as a rule allows", Tone::Warning, |result| {
            result.verdict == Verdict::Flaky && !result.unexpected
        });
        self.batches();
        self.warnings();
        self.unused_rules();
        self.xpasses();
        self.environment();
    }

    fn environment(&mut self) {
        let warned = self.record.results.iter().filter(|result| result.outcome.is_warning());
        let warnings: IndexSet<_> = warned
            .map(|it| (&self.record.runs[it.run].machine.label, Rows::of_result(self.record, it)))
            .map(|(machine, rows)| (machine, rows.lines()))
            .collect();
        for (machine, lines) in warnings.into_iter().take(self.most_groups) {
            let heading = format!("Warning on {machine}, which --fail-on-environment makes red");
            self.section(&heading, Tone::Warning, lines);
        }
    }

    fn push(&mut self, tone: Tone, text: impl Into<String>) {
        self.lines.push((tone, text.into()));
    }

    fn section(&mut self, heading: &str, tone: Tone, items: Vec<String>) {
        if !items.is_empty() {
            self.push(Tone::Plain, "");
            self.push(tone, heading);
        }
        for line in items.iter().flat_map(|item| item.lines()) {
            self.push(Tone::Plain, format!("  {line}"));
        }
    }

    /// Results under each text that they share, the commonest first.
    fn grouped<'a>(&self, items: impl Iterator<Item = (String, &'a CaseResult)>) -> Vec<String> {
        let mut groups: IndexMap<String, Vec<&CaseResult>> = IndexMap::new();
        items.for_each(|(text, result)| groups.entry(text).or_default().push(result));
        // A whole ICD that is left out matters more than any number of cases.
        groups.sort_by_cached_key(|_, results| {
            (!results[0].is_health_check(), std::cmp::Reverse(results.len()))
        });
        let describe = |(text, results): (&String, &Vec<&CaseResult>)| {
            let devices: IndexSet<String> = results.iter().map(|r| self.columns.name(r)).collect();
            let what = match results[..] {
                [only] => only.case.to_string(),
                _ => count(results.len(), "case"),
            };
            let text = one_line(&shorten(text, 400));
            format!("{what} on {}: {text}", some_of(devices, 4).join(", "))
        };
        some_of(groups.iter().map(describe), self.most_groups)
    }

    fn by_reason(&mut self, heading: &str, tone: Tone, chosen: fn(&CaseResult) -> bool) {
        let results = self.record.results.iter().filter(|result| chosen(result));
        let items = self.grouped(results.map(|result| (explain::reason(result), result)));
        self.section(heading, tone, items);
    }

    /// A case is listed under each rule that covers one of its failures, even where another makes it red.
    fn expected_failures(&mut self) {
        let mut items = Vec::new();
        for result in &self.record.results {
            if result.verdict == Verdict::Xfail {
                items.push((explain::reason(result), result));
            }
            items.extend(result.other_rules.iter().map(|rule| (explain::rule(rule), result)));
        }
        let items = self.grouped(items.into_iter());
        self.section("Expected failures", Tone::Heading, items);
    }

    /// A red result says this with its cause.
    fn unchecked(&mut self) {
        let results =
            self.record.results.iter().filter(|it| it.outcome.unchecked > 0 && !it.unexpected);
        let total: usize = results.clone().map(|it| it.outcome.unchecked).sum();
        let lines = results.map(|it| {
            format!("{} on {}: {}", it.case, self.columns.name(it), it.outcome.unchecked)
        });
        let heading =
            format!("About {} could not be made after an expected failure", count(total, "check"));
        let items = some_of(lines, MOST_GROUPS);
        self.section(&heading, Tone::Warning, items);
    }

    fn notes(&mut self) {
        let of_runs: IndexSet<&String> =
            self.record.runs.iter().flat_map(|run| &run.notes).collect();
        // A red result's notes may quote the decisive line, which its cause is to tell once.
        let results = self.record.results.iter().filter(|result| !result.unexpected);
        let of_cases = self.grouped(results.flat_map(|result| each_once(&result.notes, result)));
        self.section("Notes", Tone::Heading, [some_of(of_runs, 50), of_cases].concat());
    }

    fn batches(&mut self) {
        let differing = self.record.results.iter().filter_map(|result| {
            let alone = result.outcome.kind;
            let batched = result.earlier_attempts.iter().find(|attempt| attempt.batched)?;
            let text = format!("{} in a batch, {alone} alone", batched.outcome.kind);
            let line = format!("{} on {}: {text}", result.case, self.columns.name(result));
            (batched.outcome.kind != alone).then_some(line)
        });
        let items = some_of(differing, 100);
        self.section("Differed in a batch, and judged alone", Tone::Warning, items);
    }

    fn warnings(&mut self) {
        let results = &self.record.results;
        let total: usize = results.iter().map(|result| result.warnings.len()).sum();
        let items = self.grouped(results.iter().flat_map(|r| each_once(&r.warnings, r)));
        self.section(&count(total, "compiler warning"), Tone::Warning, items);
    }

    fn unused_rules(&mut self) {
        let rules = self.record.runs.iter().flat_map(|run| &run.unused_rules);
        let items: IndexSet<String> =
            rules.map(|rule| format!("{}: {}", rule.origin, rule.cases.join(", "))).collect();
        self.section("Unused rules, which matched no case", Tone::Warning, some_of(items, 50));
    }

    fn xpasses(&mut self) {
        fn is_good_news(result: &CaseResult) -> bool {
            result.verdict == Verdict::Xpass
                && result.rule.as_ref().is_some_and(|rule| !rule.seen_elsewhere.is_empty())
        }
        self.by_reason(
            "Good news: known faults that this version of the driver does not show",
            Tone::Good,
            is_good_news,
        );
        self.by_reason("Unexpected passes (xpass), allowed", Tone::Warning, |result| {
            result.verdict == Verdict::Xpass && !result.unexpected && !is_good_news(result)
        });
        self.by_reason(
            "Unexpected passes (xpass): remove or narrow the rule",
            Tone::Bad,
            |result| result.verdict == Verdict::Xpass && result.unexpected,
        );
    }

    fn causes(&mut self, out: &Path) {
        let findings = findings::unexpected(self.record);
        let mut told = HashMap::new();
        for (number, finding) in (1..).zip(findings.iter().take(MOST_CAUSES)) {
            let mut rows = Rows::of_finding(self.record, &self.columns, finding);
            for (_, evidence) in rows.0.iter_mut().filter(|(label, _)| label == EVIDENCE) {
                let first = *told.entry(evidence.clone()).or_insert(number);
                if first != number {
                    *evidence = format!("the same as in cause {first}");
                }
            }
            if let Some(logs) = &finding.example().logs {
                rows.add("logs", out.join(logs).display().to_string());
            }
            rows.add("next", next_steps(self.record, finding, number, out).join("\n"));
            let (title, extent) = (&finding.cause.title, finding.extent(&self.columns));
            let heading = format!("Cause {number} of {}: {title} ({extent})", findings.len());
            self.section(&heading, Tone::Bad, rows.lines());
        }
        if findings.len() > MOST_CAUSES {
            let more = count(findings.len() - MOST_CAUSES, "more cause");
            self.section(&more, Tone::Bad, vec![format!("see {HTML_FILE}")]);
        }
    }

    fn table(&mut self) {
        let rows = tally::table(self.record, &self.columns);
        if rows.len() == 1 {
            return;
        }
        let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
        self.push(Tone::Plain, "");
        for (index, row) in rows.iter().enumerate() {
            let cells = row.iter().zip(&widths).enumerate().map(|(at, (cell, &width))| match at {
                _ if at == widths.len() - 1 => cell.clone(),
                0 | 1 => format!("{cell:width$}"),
                _ => format!("{cell:>width$}"),
            });
            let tone = match index {
                0 => Tone::Heading,
                _ if row[1] == "FAILED" => Tone::Bad,
                _ => Tone::Plain,
            };
            self.push(tone, Vec::from_iter(cells).join("  ").trim_end());
        }
    }
}
