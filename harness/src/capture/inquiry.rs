//! Replays a trace, to learn whether it does as the program did, and where a driver goes wrong.

use super::compare::with_poison_of;
use super::replay::{Loaded, Replay};
use super::text::{self, Sight, Sights};
use super::trace::{Trace, Work};
use super::{oclgrind, CaptureSetup, FailedReplay};
use crate::base::Result;
use crate::external::DeviceAccess;
use crate::opencl::names::{CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY};
use crate::record::{Mismatch, Outcome, OutcomeKind, Reason};

/// What replaying a trace has shown.
#[derive(Default)]
pub struct Findings {
    /// A sentence each.
    pub lines: Vec<String>,
    /// The values that the case is to check.
    pub expected: Sights,
    /// In any of its replays: a fault of timing need not show in the last.
    pub has_failed: bool,
    pub failure: Option<FailedReplay>,
    /// Why it is no valid case.
    pub flaw: Option<String>,
}

struct Inquiry<'a, 'r> {
    setup: &'a CaptureSetup<'a>,
    trace: &'a mut Trace<'r>,
    found: Findings,
    /// Where a kernel of the program may have done what OpenCL leaves undefined.
    suspect: Option<Sight>,
}

/// It may add a probe to the trace, for the check of the first launch that goes wrong.
pub fn inquire(setup: &CaptureSetup, trace: &mut Trace, program: OutcomeKind) -> Result<Findings> {
    let mut inquiry = Inquiry { setup, trace, found: Findings::default(), suspect: None };
    inquiry.conduct(program)?;
    Ok(inquiry.found)
}

fn label<'d>(device: DeviceAccess<'d>) -> &'d str {
    &device.target.device.label
}

fn describe(outcome: &Outcome) -> String {
    let site = outcome.site.as_ref().filter(|site| !site.step.is_empty());
    let site = site.map(|site| format!(", at `{}`", site.step)).unwrap_or_default();
    format!("{}{site}", outcome.headline())
}

impl Inquiry<'_, '_> {
    fn say(&mut self, line: String) {
        self.found.lines.push(line);
    }

    fn load(&self, trace: &Trace, expected: &Sights) -> Result<Loaded> {
        Loaded::new(text::case(trace, expected, self.setup.tolerance, ""), self.setup.tested)
    }

    /// With no checks. A kernel that takes an index from unwritten memory crashes on poison, where
    /// the program most likely had the zeros of fresh pages.
    fn first_replay(&mut self, program: OutcomeKind) -> Result<(Loaded, Replay)> {
        let replay = |this: &Self| -> Result<_> {
            let bare = this.load(this.trace, &Sights::new())?;
            let own = bare.observe(this.setup.tested)?;
            Ok((bare, own))
        };
        let crashes = |it: &Replay| it.transcript.outcome.kind == OutcomeKind::Crash;
        let poisoned = replay(self)?;
        if !crashes(&poisoned.1) || program == OutcomeKind::Crash {
            return Ok(poisoned);
        }
        self.trace.starts_with_zeros = true;
        let zeroed = replay(self)?;
        if crashes(&zeroed.1) {
            self.trace.starts_with_zeros = false;
            return Ok(poisoned);
        }
        self.say(
            "New memory starts with zeros, since with poison the replay crashes and the program did not. \
             So a kernel may read what nothing wrote, by its own fault or by the driver's."
                .into(),
        );
        Ok(zeroed)
    }

