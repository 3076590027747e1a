//! Takes jobs from the parent, and answers them.

mod channel;
mod compile;
mod health;
mod jobs;

use crate::process::protocol::{Discovery, Job, Member, Message, WORKER_ARGUMENT};
use channel::Channel;
use rustix::process::{self, Resource, Rlimit};
use std::process::ExitCode;

/// Serves the parent's jobs, if this process was started to do so.
pub fn serve_if_asked() -> Option<ExitCode> {
    if std::env::args_os().nth(1)? != WORKER_ARGUMENT {
        return None;
    }
    let Ok((channel, jobs)) = Channel::open() else {
        eprintln!("clvet: {WORKER_ARGUMENT} is for clvet's own use");
        return Some(crate::base::Exit::BadUsage.into());
    };
    // A core of a process that holds LLVM takes seconds to write, into a folder that then goes.
    let no_cores = Rlimit { current: Some(0), ..process::getrlimit(Resource::Core) };
    process::setrlimit(Resource::Core, no_cores).ok();
    if let Ok(scratch) = std::env::current_dir() {
        super::ffi::leave_frames_in(scratch.join(crate::process::backtrace::FRAMES_FILE));
    }
    // Lets a debugger that the parent starts look into a hang, where Yama would forbid it.
    if let Some(parent) = process::getppid() {
        process::set_ptracer(process::PTracer::ProcessID(parent)).ok();
    }
    let reporter = channel.clone();
    std::panic::set_hook(Box::new(move |panic| reporter.send(&Message::Fault(panic.to_string()))));

    let mut state = jobs::State::default();
    for job in jobs {
        let Some(outcome) = state.perform(job, &channel) else { break };
        channel.send(&Message::Done(Box::new(outcome)));
    }
    Some(ExitCode::SUCCESS)
}
