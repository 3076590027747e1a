//! A test harness for a distribution's OpenCL packages.
//!
//! It runs YAML suites on every OpenCL device, each case in a process of its own, and names the
//! cause and the package when a stack is broken. Most of its use is through the `clvet` program.
//! [`Tests`] runs suites under `cargo test` and `cargo nextest`.

mod base;
mod capture;
mod cli;
mod device;
mod diagnose;
mod explore;
mod external;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod opencl;
mod process;
mod record;
mod reduce;
mod reference;
mod report;
mod repro;
mod rules;
mod run;
mod script;
mod stack;
mod suite;
mod trials;

pub use cli::main;
#[cfg(fuzzing)]
pub use fuzz::TARGETS as FUZZ_TARGETS;
pub use trials::Tests;
