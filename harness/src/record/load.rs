//! Reads a stored record, which may be damaged or not ours.

use super::folder::is_plain_path;
use super::{Record, FORMAT, RESULTS_FILE, VERSION};
use crate::base::input::{plain, whole_file_error};
use crate::base::yaml::FileError;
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

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadRecord {
    #[error("the file is truncated: it ends after {0} bytes; fetch it again, or repeat the run")]
    Truncated(usize),
    #[error("this is not a results file of clvet; give the directory that a run wrote")]
    Foreign,
    #[error("this is not a results file of clvet, or it is damaged: {0}")]
    NotJson(String),
    #[error("a newer clvet wrote it, in format version {0}, and this one reads {VERSION}; upgrade clvet")]
    Newer(u64),
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("the file is inconsistent: {0}")]
    Inconsistent(String),
}

impl Record {
    /// Reads the record of an output directory. Its indexes are safe to follow.
    pub fn load(directory: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = directory.as_ref().join(RESULTS_FILE);
        if fs::metadata(&path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(whole_file_error(&path, "it is not a file"));
        }
        let bytes = fs::read(&path).map_err(|error| {
            whole_file_error(
                &path,
                format!("{}; expected an output directory of clvet", plain(&error)),
            )
        })?;
        Self::parse(&bytes).map_err(|cause| whole_file_error(&path, cause.to_string()))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, BadRecord> {
        let header: Header =
            serde_json::from_slice(bytes).map_err(|error| match error.is_eof() {
                true => BadRecord::Truncated(bytes.len()),
                false => BadRecord::NotJson(error.to_string()),
            })?;
        if header.format != FORMAT {
            return Err(BadRecord::Foreign);
        }
        match header.version.as_u64() {
            Some(version) if version > VERSION.into() => return Err(BadRecord::Newer(version)),
            Some(1..) => {}
            _ => return Err(BadRecord::Damaged("it has no valid `version`".into())),
        }
        let mut record: Self =
            serde_json::from_slice(bytes).map_err(|error| BadRecord::Damaged(error.to_string()))?;
        record.check()?;
        super::first_release::upgrade(&mut record);
        Ok(record)
    }

    fn check(&self) -> Result<(), BadRecord> {
        if self.runs.is_empty() {
            return Err(BadRecord::Inconsistent("it holds no run".into()));
        }
        let mut shards = self.runs.iter().filter_map(|run| run.shard);
        if let Some(shard) = shards.find(|shard| !(1..=shard.count).contains(&shard.index)) {
            return Err(BadRecord::Inconsistent(format!(
                "there is no shard {}/{}",
                shard.index, shard.count
            )));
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
            return Err(BadRecord::Inconsistent(format!(
                "{:?} on {:?}: {fault}",
                result.case, result.device
            )));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::{samples, OutcomeKind};
    use super::*;
    use crate::base::testing::keeps;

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
            let error = Record::parse(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(expected), "{expected}: {error}");
        }
    }
}
