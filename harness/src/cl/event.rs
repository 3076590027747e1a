//! Events and their callbacks.

use crate::util::lock;
use std::ffi::c_void;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::error::Result;
use super::handle::{list, Class, Handle};
use super::Context;

pub struct Event {
    pub handle: Handle,
}

/// What a driver has told a callback.
pub struct Callback {
    /// For each call, the address of the event and its status.
    calls: Mutex<Vec<(usize, i32)>>,
    called: Condvar,
    /// The address of the event that it was set on.
    pub event: usize,
}

impl Event {
    pub(super) fn new(raw: *mut c_void) -> Event {
        Event { handle: Handle::new(Class::Event, raw) }
    }

    /// An event that the host completes.
    pub fn user(context: &Context) -> Result<Event> {
        create!(clCreateUserEvent(context.handle.raw)).map(Event::new)
    }

    pub fn set_status(&self, status: i32) -> Result<()> {
        status!(clSetUserEventStatus(self.handle.raw, status))
    }

    pub fn wait_for(events: &[&Event]) -> Result<()> {
        let events: Vec<_> = events.iter().map(|event| event.handle.raw).collect();
        let (count, events) = list(&events);
        status!(clWaitForEvents(count, events))
    }

    pub fn profiling_info(&self, name: u32) -> Result<Vec<u8>> {
        query!(clGetEventProfilingInfo(self.handle.raw, name))
    }

    /// Asks to be called when the event reaches `status`.
    pub fn on_status(&self, status: i32) -> Result<Arc<Callback>> {
        let callback = Arc::new(Callback {
            calls: Mutex::default(),
            called: Condvar::new(),
            event: self.handle.address(),
        });
        // Never freed: a faulty driver may call late, or twice, and that has to be seen.
        let data = Arc::into_raw(callback.clone()).cast_mut().cast();
        status!(clSetEventCallback(self.handle.raw, status, Some(record_call), data))?;
        Ok(callback)
    }
}

unsafe extern "C" fn record_call(event: *mut c_void, status: i32, data: *mut c_void) {
    // SAFETY: `data` is the pointer that `on_status` gave away.
    if let Some(callback) = unsafe { data.cast::<Callback>().as_ref() } {
        let mut calls = lock(&callback.calls);
        calls.push((event as usize, status));
        callback.called.notify_all();
    }
}

impl Callback {
    /// The calls so far, waiting up to `patience` for the first.
    pub fn calls(&self, patience: Duration) -> Vec<(usize, i32)> {
        let calls = lock(&self.calls);
        let waited = self.called.wait_timeout_while(calls, patience, |calls| calls.is_empty());
        waited.unwrap_or_else(PoisonError::into_inner).0.clone()
    }
}
