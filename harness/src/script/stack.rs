//! Room for recursion that the limits on a suite allow, and one thread's stack does not.

use std::cell::Cell;
use std::{io, panic, ptr, thread};

/// A thread has 2 MiB, and one expression takes under half of that.
const USED_AT_MOST: usize = 512 << 10;

thread_local! {
    /// Where the stack was at the outermost call.
    static START: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Runs `work`: on a new thread if the calls that this one is inside have used much of the stack.
pub fn with_room<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    let outer = START.get();
    let here = ptr::from_ref(&outer).addr();
    if outer.is_some_and(|start| start.abs_diff(here) > USED_AT_MOST) {
        return thread::scope(|scope| {
            let thread = thread::Builder::new().spawn_scoped(scope, work)?;
            Ok(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        });
    }
    START.set(outer.or(Some(here)));
    let result = work();
    START.set(outer);
    Ok(result)
}
