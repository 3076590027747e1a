//! Which targets an ICD has on this machine.

use super::HealthChecker;
use crate::base::Result;
use crate::process::protocol::{Discovery, Job, Reach};
use crate::process::{Setting, Transcript};
use crate::record::{DeviceInfo, Icd, Outcome, PlatformInfo, Stage};
use crate::stack::discover::{is_installed, Compiler, TargetGroup};
use crate::stack::health::icd::devices;
use wildmatch::WildMatch;

/// A target that exists here.
#[derive(Clone)]
pub struct Target<'d> {
    pub name: String,
    pub icd: String,
    pub library: String,
    pub group: &'d TargetGroup,
    /// The family that it stands for by default.
    pub family: Option<&'d str>,
    pub setting: Setting,
    /// What an offline device said of itself when it was listed.
    pub offline: Option<(PlatformInfo, DeviceInfo)>,
}

/// The targets of one ICD.
#[derive(Default)]
pub struct Listing<'d> {
    pub targets: Vec<Target<'d>>,
    /// Why others cannot be reached, where nothing is broken.
    pub absent: Vec<String>,
    /// A failure to list them.
    pub broken: Option<Transcript>,
}

type Found = Vec<(String, Option<(PlatformInfo, DeviceInfo)>)>;

impl<'d> HealthChecker<'d> {
    pub(super) fn list_targets(&self, icd: &Icd) -> Result<Listing<'d>> {
        let mut listing = Listing::default();
        for group in self.drivers.targets(&icd.library) {
            let setting = self.setting(&[&icd.library])?;
            let found = match self.names(group, icd, &setting) {
                Ok(found) => found,
                Err(failed) if failed.outcome.kind.is_failure() => {
                    listing.broken.get_or_insert(*failed);
                    continue;
                }
                Err(skipped) => {
                    let (names, why) = (group.names.join(", "), skipped.outcome.headline());
                    let remedy = group.package.iter().map(|it| format!("; install {it}"));
                    let remedy = String::from_iter(remedy);
                    listing
                        .absent
                        .push(format!("{} cannot compile for {names}: {why}{remedy}", icd.name));
                    continue;
                }
            };
            let defaults = group.defaults(|wanted| found.iter().any(|(name, _)| name == wanted));
            for (name, offline) in found {
                if listing.targets.iter().any(|earlier| earlier.name == name) {
                    continue;
                }
                let family = defaults.iter().find(|(_, it)| *it == name).map(|(family, _)| *family);
                let reach = match (group.offline_devices, &group.compiler) {
                    (Some(property), _) => Reach::Offline { property, name: name.clone() },
                    (None, Some(compiler)) => Reach::Command(compiler.command(&name)),
                    (None, None) => Reach::Device(0),
                };
                let skips_on = group.skips_on.clone().map(|it| (it.output.0, it.needs));
                let (variables, reach) = (group.variables(&name), Some(reach));
                let setting = Setting { variables, reach, skips_on, ..setting.clone() };
                let (icd, library) = (icd.name.clone(), icd.library.clone());
                listing.targets.push(Target {
                    name,
                    icd,
                    library,
                    group,
                    family,
                    setting,
                    offline,
                });
            }
        }
        Ok(listing)
    }

    /// The error is a failure, or else a skip that says what is not installed.
    fn names(
        &self,
        group: &TargetGroup,
        icd: &Icd,
        setting: &Setting,
    ) -> Result<Found, Box<Transcript>> {
        let passed = |transcript: Transcript| match transcript.passed() {
            true => Ok(transcript),
            false => Err(Box::new(transcript)),
        };
        if let Some(library) = &group.preload {
            passed(self.perform(setting, &Job::FindLibrary(library.clone())))?;
        }
        if let Some(property) = group.offline_devices {
            let job = Job::ListOffline { property };
            let mut listed = self.perform(setting, &job);
            if listed.outcome.kind.is_failure() {
                self.ask_again(&self.drivers.of(&icd.library, None), setting, &job, &mut listed);
            }
            let is_wanted =
                |name: &str| group.names.iter().any(|it| WildMatch::new(it).matches(name));
            let listed = passed(listed)?;
            let devices = devices(&listed).into_iter();
            let devices = devices.filter(|(_, info, _)| is_wanted(&info.name));
            return Ok(devices
                .map(|(platform, info, _)| {
                    (info.name.clone(), Some((platform.clone(), info.clone())))
                })
                .collect());
        }
        let mut names = group.names.to_vec();
        if let Some(compiler) = &group.compiler {
            self.keep_known(compiler, setting, &mut names)?;
        }
        Ok(names.into_iter().map(|name| (name, None)).collect())
    }

    fn keep_known(
        &self,
        compiler: &Compiler,
        setting: &Setting,
        names: &mut Vec<String>,
    ) -> Result<(), Box<Transcript>> {
        let program = compiler.program();
        if !is_installed(program) {
            return Err(Box::new(Outcome::skip(format!("there is no {program}")).into()));
        } else if compiler.list.is_empty() {
            return Ok(());
        }
        // Its status says nothing: ocloc's help ends with an error.
        let mut listed = self.ask(setting, &compiler.list);
        let words = Vec::from_iter(listed.output.split(|c: char| c.is_whitespace() || c == ','));
        names.retain(|name| words.contains(&name.as_str()));
        if listed.passed() && names.is_empty() {
            let message = format!("`{}` names no target", compiler.list.join(" "));
            listed.outcome = Outcome::fail(Stage::Enumerate, message);
        }
        listed.passed().then_some(()).ok_or_else(|| listed.into())
    }

    pub(super) fn ask(&self, setting: &Setting, command: &[String]) -> Transcript {
        let job = Job::Command { arguments: command.to_vec(), directory: None, stdout: None };
        self.perform(setting, &job)
    }
}

/// Whether a command that was asked exited with 0.
pub fn succeeded(asked: &Transcript) -> bool {
    asked.discoveries.iter().any(|found| matches!(found, Discovery::Status(0)))
}
