//! Whether a record is green.

use super::{CaseResult, NoDevicePolicy, OutcomeKind, Record, Run, Verdict, COMPILER_CHECK};
use crate::base::Exit;
use indexmap::{IndexMap, IndexSet};

impl CaseResult {
    /// Whether it is a pass of its builds alone.
    pub fn is_compiled(&self) -> bool {
        self.verdict == Verdict::Pass && self.outcome.compiled
    }

    /// Its verdict, as reports spell it.
    pub fn word(&self) -> &'static str {
        match self.is_compiled() {
            true => "compiled",
            false => self.verdict.name(),
        }
    }
}

impl Record {
    pub fn is_compile_only(&self) -> bool {
        !self.runs.is_empty() && self.runs.iter().all(|run| run.compile_only)
    }

    pub fn exit_code(&self) -> Exit {
        if self.results.iter().any(|result| result.unexpected) || !self.gaps().is_empty() {
            return Exit::Red;
        }
        let codes: Vec<Exit> = (0..self.runs.len()).filter_map(|run| self.code_of(run)).collect();
        match [Exit::Red, Exit::Green, Exit::NothingToTest]
            .into_iter()
            .find(|code| codes.contains(code))
        {
            Some(code) => code,
            None if self.runs.is_empty() => Exit::NothingToTest,
            None => Exit::Green,
        }
    }

    /// Whether a run executed a case or, where it is `doctor`'s, checked a device.
    pub fn tested_something(&self, index: usize) -> bool {
        let run = &self.runs[index];
        self.results.iter().filter(|result| result.run == index).any(|result| {
            !matches!(result.outcome.kind, OutcomeKind::Skip | OutcomeKind::Blocked)
                && (!result.is_health_check()
                    || run.plan.is_empty() && run.device(&result.device).is_some())
        })
    }

    /// Whether a run had cases and a device to run them on, and skipped them all.
    pub fn skipped_everything(&self, index: usize) -> bool {
        let mut cases =
            self.results.iter().filter(|it| it.run == index && !it.is_health_check()).peekable();
        cases.peek().is_some() && cases.all(|it| it.outcome.kind == OutcomeKind::Skip)
    }

    /// Whether a run is a shard that had a device, but no case fell to it.
    pub fn is_empty_shard(&self, index: usize) -> bool {
        let run = &self.runs[index];
        run.shard.is_some()
            && run.no_device.is_none()
            && !run.devices.is_empty()
            && self.results.iter().all(|result| result.run != index || result.is_health_check())
    }

    /// Whether a run is a shard that tested nothing on its devices, and another of its job did test.
    pub fn others_tested_for(&self, index: usize) -> bool {
        let run = &self.runs[index];
        let is_sibling = |other: &Run| {
            other.shard.is_some()
                && (&other.machine.label, &other.plan) == (&run.machine.label, &run.plan)
        };
        run.shard.is_some()
            && (self.is_empty_shard(index) || self.skipped_everything(index))
            && (0..self.runs.len())
                .any(|at| is_sibling(&self.runs[at]) && self.tested_something(at))
    }

    /// Of a run with nothing unexpected. A shard's cases may all skip by chance, so only the merge can
    /// tell that its job tested nothing.
    fn code_of(&self, index: usize) -> Option<Exit> {
        if self.tested_something(index) {
            return Some(Exit::Green);
        }
        let run = &self.runs[index];
        let is_lone_part = !self.merged && run.shard.is_some_and(|shard| shard.count > 1);
        let leaves_it_to_the_merge = is_lone_part
            && run.no_device_policy == NoDevicePolicy::Fail
            && self.skipped_everything(index);
        let has_no_say =
            self.is_empty_shard(index) || leaves_it_to_the_merge || self.others_tested_for(index);
        (!has_no_say).then_some(match run.no_device_policy {
            NoDevicePolicy::Skip => Exit::NothingToTest,
            NoDevicePolicy::Fail => Exit::Red,
            NoDevicePolicy::Pass => Exit::Green,
        })
    }

    /// Why the record is not whole: runs that were cut short, and missing or doubled shards.
    pub fn gaps(&self) -> Vec<String> {
        let mut gaps = IndexSet::new();
        for (index, run) in self.runs.iter().enumerate() {
            let name = if self.merged { run.name() } else { "the run".into() };
            gaps.extend(run.incomplete.iter().map(|why| format!("{name} is incomplete: {why}")));
            if run.shard.is_none() && self.runs[..index].contains(run) {
                gaps.insert(format!("{name} is doubled: it was merged twice"));
            }
        }
        if self.merged {
            gaps.extend(self.shard_gaps());
            gaps.extend(self.listing_gaps());
            gaps.extend(self.dealing_gaps());
        }
        gaps.into_iter().collect()
    }

    /// Shards that collected different tests may have left some to nobody.
    fn listing_gaps(&self) -> Vec<String> {
        let (mut firsts, mut gaps) = (IndexMap::new(), Vec::new());
        for run in self.runs.iter().filter(|run| run.shard.is_some()) {
            for listing in &run.listings {
                let key = (&run.machine.label, &run.plan, &listing.device, &listing.case);
                let (first_run, first) = *firsts.entry(key).or_insert((run, listing));
                if first != listing {
                    gaps.push(format!(
                        "{} collected different tests on {}: {} in {}, and {} in {}",
                        listing.case,
                        listing.device,
                        first.tests,
                        first_run.name(),
                        listing.tests,
                        run.name()
                    ));
                }
            }
        }
        gaps
    }

