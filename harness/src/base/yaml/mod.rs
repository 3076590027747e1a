//! YAML with positions: the only module that knows serde_yaml.
//!
//! A file is parsed into [`Node`]s, whose scalars stay text, so that `1.10` is not 1.1. Types are
//! then read from nodes through serde, and every error has a line.

mod de;
mod embed;
mod error;
mod forms;
mod located;
mod node;
mod parse;
mod pasted;

pub use de::from_node;
pub use embed::keys_of;
pub use error::{nearest, unknown, Error, FileError};
pub use forms::{OneOrMany, ShortOr, Spanned};
pub use located::Located;
pub use node::{Node, Value};
pub use parse::{decode, parse, MAX_FILE_BYTES};

/// Parses a whole file into a type.
pub fn from_str<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Error> {
    from_node(&parse(text)?)
}

/// Writes a value as a YAML document.
pub fn to_string<T: serde::Serialize>(value: &T) -> Result<String, Error> {
    serde_yaml::to_string(value).map_err(|error| Error::new(error.to_string()))
}

/// The `version:` of a file. Only formats that this release knows are read.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(try_from = "u32")]
#[schemars(inline, extend("const" = 1))]
pub struct FormatVersion;

impl TryFrom<u32> for FormatVersion {
    type Error = Error;

    fn try_from(version: u32) -> Result<Self, Error> {
        match version {
            1 => Ok(Self),
            _ => Err(Error::new(format!("this clvet reads format version 1, not {version}; write `version: 1`, or use a newer clvet"))),
        }
    }
}

#[cfg(test)]
mod tests;
