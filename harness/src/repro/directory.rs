//! Writes a reproducer's files. Only those of an earlier one, unchanged, are ever replaced.

use super::listing::Files;
use crate::execute::seen::digest;
use crate::input::plain;
use crate::record::Folder;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path};

/// Holds the digest of each file that was written.
const MANIFEST: &str = ".clvet-repro";
const MAX_MANIFEST_BYTES: u64 = 64 << 20;
const ADVICE: &str = "name a new or empty directory with --out";

type Manifest = BTreeMap<String, u64>;

/// Whether a path stays below `out`, through no link.
fn is_inside(out: &Path, name: &str) -> bool {
    let name = Path::new(name);
    let mut steps = name.ancestors().filter(|step| !step.as_os_str().is_empty());
    name.components().all(|part| matches!(part, Component::Normal(_)))
        && steps.all(|step| !out.join(step).is_symlink())
}

fn earlier_files(out: &Path) -> io::Result<Option<Manifest>> {
    if fs::read_dir(out)?.next().is_none() {
        return Ok(Some(Manifest::new()));
    }
    let bytes = Folder::open(out)?.read(MANIFEST, MAX_MANIFEST_BYTES);
    Ok(bytes.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()))
}

pub fn write(out: &Path, files: &Files) -> Result<(), String> {
    let about = |path: &Path, cause: &str| format!("{}: {cause}", path.display());
    let failed = |path: &Path, error: io::Error| about(path, &plain(&error));
    let earlier =
        fs::create_dir_all(out).and_then(|()| earlier_files(out)).map_err(|it| failed(out, it))?;
    let earlier = earlier.ok_or_else(|| {
        about(out, &format!("it holds files that clvet repro did not write; {ADVICE}"))
    })?;
    for name in earlier.keys().chain(files.keys()) {
        let path = out.join(name);
        let is_ours = || {
            path.is_file()
                && fs::read(&path).is_ok_and(|it| earlier.get(name) == Some(&digest(&it)))
        };
        if !is_inside(out, name) {
            return Err(about(&path, "it is a link, or lies outside the directory"));
        } else if path.exists() && !is_ours() {
            return Err(about(&path, &format!("it is not as clvet repro wrote it; {ADVICE}")));
        }
    }
    let stale = earlier.keys().map(String::as_str).chain([MANIFEST]).map(|name| out.join(name));
    for path in stale.filter(|path| path.exists()) {
        fs::remove_file(&path).map_err(|error| failed(&path, error))?;
    }
    let manifest: Manifest =
        files.iter().map(|(name, bytes)| (name.clone(), digest(bytes))).collect();
    let manifest = serde_json::to_vec(&manifest).map_err(|error| error.to_string())?;
    let files = files.iter().map(|(name, bytes)| (name.as_str(), bytes));
    for (name, bytes) in [(MANIFEST, &manifest)].into_iter().chain(files) {
        let path = out.join(name);
        fs::create_dir_all(path.parent().unwrap_or(out))
            .and_then(|()| File::create_new(&path)?.write_all(bytes))
            .map_err(|error| failed(&path, error))?;
    }
    Ok(())
}
