//! The [`Backend`] that writes C in place of calling a driver. What the walk needs to know of the
//! device comes from what was seen of it in the run.

mod judging;

use super::c_text::{label, list};
use super::listing::{emit, Listing};
use super::queries::numbers;
use super::values;
use crate::base::sync::lock;
use crate::opencl::names::{AnswerType, QueryFunction};
use crate::record::{DeviceInfo, Outcome, OutcomeKind, Stage};
use crate::reference::Scalar;
use crate::script::op::{
    Backend, Contents, Expected, Job, MemoryCheck, Op, Question, Site, Stop, Turn, TurnKind,
};
use crate::script::seen::{Seen, SightKey, Value};
use crate::script::{self, fault, Script};
use indexmap::{IndexMap, IndexSet};
use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// One run of a script.
pub struct Recording<'a> {
    pub script: &'a Script,
    pub seed: u64,
    pub device: &'a DeviceInfo,
    pub seen: &'a Seen,
    pub outcome: &'a Outcome,
}

/// Writes a function that does what the script did, up to the step that failed. Returns its name.
pub fn function(listing: &mut Listing, recording: &Recording, name: &str) -> String {
    let (outer, inputs) = (listing.begin_function(), inputs(recording.script));
    for name in inputs.iter().filter_map(|word| word.strip_prefix("device.")) {
        listing.assume_limit(recording.device, name);
    }
    let mut state = State { listing: std::mem::take(listing), ..State::default() };
    for sight in &recording.seen.sights {
        state.sights.entry(sight.place.clone()).or_default().push_back(sight.value.clone());
    }
    let replay = Replay {
        recording,
        inputs,
        types: values::declared_types(recording.script),
        state: Mutex::new(state),
    };
    let site = recording.outcome.site.as_ref();
    let resume_after = site.map_or(&[][..], |site| &site.resumed_after);
    let walked =
        script::walk(recording.script, recording.seed, resume_after, recording.device, &replay);
    let is_whole = replay.is_past_the_failure(&lock(&replay.state));
    let state = replay.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    *listing = state.listing;
    if walked.kind != OutcomeKind::Pass && !state.has_stopped && !is_whole {
        listing.leave_out(format!("the rest of the case: {}", walked.message.replace('\n', " ")));
    }
    listing.tear_down();
    listing.end_function(outer, ("test", name))
}

/// The names and numbers in a text, which need not be an expression.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).filter(|word| !word.is_empty())
}

/// The words of every expression that shapes the steps. Those of an `assert` only judge them.
fn inputs(script: &Script) -> IndexSet<String> {
    fn gather(value: &serde_json::Value, found: &mut IndexSet<String>) {
        const IGNORED: [&str; 6] = ["assert", "as", "hex", "message", "source", "requires"];
        match value {
            serde_json::Value::String(text) => found.extend(words(text).map(String::from)),
            serde_json::Value::Array(items) => items.iter().for_each(|item| gather(item, found)),
            serde_json::Value::Object(entries) => {
                let kept = entries.iter().filter(|(key, _)| !IGNORED.contains(&key.as_str()));
                kept.for_each(|(_, value)| gather(value, found));
            }
            _ => {}
        }
    }
    let mut found = IndexSet::new();
    gather(&serde_json::to_value(script).unwrap_or_default(), &mut found);
    found
}

struct Replay<'a> {
    recording: &'a Recording<'a>,
    inputs: IndexSet<String>,
    types: HashMap<String, Scalar>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    listing: Listing,
    sights: HashMap<SightKey, VecDeque<Value>>,
    /// The last answer to each question, whatever its place.
    last_answers: HashMap<String, Vec<i128>>,
    tested: DeviceInfo,
    /// How many steps have been begun.
    steps: usize,
    has_stopped: bool,
    in_threads: bool,
    /// Whether the step is a `check` or an `assert`.
    is_judging: bool,
    /// What `got` has read since memory last changed.
    fetched: Vec<Fetched>,
    /// The statement of the step's comparison, and what the run found wrong there.
    comparison: Option<(String, Option<String>)>,
    /// The variables of `info` steps: their names in C, and whether each is one number.
    answers: IndexMap<String, (String, bool)>,
}

