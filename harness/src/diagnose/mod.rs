//! From failures to causes: each cause once, with the driver's own words and the packages at fault.

mod failure;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod lines;
mod packages;
mod signatures;
mod suspects;
mod wanted;

pub use lines::{says_why, warnings};
pub use packages::Packages;
pub use signatures::{SignatureFile, Signatures};

use crate::record::{CaseResult, Cause, Device, OutcomeKind, Record, Run, Suspect};
use failure::{icd_of, Failure, SuiteFault};
use indexmap::IndexMap;
use std::collections::HashMap;

/// `CaseResult::device` of the health check of the loader.
pub const LOADER: &str = "loader";
/// `CaseResult::device` of the health check of all ICDs together.
pub const ALL_ICDS: &str = "all";
/// The fact of that check that lists the ICDs at fault, joined by `, `.
pub const LOAD_ORDER: &str = "load order";

/// Fills in the record's causes, and points each failed or blocked result to its own.
///
/// In the message of a health check, each line after the first of the form `name: value` is a fact.
pub fn explain(record: &mut Record, signatures: &Signatures, packages: &Packages) {
    let devices: HashMap<(usize, &str), &Device> = (record.runs.iter().enumerate())
        .flat_map(|(index, run)| run.devices.iter().map(move |d| ((index, d.label.as_str()), d)))
        .collect();
    let mut ran: HashMap<&str, Vec<&CaseResult>> = HashMap::new();
    for result in &record.results {
        if !matches!(result.outcome.kind, OutcomeKind::Skip | OutcomeKind::Blocked) {
            ran.entry(&result.case).or_default().push(result);
        }
    }

    let mut causes: IndexMap<String, Cause> = IndexMap::new();
    let mut blockers: HashMap<(usize, &str), usize> = HashMap::new();
    let mut assigned = vec![None; record.results.len()];
    for (result, assigned) in record.results.iter().zip(&mut assigned) {
        let place = (result.run, result.device.as_str());
        let Some(failure) = Failure::of(result, devices.get(&place).copied()) else { continue };
        let others = ran.get(result.case.as_str()).into_iter().flatten().copied();
        let others: Vec<_> = others.filter(|other| icd_of(other) != icd_of(result)).collect();
        let fault = failure.suite_fault(&others);
        let entry = causes.entry(failure.key(fault));
        *assigned = Some(entry.index());
        if result.is_health_check() {
            blockers.entry(place).or_insert(entry.index());
        }
        entry.or_insert_with_key(|key| {
            let mut cause = outline(key, &failure, fault);
            if let (None, Some(run)) = (fault, record.runs.get(result.run)) {
                blame_stack(&mut cause, &failure, run, signatures, packages);
                compare(&mut cause, &failure, &others);
            }
            cause
        });
    }
    for (result, assigned) in record.results.iter().zip(&mut assigned) {
        if result.outcome.kind == OutcomeKind::Blocked {
            let base = result.device.split('+').next().unwrap_or_default();
            let places = [result.device.as_str(), base, icd_of(result), LOADER];
            *assigned = places.iter().find_map(|place| blockers.get(&(result.run, place))).copied();
        }
    }

    record.causes = causes.into_values().collect();
    for (result, assigned) in record.results.iter_mut().zip(assigned) {
        result.cause = assigned;
        if result.is_health_check() && assigned.is_some() {
            // The rest are the cause's facts now, and would be shown twice.
            let message = &mut result.outcome.message;
            message.truncate(message.find('\n').unwrap_or(message.len()));
        }
    }
}

/// What the failure itself shows.
fn outline(key: &str, failure: &Failure, fault: Option<SuiteFault>) -> Cause {
    let mut cause = Cause {
        key: key.into(),
        title: failure.title(fault),
        stage: failure.outcome.stage,
        evidence: failure.evidence.clone(),
        ..Cause::default()
    };
    if failure.result.is_health_check() {
        let facts = failure.outcome.message.lines().skip(1).filter_map(|l| l.split_once(": "));
        cause.facts.extend(facts.map(|(name, value)| (name.into(), value.into())));
    }
    if let Some((likely, advice)) = fault.map(SuiteFault::explanation) {
        cause.likely = Some(likely.into());
        cause.advice.push(advice.into());
    }
    cause
}

