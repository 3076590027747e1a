//! From failures to causes: each cause once, with the driver's own words and the packages at fault.

mod blame;
mod evidence;
mod failure;
mod frames;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod grouping;
pub mod log;
mod signatures;
mod suspects;
mod title;
mod wanted;
mod witnesses;

pub use signatures::{SignatureFile, Signatures};

use crate::record::{
    Blame, CaseResult, Cause, Outcome, OutcomeKind, Reason, Record, Run, Suspect, LOADER,
};
use crate::stack::packages::Packages;
use failure::Failure;
use indexmap::IndexMap;
use std::collections::HashMap;
use witnesses::Trials;

/// Fills in the record's causes, and points each failed or blocked result to its own.
///
/// A record that has causes already keeps what its own machine's signatures and package database
/// told, and the rest is weighed again. So with [`Packages::none`] this needs nothing but the record.
pub fn explain(record: &mut Record, signatures: &Signatures, packages: &Packages) {
    frames::name_packages(record, packages);
    let trials = Trials::of(record);
    let mut causes: IndexMap<String, Cause> = IndexMap::new();
    let mut blockers: HashMap<(usize, &str), usize> = HashMap::new();
    let mut assigned = vec![None; record.results.len()];
    for (result, assigned) in record.results.iter().zip(&mut assigned) {
        let trial = trials.trial(result);
        let Some(failure) = Failure::of(result, trial.device) else { continue };
        let witnesses = trials.witnesses(trial);
        let is_layers = trial.run.is_some_and(|run| frames::is_in_layer(failure.outcome, run));
        let reason = if is_layers { Some(Reason::Layer) } else { failure.reason(&witnesses) };
        let names_packages = reason.and_then(blame::explanation).is_none();
        let earlier = result.cause.and_then(|index| record.causes.get(index));
        let earlier = earlier.filter(|cause| cause.stage == failure.outcome.stage);
        let entry = causes.entry(failure.key(reason));
        *assigned = Some(entry.index());
        if result.is_health_check() {
            blockers.entry((result.run, result.device.as_str())).or_insert(entry.index());
        }
        let cause = entry.or_insert_with(|| {
            let mut cause = outline(&failure, reason);
            let is_kept = |old: &&Cause| {
                result.is_health_check()
                    || old.recognised && old.evidence == cause.evidence && old.reason == reason
            };
            match (earlier.filter(is_kept), trial.run) {
                (Some(old), _) => cause = Cause { key: cause.key, ..old.clone() },
                (None, Some(run)) if names_packages => {
                    blame_stack(&mut cause, &failure, run, signatures, packages)
                }
                (None, _) if failure.doubt.is_some() => {
                    recognise(&mut cause, &failure, signatures);
                }
                (None, _) => {}
            }
            if names_packages {
                witnesses.weigh(&mut cause, &failure);
            }
            cause
        });
        // One cause has other packages, or other versions of them, on other machines.
        let known = earlier.iter().filter(|_| names_packages).flat_map(|old| &old.packages);
        known.for_each(|suspect| suspects::add_suspect(cause, suspect.clone()));
    }
    for (result, assigned) in record.results.iter().zip(&mut assigned) {
        if result.outcome.kind == OutcomeKind::Blocked {
            let places =
                [result.device.as_str(), result.device.plain(), result.device.icd(), LOADER];
            *assigned = places.iter().find_map(|place| blockers.get(&(result.run, place))).copied();
        }
    }

    record.causes = causes.into_values().collect();
    for (result, assigned) in record.results.iter_mut().zip(assigned) {
        result.cause = assigned;
    }
}

/// Stands in where a failure has no diagnosis, as in a record saved halfway through a run.
pub fn provisional_cause(result: &CaseResult, failure: &Outcome) -> Cause {
    outline(&Failure::new(result, failure, None), failure.reason)
}

/// What the failure itself shows.
fn outline(failure: &Failure, reason: Option<Reason>) -> Cause {
    let (likely, advice) = reason.and_then(blame::explanation).unzip();
    Cause {
        key: failure.key(reason),
        title: failure.title(reason),
        stage: failure.outcome.stage,
        blame: reason.map_or(failure.outcome.blame, Reason::blame),
        reason,
        evidence: failure.evidence.clone(),
        speaker: failure.speaker,
        likely: likely.map(String::from),
        recognised: false,
        advice: Vec::from_iter(advice.map(String::from)),
        packages: Vec::new(),
        facts: failure.outcome.facts.clone(),
    }
}

