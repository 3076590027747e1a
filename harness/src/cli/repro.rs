//! `clvet repro`

use super::reports::{output_directory, print, private_names};
use crate::base::{Exit, Result};
use crate::repro::{self, Wanted};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ReproOptions {
    /// The run's output directory
    #[arg(value_parser = output_directory)]
    dir: PathBuf,
    /// A case's id, or a substring that only one id has
    case: String,
    /// Where to write the program: a new or empty directory, or an earlier reproducer
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The device, such as pocl/0 [default: one on which the case went wrong]
    #[arg(long, value_name = "LABEL")]
    device: Option<String>,
    /// The machine, in a merged report
    #[arg(long, value_name = "LABEL")]
    machine: Option<String>,
    /// Write the long form, with every step and check, even where one short file would do
    #[arg(long)]
    full: bool,
}

impl ReproOptions {
    pub fn run(self) -> Result<Exit> {
        let (device, machine) = (self.device.as_deref(), self.machine.as_deref());
        let wanted = Wanted { case: &self.case, device, machine };
        print(&repro::write(&self.dir, &wanted, &self.out, self.full, &private_names())?)
    }
}
