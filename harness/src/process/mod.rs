//! Child processes: what is said to them, and how they are started and minded.

pub mod backtrace;
mod child;
mod compiling;
mod launcher;
pub mod orphans;
pub mod protocol;
mod scratch;
mod setting;
mod starvation;
mod stop;
mod transcript;

pub use child::Worker;
pub use compiling::{compiled, UnitBuilder};
pub use launcher::{Cache, Launcher};
pub use scratch::{lasting_cache, mount_defect, Scratch};
pub use setting::{Setting, TestDevice};
pub use stop::Stop;
pub use transcript::{killed_by, BuildLog, Transcript};
