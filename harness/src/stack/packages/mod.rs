//! Which package a file belongs to. Every answer comes from a package database: none is a guess.

mod dpkg;
mod files;
mod tools;
mod wanted;

pub use files::Damage;
pub use wanted::Wanted;

use crate::base::sync::lock;
use crate::record::Package;
use dpkg::Dpkg;
use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

/// What the databases say of a file that a driver could not use.
#[derive(Clone, Debug, PartialEq)]
pub enum FileStatus {
    /// An installed package owns it, and it is not as installed.
    Damaged { package: Package, path: PathBuf, damage: Damage },
    /// An installed package owns it, or a link on the way to it, and that is in order.
    Intact { package: Package, path: PathBuf },
    /// The one package of the archive that has it is not installed.
    NotInstalled { package: String, path: PathBuf },
    /// Several packages of the archive have such a file, and none of those is installed.
    Candidates(Vec<String>),
    /// No installed package has it where it was looked for.
    Unowned,
    /// A declared dependency is not installed.
    Unmet { package: String, needed_by: String },
}

/// The machine's package databases. Nothing is read before it is needed, or twice.
pub struct Packages {
    /// None where nothing is to be asked.
    dpkg_directory: Option<PathBuf>,
    dpkg: OnceLock<Option<Dpkg>>,
    other_files: OnceLock<String>,
    owners: Cache<PathBuf, Option<Package>>,
    findings: Cache<Wanted, Vec<FileStatus>>,
    verified: Cache<Vec<String>, Vec<(PathBuf, Damage)>>,
}

impl Default for Packages {
    fn default() -> Self {
        Self::with_dpkg(std::env::var_os("DPKG_ADMINDIR").unwrap_or("/var/lib/dpkg".into()).into())
    }
}

impl Packages {
    pub fn with_dpkg(dpkg_directory: PathBuf) -> Self {
        Self { dpkg_directory: Some(dpkg_directory), ..Self::none() }
    }

    /// Knows nothing, for a record or a log that comes from another machine.
    pub fn none() -> Self {
        Self {
            dpkg_directory: None,
            dpkg: OnceLock::new(),
            other_files: OnceLock::new(),
            owners: Cache::new(),
            findings: Cache::new(),
            verified: Cache::new(),
        }
    }

    pub fn installed(&self, name: &str) -> Option<Package> {
        self.dpkg_directory.as_ref()?;
        self.dpkg().map_or_else(|| tools::installed(name), |dpkg| dpkg.installed(name))
    }

    /// For each path, the owner of the file that it leads to, or else of the last link with one.
    pub fn owners<P: AsRef<Path>>(&self, paths: &[P]) -> Vec<Option<Package>> {
        let owner = |path: &P| files::chain(path.as_ref()).iter().rev().find_map(|p| self.owner(p));
        paths.iter().map(owner).collect()
    }

    /// Each installed file of this name, with its package.
    pub fn owners_of_name(&self, name: &str) -> Vec<(PathBuf, Package)> {
        let paths = self.dpkg_directory.iter().flat_map(|_| self.named(name));
        paths.filter_map(|path| self.owner(&path).map(|package| (path, package))).collect()
    }

    /// A package of another architecture that has one of these files, unless one of the `own` has too.
    /// It is given as `name:architecture`. Only dpkg is asked.
    pub fn foreign_owner(&self, files: &[&str], own: &[&str]) -> Option<String> {
        let dpkg = self.dpkg()?;
        let mut holders = Vec::from_iter(files.iter().flat_map(|file| dpkg.holders(file)));
        holders.retain(|(_, architecture)| *architecture != "all");
        let is_native = holders.iter().any(|(_, architecture)| own.contains(architecture));
        let (name, architecture) = holders.first().filter(|_| !is_native)?;
        Some(format!("{name}:{architecture}"))
    }

    /// The files that installed packages have in a directory, and that cannot be read there.
    pub fn lost_files(&self, directory: &Path) -> Vec<String> {
        let start = format!("{}/", directory.display());
        let lists = match self.dpkg() {
            Some(dpkg) => dpkg.lists().collect(),
            None => vec![self.other_files.get_or_init(tools::all_files).as_str()],
        };
        let paths = lists.into_iter().filter(|list| list.contains(&start)).flat_map(str::lines);
        let paths = paths.filter(|path| path.starts_with(&start));
        paths.filter(|path| files::damage(path.as_ref()).is_some()).map(String::from).collect()
    }

    pub fn find(&self, wanted: &Wanted) -> Vec<FileStatus> {
        if self.dpkg_directory.is_none() {
            return Vec::new();
        }
        self.findings.get(wanted, || {
            let places = match wanted {
                Wanted::Path(path) => vec![files::location(Path::new(path))],
                Wanted::Program(name) => files::program_places(name),
                Wanted::Name(name) => self.named(name),
            };
            let is_program = matches!(wanted, Wanted::Program(_));
            let mut found: Vec<Vec<FileStatus>> =
                places.iter().map(|place| self.examine(place, is_program)).collect();
            // A bare name may mean any of its namesakes, so only a damaged one is singled out.
            if matches!(wanted, Wanted::Name(_)) {
                found.retain(|chain| chain.iter().any(|f| matches!(f, FileStatus::Damaged { .. })));
            }
            let found = found.concat();
            let exists = places.iter().any(|place| files::damage(place).is_none());
            match wanted {
                _ if !found.is_empty() => found,
                Wanted::Name(_) => self.in_archive(wanted, &places),
                _ if exists => vec![],
                _ => self.in_archive(wanted, &places),
            }
        })
    }

