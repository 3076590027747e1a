//! Runs candidates on one device.

use crate::base::lines::{self, pattern};
use crate::base::sync::lock;
use crate::capture;
use crate::external::DeviceAccess;
use crate::process::protocol::Job;
use crate::process::{Cache, Launcher, TestDevice, Transcript, Worker};
use crate::record::{DeviceLabel, Frame, Outcome, OutcomeKind, Stage};
use crate::script::{seen, Script};
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;
use tempfile::TempDir;

/// A compiler and its cache grow with every program, so both are replaced after this many.
const RUNS_OF_A_STATION: usize = 200;

pub struct Rig<'a> {
    pub launcher: &'a Launcher,
    pub target: TestDevice,
    seed: u64,
    pub limit: Duration,
    /// What the case last took.
    pub seconds: f64,
    /// Where these are given, a warning of any other kind fails the build.
    pub warnings: Option<HashSet<String>>,
    idle: Mutex<Vec<Station<'a>>>,
}

/// A process that runs one candidate after another, since starting a driver costs more than most.
struct Station<'a> {
    worker: Option<Worker<'a>>,
    cache: TempDir,
    runs: usize,
}

impl<'a> Rig<'a> {
    pub fn new(launcher: &'a Launcher, target: TestDevice, seed: u64, limit: Duration) -> Self {
        Self { launcher, target, seed, limit, seconds: 0.0, warnings: None, idle: Mutex::default() }
    }

    pub fn label(&self) -> &DeviceLabel {
        &self.target.device.label
    }

    /// Sets a deadline for candidates by what the case took, since many edits make a loop endless.
    pub fn has_taken(&mut self, seconds: f64) {
        const LEAST: Duration = Duration::from_secs(3);
        self.seconds = seconds;
        self.limit = Duration::from_secs((5.0 * seconds).ceil() as u64).max(LEAST).min(self.limit);
    }

    /// In a process of its own, from a cold cache.
    pub fn cold(&self, script: &Script) -> Transcript {
        self.station().map_or_else(|fault| *fault, |new| self.alone(script, new.cache.path()))
    }

    /// In a shared process.
    pub fn quickly(&self, script: &Script) -> Transcript {
        self.confirmed(script, |_| false)
    }

    /// In a shared process, and again in one of its own if that result `matters`.
    pub fn confirmed(&self, script: &Script, matters: impl Fn(&Transcript) -> bool) -> Transcript {
        let idle = lock(&self.idle).pop();
        let mut station = match idle.map_or_else(|| self.station(), Ok) {
            Ok(station) => station,
            Err(fault) => return *fault,
        };
        let mut transcript = self.shared(&mut station, script).unwrap_or_else(|fault| *fault);
        if matters(&transcript) {
            transcript = self.alone(script, station.cache.path());
        }
        station.runs += 1;
        lock(&self.idle).extend(Some(station).filter(|it| it.runs < RUNS_OF_A_STATION));
        transcript
    }

    /// What the script's expressions read, by their lines. A run tells only the digest of a large
    /// read, so the worker is recorded.
    pub fn reads(&self, script: &Script) -> Option<HashMap<u32, Vec<u8>>> {
        let (Self { launcher, target, limit, .. }, cache) = (self, self.station().ok()?.cache);
        let job = Job::run(target.index, script, self.seed);
        let device = DeviceAccess { launcher, target, cache: cache.path(), limit: 2 * *limit };
        let run = |it: DeviceAccess| {
            launcher.once(&it.target.setting, Cache::Shared(it.cache), &job, it.limit)
        };
        let (transcript, reads) = capture::with_reads(device, run).ok()?;
        let reads: HashMap<_, _> = reads.into_iter().map(|it| (seen::digest(&it), it)).collect();
        let whole = |sight: &seen::Sight| {
            let seen::Value::Memory { digest, .. } = sight.value else { return None };
            Some((sight.place.line, sight.value.bytes().or_else(|| reads.get(&digest).cloned())?))
        };
        Some(transcript.seen.sights.iter().filter_map(whole).collect())
    }

    fn station(&self) -> Result<Station<'a>, Box<Transcript>> {
        let cache = self.launcher.scratch.temporary("cache-");
        let cache = cache.map_err(|why| Transcript::of_fault(format!("no cache: {why}")))?;
        Ok(Station { worker: None, cache, runs: 0 })
    }

    fn shared(
        &self,
        station: &mut Station<'a>,
        script: &Script,
    ) -> Result<Transcript, Box<Transcript>> {
        let mut worker = match station.worker.take() {
            Some(worker) => worker,
            None => self.start(station.cache.path())?,
        };
        // Oclgrind would interpret the rest of a kernel that it has already found fault with.
        let is_witness = self.warnings.is_some();
        worker.cancel_at(self.target.setting.fails_on.clone().filter(|_| is_witness));
        let job = Job::run(self.target.index, script, self.seed);
        let transcript = self.reviewed(worker.perform(&job, self.limit), station.cache.path());
        // Oclgrind falls silent after some reports, and a failed call can leave a driver unsound.
        let is_sound = (transcript.outcome.failures())
            .all(|failure| failure.kind == OutcomeKind::BuildError || failure.mismatch.is_some());
        station.worker = Some(worker).filter(|worker| worker.is_alive() && is_sound);
        Ok(transcript)
    }

    fn start(&self, cache: &Path) -> Result<Worker<'a>, Box<Transcript>> {
        let mut worker = self.launcher.start(&self.target.setting, Cache::Shared(cache))?;
        let held = worker.perform(&Job::Hold { device: self.target.index }, self.limit);
        held.passed().then_some(worker).ok_or(held.into())
    }

    fn alone(&self, script: &Script, cache: &Path) -> Transcript {
        let job = Job::run(self.target.index, script, self.seed);
        // Just as `clvet run` would: where a stray write lands depends on the allocator.
        let setting = self.target.setting.for_memory(script.memory());
        let ran = self.launcher.once(&setting, Cache::Shared(cache), &job, self.limit);
        self.reviewed(ran, cache)
    }

    fn reviewed(&self, mut transcript: Transcript, cache: &Path) -> Transcript {
        self.target.setting.review(&mut transcript);
        let known = self.warnings.as_ref();
        if known.is_some_and(|known| !warnings(&transcript).is_subset(known)) {
            let warned = Outcome::new(OutcomeKind::BuildError, Some(Stage::Build), "a new warning");
            let earlier = std::mem::replace(&mut transcript.outcome, warned);
            transcript.outcome.then(earlier);
        }
        // A place in the compiled kernel moves with every edit, so it cannot tell crashes apart.
        let outcome = &mut transcript.outcome;
        let further = outcome.further.iter_mut().flat_map(|failure| &mut failure.backtrace);
        for frame in outcome.backtrace.iter_mut().chain(further).flat_map(|it| &mut it.frames) {
            if frame.library.as_ref().is_some_and(|path| Path::new(path).starts_with(cache)) {
                *frame = Frame::default();
            }
        }
        transcript
    }
}

/// The kinds of warning that its builds drew, without the names that they quote.
pub fn warnings(transcript: &Transcript) -> HashSet<String> {
    let kind = |warning: &String| pattern!("'[^']*'").replace_all(warning, "").into_owned();
    lines::warnings(&transcript.build_log()).iter().map(kind).collect()
}
