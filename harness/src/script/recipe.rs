//! What a driver is given to make a program, and what is expected back.

use super::syntax::{HeaderFile, Program, Word};
use crate::base::yaml::{Error, ShortOr};
use indexmap::IndexMap;
use regex::Regex;
use serde::{Deserialize, Serialize};

/// The exact source and options of a build.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Build {
    pub source: String,
    pub options: String,
}

/// What a build log has to be like.
#[derive(Clone, Debug)]
pub enum LogRule {
    Any,
    Clean,
    Matches(Regex),
    /// The build fails, too.
    Fails(Regex),
}

/// In a suite's patterns, `^` and `$` are the ends of a line.
pub fn pattern(text: &Word) -> Result<Regex, Error> {
    let built = regex::RegexBuilder::new(text).multi_line(true).build();
    built.map_err(|error| text.error(format!("bad regular expression: {error}")))
}

/// The names and texts of headers that have been inlined.
pub fn header_texts(headers: &IndexMap<String, ShortOr<HeaderFile>>) -> Vec<(&str, &str)> {
    let texts = headers.iter().filter_map(|(name, header)| match header {
        ShortOr::Short(text) => Some((&**name, &**text)),
        ShortOr::Full(_) => None,
    });
    texts.collect()
}

impl Program {
    pub(super) fn is_check(&self) -> bool {
        self.log.is_some() || self.fails.is_some() || !self.error.is_empty()
    }

    /// Whether its source and options are all there is to it.
    pub(super) fn is_plain(&self) -> bool {
        self.source.is_some() && !self.is_check() && !self.compile_only && self.includes.is_empty()
    }

    /// Drivers disagree on quoting in options, so a macro that would need it goes in the source.
    pub(super) fn build(&self) -> Build {
        let bare = |text: &str| {
            !text.is_empty()
                && text.chars().all(|c| c.is_ascii_alphanumeric() || "_.+-".contains(c))
        };
        let (mut source, mut options) = (String::new(), Vec::new());
        for (name, value) in &self.defines {
            if bare(name) && bare(value) {
                options.push(format!("-D{name}={value}"));
            } else {
                source += &format!("#define {name} {}\n", value.trim().replace('\n', " \\\n"));
            }
        }
        source += self.source.as_deref().unwrap_or_default();
        options.extend(self.options.iter().map(|option| option.trim().to_owned()));
        options.retain(|option| !option.is_empty());
        Build { source, options: options.join(" ") }
    }

    pub(super) fn log_rule(&self) -> Result<LogRule, Error> {
        match (&self.log, &self.fails) {
            (Some(log), Some(_)) => {
                Err(log.error("`fails` checks the log itself: leave out `log`"))
            }
            (Some(log), None) if **log == "clean" => Ok(LogRule::Clean),
            (Some(log), None) => pattern(log).map(LogRule::Matches),
            (None, Some(fails)) => pattern(fails).map(LogRule::Fails),
            (None, None) => Ok(LogRule::Any),
        }
    }

    pub(super) fn il_bytes(&self) -> Result<Option<Vec<u8>>, Error> {
        let Some(digits) = &self.il_hex else { return Ok(None) };
        match hex::decode(digits.replace(char::is_whitespace, "")) {
            Ok(bytes) if !bytes.is_empty() => Ok(Some(bytes)),
            _ => {
                Err(digits
                    .error("this is not a module in hexadecimal; write two digits for each byte"))
            }
        }
    }
}
