//! Starts workers, each with the environment meant for it.

use super::{Scratch, Setting, Stop, Transcript, Worker};
use crate::base::input::plain;
use crate::base::{Error, Result};
use crate::process::protocol::{Job, WORKER_ARGUMENT};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

/// Where a driver keeps what it compiled.
#[derive(Clone, Copy)]
pub enum Cache<'a> {
    /// An empty one, for this worker alone.
    Cold,
    Shared(&'a Path),
}

pub struct Launcher {
    program: PathBuf,
    pub scratch: Scratch,
    cache_variables: Vec<String>,
    pub stop: Stop,
}

impl Launcher {
    pub fn new(cache_variables: Vec<String>, stop: Stop, scratch: Scratch) -> Result<Self> {
        // Without /proc, as in a bare chroot, only the command line names this program.
        let program = env::current_exe().or_else(|error| {
            let named = PathBuf::from(env::args_os().next().ok_or(error)?);
            if named.components().count() > 1 {
                std::path::absolute(named)
            } else {
                Ok(named)
            }
        });
        let program = program.map_err(|error| Error::cannot("find clvet's own program", &error))?;
        Ok(Self { program, scratch, cache_variables, stop })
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
        let scratch = self.scratch.temporary("worker-")?;
        let cache = match cache {
            Cache::Cold => scratch.path().join("cache"),
            Cache::Shared(directory) => directory.into(),
        };
        fs::create_dir_all(&cache)?;
        let mut variables: BTreeMap<OsString, OsString> = env::vars_os().collect();
        for name in &setting.unset {
            variables.remove(&OsString::from(name));
        }
        if !setting.is_ordinary {
            variables.retain(|name, _| name != "OCL_ICD_FILENAMES" && name != "OPENCL_VENDOR_PATH");
            // The CUDA toolkit's loader needs the final slash.
            variables.insert("OCL_ICD_VENDORS".into(), setting.vendors.join("").into());
            variables.insert("TMPDIR".into(), scratch.path().into());
            let caches = self.cache_variables.iter();
            variables.extend(caches.map(|name| (name.into(), cache.clone().into())));
        }
        variables.extend(setting.variables.iter().map(|(name, value)| (name.into(), value.into())));
        for name in ["LD_LIBRARY_PATH", "PATH", "PYTHONPATH", "OPENCL_LAYER_PATH"] {
            variables.entry(name.into()).and_modify(|paths| *paths = absolute(paths, |_| true));
        }
        // A library's bare name is for the dynamic linker to find.
        let is_path = |library: &Path| library.components().count() > 1;
        for name in ["OPENCL_LAYERS", "LD_PRELOAD"] {
            variables.entry(name.into()).and_modify(|paths| *paths = absolute(paths, is_path));
        }

        let mut words: Vec<OsString> = setting.wrapper.iter().map(OsString::from).collect();
        words.extend([self.program.clone().into(), WORKER_ARGUMENT.into()]);
        let command = duct::cmd(&words[0], &words[1..]).dir(scratch.path()).full_env(variables);
        Worker::start(&command, scratch, &self.stop)
    }
}

/// Workers run in their scratch directories, where a relative path would mean something else.
fn absolute(paths: &OsString, is_path: fn(&Path) -> bool) -> OsString {
    let absolute = env::split_paths(paths)
        .map(|path| std::path::absolute(&path).ok().filter(|_| is_path(&path)).unwrap_or(path));
    env::join_paths(absolute).unwrap_or_else(|_| paths.clone())
}
