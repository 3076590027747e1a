//! A rules file as it is written, and the checked rules that it gives.

use super::fault::{AtMost, Fault, Globs};
use super::history::History;
use super::when::When;
use crate::base::input::Source;
use crate::base::yaml::{self, Error, FileError, FormatVersion, OneOrMany, Spanned};
use crate::record::{AppliedRule, Mismatch, Origin, OutcomeKind, Stage};
use indexmap::IndexMap;
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use wildmatch::WildMatch;

const DEFAULT_RETRIES: u32 = 2;
const MAX_RETRIES: u32 = 100;
const FAILURES: [OutcomeKind; 4] =
    [OutcomeKind::Fail, OutcomeKind::BuildError, OutcomeKind::Crash, OutcomeKind::Timeout];

/// A file of rules: what is known to fail, and where.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RulesFile {
    /// The version of the format.
    #[serde(rename = "version")]
    _version: FormatVersion,
    rules: Vec<Spanned<WrittenRule>>,
}

/// A rule has one action: `xfail`, `skip`, `flaky`, `hint` or `pass`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Rule")]
struct WrittenRule {
    /// Globs of whole case ids. Only `*` and `?` are special.
    cases: OneOrMany<String>,
    /// Where the rule applies. Of a list, any one may hold.
    #[serde(default)]
    when: OneOrMany<When>,
    /// The kinds of failure to expect. The case still runs.
    #[schemars(with = "Option<KindsSchema>")]
    xfail: Option<Spanned<OneOrMany<String>>>,
    /// The kinds of failure that a later attempt may make up for; `true` for any.
    #[schemars(with = "Option<FlakySchema>")]
    flaky: Option<Spanned<OneOrMany<String>>>,
    /// The kinds of failure of which the diagnosis gives the `reason` as a hint. It excuses none.
    #[schemars(with = "Option<KindsSchema>")]
    hint: Option<Spanned<OneOrMany<String>>>,
    /// The driver versions on which the fault was seen. It is expected from the oldest on.
    seen: Option<Spanned<OneOrMany<String>>>,
    /// The first driver version that no longer has the fault.
    fixed: Option<Spanned<String>>,
    /// Do not run the case.
    #[serde(default)]
    skip: bool,
    /// Cancel the rules that were loaded before this one, for these cases.
    #[serde(default)]
    pass: bool,
    /// A regular expression that the failure's message or log must match.
    log: Option<Spanned<String>>,
    /// A regular expression that the failure's message must match.
    message: Option<Spanned<String>>,
    /// Globs of the step that fails, such as `check z` or `launch *`.
    step: Option<Spanned<OneOrMany<String>>>,
    /// Globs of the label of the check that fails, or of a `when` around the step.
    label: Option<Spanned<OneOrMany<String>>>,
    /// Globs of the value that each of some loop variables has at the step that fails.
    round: Option<Spanned<IndexMap<String, Spanned<OneOrMany<String>>>>>,
    /// How wrong the values of one check may be.
    at_most: Option<Spanned<AtMost>>,
    /// The only wrong values that the check may find; at most four.
    got: Option<Spanned<OneOrMany<String>>>,
    /// The stages at which the failure may happen.
    stage: Option<Spanned<OneOrMany<Stage>>>,
    /// `false` lets an `xfail` case pass without failing the run.
    strict: Option<Spanned<bool>>,
    /// How many more attempts a `flaky` case gets. The default is 2.
    retries: Option<Spanned<u32>>,
    /// Why the rule is there.
    reason: Spanned<String>,
    /// A link to the bug report.
    bug: Option<String>,
    /// Nobody has looked into the failure yet.
    #[serde(default)]
    untriaged: bool,
}

