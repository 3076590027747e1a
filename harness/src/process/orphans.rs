//! The processes that cases leave behind.
//!
//! The `clvet` program adopts them. As a container's first process it gets them anyway, and must reap them.

use crate::base::sync::lock;
use rustix::process::{self, Pid, Signal, WaitOptions};
use std::collections::HashSet;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};
use std::time::{Duration, Instant};
use std::{fs, io};

/// How long a process may take to die of SIGKILL. One that is stuck in the kernel never does.
const PATIENCE: Duration = Duration::from_millis(500);

/// The children that the program had from the start, such as a server that a script started before its `exec`.
static INHERITED: OnceLock<HashSet<Pid>> = OnceLock::new();
/// The process groups of the workers that are alive.
static WORKERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
/// Shared while a worker starts, so that it is not taken for an orphan before it is in `WORKERS`.
static STARTING: RwLock<()> = RwLock::new(());

/// Only for a program whose children in other process groups are all workers.
pub fn adopt() {
    INHERITED.get_or_init(|| children().collect());
    process::set_child_subreaper(Some(process::getpid())).ok();
}

/// Starts a worker, whose id is that of its process group.
pub(super) fn start_worker<T>(
    start: impl FnOnce() -> io::Result<(T, Pid)>,
) -> io::Result<(T, Pid)> {
    let _starting = STARTING.read().unwrap_or_else(PoisonError::into_inner);
    start().inspect(|(_, pid)| lock(&WORKERS).push(*pid))
}

/// Reaps what is left of the group of a worker that has been killed and reaped itself.
pub(super) fn end_worker(group: Pid) {
    until_none_is_left(|| match process::waitpgid(group, WaitOptions::NOHANG) {
        Ok(Some(_)) => Left::MoreToReap,
        Ok(None) => Left::SomeStillDying,
        Err(_) => Left::Nothing,
    });
    lock(&WORKERS).retain(|worker| *worker != group);
}

/// A test that waits for its daemon to go would otherwise see a zombie for ever.
pub(super) fn reap() {
    for_each(|orphan| _ = process::waitpid(Some(orphan), WaitOptions::NOHANG));
}

/// Kills those that left their worker's group, and then their children in turn.
pub(super) fn kill() {
    until_none_is_left(|| {
        let mut left = Left::Nothing;
        for_each(|orphan| {
            if !group_of(orphan).is_some_and(|group| lock(&WORKERS).contains(&group)) {
                process::kill_process(orphan, Signal::KILL).ok();
                process::waitpid(Some(orphan), WaitOptions::NOHANG).ok();
                left = Left::SomeStillDying;
            }
        });
        left
    });
}

enum Left {
    MoreToReap,
    SomeStillDying,
    Nothing,
}

fn until_none_is_left(mut step: impl FnMut() -> Left) {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        match step() {
            Left::MoreToReap => {}
            Left::SomeStillDying => std::thread::sleep(Duration::from_millis(1)),
            Left::Nothing => return,
        }
    }
}

fn for_each(act: impl FnMut(Pid)) {
    let Some(inherited) = INHERITED.get() else { return };
    let _none_starting = STARTING.write().unwrap_or_else(PoisonError::into_inner);
    // Tools such as dpkg run in our own group, and their callers wait for them.
    let own_group = group_of(process::getpid());
    let is_foreign = |child: &Pid| group_of(*child) != own_group;
    let is_orphan = |child: &Pid| !inherited.contains(child) && !lock(&WORKERS).contains(child);
    children().filter(is_foreign).filter(is_orphan).for_each(act);
}

/// The kernel hands orphans to a process's first thread.
fn children() -> impl Iterator<Item = Pid> {
    let listed = fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id()));
    let listed = listed.unwrap_or_default();
    let pids = listed.split_whitespace().filter_map(|word| Pid::from_raw(word.parse().ok()?));
    Vec::from_iter(pids).into_iter()
}

/// None for a group that lies outside the container, which rustix's `getpgid` does not allow for.
fn group_of(process: Pid) -> Option<Pid> {
    let stat = fs::read_to_string(format!("/proc/{}/stat", process.as_raw_pid())).ok()?;
    Pid::from_raw(stat.rsplit_once(')')?.1.split_whitespace().nth(2)?.parse().ok()?)
}
