//! Events.

use std::ffi::c_void;

use cl3::event::CL_EVENT_COMMAND_EXECUTION_STATUS;

use super::error::Result;
use super::handle::{list, Class, Handle};
use super::Context;

pub struct Event {
    pub handle: Handle,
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

    /// Negative once its command has failed.
    pub fn status(&self) -> Result<i32> {
        let answer = self.handle.info(CL_EVENT_COMMAND_EXECUTION_STATUS)?;
        Ok(crate::opencl::number(&answer) as i32)
    }

    pub fn wait_for(events: &[&Event]) -> Result<()> {
        let events: Vec<_> = events.iter().map(|event| event.handle.raw).collect();
        let (count, events) = list(&events);
        status!(clWaitForEvents(count, events))
    }

    pub fn profiling_info(&self, name: u32) -> Result<Vec<u8>> {
        query!(clGetEventProfilingInfo(self.handle.raw, name))
    }
}
