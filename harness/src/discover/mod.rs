//! What is installed, found without loading any of it.

mod drivers;
mod icds;
mod machine;

pub use drivers::Drivers;
pub use icds::{registrations, Registration};
pub use machine::machine;

use std::path::PathBuf;

/// The options that choose and examine the stack.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Devices")]
pub struct StackOptions {
    /// The stem of an installed .icd file, or a path to any; it must give a device [default: every ICD]
    #[arg(long, value_name = "NAME|PATH")]
    pub icd: Vec<String>,
    /// Add to the shipped facts about drivers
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
