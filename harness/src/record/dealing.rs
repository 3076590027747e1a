//! The proof that the shards of a merge ran each case exactly once.

use super::{CaseId, Record, Run};
use indexmap::{IndexMap, IndexSet};

const MOST_NAMED: usize = 5;

impl Record {
    /// Each shard deals the cases by itself, so shards with different options may disagree.
    pub(super) fn dealing_gaps(&self) -> IndexSet<String> {
        let mut gaps = IndexSet::new();
        for ((machine, device, _, count), runs) in self.shard_sets() {
            // A set that is not whole is reported as that, and 0.1.0 recorded no dealing.
            let hands =
                runs.iter().filter_map(|run| Some((run.shard?.index, run.dealt.get(device)?)));
            let hands: IndexMap<_, _> = hands.collect();
            if hands.len() != count as usize {
                continue;
            }
            let mut takers: IndexMap<&CaseId, usize> = IndexMap::new();
            for (index, dealt) in hands {
                for (case, shard) in dealt {
                    *takers.entry(case).or_default() += usize::from(*shard == index);
                }
            }
            for (times, what) in [(0..1, "no shard ran"), (2..usize::MAX, "several shards ran")] {
                let cases = takers.iter().filter(|(_, takers)| times.contains(takers));
                let cases = Vec::from_iter(cases.map(|(case, _)| case.as_str()));
                if !cases.is_empty() {
                    let named = cases[..cases.len().min(MOST_NAMED)].join(", ");
                    let more = if cases.len() > MOST_NAMED { " and more" } else { "" };
                    gaps.insert(format!(
                        "{what} {named}{more} on {machine} ({device}): give every shard the same filters and --set values"
                    ));
                }
            }
        }
        gaps
    }

    /// The runs that are shards of one job, by machine, device, plan and number of shards.
    pub(super) fn shard_sets(&self) -> IndexMap<(&str, &str, &str, u32), Vec<&Run>> {
        let mut sets: IndexMap<_, Vec<_>> = IndexMap::new();
        for run in &self.runs {
            let Some(shard) = run.shard else { continue };
            let labels = run.devices.iter().map(|device| device.label.as_str());
            for device in labels.chain(run.devices.is_empty().then_some("no device")) {
                let set = (run.machine.label.as_str(), device, run.plan.as_str(), shard.count);
                sets.entry(set).or_default().push(run);
            }
        }
        sets
    }
}