    fn conduct(&mut self, program: OutcomeKind) -> Result<()> {
        let (tested, program_failed) = (self.setup.tested, program.is_failure());
        let (bare, own) = self.first_replay(program)?;
        let outcome = own.transcript.outcome.clone();
        if self.is_flawed(&outcome) {
            return Ok(());
        }
        let faithful = self.hold_against_program(&own.sights);
        match self.setup.reference {
            Some(reference) => self.consult(reference, &bare, &own)?,
            // What a failed program read may be the very fault.
            None if program_failed => {}
            None => self.found.expected = faithful,
        }

        let (loaded, transcript) = match own.transcript.passed() && !self.found.expected.is_empty()
        {
            true => {
                let checked = self.load(self.trace, &self.found.expected)?;
                let transcript = checked.run(tested);
                (checked, transcript)
            }
            false => (bare, own.transcript),
        };
        if self.is_flawed(&transcript.outcome) {
            return Ok(());
        }
        let has_failed = transcript.outcome.kind.is_failure();
        self.found.has_failed |= has_failed;
        self.say(match has_failed {
            true => {
                format!("The replay fails on {}: {}.", label(tested), describe(&transcript.outcome))
            }
            false => format!("The replay passes on {}.", label(tested)),
        });
        if program_failed && !has_failed {
            self.say(match self.setup.reference {
                Some(_) => "So it does not show why the program failed.".into(),
                None => "It has no checks, as only a reference can tell a wrong result.".into(),
            });
        }
        if (program_failed || has_failed || self.suspect.is_some())
            && outcome.kind != OutcomeKind::BuildError
        {
            self.ask_oclgrind(own.failed_at)?;
        }
        let script = loaded.into_script().filter(|_| has_failed);
        self.found.failure = script.map(|script| FailedReplay { script, transcript });
        Ok(())
    }

    /// Whether an outcome tells of the case, and not of the driver.
    fn is_flawed(&mut self, outcome: &Outcome) -> bool {
        if outcome.reason == Some(Reason::BadStep) || outcome.kind == OutcomeKind::Skip {
            self.found.flaw = Some(format!("it does not run: {}", outcome.headline()));
        }
        self.found.flaw.is_some()
    }

    fn mismatch(&self, (_, memory): Sight, got: &[u8], expected: &[u8]) -> Option<Mismatch> {
        self.setup.tolerance.mismatch(self.trace.memories[memory].scalar(), got, expected)
    }

    fn first_difference(&self, got: &Sights, expected: &Sights) -> Option<(Sight, Mismatch)> {
        let differs = |(sight, values): (&Sight, &Vec<u8>)| {
            Some((*sight, self.mismatch(*sight, got.get(sight)?, values)?))
        };
        expected.iter().find_map(differs)
    }

    /// Returns the sights at which the replay read what the program had.
    fn hold_against_program(&mut self, sights: &Sights) -> Sights {
        let (mut faithful, mut others) = (Sights::new(), Vec::new());
        for (&sight, replayed) in sights {
            let Some(recorded) = self.trace.actions[sight.0].seen else { continue };
            match self.mismatch(sight, replayed, &with_poison_of(replayed, recorded)) {
                None => drop(faithful.insert(sight, replayed.clone())),
                Some(_) => others.push(sight),
            }
        }
        if let Some(&first) = others.first() {
            self.say(format!(
                "The replay reads other values than the program did in {} of {} reads, first from {}. \
                 They may depend on timing, on memory that was never written, or on writes of the \
                 host without a map.",
                others.len(),
                others.len() + faithful.len(),
                self.trace.name_of(first.1)
            ));
            self.suspect = Some(first);
        }
        faithful
    }

    /// What a reference gives in two runs alike, and the sights at which it does not.
    fn steady(&self, reference: DeviceAccess, case: &Loaded) -> Result<(Replay, Vec<Sight>)> {
        let mut first = case.observe(reference)?;
        if !first.transcript.passed() || first.sights.is_empty() {
            return Ok((first, Vec::new()));
        }
        let second = case.observe(reference)?.sights;
        let is_steady = |sight: &Sight, values: &Vec<u8>| {
            second.get(sight).is_some_and(|again| self.mismatch(*sight, again, values).is_none())
        };
        let unsteady = first.sights.iter().filter(|(sight, values)| !is_steady(sight, values));
        let unsteady = Vec::from_iter(unsteady.map(|(sight, _)| *sight));
        first.sights.retain(|sight, _| !unsteady.contains(sight));
        Ok((first, unsteady))
    }

    fn consult(&mut self, reference: DeviceAccess, case: &Loaded, own: &Replay) -> Result<()> {
        let (name, (theirs, unsteady)) = (label(reference), self.steady(reference, case)?);
        if !theirs.transcript.passed() {
            let why = describe(&theirs.transcript.outcome);
            self.say(format!(
                "The reference {name} gives no results, so there are no checks: {why}."
            ));
            return Ok(());
        }
        let checks = theirs.sights.len();
        self.say(format!(
            "The replay passes on the reference {name}, whose results are the checks."
        ));
        if let Some(&first) = unsteady.first() {
            self.say(format!(
                "The reference is unsteady: two of its runs differ in {} of {} reads, first from {}. \
                 Those are not checked.",
                unsteady.len(),
                unsteady.len() + checks,
                self.trace.name_of(first.1)
            ));
            self.suspect = Some(first);
        }
        let difference = self.first_difference(&own.sights, &theirs.sights);
        (self.found.expected, self.found.has_failed) = (theirs.sights, difference.is_some());
        difference.map_or(Ok(()), |read| self.locate(reference, read))
    }

