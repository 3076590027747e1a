//! Tests of the `clvet` binary, on real drivers.

mod adapters;
mod diagnosis;
mod environment;
mod explore;
mod files;
mod first_suite;
mod going_on;
mod isolation;
mod logs;
mod multiarch;
mod output_directory;
mod pipelines;
mod programs;
mod pytest;
mod reports;
mod repro;
mod reruns;
mod rules;
mod running;
mod scheduling;
mod selection;
mod shipped;
mod step_errors;
mod steps;
mod support;
mod verdicts;
