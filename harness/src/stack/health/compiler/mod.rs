//! `health::compiler`: a device, or a target that has no hardware, builds the programs of the other
//! health checks. Nothing is launched.

mod claims;
mod listing;

use super::icd::WHY_NO_DEVICE;
use super::surroundings::add_facts;
use super::{script, HealthCheck, HealthChecker, Stack};
use crate::base::input::Source;
use crate::base::{yaml, Error, Result};
use crate::process::{compiled, Cache, TestDevice, Transcript, UnitBuilder};
use crate::record::{Blame, Device, DeviceLabel, Icd, Outcome, OutcomeKind, Stage, COMPILER_CHECK};
use crate::script::Script;
use crate::stack::discover::{takes, Registration, FEATURES_START};
use listing::{Listing, Target};
use rayon::prelude::*;

/// The health script without which no case is worth building. After any other, some may be.
const ESSENTIAL: &str = "known-answer";

impl<'d> HealthChecker<'d> {
    /// Examines the stack for a compile-only run. With no glob, its rows are the real devices and a
    /// target of each family. The error is also a glob that takes no target.
    pub fn examine_compilers(&self, icds: &[Registration], globs: &[String]) -> Result<Stack> {
        let mut stack = HealthChecker { runs_kernels: false, ..*self }.examine(icds)?;
        // An ICD that `--icd` asks for may give a target in place of a device.
        for icd in stack.icds.iter().filter(|icd| !self.drivers.targets(&icd.library).is_empty()) {
            let own = stack.checks.iter_mut().filter(|check| check.device == icd.name.as_str());
            for outcome in own.map(|check| &mut check.transcript.outcome) {
                let is_absence = outcome.blame == Blame::Environment;
                if let Some(why) = outcome.facts.get(WHY_NO_DEVICE).filter(|_| is_absence) {
                    *outcome = Outcome::skip(why);
                }
            }
        }
        let mut listings = self.listings(&stack, |_| true)?;
        let chosen = choose(&listings, globs, &mut stack)?;
        if !globs.is_empty() {
            stack.targets.clear();
        }

        let scripts = scripts()?;
        let of_devices = (std::mem::take(&mut stack.targets).into_par_iter()).map(|mut row| {
            let is_due = self.runs_kernels && row.blocked.is_none();
            let check = is_due.then(|| self.check_compiler(&mut row, &scripts));
            (Some(row), check)
        });
        let of_targets =
            chosen.par_iter().map(|it| self.check_target(it, &scripts, !globs.is_empty()));
        for (row, check) in of_devices.chain(of_targets).collect::<Vec<_>>() {
            stack.targets.extend(row);
            stack.checks.extend(check);
        }
        for (icd, Listing { absent, broken, .. }) in &mut listings {
            let is_asked_for = icds.iter().any(|it| it.is_requested && it.name == icd.name);
            let has_row = stack.targets.iter().any(|row| row.device.icd == icd.name);
            let lacking = (is_asked_for && !has_row && globs.is_empty()).then(|| {
                let message = format!("--icd asks for {}, which has no device or target", icd.name);
                Outcome { blame: Blame::Environment, ..Outcome::fail(Stage::Enumerate, message) }
            });
            let failed = broken.take().or(lacking.map(Transcript::from));
            stack.checks.extend(failed.map(|failed| self.check_of_icd(&icd.name, failed)));
            stack.notes.extend(absent.drain(..).filter(|_| globs.is_empty()));
        }
        let assumed = chosen.iter().filter_map(assumptions);
        stack.notes.extend(assumed.collect::<indexmap::IndexSet<_>>());
        if !stack.targets.is_empty() || stack.checks.iter().any(HealthCheck::has_failed) {
            stack.no_device = None;
        }
        Ok(stack)
    }

