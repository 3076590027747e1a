//! `health::kernel`: a device, or a variant of one, builds a kernel that uses each part of its
//! compiler, gives the known answer, and lets the process exit.

use super::icd::{devices, is_empty, Probed};
use super::surroundings::{add_to_log, assignments};
use super::{pace, HealthCheck, HealthChecker};
use crate::base::input::Source;
use crate::base::lines::says_why;
use crate::base::Result;
use crate::process::protocol::Job;
use crate::process::{Setting, TestDevice, Transcript};
use crate::record::{Outcome, OutcomeKind, Reason, Stage};
use crate::script::Script;
use crate::stack::discover::{layers, Driver, Variant};

/// One of those in `suites/health`.
pub fn script(name: &str) -> Result<Script> {
    let source = Source::Shipped(format!("health/{name}.yaml").into());
    let mut script: Script = source.load()?;
    script
        .prepare(&|name| source.beside(name).bytes())
        .map_err(|error| error.in_file(source.name()))?;
    Ok(script)
}

/// The kernels of the check.
pub(super) struct Kernels {
    whole: Script,
    /// Tells a compiler with a broken part from one that is of no use.
    pub plain: Script,
}

impl Kernels {
    pub fn load() -> Result<Self> {
        Ok(Self { whole: script("whole-compiler")?, plain: script("known-answer")? })
    }
}

/// What came of them.
struct Tried<'k> {
    script: &'k Script,
    transcript: Transcript,
    /// Whether cases can run, even if the check failed.
    is_usable: bool,
}

