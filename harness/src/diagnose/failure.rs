//! One failure in its setting: what it shows, whose fault it is, and what it is grouped by.

use super::lines::{self, pattern, Weight};
use crate::record::{CaseResult, Device, Outcome, OutcomeKind, Stage};

pub struct Failure<'a> {
    pub result: &'a CaseResult,
    pub outcome: &'a Outcome,
    pub device: Option<&'a Device>,
    /// The driver's decisive line.
    pub evidence: Option<String>,
}

/// A fault of the case, for which no package is to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SuiteFault {
    LeakedDouble,
    RejectedByAll,
    SameResultFromAll,
    /// Oclgrind saw the kernel race, or stray from its memory.
    Undefined,
    /// A step could not be evaluated.
    BadStep,
    /// Not the case's after all, but clvet's.
    Harness,
}

/// The ICD of a result, or `loader` or `all`.
pub fn icd_of(result: &CaseResult) -> &str {
    result.device.split('/').next().unwrap_or_default()
}

impl<'a> Failure<'a> {
    /// None unless the result needs a cause.
    pub fn of(result: &'a CaseResult, device: Option<&'a Device>) -> Option<Self> {
        if !result.unexpected && !result.is_health_check() {
            return None;
        }
        let earlier = result.earlier_attempts.iter().rev().filter(|_| result.unexpected);
        let mut outcomes = std::iter::once(&result.outcome).chain(earlier.map(|a| &a.outcome));
        let outcome = outcomes.find(|outcome| outcome.kind.is_failure())?;
        Some(Self { result, outcome, device, evidence: evidence(outcome) })
    }

    pub fn headline(&self) -> &str {
        self.outcome.message.lines().next().unwrap_or_default()
    }

    /// The case's id without its axes.
    fn family(&self) -> &str {
        self.result.case.split('[').next().unwrap_or_default()
    }

    pub fn is_rejected_source(&self) -> bool {
        self.outcome.kind == OutcomeKind::BuildError
            && self.evidence.as_deref().is_some_and(lines::points_into_kernel)
    }

    /// `others` are the results of the same case on other ICDs.
    pub fn suite_fault(&self, others: &[&CaseResult]) -> Option<SuiteFault> {
        if self.headline().starts_with("clvet's own fault") {
            return Some(SuiteFault::Harness);
        }
        if self.result.is_health_check() {
            return None;
        }
        if self.headline().starts_with("the suite is at fault") {
            return Some(SuiteFault::BadStep);
        }
        let evidence = self.evidence.as_deref().unwrap_or_default();
        let all = |same: &dyn Fn(&CaseResult) -> bool| {
            !others.is_empty() && others.iter().all(|other| same(other))
        };
        if self.outcome.kind == OutcomeKind::Fail && self.outcome.log.contains("\n\tKernel: ") {
            return Some(SuiteFault::Undefined);
        }
        if self.is_rejected_source() {
            let double = pattern!(r"'double\d*'.*(cl_khr_fp64|not supported)|type name 'double");
            let lacks_fp64 = |d: &Device| !d.info.extensions.iter().any(|e| e == "cl_khr_fp64");
            if double.is_match(evidence) && self.device.is_some_and(lacks_fp64) {
                return Some(SuiteFault::LeakedDouble);
            }
            let rejected = |other: &CaseResult| {
                let line = lines::decisive(&other.outcome.log);
                other.outcome.kind == OutcomeKind::BuildError
                    && line.is_some_and(|(_, line)| lines::points_into_kernel(&line))
            };
            return all(&rejected).then_some(SuiteFault::RejectedByAll);
        }
        let first = &self.outcome.mismatch.as_ref()?.first;
        let same = |o: &CaseResult| o.outcome.mismatch.as_ref().is_some_and(|m| m.first == *first);
        all(&same).then_some(SuiteFault::SameResultFromAll)
    }

