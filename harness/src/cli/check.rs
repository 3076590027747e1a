//! `clvet check`

use super::arguments::parse_setting;
use crate::base::input::Source;
use crate::base::yaml::FileError;
use crate::base::{Error, Exit, Result};
use crate::diagnose::Signatures;
use crate::report::{self, count};
use crate::rules::Rules;
use crate::stack::discover::Drivers;
use crate::suite::{self, Catalog};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct CheckOptions {
    /// Files or directories [default: the shipped suites and rules]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The same as PATH, spelt as for `run`
    #[arg(long = "suite", alias = "rules", value_name = "PATH")]
    named_paths: Vec<PathBuf>,
    /// Set a suite's parameter
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
}

impl CheckOptions {
    /// Reports the first fault of every file.
    pub fn run(&self) -> Result<Exit> {
        let paths = [&self.paths[..], &self.named_paths].concat();
        let sources = match paths.is_empty() {
            true => [suite::shipped(), Source::shipped("rules")].concat(),
            false => Source::find(&paths)?,
        };
        let settings: BTreeMap<String, String> = self.set.iter().cloned().collect();
        let (mut suites, mut faults) = (Vec::new(), Vec::new());
        for source in &sources {
            match check(source, &settings) {
                Ok(true) => suites.push(source.clone()),
                Ok(false) => {}
                Err(fault) => faults.push(fault),
            }
        }
        if !faults.is_empty() {
            return Err(Error::Files(faults));
        }
        // Ids must differ across files too.
        let catalog = Catalog::load(&suites, &settings)?;
        catalog.refuse_unknown(&settings)?;
        report::to_stdout(&format!(
            "ok: {}, {}\n",
            count(sources.len(), "file"),
            count(catalog.cases.len(), "case")
        ));
        Ok(Exit::Green)
    }
}

/// Tells a file's kind by its keys, and returns whether it is a suite.
fn check(source: &Source, settings: &BTreeMap<String, String>) -> Result<bool, FileError> {
    let root = source.parse()?;
    let has = |key| root.get(key).is_some() && root.get("cases").is_none();
    let one = std::slice::from_ref(source);
    if has("rules") {
        Rules::load(one)?;
    } else if has("signatures") {
        Signatures::load(one)?;
    } else if has("drivers") || has("variants") || has("targets") {
        Drivers::load(one)?;
    } else {
        let cases = Catalog::load(one, settings)?.cases;
        // A shipped suite that runs on request may read the files of a package that is not there.
        let checked =
            cases.par_iter().filter(|case| !case.is_shipped() || case.requested_by().is_none());
        return checked.find_map_first(|case| case.body().err()).map_or(Ok(true), Err);
    }
    Ok(false)
}
