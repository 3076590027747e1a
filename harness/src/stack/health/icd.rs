//! `health::icd`: the .icd file names a library, which loads, and shows the devices that it should.

use super::surroundings::{add_to_log, assignments};
use super::HealthChecker;
use super::{loader, pace};
use crate::base::Result;
use crate::process::protocol::{Discovery, Job, Member};
use crate::process::{Setting, TestDevice, Transcript};
use crate::record::{
    Blame, Device, DeviceInfo, DeviceLabel, Icd, LoaderFamily, Outcome, PlatformInfo, Reason, Stage,
};
use crate::stack::discover::{Absence, Driver, Registration, Standing};
use std::path::Path;

/// The fact that says why an ICD that was asked for has no device, where nothing is broken.
pub const WHY_NO_DEVICE: &str = "why";

/// An ICD, as a process that loaded it alone saw it.
pub struct Probed {
    pub record: Icd,
    pub driver: Driver,
    pub setting: Setting,
    pub transcript: Transcript,
    pub targets: Vec<TestDevice>,
    pub notes: Vec<String>,
    pub standing: Standing,
    pub is_requested: bool,
}

impl Probed {
    pub fn job(&self) -> Job {
        Job::Probe { library: Some(self.record.library.clone()) }
    }

    pub fn member(&self) -> Member {
        Member {
            name: self.record.name.clone(),
            library: self.record.library.clone(),
            platform: self.targets.first().map(|target| target.device.platform.clone()),
        }
    }
}

fn platforms(probe: &Transcript) -> impl Iterator<Item = (&PlatformInfo, &Vec<DeviceInfo>)> {
    probe.discoveries.iter().filter_map(|discovery| match discovery {
        Discovery::Platform(platform, devices) => Some((platform, devices)),
        _ => None,
    })
}

/// Each device with its platform, and the index of that and its own index there.
pub fn devices(probe: &Transcript) -> Vec<(&PlatformInfo, &DeviceInfo, (usize, usize))> {
    let mut found = Vec::new();
    for (outer, (platform, devices)) in platforms(probe).enumerate() {
        found.extend(
            devices.iter().enumerate().map(|(inner, info)| (platform, info, (outer, inner))),
        );
    }
    found
}

pub fn is_empty(probe: &Transcript) -> bool {
    probe.passed() && devices(probe).is_empty()
}

impl HealthChecker<'_> {
    pub(super) fn probe_icd(&self, icd: &Registration) -> Result<Probed> {
        let library = icd.library.clone().unwrap_or_default();
        let mut probed = Probed {
            record: Icd {
                name: icd.name.clone(),
                file: icd.file.as_ref().map(|file| file.display().to_string()),
                library: library.clone(),
                selector: icd.selector.clone(),
                ..Icd::default()
            },
            driver: Driver::default(),
            setting: self.setting(&[&library])?,
            transcript: Outcome::pass().into(),
            targets: Vec::new(),
            notes: Vec::new(),
            standing: icd.standing,
            is_requested: icd.is_requested,
        };
        if let Err(why) = &icd.library {
            probed.transcript = Outcome::fail(Stage::Load, why.to_string()).into();
            return Ok(probed);
        }
        probed.transcript = self.perform(&probed.setting, &probed.job());
        let platform = platforms(&probed.transcript).next().map(|(platform, _)| &*platform.name);
        probed.driver = self.drivers.of(&library, platform);
        probed.setting.undefined = probed.driver.reports_undefined.clone().map(|pattern| pattern.0);
        if is_empty(&probed.transcript) {
            self.look_for_device(&mut probed);
        }
        probed.record.library_path =
            probed.transcript.discoveries.iter().find_map(|found| match found {
                Discovery::Library(path) => Some(path.display().to_string()),
                _ => None,
            });
        if probed.transcript.passed() {
            probed.setting.measured_slowdown = pace::PROBE.slowdown(&probed.transcript);
            probed.targets = targets(&probed);
        } else if probed.transcript.outcome.kind.is_failure() {
            self.investigate(&mut probed);
        }
        Ok(probed)
    }

    /// For an ICD that shows none. Whatever the user's own choice of devices, it is the driver's
    /// `opt-in` that tells whether the driver is sound.
    fn look_for_device(&self, probed: &mut Probed) {
        let opt_in = probed.driver.opt_in.clone();
        let mut chosen = opt_in.clone();
        chosen.retain(|name, value| std::env::var(name).map(|own| *value = own).is_ok());
        if !opt_in.is_empty() && chosen != opt_in {
            probed.setting.variables.extend(opt_in.clone());
            probed.transcript = self.perform(&probed.setting, &probed.job());
            let (name, set) = (&probed.record.name, assignments(&opt_in));
            if !chosen.is_empty() && probed.transcript.passed() && !is_empty(&probed.transcript) {
                probed.setting.variables.clear();
                let why = format!("{} gives no device; {set} would", assignments(&chosen));
                probed.transcript.outcome = lack_of_device(probed, Absence::Natural(why));
                return;
            }
            probed.notes.push(format!("{name} shows no device, so clvet set {set}"));
        }
        if is_empty(&probed.transcript) {
            probed.transcript.outcome = without_device(probed);
        }
    }

    fn investigate(&self, probed: &mut Probed) {
        let job = probed.job();
        let Probed { record, driver, setting, transcript, .. } = probed;
        if record.library_path.is_some() {
            return self.ask_again(driver, setting, &job, transcript);
        }
        record.library_path = self.trace_loading(setting, &job, &record.library, transcript);
        if transcript.outcome.kind == crate::record::OutcomeKind::Fail {
            // What `dlerror` said is the evidence, under a title of our own.
            let said = std::mem::take(&mut transcript.outcome.message);
            add_to_log(transcript, &format!("{said}\n"));
            transcript.outcome.message = "the ICD's library does not load".into();
        }
        let origin = record.file.as_deref().unwrap_or("an OCL_ICD variable");
        transcript.outcome.add_fact("registered", format!("{origin} names {}", record.library));
    }
}

