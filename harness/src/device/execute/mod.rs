//! Runs a script on a device, inside a worker process: the [`Backend`](crate::script::op::Backend)
//! that makes real calls.

mod command;
mod compile;
mod executor;
mod launches;
mod memory;
mod objects;
mod printed;
mod program;
mod query;

pub use compile::{through_driver, with_command};
pub use executor::unless_a_release_failed;

use crate::device::ffi;
use crate::record::{DeviceInfo, Outcome, Stage};
use crate::script::{self, Build, Event, Script};
use executor::Executor;
use std::path::Path;
use std::sync::Arc;

pub type Events<'a> = &'a (dyn Fn(Event) + Sync);

/// A context that outlives the scripts that run in it.
pub struct Session {
    context: Arc<ffi::Context>,
    info: DeviceInfo,
}

impl Session {
    pub fn open(device: &ffi::Device, events: Events) -> Result<Session, Box<Outcome>> {
        events(Event::Stage(Stage::Context, String::new()));
        let context = ffi::Context::new(device).map_err(|error| error.outcome(Stage::Context))?;
        Ok(Session { context: Arc::new(context), info: device.describe() })
    }

    /// Runs a prepared script, and releases all that it made. `scratch` is for its include files.
    pub fn run(
        &self,
        script: &Script,
        seed: u64,
        resume_after: &[usize],
        scratch: &Path,
        events: Events,
    ) -> Outcome {
        let executor = Executor::new(self.context.clone(), scratch, events);
        let outcome = script::walk(script, seed, resume_after, &self.info, &executor);
        executor.tear_down(outcome)
    }

    /// Builds a program for the sake of the driver's cache. Returns the log.
    pub fn prebuild(&self, build: &Build) -> Result<String, ffi::Error> {
        let program = ffi::Program::from_source(&self.context, &build.source)?;
        program.build(&build.options)?;
        Ok(program.log())
    }
}
