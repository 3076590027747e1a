//! Each way in which clvet's surroundings differ from a program's, as a remedy to try.

use super::directory::defect;
use super::{Finding, Trial};
use crate::base::{Error, Result};
use crate::record::LoaderFamily;
use crate::stack::discover::{entries, variable, vendors_of, Standing};
use crate::stack::health::loader::PREFER_THE_DISTRIBUTIONS;
use crate::stack::health::passed_over::names;
use crate::stack::health::surroundings::assignments;
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

/// It chooses the loader of clvet, and of no other program.
pub const LOADER_OVERRIDE: &str = "OPENCL_DYLIB_PATH";
const SHARED_CACHE: &str = "XDG_CACHE_HOME";

pub struct Remedy {
    pub variables: BTreeMap<String, String>,
    /// What it shows, if it helps. None where that takes more trials: see [`Trial::spoiler`].
    pub finding: Option<Finding>,
}

impl Remedy {
    fn setting(name: &str, value: &Path, cause: String, advice: String) -> Self {
        let variables = [(name.into(), value.display().to_string())].into();
        Self { variables, finding: Some(Finding { cause, advice }) }
    }
}

impl Trial<'_> {
    /// The narrowest first.
    pub(super) fn remedies(&self) -> Result<Vec<Remedy>> {
        let mut remedies = vec![self.private_cache()?, self.private_temporary_directory()?];
        remedies.extend(self.directory_spelt_out());
        remedies.extend(self.overridden_loader());
        remedies.push(Remedy { finding: self.ignored_registration(), ..self.showing(None)? });
        remedies.extend(self.opt_in());
        Ok(remedies)
    }

    fn new_directory(&self) -> Result<PathBuf> {
        let made = self.checker.launcher.scratch.directory("remedy-");
        made.map_err(|error| Error::cannot("make a scratch directory", &error))
    }

    fn private_cache(&self) -> Result<Remedy> {
        let (names, empty) = (self.checker.drivers.cache_variables(), self.new_directory()?);
        let set = names.iter().filter_map(|name| Some((name.as_str(), variable(name)?.into())));
        let mut caches: Vec<(&str, PathBuf)> = set.collect();
        if variable(SHARED_CACHE).is_none() {
            caches.extend(variable("HOME").map(|home| ("HOME", Path::new(&home).join(".cache"))));
        }
        let unusable = caches.iter().find_map(|(name, cache)| {
            // A driver keeps its part of a shared cache under its own name.
            let own = self.working.iter().map(|icd| cache.join(&icd.record.name));
            let own = own.flat_map(|own| entries(&own).filter(|it| it.is_dir()).chain([own]));
            let defect = [cache.clone()].into_iter().chain(own).find_map(|it| defect(&it))?;
            Some((*name, format!("the kernel cache under {name} is of no use: {defect}")))
        });
        let is_blank = |name: &&String| {
            *name != SHARED_CACHE && env::var_os(name).is_some_and(|value| value.is_empty())
        };
        let blank = names.iter().find(is_blank);
        let blank = blank.map(|name| (name.as_str(), format!("{name} is set, and names no cache")));
        let (name, cause) = unusable.or(blank).unwrap_or_else(|| {
            let places = Vec::from_iter(caches.iter().map(|(_, it)| it.display().to_string()));
            let place = if places.is_empty() { "no set place".into() } else { places.join(" or ") };
            (
                "HOME",
                format!(
                    "a driver fails with its kernel cache in {place}, and works with a new one"
                ),
            )
        });
        let name = if name == "HOME" { SHARED_CACHE } else { name };
        let advice = format!(
            "Mend or empty the cache, or set {name} to a writable directory that allows execution."
        );
        let variables = names.iter().map(|name| (name.clone(), empty.display().to_string()));
        Ok(Remedy { variables: variables.collect(), finding: Some(Finding { cause, advice }) })
    }

    fn private_temporary_directory(&self) -> Result<Remedy> {
        let usual = env::temp_dir();
        let defect = defect(&usual).unwrap_or(format!("a driver fails with {}", usual.display()));
        let cause = format!("the temporary directory is of no use: {defect}");
        let advice = "Set TMPDIR to a writable directory that allows execution.".into();
        Ok(Remedy::setting("TMPDIR", &self.new_directory()?, cause, advice))
    }

    /// A loader from elsewhere has another directory built in, and CUDA's needs a final slash.
    fn directory_spelt_out(&self) -> Option<Remedy> {
        let (loader, directory) = (&self.loader.path, vendors_of(self.loader.family).join(""));
        let (value, cause, advice) = match variable("OCL_ICD_VENDORS") {
            None => {
                let shown = directory.display().to_string();
                let advice = format!("{PREFER_THE_DISTRIBUTIONS} Or set OCL_ICD_VENDORS={shown}");
                (directory, format!("the loader {loader} does not look in {shown}"), advice)
            }
            Some(set) if Path::new(&set).is_dir() && !set.ends_with('/') => {
                let cause = format!("the loader {loader} needs a final slash in OCL_ICD_VENDORS");
                (Path::new(&set).join(""), cause, format!("Set OCL_ICD_VENDORS={set}/"))
            }
            Some(_) => return None,
        };
        let is_ignored = self.ignored_registration().is_some();
        (!is_ignored).then(|| Remedy::setting("OCL_ICD_VENDORS", &value, cause, advice))
    }

    fn overridden_loader(&self) -> Option<Remedy> {
        let value = variable(LOADER_OVERRIDE)?;
        let cause = format!("libOpenCL.so.1 is not the loader that {LOADER_OVERRIDE} gives clvet");
        let advice = format!("Put {} first in LD_LIBRARY_PATH.", self.loader.path);
        Some(Remedy::setting(LOADER_OVERRIDE, value.as_ref(), cause, advice))
    }

    /// Shows the program the working ICDs, and besides them only this library.
    fn showing(&self, library: Option<&str>) -> Result<Remedy> {
        let working = self.working.iter().map(|icd| icd.record.library.as_str());
        let vendors = self.checker.setting(&Vec::from_iter(working.chain(library)))?.vendors;
        let vendors = ("OCL_ICD_VENDORS".into(), vendors.join("").display().to_string());
        let variables = [vendors, ("OCL_ICD_FILENAMES".into(), String::new())].into();
        Ok(Remedy { variables, finding: None })
    }

    fn ignored_registration(&self) -> Option<Finding> {
        let icd = &self.working.iter().find(|icd| icd.standing == Standing::Ignored)?.record;
        let (way, advice) = match self.loader.family {
            LoaderFamily::Khronos if env::var_os("OCL_ICD_VENDORS").is_some() => (
                "by an OCL_ICD_VENDORS that is no directory",
                "Unset OCL_ICD_VENDORS, or name a directory in it.".into(),
            ),
            LoaderFamily::Khronos => {
                ("under OPENCL_VENDOR_PATH", "Name that directory in OCL_ICD_VENDORS.".into())
            }
            _ => {
                let advice =
                    format!("Write {} into an .icd file that the loader reads.", icd.library);
                ("in OCL_ICD_FILENAMES", advice)
            }
        };
        let (name, loader) = (&icd.name, &self.loader.path);
        let cause = format!("{name} is registered only {way}, which the loader {loader} ignores");
        Some(Finding { cause, advice })
    }

    fn opt_in(&self) -> Option<Remedy> {
        let variables = self.working.iter().flat_map(|icd| icd.setting.variables.clone());
        let variables = BTreeMap::from_iter(variables);
        let set = assignments(&variables);
        let finding = Finding {
            cause: format!("there is no device without {set}"),
            advice: format!("Set {set}."),
        };
        (!variables.is_empty()).then_some(Remedy { variables, finding: Some(finding) })
    }

    /// Which of the other ICDs breaks the program, given that `hiding` them all mends it.
    pub(super) fn spoiler(&self, hiding: &Remedy, needed: &[&Remedy]) -> Result<Finding> {
        let others = self.roster.icds.iter().chain(&self.roster.unchosen);
        let others = others.filter(|icd| icd.standing == Standing::Loaded && icd.library.is_ok());
        let others = others.filter(|icd| self.working.iter().all(|it| it.record.name != icd.name));
        let mut suspects = Vec::from_iter(others.cloned());
        for icd in suspects.clone() {
            let shown = self.showing(icd.library.as_deref().ok())?;
            let rest = needed.iter().copied().filter(|remedy| !std::ptr::eq(*remedy, hiding));
            if !self.works_with(&Vec::from_iter(rest.chain([&shown]))) {
                suspects = vec![icd];
                break;
            }
        }
        let (cause, advice) = match &suspects[..] {
            [] => (
                format!(
                    "the loader {} does not load the ICDs as they are registered",
                    self.loader.path
                ),
                "Set OCL_ICD_VENDORS to a directory of .icd files, with a final slash.",
            ),
            icds => (
                format!("the loader also loads {}, and with that they fail", names(icds)),
                "Run `clvet doctor` without --icd, which checks every ICD.",
            ),
        };
        Ok(Finding { cause, advice: advice.into() })
    }
}
