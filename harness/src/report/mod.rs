//! Reports. Each is a function of a [`Record`] and the logs beside it.

mod columns;
mod console;
mod devices;
mod explain;
mod findings;
mod github;
mod junit;
mod summary;
mod tally;
mod text;

pub use console::Console;
pub use devices::devices;

use crate::record::{OutDir, Record, JUNIT_FILE, RESULTS_FILE};
use std::io::Write;

/// Writes what must survive if the run is killed.
pub fn write_checkpoint(record: &Record, out: &OutDir) -> Result<(), String> {
    out.write_with(RESULTS_FILE, |file| {
        serde_json::to_writer(&mut *file, record)?;
        file.write_all(b"\n")
    })?;
    out.write_with(JUNIT_FILE, |file| junit::write(record, out, file))
}

/// Writes every report of a finished run or merge.
pub fn write_all(record: &Record, out: &OutDir) -> Result<(), String> {
    write_checkpoint(record, out)?;
    github::publish(record);
    Ok(())
}

#[cfg(test)]
mod tests;
