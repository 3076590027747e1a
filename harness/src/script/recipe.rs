//! What a driver is given to make a program, and what is expected back.

use super::op::{Id, Recipe, Stop};
use super::syntax::{HeaderFile, Program, Word};
use crate::base::yaml::{Error, ShortOr};
use crate::record::{Outcome, Stage};
use indexmap::IndexMap;
use regex::Regex;
use serde::{Deserialize, Serialize};

/// The exact source and options of a build.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Build {
    pub source: String,
    pub options: String,
}

impl Build {
    pub fn digest(self) -> Option<u64> {
        let (text, includes) = (self.source, Vec::new());
        Recipe::Source { text, first_options: None, includes, headers: None }.digest(&self.options)
    }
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

impl LogRule {
    /// Whether a compiler that refused a program with this log did as it should.
    pub fn expects_refusal(&self, log: &str) -> bool {
        matches!(self, Self::Fails(pattern) if pattern.is_match(log))
    }

    /// Judges a build that succeeded with this log.
    pub fn judge_success(&self, log: String) -> Result<(), Stop> {
        let complaint = match self {
            Self::Fails(_) => Some("a build that has to fail succeeded".to_owned()),
            Self::Clean => crate::base::lines::warnings(&log)
                .first()
                .map(|line| format!("the build log is not clean\n{line}")),
            Self::Matches(pattern) if !pattern.is_match(&log) => {
                Some(format!("the build log does not match `{pattern}`"))
            }
            Self::Matches(_) | Self::Any => None,
        };
        complaint
            .map_or(Ok(()), |it| Err(Outcome { log, ..Outcome::fail(Stage::Build, it) }.into()))
    }
}

/// In a suite's patterns, `^` and `$` are the ends of a line.
pub fn pattern(text: &Word) -> Result<Regex, Error> {
    let built = regex::RegexBuilder::new(text).multi_line(true).build();
    built.map_err(|error| text.error(format!("bad regular expression: {error}")))
}

/// The names and texts of headers that have been inlined.
fn header_texts(headers: &IndexMap<String, ShortOr<HeaderFile>>) -> Vec<(&str, &str)> {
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

    /// How it is made, and with which options. `earlier` finds a program that it is made from.
    pub(super) fn recipe(
        &self,
        earlier: impl Fn(&str) -> Result<Id, Stop>,
    ) -> Result<(Recipe<'_>, String), Stop> {
        let Build { source, options } = self.build();
        let recipe = match (self.il_bytes()?, &self.binary_of) {
            (Some(il), _) => Recipe::Il(il),
            (_, Some(original)) => Recipe::BinaryOf(earlier(original)?),
            _ if self.source.is_none() => {
                Recipe::Link(self.link.iter().map(|part| earlier(part)).collect::<Result<_, _>>()?)
            }
            _ => Recipe::Source {
                text: source,
                first_options: self.first_options.as_deref(),
                includes: header_texts(&self.includes),
                headers: self.compile_only.then(|| header_texts(&self.headers)),
            },
        };
        Ok((recipe, options))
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
