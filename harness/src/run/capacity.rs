//! How much of the machine a run may use.

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;

/// The CPUs that affinity and cgroup quota allow, and no more than `DEB_BUILD_OPTIONS` does.
pub fn default_jobs() -> usize {
    let cpus = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let options = std::env::var("DEB_BUILD_OPTIONS").unwrap_or_default();
    parallel_option(&options).map_or(cpus, |most| most.min(cpus))
}

fn parallel_option(options: &str) -> Option<usize> {
    let mut values =
        options.split([' ', '\t', ',']).filter_map(|word| word.strip_prefix("parallel="));
    values.next_back()?.parse().ok().filter(|&jobs| jobs > 0)
}

/// The bytes above which a case is hungry. Any `jobs` cases below it fit in half of the memory.
pub fn hungry_above(jobs: usize) -> u64 {
    const MOST: u64 = 1 << 30;
    available_memory("/".as_ref()).map_or(MOST, |bytes| MOST.min(bytes / 2 / jobs as u64))
}

/// The files in which a version of cgroups keeps a group's memory.
struct MemoryFiles {
    root: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` with the cached files, which count as used but give way.
    cache: [&'static str; 2],
}

const CGROUP_1: MemoryFiles = MemoryFiles {
    root: "sys/fs/cgroup/memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    cache: ["total_inactive_file ", "total_active_file "],
};

/// Past `memory.high` nothing is killed, but everything crawls until its deadline.
const CGROUP_2: MemoryFiles = MemoryFiles {
    root: "sys/fs/cgroup",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    cache: ["inactive_file ", "active_file "],
};

/// The least that the machine, this process's cgroup and each group above it have left.
fn available_memory(root: &Path) -> Option<u64> {
    let free = number_after(&root.join("proc/meminfo"), "MemAvailable:");
    let mut left = Vec::from_iter(free.map(|kibibytes| kibibytes << 10));
    for line in fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default().lines() {
        let (files, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => (CGROUP_2, group),
            [_, "memory", group] => (CGROUP_1, group),
            _ => continue,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        left.extend(groups.filter_map(|group| files.left_in(&root.join(files.root).join(group))));
    }
    left.into_iter().min()
}

impl MemoryFiles {
    fn left_in(&self, group: &Path) -> Option<u64> {
        let limit =
            self.limits.iter().filter_map(|file| number_after(&group.join(file), "")).min()?;
        let cached =
            self.cache.iter().filter_map(|line| number_after(&group.join("memory.stat"), line));
        let usage = number_after(&group.join(self.usage), "").unwrap_or(0);
        Some(limit.saturating_sub(usage.saturating_sub(cached.sum())))
    }
}

fn number_after(file: &Path, start_of_line: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines()
        .find_map(|line| line.strip_prefix(start_of_line)?.split_whitespace().next()?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cgroup_has_its_lowest_limit_less_what_it_cannot_give_back() {
        let left = |cgroup: &str, files: &[(&str, &str)]| {
            let root = tempfile::tempdir().unwrap();
            let proc = [("proc/meminfo", "MemAvailable:   8 kB"), ("proc/self/cgroup", cgroup)];
            for (name, text) in proc.iter().chain(files) {
                let file = root.path().join(name.replace('~', "sys/fs/cgroup"));
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, text).unwrap();
            }
            available_memory(root.path())
        };
        assert_eq!(left("0::/job", &[("~/job/memory.max", "max")]), Some(8192));
        let limited = [("~/job/memory.max", "5000"), ("~/job/memory.high", "4000")];
        assert_eq!(left("0::/job/step", &limited), Some(4000));
        let used = [
            ("~/job/memory.current", "3000"),
            ("~/job/memory.stat", "inactive_file 500\nactive_file 20"),
        ];
        assert_eq!(left("0::/job", &[limited, used].concat()), Some(1520));
        let full =
            [("~/memory/memory.limit_in_bytes", "100"), ("~/memory/memory.usage_in_bytes", "120")];
        assert_eq!(left("4:memory:/job", &full), Some(0));
    }

    #[test]
    fn reads_debians_parallel_option() {
        assert_eq!(parallel_option("nocheck parallel=3 terse"), Some(3));
        assert_eq!(parallel_option("parallel=2,nodoc"), Some(2));
        for options in ["", "parallel=0", "parallel=x", "noparallel=2"] {
            assert_eq!(parallel_option(options), None);
        }
    }
}
