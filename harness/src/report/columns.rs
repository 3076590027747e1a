//! Names for devices that stay distinct when runs are merged.

use crate::record::{CaseResult, Record};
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

    /// The device's label, after its machine's where the record has several.
    pub fn device(&self, run: usize, label: &str) -> String {
        match self.several {
            true => format!("{}:{label}", self.sites[run]),
            false => label.into(),
        }
    }

    pub fn name(&self, result: &CaseResult) -> String {
        self.device(result.run, &result.device)
    }
}
