//! What changed between two records.

use super::worse::worsening;
use crate::base::Exit;
use crate::record::{CaseResult, Package, Record, Stage, Verdict};
use crate::report::columns::Columns;
use crate::report::explain;
use crate::report::formats::console::{Line, Tone};
use crate::report::text::{count, shorten, some_of};
use indexmap::{IndexMap, IndexSet};
use std::collections::BTreeMap;

/// Of each kind but regressions, which are all listed.
const MOST_LISTED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Regression,
    /// It passed, and now its device fails a health check.
    Blocked,
    /// It failed before too.
    Worse,
    Fix,
    Vanished,
    Skips,
    /// It ran and failed, and now its device fails a health check.
    Untested,
    Other,
    Added,
}

impl Change {
    fn between(old: Option<&CaseResult>, new: Option<&CaseResult>) -> Option<Self> {
        let Some(new) = new else { return Some(Self::Vanished) };
        let Some(old) = old else {
            return Some(if is_red(new) { Self::Regression } else { Self::Added });
        };
        let was_broken = is_red(old) || old.verdict == Verdict::Blocked;
        let now_passes = matches!(new.verdict, Verdict::Pass | Verdict::Xpass);
        Some(match (old.verdict, new.verdict) {
            _ if is_red(new) && !was_broken => Self::Regression,
            // That it builds says nothing of what a launch would show.
            _ if new.outcome.compiled
                && !old.outcome.compiled
                && old.verdict != Verdict::Skip
                && old.verdict != Verdict::Blocked
                && old.outcome.stage != Some(Stage::Build) =>
            {
                Self::Skips
            }
            // A rule makes the run green, but the case is no less broken for it.
            (Verdict::Pass, Verdict::Xfail) => Self::Regression,
            (Verdict::Pass | Verdict::Xpass | Verdict::Flaky, Verdict::Blocked) => Self::Blocked,
            _ if now_passes && (was_broken || old.verdict == Verdict::Xfail) => Self::Fix,
            _ if worsening(old, new).is_some() => Self::Worse,
            (old, new) if old == new => return None,
            (_, Verdict::Skip) => Self::Skips,
            (was, Verdict::Blocked) if was != Verdict::Skip => Self::Untested,
            _ => Self::Other,
        })
    }

    fn heading(self) -> (Tone, &'static str) {
        match self {
            Self::Regression => (Tone::Bad, "Regressions"),
            Self::Blocked => (Tone::Bad, "Passed before, now blocked"),
            Self::Worse => (Tone::Warning, "Failed in a worse way"),
            Self::Fix => (Tone::Good, "Fixes"),
            Self::Vanished => (Tone::Warning, "Vanished"),
            Self::Skips => (Tone::Warning, "Began to skip"),
            Self::Untested => (Tone::Warning, "Failed before, now blocked"),
            Self::Other => (Tone::Heading, "Other changes"),
            Self::Added => (Tone::Heading, "New"),
        }
    }
}

fn is_red(result: &CaseResult) -> bool {
    result.unexpected && result.verdict != Verdict::Xpass
}

pub struct Diff {
    /// Whether a case that vanished, began to skip or got worse is red too.
    is_strict: bool,
    options: Vec<String>,
    /// For each kind of change, a line for each case under its device.
    changes: BTreeMap<Change, IndexMap<String, Vec<String>>>,
    stack: Vec<String>,
    /// Why the old record, and the new one, are not whole.
    gaps: [Vec<String>; 2],
}

impl Diff {
    pub fn between(old: &Record, new: &Record) -> Self {
        let [old_columns, new_columns] = Columns::of_both([old, new]);
        let (before, after) = (cells(old, &old_columns), cells(new, &new_columns));
        let mut changes: BTreeMap<Change, IndexMap<String, Vec<String>>> = BTreeMap::new();
        let vanished = before.keys().filter(|&cell| !after.contains_key(cell));
        for cell @ (device, case) in after.keys().chain(vanished) {
            let (old, new) = (before.get(cell).copied(), after.get(cell).copied());
            if let Some(change) = Change::between(old, new) {
                let lines = changes.entry(change).or_default().entry(device.clone()).or_default();
                lines.push(format!("{device} {case}: {}", transition(old, new)));
            }
        }
        let stack = changed(&versions(old, &old_columns), &versions(new, &new_columns));
        let options = changed(&options(old), &options(new));
        Self { is_strict: false, options, changes, stack, gaps: [old.gaps(), new.gaps()] }
    }

    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    fn total(&self, change: Change) -> usize {
        self.changes.get(&change).map_or(0, |devices| devices.values().map(Vec::len).sum())
    }

