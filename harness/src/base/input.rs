//! Data files: the shipped ones, which are embedded, and those that the user names.

use super::shipped;
use crate::base::yaml::{self, FileError};
use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// A file under `suites/` in the binary, or one on disk.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Shipped(PathBuf),
    Disk(PathBuf),
}

impl Source {
    /// The shipped YAML files below a folder of `suites/`, in order of name.
    pub fn shipped(folder: &str) -> Vec<Self> {
        let mut paths = shipped::files_below(folder.as_ref());
        paths.retain(|path| is_yaml(path));
        paths.sort();
        paths.into_iter().map(Self::Shipped).collect()
    }

    /// The named files, and the YAML files below the named directories, each once.
    pub fn find(paths: &[PathBuf]) -> Result<Vec<Self>, FileError> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for path in paths {
            if !collect(path, &mut seen, &mut found)? {
                return Err(whole_file_error(path, "the directory holds no .yaml or .yml file; name a file, or the directory that has them"));
            }
        }
        Ok(found)
    }

    /// How messages and reports name it.
    pub fn name(&self) -> String {
        match self {
            Self::Shipped(path) => format!("suites/{}", path.display()),
            Self::Disk(path) => path.display().to_string(),
        }
    }

    /// The file that this one means by a path.
    pub fn beside(&self, path: &str) -> Self {
        let joined = |file: &Path| file.parent().unwrap_or(Path::new("")).join(path);
        match self {
            _ if Path::new(path).is_absolute() => Self::Disk(path.into()),
            Self::Shipped(file) => Self::Shipped(without_dots(&joined(file))),
            Self::Disk(file) => Self::Disk(joined(file)),
        }
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        match self {
            Self::Shipped(path) => shipped::read(path),
            Self::Disk(_) if cfg!(fuzzing) => Err(io::Error::other("the fuzzer reads no file")),
            Self::Disk(path) => read_within_limit(path),
        }
    }

    pub fn parse(&self) -> Result<yaml::Node, FileError> {
        self.read_with(yaml::parse)
    }

    /// Hands the file's text to `read`, and names the file in any error.
    pub fn read_with<T>(
        &self,
        read: impl FnOnce(&str) -> Result<T, yaml::Error>,
    ) -> Result<T, FileError> {
        let bytes = self.bytes().map_err(|error| yaml::Error::new(plain(&error)));
        let value = bytes.and_then(|bytes| read(&yaml::decode(&bytes)?));
        value.map_err(|error| error.in_file(self.name()))
    }

    pub fn load<T: serde::de::DeserializeOwned>(&self) -> Result<T, FileError> {
        yaml::from_node(&self.parse()?).map_err(|error| error.in_file(self.name()))
    }
}

/// An I/O error without its `(os error N)`.
pub fn plain(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

/// Resolves `.` and `..` by the text alone.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            Component::CurDir => {}
            other => resolved.push(other),
        }
    }
    resolved
}

fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let limit = yaml::MAX_FILE_BYTES;
    let too_large = || {
        io::Error::other(format!("the file is over the limit of {} MiB; split it, or check that it is the file that you meant", limit >> 20))
    };
    let file = fs::File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large());
    }
    // A pipe has no length to ask for.
    let mut bytes = Vec::new();
    if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

fn is_yaml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|e| e.eq_ignore_ascii_case("yaml") || e.eq_ignore_ascii_case("yml"))
}

/// A fault of a file that has no line.
pub fn whole_file_error(path: &Path, message: impl Into<String>) -> FileError {
    yaml::Error::new(message).in_file(path.display().to_string())
}

/// Returns whether the path led to any file. `seen` also ends loops of links.
fn collect(
    path: &Path,
    seen: &mut HashSet<PathBuf>,
    found: &mut Vec<Source>,
) -> Result<bool, FileError> {
    let failed = |error: io::Error| whole_file_error(path, plain(&error));
    let is_directory = fs::metadata(path).map_err(failed)?.is_dir();
    if !seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.into())) {
        return Ok(true);
    }
    if !is_directory {
        found.push(Source::Disk(path.into()));
        return Ok(true);
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(failed)?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut any = false;
    for path in entries.iter().map(fs::DirEntry::path) {
        if path.is_dir() || is_yaml(&path) {
            any |= collect(&path, seen, found)?;
        }
    }
    Ok(any)
}
