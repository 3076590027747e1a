//! What is installed, found without loading any of it.

mod drivers;
mod hardware;
mod icds;
mod machine;
mod variant;

pub use drivers::{Driver, Drivers, DriversFile};
pub use hardware::Absence;
#[cfg(any(test, fuzzing))]
pub use icds::library_in;
pub use icds::{registrations, vendors_in_use, Registration};
pub use machine::machine;
pub use variant::Variant;

use std::path::PathBuf;

/// The options that choose and examine the stack.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Devices")]
pub struct StackOptions {
    /// The stem of an installed .icd file, or a path to any; it must give a device [default: every ICD]
    #[arg(long, value_name = "NAME|PATH")]
    pub icd: Vec<String>,
    /// Also run devices as this variant: oclgrind, penryn, baseline, qemu-penryn, qemu-nehalem, or your own
    #[arg(long, value_name = "NAME")]
    pub variant: Vec<String>,
    /// Add to the shipped driver facts and variants
    #[arg(long, value_name = "PATH")]
    pub drivers: Vec<PathBuf>,
    /// Add to the shipped failure signatures
    #[arg(long, value_name = "PATH")]
    pub signatures: Vec<PathBuf>,
}

impl StackOptions {
    /// Those that a rerun of one case needs, besides its ICD and variant.
    pub fn rerun_options(&self) -> Vec<String> {
        self.drivers
            .iter()
            .flat_map(|path| ["--drivers".into(), path.display().to_string()])
            .collect()
    }
}
