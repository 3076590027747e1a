//! Owning wrappers around OpenCL: the only module with `unsafe` or cl3 in it.
//!
//! cl3 gives only constants and types. It calls with Rust's convention, which leaves a 32-bit
//! argument unwidened where C's on s390x needs it widened. Where OpenCL 1.2 has a call for the
//! job, that one is used, so that old loaders work.
#![allow(unsafe_code)]

/// Calls an entry point of the loader and returns what it returns. Leaves the calling function
/// with an error where the loader lacks it.
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let function = $crate::device::ffi::loader::entry_point(stringify!($name), |it| it.$name)?;
        // SAFETY: the wrappers of this module pass only handles and memory that they keep alive.
        unsafe { function($($argument),*) }
    }};
}

/// Calls an entry point that returns a status.
macro_rules! status {
    ($name:ident($($argument:expr),* $(,)?)) => {
        $crate::device::ffi::Error::check(stringify!($name), call!($name($($argument),*)))
    };
}

/// Calls an entry point that returns a pointer, and takes a place for its status last.
macro_rules! create {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let mut code = 0;
        let pointer = call!($name($($argument,)* &mut code));
        $crate::device::ffi::Error::check_pointer(stringify!($name), code, pointer)
    }};
}

/// Calls a `clGet*Info` entry point for the size of its answer, then for the answer.
macro_rules! query {
    ($name:ident($($argument:expr),* $(,)?)) => {
        $crate::device::ffi::handle::sized_answer(|size, value, needed| {
            status!($name($($argument,)* size, value, needed))
        })
    };
}

mod callback;
mod command;
mod context;
mod crash;
mod describe;
mod error;
mod event;
mod handle;
mod host_memory;
mod loader;
mod platform;
mod program;
mod stdout;

pub use callback::Callback;
pub use command::{Command, Queue};
pub use context::{Context, Memory, Sampler};
pub use crash::{leave_frames_in, take_back_abort};
pub use error::Error;
pub use event::Event;
pub use handle::{take_release_failure, text, Handle};
pub use host_memory::HostMemory;
pub use loader::{find_library, loader, open_library, own_platforms};
pub use platform::{platforms, Device, Platform};
pub use program::{Kernel, Program};
pub use stdout::DivertedOutput;