impl HealthChecker<'_> {
    /// The rows of the report that a device has: its own, then its variants'.
    pub(super) fn rows(&self, plain: &TestDevice) -> Vec<TestDevice> {
        let variants = self.variants.iter().filter(|v| v.applies_to(self.machine, &plain.device));
        let own = variants.clone().all(|variant| !variant.replaces).then(|| plain.clone());
        own.into_iter().chain(variants.map(|variant| varied(plain, variant))).collect()
    }

    /// Blocks the row unless a plain kernel works. There is no check where devices are only
    /// listed, and all is well.
    pub(super) fn check_device(
        &self,
        icd: &Probed,
        row: &mut TestDevice,
        kernels: &Kernels,
    ) -> Option<HealthCheck> {
        let Tried { script, transcript, is_usable } = match self.describe_variant(icd, row) {
            Err(mut failed) => {
                row.setting.review(&mut failed);
                self.ask_again(&icd.driver, &row.setting, &icd.job(), &mut failed);
                Tried { script: &kernels.plain, transcript: *failed, is_usable: false }
            }
            Ok(()) if !self.runs_kernels => return None,
            Ok(()) => match self.skipped("kernel", &row.device.icd, Some(&row.device)) {
                Some(skip) => Tried { script: &kernels.whole, transcript: skip, is_usable: true },
                None => self.try_kernels(&icd.driver, row, kernels),
            },
        };
        // A compiler's time tells more than that of the probe, which was the guide until now.
        if transcript.passed() {
            row.setting.measured_slowdown = pace::KERNEL.slowdown(&transcript);
        }
        if !is_usable {
            row.blocked = Some("the device failed its health check".into());
        }
        let (device, icd) = (row.device.label.clone(), row.device.icd.clone());
        Some(HealthCheck { device, icd, name: "kernel", transcript, script: Some(script.clone()) })
    }

    /// Where both kernels fail, the plain one's failure is the shorter way to the cause.
    fn try_kernels<'k>(
        &self,
        driver: &Driver,
        row: &mut TestDevice,
        kernels: &'k Kernels,
    ) -> Tried<'k> {
        let index = row.index;
        let job = |script| Job::run(index, script, 0);
        let attempt = |script| {
            let mut transcript = self.perform(&row.setting, &job(script));
            row.setting.review(&mut transcript);
            Tried { script, is_usable: !transcript.outcome.kind.is_failure(), transcript }
        };
        let mut tried = attempt(&kernels.whole);
        if tried.is_usable {
            return tried;
        }
        let Transcript { outcome, fault, cancelled, .. } = &mut tried.transcript;
        if outcome.stage >= Some(Stage::Build) && fault.is_none() && !*cancelled {
            let plain = attempt(&kernels.plain);
            if plain.is_usable {
                outcome.add_fact("extent", "a plainer kernel works, so the cases still run");
                tried.is_usable = true;
                // This kernel is the quicker, so its time cannot clear a machine of being slow.
                let slowdown = &mut row.setting.measured_slowdown;
                *slowdown = pace::KERNEL.slowdown(&plain.transcript).max(*slowdown);
            } else {
                tried = plain;
            }
        }
        self.ask_again(driver, &row.setting, &job(tried.script), &mut tried.transcript);
        tried
    }

    /// Under a variant a device may have another name, and other claims.
    fn describe_variant(&self, icd: &Probed, row: &mut TestDevice) -> Result<(), Box<Transcript>> {
        if row.device.variant.is_none() {
            return Ok(());
        }
        let mut probe = self.perform(&row.setting, &icd.job());
        if !probe.passed() {
            return Err(probe.into());
        }
        let Some(&(platform, info, address)) = devices(&probe).get(row.index) else {
            probe.outcome = Outcome::fail(Stage::Enumerate, "the device is gone under the variant");
            return Err(probe.into());
        };
        (row.device.platform, row.device.info, row.address) =
            (platform.clone(), info.clone(), address);
        Ok(())
    }

    /// Repeats a failed job without the loader's layers. Returns whether they are to blame.
    fn blames_layers(&self, setting: &Setting, job: &Job, failed: &mut Transcript) -> bool {
        let layers = layers();
        if layers.is_empty() || failed.cancelled || failed.fault.is_some() {
            return false;
        }
        let mut bare = setting.clone();
        // That directory holds no .lay file.
        bare.variables.insert("OPENCL_LAYER_PATH".into(), setting.vendors.display().to_string());
        bare.variables.insert("OPENCL_LAYERS".into(), String::new());
        let mut again = self.perform(&bare, job);
        bare.review(&mut again);
        let lacked_device =
            matches!(job, Job::Probe { .. }) && failed.outcome.kind == OutcomeKind::Fail;
        if !again.passed() || lacked_device && is_empty(&again) {
            return false;
        }
        failed.outcome.set_reason(Reason::Layer);
        failed.outcome.add_fact("passes without", layers.join(", "));
        true
    }

    /// Repeats a failed job to learn why: without layers, and, where the driver did not say why,
    /// with its debug switch on.
    pub(super) fn ask_again(
        &self,
        driver: &Driver,
        setting: &Setting,
        job: &Job,
        failed: &mut Transcript,
    ) {
        if self.blames_layers(setting, job, failed) {
            return;
        }
        // A second wait for a hang would double the time to the verdict.
        let is_futile = failed.outcome.kind == OutcomeKind::Timeout || failed.cancelled;
        if is_futile || driver.debug.is_empty() || says_why(&failed.outcome_with_log().log) {
            return;
        }
        let mut talkative = setting.clone();
        talkative.variables.extend(driver.debug.clone());
        let again = self.perform(&talkative, job);
        if says_why(&again.output) {
            add_to_log(failed, &again.output);
            failed.outcome.add_fact("asked with", assignments(&driver.debug));
        }
    }
}

fn varied(plain: &TestDevice, variant: &Variant) -> TestDevice {
    let mut row = plain.clone();
    row.setting.variables.extend(variant.environment.clone());
    row.setting.variables.retain(|name, _| !variant.unset.contains(name));
    row.setting.unset.clone_from(&variant.unset);
    row.setting.wrapper.clone_from(&variant.wrapper);
    // Workers run in their scratch directories.
    if let Some(program) = row.setting.wrapper.first_mut().filter(|program| program.contains('/')) {
        if let Ok(path) = std::path::absolute(&*program) {
            *program = path.display().to_string();
        }
    }
    row.setting.fails_on = variant.fails_on.clone().map(|pattern| pattern.0);
    row.setting.slowdown = variant.slowdown;
    row.device.label = plain.device.label.with_variant(variant.name());
    row.device.variant = Some(variant.name().into());
    row.device.environment = row.setting.variables.clone();
    row.device.wrapper.clone_from(&variant.wrapper);
    row
}
