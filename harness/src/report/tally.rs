//! Counts of verdicts, overall and by device.

use super::columns::Columns;
use super::text::count;
use crate::record::{CaseResult, Record, Verdict};
use indexmap::IndexMap;

const HEADINGS: [&str; 8] =
    ["passed", "compiled", "failed", "skipped", "xfailed", "xpassed", "flaky", "blocked"];

#[derive(Clone, Copy, Default, PartialEq)]
struct Counts([usize; HEADINGS.len()]);

impl Counts {
    fn add(&mut self, result: &CaseResult) {
        self.0[match result.verdict {
            Verdict::Pass => usize::from(result.is_compiled()),
            Verdict::Fail | Verdict::BuildError | Verdict::Crash | Verdict::Timeout => 2,
            Verdict::Skip => 3,
            Verdict::Xfail => 4,
            Verdict::Xpass => 5,
            Verdict::Flaky => 6,
            Verdict::Blocked => 7,
        }] += 1;
    }

    /// Three are always shown, and the others where they are not zero.
    fn shown(&self, is_compile_only: bool) -> impl Iterator<Item = usize> + '_ {
        let always = [if is_compile_only { "compiled" } else { "passed" }, "failed", "skipped"];
        (0..HEADINGS.len()).filter(move |&at| always.contains(&HEADINGS[at]) || self.0[at] > 0)
    }

    fn line(&self, is_compile_only: bool) -> String {
        let parts: Vec<_> = self
            .shown(is_compile_only)
            .map(|at| format!("{} {}", self.0[at], HEADINGS[at]))
            .collect();
        parts.join(", ")
    }
}

#[derive(Default)]
pub struct Tally {
    cases: Counts,
    health: Counts,
    unexpected_health: usize,
}

impl Tally {
    pub fn of(record: &Record) -> Self {
        let mut tally = Self::default();
        record.results.iter().for_each(|result| tally.add(result));
        tally
    }

    fn add(&mut self, result: &CaseResult) {
        if result.is_health_check() {
            self.health.add(result);
            self.unexpected_health += usize::from(result.unexpected);
        } else {
            self.cases.add(result);
        }
    }

    pub fn health_line(&self) -> String {
        format!("health checks: {}", self.health.line(false))
    }

    fn health_word(&self) -> &'static str {
        let [passed, compiled, _, skipped, xfailed, ..] = self.health.0;
        match () {
            () if self.unexpected_health > 0 => "FAILED",
            () if xfailed > 0 => "xfail",
            () if passed + compiled > 0 && (skipped == 0 || self.cases != Counts::default()) => {
                "ok"
            }
            () if skipped > 0 => "skip",
            () => "-",
        }
    }
}

/// Whether the record holds health checks alone, by design.
pub fn is_doctors(record: &Record) -> bool {
    record.runs.iter().all(|run| run.plan.is_empty())
        && record.results.iter().all(CaseResult::is_health_check)
}

/// The line that sums a record up, such as `9 passed, 0 failed, 3 skipped`.
pub fn headline(record: &Record) -> String {
    let tally = Tally::of(record);
    let mut line = if is_doctors(record) {
        tally.health_line()
    } else {
        tally.cases.line(record.is_compile_only())
    };
    if tally.unexpected_health > 0 && !is_doctors(record) {
        line += &format!("; {} FAILED", count(tally.unexpected_health, "health check"));
    }
    if !record.gaps().is_empty() {
        line += "; INCOMPLETE";
    } else if (0..record.runs.len()).all(|run| record.skipped_everything(run)) {
        line += "; NOTHING WAS TESTED";
    }
    line
}

/// A row of headings, then a row for each device. Numbers lie between the second and last cells.
pub fn table(record: &Record, columns: &Columns) -> Vec<Vec<String>> {
    let mut devices: IndexMap<String, (Tally, String)> = IndexMap::new();
    for (index, run) in record.runs.iter().enumerate() {
        for device in &run.devices {
            let about = format!("{}, driver {}", device.info.name, device.info.driver_version);
            devices.insert(columns.device(index, &device.label), (Tally::default(), about));
        }
    }
    let with_device = devices.len();
    for result in &record.results {
        devices.entry(columns.name(result)).or_default().0.add(result);
    }
    let total = Tally::of(record).cases;
    let shown: Vec<usize> =
        total.shown(record.is_compile_only()).filter(|_| !is_doctors(record)).collect();
    let row = |device: &str, health: &str, number: &dyn Fn(usize) -> String, about: &str| {
        let numbers = shown.iter().map(|&at| number(at));
        [device.into(), health.into()].into_iter().chain(numbers).chain([about.into()]).collect()
    };
    let mut rows = vec![row("device", "health", &|at| HEADINGS[at].into(), "")];
    for (index, (name, (tally, about))) in devices.iter().enumerate() {
        // The loader, or an ICD without a device, earns a row only by having something to say.
        if index < with_device || tally.health_word() != "ok" || tally.cases != Counts::default() {
            rows.push(row(name, tally.health_word(), &|at| tally.cases.0[at].to_string(), about));
        }
    }
    rows
}
