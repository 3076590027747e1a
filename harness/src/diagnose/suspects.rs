//! Names the packages of a cause, the most likely culprit first.

use super::packages::{Damage, Finding, Packages};
use super::wanted::Wanted;
use crate::record::{Cause, Package, Suspect};

/// A package's role lists at most this many files.
const MOST_FILES: usize = 2;

/// Adds what the package databases know of the files that the driver could not use.
///
/// Returns whether that found a fault, and so a culprit.
pub fn add_files(cause: &mut Cause, wanted: &[Wanted], packages: &Packages) -> bool {
    let mut found: Vec<(&Wanted, Finding)> = (wanted.iter())
        .flat_map(|wanted| packages.find(wanted).into_iter().map(move |found| (wanted, found)))
        .collect();
    let any_fault = found.iter().any(|(_, finding)| is_fault(finding));
    if any_fault {
        // Drivers list alternatives, and files that merely refer to the one that they miss.
        let faulty: Vec<&Wanted> = found.iter().filter(|f| is_fault(&f.1)).map(|f| f.0).collect();
        found.retain(|(wanted, _)| faulty.contains(wanted));
    }
    found.sort_by_key(|(_, finding)| !is_fault(finding));
    for (wanted, finding) in found {
        add(cause, wanted.text(), finding);
    }
    any_fault
}

/// Adds what is amiss among the dependencies of the ICDs, for a driver that names no file.
pub fn add_audit(cause: &mut Cause, roots: &[Suspect], packages: &Packages) {
    let roots: Vec<&str> = roots.iter().map(|root| root.package.name.as_str()).collect();
    let named = std::mem::take(&mut cause.packages);
    for finding in packages.audit(&roots) {
        add(cause, "", finding);
    }
    named.into_iter().for_each(|suspect| add_suspect(cause, suspect));
}

/// A package is named once, with all its roles.
pub fn add_suspect(cause: &mut Cause, suspect: Suspect) {
    match cause.packages.iter_mut().find(|known| known.package == suspect.package) {
        None => cause.packages.push(suspect),
        Some(known) if known.role.contains(&suspect.role) => {}
        Some(known) if suspect.role.contains('/') && files_in(&known.role) >= MOST_FILES => {}
        Some(known) => known.role = format!("{}; {}", known.role, suspect.role),
    }
}

fn files_in(role: &str) -> usize {
    role.matches(" /").count()
}

fn is_fault(finding: &Finding) -> bool {
    matches!(finding, Finding::Damaged { .. } | Finding::NotInstalled { .. })
}

fn add(cause: &mut Cause, wanted: &str, finding: Finding) {
    let absent = |name: String| Package { name, version: None };
    let (package, role) = match finding {
        Finding::Damaged { package, path, damage } => {
            let (name, file) = (&package.name, path.display());
            let fault = format!("{name} is installed, but its file {file} {}", damage.phrase());
            cause.likely.get_or_insert(format!("{fault}."));
            advise(
                cause,
                match damage {
                    Damage::Unreadable => format!("Check the permissions of {file}."),
                    _ => format!("Reinstall {name}."),
                },
            );
            (package, format!("is installed, but its {file} {}", damage.phrase()))
        }
        Finding::Intact { package, path } => {
            let role = format!("owns {}, which is intact", path.display());
            (package, role)
        }
        Finding::NotInstalled { package, path } => {
            let file = path.display();
            cause.likely.get_or_insert(format!("A missing dependency: {file} is in {package}."));
            advise(cause, format!("Install {package}, and make the ICD's package depend on it."));
            (absent(package), format!("has {file}, and is not installed: a missing dependency"))
        }
        Finding::Unmet { package, needed_by } => {
            let fault = format!("{needed_by} depends on {package}, which is not installed.");
            cause.likely.get_or_insert(fault);
            advise(cause, format!("Install {package}."));
            (absent(package), format!("is not installed, though {needed_by} depends on it"))
        }
        Finding::Candidates(names) => {
            let fact = format!("in packages that are not installed: {}", names.join(", "));
            cause.facts.insert(wanted.into(), fact);
            return;
        }
        Finding::Unowned => {
            cause.facts.insert(wanted.into(), "no installed package has this file".into());
            let search = "To find the package of a missing file, set up apt-file and run again, \
                          or ask `dnf provides` or `pacman -F`.";
            advise(cause, search.into());
            return;
        }
    };
    add_suspect(cause, Suspect { package, role });
}

pub fn advise(cause: &mut Cause, advice: String) {
    if !cause.advice.contains(&advice) {
        cause.advice.push(advice);
    }
}
