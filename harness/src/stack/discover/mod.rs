//! What is installed, found without loading any of it.

mod drivers;
mod gpus;
mod hardware;
mod icds;
mod layers;
mod machine;
mod standing;
mod targets;
mod variant;

pub use drivers::{Driver, Drivers, DriversFile};
pub use gpus::{entries, undriven_gpus};
pub use hardware::Absence;
#[cfg(any(test, fuzzing))]
pub use icds::library_in;
pub use icds::{registrations, variable, vendors_in_use, vendors_of, Registration};
pub use layers::layers;
pub use machine::machine;
pub use standing::{Roster, Standing};
pub use targets::{takes, Compiler, TargetGroup, FEATURES_START};
pub use variant::{is_installed, Variant};
