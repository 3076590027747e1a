//! The reproducer in one file, for a failed case that is small and plain: one queue, programs,
//! buffers and images, launches and fills. It has the one check that failed, and no other.

mod text;

use super::c_text::{comment, label};
use super::replay::Recording;
use super::values;
use crate::base::sync::lock;
use crate::record::{DeviceInfo, Outcome, OutcomeKind, Reason, Stage};
use crate::script::op::{
    Backend, Contents, Expected, Job, MemoryCheck, Op, Question, Site, Stop, Turn, TurnKind,
};
use crate::script::seen::{SightKey, Value};
use std::sync::Mutex;
use text::Text;

/// What a mail can carry, and a person can skim.
const MOST_BYTES: usize = 40 << 10;

pub struct Small {
    pub source: String,
    /// Whether any device can run it. It does not ask.
    pub is_portable: bool,
    pub limits: Vec<String>,
}

/// None where the case is too large, or needs what this form lacks. A hang ends after `patience` seconds.
pub fn write(recording: &Recording, case: &str, patience: u32) -> Option<Small> {
    let Recording { script, seed, device, outcome, .. } = *recording;
    let site = outcome.site.as_ref().filter(|_| outcome.kind.is_failure())?;
    if outcome.stage == Some(Stage::Teardown) || outcome.reason == Some(Reason::BadStep) {
        return None;
    }
    let mut text = Text::new(values::declared_types(script));
    text.is_about_an_event = outcome.reason == Some(Reason::LaunchFailedLate);
    let writer = Writer { recording, last_step: site.steps_begun, text: Mutex::new(text) };
    crate::script::walk(script, seed, &site.resumed_after, device, &writer);
    let text = std::mem::take(&mut *lock(&writer.text));
    let needs_verdict = (outcome.kind, outcome.stage) == (OutcomeKind::Fail, Some(Stage::Check));
    if text.is_beyond
        || text.steps < site.steps_begun
        || needs_verdict != text.has_verdict
        || text.queues == 0
    {
        return None;
    }
    let mut lines = vec!["setvbuf(stdout, NULL, _IONBF, 0);".to_owned()];
    lines.extend(
        (outcome.kind == OutcomeKind::Timeout)
            .then(|| format!("alarm({patience}); /* It hangs. */")),
    );
    lines.extend(
        ["choose_device(argc > 1 ? argv[1] : \"0\");", "printf(\"device: %s\\n\", text);"]
            .map(String::from),
    );
    lines.extend(text.statements);
    lines.extend(
        text.has_flushed.then(|| "clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL);".into()),
    );
    lines.extend(["CHECK(clFinish(queue));", "puts(\"PASS\");", "return 0;"].map(String::from));
    let body: String = lines
        .iter()
        .flat_map(|it| it.lines())
        .map(|line| format!("    {line}").trim_end().to_owned() + "\n")
        .collect();
    let heading = [
        comment(case),
        comment(&format!("It fails on {}, driver {}.", device.name, device.driver_version)),
    ];
    let (heading, start) = (heading.join("\n"), include_str!("../c/small.in"));
    let source = format!("{heading}\n{start}\nint main(int argc, char **argv) {{\n{body}}}\n");
    (source.len() <= MOST_BYTES).then_some(Small {
        source,
        is_portable: !text.has_needs,
        limits: text.limits,
    })
}

struct Writer<'a> {
    recording: &'a Recording<'a>,
    /// How many steps had begun when the case failed.
    last_step: usize,
    text: Mutex<Text>,
}

impl Writer<'_> {
    /// Ends the walk where `write` cannot be done in this form.
    fn with<T>(&self, write: impl FnOnce(&mut Text) -> Option<T>) -> Result<T, Stop> {
        let text = &mut *lock(&self.text);
        write(text).ok_or_else(|| {
            text.is_beyond = true;
            Outcome::skip("it needs the long form").into()
        })
    }

    fn sight(&self, place: &SightKey) -> Option<&Value> {
        self.recording
            .seen
            .sights
            .iter()
            .rfind(|sight| sight.place == *place)
            .map(|sight| &sight.value)
    }
}

impl Backend for Writer<'_> {
    fn perform(&self, _: Site, ops: &[Op], errors: &[i32]) -> Result<(), Stop> {
        self.with(|text| {
            errors.is_empty().then(|| ops.iter().try_for_each(|op| text.operate(op)))?
        })
    }

    fn fetch(&self, site: Site, contents: &Contents) -> Result<Vec<u8>, Stop> {
        self.with(|text| {
            let bytes = self.sight(&SightKey::of_memory(site, contents))?.bytes()?;
            // A false `assert` reads again, for its message.
            if text.witnessed.insert(SightKey::of_memory(site, contents)) {
                text.witness(contents, &bytes)?;
            }
            Some(bytes)
        })
    }

    fn check(&self, _: Site, check: &MemoryCheck) -> Result<usize, Stop> {
        self.with(|text| (!text.has_verdict).then(|| text.compare(check))?.map(|()| 1))
    }

    /// Only a kernel's limits are asked for, and they keep the run's values.
    fn ask(&self, site: Site, question: &Question, expected: &Expected) -> Result<Vec<i128>, Stop> {
        self.with(|text| {
            let subject = SightKey::of_answer(site, question).subject;
            let mut sights = self.recording.seen.sights.iter();
            let is_limit = matches!(expected, Expected::Anything)
                && question.variable.is_none()
                && text.sameness.is_none();
            match &sights.find(|sight| is_limit && sight.place.subject == subject)?.value {
                Value::Numbers(numbers) => Some(numbers.clone()),
                _ => None,
            }
        })
    }

    fn threads(&self, _: Vec<Job>) -> Result<(), Stop> {
        self.with(|_| None)
    }

    fn note(&self, _: String) {}

    fn step(&self, _: Site, turn: Turn, work: &dyn Fn() -> Result<(), Stop>) -> Result<(), Stop> {
        let number = self.with(|text| {
            text.steps += 1;
            Some(text.steps)
        })?;
        let is_verdict = number == self.last_step
            && self.recording.outcome.kind == OutcomeKind::Fail
            && !lock(&self.text).is_about_an_event;
        match turn.kind {
            _ if number > self.last_step => Err(Outcome::pass().into()),
            TurnKind::Check(_) | TurnKind::Assert { .. } if !is_verdict => Ok(()),
            TurnKind::Assert { formula, message } => {
                lock(&self.text).sameness = Some(Vec::new());
                let is_false = work().is_err();
                self.with(|text| {
                    let same = text.sameness.take().filter(|same| is_false && !same.is_empty())?;
                    let claim = label(&format!("FAIL: as in the run, it is not so that {}", message.unwrap_or(formula).trim()));
                    text.add(format!("if ({}) puts({claim}), exit(1);", same.join(" && ")));
                    text.limits.push("It knows the failure only by the very data of the run: other wrong data pass.".into());
                    text.has_verdict = true;
                    Some(())
                })
            }
            kind => {
                lock(&self.text).is_releasing_step = !matches!(kind, TurnKind::Block);
                let done = work();
                lock(&self.text).is_releasing_step = false;
                done
            }
        }
    }

    fn requires(&self, is_enough: &dyn Fn(&DeviceInfo) -> bool) {
        lock(&self.text).has_needs |= !is_enough(&DeviceInfo::default());
    }
}
