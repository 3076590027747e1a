//! Writes a standalone C program that does what a case did, from an output directory alone.
//!
//! The case's script is walked again with a target that writes C (`replay`). The C files in `c/`
//! go beside that program. A small case has a shorter form, in one file (`small`).

mod c_text;
mod calls;
mod commands;
mod directory;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod health;
mod listing;
mod memory;
mod needs;
mod pattern;
mod queries;
mod readme;
mod replay;
mod select;
mod small;
mod values;

pub use select::Wanted;

use crate::base::input::{plain, whole_file_error};
use crate::base::{Error, Result};
use crate::capture::{REPLAY_RESULT_FILE, REPLAY_SCRIPT_FILE};
use crate::record::{
    log_files, Attempt, CaseResult, Device, Folder, Icd, Outcome, OutcomeKind, Reason, Record, Run,
    Stage, Verdict,
};
use crate::report::{one_line, rerun_command, shell_line, some_of, Program, Scrubber};
use crate::script::StoredScript;
use listing::{emit, Listing};
use std::path::Path;

const MAX_SCRIPT_BYTES: u64 = 1 << 30;
/// A hang is given at least this long, so that a slow machine is not taken for one.
const LEAST_PATIENCE_SECONDS: f64 = 30.0;
const MOST_LIMITS: usize = 10;

/// A result, and what it ran on.
struct Subject<'r> {
    record: &'r Record,
    run: &'r Run,
    result: &'r CaseResult,
    device: Option<&'r Device>,
    icds: Vec<&'r Icd>,
}

/// Writes the reproducer into `out`, and returns what to tell the user. `private` is what its
/// README must not show, besides what the record names. `full` rules out the form in one file.
pub fn write(
    directory: &Path,
    wanted: &Wanted,
    out: &Path,
    full: bool,
    private: &[String],
) -> Result<String> {
    let record = Record::load(directory)?;
    let results = select::results(&record, wanted)?;
    // A health check's reproducer needs no logs, and any other says below what it misses.
    let has_logs = results[0].logs.as_ref().is_some_and(|logs| directory.join(logs).is_dir());
    let replayed = if has_logs { as_replayed(directory, results[0])? } else { None };
    let subject = Subject::new(&record, replayed.as_ref().unwrap_or(results[0]));
    let result = subject.result;
    let small = subject.small(directory).filter(|small| small.is_portable && !full);
    let (mut files, limits) = match &small {
        Some(small) => (
            listing::Files::from([("main.c".into(), small.source.clone().into())]),
            small.limits.clone(),
        ),
        None => {
            let mut listing = subject.listing(directory)?;
            let limits = some_of(std::mem::take(&mut listing.limits), MOST_LIMITS);
            let heading = format!(
                "{}\nSee README. Lines are those of the test's source.",
                one_line(&result.case)
            );
            (listing.finish(&heading), limits)
        }
    };
    let readme = readme::text(&subject, &limits, small.is_some());
    let readme = Scrubber::new(&record, private)?.scrub(&readme);
    files.insert("README".into(), readme.into());
    files.extend(readme::vendors(&subject.icds));
    directory::write(out, &files)?;

    let out = out.to_string_lossy();
    let kind = result.failure().unwrap_or(&result.outcome).kind;
    let mut lines = vec![
        format!("Wrote {out} for {} on {} ({kind}). To run it:", result.case, result.device),
        format!(
            "  {} && {} && {}",
            shell_line(["cd", &out]),
            readme::BUILD,
            readme::command(&subject)
        ),
    ];
    lines.extend(limits);
    lines.extend(
        replayed
            .is_some()
            .then(|| "It replays a recording, and holds the recorded program's data.".into()),
    );
    lines.extend(subject.remarks(&results[1..]));
    Ok(lines.iter().map(|line| one_line(line) + "\n").collect())
}

/// The program for a bug report's own text, where the case is small enough.
pub fn one_file(record: &Record, directory: &Path, result: &CaseResult) -> Option<Program> {
    let replayed = as_replayed(directory, result).ok()?;
    let subject = Subject::new(record, replayed.as_ref().unwrap_or(result));
    let source = subject.small(directory)?.source;
    // The recipient's own registration names their version of the library.
    let icd = subject.icds.first()?;
    let registration = match icd.file.as_deref().filter(|file| file.starts_with("/etc/")) {
        Some(file) => shell_line(["cp", file, "vendors/"]),
        None => shell_line(["echo", icd.library.rsplit('/').next()?]) + " >vendors/only.icd",
    };
    let run = readme::command(&subject);
    let command = format!("cc main.c -lOpenCL -lm\nmkdir -p vendors && {registration}\n{run}");
    Some(Program { source, command })
}