struct Fetched {
    /// A variable that says whether it is as in the run, if that is known.
    is_same: Option<String>,
    /// Otherwise the walk was given zeros.
    is_whole: bool,
    /// What it held in the run, for a reader.
    values: Option<String>,
}

fn same_digest(value: &Value) -> Option<String> {
    let Value::Memory { digest, .. } = value else { return None };
    Some(format!("digest_of_got() == {digest:#018x}u"))
}

impl State {
    fn take(&mut self, place: &SightKey) -> Option<Value> {
        self.sights.get_mut(place)?.pop_front()
    }

    fn is_exact(&self) -> bool {
        self.fetched.iter().all(|it| it.is_whole)
    }
}

impl Replay<'_> {
    fn at(&self, site: Site) -> MutexGuard<'_, State> {
        let mut state = lock(&self.state);
        if site.line > 0 {
            state.listing.at(self.recording.script.locate(site).to_string());
        }
        state
    }

    fn is_past_the_failure(&self, state: &State) -> bool {
        let Recording { seen, outcome, .. } = self.recording;
        let at_failure =
            outcome.site.as_ref().map(|site| site.steps_begun).filter(|steps| *steps > 0);
        outcome.kind.is_failure()
            && !state.in_threads
            && state.steps >= at_failure.unwrap_or(seen.steps)
    }

    /// Whether the case went on from a failure at this step. It would hide the one to reproduce.
    fn is_other_failure(&self, site: Site) -> bool {
        let here = self.recording.script.locate(site);
        let is_here = |failure: &Outcome| {
            let at = failure.site.as_ref().filter(|_| {
                failure.stage == Some(Stage::Check) && failure.kind == OutcomeKind::Fail
            });
            at.is_some_and(|at| {
                (at.line, &at.part, &at.round) == (here.line, &here.part, &here.round)
            })
        };
        let outcome = self.recording.outcome;
        !is_here(outcome) && outcome.further.iter().any(is_here)
    }
}

