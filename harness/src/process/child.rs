//! The parent's side of one worker process.

use super::starvation::Starvation;
use super::transcript::{End, Transcript};
use super::{backtrace, orphans, Stop};
use crate::base::excerpt::StreamEnds;
use crate::process::protocol::Job;
use regex::Regex;
use rustix::event::{poll, PollFd, PollFlags, Timespec};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::time::{Duration, Instant};
use tempfile::TempDir;

const OUTPUT_BYTES: usize = 1 << 20;
/// How often a quiet worker is looked at. Its exit closes the socket, which wakes us at once.
const TICK: Duration = Duration::from_millis(50);
const STARVATION_SAMPLE: Duration = Duration::from_millis(250);
/// So long between two samples, clvet or the whole machine was paused. That is not the worker's time.
const SUSPENSION: Duration = Duration::from_secs(1);
/// From SIGTERM to SIGKILL, and again from SIGKILL to giving up on a process stuck in the kernel.
const GRACE: Duration = Duration::from_millis(500);
/// However starved a worker is, it ends within this many times its deadline.
const MOST_EXTENSION: u32 = 20;

/// A child in a process group of its own. Dropping it kills the group.
pub struct Worker<'a> {
    handle: duct::Handle,
    pid: Pid,
    socket: UnixStream,
    socket_is_open: bool,
    pipe: Option<File>,
    unsent: Vec<u8>,
    unread: Vec<u8>,
    output: StreamEnds,
    starvation: Starvation,
    is_alive: bool,
    /// Output that starts the deadline anew, and whether it has come since the last look.
    marker: Option<(&'static str, bool)>,
    /// Output that cancels the job, and whether it has come.
    last_word: Option<(Regex, bool)>,
    stop: &'a Stop,
    /// Its working and temporary directory, which goes with it.
    scratch: TempDir,
}

impl<'a> Worker<'a> {
    pub(super) fn start(
        command: &duct::Expression,
        scratch: TempDir,
        stop: &'a Stop,
    ) -> io::Result<Self> {
        let (socket, their_socket) = UnixStream::pair()?;
        let (pipe, their_pipe) = rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?;
        socket.set_nonblocking(true)?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        let command = command
            .stderr_to_stdout()
            .stdout_file(their_pipe)
            .stdin_file(their_socket)
            .before_spawn(|command| {
                command.process_group(0);
                Ok(())
            })
            .unchecked();
        let (handle, pid) = orphans::start_worker(move || {
            let handle = command.start()?;
            let pid = handle.pids().first().and_then(|&pid| Pid::from_raw(pid as i32));
            Ok((handle, pid.ok_or_else(|| io::Error::other("the child has no process id"))?))
        })?;
        Ok(Self {
            pid,
            handle,
            socket,
            socket_is_open: true,
            pipe: Some(pipe.into()),
            unsent: Vec::new(),
            unread: Vec::new(),
            output: StreamEnds::new(OUTPUT_BYTES),
            starvation: Starvation::default(),
            is_alive: true,
            marker: None,
            last_word: None,
            stop,
            scratch,
        })
    }

    pub fn is_alive(&self) -> bool {
        self.is_alive
    }

    /// Gives a job its whole deadline again each time that it prints this, as before each of its tests.
    pub fn restart_deadline_at(&mut self, marker: Option<&'static str>) {
        self.marker = marker.map(|marker| (marker, false));
    }

    /// Cancels a job that prints this, where the rest of its work would tell nothing more.
    pub fn cancel_at(&mut self, output: Option<Regex>) {
        self.last_word = output.map(|output| (output, false));
    }

    /// Has the worker do a job, and leaves it waiting for the next unless it died or hung.
    pub fn perform(&mut self, job: &Job, limit: Duration) -> Transcript {
        let mut transcript = Transcript::unanswered();
        self.converse(job, limit, &mut transcript);
        transcript
    }

    /// Has the worker exit. If it does not do so cleanly, that becomes the transcript's outcome.
    pub fn quit(&mut self, limit: Duration, transcript: &mut Transcript) {
        if self.is_alive {
            self.converse(&Job::Quit, limit, transcript);
        }
    }

    /// One job and the exit after it.
    pub fn perform_last(&mut self, job: &Job, limit: Duration) -> Transcript {
        let mut transcript = self.perform(job, limit);
        self.quit(limit, &mut transcript);
        transcript
    }

    fn converse(&mut self, job: &Job, limit: Duration, transcript: &mut Transcript) {
        let started = Instant::now();
        let end = self
            .exchange(job, limit, transcript)
            .unwrap_or_else(|e| Some(End::Fault(e.to_string())));
        let threads = match end {
            Some(End::TimedOut(_)) => backtrace::of_hang(self.pid.as_raw_pid() as u32),
            Some(End::Exited(status)) if !status.success() => {
                backtrace::of_crash(self.scratch.path())
            }
            _ => Vec::new(),
        };
        if let Some(End::TimedOut(_) | End::Cancelled) = end {
            self.signal_and_wait(Signal::TERM);
        }
        if end.is_some() {
            self.kill();
        }
        self.read_output();
        transcript.output += &self.output.take();
        transcript.seconds += started.elapsed().as_secs_f64();
        match end {
            Some(End::Exited(status)) if status.success() && matches!(job, Job::Quit) => {}
            Some(end) => transcript.end(end, threads),
            None => {}
        }
    }

