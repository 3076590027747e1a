//! Reports. Each is a function of a [`Record`] and the logs beside it.

mod baseline;
mod bugreport;
mod columns;
mod console;
mod devices;
mod diff;
mod explain;
mod findings;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod github;
mod html;
mod junit;
mod merge;
mod problems;
mod scrub;
mod summary;
mod tally;
mod text;

pub use baseline::baseline;
pub use bugreport::{bugreport, Markup};
pub use console::{to_stdout, Console};
pub use devices::devices;
pub use diff::Diff;
pub use explain::{package, rerun_command, Rows};
pub use merge::merge;
pub use scrub::Scrubber;
pub use text::{count, one_line, printable, shell_line, some_of};

use crate::record::{OutDir, Record, HTML_FILE, JUNIT_FILE, RESULTS_FILE};
use std::io::Write;

/// All that is known of one result, for a test runner to show.
pub fn details(result: &crate::record::CaseResult) -> String {
    let rows = explain::Rows::of_result(&Record::new(Vec::new()), result);
    format!("{}\n{}\n{}", result.verdict, rows.text(), printable(&result.outcome.log))
}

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
    out.write_with(HTML_FILE, |file| html::write(record, out.folder(), file))?;
    github::publish(record);
    Ok(())
}

#[cfg(test)]
mod tests;