impl Backend for Replay<'_> {
    fn perform(&self, site: Site, ops: &[Op], errors: &[i32]) -> Result<(), Stop> {
        self.at(site).listing.perform(site, ops, errors);
        Ok(())
    }

    fn fetch(&self, site: Site, contents: &Contents) -> Result<Vec<u8>, Stop> {
        let state = &mut *self.at(site);
        let name = contents.parts.first().map_or("", |id| &id.name);
        let size = contents.range.len() * contents.parts.len();
        let value = state.take(&SightKey::of_memory(site, contents));
        let bytes = value.as_ref().and_then(Value::bytes).filter(|bytes| bytes.len() == size);
        let listing = &mut state.listing;
        listing.stage(site, Stage::Check, Some(name));
        listing.load(contents);
        let is_same = value.as_ref().and_then(same_digest).map(|test| {
            let variable = listing.variable("bool ", "same", name);
            emit!(listing, "{variable} = {test};");
            variable
        });
        match (&is_same, &bytes) {
            _ if state.is_judging => {}
            (Some(same), Some(_)) => emit!(
                listing,
                "assume({same}, {});",
                label(&format!("{name} holds what it did in the run"))
            ),
            _ => {
                return Err(Outcome::skip(format!(
                    "it depends on `got.{name}`, which the run did not keep"
                ))
                .into())
            }
        }
        let values = bytes
            .as_ref()
            .map(|bytes| values::in_words(name, self.types.get(name).copied(), bytes));
        state.fetched.push(Fetched { is_same, is_whole: bytes.is_some(), values });
        Ok(bytes.unwrap_or_else(|| vec![0; size]))
    }

    fn check(&self, site: Site, check: &MemoryCheck) -> Result<usize, Stop> {
        let state = &mut *self.at(site);
        state.listing.stage(site, Stage::Check, Some(check.subject));
        state.listing.load(&check.contents);
        let statement = state.listing.comparison(check).map_err(fault)?;
        let is_last = state.in_threads || self.is_past_the_failure(state);
        let wrong =
            is_last.then(|| state.take(&SightKey::of_memory(site, &check.contents))).flatten();
        state.comparison = Some((statement, wrong.as_ref().and_then(same_digest)));
        Ok(1)
    }

    fn ask(&self, site: Site, question: &Question, expected: &Expected) -> Result<Vec<i128>, Stop> {
        let state = &mut *self.at(site);
        let place = SightKey::of_answer(site, question);
        let is_limit = question.query.function == QueryFunction::WorkGroup
            && question.variable.is_none()
            && matches!(expected, Expected::Anything);
        let earlier = state.last_answers.get(&place.subject).filter(|_| is_limit).cloned();
        if earlier.is_none() || state.is_judging {
            state.listing.stage(site, Stage::Check, Some(question.query.name));
            state.listing.examine(question, expected);
        }
        let answer = match state.take(&place) {
            Some(Value::Numbers(numbers)) => Some(numbers),
            _ => earlier,
        };
        if let Some(recorded) = answer.as_ref().filter(|_| is_limit && state.is_judging) {
            let same = state.listing.variable("bool ", "same", "limit");
            emit!(state.listing, "{same} = keep_answer({}).as_recorded;", numbers(recorded));
            state.fetched.push(Fetched { is_same: Some(same), is_whole: true, values: None });
        }
        if let Some(name) = &question.variable {
            let variable = state.listing.variable("struct kept_answer ", "told", name);
            let recorded = answer.as_deref().unwrap_or_default();
            emit!(state.listing, "{variable} = keep_answer({});", numbers(recorded));
            if let (AnswerType::Pointer, &[address @ 1..=i128::MAX]) =
                (question.query.answer, recorded)
            {
                state.listing.addresses.insert(address, format!("{variable}.value"));
            } else if self.inputs.contains(name) && answer.is_some() {
                let what = label(&format!("{} is {recorded:?}", question.query.name));
                emit!(state.listing, "assume({variable}.as_recorded, {what});");
            }
            state.answers.insert(name.clone(), (variable, recorded.len() == 1));
        }
        match answer {
            Some(answer) => {
                Ok(state.last_answers.entry(place.subject).insert_entry(answer).get().clone())
            }
            None if !is_limit && question.variable.is_none() => Ok(Vec::new()),
            None => {
                state.has_stopped = self.is_past_the_failure(state);
                Err(Outcome::skip(format!("the run has no answer to {}", question.query.name))
                    .into())
            }
        }
    }

    /// The jobs are walked in turn, each into a function.
    fn threads(&self, jobs: Vec<Job>) -> Result<(), Stop> {
        let was_in_threads = std::mem::replace(&mut lock(&self.state).in_threads, true);
        let (mut functions, mut walked) = (Vec::new(), Ok(()));
        for (index, job) in jobs.into_iter().enumerate() {
            let outer = lock(&self.state).listing.begin_function();
            walked = walked.and(job());
            let name = ("thread", &*index.to_string());
            functions.push(lock(&self.state).listing.end_function(outer, name));
        }
        let state = &mut *lock(&self.state);
        state.in_threads = was_in_threads;
        emit!(state.listing, "run_threads({});", list("thread_body", functions));
        walked
    }

    fn note(&self, _: String) {}

    fn step(
        &self,
        site: Site,
        turn: Turn,
        work: &dyn Fn() -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut state = lock(&self.state);
        if self.is_past_the_failure(&state) {
            state.has_stopped = true;
            return Err(Outcome::pass().into());
        }
        state.steps += 1;
        if !matches!(turn.kind, TurnKind::Block) && self.is_other_failure(site) {
            return Ok(());
        }
        state.is_judging = !matches!(turn.kind, TurnKind::Block | TurnKind::Other);
        drop(state);
        let done = work();
        let used_got = (turn.used_got)();
        let mut state = lock(&self.state);
        let (is_exact, has_stopped) = (!used_got || state.is_exact(), state.has_stopped);
        state.is_judging = false;
        match turn.kind {
            TurnKind::Block | TurnKind::Other => state.fetched.clear(),
            _ if has_stopped => {}
            TurnKind::Check(_) if is_exact && done.is_err() => {}
            TurnKind::Check(subject) => {
                drop(state);
                self.end_check(site, subject, used_got);
                return Ok(());
            }
            TurnKind::Assert { formula, message } => {
                drop(state);
                let claim = message.unwrap_or(formula);
                self.end_assert(site, (formula, claim), used_got, done.is_err());
                return Ok(());
            }
        }
        done
    }

    fn requires(&self, is_enough: &dyn Fn(&DeviceInfo) -> bool) {
        let State { listing, tested, .. } = &mut *lock(&self.state);
        listing.require(self.recording.device, tested, is_enough);
    }
}
