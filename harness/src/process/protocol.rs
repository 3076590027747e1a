//! What a parent and its worker say to each other: one JSON value a line, over a socket that the
//! worker gets as its stdin. Drivers write to stdout and stderr, so those cannot carry it.

use crate::record::{DeviceInfo, Loader, Outcome, PlatformInfo};
use crate::script::{from_json, Build, Event, Script, Unit};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The first argument that makes this program a worker.
pub const WORKER_ARGUMENT: &str = "__clvet-worker";

/// Of the results that an outside program prints or writes.
pub const MOST_RESULT_BYTES: u64 = 64 << 20;

/// Each job but `Quit` is answered by messages that end in [`Message::Done`].
#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Loads the loader and this ICD's library, and lists the devices.
    Probe { library: Option<String> },
    /// Loads several ICDs, and has each run every script in turn.
    Together {
        members: Vec<Member>,
        #[serde(deserialize_with = "from_json")]
        turns: Vec<Script>,
    },
    /// Does as any program does that is started in `directory`: runs the script on the first device
    /// that the loader shows. Each of `expected` must be there too, and run it.
    Ordinary {
        directory: PathBuf,
        expected: Vec<Member>,
        #[serde(deserialize_with = "from_json")]
        script: Box<Script>,
    },
    /// `device` counts across the visible platforms.
    Run {
        device: usize,
        #[serde(deserialize_with = "from_json")]
        script: Box<Script>,
        seed: u64,
        /// The block at which an earlier process ended; else empty.
        #[serde(default)]
        resume_after: Vec<usize>,
    },
    /// Keeps a context open until the exit, and with it the compiler that later jobs use.
    Hold { device: usize },
    /// Compiles into the driver's cache.
    Build { device: usize, build: Build },
    /// Builds for the sake of the outcome, and launches nothing.
    Compile {
        reach: Reach,
        #[serde(deserialize_with = "from_json")]
        unit: Unit,
    },
    /// Lists the devices of a context that has this property.
    ListOffline { property: u32 },
    /// Loads a library, and skips where it cannot.
    FindLibrary(String),
    Command {
        arguments: Vec<String>,
        directory: Option<PathBuf>,
        /// A file that gets a copy of its stdout, up to [`MOST_RESULT_BYTES`].
        stdout: Option<PathBuf>,
    },
    /// Returns from `main`, which runs the drivers' exit handlers.
    Quit,
}

impl Job {
    /// A script from its start.
    pub fn run(device: usize, script: &Script, seed: u64) -> Self {
        Self::Run { device, script: Box::new(script.clone()), seed, resume_after: Vec::new() }
    }
}

/// How a worker gets at a compiler.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reach {
    /// It counts across the visible platforms.
    Device(usize),
    /// The device of this name in a context that has this property.
    Offline { property: u32, name: String },
    /// A program that builds the file `{source}` with `{options}`.
    Command(Vec<String>),
}

/// An ICD that is loaded beside others.
#[derive(Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub library: String,
    /// That of its first device, when it was alone.
    pub platform: Option<PlatformInfo>,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    Event(Event),
    Found(Discovery),
    /// A panic: the fault is clvet's own.
    Fault(String),
    Done(Box<Outcome>),
}

/// What a job learnt, besides its outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Discovery {
    Loader(Loader),
    /// Where the ICD's library was found.
    Library(PathBuf),
    Platform(PlatformInfo, Vec<DeviceInfo>),
    /// Where the loader shows no platform: how many the ICD itself has, or the name of its error.
    OwnPlatforms(Result<u32, String>),
    /// The shared libraries of LLVM that the process holds.
    Llvm(Vec<String>),
    /// A command's exit status.
    Status(i32),
}
