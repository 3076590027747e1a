//! Health checks: which devices there are, and whether each can build and run a kernel.

use crate::diagnose::{Packages, LOADER};
use crate::discover::{Drivers, Registration};
use crate::input::Source;
use crate::judge::Rules;
use crate::record::{Device, Icd, Loader, Machine, Outcome, Stage};
use crate::schedule::{Cache, Launcher, Setting, Target, Transcript};
use crate::script::Script;
use crate::worker::{Finding, Job};
use rayon::prelude::*;
use std::time::Duration;

/// One health check, done.
pub struct Check {
    /// A device's label, or what stands for one: see `CaseResult::device`.
    pub device: String,
    pub icd: String,
    /// Its id is `health::NAME`.
    pub name: &'static str,
    pub transcript: Transcript,
    pub script: Option<Script>,
}

impl Check {
    pub fn id(&self) -> String {
        format!("{}::{}", crate::record::HEALTH_SUITE, self.name)
    }
}

#[derive(Default)]
pub struct Stack {
    pub loader: Option<Loader>,
    pub icds: Vec<Icd>,
    pub targets: Vec<Target>,
    pub checks: Vec<Check>,
    pub notes: Vec<String>,
    /// Why there is no target, where nothing is broken.
    pub no_device: Option<String>,
}

pub struct Examiner<'a> {
    pub launcher: &'a Launcher,
    pub drivers: &'a Drivers,
    pub packages: &'a Packages,
    pub rules: &'a Rules,
    pub machine: &'a Machine,
    pub limit: Duration,
    /// Otherwise the devices are only listed.
    pub runs_kernels: bool,
}

impl Examiner<'_> {
    /// The error is clvet's own fault.
    pub fn examine(&self, icds: &[Registration]) -> Result<Stack, String> {
        let mut stack = Stack::default();
        let mut transcript = self.probe(&self.setting(&[])?, None);
        stack.loader = transcript.findings.iter().find_map(|finding| match finding {
            Finding::Loader(loader) => Some(loader.clone()),
            _ => None,
        });
        if icds.is_empty() && stack.loader.is_none() {
            transcript.outcome = Outcome::skip(transcript.outcome.message);
            stack.no_device = Some(transcript.outcome.message.clone());
        }
        stack.checks.push(Check {
            device: LOADER.into(),
            icd: LOADER.into(),
            name: "loader",
            transcript,
            script: None,
        });
        if stack.loader.is_none() {
            return Ok(stack);
        }
        let parts: Result<Vec<Stack>, String> =
            icds.par_iter().map(|icd| self.examine_icd(icd)).collect();
        for part in parts? {
            stack.icds.extend(part.icds);
            stack.targets.extend(part.targets);
            stack.checks.extend(part.checks);
            stack.notes.extend(part.notes);
        }
        if stack.targets.is_empty() {
            stack.no_device = Some(
                if icds.is_empty() { "no ICD is installed" } else { "no ICD has a device" }.into(),
            );
        }
        Ok(stack)
    }

    fn setting(&self, libraries: &[&str]) -> Result<Setting, String> {
        let vendors = self.launcher.vendors(libraries).map_err(|error| error.to_string())?;
        Ok(Setting { vendors, ..Setting::default() })
    }

    fn probe(&self, setting: &Setting, library: Option<&str>) -> Transcript {
        self.launcher.once(
            setting,
            Cache::Cold,
            &Job::Probe { library: library.map(String::from) },
            self.limit,
        )
    }

    fn examine_icd(&self, icd: &Registration) -> Result<Stack, String> {
        let mut stack = Stack::default();
        let library = icd.library.clone().unwrap_or_default();
        let driver = self.drivers.of(&library, None);
        let mut setting = self.setting(&[&library])?;
        let has_device = |probe: &Transcript| {
            probe
                .findings
                .iter()
                .any(|found| matches!(found, Finding::Platform(_, devices) if !devices.is_empty()))
        };
        let mut probe = match &icd.library {
            Ok(library) => self.probe(&setting, Some(library)),
            Err(why) => Outcome::fail(Stage::Load, why).into(),
        };
        let may_opt_in = !driver.opt_in.is_empty()
            && driver.opt_in.keys().all(|name| std::env::var_os(name).is_none());
        if probe.passed() && !has_device(&probe) && may_opt_in {
            setting.variables.extend(driver.opt_in.clone());
            probe = self.probe(&setting, Some(&library));
            let set: Vec<String> =
                driver.opt_in.iter().map(|(name, value)| format!("{name}={value}")).collect();
            stack.notes.push(format!(
                "{} shows no device, so clvet set {}",
                icd.name,
                set.join(" ")
            ));
        }
        if probe.passed() && !has_device(&probe) {
            probe.outcome = match icd.is_requested || driver.cpu {
                true => Outcome::fail(Stage::Enumerate, "the ICD has no device"),
                false => Outcome::skip("no such hardware"),
            };
        }
        let mut record = Icd {
            name: icd.name.clone(),
            file: icd.file.as_ref().map(|file| file.display().to_string()),
            library: library.clone(),
            selector: icd.selector.clone(),
            ..Icd::default()
        };
        let mut platforms = 0;
        for finding in probe.findings.iter().filter(|_| probe.passed()) {
            match finding {
                Finding::Library(path) => record.library_path = Some(path.display().to_string()),
                Finding::Platform(platform, devices) => {
                    for (position, info) in devices.iter().enumerate() {
                        let index = stack.targets.len();
                        stack.targets.push(Target {
                            device: Device {
                                label: format!("{}/{index}", icd.name),
                                icd: icd.name.clone(),
                                environment: setting.variables.clone(),
                                platform: platform.clone(),
                                info: info.clone(),
                                ..Device::default()
                            },
                            setting: setting.clone(),
                            index,
                            address: (platforms, position),
                            shares_builds: self
                                .drivers
                                .of(&library, Some(&platform.name))
                                .shares_builds,
                            blocked: None,
                        });
                    }
                    platforms += 1;
                }
                _ => {}
            }
        }
        stack.icds.push(record);
        stack.checks.push(Check {
            device: icd.name.clone(),
            icd: icd.name.clone(),
            name: "icd",
            transcript: probe,
            script: None,
        });
        for target in stack.targets.iter_mut().filter(|_| self.runs_kernels) {
            let mut script: Script = Source::Shipped("health/known-answer.yaml".into())
                .load()
                .map_err(|e| e.to_string())?;
            script.prepare(&|_| Err(String::new())).map_err(|error| error.to_string())?;
            let job = Job::Run { device: target.index, script: Box::new(script.clone()), seed: 0 };
            let transcript = self.launcher.once(&target.setting, Cache::Cold, &job, self.limit);
            target.blocked =
                (!transcript.passed()).then(|| "the device failed its health check".into());
            stack.checks.push(Check {
                device: target.device.label.clone(),
                icd: icd.name.clone(),
                name: "kernel",
                transcript,
                script: Some(script),
            });
        }
        Ok(stack)
    }
}
