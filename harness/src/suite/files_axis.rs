//! The values of `{glob: PATTERN}` on an axis: the files that match.

use crate::base::yaml::{Error, Node};
use std::fs;
use std::path::{Path, PathBuf};
use wildmatch::WildMatch;

const WILDCARDS: [char; 2] = ['*', '?'];

/// Each file in order of name, with its spelling in an id: its path from the pattern's first
/// component with a wildcard to the last. A relative pattern starts at `home`.
pub fn matching(home: &Path, pattern: &str, line: u32) -> Result<Vec<(String, Node)>, Error> {
    let parts = Vec::from_iter(pattern.split('/'));
    let is_wild = |part: &&str| part.contains(WILDCARDS);
    let (Some(first), Some(last)) =
        (parts.iter().position(is_wild), parts.iter().rposition(is_wild))
    else {
        return Err(Error::at(line, format!("the glob `{pattern}` has no `*` or `?`; add one, or write the file as a plain value")));
    };
    let root = home.join(parts[..first].iter().flat_map(|part| [part, "/"]).collect::<String>());
    let mut found = vec![PathBuf::new()];
    for part in parts[first..=last].iter().filter(|part| !part.is_empty()) {
        found = found.iter().flat_map(|folder| step(&root, folder, part)).collect();
    }
    let whole = |label: &Path| root.join(label).join(parts[last + 1..].join("/"));
    let whole = |label: &Path| PathBuf::from_iter(whole(label).components());
    found.retain(|label| !label.as_os_str().is_empty() && whole(label).exists());
    found.sort();
    found.dedup();
    if found.is_empty() {
        let (rest, root) = (parts[first..].join("/"), root.display());
        return Err(Error::at(line, format!("no file matches `{rest}` in {root}")));
    }
    let value = |label: PathBuf| {
        (label.display().to_string(), Node::text(line, &whole(&label).to_string_lossy()))
    };
    Ok(found.into_iter().map(value).collect())
}

/// Where one component leads from a folder. As in a shell, a wildcard passes over hidden files,
/// and `**` follows no link.
fn step(root: &Path, folder: &Path, part: &str) -> Vec<PathBuf> {
    if !part.contains(WILDCARDS) || cfg!(fuzzing) {
        return vec![folder.join(part)];
    }
    let glob = WildMatch::new(part);
    let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten().filter(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        glob.matches(&name) && name.starts_with('.') == part.starts_with('.')
    });
    if part != "**" {
        return entries.map(|entry| folder.join(entry.file_name())).collect();
    }
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let below = folders.flat_map(|entry| step(root, &folder.join(entry.file_name()), part));
    below.chain([folder.to_owned()]).collect()
}
