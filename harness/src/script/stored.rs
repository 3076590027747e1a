//! A prepared script as JSON: what a worker is sent, and what `script.json` keeps for `clvet repro`.
//!
//! It is read by turning it back into the YAML that it stands for, so that a script has one reader.

use super::seen::Seen;
use super::Script;
use crate::base::yaml::{self, Node, Spanned, Value};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value as Json;

const VERSION: u32 = 1;

/// What `script.json` holds.
#[derive(Serialize, Deserialize)]
pub struct StoredScript {
    /// 0.1.0 wrote none.
    #[serde(default)]
    version: u32,
    pub seed: u64,
    #[serde(deserialize_with = "from_json")]
    pub script: Box<Script>,
    #[serde(default)]
    pub seen: Seen,
}

#[derive(Debug, thiserror::Error)]
pub enum BadScript {
    #[error("a newer clvet wrote it, in format version {0}; this one reads {VERSION}")]
    Newer(u64),
    #[error("the file is damaged, or another version of clvet wrote it: {0}")]
    Damaged(#[from] serde_json::Error),
}

impl StoredScript {
    pub fn new(script: &Script, seed: u64, seen: Seen) -> Self {
        Self { version: VERSION, seed, script: Box::new(script.clone()), seen }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, BadScript> {
        match serde_json::from_slice::<Json>(bytes)?["version"].as_u64() {
            Some(version) if version > VERSION.into() => Err(BadScript::Newer(version)),
            _ => Ok(serde_json::from_slice(bytes)?),
        }
    }
}

/// For `#[serde(deserialize_with)]`: a script, or a list of them.
pub fn from_json<'de, D: Deserializer<'de>, T: serde::de::DeserializeOwned>(
    json: D,
) -> Result<T, D::Error> {
    yaml::from_node(&as_written(&Json::deserialize(json)?, 0)).map_err(serde::de::Error::custom)
}

/// The nodes that a part of a script would be read from. `line` is that of what holds it.
pub(super) fn as_written(json: &Json, line: u32) -> Node {
    if let Some((line, value)) = located(json) {
        return as_written(value, line);
    }
    let value = match json {
        Json::Null => Value::Null("".into()),
        Json::String(text) => Value::Text(text.as_str().into()),
        Json::Bool(_) | Json::Number(_) => Value::Text(json.to_string().into()),
        Json::Array(items) => Value::List(items.iter().map(|it| as_written(it, line)).collect()),
        Json::Object(entries) => return mapping(entries, line, None),
    };
    Node { line, value }
}

/// The same JSON, whichever lines it was written at.
pub(super) fn without_lines(json: Json) -> Json {
    if let Some((_, value)) = located(&json) {
        return without_lines(value.clone());
    }
    match json {
        Json::Array(items) => items.into_iter().map(without_lines).collect(),
        Json::Object(entries) => {
            entries.into_iter().map(|(key, it)| (key, without_lines(it))).collect()
        }
        plain => plain,
    }
}

/// A script has no list of numbers, so one that starts with a number is a line and a value.
fn located(json: &Json) -> Option<(u32, &Json)> {
    let [line, value] = &json.as_array()?[..] else { return None };
    Some((line.as_u64()?.try_into().ok()?, value))
}

/// A null stands for a key that was left out, unless that key names the `step`.
fn mapping(entries: &serde_json::Map<String, Json>, line: u32, step: Option<&str>) -> Node {
    let written =
        entries.iter().filter(|(key, value)| !value.is_null() || Some(key.as_str()) == step);
    let entry = |(key, value): (&String, &Json)| {
        let steps = value.as_array().filter(|_| key == "steps");
        let node = match steps.and_then(|steps| steps.iter().map(untagged_step).collect()) {
            Some(steps) => Node { line, value: Value::List(steps) },
            None => as_written(value, line),
        };
        (Spanned::new(line, key.as_str().into()), node)
    };
    Node { line, value: Value::Map(written.map(entry).collect()) }
}

/// A step is stored under its name, and written with that name among its keys.
fn untagged_step(json: &Json) -> Option<Node> {
    let (line, tagged) = located(json)?;
    let (name, keys) = tagged.as_object()?.iter().next()?;
    Some(mapping(keys.as_object()?, line, Some(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_of_the_first_release_is_read_whole() {
        let logs = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/output/0.1.0/logs/pocl-0");
        let mut read = 0;
        for folder in std::fs::read_dir(logs).unwrap() {
            let Ok(bytes) = std::fs::read(folder.unwrap().path().join("script.json")) else {
                continue;
            };
            let now = serde_json::to_value(StoredScript::parse(&bytes).unwrap()).unwrap();
            assert!(crate::base::testing::keeps(&now, &serde_json::from_slice(&bytes).unwrap()));
            read += 1;
        }
        assert!(read > 1);
    }

    #[test]
    fn a_newer_version_is_named() {
        let error = StoredScript::parse(br#"{"version": 2, "other": 1}"#).err().unwrap();
        assert!(error.to_string().contains("a newer clvet"), "{error}");
    }
}
