//! Suite files, and the cases that their matrices expand to.

mod case;
mod coverage;
mod expand;
mod file;
mod files_axis;
mod matrix;
pub mod outside;
pub mod plan;
mod substitute;

pub use case::{Body, Case};
pub use coverage::coverage;
pub use file::SuiteFile;

use crate::base::input::Source;
use crate::base::yaml::{self, FileError};
use crate::base::{Error, Result};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// The folders of `suites/` that hold suites, in the order that they run.
const SHIPPED_FOLDERS: [&str; 4] = ["stack", "pyopencl", "pyfai", "installed"];
const MAX_CASES: usize = 500_000;

pub fn shipped() -> Vec<Source> {
    SHIPPED_FOLDERS.into_iter().flat_map(Source::shipped).collect()
}

/// Every case of some suite files. What a case does is checked later, by [`Case::body`].
#[derive(Default)]
pub struct Catalog {
    pub cases: Vec<Case>,
    parameters: Vec<String>,
}

impl Catalog {
    /// `settings` are the values of parameters, from `--set`.
    pub fn load(
        sources: &[Source],
        settings: &BTreeMap<String, String>,
    ) -> Result<Self, FileError> {
        let mut catalog = Self::default();
        let files: Vec<_> = sources.par_iter().map(Source::load).collect();
        for (source, file) in sources.iter().zip(files) {
            catalog.add(source, file?, settings)?;
        }
        catalog.refuse_duplicates()?;
        Ok(catalog)
    }

    pub fn add(
        &mut self,
        source: &Source,
        file: SuiteFile,
        settings: &BTreeMap<String, String>,
    ) -> Result<(), FileError> {
        self.parameters.extend(file.parameters.keys().map(|name| name.value.clone()));
        expand::expand(source, file, settings, &mut self.cases)
            .map_err(|error| error.in_file(source.name()))
    }

    /// A setting that no suite declares is a slip, and would be ignored in silence.
    pub fn refuse_unknown(&self, settings: &BTreeMap<String, String>) -> Result<()> {
        match settings.keys().find(|name| !self.parameters.contains(name)) {
            Some(name) => Err(Error::Usage(yaml::unknown("parameter", name, &self.parameters))),
            None => Ok(()),
        }
    }

    fn refuse_duplicates(&self) -> Result<(), FileError> {
        let mut seen = HashMap::with_capacity(self.cases.len());
        for case in &self.cases {
            if let Some(first) = seen.insert(&case.id, case) {
                let message = format!(
                    "duplicate case id `{}`; the first is at {}, so rename one",
                    case.id,
                    first.origin()
                );
                return Err(case.error(yaml::Error::new(message)));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
