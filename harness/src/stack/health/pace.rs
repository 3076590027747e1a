//! How much slower than usual a machine is, by how long its health checks took.

use crate::process::{Setting, TestDevice, Transcript};
use std::num::NonZeroU16;

/// A hang must still end.
const MOST_SLOWDOWN: f64 = 100.0;

/// A job whose time is known on an ordinary machine.
pub(super) struct Yardstick {
    usual_seconds: f64,
    /// Below this the deadlines have room enough, and a cold disk would pass for a slow machine.
    slow_seconds: f64,
}

pub(super) const PROBE: Yardstick = Yardstick { usual_seconds: 0.2, slow_seconds: 2.0 };
pub(super) const KERNEL: Yardstick = Yardstick { usual_seconds: 1.0, slow_seconds: 5.0 };

impl Yardstick {
    /// A wait for a CPU does not count, since deadlines leave that out already.
    pub fn slowdown(&self, job: &Transcript) -> Option<NonZeroU16> {
        let seconds = Some(job.seconds - job.starved.as_secs_f64());
        let seconds = seconds.filter(|seconds| job.passed() && *seconds >= self.slow_seconds)?;
        NonZeroU16::new((seconds / self.usual_seconds).min(MOST_SLOWDOWN) as u16)
    }
}

/// For a process that holds all of these drivers.
pub(super) fn slowest<'s>(settings: impl IntoIterator<Item = &'s Setting>) -> Option<NonZeroU16> {
    settings.into_iter().filter_map(|setting| setting.measured_slowdown).max()
}

pub(super) fn note(row: &TestDevice) -> Option<String> {
    let Setting { slowdown, measured_slowdown, .. } = row.setting;
    let factor = measured_slowdown.filter(|_| measured_slowdown > slowdown)?;
    let label = &row.device.label;
    Some(format!(
        "{label} was slow in its health check, so its deadlines are {factor} times as long"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Outcome, Stage};
    use std::time::Duration;

    #[test]
    fn only_a_slow_pass_lengthens_the_deadlines_and_not_without_end() {
        let factor = |outcome: Outcome, seconds, starved| {
            let mut job = Transcript::from(outcome);
            (job.seconds, job.starved) = (seconds, Duration::from_secs(starved));
            KERNEL.slowdown(&job).map(NonZeroU16::get)
        };
        assert_eq!(factor(Outcome::pass(), 4.0, 0), None);
        assert_eq!(factor(Outcome::pass(), 20.5, 0), Some(20));
        assert_eq!(factor(Outcome::pass(), 20.5, 19), None);
        assert_eq!(factor(Outcome::pass(), 1e6, 0), Some(100));
        assert_eq!(factor(Outcome::fail(Stage::Build, "no"), 30.0, 0), None);
    }
}
