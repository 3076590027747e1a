//! A test harness for a distribution's OpenCL packages.

mod cl;
mod diagnose;
mod execute;
mod host;
mod input;
mod judge;
mod record;
mod report;
mod repro;
mod script;
#[cfg(test)]
mod testing;
mod yaml;
