//! Finds the headers that a program includes from beside its files, or from a relative `-I`.
//!
//! A driver is given text, in a directory of its own, and so would find neither.

use super::syntax::{HeaderFile, Program};
use crate::base::lines::pattern;
use crate::base::yaml::{Error, ShortOr};
use indexmap::IndexMap;
use regex::Captures;
use std::path::{Component, Path, PathBuf};

const MAX_HEADERS: usize = 1000;

pub(super) struct Headers<'a> {
    /// The text of a file, by a path that is relative to the suite or absolute.
    read: &'a dyn Fn(&Path) -> Option<String>,
    /// Those of `-I`.
    directories: Vec<PathBuf>,
    /// The names that the program gives headers for itself.
    given: Vec<String>,
    /// The path and text of each header, by the name that the driver will find it under.
    found: IndexMap<String, (PathBuf, String)>,
}

impl<'a> Headers<'a> {
    pub fn of(program: &Program, read: &'a dyn Fn(&Path) -> Option<String>) -> Self {
        let options = Vec::from_iter(program.options.iter().map(|it| it.as_str())).join(" ");
        let directories = pattern!(r#"(?:^|\s)-I\s*(?:"([^"]*)"|(\S+))"#).captures_iter(&options);
        let directories = directories.map(|found| found.extract::<1>().1[0].into()).collect();
        let given = program.includes.keys().chain(program.headers.keys()).cloned().collect();
        Self { read, directories, given, found: IndexMap::new() }
    }

    /// The text of `file`, with each header that is found under its new name.
    pub fn rewrite(&mut self, file: &Path, text: &str) -> String {
        let directive = pattern!(r#"(?m)^([ \t]*#[ \t]*include[ \t]*)(["<])([^">\n]+)[">]"#);
        let renamed = |found: &Captures| {
            let beside = file.parent().filter(|_| &found[2] == "\"");
            match self.find(&found[3], beside) {
                Some(name) => format!("{}\"{name}\"", &found[1]),
                None => found[0].to_owned(),
            }
        };
        directive.replace_all(text, renamed).into()
    }

    fn find(&mut self, name: &str, beside: Option<&Path>) -> Option<String> {
        let mut absolute = self.directories.iter().filter(|directory| directory.is_absolute());
        let driver_finds_it = Path::new(name).is_absolute()
            || self.given.iter().any(|given| given == name)
            || absolute.any(|directory| (self.read)(&directory.join(name)).is_some());
        if driver_finds_it {
            return None;
        }
        let directories = beside.into_iter().chain(self.directories.iter().map(PathBuf::as_path));
        let mut paths = directories.map(|directory| directory.join(name));
        let (path, text) = paths.find_map(|path| Some((path.clone(), (self.read)(&path)?)))?;
        let name = inner_name(&path);
        self.found.entry(name.clone()).or_insert((path, text));
        Some(name)
    }

    /// All that were found, and those that they include in turn.
    pub fn finish(mut self) -> Result<Vec<(String, ShortOr<HeaderFile>)>, Error> {
        let mut headers = Vec::new();
        while let Some((name, (path, text))) = self.found.get_index(headers.len()) {
            if headers.len() == MAX_HEADERS {
                return Err(Error::new(format!(
                    "the program includes over {MAX_HEADERS} headers; give their directory as an absolute `-I`"
                )));
            }
            let (name, path, text) = (name.clone(), path.clone(), text.clone());
            headers.push((name, ShortOr::Short(self.rewrite(&path, &text))));
        }
        Ok(headers)
    }
}

/// A path that stays inside the driver's directory, and still shows in a build log which file it is.
fn inner_name(path: &Path) -> String {
    let mut names = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => names.push(name.to_string_lossy()),
            Component::ParentDir if names.last().is_some_and(|last| last != "__") => {
                _ = names.pop()
            }
            Component::ParentDir => names.push("__".into()),
            _ => {}
        }
    }
    names.join("/")
}
