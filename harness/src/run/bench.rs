//! What cases are run on and judged by.

use super::CommonOptions;
use crate::diagnose::{Packages, Signatures};
use crate::discover::{self, Drivers, Registration, Variant};
use crate::health::{Check, Examiner, Stack};
use crate::input::Source;
use crate::judge::{DeviceRules, Rules};
use crate::record::{AppliedRule, Machine, Run};
use crate::schedule::{Launcher, Stop, Task};
use crate::suite::Catalog;
use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

/// A health check is small, so a stack that hangs is known sooner than a case's deadline would tell.
const HEALTH_TIMEOUT: Duration = Duration::from_secs(30);

/// All that is read from files. Loading it starts no process, so a bad file is refused first.
pub struct Knowledge {
    pub machine: Machine,
    pub signatures: Signatures,
    rules: Rules,
    drivers: Drivers,
    variants: Vec<Variant>,
    icds: Vec<Registration>,
}

impl Knowledge {
    pub fn load(options: &CommonOptions) -> Result<Self, String> {
        let mut rules =
            if options.no_default_rules { Vec::new() } else { Source::shipped("rules") };
        rules.extend(Source::find(&options.rules)?);
        let drivers = Drivers::load(&Source::find(&options.stack.drivers)?)?;
        let variants = drivers.variants(&options.stack.variant)?;
        Ok(Self {
            machine: discover::machine(options.machine.as_deref()),
            signatures: Signatures::load(&Source::find(&options.stack.signatures)?)?,
            rules: Rules::load(&rules)?,
            icds: discover::registrations(&options.stack.icd, &variants, &drivers)?,
            drivers,
            variants,
        })
    }
}

/// The examined stack.
pub struct Bench {
    pub knowledge: Knowledge,
    pub launcher: Launcher,
    pub packages: Packages,
    pub stack: Stack,
    /// Those of each target.
    pub rules: Vec<DeviceRules>,
}

impl Bench {
    /// `spare` is a last resort for scratch files.
    pub fn examine(
        knowledge: Knowledge,
        options: &CommonOptions,
        stop: Stop,
        spare: Option<&Path>,
        runs_kernels: bool,
    ) -> Result<Self, String> {
        let Knowledge { machine, rules, drivers, variants, icds, .. } = &knowledge;
        let launcher = Launcher::new(drivers.cache_variables(), stop, spare)?;
        let packages = Packages::default();
        // A short --timeout is meant for cases. It must not make a healthy stack look broken.
        let limit = options.timeout.map_or(HEALTH_TIMEOUT, |limit| limit.max(HEALTH_TIMEOUT / 3));
        let examiner = Examiner {
            launcher: &launcher,
            drivers,
            variants,
            packages: &packages,
            rules,
            machine,
            limit,
            runs_kernels,
        };
        let stack = options.preparing_threads()?.install(|| examiner.examine(icds))?;
        let devices = stack.targets.iter().map(|target| &target.device);
        let rules = devices.map(|device| rules.on(machine, &device.icd, Some(device))).collect();
        Ok(Self { knowledge, launcher, packages, stack, rules })
    }

    /// The rules for a health check, which may have no device.
    pub fn rules_on(&self, icd: &str, label: &str) -> DeviceRules {
        let device = self
            .stack
            .targets
            .iter()
            .map(|target| &target.device)
            .find(|device| device.label == label);
        self.knowledge.rules.on(&self.knowledge.machine, icd, device)
    }

    pub fn describe(&self, run: &mut Run) {
        run.loader = self.stack.loader.clone();
        run.icds = self.stack.icds.clone();
        run.devices = self.stack.targets.iter().map(|target| target.device.clone()).collect();
        run.no_device = self.stack.no_device.clone();
        run.notes = [&self.launcher.notes[..], &self.stack.notes].concat();
    }

    pub(super) fn unused_rules(&self, catalog: &Catalog, tasks: &[Task]) -> Vec<AppliedRule> {
        let checks: Vec<String> = self.stack.checks.iter().map(Check::id).collect();
        let ids = catalog.cases.iter().map(|case| &case.id).chain(&checks);
        let ids: HashSet<&String> = ids.chain(tasks.iter().map(|task| &task.id)).collect();
        // Which tests a pytest case holds is unknown where it did not run them all.
        let collectors = catalog.cases.iter().filter(|case| case.collects_tests());
        let prefixes: Vec<String> = collectors.map(|case| format!("{}/", case.id)).collect();
        let is_known = |rule: &AppliedRule| {
            !rule
                .cases
                .iter()
                .any(|pattern| prefixes.iter().any(|prefix| pattern.starts_with(prefix)))
        };
        let mut unused: Vec<AppliedRule> = Vec::new();
        for rule in self.rules.iter().flat_map(|rules| rules.unused(&ids)).filter(is_known) {
            if !unused.contains(&rule) {
                unused.push(rule);
            }
        }
        unused
    }
}
