//! `clvet reduce`: shrinks a failing case while the same failure remains.
//!
//! `generated/` edits the tree of a kernel from `explore`, and `written/` any other case. Both hand
//! their candidates to `search`, which has `trials` judge them.

mod devices;
mod draft;
mod generated;
mod output;
mod rig;
mod search;
mod start;
mod symptom;
#[cfg(test)]
mod tests;
mod trials;
mod witnesses;
mod written;

use crate::base::sync::{lock, thread_pool};
use crate::base::{Error, Exit, Result};
use crate::explore::Progress;
use crate::process::Stop;
use crate::record::GuardedDir;
use crate::report::{self, inert_line, shell_line, some_of};
use crate::run::{CaseOptions, CommonOptions, ExaminedStack};
use crate::script::Script;
use crate::suite::{Body, Case};
use devices::Devices;
use draft::Draft;
use generated::Generated;
use output::{Heading, SUITE_FILE};
use search::Search;
use start::Refusal;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use symptom::describe;
use trials::Failing;
use witnesses::Rigging;
use written::Reducer;

pub struct ReduceOptions {
    /// They select one case.
    pub cases: CaseOptions,
    /// Its stack has one ICD, and at most one variant.
    pub common: CommonOptions,
    pub device: Option<String>,
    pub reference: Option<String>,
    pub seed: Option<u64>,
    pub time: Option<Duration>,
    pub out: PathBuf,
}

impl ReduceOptions {
    fn icd(&self) -> &str {
        self.common.stack.icd.first().map_or("", String::as_str)
    }
}

pub fn reduce(options: &ReduceOptions) -> Result<Exit> {
    let (case, script) = select(&options.cases)?;
    let (common, inputs) = devices::inputs(options)?;
    let stop = Stop::on_signals()?;
    let out = output::open(&options.out)?;
    let examined = ExaminedStack::examine(inputs, &common, stop, Some(out.path()), false)?;
    let devices = Devices::choose(&examined, options)?;
    let job = Job { options, case, examined: &examined, devices, out };
    let (stop, (working, done)) = (&examined.launcher.stop, mpsc::channel::<()>());
    std::thread::scope(|scope| {
        let _working = working;
        if let Some(time) = options.time {
            scope.spawn(move || {
                if done.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
                    stop.request("the time is up");
                }
            });
        }
        job.run(&script)
    })
}

/// The one case that the options name.
fn select(options: &CaseOptions) -> Result<(Case, Box<Script>)> {
    const MOST_LISTED: usize = 10;
    let (_, plan) = options.plan(None)?;
    let [only] = &plan.cases[..] else {
        let ids = some_of(plan.cases.iter().map(|planned| &planned.case.id), MOST_LISTED);
        let (filter, all) = (options.filters.join(" "), plan.cases.len());
        let ids = ids.join("\n  ");
        return Err(Error::Usage(format!("`{filter}` matches {all} cases; name one:\n  {ids}")));
    };
    let id = &only.case.id;
    match only.case.body()? {
        Body::Steps(script) => Ok((only.case.clone(), script)),
        Body::Unset(why) => Err(Error::Usage(format!("{id} {why}"))),
        Body::Outside(..) => Err(Error::Usage(format!(
            "{id} runs another program, and has no steps to reduce; `clvet capture` records them"
        ))),
    }
}

struct Job<'a> {
    options: &'a ReduceOptions,
    case: Case,
    examined: &'a ExaminedStack,
    devices: Devices<'a>,
    out: GuardedDir,
}

impl<'a> Job<'a> {
    fn run(&self, script: &Script) -> Result<Exit> {
        let draft = Draft::of(script)?;
        let (id, device) = (&self.case.id, &self.devices.faulty.device.label);
        say(&format!("reducing {id} on {device}: {}", search::extent(&draft)));
        match self.shrink(draft)? {
            Ok((search, undone)) => self.finish(&search, &undone),
            Err(refusal) => {
                let why = self.examined.launcher.stop.reason();
                let why = why.map(|why| format!("{why} before the failure was made sure of"));
                say(&format!("nothing was written: {}", why.unwrap_or(refusal.to_string())));
                Ok(Exit::Red)
            }
        }
    }

