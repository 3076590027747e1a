//! Finds ICDs where the loaders look.

use super::{entries, Drivers, Standing, Variant};
use crate::base::input::{plain, Source};
use crate::base::yaml;
use crate::base::{Error, Result};
use crate::record::LoaderFamily;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub(super) const DEFAULT_VENDORS: &str = "/etc/OpenCL/vendors";

/// Why a registration names no library.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Unusable(String);

/// An ICD as it is registered.
#[derive(Clone, Debug)]
pub struct Registration {
    /// Unique within a run.
    pub name: String,
    pub file: Option<PathBuf>,
    /// Or why the file names none.
    pub library: Result<String, Unusable>,
    /// The argument of `--icd` that selects it.
    pub selector: String,
    /// Whether `--icd` asked for it.
    pub is_requested: bool,
    /// It is settled by [`Roster`](super::Roster), once the loader is known.
    pub standing: Standing,
}

impl Registration {
    fn of_file(file: &Path, family: LoaderFamily) -> Self {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = Source::Disk(file.into()).bytes();
        let library = match (bytes, fs::read_link(file)) {
            // ocl-icd reads the first line alone.
            (Ok(bytes), _) if family == LoaderFamily::OclIcd => {
                library_in(bytes.split(|byte| *byte == b'\n').next().unwrap_or_default())
            }
            (Ok(bytes), _) => library_in(&bytes),
            (Err(_), Ok(target)) if !file.exists() => {
                Err(Unusable(format!("is a link to {}, which does not exist", target.display())))
            }
            (Err(why), _) => Err(Unusable(format!("cannot be read: {}", plain(&why)))),
        };
        let library = library.map_err(|why| Unusable(format!("{} {why}", file.display())));
        Self { file: Some(file.into()), ..Self::new(name, library) }
    }

    pub(super) fn as_read_by(&self, family: LoaderFamily) -> Self {
        let library = self.file.as_ref().map(|file| Self::of_file(file, family).library);
        Self { library: library.unwrap_or(self.library.clone()), ..self.clone() }
    }

    fn new(name: String, library: Result<String, Unusable>) -> Self {
        let selector = name.clone();
        Self {
            name,
            file: None,
            library,
            selector,
            is_requested: false,
            standing: Standing::Loaded,
        }
    }

    fn unregistered(name: &str, drivers: &Drivers) -> Option<Self> {
        let library = drivers.unregistered(name)?;
        Some(Self {
            standing: Standing::Unregistered,
            ..Self::new(name.into(), Ok(library.into()))
        })
    }

    /// `libnvidia-opencl.so.1` is `nvidia-opencl`.
    fn of_library(library: &str) -> Self {
        let file_name = library.rsplit('/').next().unwrap_or_default();
        let stem = file_name.split(".so").next().unwrap_or_default();
        let name =
            stem.strip_prefix("lib").filter(|rest| !rest.is_empty()).unwrap_or(stem).to_owned();
        Self::new(name, Ok(anchored(library)))
    }
}

/// Loaders drop the final newline and nothing else, so a CR or a space stays part of the name.
pub fn library_in(bytes: &[u8]) -> Result<String, Unusable> {
    let text = String::from_utf8_lossy(bytes);
    let library = text.strip_suffix('\n').unwrap_or(&text);
    let is_stray = |c: char| c.is_control() || c == '\u{feff}';
    match library.trim() {
        "" => Err(Unusable("is empty".into())),
        bare if bare != library || bare.contains(is_stray) => {
            let start: String = library.chars().take(100).collect();
            Err(Unusable(format!(
                "holds more than a library's name, and loaders take it whole: {start:?}"
            )))
        }
        _ => Ok(anchored(library)),
    }
}

/// Workers run elsewhere, so a relative path is made absolute. A bare name is for `dlopen` to find.
pub(super) fn anchored(library: &str) -> String {
    match std::path::absolute(library) {
        Ok(path) if library.contains('/') && !library.starts_with('/') => {
            path.display().to_string()
        }
        _ => library.into(),
    }
}

/// The ICDs that `--icd` names, or else all that a loader would use; then those of the variants.
pub fn registrations(
    requested: &[String],
    variants: &[Variant],
    drivers: &Drivers,
) -> Result<Vec<Registration>> {
    let mut icds = select(requested, drivers)?;
    for variant in variants {
        let is_absent = |name: &&String| icds.iter().all(|icd| icd.name != **name);
        if let Some(name) = variant.icd.as_ref().filter(is_absent) {
            let needs = |why| {
                Error::Usage(format!(
                    "the variant {} needs {name} installed: {why}",
                    variant.name()
                ))
            };
            icds.extend(select(std::slice::from_ref(name), drivers).map_err(needs)?);
        }
    }
    Ok(icds)
}