    /// Looks at the outputs of the launches that lead to a read that differs.
    fn locate(&mut self, reference: DeviceAccess, read: (Sight, Mismatch)) -> Result<()> {
        let (last, memory) = read.0;
        let mut probed = self.trace.clone();
        probed.actions.truncate(last + 1);
        let (mut room, mut is_thorough) = (self.setup.limits.memory / 2, true);
        for place in self.trace.feeding(last, memory).into_iter().rev() {
            let action = &self.trace.actions[place];
            let Work::Launch(launch) = &action.work else { continue };
            for &output in &launch.outputs {
                let [own, root] =
                    [output, self.trace.root(output)].map(|it| &self.trace.memories[it]);
                let is_hidden = (own.flags | root.flags)
                    & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)
                    != 0;
                if is_hidden || action.is_gated || own.size > room {
                    is_thorough = false;
                } else {
                    room -= own.size;
                    probed.actions[place].probes.push(output);
                }
            }
        }
        let case = self.load(&probed, &Sights::new())?;
        let (own, (mut theirs, _)) =
            (case.observe(self.setup.tested)?, self.steady(reference, &case)?);
        let (sight, mismatch) = self.first_difference(&own.sights, &theirs.sights).unwrap_or(read);
        let (action, it) = (&mut self.trace.actions[sight.0], &self.trace.memories[sight.1]);
        let place = match &action.work {
            Work::Launch(launch) => {
                action.probes.push(sight.1);
                self.found.expected.extend(theirs.sights.remove_entry(&sight));
                format!(
                    "The first launch whose output differs is number {}, {}",
                    launch.number, launch.kernel
                )
            }
            _ => "No launch's output differs, but a read does".into(),
        };
        let untyped = it.known_scalar().is_none();
        let Mismatch { differing, total, tolerance, first, .. } = mismatch;
        self.say(format!(
            "{place}: {differing} of {total} values of {} (tolerance: {tolerance}). \
             Index {} is {}, and {} on the reference.",
            self.trace.name_of(sight.1),
            first.index,
            first.got,
            first.expected
        ));
        if untyped {
            self.say(
                "The source shows no single type for them, so their bits were compared.".into(),
            );
        }
        if !is_thorough {
            self.say(
                "Some outputs of earlier launches could not be read, or were over the limit."
                    .into(),
            );
        }
        self.suspect = Some(sight);
        Ok(())
    }

    /// Has it run the launches that lead to the suspect, or else all up to the failure.
    fn ask_oclgrind(&mut self, failed_at: Option<usize>) -> Result<()> {
        let mut trace = self.trace.clone();
        let suspect = self.suspect.filter(|_| failed_at.is_none());
        let last = failed_at.or(suspect.map(|(last, _)| last));
        trace.actions.truncate(last.map_or(usize::MAX, |last| last + 1));
        let needed = suspect.map(|(last, memory)| trace.feeding(last, memory));
        for (place, action) in trace.actions.iter_mut().enumerate() {
            action.probes.clear();
            let is_needless = needed.as_ref().is_some_and(|needed| !needed.contains(&place));
            if is_needless && matches!(action.work, Work::Launch(_)) {
                action.work = Work::Marker;
            }
        }
        if trace.actions.iter().any(|action| matches!(action.work, Work::Launch(_))) {
            let opinion = match self.setup.oclgrind.access() {
                Some(device) => oclgrind::opinion(
                    &self.load(&trace, &Sights::new())?,
                    device,
                    self.setup.tested,
                ),
                None => {
                    vec!["With Oclgrind installed, clvet would look for a fault in the kernels."
                        .into()]
                }
            };
            self.found.lines.extend(opinion);
        }
        Ok(())
    }
}
