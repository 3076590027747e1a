//! The part of a case that says what to do on a device. Nothing here calls a driver.
//!
//! A [`Script`] is read from YAML (`syntax`), written out (`expand`) and checked (`validate`).
//! [`walk`] then evaluates it into the concrete operations of [`op`], and hands them to a backend:
//! a device, or the writer of a reproducer.

mod estimate;
mod event;
mod expand;
mod headers;
mod independence;
mod layout;
mod names;
mod needs;
pub mod op;
mod part;
mod recipe;
pub mod seen;
pub mod signature;
mod slips;
mod stack;
mod stop;
mod storage;
mod stored;
mod syntax;
mod units;
mod validate;
mod walk;

pub use event::Event;
pub use recipe::Build;
pub use stop::fault;
pub use storage::{colour_scalar, image_format};
pub use stored::{from_json, StoredScript};
pub use syntax::Script;
pub use units::{Unit, Units};
pub use walk::{is_poison, walk};

use crate::base::yaml;
use crate::record::{DeviceInfo, StepSite};
use syntax::{Block, Program};

/// The name of the context, queue and program that a step uses unless it names another.
const MAIN: &str = "main";

/// The same on every machine, so that a suite loads where `requires` keeps its large cases from running.
const MAX_WRITTEN_BUFFER_BYTES: u64 = if cfg!(fuzzing) { 1 << 20 } else { 16 << 30 };
const MAX_BUFFER_BYTES: usize = match usize::BITS {
    64.. => MAX_WRITTEN_BUFFER_BYTES as usize,
    _ => 1 << 30,
};
const MAX_ARGUMENTS: usize = 4096;

/// A program's text as the driver gets it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
    pub options: String,
}

impl Script {
    /// Inlines files, writes out `for` loops, and checks all that can be checked without a device.
    /// Every other method takes a script that has been prepared.
    pub fn prepare(
        &mut self,
        read_file: &dyn Fn(&str) -> std::io::Result<Vec<u8>>,
    ) -> Result<(), yaml::Error> {
        expand::expand(self, read_file)
            .and_then(|()| validate::validate(self))
            .and_then(|()| estimate::peak_bytes(self).map(drop))
            .map_err(|error| part::in_suite(error, &self.include))
    }

    /// Checks `requires` alone, for a case that runs an outside program.
    pub fn prepare_requirements(&mut self) -> Result<(), yaml::Error> {
        validate::requires(&self.requires)
    }

    /// Whether it has anything to do: a step, or a program whose log is checked.
    pub fn has_steps(&self) -> bool {
        let mut programs = self.program.iter().chain(self.programs.values());
        !self.steps.is_empty() || programs.any(|program| program.is_check())
    }

    /// Where a site of its walk is written.
    pub fn locate(&self, op::Site { line, round }: op::Site) -> StepSite {
        self.in_part(StepSite { line, round: round.into(), ..StepSite::default() })
    }

    /// Turns a line as the script numbers them into one of an included part, where it is one.
    fn in_part(&self, site: StepSite) -> StepSite {
        match part::locate(site.line, &self.include) {
            Some((part, line)) => StepSite { line, part: Some(part.value.clone()), ..site },
            None => site,
        }
    }

    /// Why it cannot run on this device.
    pub fn unmet(&self, device: &DeviceInfo) -> Option<String> {
        let layouts = layout::Layouts::of(self).ok()?;
        needs::unmet(&self.requires, self.block(), &layouts, device)
    }

    /// The builds that can be made ahead, into a driver's cache. A program whose log is checked is
    /// not among them, since a cache may lose the log.
    pub fn builds(&self) -> Vec<Build> {
        let plain = self.all_programs().into_iter().filter(|(_, program)| program.is_plain());
        let builds: indexmap::IndexSet<_> = plain.map(|(_, program)| program.build()).collect();
        builds.into_iter().collect()
    }

    /// Whether a program's log is checked, so that a driver's cache must not answer for it.
    pub fn reads_build_log(&self) -> bool {
        self.all_programs().iter().any(|(_, program)| program.is_check())
    }

    /// A rough peak, in bytes, of its buffers and the host's references.
    pub fn memory(&self) -> u64 {
        estimate::peak_bytes(self).unwrap_or(u64::MAX)
    }

    /// Each program that has a source.
    pub fn sources(&self) -> Vec<Source> {
        let programs = self.all_programs().into_iter();
        programs
            .filter(|(_, program)| program.source.is_some())
            .map(|(name, program)| (name.to_owned(), program.build()))
            .map(|(name, Build { source, options })| Source { name, text: source, options })
            .collect()
    }

    fn all_programs(&self) -> Vec<(&str, &Program)> {
        fn gather<'s>(block: Block<'s>, found: &mut Vec<(&'s str, &'s Program)>) {
            found.extend(block.programs.iter().map(|(name, program)| (&**name, &program.value)));
            block
                .steps
                .iter()
                .filter_map(|step| step.block())
                .for_each(|inner| gather(inner, found));
        }
        let mut found = Vec::new();
        gather(self.block(), &mut found);
        found
    }
}

#[cfg(test)]
mod tests;
