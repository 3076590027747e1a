//! `--rerun-failed`: what an earlier run left to do, and whether this one did it.

use super::RunOptions;
use crate::base::input::Source;
use crate::base::{Error, Result};
use crate::record::{CaseId, CaseResult, DeviceLabel, OutcomeKind, Record, Run, Verdict};
use crate::report::{count, some_of};
use crate::stack::discover::{self, Drivers};
use crate::suite::plan::Plan;
use indexmap::{IndexMap, IndexSet};
use std::collections::{BTreeMap, HashSet};

pub struct Rerun {
    /// The cases to take.
    pub ids: HashSet<CaseId>,
    /// What must run for the rerun to be green, each with whether it failed, and so may not skip now.
    owed: IndexMap<(DeviceLabel, CaseId), bool>,
    pub notes: Vec<String>,
}

impl Rerun {
    /// Gives `options` the earlier run's own, and its ICDs and variants as far as they are here.
    pub fn carry_over(options: &mut RunOptions) -> Result<Option<Self>> {
        let Some(record) = options.rerun_failed.clone() else { return Ok(None) };
        if record.runs.iter().any(|run| run.compile_only) != record.is_compile_only()
            || options.compile_only && !record.is_compile_only()
        {
            return Err(Error::Usage(
                "--rerun-failed cannot mix cases that ran with cases that are only compiled; give the results of one kind of run".into(),
            ));
        }
        options.adopt(&record.runs);
        let mut rerun = Self { ids: HashSet::new(), owed: IndexMap::new(), notes: Vec::new() };
        for (device, cases) in record.runs.iter().flat_map(|run| &run.unfinished) {
            rerun.owed.extend(cases.iter().map(|case| ((device.clone(), case.clone()), false)));
        }
        for result in record.results.iter().filter(|result| !result.is_health_check()) {
            if result.unexpected || result.verdict == Verdict::Blocked {
                rerun.owed.insert((result.device.clone(), result.case.clone()), result.unexpected);
            }
        }
        rerun.ids.extend(rerun.owed.keys().map(|(_, case)| case.clone()));
        if !knows_what_is_missing(&record) {
            rerun.notes.push("the earlier results do not say which cases are missing, so each without a result runs".into());
            let done: HashSet<_> = record.results.iter().map(|it| (&it.device, &it.case)).collect();
            let devices = Vec::from_iter(record.runs.iter().flat_map(|run| &run.devices));
            let is_done = |id: &CaseId| {
                !devices.is_empty() && devices.iter().all(|it| done.contains(&(&it.label, id)))
            };
            let (_, plan) = options.cases.plan(None)?;
            let all = plan.cases.into_iter().map(|planned| planned.case.id);
            rerun.ids.extend(all.filter(|id| !is_done(id)));
        }
        if rerun.ids.is_empty() {
            return Err(Error::Usage(
                "no case went wrong in that run, so there is none to run again".into(),
            ));
        }
        rerun.carry_devices(&record, options)?;
        Ok(Some(rerun))
    }

    fn carry_devices(&mut self, record: &Record, options: &mut RunOptions) -> Result<()> {
        let stack = &mut options.common.stack;
        let drivers = Drivers::load(&Source::find(&stack.drivers)?)?;
        let is_red = |index, name: &str| {
            record
                .results
                .iter()
                .any(|it| it.run == index && it.unexpected && it.device.icd() == name)
        };
        let (mut icds, mut variants) = (IndexSet::new(), IndexSet::new());
        for (index, run) in record.runs.iter().enumerate() {
            let has_device = |name: &str| run.devices.iter().any(|device| device.icd == name);
            let used =
                run.icds.iter().filter(|icd| has_device(&icd.name) || is_red(index, &icd.name));
            icds.extend(used.map(|icd| icd.selector.clone()));
            variants.extend(run.devices.iter().filter_map(|device| device.variant.clone()));
        }
        let mut is_here = |found: Result<()>| {
            found
                .map_err(|why| {
                    self.notes.push(format!("a device of the earlier run is not here: {why}"))
                })
                .is_ok()
        };
        let one = std::slice::from_ref;
        icds.retain(|icd| is_here(discover::registrations(one(icd), &[], &drivers).map(drop)));
        variants.retain(|variant| is_here(drivers.variants(one(variant)).map(drop)));
        // The earlier ones come first, so that two of one name keep their labels.
        stack.icd.splice(..0, icds);
        stack.variant.splice(..0, variants);
        // A run that had a real device beside its targets named none.
        let devices = record.runs.iter().flat_map(|run| &run.devices);
        let targets: Option<IndexSet<String>> = devices.map(|it| it.target.clone()).collect();
        options.targets.extend(targets.unwrap_or_default());
        Ok(())
    }

    /// What is owed, but for the cases that the user's filters, tags or shard leave out.
    pub fn owed_by<'r>(
        &'r self,
        plan: &'r Plan,
    ) -> impl Iterator<Item = (&'r DeviceLabel, &'r CaseId)> {
        let planned: HashSet<&CaseId> = plan.cases.iter().map(|planned| &planned.case.id).collect();
        let holders = Vec::from_iter(
            plan.cases.iter().map(|it| &it.case).filter(|case| case.collects_tests()),
        );
        let is_taken = move |id: &CaseId| {
            planned.contains(id)
                || holders.iter().any(|case| case.id.holds(id)) && plan.shard_takes(id)
        };
        self.owed
            .keys()
            .filter(move |(_, case)| is_taken(case))
            .map(|(device, case)| (device, case))
    }

    /// Makes the record incomplete if something that is owed did not run.
    pub fn settle(&self, plan: &Plan, record: &mut Record) {
        let results: BTreeMap<(&DeviceLabel, &str), &CaseResult> =
            record.results.iter().map(|it| ((&it.device, it.case.as_str()), it)).collect();
        let (run, mut unpaid) = (&mut record.runs[0], Vec::new());
        for (device, case) in self.owed_by(plan) {
            let has_failed = self.owed[&(device.clone(), case.clone())];
            // A file that could not be collected is made up for by its tests.
            let from_here = results.range((device, case.as_str())..);
            let mut own = from_here.map_while(|((label, id), result)| {
                Some((id.strip_prefix(case.as_str()).filter(|_| *label == device)?, result))
            });
            let is_paid = own.any(|(rest, result)| {
                let is_evaded =
                    has_failed && result.outcome.kind == OutcomeKind::Skip && result.rule.is_none();
                rest.is_empty() && !is_evaded || rest.starts_with(['/', ':'])
            });
            let unfinished = run.unfinished.entry(device.clone()).or_default();
            if is_paid {
                unfinished.swap_remove(case);
            } else {
                unfinished.insert(case.clone());
                unpaid.push(format!("{case} on {device}"));
            }
        }
        run.unfinished.retain(|_, cases| !cases.is_empty());
        if !unpaid.is_empty() {
            let (number, names) = (count(unpaid.len(), "case"), some_of(unpaid, 5).join(", "));
            run.incomplete.get_or_insert(format!(
                "{number} of the earlier run could not be run again: {names}"
            ));
        }
    }
}

/// 0.1.0 kept no list of what was still to run, and a missing shard has none.
fn knows_what_is_missing(record: &Record) -> bool {
    let has_list = |run: &Run| run.goes_past_failures && !run.devices.is_empty();
    let cut_short = Vec::from_iter(record.runs.iter().filter(|run| run.incomplete.is_some()));
    cut_short.iter().copied().all(has_list) && record.gaps().len() <= cut_short.len()
}
