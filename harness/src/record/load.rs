//! Reads a stored record, which may be damaged or not ours.

use super::folder::is_plain_path;
use super::{Record, FORMAT, RESULTS_FILE, VERSION};
use crate::input::plain;
use serde::Deserialize;
use serde_json::Value;
use std::fs;
use std::path::Path;

/// What every version of the format starts with.
#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    format: Value,
    #[serde(default)]
    version: Value,
}

impl Record {
    /// Reads the record of an output directory. Its indexes are safe to follow.
    pub fn load(directory: impl AsRef<Path>) -> Result<Self, String> {
        let path = directory.as_ref().join(RESULTS_FILE);
        let record = match fs::metadata(&path) {
            Ok(metadata) if !metadata.is_file() => Err("it is not a file".into()),
            _ => fs::read(&path)
                .map_err(|error| {
                    format!("{}; expected an output directory of clvet", plain(&error))
                })
                .and_then(|bytes| Self::parse(&bytes)),
        };
        record.map_err(|cause| format!("{}: {cause}", path.display()))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let foreign = "this is not a results file of clvet";
        let header: Header =
            serde_json::from_slice(bytes).map_err(|error| match error.is_eof() {
                true => format!("the file is truncated: it ends after {} bytes", bytes.len()),
                false => format!("{foreign}, or it is damaged: {error}"),
            })?;
        if header.format != FORMAT {
            return Err(foreign.into());
        }
        match header.version.as_u64() {
            Some(version) if version > VERSION.into() => {
                return Err(format!(
                    "a newer clvet wrote it, in format version {version}; this one reads {VERSION}"
                ));
            }
            Some(1..) => {}
            _ => return Err("the file is damaged: it has no valid `version`".into()),
        }
        let record: Self = serde_json::from_slice(bytes)
            .map_err(|error| format!("the file is damaged: {error}"))?;
        record.check().map_err(|cause| format!("the file is inconsistent: {cause}"))?;
        Ok(record)
    }

    fn check(&self) -> Result<(), String> {
        if self.runs.is_empty() {
            return Err("it holds no run".into());
        }
        let mut shards = self.runs.iter().filter_map(|run| run.shard);
        if let Some(shard) = shards.find(|shard| !(1..=shard.count).contains(&shard.index)) {
            return Err(format!("there is no shard {}/{}", shard.index, shard.count));
        }
        for result in &self.results {
            let plain_failure =
                result.outcome.kind.is_failure() && result.verdict == result.outcome.kind.into();
            let fault = if result.run >= self.runs.len() {
                "its `run` is out of range"
            } else if result.cause.is_some_and(|cause| cause >= self.causes.len()) {
                "its `cause` is out of range"
            } else if result.logs.as_deref().is_some_and(|logs| !is_plain_path(logs)) {
                "its `logs` path leaves the directory"
            } else if plain_failure && !result.unexpected {
                "it failed with no rule, yet is not marked `unexpected`"
            } else {
                continue;
            };
            return Err(format!("{:?} on {:?}: {fault}", result.case, result.device));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::{samples, OutcomeKind};
    use super::*;

    /// Whether `now` has all that `stored` has; it may have gained fields.
    fn keeps(now: &Value, stored: &Value) -> bool {
        match (now, stored) {
            (Value::Object(_), Value::Object(fields)) => fields
                .iter()
                .all(|(name, value)| now.get(name).is_some_and(|now| keeps(now, value))),
            (Value::Array(now), Value::Array(stored)) => {
                now.len() == stored.len() && now.iter().zip(stored).all(|(a, b)| keeps(a, b))
            }
            _ => now == stored,
        }
    }

    #[test]
    fn the_record_of_each_release_opens_whole() {
        let releases = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/results"));
        let releases: Vec<_> = releases.unwrap().map(|entry| entry.unwrap().path()).collect();
        assert!(!releases.is_empty());
        for release in releases {
            let stored = serde_json::from_slice(&fs::read(release.join(RESULTS_FILE)).unwrap());
            let now = serde_json::to_value(Record::load(&release).unwrap()).unwrap();
            assert!(keeps(&now, &stored.unwrap()), "{} lost something", release.display());
        }
    }

    #[test]
    fn each_kind_of_bad_file_has_its_error() {
        let record = samples::record(&[("s::a", OutcomeKind::Fail)]);
        let json = serde_json::to_string(&record).unwrap();
        assert_eq!(Record::parse(json.as_bytes()), Ok(record));
        for (text, expected) in [
            (json[..json.len() / 2].to_owned(), "truncated"),
            (String::new(), "truncated"),
            ("<html>".into(), "not a results file"),
            ("{\"tests\": []}".into(), "not a results file"),
            (json.replace("\"version\":1", "\"version\":2"), "a newer clvet"),
            (json.replace("\"fail\"", "\"odd\""), "damaged"),
            (json.replace("\"run\":0", "\"run\":1"), "`run` is out of range"),
            (json.replace("\"run\":0", "\"run\":0,\"cause\":0"), "`cause` is out of range"),
            (json.replace("\"run\":0", "\"run\":0,\"logs\":\"a/../..\""), "leaves the directory"),
            (json.replace("\"run\":0", "\"run\":0,\"logs\":\"/etc\""), "leaves the directory"),
            (json.replace("\"unexpected\":true", "\"unexpected\":false"), "not marked"),
        ] {
            let error = Record::parse(text.as_bytes()).unwrap_err();
            assert!(error.contains(expected), "{expected}: {error}");
        }
    }
}