/// The system's directory of .icd files, unless a variable points elsewhere.
pub fn vendors_in_use() -> Option<&'static Path> {
    let is_redirected =
        ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"].into_iter().any(|name| variable(name).is_some());
    (!is_redirected).then_some(Path::new(DEFAULT_VENDORS))
}

/// One that is empty counts as unset.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn select(requested: &[String], drivers: &Drivers) -> Result<Vec<Registration>> {
    let installed = with_unique_names(installed(LoaderFamily::Unknown));
    if requested.is_empty() {
        return Ok(installed);
    }
    let mut chosen: Vec<Registration> = Vec::new();
    for selector in requested {
        let stem = selector.strip_suffix(".icd").unwrap_or(selector);
        let by_name = installed.iter().find(|icd| icd.name == stem).cloned();
        let by_name = by_name.or_else(|| Registration::unregistered(stem, drivers));
        let is_path = selector.contains('/') || stem != selector && Path::new(selector).exists();
        let icd = match by_name {
            Some(icd) if !is_path => icd,
            _ if is_path => {
                fs::symlink_metadata(selector)
                    .map_err(|error| Error::Usage(format!("{selector}: {}", plain(&error))))?;
                if Path::new(selector).is_dir() {
                    return Err(Error::Usage(format!(
                        "{selector} is a directory; --icd takes an .icd file"
                    )));
                }
                Registration {
                    selector: selector.clone(),
                    ..Registration::of_file(selector.as_ref(), LoaderFamily::Unknown)
                }
            }
            _ if installed.is_empty() => {
                return Err(Error::Usage(format!("unknown ICD `{selector}`: none is installed")))
            }
            _ => {
                return Err(Error::Usage(yaml::unknown(
                    "ICD",
                    selector,
                    installed.iter().map(|icd| &icd.name),
                )))
            }
        };
        if !chosen.iter().any(|other| (&other.file, &other.library) == (&icd.file, &icd.library)) {
            chosen.push(Registration { is_requested: true, ..icd });
        }
    }
    Ok(with_unique_names(chosen))
}

/// Where such a loader looks unless `OCL_ICD_VENDORS` is set.
pub fn vendors_of(family: LoaderFamily) -> PathBuf {
    let chosen = variable("OPENCL_VENDOR_PATH").filter(|_| family != LoaderFamily::Khronos);
    chosen.unwrap_or(DEFAULT_VENDORS.into()).into()
}

/// What such a loader would load. One of no known family is taken to read the variables of both.
pub(super) fn installed(family: LoaderFamily) -> Vec<Registration> {
    let vendors = vendors_of(family);
    let mut found = match variable("OCL_ICD_VENDORS") {
        // It takes any value for a directory, even an empty one.
        _ if family == LoaderFamily::Khronos => {
            in_directory(&env::var_os("OCL_ICD_VENDORS").map_or(vendors, PathBuf::from), family)
        }
        None => in_directory(&vendors, family),
        Some(directory) if Path::new(&directory).is_dir() => {
            in_directory(directory.as_ref(), family)
        }
        Some(file) if file.ends_with(".icd") => {
            let installed =
                Some(vendors.join(&file)).filter(|path| !file.contains('/') && path.exists());
            vec![Registration::of_file(&installed.unwrap_or(file.into()), family)]
        }
        Some(path) if path.contains('/') && !Path::new(&path).exists() => {
            let library =
                Err(Unusable(format!("OCL_ICD_VENDORS names {path}, which does not exist")));
            vec![Registration { library, ..Registration::of_library(path.trim_end_matches('/')) }]
        }
        Some(library) => vec![Registration::of_library(&library)],
    };
    let listed = variable("OCL_ICD_FILENAMES").filter(|_| family != LoaderFamily::OclIcd);
    for library in listed.iter().flat_map(|list| list.split(':')) {
        let icd = Registration::of_library(library);
        if !library.is_empty() && found.iter().all(|other| other.library != icd.library) {
            found.push(icd);
        }
    }
    found
}

pub(super) fn in_directory(directory: &Path, family: LoaderFamily) -> Vec<Registration> {
    files_in(directory, "icd").iter().map(|file| Registration::of_file(file, family)).collect()
}

pub(super) fn files_in(directory: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::from_iter(entries(directory));
    files.retain(|file| file.extension().is_some_and(|own| own == extension));
    files.sort();
    files
}

/// A second `pocl` becomes `pocl-2`.
pub(super) fn with_unique_names(mut icds: Vec<Registration>) -> Vec<Registration> {
    for index in 0..icds.len() {
        let stem = icds[index].name.clone();
        let is_free = |name: &String| icds[..index].iter().all(|earlier| earlier.name != *name);
        let mut names =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let name = names.find(is_free).unwrap_or_default();
        if icds[index].selector == stem && !icds[index].is_requested {
            icds[index].selector = name.clone();
        }
        icds[index].name = name;
    }
    icds
}