    /// What is amiss in these packages and in their near dependencies.
    pub fn audit(&self, packages: &[&str]) -> Vec<FileStatus> {
        let closure = match self.dpkg() {
            Some(dpkg) => dpkg.closure(packages),
            None => dpkg::Closure {
                installed: packages.iter().map(|&name| name.into()).collect(),
                unmet: vec![],
            },
        };
        let mut directories = std::collections::HashSet::new();
        // A library that differs and yet loads was most likely replaced on purpose.
        let is_replaced = |(path, damage): &(PathBuf, Damage)| {
            *damage == Damage::Changed && path.to_string_lossy().contains(".so")
        };
        let damaged = self.verify(closure.installed).into_iter().filter(|file| !is_replaced(file));
        // One file stands for its directory, which may have lost thousands.
        let damaged =
            damaged.filter(|(path, _)| directories.insert(path.parent().map(PathBuf::from)));
        let damaged = damaged.take(20).filter_map(|(path, damage)| {
            Some(FileStatus::Damaged { package: self.owner(&path)?, path, damage })
        });
        let unmet = closure.unmet.into_iter();
        unmet
            .map(|(package, needed_by)| FileStatus::Unmet { package, needed_by })
            .chain(damaged)
            .collect()
    }

    fn dpkg(&self) -> Option<&Dpkg> {
        self.dpkg.get_or_init(|| Dpkg::read(self.dpkg_directory.as_ref()?)).as_ref()
    }

    fn owner(&self, place: &PathBuf) -> Option<Package> {
        self.dpkg_directory.as_ref()?;
        self.owners.get(place, || match self.dpkg() {
            Some(dpkg) => dpkg.owner(place),
            None => tools::rpm_owner(place).or_else(|| tools::pacman_owner(place)),
        })
    }

    fn named(&self, name: &str) -> Vec<PathBuf> {
        if let Some(dpkg) = self.dpkg() {
            return dpkg.named(name).into_iter().map(|(path, _)| path).collect();
        }
        let ending = format!("/{name}");
        let paths = self.other_files.get_or_init(tools::all_files).lines();
        paths.filter(|path| path.ends_with(&ending)).map(|p| files::location(p.as_ref())).collect()
    }

    fn verify(&self, packages: Vec<String>) -> Vec<(PathBuf, Damage)> {
        let tool = if self.dpkg().is_some() { "dpkg" } else { "rpm" };
        // With no name, dpkg would verify the whole system.
        if packages.is_empty() || self.dpkg_directory.is_none() {
            return vec![];
        }
        self.verified.get(&packages, || tools::verify(tool, &packages))
    }

    /// The owners along a chain of links, from its end.
    fn examine(&self, place: &Path, is_program: bool) -> Vec<FileStatus> {
        let chain = files::chain(place);
        let mut found = Vec::new();
        for (index, path) in chain.iter().enumerate().rev() {
            let is_end = index + 1 == chain.len();
            let Some(package) = self.owner(path) else {
                if is_end && index > 0 && files::damage(path).is_some() {
                    let target = Wanted::Path(path.display().to_string());
                    found.extend(self.in_archive(&target, &chain[index..]));
                }
                continue;
            };
            let damage = is_end.then(|| self.damage(path, &package, is_program)).flatten();
            let path = path.clone();
            found.push(match damage {
                Some(damage) => FileStatus::Damaged { package, path, damage },
                None => FileStatus::Intact { package, path },
            });
        }
        found
    }

    fn damage(&self, path: &Path, package: &Package, is_program: bool) -> Option<Damage> {
        let runs = || rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok();
        let changed = || {
            let name = &package.name;
            let damaged =
                self.verify(self.dpkg().map_or(vec![name.clone()], |it| it.instances(name)));
            damaged.into_iter().find(|(other, _)| other == path).map(|(_, damage)| damage)
        };
        files::damage(path)
            .or_else(changed)
            .or_else(|| (is_program && !runs()).then_some(Damage::NotExecutable))
    }

    /// `places` are those of a path or a program, or the intact namesakes of a bare name.
    fn in_archive(&self, wanted: &Wanted, places: &[PathBuf]) -> Vec<FileStatus> {
        let is_name = matches!(wanted, Wanted::Name(_));
        let name = wanted.text().rsplit('/').next().unwrap_or_default();
        let mut files = tools::in_archive(name).unwrap_or_default();
        files.retain(|(path, _)| places.contains(path) != is_name && !path.exists());
        files.sort_by(|a, b| a.1.cmp(&b.1));
        files.dedup_by(|a, b| a.1 == b.1);
        let has_database = self.dpkg().is_some() || !self.named("sh").is_empty();
        let has_namesake = is_name && !places.is_empty();
        match files.as_slice() {
            [] if !has_database => vec![],
            [] => vec![FileStatus::Unowned],
            [(path, package)] if !has_namesake => {
                vec![FileStatus::NotInstalled { package: package.clone(), path: path.clone() }]
            }
            _ => vec![FileStatus::Candidates(files.into_iter().map(|(_, name)| name).collect())],
        }
    }
}

struct Cache<K, V>(Mutex<HashMap<K, V>>);

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, key: &K, compute: impl FnOnce() -> V) -> V {
        let mut known = lock(&self.0);
        known.entry(key.clone()).or_insert_with(compute).clone()
    }
}

#[cfg(test)]
mod tests;