/// Leaves out an ICD that leads to the same file as an earlier one, unless `--icd` asked for it.
pub fn each_library_once(probed: Vec<Probed>, notes: &mut Vec<String>) -> Vec<Probed> {
    let file = |icd: &Probed| std::fs::canonicalize(icd.record.library_path.as_ref()?).ok();
    let mut kept: Vec<Probed> = Vec::new();
    for icd in probed {
        let own = file(&icd).filter(|_| !icd.is_requested);
        match kept.iter().find(|earlier| own.is_some() && file(earlier) == own) {
            Some(earlier) => notes.push(format!(
                "{} is {} again, so it is left out",
                icd.record.name, earlier.record.name
            )),
            None => kept.push(icd),
        }
    }
    kept
}

/// Tells no such hardware from a broken install.
fn without_device(probed: &Probed) -> Outcome {
    let Probed { driver, transcript, .. } = probed;
    let what = if platforms(transcript).next().is_some() { "device" } else { "platform" };
    let own = transcript.discoveries.iter().find_map(|discovery| match discovery {
        Discovery::OwnPlatforms(own) => Some(own),
        _ => None,
    });
    let error = own.and_then(|own| own.as_ref().err());
    let is_dropped = matches!(own, Some(Ok(1..)));
    let absence = match &driver.hardware {
        _ if driver.cpu => Absence::Fault(format!("a driver for the CPU shows no {what}")),
        _ if is_dropped => Absence::Fault("the loader shows no platform".into()),
        Some(hardware) => hardware.absence(Path::new("/"), error.map(String::as_str)),
        None if error.is_some() => Absence::Fault("the driver fails to start".into()),
        None => {
            Absence::Natural(format!("no such hardware: the library loads, and shows no {what}"))
        }
    };
    let is_fault = matches!(absence, Absence::Fault(_));
    let mut outcome = lack_of_device(probed, absence);
    if let Some(error) = error.filter(|_| is_fault) {
        outcome.add_fact("the ICD", format!("answers clIcdGetPlatformIDsKHR with {error}"));
    }
    if let Some(loader) = loader::found(transcript).filter(|_| is_dropped) {
        outcome.add_fact("the ICD", format!("has a platform, which {} passes over", loader.path));
        // The known loaders pass over a platform only where it breaks the rules of cl_khr_icd.
        if loader.family == LoaderFamily::Unknown {
            outcome.set_reason(Reason::SetUp);
            outcome.add_fact("remedy", loader::PREFER_THE_DISTRIBUTIONS);
        }
    }
    outcome
}

fn lack_of_device(icd: &Probed, absence: Absence) -> Outcome {
    match absence {
        Absence::Fault(why) => Outcome::fail(Stage::Enumerate, why),
        Absence::Natural(why) if icd.is_requested => {
            let message = format!("--icd asks for {}, which has no device", icd.record.name);
            let mut outcome = Outcome::fail(Stage::Enumerate, message);
            outcome.add_fact(WHY_NO_DEVICE, why);
            outcome.blame = Blame::Environment;
            outcome
        }
        Absence::Natural(why) => Outcome::skip(why),
    }
}

fn targets(probed: &Probed) -> Vec<TestDevice> {
    let Probed { record, setting, driver, transcript, .. } = probed;
    let mut targets = Vec::new();
    for (index, (platform, info, address)) in devices(transcript).into_iter().enumerate() {
        targets.push(TestDevice {
            device: Device {
                label: DeviceLabel::new(&record.name, index),
                icd: record.name.clone(),
                environment: setting.variables.clone(),
                platform: platform.clone(),
                info: info.clone(),
                ..Device::default()
            },
            setting: setting.clone(),
            index,
            address,
            shares_builds: driver.shares_builds,
            blocked: None,
        });
    }
    targets
}