    /// Sends a job and listens until it is answered, or else says how the worker ended.
    fn exchange(
        &mut self,
        job: &Job,
        limit: Duration,
        transcript: &mut Transcript,
    ) -> io::Result<Option<End>> {
        serde_json::to_writer(&mut self.unsent, job)?;
        self.unsent.push(b'\n');
        let mut started = Instant::now();
        let (mut sampled, mut allowed) = (started, limit);
        let mut nap = Duration::from_micros(100);
        loop {
            // Asked first, so that all it said before its exit is read below.
            let has_exited = self.has_exited();
            self.write_socket();
            self.read_output();
            if self.read_socket(transcript)? {
                return Ok(None);
            }
            if has_exited {
                self.kill();
                return Ok(Some(End::Exited(self.handle.wait()?.status)));
            }
            if self.stop.is_requested() || matches!(self.last_word, Some((_, true))) {
                return Ok(Some(End::Cancelled));
            }
            if self.marker.as_mut().is_some_and(|(_, has_come)| std::mem::take(has_come)) {
                (started, allowed) = (Instant::now(), limit);
            }
            let since_sample = sampled.elapsed();
            if since_sample >= STARVATION_SAMPLE {
                let starved = self.starvation.sample(self.pid.as_raw_pid() as u32);
                if since_sample > SUSPENSION {
                    started = (started + since_sample).min(Instant::now());
                    transcript.starved += since_sample;
                } else {
                    allowed += starved.min(since_sample);
                    transcript.starved += starved.min(since_sample);
                }
                orphans::reap();
                sampled = Instant::now();
                if started.elapsed() > allowed.min(limit * MOST_EXTENSION) {
                    return Ok(Some(End::TimedOut(limit)));
                }
            }
            // Once the socket has closed, the exit is only moments away.
            nap = if self.socket_is_open { nap } else { (nap * 2).min(TICK) };
            self.wait_for_activity(if self.socket_is_open { TICK } else { nap });
        }
    }

    fn wait_for_activity(&self, most: Duration) {
        let writing = if self.unsent.is_empty() { PollFlags::empty() } else { PollFlags::OUT };
        let socket =
            self.socket_is_open.then(|| PollFd::new(&self.socket, PollFlags::IN | writing));
        let pipe = self.pipe.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let mut watched: Vec<PollFd> = socket.into_iter().chain(pipe).collect();
        // An interrupted wait is only a short one.
        poll(&mut watched, Timespec::try_from(most).ok().as_ref()).ok();
    }

    fn write_socket(&mut self) {
        if !self.unsent.is_empty() {
            match self.socket.write(&self.unsent) {
                Ok(count) => drop(self.unsent.drain(..count)),
                Err(error) if is_transient(&error) => {}
                // It has died, and its exit status will tell how.
                Err(_) => self.unsent.clear(),
            }
        }
    }

    /// Returns whether the job was answered.
    fn read_socket(&mut self, transcript: &mut Transcript) -> io::Result<bool> {
        let searched = self.unread.len();
        if self.socket_is_open {
            let result = self.socket.read_to_end(&mut self.unread);
            self.socket_is_open = result.is_err_and(|error| is_transient(&error));
        }
        let Some(last) = self.unread[searched..].iter().rposition(|&byte| byte == b'\n') else {
            return Ok(false);
        };
        let mut answered = false;
        for line in self.unread[..searched + last].split(|&byte| byte == b'\n') {
            answered |= transcript.hear(serde_json::from_slice(line)?);
        }
        self.unread.drain(..=searched + last);
        Ok(answered)
    }

    /// Reads a bounded amount, so that a flood cannot hold off the deadline. Never waits for the
    /// pipe to close: a grandchild may hold it.
    fn read_output(&mut self) {
        let mut chunk = [0; 1 << 16];
        for _ in 0..32 {
            match self.pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
                Some(Ok(count @ 1..)) => {
                    self.output.push(&chunk[..count]);
                    if let Some((marker, has_come)) = &mut self.marker {
                        *has_come |= String::from_utf8_lossy(&chunk[..count]).contains(*marker);
                    }
                    if let Some((output, has_come)) = &mut self.last_word {
                        *has_come |= output.is_match(&String::from_utf8_lossy(&chunk[..count]));
                    }
                }
                Some(Err(error)) if is_transient(&error) => return,
                _ => return self.pipe = None,
            }
        }
    }

    /// Leaves the child unreaped, so that its id still names its group and no other.
    fn has_exited(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(process::waitid(WaitId::Pid(self.pid), options), Ok(None))
    }

    fn signal_and_wait(&self, signal: Signal) {
        process::kill_process_group(self.pid, signal).ok();
        let started = Instant::now();
        while !self.has_exited() && started.elapsed() < GRACE {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn kill(&mut self) {
        if std::mem::take(&mut self.is_alive) {
            self.signal_and_wait(Signal::KILL);
            self.handle.try_wait().ok();
            orphans::end_worker(self.pid);
        }
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.kill();
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
