//! A test harness for a distribution's OpenCL packages.
//!
//! It runs YAML suites on every OpenCL device, each case in a process of its own, and names the
//! cause and the package when a stack is broken. Most of its use is through the `clvet` program.
//! [`Tests`] runs suites under `cargo test` and `cargo nextest`.

mod cl;
mod cli;
mod diagnose;
mod discover;
mod execute;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod health;
mod host;
mod input;
mod judge;
mod plan;
mod program;
mod record;
mod report;
mod repro;
mod run;
mod schedule;
mod script;
mod suite;
#[cfg(test)]
mod testing;
mod trials;
mod util;
mod worker;
mod yaml;

pub use cli::main;
#[cfg(fuzzing)]
pub use fuzz::TARGETS as FUZZ_TARGETS;
pub use trials::Tests;