    fn regressions(&self) -> usize {
        self.total(Change::Regression) + self.total(Change::Blocked)
    }

    /// A new record that is not whole may hide a regression, so it counts as one.
    pub fn exit_code(&self) -> Exit {
        let losses = [Change::Vanished, Change::Skips, Change::Worse, Change::Untested];
        let has_lost = self.is_strict && losses.into_iter().any(|change| self.total(change) > 0);
        match has_lost || self.regressions() > 0 || !self.gaps[1].is_empty() {
            true => Exit::Red,
            false => Exit::Green,
        }
    }

    pub fn lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut section = |tone, heading: String, items: &[String]| {
            if !items.is_empty() {
                lines.push((tone, heading));
                lines.extend(items.iter().map(|item| (Tone::Plain, format!("  {item}"))));
                lines.push((Tone::Plain, String::new()));
            }
        };
        section(Tone::Heading, "Changes to the stack".into(), &self.stack);
        section(Tone::Heading, "Changes to the options".into(), &self.options);
        for (&change, devices) in &self.changes {
            let most = match change {
                Change::Regression => usize::MAX,
                Change::Blocked | Change::Added => 5,
                _ => MOST_LISTED,
            };
            let items: Vec<_> = devices.values().flat_map(|lines| some_of(lines, most)).collect();
            let (tone, heading) = change.heading();
            section(tone, format!("{heading} ({})", self.total(change)), &items);
        }
        section(Tone::Warning, "The old results are incomplete".into(), &self.gaps[0]);
        section(Tone::Bad, "The new results are incomplete".into(), &self.gaps[1]);
        let [fixed, vanished, skips] =
            [Change::Fix, Change::Vanished, Change::Skips].map(|change| self.total(change));
        let regressions = count(self.regressions(), "regression");
        let worse = match self.total(Change::Worse) {
            0 => String::new(),
            worse => format!(", {worse} failed in a worse way"),
        };
        let incomplete = if self.gaps[1].is_empty() { "" } else { "; INCOMPLETE" };
        lines.push((
            if self.exit_code() == Exit::Green { Tone::Good } else { Tone::Bad },
            format!("{regressions}, {fixed} fixed, {vanished} vanished, {skips} began to skip{worse}{incomplete}"),
        ));
        lines
    }
}

