//! Callbacks on events and on memory objects, and what a driver told them.

use crate::base::sync::lock;
use std::ffi::c_void;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::error::Result;
use super::handle::Handle;
use super::{Event, Memory};
use crate::opencl::names::CL_COMPLETE;

/// How many calls there have been, of all callbacks.
static TURNS: Mutex<u64> = Mutex::new(0);

#[derive(Clone, Copy)]
pub struct Call {
    /// The address of the object that the driver named.
    pub object: usize,
    /// A destructor's is `CL_COMPLETE`.
    pub status: i32,
    /// A later call, of any callback, has a greater one.
    pub turn: u64,
}

pub struct Callback {
    calls: Mutex<Vec<Call>>,
    called: Condvar,
    /// The address of the object that it was set on.
    pub object: usize,
}

impl Callback {
    /// With the pointer to give a driver. That is never freed: a faulty driver may call late, or
    /// twice, and that has to be seen.
    fn leaked(handle: &Handle) -> (Arc<Callback>, *mut c_void) {
        let (calls, called) = Default::default();
        let callback = Arc::new(Callback { calls, called, object: handle.address() });
        (callback.clone(), Arc::into_raw(callback).cast_mut().cast())
    }

    /// Asks to be called when `event` reaches `status`.
    pub fn on_status(event: &Event, status: i32) -> Result<Arc<Callback>> {
        let (callback, data) = Callback::leaked(&event.handle);
        status!(clSetEventCallback(event.handle.raw, status, Some(record_call), data))?;
        Ok(callback)
    }

    pub fn on_destruction(memory: &Memory) -> Result<Arc<Callback>> {
        let (callback, data) = Callback::leaked(&memory.handle);
        status!(clSetMemObjectDestructorCallback(memory.handle.raw, Some(record_end), data))?;
        Ok(callback)
    }

    /// The calls so far, waiting up to `patience` for the first.
    pub fn calls(&self, patience: Duration) -> Vec<Call> {
        // In pieces, so that a pause of the whole machine uses up only one.
        const PIECES: u32 = 10;
        let calls = (0..PIECES).fold(lock(&self.calls), |calls, _| {
            let waited =
                self.called.wait_timeout_while(calls, patience / PIECES, |calls| calls.is_empty());
            waited.unwrap_or_else(PoisonError::into_inner).0
        });
        calls.clone()
    }
}

unsafe extern "C" fn record_call(object: *mut c_void, status: i32, data: *mut c_void) {
    // SAFETY: `data` is the pointer that `leaked` gave away.
    if let Some(callback) = unsafe { data.cast::<Callback>().as_ref() } {
        let mut turns = lock(&TURNS);
        *turns += 1;
        lock(&callback.calls).push(Call { object: object as usize, status, turn: *turns });
        callback.called.notify_all();
    }
}

unsafe extern "C" fn record_end(memory: *mut c_void, data: *mut c_void) {
    // SAFETY: as for `record_call`.
    unsafe { record_call(memory, CL_COMPLETE, data) }
}