    /// Checks one target of each ICD that has no device. It adds no row, so it makes no run green.
    pub fn try_idle_compilers(&self, stack: &mut Stack) -> Result<()> {
        let is_idle = |icd: &Icd| stack.targets.iter().all(|row| row.device.icd != icd.name);
        for (icd, Listing { targets, broken, .. }) in self.listings(stack, is_idle)? {
            let target = targets.iter().find(|target| target.family.is_some());
            let (mut check, name) = match (broken, target) {
                (Some(failed), _) => (self.check_of_icd(&icd.name, failed), None),
                (None, Some(target)) => match self.check_target(target, &scripts()?, false) {
                    (_, Some(check)) => (check, Some(&target.name)),
                    (_, None) => continue,
                },
                (None, None) => continue,
            };
            check.device = icd.name.as_str().into();
            match name {
                Some(name) if check.has_failed() => {
                    check.transcript.outcome.add_fact("target", name)
                }
                Some(name) if check.transcript.passed() => {
                    let hint = format!(
                        "{} compiles for {name} with no GPU, so `clvet run --compile-only` would test it",
                        icd.name
                    );
                    match &mut stack.no_device {
                        Some(why) => *why += &format!("; {hint}"),
                        None => stack.notes.push(hint),
                    }
                }
                _ => {}
            }
            stack.checks.push(check);
        }
        if stack.checks.iter().any(HealthCheck::has_failed) {
            stack.no_device = None;
        }
        Ok(())
    }

    /// Writes the names of each ICD's targets into its record, for `clvet devices`.
    pub fn name_targets(&self, stack: &mut Stack) -> Result<()> {
        for (listed, Listing { targets, absent, broken }) in self.listings(stack, |_| true)? {
            let Some(icd) = stack.icds.iter_mut().find(|icd| icd.name == listed.name) else {
                continue;
            };
            icd.targets =
                targets.into_iter().map(|it| (it.name, it.family.map(String::from))).collect();
            stack.notes.extend(absent);
            stack.checks.extend(broken.map(|failed| self.check_of_icd(&listed.name, failed)));
        }
        Ok(())
    }

    /// Of the ICDs that are wanted, unless their own check found them broken.
    fn listings(
        &self,
        stack: &Stack,
        is_wanted: impl Fn(&Icd) -> bool,
    ) -> Result<Vec<(Icd, Listing<'d>)>> {
        let is_broken = |icd: &Icd| {
            let mut own = stack.checks.iter().filter(|check| check.device == icd.name.as_str());
            own.any(|it| it.has_failed() && it.transcript.outcome.blame != Blame::Environment)
        };
        let icds = stack.icds.iter().filter(|icd| icd.library_path.is_some() && !is_broken(icd));
        let icds = Vec::from_iter(icds.filter(|icd| is_wanted(icd)));
        icds.into_par_iter().map(|icd| Ok((icd.clone(), self.list_targets(icd)?))).collect()
    }

    /// A target that the driver does not show has no row, unless it was asked for.
    fn check_target(
        &self,
        target: &Target,
        scripts: &[Script],
        is_asked_for: bool,
    ) -> (Option<TestDevice>, Option<HealthCheck>) {
        let device = Device {
            label: DeviceLabel::from(format!("{}/{}", target.icd, target.name)),
            icd: target.icd.clone(),
            target: Some(target.name.clone()),
            environment: target.setting.variables.clone(),
            ..Device::default()
        };
        let setting = target.setting.clone();
        let mut row = TestDevice {
            device,
            setting,
            index: 0,
            address: (0, 0),
            shares_builds: false,
            blocked: None,
        };
        let mut undescribed = match self.describe_target(target) {
            Ok(described) => {
                (row.device.platform, row.device.info) = described;
                let check = self.runs_kernels.then(|| self.check_compiler(&mut row, scripts));
                return (Some(row), check);
            }
            Err(transcript) => *transcript,
        };
        if undescribed.outcome.kind == OutcomeKind::Skip && is_asked_for {
            undescribed.outcome = Outcome::fail(Stage::Enumerate, undescribed.outcome.message);
        }
        row.device.info.name.clone_from(&target.name);
        row.blocked = Some("the target failed its health check".into());
        let check = HealthCheck {
            device: row.device.label.clone(),
            ..self.check_of_icd(&target.icd, undescribed)
        };
        (check.has_failed().then_some(row), Some(check))
    }

    /// Builds the scripts' programs with a cold cache. The check has the first script that fails.
    fn check_compiler(&self, row: &mut TestDevice, scripts: &[Script]) -> HealthCheck {
        let (transcript, failed) =
            match self.skipped(COMPILER_CHECK, &row.device.icd, Some(&row.device)) {
                Some(skip) => (skip, None),
                None => self.build_all(row, scripts),
            };
        if failed == Some(0) {
            row.blocked = Some("the compiler failed its health check".into());
        }
        HealthCheck {
            device: row.device.label.clone(),
            script: Some(scripts[failed.unwrap_or(0)].clone()),
            ..self.check_of_icd(&row.device.icd, transcript)
        }
    }

