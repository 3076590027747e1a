//! Writes a draft as a suite, with its sources and large data in files beside it.

use super::draft::{each_mapping, items_mut, text, Draft, HEADERS};
use crate::base::yaml::{self, MAX_FILE_BYTES};
use crate::base::{Error, Result};
use crate::record::{CaseId, GuardedDir};
use indexmap::IndexMap;
use serde_json::{json, Value};
use std::path::Path;
use std::time::Duration;

pub const SUITE_FILE: &str = "suite.yaml";
/// Not that of `run`, which would clear the suite away when given the same directory.
const MANIFEST: &str = ".clvet-reduce";
const MOST_BYTES_IN_THE_SUITE: usize = 64;

/// Locks the directory. What it holds stays until there is a case to put in its place.
pub fn open(path: &Path) -> Result<GuardedDir> {
    let out = GuardedDir::lock(path, MANIFEST)?;
    out.earlier_unedited("reduce", SUITE_FILE)?;
    Ok(out)
}

/// What a case has besides its draft.
pub struct Heading<'a> {
    /// It is kept, since it seeds the case's random values.
    pub id: &'a CaseId,
    pub description: String,
    pub timeout: Option<Duration>,
}

pub fn write(out: &GuardedDir, heading: &Heading, draft: &Draft) -> Result<()> {
    out.clear(&out.earlier()?)?;
    let files = files(heading, draft.clone().with_bulk(), &|name| out.path().join(name).exists())?;
    files.iter().try_for_each(|(name, bytes)| out.write_sealed(name, bytes))
}

/// By name, with the suite last.
fn files(
    heading: &Heading,
    mut draft: Draft,
    is_taken: &dyn Fn(&str) -> bool,
) -> Result<IndexMap<String, Vec<u8>>> {
    let mut files = IndexMap::new();
    let mut add = |wanted: &str, bytes: &[u8]| {
        let name = free_name(wanted, |name| files.contains_key(name) || is_taken(name));
        files.insert(name.clone(), bytes.to_vec());
        Value::from(name)
    };
    draft.each_declared("programs", |name, program| {
        if let Some(Value::String(source)) = program.shift_remove("source") {
            program.shift_insert(0, "file".into(), add(&format!("{name}.cl"), source.as_bytes()));
        }
        let headers = program.iter_mut().filter(|(key, _)| HEADERS.contains(&key.as_str()));
        for (name, header) in headers.filter_map(|(_, files)| files.as_object_mut()).flatten() {
            *header = json!({"file": add(name, header.as_str().unwrap_or_default().as_bytes())});
        }
    });
    draft.each_declared("buffers", |name, buffer| {
        let bytes = text(buffer, "hex").and_then(|digits| hex::decode(digits).ok());
        if let Some(bytes) = bytes.filter(|bytes| bytes.len() > MOST_BYTES_IN_THE_SUITE) {
            let parts = bytes.chunks(MAX_FILE_BYTES as usize);
            buffer.shift_remove("hex");
            buffer.insert("file".into(), parts.map(|it| add(&format!("{name}.bin"), it)).collect());
        }
    });
    each_mapping(&mut draft.keys, &mut |keys| keys.values_mut().for_each(spell));
    let mut case = json!({"name": heading.id.name(), "description": heading.description});
    if let Some(timeout) = heading.timeout {
        case["timeout"] = timeout.as_secs_f64().into();
    }
    draft.keys.into_iter().for_each(|(key, value)| case[key] = value);
    let suite = json!({"version": 1, "suite": heading.id.suite(), "cases": [case]});
    let suite = yaml::to_string(&suite).map_err(|error| Error::Harness(error.message))?;
    files.insert(SUITE_FILE.into(), suite.into());
    Ok(files)
}

/// A plain name in the directory itself, which no search for suites will take for one.
fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let plain = wanted.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let (stem, extension) = match wanted.rsplit_once('.') {
        Some((stem, it @ ("cl" | "bin" | "h"))) => (&plain[..stem.chars().count().min(100)], it),
        _ => (&plain[..plain.len().min(100)], "h"),
    };
    let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
    let mut names = [format!("{stem}.{extension}")].into_iter().chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Numbers need no quotes, and a `$` must not be read as an axis.
fn spell(value: &mut Value) {
    for item in items_mut(value) {
        match item {
            Value::Array(_) => spell(item),
            Value::String(text) => {
                let plain = text.parse::<Value>().ok().filter(|it| it.is_i64() || it.is_boolean());
                let plain = plain.filter(|it| it.to_string().as_str() == text);
                *item = plain.unwrap_or_else(|| text.replace('$', "$$").into());
            }
            _ => {}
        }
    }
}