#[derive(JsonSchema)]
#[schemars(inline, extend("enum" = FAILURES))]
struct KindSchema(#[schemars(with = "String")] std::marker::PhantomData<()>);

type KindsSchema = OneOrMany<KindSchema>;

struct FlakySchema;

impl JsonSchema for FlakySchema {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Flaky".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"anyOf": [{"const": true}, generator.subschema_for::<KindsSchema>()]})
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Xfail { strict: bool },
    Flaky { retries: u32 },
    Hint,
    Skip,
    Pass,
}

impl Action {
    pub fn key(self) -> &'static str {
        match self {
            Self::Xfail { .. } => "xfail",
            Self::Flaky { .. } => "flaky",
            Self::Hint => "hint",
            Self::Skip => "skip",
            Self::Pass => "pass",
        }
    }
}

#[derive(Debug)]
pub struct Rule {
    pub applied: AppliedRule,
    pub shipped: bool,
    pub when: Vec<When>,
    pub action: Action,
    pub history: Option<History>,
    pub fault: Fault,
    patterns: Vec<WildMatch>,
}

impl Rule {
    pub fn names(&self, case: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.matches(case))
    }
}

pub fn load(source: &Source) -> Result<Vec<Rule>, FileError> {
    source.read_with(|text| parse(text, source))
}

pub fn parse(text: &str, source: &Source) -> Result<Vec<Rule>, Error> {
    refuse_cut_bug_numbers(text)?;
    let file: RulesFile = yaml::from_str(text)?;
    file.rules.into_iter().map(|rule| rule.value.check(rule.line, source)).collect()
}