    /// Also returns the index of the first script that fails.
    fn build_all(&self, row: &TestDevice, scripts: &[Script]) -> (Transcript, Option<usize>) {
        let limit = row.setting.stretch(self.limit);
        let mut builder = UnitBuilder::new(self.launcher, row, Cache::Cold);
        let unbuilt = Outcome::skip("the target can build none of its programs");
        let (mut whole, mut failed) = (Transcript::from(unbuilt), None);
        for (index, script) in scripts.iter().enumerate() {
            if failed == Some(0) || script.unmet(&row.device.info).is_some() {
                continue;
            }
            let built = compiled(&row.units(script), |unit| builder.build(unit, limit));
            failed = failed.or(built.outcome.kind.is_failure().then_some(index));
            match built.outcome.kind {
                OutcomeKind::Skip => whole
                    .notes
                    .push(format!("a program was left out: it {}", built.outcome.message)),
                _ => whole.join(built),
            }
        }
        builder.quit(limit, &mut whole);
        row.setting.review(&mut whole);
        (whole, failed)
    }

    fn check_of_icd(&self, icd: &str, mut transcript: Transcript) -> HealthCheck {
        let outcome = &mut transcript.outcome;
        if outcome.kind.is_failure() {
            // No suite is involved, and the programs are sound.
            if matches!(outcome.blame, Blame::Unknown | Blame::Suite) {
                outcome.blame = Blame::Stack;
                outcome.reason.take_if(|reason| reason.blame() == Blame::Suite);
            }
            add_facts(outcome, self.machine);
        }
        HealthCheck::of(icd, COMPILER_CHECK, transcript)
    }
}

/// Every health script, the essential one first.
fn scripts() -> Result<Vec<Script>> {
    let stem = |source: Source| match source {
        Source::Shipped(path) => Some(path.file_stem()?.to_str()?.to_owned()),
        Source::Disk(_) => None,
    };
    let others =
        Source::shipped("health").into_iter().filter_map(stem).filter(|it| it != ESSENTIAL);
    [ESSENTIAL.into()].into_iter().chain(others).map(|name| script(&name)).collect()
}

/// The targets that the globs take, or with no glob those that stand for their families.
fn choose<'d>(
    listings: &[(Icd, Listing<'d>)],
    globs: &[String],
    stack: &mut Stack,
) -> Result<Vec<Target<'d>>> {
    let all = || listings.iter().flat_map(|(_, listing)| &listing.targets);
    if globs.is_empty() {
        let named = all().filter_map(|it| Some(format!("{} for {}", it.name, it.family?)));
        let named = Vec::from_iter(named).join(", ");
        if !named.is_empty() {
            stack.notes.push(format!("with no --target, clvet took {named}"));
        }
        return Ok(all().filter(|target| target.family.is_some()).cloned().collect());
    }
    let is_broken = stack.checks.iter().any(HealthCheck::has_failed)
        || listings.iter().any(|(_, listing)| listing.broken.is_some());
    for glob in globs.iter().filter(|glob| !all().any(|target| takes(glob, &target.name))) {
        let names = all().map(|it| &it.name).filter(|name| !name.contains(FEATURES_START));
        let mut lines = vec![yaml::unknown("target", glob, names) + "; `clvet devices` lists them"];
        lines.extend(listings.iter().flat_map(|(_, listing)| listing.absent.clone()));
        // The target may be one of the driver that is broken.
        match is_broken {
            true => stack.notes.push(format!("--target {glob} takes no target that works")),
            false => return Err(Error::Usage(lines.join("\n"))),
        }
    }
    Ok(all().filter(|it| globs.iter().any(|glob| takes(glob, &it.name))).cloned().collect())
}

fn assumptions(target: &Target) -> Option<String> {
    let values = target.group.assume.0.iter().map(|(name, value)| format!("{name}={value}"));
    let (icd, values) = (&target.icd, Vec::from_iter(values).join(" "));
    (!values.is_empty())
        .then(|| format!("a target of {icd} does not tell these, so clvet assumes {values}"))
}
