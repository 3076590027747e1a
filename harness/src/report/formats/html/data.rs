//! The results as the page's script reads them. Each text is stored once, and named by its index.

use crate::record::{log_files, CaseResult, Folder, Record};
use crate::report::columns::Columns;
use crate::report::explain::{rerun_command, Rows};
use crate::report::problems::Problem;
use crate::report::text::{printable, shorten};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use std::collections::HashMap;
use std::io::{self, Write};

/// Past this many bytes of text, a case links to its files, and its messages are cut short.
const TEXT_BUDGET: usize = 6 << 20;
const MAX_FILE_BYTES: usize = 64 << 10;
/// More than any file that clvet writes; both ends of a file are shown.
const MAX_READ_BYTES: u64 = 4 << 20;
/// Bounds the time spent on reading files back.
const MOST_EMBEDDED: usize = 3000;
const FILES: [&str; 4] =
    [log_files::BUILD_LOG, log_files::SOURCE, log_files::OPTIONS, log_files::OUTPUT];

type Text = usize;

#[derive(Serialize)]
struct Data<'r> {
    texts: IndexSet<String>,
    devices: IndexSet<String>,
    /// What each is, where it is a device.
    about: Vec<String>,
    results: Vec<Cell>,
    /// The label of each row of the plot, with its limit and its worst result on each device.
    accuracy: Vec<Series<'r>>,
}

/// An array in JSON, for size. `grid.js` names the fields in the same order.
#[derive(Serialize)]
struct Cell(
    /// The case's id.
    Text,
    /// Index into `devices`.
    usize,
    /// Its verdict's word.
    &'static str,
    /// Whether it is unexpected.
    bool,
    /// Milliseconds.
    u64,
    /// The index of its diagnosis.
    Option<usize>,
    Details,
);

#[derive(Default, Serialize)]
struct Details {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rows: Vec<(Text, Text)>,
    /// The rerun command, in two pieces, since the first is shared.
    rerun: (Text, Text),
    #[serde(skip_serializing_if = "Option::is_none")]
    logs: Option<String>,
    /// The names of the files in that folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    names: Vec<Text>,
    /// What a search finds it by, besides its rows: its kinds of failure, and its functions.
    words: Text,
    /// Of a check that has no device: the devices of its own run that it speaks for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    columns: Vec<usize>,
    /// Name and content. Absent where the files were left out for size.
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<Vec<(Text, Text)>>,
}

#[derive(Serialize)]
struct Series<'r> {
    label: &'r str,
    element: &'r str,
    limit: f64,
    /// The error, which is null where it is not finite, and the index of its result.
    worst: Vec<(f64, usize)>,
}

#[derive(Default)]
struct Texts {
    all: IndexSet<String>,
    bytes: usize,
}

impl Texts {
    fn add(&mut self, text: &str) -> Text {
        let text = printable(text);
        self.all.get_index_of(&*text).unwrap_or_else(|| {
            self.bytes += text.len();
            self.all.insert_full(text.into()).0
        })
    }

    fn has_room(&self) -> bool {
        self.bytes < TEXT_BUDGET
    }

    fn details(
        &mut self,
        record: &Record,
        result: &CaseResult,
        logs: &Folder,
        embed: bool,
    ) -> Details {
        let mut rows = Rows::of_result(record, result);
        rows.add("written at", result.origin.as_ref().map(|at| at.to_string()).unwrap_or_default());
        if record.runs.len() > 1 {
            rows.add("run", super::run_title(record, result.run));
        }
        let limit = if self.has_room() { usize::MAX } else { 160 };
        let rows =
            rows.0.iter().map(|(label, text)| (self.add(label), self.add(&shorten(text, limit))));
        let rows = rows.collect();
        let command = rerun_command(&record.runs[result.run], result);
        let (shared, own) = command.split_at(command.rfind(' ').unwrap_or(0));
        let files = (embed && self.has_room()).then(|| self.files(result, logs));
        let folder = result.logs.as_ref().and_then(|path| logs.below(path).ok());
        let names = FILES.into_iter().filter(|name| folder.as_ref().is_some_and(|it| it.has(name)));
        let failures = || result.outcome.failures();
        let labels = failures().filter_map(|it| it.site.as_ref()?.label.as_deref());
        let labels = labels.chain(result.accuracy.iter().map(|accuracy| accuracy.label.as_str()));
        let words: IndexSet<&str> = failures().map(|it| it.kind.name()).chain(labels).collect();
        Details {
            rows,
            rerun: (self.add(shared), self.add(own)),
            logs: result.logs.clone(),
            names: names.map(|name| self.add(name)).collect(),
            words: self.add(&Vec::from_iter(words).join(" ")),
            columns: Vec::new(),
            files,
        }
    }

