//! What the loader that is installed makes of each ICD.

use super::icds::{in_directory, installed, with_unique_names, Registration, DEFAULT_VENDORS};
use crate::record::LoaderFamily;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Loaded,
    /// It is registered in a way that only the other family of loaders reads.
    Ignored,
    /// Only `--icd` knows of its file.
    Named,
    /// A driver that installs no .icd file.
    Unregistered,
}

/// The ICDs of the machine, once its loader is known.
pub struct Roster {
    /// Those that the run tests.
    pub icds: Vec<Registration>,
    /// Those that programs load, and `--icd` leaves out.
    pub unchosen: Vec<Registration>,
    /// Those of the system's directory that a variable hides from programs and from the run.
    pub hidden: Vec<Registration>,
}

impl Roster {
    /// `selected` were found before the loader was, wherever either family would look.
    pub fn new(selected: &[Registration], family: LoaderFamily) -> Self {
        let (loaded, by_either) = (installed(family), installed(LoaderFamily::Unknown));
        let place = |icd: &Registration| {
            let icd = icd.as_read_by(family);
            let standing = match icd.standing {
                Standing::Unregistered => Standing::Unregistered,
                _ if icd.is_among(&loaded) => Standing::Loaded,
                _ if icd.is_among(&by_either) => Standing::Ignored,
                _ => Standing::Named,
            };
            Registration { standing, ..icd }
        };
        let mut icds = Vec::from_iter(selected.iter().map(place));
        let mut unchosen = with_unique_names(loaded.clone());
        unchosen.retain(|icd| !icd.is_among(&icds));
        if icds.is_empty() || icds.iter().any(|icd| !icd.is_requested) {
            icds.append(&mut unchosen);
        }
        let mut hidden = in_directory(DEFAULT_VENDORS.as_ref(), family);
        hidden.retain(|icd| !icd.is_among(&loaded) && !icd.is_among(&icds));
        Self { icds: with_unique_names(icds), unchosen, hidden }
    }
}

impl Registration {
    fn is_among(&self, others: &[Self]) -> bool {
        let has_same_file = |other: &Self| self.file.is_some() && other.file == self.file;
        others.iter().any(|other| other.library == self.library || has_same_file(other))
    }
}
