//! A worker's part in a compile-only run.

use super::jobs::{failure, Failure};
use super::{Channel, Discovery};
use crate::base::input::plain;
use crate::device::{execute, ffi};
use crate::process::protocol::Reach;
use crate::record::{Outcome, Reason, Stage};
use crate::script::Unit;
use std::sync::Arc;

/// The context that all of a worker's units are built in, since a compiler's start-up goes with it.
#[derive(Default)]
pub struct Compiler(Option<Arc<ffi::Context>>);

impl Compiler {
    pub fn build(
        &mut self,
        reach: &Reach,
        unit: &Unit,
        channel: &Channel,
    ) -> Result<Outcome, Failure> {
        let unwritable = |error| {
            let message = format!("cannot make a scratch directory: {}", plain(&error));
            failure(Stage::Build, message).because(Reason::OwnFault)
        };
        let (scratch, events) = (tempfile::tempdir().map_err(unwritable)?, |it| channel.event(it));
        let context = match (reach, &self.0) {
            (Reach::Command(command), _) => {
                return Ok(execute::with_command(unit, command, scratch.path(), &events))
            }
            (_, Some(context)) => context.clone(),
            (Reach::Device(index), None) => self.open(devices(channel)?.get(*index), channel)?,
            (Reach::Offline { property, name }, None) => {
                let devices = offline_devices(*property, channel)?.unwrap_or_default();
                self.open(devices.iter().find(|it| it.describe_names().name == *name), channel)?
            }
        };
        Ok(execute::through_driver(unit, context, scratch.path(), &events))
    }

    fn open(
        &mut self,
        device: Option<&ffi::Device>,
        channel: &Channel,
    ) -> Result<Arc<ffi::Context>, Failure> {
        let device = device.ok_or_else(super::jobs::device_is_gone)?;
        channel.enter(Stage::Context, "");
        let context = ffi::Context::new(device).map_err(|error| error.outcome(Stage::Context))?;
        Ok(self.0.insert(Arc::new(context)).clone())
    }
}

/// Those of every platform that the worker sees.
pub fn devices(channel: &Channel) -> Result<Vec<ffi::Device>, Failure> {
    let mut devices = Vec::new();
    for platform in platforms(channel)? {
        devices.extend(platform.devices().map_err(|error| error.outcome(Stage::Enumerate))?);
    }
    Ok(devices)
}

fn platforms(channel: &Channel) -> Result<Vec<ffi::Platform>, Failure> {
    channel.enter(Stage::Load, "");
    let platforms = ffi::platforms().map_err(|error| error.outcome(Stage::Load))?;
    channel.enter(Stage::Enumerate, "");
    Ok(platforms)
}

/// None where there is no platform, or it does not know the property.
fn offline_devices(property: u32, channel: &Channel) -> Result<Option<Vec<ffi::Device>>, Failure> {
    let Some(platform) = platforms(channel)?.into_iter().next() else { return Ok(None) };
    channel.enter(Stage::Enumerate, "the offline devices");
    Ok(platform.offline_devices(property).map_err(|error| error.outcome(Stage::Enumerate))?)
}

pub fn list_offline_devices(property: u32, channel: &Channel) -> Result<Outcome, Failure> {
    let devices = offline_devices(property, channel)?.unwrap_or_default();
    let Some(first) = devices.first() else {
        return Ok(Outcome::skip("this build of the driver has no offline devices"));
    };
    let described = devices.iter().map(ffi::Device::describe_names).collect();
    channel.found(Discovery::Platform(first.platform.describe(), described));
    Ok(Outcome::pass())
}

/// Skips, in the dynamic linker's words, where the library cannot be loaded.
pub fn find_library(name: &str, channel: &Channel) -> Outcome {
    channel.enter(Stage::Load, name);
    ffi::find_library(name).map_or_else(|why| Outcome::skip(why.to_string()), |_| Outcome::pass())
}
