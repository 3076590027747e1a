//! `command:` is any program.

use super::{argument, program_path, Surroundings};
use crate::base::input::Source;
use crate::base::yaml::{self, Error, ShortOr, Spanned};
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ResultFile {
    /// The JUnit file that the command writes, relative to where it runs.
    junit: String,
}

/// How a command tells of its tests.
pub enum Results {
    Tap,
    Piglit,
    Junit(String),
}

impl Results {
    fn new(written: Spanned<ShortOr<ResultFile>>, suite: &Source) -> Result<Self, Error> {
        match &written.value {
            ShortOr::Full(file) => Ok(Self::Junit(argument(suite, &file.junit))),
            ShortOr::Short(name) => match name.as_str() {
                "tap" => Ok(Self::Tap),
                "piglit" => Ok(Self::Piglit),
                "junit" => Err(written.error("write `{junit: FILE}`, with the file's name")),
                _ => Err(written.error(yaml::unknown("format", name, ["tap", "piglit", "junit"]))),
            },
        }
    }
}

pub struct Command {
    pub arguments: Vec<String>,
    pub wanted: Option<Regex>,
    pub forbidden: Option<Regex>,
    pub results: Option<Results>,
    pub surroundings: Surroundings,
}

impl Command {
    pub(super) fn new(
        written: Spanned<Vec<String>>,
        [wanted, forbidden]: [Option<Spanned<String>>; 2],
        results: Option<Spanned<ShortOr<ResultFile>>>,
        surroundings: Surroundings,
        suite: &Source,
    ) -> Result<Self, Error> {
        let Some((program, arguments)) = written.split_first() else {
            return Err(written.error("the command is empty; give a program and its arguments"));
        };
        let compile = |pattern: Spanned<String>| {
            let regex = RegexBuilder::new(&pattern).multi_line(true).build();
            regex.map_err(|error| pattern.error(error.to_string()))
        };
        Ok(Self {
            arguments: [program_path(suite, program)]
                .into_iter()
                .chain(arguments.iter().map(|text| argument(suite, text)))
                .collect(),
            wanted: wanted.map(compile).transpose()?,
            forbidden: forbidden.map(compile).transpose()?,
            results: results.map(|results| Results::new(results, suite)).transpose()?,
            surroundings,
        })
    }
}
