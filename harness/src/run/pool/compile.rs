//! `--compile-only`: many programs share a process, each is built once for a device, and a failure
//! is believed only if the program repeats it alone.

use super::{attempts, Attempts, Observer};
use crate::base::sync::{lock, thread_pool};
use crate::base::Result;
use crate::process::{compiled, Cache, Transcript, UnitBuilder};
use crate::record::{Attempt, Outcome, OutcomeKind};
use crate::run::task::Prepared;
use crate::run::{Judge, Task};
use crate::script::{Script, Unit, Units};
use crate::suite::plan::{program_id, ProgramId};
use indexmap::IndexMap;
use std::collections::HashMap;
use std::sync::Mutex;

/// The most cases that share a process. Their results wait for its exit.
const BATCH_SIZE: usize = 50;

/// What became of one program on one device.
#[derive(Clone)]
struct Built {
    transcript: Transcript,
    /// How it failed beside others, where it then built alone.
    in_batch: Option<Attempt>,
}

pub struct CompilePool<'a> {
    judge: Judge<'a>,
    observer: &'a dyn Observer,
    /// By the row of the device.
    built: Mutex<HashMap<(usize, ProgramId), Built>>,
}

fn key(task: &Task, unit: &Unit) -> (usize, ProgramId) {
    (task.row, program_id(&unit.identity()))
}

impl<'a> CompilePool<'a> {
    pub fn run(
        judge: Judge<'a>,
        tasks: &[Task],
        jobs: usize,
        observer: &'a dyn Observer,
    ) -> Result<()> {
        let jobs = jobs.min(tasks.len()).max(1);
        let size = tasks.len().div_ceil(jobs).clamp(1, BATCH_SIZE);
        let of_devices = tasks.chunk_by(|one, other| one.row == other.row);
        let batches = Mutex::new(of_devices.flat_map(|tasks| tasks.chunks(size)));
        let pool = Self { judge, observer, built: Mutex::default() };
        let next = || lock(&batches).next().filter(|_| !pool.is_stopped());
        thread_pool(jobs)?.broadcast(|_| std::iter::from_fn(&next).for_each(|it| pool.batch(it)));
        Ok(())
    }

    fn is_stopped(&self) -> bool {
        self.judge.examined.launcher.stop.is_requested()
    }

    fn batch(&self, tasks: &[Task]) {
        let mut cases = Vec::new();
        for task in tasks {
            match task.prepare() {
                Prepared::Steps(script) => cases.push((task, task.target.units(&script), script)),
                Prepared::Settled(last) => {
                    let result = Attempts { id: task.id.clone(), last: *last, earlier: Vec::new() };
                    self.observer.finished(task, None, vec![result]);
                }
                Prepared::Outside(_) => unreachable!("a case with no program is no task"),
            }
        }
        let mut new = IndexMap::new();
        for (task, units, _) in &cases {
            // What is made from other programs waits to see whether those build.
            for placed in units.placed.iter().filter(|it| it.inputs.is_empty()) {
                new.entry(key(task, &placed.unit)).or_insert((*task, &placed.unit));
            }
        }
        // A cache may lose a log, so a program whose log is checked is built alone, from cold.
        new.retain(|key, (_, unit)| {
            !unit.reads_build_log() && !lock(&self.built).contains_key(key)
        });
        self.together(&Vec::from_iter(new.into_values()));
        for (task, units, script) in cases.iter().take_while(|_| !self.is_stopped()) {
            self.report(task, units, script);
        }
    }

    /// Builds programs of one device, and remembers what became of them.
    fn together(&self, units: &[(&Task, &Unit)]) {
        let Some((first, _)) = units.first() else { return };
        let cache = Cache::Shared(first.cache);
        let mut builder = UnitBuilder::new(&self.judge.examined.launcher, first.target, cache);
        let going = units.iter().take_while(|_| !self.is_stopped());
        let transcripts = Vec::from_iter(going.map(|(task, unit)| builder.build(unit, task.limit)));
        let mut exit = Transcript::from(Outcome::pass());
        builder.quit(first.limit, &mut exit);

        for ((task, unit), shared) in units.iter().zip(transcripts) {
            let failure = [&shared, &exit].into_iter().find(|it| it.outcome.kind.is_failure());
            let built = match failure {
                _ if self.is_stopped() => return,
                Some(failure) if !task.target.builds_by_command() => {
                    // A refusal leaves nothing in the cache. A crash may, and then not come again.
                    let is_refusal = failure.outcome.kind == OutcomeKind::BuildError;
                    let transcript =
                        self.alone(task, unit, if is_refusal { cache } else { Cache::Cold });
                    let in_batch =
                        (!transcript.outcome.kind.is_failure()).then(|| failure.as_attempt(true));
                    Built { transcript, in_batch }
                }
                _ => Built { transcript: shared, in_batch: None },
            };
            lock(&self.built).insert(key(task, unit), built);
        }
    }

    fn alone(&self, task: &Task, unit: &Unit, cache: Cache) -> Transcript {
        let mut builder = UnitBuilder::new(&self.judge.examined.launcher, task.target, cache);
        let mut transcript = builder.build(unit, task.limit);
        builder.quit(task.limit, &mut transcript);
        transcript
    }

    /// What is known of a program, which is built now if nothing is. Its time is told only once.
    fn recall(&self, task: &Task, unit: &Unit) -> Built {
        let key = key(task, unit);
        let known = lock(&self.built).get(&key).cloned();
        let built = known.unwrap_or_else(|| {
            let cache =
                if unit.reads_build_log() { Cache::Cold } else { Cache::Shared(task.cache) };
            Built { transcript: self.alone(task, unit, cache), in_batch: None }
        });
        let mut kept = built.clone();
        kept.transcript.seconds = 0.0;
        lock(&self.built).insert(key, kept);
        built
    }

    fn report(&self, task: &Task, units: &Units, script: &Script) {
        let mut in_batch = None;
        let attempt = |is_first: bool| {
            let mut transcript = compiled(units, |unit| {
                if !is_first {
                    return self.alone(task, unit, Cache::Cold);
                }
                let built = self.recall(task, unit);
                in_batch = in_batch.take().or(built.in_batch);
                built.transcript
            });
            self.judge.review(task, &mut transcript);
            vec![(task.id.clone(), transcript)]
        };
        let wants_retry = |result: &Attempts| self.judge.wants_retry(task, result);
        if let Some(mut results) = attempts::until_settled(Vec::new(), attempt, wants_retry) {
            results[0].earlier.splice(..0, in_batch);
            self.observer.finished(task, Some(script), results);
        }
    }
}
