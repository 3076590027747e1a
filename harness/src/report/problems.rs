//! Every reason that a record is red, for the reports that list them alike.

use super::columns::Columns;
use super::explain::{self, Rows};
use super::text::{count, some_of};
use super::{findings, formats::summary};
use crate::base::Exit;
use crate::record::{CaseResult, Origin, Record, Verdict};
use indexmap::IndexMap;

#[derive(Default)]
pub struct Problem<'r> {
    pub title: String,
    /// What it touches, where that is cases.
    pub extent: Option<String>,
    pub rows: Rows,
    /// The case or the rule to look at.
    pub origin: Option<&'r Origin>,
    pub results: Vec<&'r CaseResult>,
}

impl Problem<'_> {
    fn of_run(title: &str, reasons: &[String]) -> Self {
        let mut rows = Rows::default();
        reasons.iter().for_each(|reason| rows.add("why", reason));
        Self { title: title.into(), rows, ..Self::default() }
    }

    pub fn heading(&self) -> String {
        let extent = self.extent.as_ref().map(|extent| format!(" ({extent})"));
        format!("{}{}", self.title, extent.unwrap_or_default())
    }
}

pub fn problems(record: &Record) -> Vec<Problem<'_>> {
    let (columns, gaps) = (Columns::of(record), record.gaps());
    let mut problems = Vec::new();
    if !gaps.is_empty() {
        problems.push(Problem::of_run("the results are incomplete", &gaps));
    }
    problems.extend(findings::unexpected(record).into_iter().map(|finding| Problem {
        title: finding.cause.title.clone(),
        extent: Some(finding.extent(&columns)),
        rows: Rows::of_finding(record, &columns, &finding),
        origin: finding.results.iter().find_map(|result| result.origin.as_ref()),
        results: finding.results,
    }));
    let mut xpasses: IndexMap<Option<&Origin>, Vec<&CaseResult>> = IndexMap::new();
    for result in record.results.iter().filter(|r| r.unexpected && r.verdict == Verdict::Xpass) {
        xpasses.entry(result.rule.as_ref().map(|rule| &rule.origin)).or_default().push(result);
    }
    for (origin, results) in xpasses {
        let mut rows = Rows::default();
        rows.add("rule", results[0].rule.as_ref().map(explain::rule).unwrap_or_default());
        let cases = results.iter().map(|r| format!("{} on {}", r.case, columns.name(r)));
        let did = if results[0].outcome.compiled { "compiled" } else { "passed" };
        rows.add(did, some_of(cases, 8).join("\n"));
        rows.add("try", "Remove the rule, or narrow it.");
        let (title, extent) = ("an expected failure passes".into(), count(results.len(), "case"));
        problems.push(Problem { title, extent: Some(extent), rows, origin, results });
    }
    if problems.is_empty() && record.exit_code() == Exit::Red {
        problems.push(Problem::of_run("nothing was tested", &summary::untested(record)));
    }
    problems
}
