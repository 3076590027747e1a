//! dpkg's database, read directly: `dpkg-query --search` costs several times as much, and knows
//! only one spelling of each path.

use super::files::location;
use crate::record::Package;
use indexmap::IndexSet;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// From an ICD's package to its compiler, and on to that one's headers. Beyond lies the base system.
const DEPTH: usize = 2;

pub struct Dpkg {
    installed: Vec<Installed>,
    /// By name, and by each name that it provides.
    by_name: HashMap<String, Vec<usize>>,
    diversions: Vec<Diversion>,
}

struct Installed {
    package: Package,
    architecture: String,
    /// Each dependency, as its alternatives.
    depends: Vec<Vec<String>>,
    /// A path a line.
    files: String,
}

impl Installed {
    fn full_name(&self) -> String {
        format!("{}:{}", self.package.name, self.architecture)
    }
}

/// Every package's `from` lies at `to`, except that of the package `by`.
struct Diversion {
    from: PathBuf,
    to: PathBuf,
    by: String,
}

/// Packages, with what they need.
#[derive(Default)]
pub struct Closure {
    /// As `name:architecture`, nearest first.
    pub installed: Vec<String>,
    /// A dependency that nothing satisfies, and the package that declares it.
    pub unmet: Vec<(String, String)>,
}

impl Dpkg {
    pub fn read(directory: &Path) -> Option<Self> {
        let text = |name: &str| {
            let bytes = fs::read(directory.join(name)).ok()?;
            let lossy =
                |e: std::string::FromUtf8Error| String::from_utf8_lossy(e.as_bytes()).into();
            Some(String::from_utf8(bytes).unwrap_or_else(lossy))
        };
        let (mut installed, mut by_name) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for stanza in text("status")?.split("\n\n") {
            let fields: HashMap<&str, &str> = stanza
                .lines()
                .filter(|line| !line.starts_with(' '))
                .filter_map(|line| line.split_once(": "))
                .collect();
            let field = |name: &str| fields.get(name).copied().unwrap_or_default();
            let state = field("Status").rsplit(' ').next();
            if matches!(state, Some("" | "not-installed")) {
                continue;
            }
            let (name, architecture) = (field("Package"), field("Architecture"));
            // A package that was removed but not purged still owns its .icd file.
            let version = (state != Some("config-files")).then(|| field("Version").to_owned());
            let names = relations(field("Provides")).flatten().chain([name.to_owned()]);
            for name in names.filter(|_| version.is_some()) {
                by_name.entry(name).or_default().push(installed.len());
            }
            let files = text(&format!("info/{name}:{architecture}.list"))
                .or_else(|| text(&format!("info/{name}.list")));
            installed.push(Installed {
                package: Package { name: name.into(), version },
                architecture: architecture.into(),
                depends: relations(field("Depends"))
                    .chain(relations(field("Pre-Depends")))
                    .collect(),
                files: files.unwrap_or_default(),
            });
        }
        let diversions = text("diversions").unwrap_or_default();
        let diversions = (diversions.lines().collect::<Vec<_>>().chunks_exact(3))
            .map(|lines| Diversion {
                from: lines[0].into(),
                to: lines[1].into(),
                by: lines[2].into(),
            })
            .collect();
        (!installed.is_empty()).then_some(Self { installed, by_name, diversions })
    }

    /// The package whose file lies at this [`location`].
    pub fn owner(&self, place: &Path) -> Option<Package> {
        let name = place.file_name()?;
        let diverted = self.diversions.iter().filter(|d| d.to.file_name() == Some(name));
        let names = diverted.filter_map(|d| d.from.file_name()).chain([name]);
        let mut files = names.filter_map(|name| name.to_str()).flat_map(|name| self.named(name));
        files.find(|(path, _)| path == place).map(|(_, package)| package)
    }

    pub fn installed(&self, name: &str) -> Option<Package> {
        let mut packages = self.installed.iter().map(|installed| &installed.package);
        packages.find(|package| package.name == name && package.version.is_some()).cloned()
    }

    /// The name and architecture of each installed package that has this path, or a file of this name.
    pub fn holders(&self, file: &str) -> Vec<(&str, &str)> {
        let ending = format!("/{}\n", file.trim_start_matches('/'));
        let holders = self
            .installed
            .iter()
            .filter(|i| i.package.version.is_some() && i.files.contains(&ending));
        holders.map(|i| (i.package.name.as_str(), i.architecture.as_str())).collect()
    }

    /// Each installed package of this name, as `name:architecture`. dpkg refuses a name that fits two.
    pub fn instances(&self, name: &str) -> Vec<String> {
        let instances = self.installed.iter().filter(|i| i.package.name == name);
        instances.map(Installed::full_name).collect()
    }

    /// The [`location`] of every packaged file whose path ends in `/name`.
    pub fn named(&self, name: &str) -> Vec<(PathBuf, Package)> {
        let ending = format!("/{name}\n");
        let mut found = Vec::new();
        for installed in self.installed.iter().filter(|i| i.files.contains(&ending)) {
            for path in installed.files.lines().filter(|l| l.ends_with(ending.trim_end())) {
                let place = location(Path::new(path));
                let diversion = self.diversions.iter().find(|d| {
                    d.by != installed.package.name
                        && d.from.file_name() == place.file_name()
                        && location(&d.from) == place
                });
                found.push((
                    diversion.map_or(place, |d| location(&d.to)),
                    installed.package.clone(),
                ));
            }
        }
        found
    }

    /// The files of each installed package, a path a line.
    pub fn lists(&self) -> impl Iterator<Item = &str> {
        self.installed.iter().filter(|i| i.package.version.is_some()).map(|i| i.files.as_str())
    }

    /// Follows dependencies for [`DEPTH`] steps.
    pub fn closure(&self, packages: &[&str]) -> Closure {
        let providers = |name: &str| self.by_name.get(name).into_iter().flatten().copied();
        let mut reached: IndexSet<usize> = packages.iter().flat_map(|p| providers(p)).collect();
        let (mut closure, mut done) = (Closure::default(), 0);
        for _ in 0..DEPTH {
            for position in std::mem::replace(&mut done, reached.len())..reached.len() {
                let Installed { package, depends, .. } = &self.installed[reached[position]];
                for alternatives in depends {
                    match alternatives.iter().find(|name| self.by_name.contains_key(*name)) {
                        Some(name) => reached.extend(providers(name)),
                        None => {
                            let first = alternatives.first().cloned();
                            closure.unmet.extend(first.map(|name| (name, package.name.clone())));
                        }
                    }
                }
            }
        }
        let reached = reached.into_iter().map(|index| &self.installed[index]);
        closure.installed = reached.map(Installed::full_name).collect();
        closure
    }
}

/// The names in a field such as `a (>= 1) | b:any, c`.
fn relations(field: &str) -> impl Iterator<Item = Vec<String>> + '_ {
    let name = |text: &str| text.trim().split([' ', ':', '(']).next().map(str::to_owned);
    let relations = field.split(',').filter(|relation| !relation.trim().is_empty());
    relations.map(move |relation| relation.split('|').filter_map(name).collect())
}
