//! What a worker does for each kind of job.

use super::{compile, health, Channel, Discovery, Job};
use crate::base::input::plain;
use crate::device::{execute, ffi};
use crate::process::{killed_by, protocol::MOST_RESULT_BYTES};
use crate::record::{Outcome, Reason, Stage};
use crate::script::{Build, Event, Script};
use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

/// A failure that ends a job early.
pub(super) type Failure = Box<Outcome>;

pub(super) fn failure(stage: Stage, error: impl ToString) -> Failure {
    Box::new(Outcome::fail(stage, error.to_string()))
}

pub(super) fn device_is_gone() -> Failure {
    failure(Stage::Enumerate, "the device that was there at the start is gone")
}

/// What a worker keeps from one job to the next.
#[derive(Default)]
pub struct State {
    devices: Vec<ffi::Device>,
    /// Held by a builder or a batch. A GPU's context is slow to make, and a compiler's start-up work goes with the last one.
    session: Option<execute::Session>,
    compiler: compile::Compiler,
}

impl State {
    /// Returns nothing once the worker is to end.
    pub fn perform(&mut self, job: Job, channel: &Channel) -> Option<Outcome> {
        let result = match job {
            Job::Probe { library } => health::probe(library.as_deref(), channel),
            Job::Together { members, turns } => health::together(&members, &turns, channel),
            Job::Ordinary { directory, expected, script } => {
                health::ordinary(&directory, &expected, &script, channel)
            }
            Job::Run { device, script, seed, resume_after } => {
                self.run(device, &script, seed, &resume_after, channel)
            }
            Job::Hold { device } => self.session(device, channel).map(|_| Outcome::pass()),
            Job::Build { device, build } => self.build(device, &build, channel),
            Job::Compile { reach, unit } => self.compiler.build(&reach, &unit, channel),
            Job::ListOffline { property } => compile::list_offline_devices(property, channel),
            Job::FindLibrary(name) => Ok(compile::find_library(&name, channel)),
            Job::Command { arguments, directory, stdout } => {
                command(&arguments, directory, stdout, channel)
            }
            Job::Quit => {
                channel.enter(Stage::Teardown, "the exit of the process");
                return None;
            }
        };
        Some(result.unwrap_or_else(|failure| *failure))
    }

    fn device(&mut self, index: usize, channel: &Channel) -> Result<&ffi::Device, Failure> {
        if self.devices.is_empty() {
            self.devices = compile::devices(channel)?;
        }
        self.devices.get(index).ok_or_else(device_is_gone)
    }

    fn run(
        &mut self,
        device: usize,
        script: &Script,
        seed: u64,
        resume_after: &[usize],
        channel: &Channel,
    ) -> Result<Outcome, Failure> {
        let (scratch, events) = (std::env::temp_dir(), |event| channel.event(event));
        let outcome = match &self.session {
            Some(held) => held.run(script, seed, resume_after, &scratch, &events),
            None => execute::Session::open(self.device(device, channel)?, &events)?.run(
                script,
                seed,
                resume_after,
                &scratch,
                &events,
            ),
        };
        Ok(execute::unless_a_release_failed(outcome))
    }

    fn session(&mut self, device: usize, channel: &Channel) -> Result<&execute::Session, Failure> {
        let session = match self.session.take() {
            Some(session) => session,
            None => execute::Session::open(self.device(device, channel)?, &|event| {
                channel.event(event)
            })?,
        };
        Ok(self.session.insert(session))
    }

    fn build(
        &mut self,
        device: usize,
        build: &Build,
        channel: &Channel,
    ) -> Result<Outcome, Failure> {
        let session = self.session(device, channel)?;
        channel.enter(Stage::Build, "");
        let log = session.prebuild(build).map_err(|error| error.outcome(Stage::Build))?;
        channel.event(Event::Built {
            program: String::new(),
            options: build.options.clone(),
            digest: build.clone().digest(),
            log,
            ok: true,
        });
        Ok(Outcome::pass())
    }
}

/// Passes once the program has exited, with any status: that is for the parent to judge.
fn command(
    arguments: &[String],
    directory: Option<PathBuf>,
    stdout: Option<PathBuf>,
    channel: &Channel,
) -> Result<Outcome, Failure> {
    let (program, arguments) =
        arguments.split_first().ok_or_else(|| failure(Stage::Command, "no program"))?;
    channel.enter(Stage::Command, program);
    let mut command = duct::cmd(program, arguments).unchecked();
    if let Some(directory) = directory {
        command = command.dir(directory);
    }
    let cannot_start = |error| {
        failure(Stage::Command, format!("cannot start {program}: {}", plain(&error)))
            .because(Reason::CannotStart)
    };
    let status = match stdout {
        Some(copy) => run_copying_stdout(&command, &copy),
        None => command.run().map(|output| output.status),
    };
    let status = status.map_err(cannot_start)?;
    if let Some(signal) = status.signal() {
        return Ok(killed_by(signal, Stage::Command, program));
    }
    channel.found(Discovery::Status(status.code().unwrap_or(-1)));
    Ok(Outcome::pass())
}

fn run_copying_stdout(command: &duct::Expression, copy: &Path) -> io::Result<ExitStatus> {
    let (mut file, mut room) = (std::fs::File::create(copy)?, MOST_RESULT_BYTES as usize);
    let (mut reader, mut chunk) = (command.reader()?, [0; 1 << 16]);
    while let count @ 1.. = reader.read(&mut chunk)? {
        io::stdout().write_all(&chunk[..count]).and_then(|()| io::stdout().flush())?;
        file.write_all(&chunk[..count.min(room)])?;
        room = room.saturating_sub(count);
    }
    let output = reader.try_wait()?.ok_or_else(|| io::Error::other("it gave no exit status"))?;
    Ok(output.status)
}