/// Adds what the signatures and the frames tell. A likely cause that is known already stands.
///
/// Returns the name of the file that the likely cause holds to be at fault.
fn recognise(cause: &mut Cause, failure: &Failure, signatures: &Signatures) -> Option<String> {
    let mut all = signatures.advice(failure.result.device.icd(), failure.outcome);
    if let Some([driver, llvm]) = frames::clash(failure.outcome) {
        all.insert(0, signatures::Advice {
            likely: Some(format!("ICDs that break each other: {driver} has called into {llvm}, which was loaded for another.")),
            blame: Some(Blame::Stack),
            file: None,
            to_try: vec!["Show the program one ICD alone, with OCL_ICD_VENDORS.".into()],
        });
    }
    let mut file = None;
    for advice in all {
        if let Some(likely) = advice.likely.filter(|_| !cause.recognised) {
            (cause.likely, cause.recognised) = (Some(likely), true);
            cause.blame = advice.blame.filter(|_| cause.blame.is_unknown()).unwrap_or(cause.blame);
            file = advice.file;
        }
        advice.to_try.into_iter().for_each(|advice| suspects::advise(cause, advice));
    }
    file
}

fn blame_stack(
    cause: &mut Cause,
    failure: &Failure,
    run: &Run,
    signatures: &Signatures,
    packages: &Packages,
) {
    let Failure { result, outcome, .. } = failure;
    let owners = owners(cause, failure, run, packages);
    if let Some(left) = owners.iter().find(|owner| owner.package.version.is_none()) {
        let name = &left.package.name;
        cause.likely = Some(format!("{name} was removed but not purged, so its .icd file stayed."));
        cause.advice.push(format!("Purge {name}, or install it again."));
        (cause.packages, cause.recognised) = (owners, true);
        return;
    }
    // A wrong result has no missing file behind it, and a kernel's own #include is no package's.
    let may_lack_file = outcome.mismatch.is_none() && !failure.is_rejected_source();
    let text = || format!("{}\n{}", outcome.log, outcome.headline());
    let is_settled =
        may_lack_file && suspects::add_files(cause, &wanted::in_log(&text()), packages);
    let bystanders = if is_settled { vec![] } else { std::mem::take(&mut cause.packages) };
    cause.recognised = is_settled;
    if is_settled && cause.blame.is_unknown() {
        cause.blame = Blame::Stack;
    }
    if let Some(file) = recognise(cause, failure, signatures) {
        suspects::add_owners(cause, &file, packages);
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
        }
        if let Some(device) = failure.device {
            cause.facts.insert("platform".into(), device.platform.version.clone());
            cause.facts.insert("CPU".into(), run.machine.cpu_model.clone());
        }
    }
    let crashed = frames::top(outcome).and_then(|frame| frame.package.clone());
    let crashed = crashed.map(|package| Suspect { package, role: "owns the top frame".into() });
    for suspect in owners.into_iter().chain(crashed).chain(bystanders) {
        suspects::add_suspect(cause, suspect);
    }
}

/// The packages of the ICDs, or of the loader, that a failure happened on.
fn owners(cause: &mut Cause, failure: &Failure, run: &Run, packages: &Packages) -> Vec<Suspect> {
    let Failure { result, outcome, .. } = failure;
    if result.device.is_loader() || outcome.reason == Some(Reason::MissingEntryPoint) {
        let package = run.loader.as_ref().and_then(|loader| loader.package.clone());
        return Vec::from_iter(
            package.map(|p| Suspect { package: p, role: "owns the loader".into() }),
        );
    }
    let own = [result.device.icd().to_owned()];
    let names = if outcome.load_order.is_empty() { &own } else { &outcome.load_order[..] };
    let mut owners = Vec::new();
    for icd in names.iter().filter_map(|name| run.icds.iter().find(|icd| icd.name == *name)) {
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

#[cfg(test)]
mod tests;
