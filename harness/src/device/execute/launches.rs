//! Follows launches to their end. A driver may accept one, drop it, and say so in its event alone.

use super::executor::Done;
use crate::base::sync::lock;
use crate::device::ffi;
use crate::opencl::names::CL_COMPLETE;
use crate::record::{Outcome, Reason, Stage};
use crate::script::op::{Id, Stop};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};

pub enum Watched {
    Own(Arc<ffi::Event>),
    /// The script's. It goes when the script releases it, since that may be what a case tests.
    Named(Weak<ffi::Event>),
}

/// Those that have not been seen to end, oldest first.
#[derive(Default)]
pub struct Launches {
    unfinished: Mutex<Vec<(Id, Watched)>>,
    has_stopped: AtomicBool,
}

impl Launches {
    pub fn watch(&self, kernel: &Id, event: Watched) {
        if !self.has_stopped.load(SeqCst) {
            lock(&self.unfinished).push((kernel.clone(), event));
        }
    }

    pub fn stop_watching(&self) {
        self.has_stopped.store(true, SeqCst);
        drop(self.take());
    }

    /// Lets go of those that have ended, and fails if one ended in an error. It never waits.
    pub fn judge(&self) -> Done {
        let mut unfinished = Vec::new();
        for (kernel, watched) in self.take() {
            let status = match &watched {
                Watched::Own(event) => event.status()?,
                Watched::Named(event) => {
                    event.upgrade().map_or(Ok(CL_COMPLETE), |event| event.status())?
                }
            };
            // Another thread may have failed a user event meanwhile.
            if self.has_stopped.load(SeqCst) {
                return Ok(());
            } else if status < CL_COMPLETE {
                return Err(failure(&kernel, status).into());
            } else if status > CL_COMPLETE {
                unfinished.push((kernel, watched));
            }
        }
        lock(&self.unfinished).splice(..0, unfinished);
        Ok(())
    }

    /// No driver is called while the list is locked.
    fn take(&self) -> Vec<(Id, Watched)> {
        std::mem::take(&mut *lock(&self.unfinished))
    }
}

/// Failures are grouped by their first line, so the kernel is not named there.
fn failure(kernel: &Id, status: i32) -> Stop {
    let message = format!("a launch was accepted, and its event ended with the error {status}");
    let mut outcome = Outcome::fail(Stage::Launch, message).because(Reason::LaunchFailedLate);
    outcome.add_fact("kernel", &*kernel.name);
    outcome.into()
}
