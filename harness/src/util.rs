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

/// 64-bit FNV-1a. Seeds, shards and digests must be the same on every machine and release, unlike
/// `std`'s hashes.
pub fn fnv1a(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

pub fn stable_hash<'a>(texts: impl IntoIterator<Item = &'a str>) -> u64 {
    fnv1a(texts.into_iter().flat_map(|text| text.bytes().chain([0])))
}

pub fn thread_pool(jobs: usize) -> Result<rayon::ThreadPool, String> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
    pool.map_err(|error| format!("cannot start {jobs} jobs: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_keep_their_released_values() {
        assert_eq!(stable_hash(["a", "bc"]), 0x4018_01fc_84f3_ca79);
        assert_eq!(crate::host::seed_for(7, "a"), 0x2bc5_2321_66be_a619);
    }
}
