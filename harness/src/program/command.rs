//! `command:` runs any program, and judges its exit status and output.

use super::{beside, last_line, program_path, Place, Venue};
use crate::input::Source;
use crate::record::{Outcome, Stage};
use crate::schedule::Transcript;
use crate::yaml::{Error, Spanned};
use regex::{Regex, RegexBuilder};

/// Automake's and autopkgtest's status for a skipped test.
const SKIP_STATUS: i32 = 77;

pub struct Command {
    arguments: Vec<String>,
    wanted: Option<Regex>,
    forbidden: Option<Regex>,
    place: Place,
}

impl Command {
    pub(super) fn new(
        written: Spanned<Vec<String>>,
        [wanted, forbidden]: [Option<Spanned<String>>; 2],
        place: Place,
        suite: &Source,
    ) -> Result<Self, Error> {
        let Some((program, arguments)) = written.split_first() else {
            return Err(written.error("the command is empty"));
        };
        let argument = |text: &String| match text.starts_with("./") || text.starts_with("../") {
            true => beside(suite, text).display().to_string(),
            false => text.clone(),
        };
        let compile = |pattern: Spanned<String>| {
            let regex = RegexBuilder::new(&pattern).multi_line(true).build();
            regex.map_err(|error| pattern.error(error.to_string()))
        };
        Ok(Self {
            arguments: [program_path(suite, program)]
                .into_iter()
                .chain(arguments.iter().map(argument))
                .collect(),
            wanted: wanted.map(compile).transpose()?,
            forbidden: forbidden.map(compile).transpose()?,
            place,
        })
    }

    pub fn run(&self, venue: Venue) -> Transcript {
        let (mut transcript, status) = self.place.run(&self.arguments, venue);
        if let Some(status) = status {
            transcript.outcome = self.outcome(status, &transcript.output);
        }
        transcript
    }

    fn outcome(&self, status: i32, output: &str) -> Outcome {
        let fail = |message| Outcome::fail(Stage::Command, message);
        let program = &self.arguments[0];
        if status == SKIP_STATUS {
            return match last_line(output) {
                "" => Outcome::skip(format!("{program} exited with status {SKIP_STATUS}")),
                reason => Outcome::skip(reason),
            };
        }
        if status != 0 {
            return fail(format!("{program} exited with status {status}"));
        }
        if let Some(wanted) = self.wanted.as_ref().filter(|wanted| !wanted.is_match(output)) {
            return fail(format!("the output does not match `{wanted}`"));
        }
        match self.forbidden.as_ref().and_then(|forbidden| forbidden.find(output)) {
            Some(found) => fail(format!("the output holds what it must not: {}", found.as_str())),
            None => Outcome::pass(),
        }
    }
}