fn blame_stack(
    cause: &mut Cause,
    failure: &Failure,
    run: &Run,
    signatures: &Signatures,
    packages: &Packages,
) {
    let Failure { result, outcome, .. } = failure;
    let owners = owners(cause, result, run, packages);
    if let Some(left) = owners.iter().find(|owner| owner.package.version.is_none()) {
        let name = &left.package.name;
        cause.likely = Some(format!("{name} was removed but not purged, so its .icd file stayed."));
        cause.advice.push(format!("Purge {name}, or install it again."));
        cause.packages = owners;
        return;
    }
    // A wrong result has no missing file behind it, and a kernel's own #include is no package's.
    let may_lack_file = outcome.mismatch.is_none() && !failure.is_rejected_source();
    let text = || format!("{}\n{}", outcome.log, failure.headline());
    let is_settled =
        may_lack_file && suspects::add_files(cause, &wanted::in_log(&text()), packages);
    let mut bystanders = if is_settled { vec![] } else { std::mem::take(&mut cause.packages) };
    for advice in signatures.advice(icd_of(result), outcome) {
        cause.likely = cause.likely.take().or(advice.likely);
        advice.to_try.into_iter().for_each(|advice| suspects::advise(cause, advice));
    }
    if result.is_health_check() && !is_settled {
        let found = suspects::audit(&owners, packages);
        // Damage that the driver did not point to leads only where nothing else explains the failure.
        if cause.likely.is_none() {
            cause.likely = found.likely.map(|fault| format!("Perhaps this: {fault}"));
            found.advice.into_iter().for_each(|advice| suspects::advise(cause, advice));
            cause.packages = found.packages;
        } else {
            cause.facts.extend(found.likely.map(|fault| ("also amiss".into(), fault)));
            bystanders.extend(found.packages);
        }
        if let Some(device) = failure.device {
            cause.facts.insert("platform".into(), device.platform.version.clone());
            cause.facts.insert("CPU".into(), run.machine.cpu_model.clone());
        }
    }
    for suspect in owners.into_iter().chain(bystanders) {
        suspects::add_suspect(cause, suspect);
    }
}

/// The packages of the ICDs, or of the loader, that a failure happened on.
fn owners(cause: &mut Cause, result: &CaseResult, run: &Run, packages: &Packages) -> Vec<Suspect> {
    if result.device == LOADER || result.outcome.message.starts_with("the OpenCL loader has no") {
        let package = run.loader.as_ref().and_then(|loader| loader.package.clone());
        return Vec::from_iter(
            package.map(|p| Suspect { package: p, role: "owns the loader".into() }),
        );
    }
    let names = cause.facts.get(LOAD_ORDER).cloned().unwrap_or(icd_of(result).into());
    let mut owners = Vec::new();
    for icd in names.split(", ").filter_map(|name| run.icds.iter().find(|icd| icd.name == name)) {
        let of = |path: &Option<String>| packages.owners(path.as_slice()).pop().flatten();
        let main = icd.package.clone().or_else(|| of(&icd.file));
        let library = of(&icd.library_path).filter(|package| Some(package) != main.as_ref());
        if let (None, Some(path)) = (&main, &icd.library_path) {
            cause.facts.insert(format!("ICD {}", icd.name), format!("{path}, of no known package"));
        }
        for (package, verb) in [(main, "owns"), (library, "owns the library of")] {
            let role = format!("{verb} the ICD {}", icd.name);
            owners.extend(package.map(|package| Suspect { package, role }));
        }
    }
    owners
}

/// Says what other drivers made of the same case, and what follows where nothing else is known.
fn compare(cause: &mut Cause, failure: &Failure, others: &[&CaseResult]) {
    if failure.result.is_health_check() {
        let unknown =
            "A fault of the stack: it fails before any suite runs, so no test is to blame.";
        cause.likely.get_or_insert(unknown.into());
        return;
    }
    let passed = others.iter().filter(|other| other.outcome.kind == OutcomeKind::Pass);
    let passed: indexmap::IndexSet<&str> = passed.map(|other| other.device.as_str()).collect();
    if passed.is_empty() {
        let open = "The driver or the case: the case passed on no other driver in this run.";
        cause.likely.get_or_insert(open.into());
        let advice = "Run the case on a second driver, or under Oclgrind, to tell which.";
        suspects::advise(cause, advice.into());
    } else {
        let devices = Vec::from_iter(passed).join(", ");
        cause.likely.get_or_insert(format!("This driver: the same case passes on {devices}."));
    }
}

#[cfg(test)]
mod tests;