/// A file of a result's folder, if it is there.
fn case_file<T, E: ToString>(
    directory: &Path,
    result: &CaseResult,
    name: &str,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<Option<T>> {
    let Some(logs) = &result.logs else { return Ok(None) };
    let path = directory.join(logs).join(name);
    let unreadable = |error| whole_file_error(&path, plain(&error));
    let folder = Folder::open(directory).and_then(|it| it.below(logs)).map_err(unreadable)?;
    if !folder.has(name) {
        return Ok(None);
    }
    let bytes = folder.read(name, MAX_SCRIPT_BYTES).map_err(unreadable)?;
    Ok(Some(parse(&bytes).map_err(|error| whole_file_error(&path, error.to_string()))?))
}

/// For an outside test that was recorded: its result, with the outcome of the replay.
fn as_replayed(directory: &Path, result: &CaseResult) -> Result<Option<CaseResult>> {
    let replay = case_file(directory, result, REPLAY_RESULT_FILE, |it| serde_json::from_slice(it))?;
    Ok(replay.map(|Attempt { outcome, seconds, .. }| CaseResult {
        run: result.run,
        seconds,
        logs: result.logs.clone(),
        notes: result.notes.clone(),
        ..CaseResult::new(result.device.clone(), result.case.clone(), outcome)
    }))
}

impl<'r> Subject<'r> {
    fn small(&self, directory: &Path) -> Option<small::Small> {
        let stored = self.stored(directory).ok()?;
        let patience = self.result.seconds.ceil().max(LEAST_PATIENCE_SECONDS) as u32;
        small::write(&self.recording(&stored).ok()?, &self.result.case, patience)
    }

    fn recording<'a>(&'a self, stored: &'a StoredScript) -> Result<replay::Recording<'a>> {
        let device =
            self.device.ok_or_else(|| self.refusal("the run does not describe its device"))?;
        let (StoredScript { seed, script, seen, .. }, outcome) = (stored, &self.result.outcome);
        Ok(replay::Recording { script, seed: *seed, device: &device.info, seen, outcome })
    }

    fn new(record: &'r Record, result: &'r CaseResult) -> Self {
        let run = &record.runs[result.run];
        let mut subject =
            Self { record, run, result, device: run.device(&result.device), icds: Vec::new() };
        subject.icds = match subject.is_coexistence() {
            true => health::members(run, &result.outcome),
            false => run.icd_of(&result.device).into_iter().collect(),
        };
        subject
    }

    fn is_coexistence(&self) -> bool {
        self.result.is_health_check() && self.result.case.name() == "coexistence"
    }

    fn refusal(&self, why: &str) -> Error {
        let (CaseResult { case, device, .. }, rerun) =
            (self.result, rerun_command(self.run, self.result));
        Error::Usage(format!(
            "{case} on {device} has no C reproducer: {why}\nto run it again: {rerun}"
        ))
    }

    fn listing(&self, directory: &Path) -> Result<Listing> {
        let Self { result, run, .. } = self;
        let said = result.outcome.headline();
        match result.outcome.kind {
            OutcomeKind::Skip => return Err(self.refusal(&format!("it was skipped: {said}"))),
            OutcomeKind::Blocked => {
                return Err(self
                    .refusal("it did not run, since a health check failed; reproduce that check"))
            }
            _ if result.outcome.reason == Some(Reason::BadStep) => return Err(self.refusal(said)),
            _ => {}
        }
        let mut listing = Listing::default();
        emit!(listing, "start();");
        if result.failure().is_some_and(|failure| failure.kind == OutcomeKind::Timeout) {
            let seconds = result.seconds.ceil().max(LEAST_PATIENCE_SECONDS) as u32;
            emit!(
                listing,
                "give_up_after({seconds}); /* Or as many seconds as REPRO_TIMEOUT says. */"
            );
        }
        match (result.is_health_check(), result.case.name()) {
            _ if self.is_coexistence() => health::coexistence(&mut listing)?,
            (true, "environment") => {
                return Err(self.refusal("it is a check of that machine's set-up"))
            }
            (true, "loader") => health::loader(&mut listing, run),
            (true, "icd") => health::icd(&mut listing, run.icd_of(&result.device)),
            _ => self.replay(&mut listing, &self.stored(directory)?)?,
        }
        emit!(listing, "return pass();");
        Ok(listing)
    }

    fn stored(&self, directory: &Path) -> Result<StoredScript> {
        if self.run.only_compiled(self.result) {
            return Err(
                self.refusal("it was only compiled; its folder has the source and the options")
            );
        }
        for name in [log_files::SCRIPT, REPLAY_SCRIPT_FILE] {
            if let Some(script) = case_file(directory, self.result, name, StoredScript::parse)? {
                return Ok(script);
            }
        }
        Err(self.refusal(
            "it has no script.json, as the case runs an outside program; \
             `clvet run --capture` records one, where its replay fails too",
        ))
    }

    fn replay(&self, listing: &mut Listing, stored: &StoredScript) -> Result<()> {
        let function = replay::function(listing, &self.recording(stored)?, "case");
        let outcome = &self.result.outcome;
        let is_lost =
            matches!(outcome, Outcome { stage: Some(Stage::Load | Stage::Enumerate), .. });
        let ending = if is_lost { "fail" } else { "cannot_run" };
        emit!(
            listing,
            "if (!choose_device(argc, argv))\n    {ending}(\"the loader shows no device\");"
        );
        emit!(listing, "{function}();");
        Ok(())
    }

    /// `others` are the case's results on other devices and machines.
    fn remarks(&self, others: &[&CaseResult]) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.result.verdict == Verdict::Flaky {
            remarks.push("The case is flaky: run the program several times.".into());
        }
        let others = others.iter().filter(|other| other.failure().is_some()).map(|other| {
            let machine = &self.record.runs[other.run].machine.label;
            match *machine == self.run.machine.label {
                true => shell_line(["--device", &other.device]),
                false => shell_line(["--device", &other.device, "--machine", machine]),
            }
        });
        remarks
            .extend(some_of(others.map(|it| format!("It also went wrong with {it}")), MOST_LIMITS));
        match select::smallest(self.record, self.result).filter(|_| self.result.case.contains('['))
        {
            Some(smallest) if smallest.case == self.result.case => {
                remarks.push("No smaller point of its matrix failed in this way.".into())
            }
            Some(smallest) => remarks.push(format!(
                "A smaller point fails in the same way: {}",
                shell_line([&*smallest.case])
            )),
            None => {}
        }
        remarks
    }
}
