//! Starts workers, each with the environment meant for it.

use super::{Stop, Transcript, Worker};
use crate::input::plain;
use crate::record::{Device, Outcome, OutcomeKind, Stage};
use crate::worker::{Job, WORKER_ARGUMENT};
use rustix::fs::{statvfs, StatVfsMountFlags};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};
use tempfile::TempDir;

/// What sets one worker's surroundings apart from another's.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// A directory from [`Launcher::vendors`]: the only ICDs that the worker sees.
    pub vendors: PathBuf,
    pub variables: BTreeMap<String, String>,
    /// A command to run the worker under.
    pub wrapper: Vec<String>,
    /// The user's variables that the worker must not see.
    pub unset: Vec<String>,
    /// Output that fails a case, such as a race detector's report.
    pub fails_on: Option<regex::Regex>,
    pub slowdown: Option<std::num::NonZeroU16>,
}

impl Setting {
    /// A deadline that was meant for a plain device.
    pub fn stretch(&self, limit: Duration) -> Duration {
        limit * self.slowdown.map_or(1, |factor| factor.get().into())
    }

    /// Fails a process for what it printed. That comes before a wrong result, which it explains.
    pub fn review(&self, transcript: &mut Transcript) {
        let found = self.fails_on.as_ref().and_then(|regex| regex.find(&transcript.output));
        let Some(found) = found else { return };
        if matches!(transcript.outcome.kind, OutcomeKind::Pass | OutcomeKind::Fail) {
            let report =
                transcript.output[found.start()..].lines().take_while(|line| !line.is_empty());
            let report: Vec<&str> =
                report.take(16).map(str::trim).filter(|l| !l.is_empty()).collect();
            transcript.outcome = Outcome::fail(Stage::Launch, report.join("\n"));
        }
    }
}

/// A device to run cases on.
#[derive(Clone, Debug)]
pub struct Target {
    pub device: Device,
    pub setting: Setting,
    /// Its place among all the devices of its ICD.
    pub index: usize,
    /// The index of its platform, and its index there.
    pub address: (usize, usize),
    /// Whether compiling in one process speeds up the same build in another.
    pub shares_builds: bool,
    /// Why its cases cannot run.
    pub blocked: Option<String>,
}

/// Where a driver keeps what it compiled.
#[derive(Clone, Copy)]
pub enum Cache<'a> {
    /// An empty one, for this worker alone.
    Cold,
    Shared(&'a Path),
}

pub struct Launcher {
    program: PathBuf,
    scratch: TempDir,
    cache_variables: Vec<String>,
    pub stop: Stop,
    /// What the user should know about the choice of scratch directory.
    pub notes: Vec<String>,
}

impl Launcher {
    /// `spare` is a directory for scratch files where the usual ones will not do.
    pub fn new(
        cache_variables: Vec<String>,
        stop: Stop,
        spare: Option<&Path>,
    ) -> Result<Self, String> {
        // Without /proc, as in a bare chroot, only the command line names this program.
        let program = env::current_exe().or_else(|error| {
            let named = PathBuf::from(env::args_os().next().ok_or(error)?);
            if named.components().count() > 1 {
                std::path::absolute(named)
            } else {
                Ok(named)
            }
        });
        let program =
            program.map_err(|error| format!("cannot find clvet's own program: {error}"))?;
        let usual = [env::temp_dir(), "/tmp".into(), "/var/tmp".into(), "/dev/shm".into()];
        let mut notes = Vec::new();
        for parent in usual.iter().map(PathBuf::as_path).chain(spare) {
            match executable_directory(parent) {
                Ok(scratch) => return Ok(Self { program, scratch, cache_variables, stop, notes }),
                Err(why) => {
                    notes.push(format!("{} cannot hold scratch files: {why}", parent.display()))
                }
            }
            notes.dedup();
        }
        Err(format!("{}; set TMPDIR to a directory that can", notes.join("; ")))
    }

    /// A new directory that lasts as long as the run.
    pub fn directory(&self, prefix: &str) -> io::Result<PathBuf> {
        Ok(tempfile::Builder::new().prefix(prefix).tempdir_in(&self.scratch)?.keep())
    }

