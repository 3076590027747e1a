//! Selects cases by id and tag.

use crate::base::yaml;
use crate::base::{Error, Result};
use crate::record::CaseId;
use crate::suite::Case;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use wildmatch::WildMatch;

/// How one FILTER is read. In a glob only `*` and `?` are special, so that brackets are text.
enum Matcher {
    Exact(String),
    Glob(WildMatch),
    Part(String),
}

impl Matcher {
    /// The strictest reading of a filter that matches one of the ids.
    fn strictest<'a>(filter: &str, ids: impl Iterator<Item = &'a str> + Clone) -> Option<Self> {
        let mut readings = vec![Self::Exact(filter.into()), Self::Part(filter.into())];
        if filter.contains(['*', '?']) {
            readings.insert(1, Self::Glob(WildMatch::new(filter)));
            readings.push(Self::Glob(WildMatch::new(&format!("*{filter}*"))));
        }
        readings.into_iter().find(|reading| ids.clone().any(|id| reading.matches(id)))
    }

    fn matches(&self, id: &str) -> bool {
        match self {
            Self::Exact(whole) => id == whole,
            Self::Glob(glob) => glob.matches(id),
            Self::Part(part) => id.contains(part),
        }
    }
}

#[derive(Default)]
pub struct Selection {
    /// The cases that are taken with all the tests that they collect.
    whole: HashSet<CaseId>,
    /// The cases that are taken only for the collected tests that `deferred` picks.
    searched: HashSet<CaseId>,
    /// The filters that match no case, but may match a test that is yet to be collected, each
    /// with whether it has.
    deferred: Vec<(String, AtomicBool)>,
}

impl Selection {
    /// A case is taken when it has any of the tags and matches any of the filters.
    pub fn new(cases: &[Case], filters: &[String], tags: &[String]) -> Result<Self> {
        let known_tags: BTreeSet<&String> = cases.iter().flat_map(|case| &case.tags).collect();
        if let Some(tag) = tags.iter().find(|tag| !known_tags.contains(tag)) {
            return Err(Error::Usage(yaml::unknown("tag", tag, known_tags)));
        }
        let tagged =
            |case: &&Case| tags.is_empty() || case.tags.iter().any(|tag| tags.contains(tag));
        let mut selection = Self::default();
        if filters.is_empty() {
            let taken = cases.iter().filter(tagged).filter(|case| is_on_offer(case, tags, ""));
            selection.whole.extend(taken.map(|case| case.id.clone()));
        }
        for filter in filters {
            let offered =
                cases.iter().filter(tagged).filter(|case| is_on_offer(case, tags, filter));
            selection.add(filter, &offered.collect::<Vec<_>>())?;
        }
        if selection.whole.is_empty() && selection.searched.is_empty() {
            return Err(Error::Usage(
                "no case is selected: these suites run only when a tag or filter asks; give one, such as the suite's name".into(),
            ));
        }
        Ok(selection)
    }

    /// These ids, of cases or of collected tests, as far as the filters and tags take them.
    pub fn of_ids(
        cases: &[Case],
        ids: &HashSet<CaseId>,
        filters: &[String],
        tags: &[String],
    ) -> Result<Self> {
        let narrowed = !filters.is_empty() || !tags.is_empty();
        let outer = narrowed.then(|| Self::new(cases, filters, tags)).transpose()?;
        let by_id: HashMap<&str, &Case> =
            cases.iter().map(|case| (case.id.as_str(), case)).collect();
        let collectors: Vec<&Case> = cases.iter().filter(|case| case.collects_tests()).collect();
        let mut selection = Self::default();
        for id in ids.iter().collect::<BTreeSet<_>>() {
            let collector = || collectors.iter().find(|case| case.id.holds(id));
            match by_id.get(id.as_str()).or_else(collector) {
                Some(case) if outer.as_ref().is_none_or(|outer| outer.takes(case)) => {
                    selection.add(id, &[case])?
                }
                // Leaving it out in silence could turn a red run green.
                None if !narrowed => {
                    return Err(Error::Usage(format!(
                        "the suites have no case `{id}`; give that run's --suite"
                    )))
                }
                _ => {}
            }
        }
        match selection.whole.is_empty() && selection.searched.is_empty() {
            true => Err(Error::Usage("none of the selected cases went wrong in that run; leave out the filter, or --rerun-failed".into())),
            false => Ok(selection),
        }
    }

    fn add(&mut self, filter: &str, offered: &[&Case]) -> Result<()> {
        let ids = offered.iter().map(|case| case.id.as_str());
        if let Some(matcher) = Matcher::strictest(filter, ids.clone()) {
            self.whole.extend(ids.filter(|id| matcher.matches(id)).map(CaseId::from));
            return Ok(());
        }
        let collectors = offered.iter().filter(|case| case.collects_tests()).map(|case| &case.id);
        let (named, others): (Vec<_>, Vec<_>) =
            collectors.cloned().partition(|id| id.holds(filter));
        let searched = if named.is_empty() { others } else { named };
        if searched.is_empty() {
            let is_path =
                filter.ends_with(".yaml") || filter.ends_with(".yml") || Path::new(filter).exists();
            let hint = match is_path {
                true => Some(format!("; to run the suite there, write `--suite {filter}`")),
                false => yaml::nearest(filter, ids).map(|id| format!("; did you mean `{id}`?")),
            };
            return Err(Error::Usage(format!(
                "no case matches `{filter}`{}",
                hint.unwrap_or_default()
            )));
        }
        self.searched.extend(searched);
        self.deferred.push((filter.into(), AtomicBool::new(false)));
        Ok(())
    }

    pub fn takes(&self, case: &Case) -> bool {
        self.takes_whole(case) || self.searched.contains(&case.id)
    }

    pub fn takes_whole(&self, case: &Case) -> bool {
        self.whole.contains(&case.id)
    }

    /// Those of these tests that filters ask for by name.
    pub fn pick_collected<'a>(&self, ids: &'a [CaseId]) -> HashSet<&'a str> {
        let ids = ids.iter().map(CaseId::as_str);
        let mut picked = HashSet::new();
        for (filter, has_matched) in &self.deferred {
            if let Some(matcher) = Matcher::strictest(filter, ids.clone()) {
                picked.extend(ids.clone().filter(|id| matcher.matches(id)));
                has_matched.store(true, Relaxed);
            }
        }
        picked
    }

    /// The complaint about a filter that has matched no test so far.
    pub fn unmatched(&self) -> Option<String> {
        let (filter, _) =
            self.deferred.iter().find(|(_, has_matched)| !has_matched.load(Relaxed))?;
        Some(format!("no case and no collected test matches `{filter}`"))
    }

    /// For when some tests cannot be known, so that any filter may be of one of them.
    pub fn excuse_unmatched(&self) {
        self.deferred.iter().for_each(|(_, has_matched)| has_matched.store(true, Relaxed));
    }
}

fn is_on_offer(case: &Case, tags: &[String], filter: &str) -> bool {
    case.requested_by().is_none_or(|asking| {
        let family = case.suite().split('/').next().unwrap_or_default();
        asking.iter().any(|tag| tags.contains(tag)) || filter.starts_with(family)
    })
}
