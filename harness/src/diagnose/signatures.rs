//! Known failures, as data. A signature adds advice and blame: it never changes a verdict or a grouping.

use crate::base::input::Source;
use crate::base::yaml::{self, FileError, FormatVersion, OneOrMany, Spanned};
use crate::record::{Blame, Outcome, Stage};
use regex::{Regex, RegexBuilder, RegexSet, RegexSetBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::OnceLock;
use wildmatch::WildMatch;

/// A file of failure signatures.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SignatureFile {
    #[serde(rename = "version")]
    _version: FormatVersion,
    signatures: Vec<Spanned<Written>>,
    /// How `clvet diagnose` knows each driver in a log.
    #[serde(default)]
    implementations: Vec<WrittenImplementation>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Implementation")]
struct WrittenImplementation {
    /// The usual name of its ICD.
    icd: String,
    /// As people write it.
    name: String,
    /// A regex for its platform's name, its libraries, and words that only it prints.
    log: Spanned<String>,
    /// Its package in each distribution, the one to file against first.
    #[serde(default)]
    packages: Vec<String>,
}

#[derive(Debug)]
pub struct Implementation {
    pub icd: String,
    pub name: String,
    pub packages: Vec<String>,
    log: Regex,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Culprit {
    Stack,
    Environment,
}

/// A failure matches when it meets every condition that is given.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Signature")]
struct Written {
    /// A regex, searched for in the failure's message and log. `^` and `$` match at each line.
    log: Option<Spanned<String>>,
    #[serde(default)]
    stage: OneOrMany<Stage>,
    /// Such as `SIGILL`.
    #[serde(default)]
    signal: OneOrMany<String>,
    /// A glob of the ICD's name.
    #[serde(default)]
    icd: OneOrMany<String>,
    /// The likely cause. `${name}` is a named group of `log`.
    likely: Option<String>,
    /// Whose fault it is, where the match leaves no doubt.
    blame: Option<Culprit>,
    /// The name of a file whose package is at fault, where that is not the driver's.
    file: Option<String>,
    /// What to try.
    #[serde(default, rename = "try")]
    advice: OneOrMany<String>,
}

#[derive(Debug)]
struct Signature {
    written: Written,
    log: Option<Regex>,
}

/// What a signature says of one failure.
pub struct Advice {
    pub likely: Option<String>,
    pub blame: Option<Blame>,
    pub file: Option<String>,
    pub to_try: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Signatures {
    all: Vec<Signature>,
    implementations: Vec<Implementation>,
    /// Every signature's `log`, for one pass over a line. None where they are too large together.
    any_log: OnceLock<Option<RegexSet>>,
}

impl Signatures {
    /// The user's files, and after them the shipped ones: the first likely cause is the one shown.
    pub fn load(sources: &[Source]) -> Result<Self, FileError> {
        let shipped = Source::shipped("signatures");
        let mut joined = Self::default();
        for source in sources.iter().filter(|source| !shipped.contains(source)).chain(&shipped) {
            let file = Self::of(source.load()?).map_err(|e| e.in_file(source.name()))?;
            joined.all.extend(file.all);
            joined.implementations.extend(file.implementations);
        }
        Ok(joined)
    }

    pub(super) fn of(file: SignatureFile) -> Result<Self, yaml::Error> {
        let implementation = |WrittenImplementation { icd, name, log, packages }| {
            Ok(Implementation { icd, name, packages, log: compile(&log)? })
        };
        Ok(Self {
            all: file.signatures.into_iter().map(Signature::new).collect::<Result<_, _>>()?,
            implementations: file
                .implementations
                .into_iter()
                .map(implementation)
                .collect::<Result<_, yaml::Error>>()?,
            ..Self::default()
        })
    }

    pub(super) fn advice(&self, icd: &str, outcome: &Outcome) -> Vec<Advice> {
        let frames = outcome.backtrace.iter().flat_map(|thread| &thread.frames);
        let frames: String = frames.map(|frame| format!("\nframe: {frame}")).collect();
        let text = format!("{}\n{}{frames}", outcome.message_with_facts(), outcome.log_of(outcome));
        self.all.iter().filter_map(|signature| signature.advice(icd, outcome, &text)).collect()
    }

    /// Whether a signature looks for this line.
    pub(super) fn know(&self, line: &str) -> bool {
        let logs = || self.all.iter().filter_map(|signature| signature.log.as_ref());
        match self
            .any_log
            .get_or_init(|| RegexSetBuilder::new(logs().map(Regex::as_str)).build().ok())
        {
            Some(any) => any.is_match(line),
            None => logs().any(|log| log.is_match(line)),
        }
    }

    pub(super) fn implementations(&self) -> impl Iterator<Item = &Implementation> {
        self.implementations.iter()
    }

    pub(super) fn implementation_in(&self, text: &str) -> Option<&Implementation> {
        self.implementations().find(|implementation| implementation.log.is_match(text))
    }
}

fn compile(log: &Spanned<String>) -> Result<Regex, yaml::Error> {
    let regex = RegexBuilder::new(log).multi_line(true).build();
    regex.map_err(|error| log.error(format!("`log` is not a regex: {error}")))
}

impl Signature {
    fn new(written: Spanned<Written>) -> Result<Self, yaml::Error> {
        if written.log.is_none() && written.signal.is_empty() && written.stage.is_empty() {
            return Err(written.error(
                "a signature needs `log`, `signal` or `stage`; add one, to say what it matches",
            ));
        }
        if written.likely.is_none() && written.advice.is_empty() {
            return Err(
                written.error("a signature needs `likely` or `try`; add one, to say what it means")
            );
        }
        if written.file.is_some() && written.likely.is_none() {
            return Err(written.error("a signature with `file` needs `likely`; add it"));
        }
        if let Some(odd) = written.signal.iter().find(|signal| !signal.starts_with("SIG")) {
            return Err(
                written.error(format!("`{odd}` is not a signal's name; write one like SIGSEGV"))
            );
        }
        let log = written.log.as_ref().map(compile).transpose()?;
        let groups: Vec<&str> = log.iter().flat_map(Regex::capture_names).flatten().collect();
        let texts = written.likely.iter().chain(written.advice.iter());
        for used in texts.flat_map(|text| placeholder().captures_iter(text)) {
            if !groups.contains(&&used[1]) {
                return Err(written.error(yaml::unknown("group of `log`", &used[1], &groups)));
            }
        }
        Ok(Self { written: written.value, log })
    }

    fn advice(&self, icd: &str, outcome: &Outcome, text: &str) -> Option<Advice> {
        fn allows<T>(list: &[T], test: impl Fn(&T) -> bool) -> bool {
            list.is_empty() || list.iter().any(test)
        }
        let written = &self.written;
        let applies = allows(&written.stage, |stage| outcome.stage == Some(*stage))
            && allows(&written.signal, |signal| outcome.signal.as_ref() == Some(signal))
            && allows(&written.icd, |glob| WildMatch::new(glob).matches(icd));
        if !applies {
            return None;
        }
        let found = match &self.log {
            Some(log) => Some(log.captures(text)?),
            None => None,
        };
        let group = |used: &regex::Captures| {
            found.as_ref().and_then(|found| found.name(&used[1])).map_or("", |g| g.as_str())
        };
        let fill = |text: &String| placeholder().replace_all(text.trim(), group).into_owned();
        Some(Advice {
            likely: written.likely.as_ref().map(fill),
            blame: written.blame.map(|culprit| match culprit {
                Culprit::Stack => Blame::Stack,
                Culprit::Environment => Blame::Environment,
            }),
            file: written.file.clone(),
            to_try: written.advice.iter().map(fill).collect(),
        })
    }
}

fn placeholder() -> &'static Regex {
    crate::base::lines::pattern!(r"\$\{(\w+)\}")
}
