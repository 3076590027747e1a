//! Health checks: which devices there are, and whether each works, alone and beside the others.

mod claims;
mod coexistence;
mod compiler;
mod device;
mod environment;
mod icd;
mod library;
mod loader;
mod pace;
mod passed_over;
mod surroundings;

pub use claims::unchecked_claims;
pub use device::script;

use crate::base::{Error, Result};
use crate::process::protocol::Job;
use crate::process::{Cache, Launcher, Setting, TestDevice, Transcript};
use crate::record::{
    Blame, CaseId, Device, DeviceLabel, Icd, Loader, Machine, Outcome, OutcomeKind,
};
use crate::rules::Rules;
use crate::script::Script;
use crate::stack::discover::{Drivers, Registration, Roster, Variant};
use crate::stack::packages::Packages;
use icd::Probed;
use rayon::prelude::*;
use std::time::Duration;

/// One health check, done.
pub struct HealthCheck {
    pub device: DeviceLabel,
    pub icd: String,
    /// Its id is `health::NAME`.
    pub name: &'static str,
    pub transcript: Transcript,
    pub script: Option<Script>,
}

impl HealthCheck {
    /// One that has no device.
    fn of(subject: &str, name: &'static str, transcript: Transcript) -> Self {
        Self { device: subject.into(), icd: subject.into(), name, transcript, script: None }
    }

    pub fn id(&self) -> CaseId {
        CaseId::of_health_check(self.name)
    }

    pub fn has_failed(&self) -> bool {
        self.transcript.outcome.kind.is_failure()
    }
}

#[derive(Default)]
pub struct Stack {
    pub loader: Option<Loader>,
    pub icds: Vec<Icd>,
    pub targets: Vec<TestDevice>,
    pub checks: Vec<HealthCheck>,
    pub notes: Vec<String>,
    /// Why there is no target, where nothing is broken.
    pub no_device: Option<String>,
}

pub struct HealthChecker<'a> {
    pub launcher: &'a Launcher,
    pub drivers: &'a Drivers,
    pub variants: &'a [Variant],
    pub packages: &'a Packages,
    pub rules: &'a Rules,
    pub machine: &'a Machine,
    pub limit: Duration,
    /// Otherwise the devices are only listed.
    pub runs_kernels: bool,
    /// Otherwise a machine on which ordinary programs fail gets a warning.
    pub fails_on_environment: bool,
    /// Whether an ICD that only `--icd` knows of takes part in the coexistence check.
    pub joins_named_icds: bool,
}

