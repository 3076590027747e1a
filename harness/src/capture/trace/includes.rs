//! Brings the files that a build included into one directory.

use super::reader::{gap, Replayable};
use crate::base::lines::pattern;
use crate::capture::log::Call;
use indexmap::IndexMap;
use regex::Captures;
use std::collections::HashMap;

pub struct Includes {
    /// The path that a name led to, by the path of the file that has it. The source's is empty.
    paths: HashMap<(String, String), String>,
    /// The new name and the text of each path.
    files: IndexMap<String, (String, String)>,
}

impl Includes {
    /// `headers` are the names that `clCompileProgram` was given, which come before any file.
    pub fn of(call: &Call, headers: &[String]) -> Self {
        let written = call.texts("includer").into_iter().zip(call.texts("include_name"));
        let paths = written.zip(call.texts("include_path"));
        let paths = paths.filter(|((_, name), _)| !headers.contains(name)).collect();
        let mut files = IndexMap::<String, (String, String)>::new();
        for (path, text) in call.texts("file_path").into_iter().zip(call.texts("file_text")) {
            let is_odd = |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c);
            let mut name = path.rsplit('/').next().unwrap_or_default().replace(is_odd, "_");
            while headers.contains(&name) || files.values().any(|(taken, _)| *taken == name) {
                name.insert(0, '_');
            }
            files.entry(path).or_insert((name, text));
        }
        Self { paths, files }
    }

    /// The text of the file at `path`, with the new name in each of its `#include` lines.
    pub fn rewritten(&self, path: &str, text: &str) -> Replayable<String> {
        if pattern!(r"(?m)^[ \t]*#[ \t]*include[ \t]+[A-Za-z_]").is_match(text) {
            return gap("its program includes a file that a macro names");
        }
        let renamed = |found: &Captures| {
            let target = self.paths.get(&(path.to_owned(), found[2].to_owned()));
            let name = target.and_then(|target| self.files.get(target));
            format!("{}{}", &found[1], name.map_or(&found[2], |(name, _)| name))
        };
        Ok(pattern!(r#"(#[ \t]*include[ \t]*["<])([^">\n]*)"#).replace_all(text, renamed).into())
    }

    pub fn files(&self) -> Replayable<Vec<(String, String)>> {
        let files = self.files.iter();
        files.map(|(path, (name, text))| Ok((name.clone(), self.rewritten(path, text)?))).collect()
    }
}