/// Results by device and case. Of a health check that each shard repeats, the worst.
fn cells<'r>(record: &'r Record, columns: &Columns) -> IndexMap<(String, &'r str), &'r CaseResult> {
    let mut cells = IndexMap::new();
    for result in &record.results {
        let kept = cells.entry((columns.name(result), result.case.as_str())).or_insert(result);
        if (is_red(result), result.verdict) > (is_red(kept), kept.verdict) {
            *kept = result;
        }
    }
    cells
}

fn transition(old: Option<&CaseResult>, new: Option<&CaseResult>) -> String {
    let verdict = |result: Option<&CaseResult>| result.map_or("absent", CaseResult::word);
    let why = new.filter(|new| new.verdict != Verdict::Blocked).map(explain::reason);
    let why = old.zip(new).and_then(|(old, new)| worsening(old, new)).or(why);
    let why = why.filter(|why| !why.is_empty()).map(|why| format!(" ({})", shorten(&why, 200)));
    format!("{} -> {}{}", verdict(old), verdict(new), why.unwrap_or_default())
}

type Versions = IndexMap<String, IndexSet<String>>;

/// What a record ran on, by name. Shards may have run on hosts that differ.
fn versions(record: &Record, columns: &Columns) -> Versions {
    let mut versions = Versions::new();
    for (index, run) in record.runs.iter().enumerate() {
        let machine = &run.machine;
        let mut note = |name: &str, version: &str| {
            let site = columns.machine(index).map(|site| format!(" on {site}")).unwrap_or_default();
            versions.entry(format!("{name}{site}")).or_default().insert(version.trim().into());
        };
        let loader = run.loader.iter().map(|loader| &loader.package);
        for Package { name, version } in run.icds.iter().map(|i| &i.package).chain(loader).flatten()
        {
            note(name, version.as_deref().unwrap_or("not installed"));
        }
        for device in &run.devices {
            note(&format!("{} driver", device.label), &device.info.driver_version);
            note(&format!("{} platform", device.label), &device.platform.version);
            note(&format!("{} device", device.label), &device.info.name);
        }
        note(
            "system",
            &format!("{} {} {}", machine.distribution, machine.codename, machine.release),
        );
        note("architecture", &machine.architecture);
        note("kernel", &machine.kernel);
        note("CPU", &machine.cpu_model);
        machine.environment.iter().for_each(|(name, value)| note(&format!("${name}"), value));
        note("clvet", &run.clvet);
        note("seed", &run.seed.to_string());
    }
    versions
}

/// Each option of its runs, with its values.
fn options(record: &Record) -> Versions {
    let mut options = Versions::new();
    for run in &record.runs {
        let mut note = |name: &str, value: &str| {
            _ = options.entry(name.into()).or_default().insert(value.into())
        };
        let mut words = run.rerun_options.iter().peekable();
        while let Some(name) = words.next() {
            match (
                name.as_str(),
                words.next_if(|word| !word.starts_with("--")).map_or("given", String::as_str),
            ) {
                ("--seed", _) => {}
                ("--set", setting) => {
                    let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
                    note(&format!("--set {name}"), value);
                }
                (name, value) => note(name, value),
            }
        }
        run.devices
            .iter()
            .filter_map(|it| it.variant.as_ref())
            .for_each(|it| note("--variant", it));
        run.allow_xpass.then(|| note("--allow-xpass", "given"));
        note("--no-device", &format!("{:?}", run.no_device_policy).to_lowercase());
        run.shard
            .filter(|_| !record.merged)
            .into_iter()
            .for_each(|it| note("--shard", &format!("{}/{}", it.index, it.count)));
    }
    options
}

fn changed(old: &Versions, new: &Versions) -> Vec<String> {
    let shown = |versions: Option<&IndexSet<String>>| {
        versions.map_or("absent".into(), |versions| some_of(versions, 4).join(" and "))
    };
    let names: IndexSet<&String> = old.keys().chain(new.keys()).collect();
    let changed = names.into_iter().filter(|&name| old.get(name) != new.get(name));
    changed
        .map(|name| format!("{name}: {} -> {}", shown(old.get(name)), shown(new.get(name))))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::samples::{record, result};
    use crate::record::OutcomeKind::*;

    #[test]
    fn each_pair_of_verdicts_is_its_kind_of_change() {
        let plain = |kind| Some(result("s::a", kind));
        let ruled =
            |kind, verdict| plain(kind).map(|r| CaseResult { verdict, unexpected: false, ..r });
        let xfail = || ruled(Fail, Verdict::Xfail);
        for (old, new, expected) in [
            (plain(Pass), plain(Pass), None),
            (plain(Fail), plain(Fail), None),
            (plain(Pass), plain(Crash), Some(Change::Regression)),
            (plain(Skip), plain(Fail), Some(Change::Regression)),
            (None, plain(Fail), Some(Change::Regression)),
            (xfail(), plain(Crash), Some(Change::Regression)),
            (plain(Pass), xfail(), Some(Change::Regression)),
            (plain(Pass), plain(Blocked), Some(Change::Blocked)),
            (plain(Fail), plain(Pass), Some(Change::Fix)),
            (xfail(), ruled(Pass, Verdict::Xpass), Some(Change::Fix)),
            (plain(Fail), xfail(), Some(Change::Other)),
            (plain(Fail), plain(Crash), Some(Change::Worse)),
            (plain(Crash), plain(Fail), Some(Change::Other)),
            (xfail(), plain(Blocked), Some(Change::Untested)),
            (plain(Fail), plain(Skip), Some(Change::Skips)),
            (plain(Pass), None, Some(Change::Vanished)),
            (None, plain(Pass), Some(Change::Added)),
        ] {
            assert_eq!(Change::between(old.as_ref(), new.as_ref()), expected, "{old:?} {new:?}");
        }
    }

    #[test]
    fn machines_compare_by_device_beside_their_packages() {
        let (old, mut new) = (record(&[("s::a", Pass)]), record(&[("s::a", Pass)]));
        new.runs[0].machine.label = "debian-13".into();
        new.runs[0].icds[0].package.as_mut().unwrap().version = Some("6.0-6".into());
        let diff = Diff::between(&old, &new);
        assert_eq!(diff.stack, ["pocl-opencl-icd: 3.1-3 -> 6.0-6"]);
        assert!(diff.changes.is_empty() && diff.exit_code() == Exit::Green);
        new.runs[0].incomplete = Some("SIGTERM".into());
        assert_eq!(Diff::between(&old, &new).exit_code(), Exit::Red);
    }
}
