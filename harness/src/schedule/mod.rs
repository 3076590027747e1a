//! Child processes, and the order in which they run.

mod batch;
mod builder;
mod capacity;
mod capture;
mod history;
mod launcher;
mod pool;
mod process;
mod queue;
mod starvation;
mod stop;
mod task;
mod transcript;

pub use capacity::default_jobs;
pub use capture::Capture;
pub use launcher::{Cache, Launcher, Setting, Target};
pub use pool::{Isolation, Observer, Pool, Referee};
pub use process::Worker;
pub use stop::Stop;
pub use task::{Task, Work};
pub use transcript::{killed_by, Transcript};
