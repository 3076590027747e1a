//! A worker's part in the health checks.

use super::jobs::{failure, Failure};
use super::{Channel, Discovery, Member};
use crate::device::execute::Session;
use crate::device::ffi;
use crate::record::{DeviceInfo, LoaderFamily, Outcome, OutcomeKind, Stage};
use crate::script::{Event, Script};
use std::collections::BTreeSet;
use std::path::Path;

fn open_loader(channel: &Channel) -> Result<LoaderFamily, Failure> {
    channel.enter(Stage::Load, "the loader");
    let loader = ffi::loader().map_err(|error| error.outcome())?;
    let family = loader.family;
    channel.found(Discovery::Loader(loader));
    Ok(family)
}

pub fn probe(library: Option<&str>, channel: &Channel) -> Result<Outcome, Failure> {
    let family = open_loader(channel)?;
    let Some(library) = library else { return Ok(Outcome::pass()) };
    channel.enter(Stage::Load, library);
    let path = ffi::open_library(library, family).map_err(|error| error.outcome())?;
    channel.found(Discovery::Library(path));
    channel.enter(Stage::Enumerate, "");
    let failed = |error: ffi::Error| error.outcome(Stage::Enumerate);
    let platforms = ffi::platforms().map_err(failed)?;
    if platforms.is_empty() {
        let own = ffi::own_platforms(library, family).map_err(|error| error.outcome())?;
        channel.found(Discovery::OwnPlatforms(own));
    }
    let describe = |it: &ffi::Device| DeviceInfo { vendor_id: it.vendor_id(), ..it.describe() };
    for platform in platforms {
        let described = platform.devices().map_err(failed)?.iter().map(describe).collect();
        channel.found(Discovery::Platform(platform.describe(), described));
    }
    channel.found(Discovery::Llvm(llvm_libraries()));
    Ok(Outcome::pass())
}

fn llvm_libraries() -> Vec<String> {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let files = maps.lines().filter_map(|line| Some(&line[line.find('/')?..]));
    let is_llvm = |file: &&str| {
        let name = file.rsplit('/').next().unwrap_or_default().to_lowercase();
        name.contains(".so") && ["llvm", "clang", "comgr"].iter().any(|part| name.contains(part))
    };
    files.filter(is_llvm).collect::<BTreeSet<_>>().into_iter().map(String::from).collect()
}

/// Loads the ICDs in order, opens a context on each, and has them take turns at each script.
pub fn together(
    members: &[Member],
    turns: &[Script],
    channel: &Channel,
) -> Result<Outcome, Failure> {
    let family = open_loader(channel)?;
    // The loader keeps the order that `dlopen` has made, whatever its own.
    for member in members {
        channel.enter(Stage::Load, &member.name);
        ffi::open_library(&member.library, family).map_err(|error| error.outcome())?;
    }
    let platforms = list_platforms(channel)?;
    take_turns(&devices_of(members, &platforms)?, turns, channel)
}

/// Leaves it to the loader which ICDs there are.
pub fn ordinary(
    directory: &Path,
    expected: &[Member],
    script: &Script,
    channel: &Channel,
) -> Result<Outcome, Failure> {
    // It gives the user's relative paths their meaning. A program starts even where it has no access.
    std::env::set_current_dir(directory).ok();
    open_loader(channel)?;
    let platforms = list_platforms(channel)?;
    let mut devices = devices_of(expected, &platforms)?;
    let first = first_device(&platforms)
        .ok_or_else(|| failure(Stage::Enumerate, "the loader shows no device"))?;
    if devices.iter().all(|(_, device)| *device != first) {
        devices.insert(0, ("the first device", first));
    }
    take_turns(&devices, std::slice::from_ref(script), channel)
}

fn list_platforms(channel: &Channel) -> Result<Vec<ffi::Platform>, Failure> {
    channel.enter(Stage::Enumerate, "");
    Ok(ffi::platforms().map_err(|error| error.outcome(Stage::Enumerate))?)
}

fn first_device<'p>(platforms: impl IntoIterator<Item = &'p ffi::Platform>) -> Option<ffi::Device> {
    platforms.into_iter().flat_map(|platform| platform.devices().unwrap_or_default()).next()
}

/// The name and first device of each member that had one when it was alone.
fn devices_of<'m>(
    members: &'m [Member],
    platforms: &[ffi::Platform],
) -> Result<Vec<(&'m str, ffi::Device)>, Failure> {
    let mut devices = Vec::new();
    for Member { name, platform, .. } in members {
        let Some(wanted) = platform else { continue };
        let device = first_device(platforms.iter().filter(|it| it.describe() == *wanted))
            .ok_or_else(|| failure(Stage::Enumerate, format!("{name} shows no device")))?;
        devices.push((name.as_str(), device));
    }
    Ok(devices)
}

fn take_turns(
    devices: &[(&str, ffi::Device)],
    turns: &[Script],
    channel: &Channel,
) -> Result<Outcome, Failure> {
    let mut sessions = Vec::new();
    for (name, device) in devices {
        let events = move |event| match event {
            Event::Stage(stage, _) => channel.enter(stage, name),
            other => channel.event(other),
        };
        sessions.push((name, Session::open(device, &events)?, events));
    }
    for script in turns {
        for (name, session, events) in &sessions {
            let mut outcome = session.run(script, 0, &[], &std::env::temp_dir(), events);
            if outcome.kind != OutcomeKind::Pass {
                outcome.message = format!("on {name}, {}", outcome.message);
                return Ok(outcome);
            }
        }
    }
    channel.enter(Stage::Teardown, "");
    Ok(Outcome::pass())
}