impl HealthChecker<'_> {
    /// The error is clvet's own fault, or a variant that is for no device here.
    pub fn examine(&self, icds: &[Registration]) -> Result<Stack> {
        let mut stack = Stack::default();
        self.check_loader(icds, &mut stack)?;
        if let Some(loader) = &stack.loader {
            let roster = Roster::new(icds, loader.family);
            let probed = roster.icds.par_iter().map(|icd| self.probe_icd(icd));
            let probed = probed.collect::<Result<_, _>>()?;
            let mut probed = icd::each_library_once(probed, &mut stack.notes);
            stack.notes.extend(self.pass_over(&roster, &mut probed));
            self.check_devices(&roster, probed, &mut stack)?;
        }
        self.name_packages(&mut stack);
        for check in stack.checks.iter_mut().filter(|check| check.has_failed()) {
            // No suite is involved in a health check, and its kernel is sound.
            if matches!(check.transcript.outcome.blame, Blame::Unknown | Blame::Suite) {
                check.transcript.outcome.blame = Blame::Stack;
                check.transcript.outcome.reason.take_if(|reason| reason.blame() == Blame::Suite);
            }
            // The loader and the ICDs are probed whatever the rules say, since that finds the devices.
            let is_probe = check.script.is_none();
            match self.skipped(check.name, &check.icd, None).filter(|_| is_probe) {
                Some(skip) if check.transcript.fault.is_none() => check.transcript = skip,
                _ => surroundings::add_facts(&mut check.transcript.outcome, self.machine),
            }
        }
        if stack.checks.iter().any(HealthCheck::has_failed) || self.launcher.stop.is_requested() {
            return Ok(stack);
        }
        let is_used = |variant: &&Variant| {
            stack.targets.iter().any(|row| row.device.variant.as_deref() == Some(variant.name()))
        };
        if stack.targets.is_empty() {
            stack.no_device = Some(surroundings::why_no_device(&stack, icds, self.machine));
        } else if let Some(unused) = self.variants.iter().find(|variant| !is_used(variant)) {
            return Err(Error::Usage(format!(
                "the variant {} is for no device of this run",
                unused.name()
            )));
        }
        Ok(stack)
    }

    fn check_devices(
        &self,
        roster: &Roster,
        mut probed: Vec<Probed>,
        stack: &mut Stack,
    ) -> Result<()> {
        let plain: Vec<&TestDevice> = probed.iter().flat_map(|icd| &icd.targets).collect();
        let is_loader_usable = loader::check_entry_points(&plain, stack);
        let kernels = device::Kernels::load()?;
        let rows: Vec<_> = (probed.iter())
            .flat_map(|icd| icd.targets.iter().map(move |target| (icd, target)))
            .flat_map(|(icd, target)| self.rows(target).into_iter().map(move |row| (icd, row)))
            .collect();
        let rows: Vec<(TestDevice, Option<HealthCheck>)> = (rows.into_par_iter())
            .map(|(icd, mut row)| {
                if !is_loader_usable {
                    row.blocked = Some("the loader failed its health check".into());
                    return (row, None);
                }
                let check = self.check_device(icd, &mut row, &kernels);
                (row, check)
            })
            .collect();
        let (targets, device_checks): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let device_checks: Vec<HealthCheck> = device_checks.into_iter().flatten().collect();
        stack.notes.extend(targets.iter().filter_map(pace::note));
        for icd in &mut probed {
            let own = targets.iter().map(|row| (&row.device, &row.setting));
            let own = own.filter(|(it, _)| it.icd == icd.record.name && it.variant.is_none());
            icd.setting.measured_slowdown = pace::slowest(own.map(|(_, setting)| setting));
        }
        let (mut together, mut environment) = (None, None);
        if let Some(loader) =
            stack.loader.as_ref().filter(|_| self.runs_kernels && is_loader_usable)
        {
            let unproven = unproven(&targets, &device_checks);
            together = self.check_coexistence(&probed, &unproven, &mut stack.notes)?;
            let is_fatal = |icd: &Probed| {
                matches!(icd.transcript.outcome.kind, OutcomeKind::Crash | OutcomeKind::Timeout)
            };
            let clashes = together.as_ref().is_some_and(HealthCheck::has_failed);
            let is_stack_sound = unproven.is_empty() && !clashes && !probed.iter().any(is_fatal);
            if targets.iter().any(|row| row.blocked.is_none()) {
                environment = self.check_environment(loader, roster, &probed, is_stack_sound)?;
            }
        }
        stack.targets = targets;
        for Probed { record, transcript, notes, .. } in probed {
            stack.checks.push(HealthCheck::of(&record.name, "icd", transcript));
            stack.icds.push(record);
            stack.notes.extend(notes);
        }
        stack.checks.extend(device_checks.into_iter().chain(together).chain(environment));
        Ok(())
    }

    fn name_packages(&self, stack: &mut Stack) {
        let owner = |path: Option<&String>| self.packages.owners(path.as_slice()).pop().flatten();
        if let Some(loader) = &mut stack.loader {
            loader.package = owner(Some(&loader.path));
        }
        for icd in &mut stack.icds {
            // The package that registers an ICD is the one that users install, and report bugs in.
            icd.package = owner(icd.file.as_ref()).or_else(|| owner(icd.library_path.as_ref()));
        }
    }

    /// The transcript of a check that a rule skips.
    fn skipped(&self, name: &str, icd: &str, device: Option<&Device>) -> Option<Transcript> {
        let rule = self.rules.on(self.machine, icd, device).skip(&CaseId::of_health_check(name))?;
        Some(Outcome::skip(rule.reason).into())
    }

    fn setting(&self, libraries: &[&str]) -> Result<Setting> {
        let vendors = self.launcher.scratch.vendors(libraries);
        let vendors = vendors.map_err(|error| Error::cannot("write a scratch file", &error))?;
        Ok(Setting { vendors, ..Setting::default() })
    }

    /// One job in a fresh process with a cold cache: a warm one hides a missing linker.
    fn perform(&self, setting: &Setting, job: &Job) -> Transcript {
        self.launcher.once(setting, Cache::Cold, job, setting.stretch(self.limit))
    }
}

/// The devices that are not known to run a plain kernel: it failed, or a rule skipped it.
fn unproven<'s>(targets: &'s [TestDevice], checks: &'s [HealthCheck]) -> Vec<&'s DeviceLabel> {
    let blocked = targets.iter().filter(|row| row.blocked.is_some()).map(|row| &row.device.label);
    let skipped = checks.iter().filter(|check| !check.transcript.passed() && !check.has_failed());
    blocked.chain(skipped.map(|check| &check.device)).collect()
}
