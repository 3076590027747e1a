//! Which cases a run takes: filters, tags and shards.

mod filter;
mod shard;

pub use filter::Selection;
pub use shard::parse_shard;

use crate::base::hash::stable_hash;
use crate::base::sync::lock;
use crate::base::yaml::FileError;
use crate::record::{CaseId, Shard};
use crate::suite::{Body, Case, Catalog};
use indexmap::IndexMap;
use rayon::prelude::*;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Mutex;

/// Tells programs apart within one run.
pub type ProgramId = u64;

pub fn program_id(build: &impl Hash) -> ProgramId {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(build)
}

/// A checked case, with what scheduling needs to know of it.
pub struct Planned {
    pub case: Case,
    pub programs: Vec<ProgramId>,
    /// Estimated peak bytes.
    pub memory: u64,
    pub has_steps: bool,
}

impl Planned {
    fn new(case: &Case) -> Result<Self, FileError> {
        let mut planned =
            Self { case: case.clone(), programs: vec![], memory: 0, has_steps: false };
        if let Body::Steps(script) = case.body()? {
            planned.programs = script.builds().iter().map(program_id).collect();
            planned.memory = script.memory();
            planned.has_steps = true;
        }
        Ok(planned)
    }
}

pub struct Plan {
    pub cases: Vec<Planned>,
    /// Of the selection before sharding.
    pub digest: String,
    pub selection: Selection,
    pub shard: Option<Shard>,
    /// In a shard: where each case of the selection goes, but for those that collect tests.
    pub dealt: IndexMap<CaseId, u32>,
    /// The collected tests that go to a shard by another name than their own.
    shard_keys: Mutex<HashMap<CaseId, CaseId>>,
}

impl Plan {
    /// Checks every case of the user's suites, selected or not, and the selected shipped ones.
    pub fn new(
        catalog: &Catalog,
        selection: Selection,
        shard: Option<Shard>,
    ) -> Result<Self, FileError> {
        let planned = catalog.cases.par_iter().filter_map(|case| match selection.takes(case) {
            true => Some(Planned::new(case)),
            false if case.is_shipped() => None,
            false => case.body().err().map(Err),
        });
        // Collected in order first, so that the error is the first of the file on every run.
        let mut cases = planned.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
        let digest = format!("{:016x}", stable_hash(cases.iter().map(|planned| &*planned.case.id)));
        let mut dealt = IndexMap::new();
        if let Some(shard) = shard {
            let programs: Vec<&[ProgramId]> =
                cases.iter().map(|planned| &*planned.programs).collect();
            let shards = cases.iter().zip(shard::assign(&programs, shard.count));
            // Every shard collects, and then takes its share of the tests.
            let whole = shards.filter(|(planned, _)| !planned.case.collects_tests());
            dealt.extend(whole.map(|(planned, to)| (planned.case.id.clone(), to)));
            cases.retain(|planned| dealt.get(&planned.case.id).is_none_or(|to| *to == shard.index));
        }
        Ok(Self { cases, digest, selection, shard, dealt, shard_keys: Mutex::default() })
    }

    /// Tests with one key fall to one shard.
    pub fn deal_as(&self, id: &CaseId, key: CaseId) {
        if self.shard.is_some() && key != *id {
            lock(&self.shard_keys).insert(id.clone(), key);
        }
    }

    /// Whether a test of an outside program falls to this shard.
    pub fn shard_takes(&self, id: &str) -> bool {
        self.deal(id).map(|(_, to)| to) == self.shard.map(|shard| shard.index)
    }

    /// The name that a test of an outside program is dealt by, and its shard.
    pub fn deal(&self, id: &str) -> Option<(CaseId, u32)> {
        let count = self.shard?.count;
        let mut cases = self.cases.iter().map(|planned| &planned.case);
        let whole = cases.find(|case| case.id.holds(id) && case.tells_tests_by_running());
        let keys = lock(&self.shard_keys);
        let key = whole.map(|case| &case.id).or(keys.get(id)).map_or(id, CaseId::as_str);
        // FNV's low bits mix poorly.
        Some((key.into(), ((stable_hash([key]) >> 16) % u64::from(count)) as u32 + 1))
    }
}
