//! Small things that several stages need.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Locks even after another thread's panic, so that the reports still get written.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A deadline as a user wrote it.
pub fn deadline(seconds: f64) -> Result<Duration, String> {
    const MOST: f64 = 1e7;
    match seconds > 0.0 && seconds <= MOST {
        true => Ok(Duration::from_secs_f64(seconds)),
        false => Err(format!("a timeout is above 0 and at most {MOST} seconds, not {seconds}")),
    }
}

/// FNV-1a. Seeds and shards must be the same on every machine and release, unlike `std`'s hashes.
pub fn stable_hash<'a>(texts: impl IntoIterator<Item = &'a str>) -> u64 {
    let bytes = texts.into_iter().flat_map(|text| text.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
