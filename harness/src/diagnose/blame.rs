//! The failures for which no package of the stack is named.

use super::failure::Failure;
use super::witnesses::Witnesses;
use crate::base::lines::{self, pattern};
use crate::record::{CaseResult, Device, OutcomeKind, Reason, Stage};

impl Failure<'_> {
    /// Its own reason, or one that follows from its evidence and from other drivers' results.
    pub fn reason(&self, witnesses: &Witnesses) -> Option<Reason> {
        let own = self.outcome.reason;
        if self.result.is_health_check() {
            return own;
        }
        // A driver that says more than the code has failed in some way of its own.
        if own == Some(Reason::Refused) && self.evidence.is_none() && !witnesses.vouch_for_case() {
            return Some(Reason::InvalidCall);
        }
        if own.is_some() {
            return own;
        }
        let evidence = self.evidence.as_deref().unwrap_or_default();
        let double = pattern!(r"'double\d*'.*(cl_khr_fp64|not supported)|type name 'double");
        if self.outcome.stage == Some(Stage::Command) {
            let lacks_fp64 = self.device.is_none_or(lacks_fp64);
            return match self.doubt {
                Some(Reason::RejectedSource) if lacks_fp64 && double.is_match(evidence) => {
                    Some(Reason::LeakedDouble)
                }
                doubt => doubt.filter(|_| !witnesses.any_passed()),
            };
        }
        if self.is_rejected_source()
            && double.is_match(evidence)
            && self.device.is_some_and(lacks_fp64)
        {
            return Some(Reason::LeakedDouble);
        }
        if witnesses.vouch_for_case() {
            return None;
        }
        if self.is_rejected_source() {
            let rejected = |other: &CaseResult| {
                let line = lines::decisive(&other.outcome.log);
                other.outcome.kind == OutcomeKind::BuildError
                    && line.is_some_and(|(_, line)| lines::points_into_kernel(&line))
            };
            return witnesses.all(rejected).then_some(Reason::RejectedByAll);
        }
        let first = &self.outcome.mismatch.as_ref()?.first;
        let same = |o: &CaseResult| o.outcome.mismatch.as_ref().is_some_and(|m| m.first == *first);
        witnesses.all(same).then_some(Reason::SameResultFromAll)
    }
}

fn lacks_fp64(device: &Device) -> bool {
    !device.info.extensions.iter().any(|extension| extension == "cl_khr_fp64")
}

/// The likely cause and what to try, where the reason leaves the stack out of it.
pub fn explanation(reason: Reason) -> Option<(&'static str, &'static str)> {
    Some(match reason {
        Reason::LeakedDouble => (
            "The kernel's fault, not the stack's: it uses double, and the device does not \
                 claim cl_khr_fp64.",
            "Use float in the kernel and its defines, or make the case require fp64.",
        ),
        Reason::RejectedByAll => (
            "Most likely the kernel's fault: every driver that tried it rejects its source.",
            "Mend the kernel at the line that the build log gives.",
        ),
        Reason::RejectedSource => (
            "Probably the kernel's fault: the compiler points at a line of its source.",
            "Read that line. If it is valid OpenCL C, run the case on a second driver to compare.",
        ),
        Reason::SameResultFromAll => (
            "Probably the case, but not certainly: different drivers give the same result, and \
                 drivers can share a fault.",
            "Hold the kernel, the expected value and the tolerance against the specification, or \
                 run the case on one more driver.",
        ),
        Reason::InvalidCall => (
            "Most likely the caller's mistake: the driver refuses the arguments of a call as invalid.",
            "Check the kernel's name, the types of its arguments, and that each local size divides \
                 its global size and fits the device.",
        ),
        Reason::NotOpenCl => (
            "Not OpenCL's: the program fails in its own code, or for want of something that it needs.",
            "Mend the program, or install what it lacks.",
        ),
        Reason::BadStep => (
            "The case's fault, not the stack's: one of its steps cannot be carried out as written.",
            "Mend the step at the line that the message gives.",
        ),
        Reason::OwnFault => (
            "clvet could not do its own work, so this says nothing about the stack.",
            "Check the machine's limits on processes, files and memory; else report it to clvet.",
        ),
        Reason::UndefinedBehaviour => (
            "The kernel's fault, not the stack's: Oclgrind saw it do what OpenCL leaves undefined.",
            "The case's output.log gives the work-items and the source lines.",
        ),
        Reason::CannotStart => (
            "The case's fault, not the stack's: the program that it names cannot be started.",
            "Install the program, or mend its name or its `directory` in the suite.",
        ),
        Reason::NoEvidence => (
            "clvet does not know: the program failed, and nothing in its output points to a driver.",
            "Read the case's output.log, or run the case on a second driver to compare.",
        ),
        Reason::SetUp => (
            "The machine, as it is set up for this user. Nothing points to a package.",
            "Apply the remedy below, and run `clvet doctor` again.",
        ),
        Reason::Layer => (
            "A layer, which the loader puts in front of every driver. Nothing points to the driver.",
            "Take it out of OPENCL_LAYERS, or remove its .lay file, and report it to its authors.",
        ),
        Reason::NoLoader
        | Reason::MissingEntryPoint
        | Reason::IcdsClash
        | Reason::FalseAssertion
        | Reason::Refused
        | Reason::LaunchFailedLate
        | Reason::Other => return None,
    })
}