    /// Each device of each machine needs every shard of its plan, once.
    fn shard_gaps(&self) -> Vec<String> {
        let sets = self.shard_sets();
        let mut devices_by_gap: IndexMap<(String, &str), IndexSet<&str>> = IndexMap::new();
        for (&(machine, device, _, count), runs) in &sets {
            let present = Vec::from_iter(runs.iter().filter_map(|run| Some(run.shard?.index)));
            let mut note = |gap| devices_by_gap.entry((gap, machine)).or_default().insert(device);
            let times = |index: u32| present.iter().filter(|&&other| other == index).count();
            let missing = list_shards((1..=count).filter(|&index| times(index) == 0), count);
            if let Some(shards) = missing {
                note(format!("{shards} missing"));
                if sets.keys().filter(|set| (set.0, set.1) == (machine, device)).count() > 1 {
                    note("the shards are of different plans".into());
                }
            }
            let doubled: IndexSet<u32> =
                present.iter().copied().filter(|&i| times(i) > 1).collect();
            if let Some(shards) = list_shards(doubled.into_iter(), count) {
                note(format!("{shards} doubled"));
            }
        }
        let describe = |((gap, machine), devices): ((String, &str), IndexSet<&str>)| {
            format!("{gap} on {machine} ({})", Vec::from_iter(devices).join(", "))
        };
        devices_by_gap.into_iter().map(describe).collect()
    }
}

/// Such as `shard 2/3 is` or `shards 1/3, 2/3 are`.
fn list_shards(indexes: impl Iterator<Item = u32>, count: u32) -> Option<String> {
    const MOST: usize = 20;
    let names: Vec<_> = indexes.take(MOST + 1).map(|index| format!("{index}/{count}")).collect();
    match names.len() {
        0 => None,
        1 => Some(format!("shard {} is", names[0])),
        2..=MOST => Some(format!("shards {} are", names.join(", "))),
        _ => Some(format!("shards {} and more are", names[..MOST].join(", "))),
    }
}

impl Run {
    /// Whether one of its results comes from builds alone, whatever their outcome.
    pub fn only_compiled(&self, result: &CaseResult) -> bool {
        match result.is_health_check() {
            true => result.case.name() == COMPILER_CHECK,
            false => self.compile_only,
        }
    }

    /// Tells it from the other runs of a merge.
    pub fn name(&self) -> String {
        match self.shard {
            Some(shard) => {
                format!("shard {}/{} on {}", shard.index, shard.count, self.machine.label)
            }
            None => format!("the run on {}", self.machine.label),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::{record, result};
    use super::super::*;
    use OutcomeKind::*;

    #[test]
    fn green_needs_that_something_ran() {
        let code = |results: &[_], change: fn(&mut Run)| {
            let mut record = record(results);
            change(&mut record.runs[0]);
            record.exit_code() as u8
        };
        let (health, shard) = (("health::build", Pass), Some(Shard { index: 1, count: 2 }));
        assert_eq!(code(&[health, ("s::a", Pass)], |_| ()), 0);
        assert_eq!(code(&[("s::a", Pass), ("s::b", Crash)], |_| ()), 1);
        assert_eq!(code(&[("s::a", Pass)], |run| run.incomplete = Some("SIGINT".into())), 1);
        assert_eq!(code(&[health, ("s::a", Skip), ("s::b", Blocked)], |_| ()), 77);
        assert_eq!(code(&[], |run| run.no_device_policy = NoDevicePolicy::Fail), 1);
        assert_eq!(code(&[], |run| run.no_device_policy = NoDevicePolicy::Pass), 0);
        assert_eq!(code(&[health], |run| run.plan.clear()), 0);
        assert_eq!(code(&[health], |run| (run.plan, run.devices) = Default::default()), 77);
        let mut empty_shard = record(&[health]);
        empty_shard.runs[0].shard = shard;
        assert_eq!(empty_shard.exit_code() as u8, 0);
        empty_shard.runs[0].devices.clear();
        assert_eq!(empty_shard.exit_code() as u8, 77);
    }

    #[test]
    fn a_merge_needs_each_shard_once_on_each_machine() {
        let gaps = |shards: &[(&str, &str, u32)]| {
            let mut merged = Record { merged: true, ..Record::new(Vec::new()) };
            for (run, &(machine, plan, index)) in shards.iter().enumerate() {
                let mut shard = record(&[]).runs.remove(0);
                shard.shard = Some(Shard { index, count: 2 });
                (shard.machine.label, shard.plan) = (machine.into(), plan.into());
                merged.runs.push(shard);
                merged.results.push(CaseResult { run, ..result("s::a", Pass) });
            }
            assert_eq!(merged.exit_code() as u8, u8::from(!merged.gaps().is_empty()));
            merged.gaps().join("; ")
        };
        assert_eq!(gaps(&[("a", "p", 2), ("b", "p", 1), ("a", "p", 1), ("b", "p", 2)]), "");
        assert_eq!(gaps(&[("a", "p", 1)]), "shard 2/2 is missing on a (pocl/0)");
        assert!(gaps(&[("a", "p", 1), ("b", "p", 2)]).contains("shard 1/2 is missing on b"));
        assert!(gaps(&[("a", "p", 1), ("a", "q", 2)]).contains("different plans"));
        assert!(gaps(&[("a", "p", 1), ("a", "p", 2), ("a", "p", 2)]).contains("2/2 is doubled"));
    }
}
