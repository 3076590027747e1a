//! The unexpected failures of a record, grouped so that each cause is told once.

use super::columns::Columns;
use super::text::{count, first_line, some_of};
use crate::record::{CaseResult, Cause, Outcome, OutcomeKind, Record, Verdict};
use indexmap::{IndexMap, IndexSet};
use std::borrow::Cow;
use std::collections::HashMap;

pub struct Finding<'r> {
    pub cause: Cow<'r, Cause>,
    /// Never empty.
    pub results: Vec<&'r CaseResult>,
    /// How many cases did not run because of it.
    pub blocked: usize,
}

impl<'r> Finding<'r> {
    /// The result whose details stand for all.
    pub fn example(&self) -> &'r CaseResult {
        self.results[0]
    }

    /// Such as `1 health check on pocl/0; 191 cases blocked`.
    pub fn extent(&self, columns: &Columns) -> String {
        let checks = self.results.iter().filter(|result| result.is_health_check()).count();
        let parts = [(checks, "health check"), (self.results.len() - checks, "case")];
        let parts: Vec<_> = parts.iter().filter(|p| p.0 > 0).map(|p| count(p.0, p.1)).collect();
        let devices: IndexSet<String> = self.results.iter().map(|r| columns.name(r)).collect();
        let extent = format!("{} on {}", parts.join(" and "), some_of(devices, 6).join(", "));
        match self.blocked {
            0 => extent,
            blocked => format!("{extent}; {} blocked", count(blocked, "case")),
        }
    }
}

/// The causes of what makes the record red.
pub fn unexpected(record: &Record) -> Vec<Finding<'_>> {
    group(record, |result| result.unexpected)
}

/// The causes of the chosen results that failed, those of health checks first.
pub fn group(record: &Record, chosen: impl Fn(&CaseResult) -> bool) -> Vec<Finding<'_>> {
    let mut findings: IndexMap<Result<usize, String>, Finding> = IndexMap::new();
    let mut blockers = HashMap::new();
    for result in record.results.iter().filter(|result| chosen(result)) {
        let Some(failure) = result.failure() else { continue };
        let cause = match result.cause.and_then(|index| record.causes.get(index)) {
            Some(cause) => Cow::Borrowed(cause),
            None => Cow::Owned(undiagnosed(failure)),
        };
        let entry = findings.entry(result.cause.ok_or_else(|| cause.key.clone()));
        if result.is_health_check() {
            blockers.entry((result.run, &result.device)).or_insert(entry.index());
        }
        entry.or_insert(Finding { cause, results: Vec::new(), blocked: 0 }).results.push(result);
    }
    for result in record.results.iter().filter(|result| result.verdict == Verdict::Blocked) {
        let by_cause = result.cause.and_then(|cause| findings.get_index_of(&Ok(cause)));
        let index = by_cause.or_else(|| blockers.get(&(result.run, &result.device)).copied());
        if let Some(index) = index.filter(|_| !result.is_health_check()) {
            findings[index].blocked += 1;
        }
    }
    let mut findings: Vec<Finding> = findings.into_values().collect();
    findings.sort_by_key(|finding| !finding.example().is_health_check());
    findings
}

/// Stands in where a failure has no diagnosis, as in a record saved halfway through a run.
fn undiagnosed(failure: &Outcome) -> Cause {
    let title = match failure.kind {
        OutcomeKind::BuildError => "the build fails",
        OutcomeKind::Crash => "the process crashes",
        OutcomeKind::Timeout => "the deadline passes",
        _ if failure.mismatch.is_some() => "a result is wrong",
        _ => "a step fails",
    };
    let detail = if failure.mismatch.is_some() { "" } else { first_line(&failure.message) };
    let key = format!("{title} {:?} {detail}", failure.stage);
    Cause { key, title: title.into(), stage: failure.stage, ..Cause::default() }
}