    /// Makes a cache that outlasts the run, if a driver could use it.
    pub fn check_cache(&self, cache: &Path) -> Result<PathBuf, String> {
        fs::create_dir_all(cache).map_err(|error| plain(&error))?;
        executable_directory(cache)?;
        std::path::absolute(cache).map_err(|error| plain(&error))
    }

    /// For a launcher that is never dropped.
    pub fn remove_scratch(&self) {
        fs::remove_dir_all(&self.scratch).ok();
    }

    /// A directory that registers these libraries with a loader, and nothing else.
    pub fn vendors(&self, libraries: &[&str]) -> io::Result<PathBuf> {
        let directory = self.directory("vendors-")?;
        for (index, library) in libraries.iter().enumerate() {
            fs::write(directory.join(format!("{index:02}.icd")), format!("{library}\n"))?;
        }
        Ok(directory)
    }

    /// The error is the transcript of a worker that could not start.
    pub fn start(&self, setting: &Setting, cache: Cache) -> Result<Worker<'_>, Box<Transcript>> {
        self.try_start(setting, cache).map_err(|error| {
            let what = setting.wrapper.first().map_or("a worker", String::as_str);
            Box::new(Transcript::of_fault(format!("cannot start {what}: {}", plain(&error))))
        })
    }

    /// One job in a fresh process.
    pub fn once(&self, setting: &Setting, cache: Cache, job: &Job, limit: Duration) -> Transcript {
        match self.start(setting, cache) {
            Ok(mut worker) => worker.perform_last(job, limit),
            Err(transcript) => *transcript,
        }
    }

    fn try_start(&self, setting: &Setting, cache: Cache) -> io::Result<Worker<'_>> {
        let scratch = tempfile::Builder::new().prefix("worker-").tempdir_in(&self.scratch)?;
        let cache = match cache {
            Cache::Cold => scratch.path().join("cache"),
            Cache::Shared(directory) => directory.into(),
        };
        fs::create_dir_all(&cache)?;
        let mut variables: BTreeMap<OsString, OsString> = env::vars_os().collect();
        let unset = setting.unset.iter().map(String::as_str);
        for name in unset.chain(["OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"]) {
            variables.remove(&OsString::from(name));
        }
        // The CUDA toolkit's loader needs the final slash.
        variables.insert("OCL_ICD_VENDORS".into(), setting.vendors.join("").into());
        variables.insert("TMPDIR".into(), scratch.path().into());
        variables
            .extend(self.cache_variables.iter().map(|name| (name.into(), cache.clone().into())));
        variables.extend(setting.variables.iter().map(|(name, value)| (name.into(), value.into())));
        for name in ["LD_LIBRARY_PATH", "PATH", "PYTHONPATH"] {
            variables.entry(name.into()).and_modify(|paths| *paths = absolute_paths(paths));
        }

        let mut words: Vec<OsString> = setting.wrapper.iter().map(OsString::from).collect();
        words.extend([self.program.clone().into(), WORKER_ARGUMENT.into()]);
        let command = duct::cmd(&words[0], &words[1..]).dir(scratch.path()).full_env(variables);
        Worker::start(&command, scratch, &self.stop)
    }
}

/// Workers run in their scratch directories, where a relative path would mean something else.
fn absolute_paths(paths: &OsString) -> OsString {
    let absolute = env::split_paths(paths).map(|path| std::path::absolute(&path).unwrap_or(path));
    env::join_paths(absolute).unwrap_or_else(|_| paths.clone())
}

/// CPU drivers load compiled kernels from their cache, so it must allow execution.
fn executable_directory(parent: &Path) -> Result<TempDir, String> {
    let parent = std::path::absolute(parent).map_err(|error| plain(&error))?;
    match statvfs(&parent) {
        Ok(mount) if mount.f_flag.contains(StatVfsMountFlags::NOEXEC) => {
            Err("it is mounted noexec".into())
        }
        // A file system that states no size has no blocks at all.
        Ok(mount)
            if mount.f_blocks > 0 && mount.f_bavail.saturating_mul(mount.f_frsize) < 16 << 20 =>
        {
            Err("it is full".into())
        }
        _ => tempfile::Builder::new()
            .prefix("clvet-")
            .tempdir_in(parent)
            .map_err(|e| e.kind().to_string()),
    }
}