    fn files(&mut self, result: &CaseResult, logs: &Folder) -> Vec<(Text, Text)> {
        let folder = result.logs.as_ref().and_then(|path| logs.below(path).ok());
        let read = |name| Some((name, folder.as_ref()?.read(name, MAX_READ_BYTES).ok()?));
        let mut files: Vec<(&str, Vec<u8>)> = FILES.into_iter().filter_map(read).collect();
        let has_log = files.iter().any(|(name, _)| name.ends_with(".log"));
        if let Some(failure) = result.failure().filter(|f| !has_log && !f.log.is_empty()) {
            files.push(("log", failure.log.clone().into()));
        }
        let embed = |(name, bytes): &(&str, Vec<u8>)| {
            (self.add(name), self.add(&shorten(&String::from_utf8_lossy(bytes), MAX_FILE_BYTES)))
        };
        files.iter().map(embed).collect()
    }
}

pub fn write(
    record: &Record,
    columns: &Columns,
    problems: &[Problem],
    logs: &Folder,
    page: &mut impl Write,
) -> io::Result<()> {
    let mut problem_of = HashMap::new();
    for (index, problem) in problems.iter().enumerate() {
        let members = problem.results.iter().enumerate();
        problem_of
            .extend(members.map(|(place, &result)| (std::ptr::from_ref(result), (index, place))));
    }
    let problem_of = |result: &CaseResult| problem_of.get(&std::ptr::from_ref(result)).copied();

    // The budget goes to the first case of each cause, then its second, and last to plain passes.
    let mut by_interest: Vec<(usize, &CaseResult)> = record.results.iter().enumerate().collect();
    by_interest.sort_by_cached_key(|(_, result)| {
        let place = problem_of(result).map_or(usize::MAX, |(_, place)| place);
        (place, result.failure().is_none(), result.warnings.is_empty(), result.logs.is_none())
    });
    let mut texts = Texts::default();
    let mut details = Vec::from_iter(record.results.iter().map(|_| Details::default()));
    for (rank, (index, result)) in by_interest.into_iter().enumerate() {
        details[index] = texts.details(record, result, logs, rank < MOST_EMBEDDED);
    }

    let (mut devices, mut about) = (IndexSet::new(), Vec::new());
    for (index, run) in record.runs.iter().enumerate() {
        for device in &run.devices {
            if devices.insert(columns.device(index, &device.label)) {
                about.push(format!("{}, driver {}", device.info.name, device.info.driver_version));
            }
        }
    }
    let cell = |(result, mut details): (&CaseResult, Details)| {
        let run = &record.runs[result.run];
        if run.device(&result.device).is_none() {
            let icd = run.icd_of(&result.device);
            let below =
                run.devices.iter().filter(|device| icd.is_none_or(|icd| icd.name == device.icd));
            let names = below.map(|device| columns.device(result.run, &device.label));
            details.columns = names.filter_map(|name| devices.get_index_of(&name)).collect();
        }
        let (case, device) = (texts.add(&result.case), devices.insert_full(columns.name(result)).0);
        let (time, problem) = ((result.seconds * 1000.0) as u64, problem_of(result).map(|p| p.0));
        Cell(case, device, result.word(), result.unexpected, time, problem, details)
    };
    let results = record.results.iter().zip(details).map(cell).collect();
    let data =
        Data { texts: texts.all, devices, about, results, accuracy: accuracy(record, columns) };
    Ok(serde_json::to_writer(InsideScript(page), &data)?)
}

/// The worst error of each function and scalar type on each device.
fn accuracy<'r>(record: &'r Record, columns: &Columns) -> Vec<Series<'r>> {
    let mut series: IndexMap<_, IndexMap<String, (f64, usize)>> = IndexMap::new();
    for (index, result) in record.results.iter().enumerate() {
        for accuracy in result.accuracy.iter().filter(|accuracy| accuracy.limit_ulp.is_finite()) {
            let scalar = accuracy.element.trim_end_matches(|c: char| c.is_ascii_digit());
            let error =
                if accuracy.worst_ulp.is_nan() { f64::INFINITY } else { accuracy.worst_ulp.abs() };
            // A limit of 0 asks for the nearest value, which may be half a unit away.
            let key = (accuracy.label.as_str(), scalar, accuracy.limit_ulp.max(0.5).to_bits());
            let worst = series.entry(key).or_default().entry(columns.name(result));
            let worst = worst.or_insert((error, index));
            if error > worst.0 {
                *worst = (error, index);
            }
        }
    }
    let rows = series.into_iter().map(|((label, element, limit), worst)| Series {
        label,
        element,
        limit: f64::from_bits(limit),
        worst: worst.into_values().collect(),
    });
    rows.collect()
}

/// Escapes `<` in JSON, so that no text can close the element that holds it.
struct InsideScript<W>(W);

impl<W: Write> Write for InsideScript<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for (index, piece) in bytes.split(|&byte| byte == b'<').enumerate() {
            if index > 0 {
                self.0.write_all(br"\u003c")?;
            }
            self.0.write_all(piece)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