/// YAML reads `Debian #1234` as `Debian` and a comment.
fn refuse_cut_bug_numbers(text: &str) -> Result<(), Error> {
    let cut = Regex::new(r#"^[\s-]*(reason|bug):\s+(?:[^\s"'|>#].*?\s)?(#\d+)"#)
        .map_err(|error| Error::new(error.to_string()))?;
    match (1..).zip(text.lines()).find_map(|(line, text)| Some((line, cut.captures(text)?))) {
        Some((line, found)) => {
            let (key, number) = (&found[1], &found[2]);
            Err(Error::at(line, format!("YAML reads `{number}` as a comment; quote the `{key}`")))
        }
        None => Ok(()),
    }
}

impl WrittenRule {
    fn check(self, line: u32, source: &Source) -> Result<Rule, Error> {
        if self.cases.is_empty() || self.cases.iter().any(String::is_empty) {
            return Err(Error::at(line, "`cases` is empty; `\"*\"` means every case"));
        }
        if self.reason.trim().is_empty() {
            return Err(self.reason.error("the `reason` is empty; say what the fault is"));
        }
        if let Some(stages) = self.stage.as_ref().filter(|stages| stages.is_empty()) {
            return Err(stages.error(
                "the list of stages is empty; name a stage, or leave the key out to mean any",
            ));
        }
        let action = self.action(line)?;
        let kinds = match (self.xfail.as_ref().or(self.hint.as_ref()), self.flaky.as_ref()) {
            (_, Some(any)) if any.len() == 1 && any[0].eq_ignore_ascii_case("true") => {
                FAILURES.to_vec()
            }
            (Some(names), _) | (_, Some(names)) => failure_kinds(names)?,
            (None, None) => Vec::new(),
        };
        if let Some(got) =
            self.got.as_ref().filter(|got| !(1..=Mismatch::MOST_VALUES).contains(&got.len()))
        {
            return Err(got.error(format!(
                "`got` has no value, or too many; give from 1 to {}, or use `at-most` in its place",
                Mismatch::MOST_VALUES
            )));
        }
        let round = self.round.into_iter().flat_map(|round| round.value);
        let round = round.map(|(name, globs)| Ok((name, Globs::new("round", Some(globs))?)));
        Ok(Rule {
            shipped: matches!(source, Source::Shipped(_)),
            when: self.when.0,
            action,
            patterns: self.cases.iter().map(|pattern| WildMatch::new(pattern)).collect(),
            history: History::new(self.seen, self.fixed)?,
            fault: Fault {
                kinds,
                stages: self.stage.map(|stages| stages.value.0).unwrap_or_default(),
                log: self.log.as_ref().map(|log| pattern("log", log)).transpose()?,
                message: self.message.as_ref().map(|it| pattern("message", it)).transpose()?,
                step: Globs::new("step", self.step)?,
                label: Globs::new("label", self.label)?,
                round: round.collect::<Result<_, Error>>()?,
                at_most: self.at_most.map(AtMost::checked).transpose()?,
                got: self.got.map(|got| got.value.0).unwrap_or_default(),
            },
            applied: AppliedRule {
                origin: Origin { file: source.name(), line },
                cases: self.cases.0,
                reason: self.reason.trim().into(),
                bug: self.bug,
                untriaged: self.untriaged,
                ..AppliedRule::default()
            },
        })
    }

    fn action(&self, line: u32) -> Result<Action, Error> {
        let retries = match self.retries {
            Some(retries) if !(1..=MAX_RETRIES).contains(&retries.value) => {
                return Err(retries.error(format!(
                    "`retries` is out of range; give a number from 1 to {MAX_RETRIES}"
                )));
            }
            retries => retries.map_or(DEFAULT_RETRIES, |retries| retries.value),
        };
        let strict = self.strict.is_none_or(|strict| strict.value);
        let (xfail, flaky) = (self.xfail.is_some(), self.flaky.is_some());
        let mut given = [
            (xfail, "xfail", Action::Xfail { strict }),
            (flaky, "flaky", Action::Flaky { retries }),
            (self.hint.is_some(), "hint", Action::Hint),
            (self.skip, "skip", Action::Skip),
            (self.pass, "pass", Action::Pass),
        ]
        .into_iter()
        .filter(|(given, ..)| *given);
        let Some((_, name, action)) = given.next() else {
            return Err(Error::at(
                line,
                "the rule does not say what it does; add one of `xfail`, `skip`, `flaky`, `hint` and `pass`",
            ));
        };
        if let Some((_, second, _)) = given.next() {
            return Err(Error::at(
                line,
                format!("`{name}` and `{second}` cannot share one rule; write a rule for each"),
            ));
        }
        let describes = xfail || flaky || self.hint.is_some();
        for (key, line, belongs) in [
            ("log", self.log.as_ref().map(|it| it.line), describes),
            ("message", self.message.as_ref().map(|it| it.line), describes),
            ("stage", self.stage.as_ref().map(|it| it.line), describes),
            ("step", self.step.as_ref().map(|it| it.line), describes),
            ("label", self.label.as_ref().map(|it| it.line), describes),
            ("round", self.round.as_ref().map(|it| it.line), describes),
            ("at-most", self.at_most.as_ref().map(|it| it.line), describes),
            ("got", self.got.as_ref().map(|it| it.line), describes),
            ("seen", self.seen.as_ref().map(|it| it.line), xfail || flaky),
            ("fixed", self.fixed.as_ref().map(|it| it.line), xfail || flaky),
            ("strict", self.strict.map(|strict| strict.line), xfail),
            ("retries", self.retries.map(|retries| retries.line), flaky),
        ] {
            if let Some(line) = line.filter(|_| !belongs) {
                return Err(Error::at(
                    line,
                    format!("`{key}` means nothing in a `{name}` rule; remove it"),
                ));
            }
        }
        Ok(action)
    }
}

fn failure_kinds(names: &Spanned<OneOrMany<String>>) -> Result<Vec<OutcomeKind>, Error> {
    if names.is_empty() {
        return Err(names
            .error("the list of kinds of failure is empty; name one, such as `fail` or `crash`"));
    }
    let known = FAILURES.map(OutcomeKind::name);
    let kind = |name: &String| {
        (FAILURES.into_iter().find(|kind| kind.name() == name))
            .ok_or_else(|| names.error(yaml::unknown("kind of failure", name, known)))
    };
    names.iter().map(kind).collect()
}

fn pattern(key: &str, pattern: &Spanned<String>) -> Result<Regex, Error> {
    // A YAML block scalar ends in a newline that the author did not mean.
    let built = RegexBuilder::new(pattern.trim_end_matches('\n')).multi_line(true).build();
    built.map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        pattern.error(format!("`{key}` is not a valid regular expression: {cause}"))
    })
}
