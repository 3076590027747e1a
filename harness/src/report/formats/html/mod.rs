//! `report.html`: one file that needs no network.
//!
//! The verdict and the diagnoses are plain HTML, so they show where a CI service blocks scripts.

mod data;

use super::devices::devices;
use super::summary;
use crate::base::Exit;
use crate::record::{Folder, Record, Run};
use crate::report::columns::Columns;
use crate::report::explain::{Rows, EVIDENCE, PROGRAM_EVIDENCE, RERUN};
use crate::report::problems::{problems, Problem};
use crate::report::tally;
use crate::report::text::{count, printable, some_of};
use indexmap::IndexSet;
use std::io::{self, Write};

const MOST_PROBLEMS: usize = 200;
/// Those after these start folded.
const OPEN_PROBLEMS: usize = 5;
const MOST_REMARKS: usize = 500;
/// A longer list of them starts folded.
const OPEN_REMARKS: usize = 10;

pub fn write(record: &Record, logs: &Folder, page: &mut impl Write) -> io::Result<()> {
    let (columns, problems) = (Columns::of(record), problems(record));
    let mut parts = include_str!("page.html").split("@@");
    while let Some(text) = parts.next() {
        page.write_all(text.as_bytes())?;
        let filling = match parts.next() {
            Some("style") => include_str!("page.css").into(),
            Some("script") => {
                [include_str!("detail.js"), include_str!("grid.js"), include_str!("plot.js")]
                    .concat()
            }
            Some("headline") => escape(&tally::headline(record)),
            Some("status") => status(record).into(),
            Some("about") => escape(&about(record)),
            Some("diagnoses") => diagnoses(record, &problems),
            Some("remarks") => remarks(record),
            Some("devices") => table(&tally::table(record, &columns)),
            Some("stack") => stack(record),
            Some("data") => {
                data::write(record, &columns, &problems, logs, page)?;
                continue;
            }
            _ => continue,
        };
        page.write_all(filling.as_bytes())?;
    }
    Ok(())
}

fn escape(text: &str) -> String {
    quick_xml::escape::escape(&printable(text)).into()
}

fn status(record: &Record) -> &'static str {
    match record.exit_code() {
        Exit::Green if record.is_compile_only() => "compiled",
        Exit::Green => "passed",
        Exit::Red => "failed",
        _ => "untested",
    }
}

fn about(record: &Record) -> String {
    let machines: IndexSet<&str> =
        record.runs.iter().map(|run| run.machine.label.as_str()).collect();
    let mut parts = vec![Vec::from_iter(machines).join(", ")];
    if let Some(run) = record.runs.first() {
        parts.extend(start_of(run));
        parts.push(match record.runs.len() {
            1 => format!("{:.1} s", run.seconds),
            runs => count(runs, "run"),
        });
        parts.push(format!("clvet {}", run.clvet));
    }
    if !tally::is_doctors(record) {
        parts.push(tally::Tally::of(record).health_line());
    }
    parts.join(" · ")
}

fn diagnoses(record: &Record, problems: &[Problem]) -> String {
    let mut html = String::new();
    for (index, problem) in problems.iter().enumerate().take(MOST_PROBLEMS) {
        let open = if index < OPEN_PROBLEMS { " open" } else { "" };
        let (title, extent) = (escape(&problem.title), problem.extent.as_deref().map(escape));
        html += &format!(
            "<details class=\"problem\"{open}><summary><b>{title}</b> <span>{}</span></summary>{}",
            extent.unwrap_or_default(),
            definitions(&problem.rows),
        );
        if !problem.results.is_empty() {
            html += &format!("<button data-problem=\"{index}\" hidden>Show in the grid</button>");
        }
        html += "</details>\n";
    }
    if problems.len() > MOST_PROBLEMS {
        let more = count(problems.len() - MOST_PROBLEMS, "more cause");
        html += &format!("<p>The grid has the cases of {more}.</p>");
    }
    if problems.is_empty() {
        let reasons = summary::untested(record);
        html.extend(
            reasons.iter().map(|why| format!("<p>Nothing was tested: {}</p>", escape(why))),
        );
    }
    if html.is_empty() {
        html += "<p>Every verdict is as expected.</p>";
    }
    html
}

/// Known faults, skips and the like, grouped as on the console.
fn remarks(record: &Record) -> String {
    let section = |(heading, lines): (String, Vec<String>)| {
        let open = if lines.len() <= OPEN_REMARKS { " open" } else { "" };
        let items: String = lines.iter().map(|line| format!("<li>{}</li>", escape(line))).collect();
        format!("<details class=\"remark\"{open}><summary><b>{}</b></summary><ul>{items}</ul></details>\n", escape(&heading))
    };
    summary::remarks(record, MOST_REMARKS).into_iter().map(section).collect()
}

/// Tells a run from the others of a merge, even from one on the same machine.
fn run_title(record: &Record, index: usize) -> String {
    let run = &record.runs[index];
    let number = if record.runs.len() > 1 { format!("{}. ", index + 1) } else { String::new() };
    let devices =
        run.devices.iter().map(|device| format!("{} {}", device.label, device.info.driver_version));
    let parts = [number + &run.name()].into_iter().chain(some_of(devices, 4)).chain(start_of(run));
    Vec::from_iter(parts).join(" · ")
}

fn start_of(run: &Run) -> Option<String> {
    let at = junit_report::OffsetDateTime::from_unix_timestamp(run.started as i64).ok()?;
    Some(format!("{} {:02}:{:02} UTC", at.date(), at.hour(), at.minute()))
}

fn definitions(rows: &Rows) -> String {
    let row = |(label, text): &(String, String)| {
        let class = match label.as_str() {
            EVIDENCE | PROGRAM_EVIDENCE | "first" | "worst" | "log" => " class=\"quoted\"",
            RERUN => " class=\"command\"",
            _ => "",
        };
        format!("<dt>{}</dt><dd{class}>{}</dd>", escape(label), escape(text))
    };
    format!("<dl>{}</dl>", rows.0.iter().map(row).collect::<String>())
}

fn table(rows: &[Vec<String>]) -> String {
    let mut html = String::new();
    for (index, row) in rows.iter().enumerate() {
        let tag = if index == 0 { "th" } else { "td" };
        html += "<tr>";
        for (cell, heading) in row.iter().zip(&rows[0]) {
            let is_bad = cell == "FAILED" || index > 0 && heading == "failed" && cell != "0";
            let class = if is_bad { " class=\"bad\"" } else { "" };
            html += &format!("<{tag}{class}>{}</{tag}>", escape(cell));
        }
        html += "</tr>\n";
    }
    html
}

fn stack(record: &Record) -> String {
    let section = |(index, run): (usize, &Run)| {
        let (text, name) = (escape(&devices(run)), escape(&run_title(record, index)));
        let unused = run.unused_rules.iter().map(|rule| format!("unused rule: {}\n", rule.origin));
        let (seed, unused) = (run.seed, escape(&unused.collect::<String>()));
        format!("<details><summary>{name}</summary><pre>{text}\nseed: {seed}\n{unused}</pre></details>\n")
    };
    record.runs.iter().enumerate().map(section).collect()
}