    pub fn key(&self, fault: Option<SuiteFault>) -> String {
        let Outcome { kind, stage, signal, .. } = self.outcome;
        let evidence = lines::normalise(self.evidence.as_deref().unwrap_or_default());
        let headline = lines::normalise(self.headline());
        let detail = match (fault, kind) {
            (Some(SuiteFault::LeakedDouble), _) => "double without fp64".into(),
            (Some(SuiteFault::Harness), _) => headline,
            (Some(_), _) => self.family().into(),
            _ if self.outcome.mismatch.is_some() => self.family().into(),
            // A message about a check, or a bare exit status, says nothing of a shared cause.
            _ if matches!(stage, Some(Stage::Check | Stage::Command))
                && *kind == OutcomeKind::Fail
                && self.evidence.is_none() =>
            {
                self.family().into()
            }
            (_, OutcomeKind::Fail) if *stage != Some(Stage::Command) => {
                format!("{headline} {evidence}")
            }
            _ if self.evidence.is_none() && signal.is_none() => headline,
            _ => evidence,
        };
        let owner = match fault {
            Some(SuiteFault::Harness) => "clvet",
            Some(_) => "suite",
            None => icd_of(self.result),
        };
        let how = signal.as_deref().unwrap_or(kind.name());
        format!("{owner}|{}|{how}|{}", stage.map_or("", Stage::name), detail.trim())
    }

    pub fn title(&self, fault: Option<SuiteFault>) -> String {
        let family = self.family();
        let during = match self.outcome.stage {
            Some(Stage::Load) => "while the driver loads",
            Some(Stage::Enumerate) => "while it lists devices",
            Some(Stage::Context) => "while it creates a context",
            Some(Stage::Build) => "in the build",
            Some(Stage::Launch) => "at a launch",
            Some(Stage::Check) => "while results are checked",
            Some(Stage::Teardown) => "at teardown, after its work was done",
            Some(Stage::Command) => "in an outside program",
            None => "before its first stage",
        };
        let is_own_wording = self.result.is_health_check() && self.result.device == super::ALL_ICDS;
        match (fault, self.outcome.kind, &self.outcome.signal) {
            (Some(SuiteFault::LeakedDouble), ..) => {
                "a kernel uses double on a device without fp64".into()
            }
            (Some(SuiteFault::RejectedByAll), ..) => format!("no compiler accepts {family}"),
            (Some(SuiteFault::Undefined), ..) => format!("{family} has undefined behaviour"),
            (Some(SuiteFault::Harness), ..) => self.headline().into(),
            _ if is_own_wording => self.headline().into(),
            _ if self.outcome.mismatch.is_some() => format!("{family} gives wrong results"),
            (_, OutcomeKind::BuildError, _) => "the build fails".into(),
            (_, OutcomeKind::Timeout, _) => format!("the process hangs {during}"),
            (_, OutcomeKind::Crash, Some(signal)) => {
                format!("the process dies of {signal} {during}")
            }
            (_, OutcomeKind::Crash, None) => format!("the process exits {during}"),
            _ => self.headline().into(),
        }
    }
}

/// The log's decisive line, where it is weighty enough to explain this kind of failure.
fn evidence(outcome: &Outcome) -> Option<String> {
    let (weight, line) = lines::decisive(&outcome.log)?;
    let chose_to_die = matches!(outcome.signal.as_deref(), None | Some("SIGABRT"));
    let least = match outcome.kind {
        _ if outcome.mismatch.is_some() => Weight::Error,
        OutcomeKind::BuildError => Weight::Plain,
        OutcomeKind::Crash if chose_to_die => Weight::Plain,
        _ => Weight::Complaint,
    };
    (weight >= least).then_some(line)
}

impl SuiteFault {
    /// The likely cause, and what to try.
    pub fn explanation(self) -> (&'static str, &'static str) {
        match self {
            Self::LeakedDouble => (
                "The kernel's fault, not the stack's: it uses double, and the device does not \
                 claim cl_khr_fp64.",
                "Use float in the kernel and its defines, or make the case require fp64.",
            ),
            Self::RejectedByAll => (
                "The kernel's fault, not the stack's: every driver that tried it rejects its source.",
                "Mend the kernel at the line that the build log gives.",
            ),
            Self::SameResultFromAll => (
                "The case's fault, not the stack's: every driver that ran it gives the same result.",
                "Check the kernel, the expected value and the tolerance.",
            ),
            Self::BadStep => (
                "The case's fault, not the stack's: one of its steps cannot be carried out as written.",
                "Mend the step at the line that the message gives.",
            ),
            Self::Harness => (
                "clvet could not do its own work, so this says nothing about the stack.",
                "Check the machine's limits on processes, files and memory; else report it to clvet.",
            ),
            Self::Undefined => (
                "The kernel's fault, not the stack's: Oclgrind saw it do what OpenCL leaves undefined.",
                "The case's output.log gives the work-items and the source lines.",
            ),
        }
    }
}
