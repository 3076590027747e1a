//! `clvet explain`: a case, and what the rules make of it on each device.

use crate::base::input::Source;
use crate::record::{CaseId, CaseResult, Device, Machine, Outcome};
use crate::report::explain::{failure_line, rule, Rows};
use crate::report::text::{count, printable, some_of};
use crate::rules::{Bearing, Rules};
use crate::suite::Case;
use indexmap::IndexMap;

const MOST_LINES: usize = 80;
const MOST_FAILURES: usize = 12;

/// A device, or what a health check has in place of one, and the case's result there if it ran.
pub struct Setting<'r> {
    pub name: String,
    pub machine: &'r Machine,
    pub icd: &'r str,
    pub device: Option<&'r Device>,
    pub result: Option<&'r CaseResult>,
}

/// `case` is None for a health check, and where the suite is not at hand.
pub fn explain_case(
    id: &CaseId,
    case: Option<&Case>,
    settings: &[Setting],
    rules: &Rules,
) -> String {
    let mut rows = Rows::default();
    let stored = settings.iter().find_map(|setting| setting.result?.origin.clone());
    rows.add(
        "written at",
        case.map(Case::origin).or(stored).map(|it| it.to_string()).unwrap_or_default(),
    );
    if let Some(case) = case {
        rows.add("tags", case.tags.join(", "));
        rows.add("mirrors", case.mirrors.join("\n"));
    }
    let mut lines = vec![id.to_string()];
    lines.extend(rows.lines().iter().map(|line| format!("  {line}")));
    if let Some(text) = case.and_then(as_written) {
        lines.push(String::new());
        lines.extend(text);
    }
    for setting in settings {
        let about = setting
            .device
            .map(|it| format!(" ({}, driver {})", it.info.name, it.info.driver_version));
        lines.extend([String::new(), format!("On {}{}", setting.name, about.unwrap_or_default())]);
        let bearings = rules.bearing_on(id, setting.machine, setting.icd, setting.device);
        lines.extend(
            on_device(setting.result, &bearings).lines().iter().map(|line| format!("  {line}")),
        );
    }
    printable(&(lines.join("\n") + "\n")).into()
}

/// The lines of the suite from the case's first to the next that is indented no further.
fn as_written(case: &Case) -> Option<Vec<String>> {
    let origin = case.origin();
    let source = match case.is_shipped() {
        true => Source::Shipped(origin.file.strip_prefix("suites/")?.into()),
        false => Source::Disk(origin.file.into()),
    };
    let text = source.read_with(|text| Ok(text.to_owned())).ok()?;
    let mut lines = text.lines().skip((origin.line as usize).saturating_sub(1));
    let (first, indent) = (lines.next()?, |line: &str| line.len() - line.trim_start().len());
    let own = lines.take_while(|line| line.trim().is_empty() || indent(line) > indent(first));
    let own = [first].into_iter().chain(own).filter(|line| !line.trim().is_empty());
    Some(some_of(own.map(|line| format!("  | {line}")), MOST_LINES))
}

fn on_device(result: Option<&CaseResult>, bearings: &[Bearing]) -> Rows {
    let mut rows = Rows::default();
    if let Some(result) = result {
        let colour =
            if result.unexpected { "makes the run red" } else { "does not make the run red" };
        rows.add("verdict", format!("{}, which {colour}", result.word()));
    }
    let outcome = result.and_then(CaseResult::failure);
    if let Some(outcome) = outcome {
        let line = |failure: &Outcome| match &failure.covered_by {
            Some(rule) => format!("{}; covered by {rule}", failure_line(failure)),
            None if !failure.is_excusable() => format!(
                "{}; no rule may cover a fault of the suite or of clvet",
                failure_line(failure)
            ),
            None => format!("{}; NOT covered", failure_line(failure)),
        };
        let mut failures = Vec::from_iter(outcome.failures());
        failures.sort_by_key(|failure| failure.covered_by.is_some());
        some_of(failures.into_iter().map(line), MOST_FAILURES)
            .iter()
            .for_each(|it| rows.add("failure", it));
    }
    for bearing in bearings {
        let mut lines = vec![format!("{}: {}", bearing.action, rule(bearing.rule))];
        lines.extend(bearing.misses.iter().map(ToString::to_string));
        lines.extend(
            bearing.cancelled_by.map(|origin| format!("the `pass` rule at {origin} cancels it")),
        );
        lines.extend(
            outcome
                .filter(|_| bearing.applies() && bearing.describes_failures())
                .into_iter()
                .flat_map(|it| coverage(bearing, it)),
        );
        rows.add(if bearing.applies() { "applies" } else { "near miss" }, lines.join("\n"));
    }
    if bearings.is_empty() {
        rows.add("rules", "none names this case");
    }
    rows
}

/// How many failures a rule describes, and why not those that no rule covers.
fn coverage(bearing: &Bearing, outcome: &Outcome) -> Vec<String> {
    let (mut described, mut misses) = (0, IndexMap::new());
    for failure in outcome.failures().filter(|failure| failure.is_excusable()) {
        match bearing.miss_of(outcome, failure) {
            None => described += 1,
            Some(miss) if failure.covered_by.is_none() => {
                *misses.entry(miss.to_string()).or_insert(0) += 1
            }
            Some(_) => {}
        }
    }
    let misses = misses
        .iter()
        .map(|(miss, number)| format!("it misses {}: {miss}", count(*number, "failure")));
    let described = format!("it describes {} here", count(described, "failure"));
    [described].into_iter().chain(some_of(misses, 5)).collect()
}
