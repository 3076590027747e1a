//! What cases are run on and judged by.

use super::{CommonOptions, RunInputs, RunOptions, Task};
use crate::base::Result;
use crate::process::{Launcher, Scratch, Stop};
use crate::record::{AppliedRule, CaseId, DeviceLabel, Run};
use crate::rules::DeviceRules;
use crate::stack::discover::Registration;
use crate::stack::health::{HealthCheck, HealthChecker, Stack};
use crate::stack::packages::Packages;
use crate::suite::Catalog;
use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

/// A health check is small, so a stack that hangs is known sooner than a case's deadline would tell.
const HEALTH_TIMEOUT: Duration = Duration::from_secs(30);

/// The stack once it has been checked, with the rules for each of its devices.
pub struct ExaminedStack {
    pub inputs: RunInputs,
    pub launcher: Launcher,
    pub packages: Packages,
    pub stack: Stack,
    /// Those of each target.
    pub rules: Vec<DeviceRules>,
}

impl ExaminedStack {
    /// `spare` is a last resort for scratch files.
    pub fn examine(
        inputs: RunInputs,
        options: &CommonOptions,
        stop: Stop,
        spare: Option<&Path>,
        runs_kernels: bool,
    ) -> Result<Self> {
        Self::examine_by(inputs, options, stop, spare, runs_kernels, |checker, icds| {
            checker.examine(icds)
        })
    }

    /// For `run` and `doctor`, which also try the compilers that need no device.
    pub(super) fn for_run(
        inputs: RunInputs,
        options: &RunOptions,
        stop: Stop,
        spare: &Path,
    ) -> Result<Self> {
        let is_checked = !options.no_health_check;
        Self::examine_by(inputs, &options.common, stop, Some(spare), is_checked, |checker, icds| {
            if options.compile_only {
                return checker.examine_compilers(icds, &options.targets);
            }
            let mut stack = checker.examine(icds)?;
            if is_checked {
                checker.try_idle_compilers(&mut stack)?;
            }
            Ok(stack)
        })
    }

    /// For `clvet devices`: the devices and the targets, of which none is checked.
    pub fn list(inputs: RunInputs, options: &CommonOptions, stop: Stop) -> Result<Self> {
        Self::examine_by(inputs, options, stop, None, false, |checker, icds| {
            let mut stack = checker.examine(icds)?;
            checker.name_targets(&mut stack).map(|()| stack)
        })
    }

    fn examine_by(
        inputs: RunInputs,
        options: &CommonOptions,
        stop: Stop,
        spare: Option<&Path>,
        runs_kernels: bool,
        examine: impl FnOnce(&HealthChecker, &[Registration]) -> Result<Stack> + Send,
    ) -> Result<Self> {
        let RunInputs { machine, rules, drivers, variants, icds, .. } = &inputs;
        let launcher = Launcher::new(drivers.cache_variables(), stop, Scratch::new(spare)?)?;
        let packages = Packages::default();
        // A short --timeout is meant for cases. It must not make a healthy stack look broken.
        let limit = options.timeout.map_or(HEALTH_TIMEOUT, |limit| limit.max(HEALTH_TIMEOUT / 3));
        let checker = HealthChecker {
            launcher: &launcher,
            drivers,
            variants,
            packages: &packages,
            rules,
            machine,
            limit,
            runs_kernels,
            fails_on_environment: options.fail_on_environment,
            joins_named_icds: options.joins_named_icds,
        };
        let stack = options.preparing_threads()?.install(|| examine(&checker, icds))?;
        let devices = stack.targets.iter().map(|target| &target.device);
        let rules = devices.map(|device| rules.on(machine, &device.icd, Some(device))).collect();
        Ok(Self { inputs, launcher, packages, stack, rules })
    }

    /// The rules for a health check, which may have no device.
    pub fn rules_on(&self, icd: &str, label: &DeviceLabel) -> DeviceRules {
        let device = self
            .stack
            .targets
            .iter()
            .map(|target| &target.device)
            .find(|device| device.label == *label);
        self.inputs.rules.on(&self.inputs.machine, icd, device)
    }

    pub fn describe(&self, run: &mut Run) {
        run.loader = self.stack.loader.clone();
        run.icds = self.stack.icds.clone();
        run.devices = self.stack.targets.iter().map(|target| target.device.clone()).collect();
        run.no_device = self.stack.no_device.clone();
        run.notes = [&self.launcher.scratch.notes[..], &self.stack.notes].concat();
    }

    pub(super) fn unused_rules(&self, catalog: &Catalog, tasks: &[Task]) -> Vec<AppliedRule> {
        let checks: Vec<CaseId> = self.stack.checks.iter().map(HealthCheck::id).collect();
        let ids = catalog.cases.iter().map(|case| &case.id).chain(&checks);
        let ids: HashSet<&CaseId> = ids.chain(tasks.iter().map(|task| &task.id)).collect();
        // Which tests an outside program holds is unknown where it did not run them all.
        let collectors = catalog.cases.iter().filter(|case| case.collects_tests());
        let holders: Vec<&CaseId> = collectors.map(|case| &case.id).collect();
        let lacking = catalog.cases.iter().filter(|case| case.lacks_its_matrix());
        let matrices = Vec::from_iter(lacking.map(|case| format!("{}[", case.id)));
        let is_unknown = |pattern: &String| {
            holders.iter().any(|case| case.holds(pattern))
                || matrices.iter().any(|start| pattern.starts_with(start))
        };
        let is_known = |rule: &AppliedRule| !rule.cases.iter().any(is_unknown);
        let mut unused: Vec<AppliedRule> = Vec::new();
        for rule in self.rules.iter().flat_map(|rules| rules.unused(&ids)).filter(is_known) {
            if !unused.contains(&rule) {
                unused.push(rule);
            }
        }
        unused
    }
}
