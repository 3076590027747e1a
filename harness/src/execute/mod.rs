//! Runs a script on a device, inside a worker process: the [`Target`](crate::script::op::Target)
//! that makes real calls.

mod command;
mod executor;
mod memory;
mod objects;
mod program;
mod query;
pub mod seen;

use crate::cl;
use crate::record::{Accuracy, DeviceInfo, Outcome, Stage};
use crate::script::{self, Build, Script};
use executor::Executor;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

/// What a running script has to say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// Comes before the stage, with what it is about, such as a kernel's name.
    Stage(Stage, String),
    /// Comes after every build, whether it worked or not.
    Built {
        program: String,
        options: String,
        log: String,
        ok: bool,
    },
    Accuracy(Accuracy),
    Note(String),
    /// Comes before each step.
    Step,
    Seen(seen::Sight),
}

pub type Events<'a> = &'a (dyn Fn(Event) + Sync);

/// Runs a prepared script in a context of its own, and releases everything.
pub fn run(
    script: &Script,
    seed: u64,
    device: &cl::Device,
    scratch: &Path,
    events: Events,
) -> Outcome {
    match Session::open(device, events) {
        Ok(session) => {
            let outcome = session.run(script, seed, scratch, events);
            drop(session);
            executor::unless_a_release_failed(outcome)
        }
        Err(outcome) => *outcome,
    }
}

/// A context that outlives the scripts that run in it.
pub struct Session {
    context: Arc<cl::Context>,
    info: DeviceInfo,
}

impl Session {
    pub fn open(device: &cl::Device, events: Events) -> Result<Session, Box<Outcome>> {
        events(Event::Stage(Stage::Context, String::new()));
        let context = cl::Context::new(device)
            .map_err(|error| Outcome::fail(Stage::Context, error.to_string()))?;
        Ok(Session { context: Arc::new(context), info: device.describe() })
    }

    /// Runs a prepared script, and releases all that it made. `scratch` is for its include files.
    pub fn run(&self, script: &Script, seed: u64, scratch: &Path, events: Events) -> Outcome {
        let executor = Executor::new(self.context.clone(), scratch, events);
        let walked = script::walk(script, seed, &self.info, &executor);
        executor.tear_down(walked.map_or_else(|stop| *stop, |()| Outcome::pass()))
    }

    /// Builds a program for the sake of the driver's cache. Returns the log.
    pub fn prebuild(&self, build: &Build) -> Result<String, cl::Error> {
        let program = cl::Program::from_source(&self.context, &build.source)?;
        program.build(&build.options)?;
        Ok(program.log())
    }
}
