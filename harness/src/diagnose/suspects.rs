//! Names the packages of a cause, the most likely culprit first.

use crate::record::{Cause, Package, Suspect};
use crate::stack::packages::{Damage, FileStatus, Packages, Wanted};

/// Adds what the package databases know of the files that the driver could not use.
///
/// Returns whether that found a fault, and so a culprit.
pub fn add_files(cause: &mut Cause, wanted: &[Wanted], packages: &Packages) -> bool {
    let mut found: Vec<(&Wanted, FileStatus)> = (wanted.iter())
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

/// Adds the packages that have a file of this name, which a signature holds to be at fault.
pub fn add_owners(cause: &mut Cause, name: &str, packages: &Packages) {
    for (path, package) in packages.owners_of_name(name) {
        add_suspect(cause, Suspect { package, role: format!("owns {}", path.display()) });
    }
}

/// What is amiss near the ICDs' packages, for a driver that names no file. It may be unrelated.
pub fn audit(roots: &[Suspect], packages: &Packages) -> Cause {
    let roots: Vec<&str> = roots.iter().map(|root| root.package.name.as_str()).collect();
    let mut found = Cause::default();
    for finding in packages.audit(&roots) {
        add(&mut found, "", finding);
    }
    found
}

/// A package is named once, in its first and weightiest role.
pub fn add_suspect(cause: &mut Cause, suspect: Suspect) {
    if cause.packages.iter().all(|known| known.package != suspect.package) {
        cause.packages.push(suspect);
    }
}

fn is_fault(finding: &FileStatus) -> bool {
    matches!(finding, FileStatus::Damaged { .. } | FileStatus::NotInstalled { .. })
}

fn add(cause: &mut Cause, wanted: &str, finding: FileStatus) {
    let absent = |name: String| Package { name, version: None };
    let (package, role) = match finding {
        FileStatus::Damaged { package, path, damage } => {
            let (name, file) = (&package.name, path.display());
            let fault = format!("{name} is installed, but its file {file} {}", damage.phrase());
            cause.likely.get_or_insert(format!("{fault}."));
            advise(
                cause,
                match damage {
                    Damage::Unreadable => format!("Check the permissions of {file}."),
                    _ if path.starts_with("/etc") => {
                        format!("Purge and reinstall {name}: a plain reinstall leaves /etc alone.")
                    }
                    _ => format!("Reinstall {name}."),
                },
            );
            (package, format!("is installed, but its {file} {}", damage.phrase()))
        }
        FileStatus::Intact { package, path } => {
            let role = format!("owns {}, which is intact", path.display());
            (package, role)
        }
        FileStatus::NotInstalled { package, path } => {
            let file = path.display();
            cause.likely.get_or_insert(format!("A missing dependency: {file} is in {package}."));
            advise(cause, format!("Install {package}, and make the ICD's package depend on it."));
            (absent(package), format!("has {file}: a missing dependency"))
        }
        FileStatus::Unmet { package, needed_by } => {
            let fault = format!("{needed_by} depends on {package}, which is not installed.");
            cause.likely.get_or_insert(fault);
            advise(cause, format!("Install {package}."));
            (absent(package), format!("a dependency of {needed_by}"))
        }
        FileStatus::Candidates(names) => {
            let fact = format!("{wanted}, a name in these packages that are not installed");
            cause.facts.entry("missing".into()).or_insert(format!("{fact}: {}", names.join(", ")));
            return;
        }
        FileStatus::Unowned => {
            let fact = format!("{wanted}, which no installed package has where it was looked for");
            cause.facts.entry("missing".into()).or_insert(fact);
            let search = "`apt-file search`, `dnf provides` or `pacman -F` may know its package.";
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