    /// Also returns what was left undone.
    fn shrink(&self, draft: Draft) -> Result<Result<(Search<'a>, Vec<String>), Refusal>> {
        let invalid = || Error::Harness("the case is not valid once it is written out".into());
        let script = draft.script().ok_or_else(invalid)?;
        let seed =
            crate::base::hash::stable_hash([&*self.case.id]) ^ self.options.seed.unwrap_or(0);
        let rigging = Rigging::new(&self.examined.launcher, seed)?;
        let generated = Generated::behind(&self.case.id, &draft);
        let threads = thread_pool(self.options.common.jobs())?;
        Ok(self.begin(&rigging, &script, generated.is_some()).and_then(|trials| {
            let best = Failing { draft, failure: trials.symptom.failure.clone() }.into();
            let (stop, progress) = (&self.examined.launcher.stop, Progress::new().into());
            let mut search = Search { trials, threads, stop, best, progress };
            let undone = match generated {
                Some(generated) => {
                    generated.reduce(&search);
                    Vec::new()
                }
                None => Reducer::new(&mut search, rigging, self.devices.oclgrind).reduce()?,
            };
            Ok((search, undone))
        }))
    }

    fn begin(
        &self,
        rigging: &Rigging<'a>,
        script: &Script,
        is_generated: bool,
    ) -> Result<trials::Trials<'a>, Refusal> {
        let Devices { faulty, reference, .. } = self.devices;
        let limit = |setting| self.options.common.limit(self.case.timeout, setting);
        let rules = self.examined.rules_on(&faulty.device.icd, &faulty.device.label);
        let rig = rigging.rig(faulty, limit(&faulty.setting));
        let mut trials = start::trials(rig, &self.case.id, script, &rules)?;
        say(&format!("the failure: {}", describe(&trials.symptom.failure)));
        // The host knows the right result of a generated kernel.
        if let Some(target) = reference.filter(|_| !is_generated) {
            let reference = rigging.reference(target, limit(&target.setting), script)?;
            if trials.symptom.is_hang() && self.options.common.timeout.is_none() {
                trials.faulty.has_taken(reference.seconds.max(2.0));
            }
            trials.reference = Some(reference);
        }
        if trials.symptom.is_hang() {
            let seconds = trials.faulty.limit.as_secs_f64();
            say(&format!("a candidate hangs if it takes {seconds} s; --timeout sets that"));
        }
        Ok(trials)
    }

    fn finish(&self, search: &Search, undone: &[String]) -> Result<Exit> {
        lock(&search.progress).finish();
        let (Failing { draft, failure }, trials) = (search.best(), &search.trials);
        let device = &self.devices.faulty.device;
        let heading = Heading {
            id: &self.case.id,
            description: inert_line(&format!(
                "Reduced on {}: {}",
                device.info.name,
                describe(&failure)
            )),
            timeout: trials.symptom.is_hang().then_some(trials.faulty.limit).or(self.case.timeout),
        };
        let tidied = draft.script().map_or(Ok(draft), |script| Draft::of(&script))?;
        output::write(&self.out, &heading, &tidied)?;
        // What counts is the file, as `clvet run` reads it.
        let suite = self.out.path().join(SUITE_FILE);
        let (_, script) =
            select(&CaseOptions { suite: vec![suite.clone()], ..Default::default() })?;
        let cut_short = search.stop.reason().map(|why| {
            format!("the rest of the search, and a last run of the written case: {why}")
        });
        let last = trials.faulty.cold(&script);
        let still_fails = search.stop.is_requested() || trials.symptom.found_in(&last).is_some();

        undone.iter().chain(&cut_short).for_each(|what| say(&format!("left undone: {what}")));
        say(&format!("wrote {}: {}", suite.display(), search.status()));
        if !still_fails {
            let now = if last.passed() { "passed".into() } else { describe(&last.outcome) };
            say(&format!("it fails only sometimes on {}; its last run: {now}", device.label));
            return Ok(Exit::Red);
        }
        let certainty = if cut_short.is_some() { "it failed in its one trial" } else { "it fails" };
        say(&format!("{certainty} on {}: {}", device.label, describe(&failure)));
        for witness in trials.reference.iter().chain(&trials.oclgrind) {
            say(&format!("it passes on {}", witness.label()));
        }
        say(&format!("to run it: {}", self.command(&suite.display().to_string())));
        Ok(Exit::Green)
    }

    fn command(&self, suite: &str) -> String {
        let (stack, seed) =
            (&self.options.common.stack, self.options.seed.map(|it| it.to_string()));
        let mut words = vec!["clvet", "run", "--suite", suite, "--no-default-rules"];
        let other = self.options.reference.as_ref().filter(|name| *name != self.options.icd());
        words.extend(stack.icd.iter().chain(other).flat_map(|icd| ["--icd", icd]));
        words.extend(stack.variant.iter().flat_map(|variant| ["--variant", variant]));
        words.extend(seed.iter().flat_map(|seed| ["--seed", seed]));
        shell_line(words)
    }
}

fn say(line: &str) {
    report::to_stdout(&(inert_line(line) + "\n"));
}
