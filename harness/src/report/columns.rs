//! Names for devices that stay distinct when runs are merged.

use crate::record::{CaseResult, Machine, Record};
use std::collections::{HashMap, HashSet};

pub struct Columns {
    /// Of each run: its machine's label, with a number where it repeats another run's cases.
    sites: Vec<String>,
    several: bool,
}

impl Columns {
    pub fn of(record: &Record) -> Self {
        let mut cases = vec![HashSet::new(); record.runs.len()];
        if record.runs.len() > 1 {
            for result in record.results.iter().filter(|result| !result.is_health_check()) {
                cases[result.run].insert((&result.device, &result.case));
            }
        }
        let mut taken: HashMap<String, HashSet<_>> = HashMap::new();
        let mut sites = Vec::new();
        for (run, cases) in record.runs.iter().zip(cases) {
            let (mut site, mut copy) = (run.machine.label.clone(), 1);
            while taken.get(&site).is_some_and(|others| !others.is_disjoint(&cases)) {
                copy += 1;
                site = format!("{}~{copy}", run.machine.label);
            }
            taken.entry(site.clone()).or_default().extend(cases);
            sites.push(site);
        }
        Self { sites, several: taken.len() > 1 }
    }

    /// Without the machines' labels, which the user may have made of their host names.
    pub fn anonymous(record: &Record) -> Self {
        let machines = record.runs.iter().map(|run| &run.machine);
        let site = |m: &Machine| format!("{}{}-{}", m.distribution, m.release, m.architecture);
        Self { sites: machines.map(site).collect(), ..Self::of(record) }
    }

    /// For two records, such that the names in one mean the same in the other.
    pub fn of_both(records: [&Record; 2]) -> [Self; 2] {
        let both = records.map(Self::of);
        let several = both.iter().any(|columns| columns.several);
        both.map(|columns| Self { several, ..columns })
    }

    pub fn machine(&self, run: usize) -> Option<&str> {
        self.several.then(|| self.sites[run].as_str())
    }

    /// The device's label, after its machine's where the record has several.
    pub fn device(&self, run: usize, label: &str) -> String {
        self.machine(run).map_or_else(|| label.into(), |machine| format!("{machine}:{label}"))
    }

    pub fn name(&self, result: &CaseResult) -> String {
        self.device(result.run, &result.device)
    }
}
