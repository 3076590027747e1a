//! How long a process may take.

use std::time::Duration;

const MOST_SECONDS: f64 = 1e7;

#[derive(Debug, thiserror::Error)]
#[error(
    "the timeout {0} is out of range; give a number of seconds above 0 and at most {MOST_SECONDS}"
)]
pub struct BadDeadline(f64);

/// A deadline as a user wrote it.
pub fn deadline(seconds: f64) -> Result<Duration, BadDeadline> {
    match seconds > 0.0 && seconds <= MOST_SECONDS {
        true => Ok(Duration::from_secs_f64(seconds)),
        false => Err(BadDeadline(seconds)),
    }
}
