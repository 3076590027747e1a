//! Finds ICDs where the loaders look.

use crate::input::{plain, Source};
use crate::yaml;
use std::path::{Path, PathBuf};
use std::{env, fs};

const DEFAULT_VENDORS: &str = "/etc/OpenCL/vendors";

/// An ICD as it is registered.
#[derive(Clone, Debug)]
pub struct Registration {
    /// Unique within a run.
    pub name: String,
    pub file: Option<PathBuf>,
    /// Or why the file names none.
    pub library: Result<String, String>,
    /// The argument of `--icd` that selects it.
    pub selector: String,
    /// Whether `--icd` asked for it.
    pub is_requested: bool,
}

impl Registration {
    fn of_file(file: &Path) -> Self {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = Source::Disk(file.into()).bytes();
        let library = bytes
            .map_err(|why| format!("{} cannot be read: {why}", file.display()))
            .and_then(|bytes| {
                // Loaders drop the newline and nothing else, so a CR or a space stays part of the name.
                let text = String::from_utf8_lossy(&bytes);
                match text.strip_suffix('\n').unwrap_or(&text) {
                    "" => Err(format!("{} is empty", file.display())),
                    library => Ok(anchored(library)),
                }
            });
        Self { selector: name.clone(), name, file: Some(file.into()), library, is_requested: false }
    }

    /// `libnvidia-opencl.so.1` is `nvidia-opencl`.
    fn of_library(library: &str) -> Self {
        let file_name = library.rsplit('/').next().unwrap_or_default();
        let stem = file_name.split(".so").next().unwrap_or_default();
        let name =
            stem.strip_prefix("lib").filter(|rest| !rest.is_empty()).unwrap_or(stem).to_owned();
        Self {
            selector: name.clone(),
            name,
            file: None,
            library: Ok(anchored(library)),
            is_requested: false,
        }
    }
}

/// Workers run elsewhere, so a relative path is made absolute. A bare name is for `dlopen` to find.
fn anchored(library: &str) -> String {
    match std::path::absolute(library) {
        Ok(path) if library.contains('/') && !library.starts_with('/') => {
            path.display().to_string()
        }
        _ => library.into(),
    }
}

/// The ICDs that `--icd` names, or else all that a loader would use.
pub fn registrations(requested: &[String]) -> Result<Vec<Registration>, String> {
    let installed = with_unique_names(installed());
    if requested.is_empty() {
        return Ok(installed);
    }
    let mut chosen: Vec<Registration> = Vec::new();
    for selector in requested {
        let stem = selector.strip_suffix(".icd").unwrap_or(selector);
        let by_name = installed.iter().find(|icd| icd.name == stem);
        let is_path = selector.contains('/') || stem != selector && Path::new(selector).exists();
        let icd = match by_name {
            Some(icd) if !is_path => icd.clone(),
            _ if is_path => {
                fs::symlink_metadata(selector)
                    .map_err(|error| format!("{selector}: {}", plain(&error)))?;
                if Path::new(selector).is_dir() {
                    return Err(format!("{selector} is a directory; --icd takes an .icd file"));
                }
                Registration {
                    selector: selector.clone(),
                    ..Registration::of_file(selector.as_ref())
                }
            }
            _ if installed.is_empty() => {
                return Err(format!("unknown ICD `{selector}`: none is installed"))
            }
            _ => return Err(yaml::unknown("ICD", selector, installed.iter().map(|icd| &icd.name))),
        };
        if !chosen.iter().any(|other| (&other.file, &other.library) == (&icd.file, &icd.library)) {
            chosen.push(Registration { is_requested: true, ..icd });
        }
    }
    Ok(with_unique_names(chosen))
}

/// What ocl-icd or the Khronos loader would load: each has a variable that the other ignores.
fn installed() -> Vec<Registration> {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let vendors = PathBuf::from(variable("OPENCL_VENDOR_PATH").unwrap_or(DEFAULT_VENDORS.into()));
    let mut found = match variable("OCL_ICD_VENDORS") {
        None => in_directory(&vendors),
        Some(directory) if Path::new(&directory).is_dir() => in_directory(directory.as_ref()),
        Some(file) if file.ends_with(".icd") => {
            let installed =
                Some(vendors.join(&file)).filter(|path| !file.contains('/') && path.exists());
            vec![Registration::of_file(&installed.unwrap_or(file.into()))]
        }
        Some(library) => vec![Registration::of_library(library.trim_end_matches('/'))],
    };
    for library in variable("OCL_ICD_FILENAMES").iter().flat_map(|list| list.split(':')) {
        let icd = Registration::of_library(library);
        if !library.is_empty() && found.iter().all(|other| other.library != icd.library) {
            found.push(icd);
        }
    }
    found
}

fn in_directory(directory: &Path) -> Vec<Registration> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "icd"));
    files.sort();
    files.iter().map(|file| Registration::of_file(file)).collect()
}

/// A second `pocl` becomes `pocl-2`.
fn with_unique_names(mut icds: Vec<Registration>) -> Vec<Registration> {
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
