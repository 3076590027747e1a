//! The conditions of a rule. Every key takes one value or a list, and `!` negates a value.

use super::architecture;
use super::fault::Miss;
use super::version::{Range, Version};
use crate::base::yaml::Error;
use crate::base::yaml::{self, OneOrMany};
use crate::record::{Device, DeviceType, Machine};
use schemars::JsonSchema;
use serde::Deserialize;
use wildmatch::WildMatch;

/// The `variant` of a device that runs as it is, and the `target` of one that is real.
pub const NO_VARIANT: &str = "none";

/// Conditions that must all hold.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct When {
    /// The stem of the `.icd` file, such as `pocl`.
    #[serde(default)]
    icd: Values<Whole>,
    /// The name of a variant, or `none`.
    #[serde(default)]
    variant: Values<Whole>,
    /// The name of a target of `--compile-only`, or `none`.
    #[serde(default)]
    target: Values<Whole>,
    /// Part of the platform's name.
    #[serde(default)]
    platform: Values<Part>,
    /// Part of the device's name.
    #[serde(default)]
    device: Values<Part>,
    /// `cpu`, `gpu`, `accelerator` or `custom`.
    #[serde(default, rename = "type")]
    kind: Values<DeviceType>,
    /// A range of the driver's version, such as `>= 22.3, < 23`.
    #[serde(default)]
    driver: Values<Range>,
    /// As Debian or `uname -m` spells it.
    #[serde(default)]
    architecture: Values<Architecture>,
    /// `ID` of os-release, such as `debian`.
    #[serde(default)]
    distribution: Values<Whole>,
    /// A number, a range or a codename.
    #[serde(default)]
    release: Values<Release>,
    /// Part of the CPU's model name.
    #[serde(default)]
    cpu: Values<Part>,
    /// A flag of /proc/cpuinfo, such as `avx2` or `"!avx2"`.
    #[serde(default)]
    cpu_flag: Values<Whole>,
}

impl When {
    pub fn holds(&self, machine: &Machine, icd: &str, device: Option<&Device>) -> bool {
        self.misses(machine, icd, device).is_empty()
    }

    /// The conditions that do not hold. `device` is None for a health check that has none.
    pub fn misses(&self, machine: &Machine, icd: &str, device: Option<&Device>) -> Vec<Miss> {
        let variant = device.and_then(|device| device.variant.as_deref()).unwrap_or(NO_VARIANT);
        let target = device.and_then(|device| device.target.as_deref()).unwrap_or(NO_VARIANT);
        let Machine { distribution, architecture, cpu_model, cpu_flags, .. } = machine;
        let release = format!("{} {}", machine.release, machine.codename);
        let of_machine = [
            self.icd.miss("icd", icd, |name| name.matches(icd)),
            self.variant.miss("variant", variant, |name| name.matches(variant)),
            self.target.miss("target", target, |name| name.matches(target)),
            self.distribution.miss("distribution", distribution, |name| name.matches(distribution)),
            self.architecture.miss("architecture", architecture, |names| {
                names.0.contains(&architecture.as_str())
            }),
            self.release.miss("release", release.trim(), |release| release.matches(machine)),
            self.cpu.miss("cpu", cpu_model, |part| part.0.matches(cpu_model)),
            self.cpu_flag.miss("cpu-flag", cpu_model, |name| {
                cpu_flags.iter().any(|flag| name.matches(flag))
            }),
        ];
        let of_device = match device {
            Some(device) => self.misses_of(device),
            None => vec![Miss::unless(!self.needs_device(), "when", "a device", "none")],
        };
        of_machine.into_iter().chain(of_device).flatten().collect()
    }

    /// Whether it was written for targets, and so for builds alone.
    pub(super) fn names_target(&self) -> bool {
        self.target.miss("target", "", |name| name.matches(NO_VARIANT)).is_some()
    }

    fn needs_device(&self) -> bool {
        [self.platform.0.len(), self.device.0.len(), self.kind.0.len(), self.driver.0.len()]
            != [0; 4]
    }

    fn misses_of(&self, Device { platform, info, .. }: &Device) -> Vec<Option<Miss>> {
        let driver = Version::find(&info.driver_version);
        vec![
            self.platform.miss("platform", &platform.name, |part| part.0.matches(&platform.name)),
            self.device.miss("device", &info.name, |part| part.0.matches(&info.name)),
            self.kind.miss("type", info.kind.map_or("", DeviceType::name), |kind| {
                info.kind == Some(*kind)
            }),
            self.driver.miss("driver", &info.driver_version, |range| {
                driver.as_ref().is_some_and(|found| range.contains(found))
            }),
        ]
    }
}

trait Value: Sized {
    fn read(text: &str) -> Result<Self, Error>;
}

/// The values of one key, each with whether it is negated. Empty where the key is left out.
/// Then the values as they were written.
#[derive(Debug)]
struct Values<T>(Vec<(bool, T)>, String);

impl<T> Values<T> {
    /// Any plain value matches, if there is one, and no negated value does.
    fn miss(&self, key: &str, found: &str, matches: impl Fn(&T) -> bool) -> Option<Miss> {
        let any = |wanted| self.0.iter().any(|(negated, v)| *negated == wanted && matches(v));
        let holds = (any(false) || self.0.iter().all(|(negated, _)| *negated)) && !any(true);
        Miss::unless(holds, key, &self.1, found)
    }
}

impl<T> Default for Values<T> {
    fn default() -> Self {
        Self(Vec::new(), String::new())
    }
}

impl<'de, T: Value> Deserialize<'de> for Values<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = |text: &String| {
            let negated = text.strip_prefix('!').filter(|rest| !rest.starts_with('='));
            match negated.unwrap_or(text).trim() {
                "" => Err(Error::new("the condition is empty; give it a value, or remove it")),
                value => Ok((negated.is_some(), T::read(value)?)),
            }
        };
        let texts = OneOrMany::<String>::deserialize(deserializer)?;
        let values: Result<_, Error> = match texts.is_empty() {
            true => Err(Error::new(
                "the list is empty, so the rule would never apply; add a value, or remove the key",
            )),
            false => texts.iter().map(read).collect(),
        };
        values.map(|values| Self(values, texts.join(", "))).map_err(serde::de::Error::custom)
    }
}

impl<T> JsonSchema for Values<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Values".into()
    }

    fn schema_id() -> std::borrow::Cow<'static, str> {
        "judge::Values".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let item = schemars::json_schema!({"type": ["string", "number"]});
        schemars::json_schema!({"anyOf": [item, {"type": "array", "items": item, "minItems": 1}]})
    }
}

/// A glob of a whole name, in either case.
#[derive(Debug)]
struct Whole(WildMatch);

impl Whole {
    fn matches(&self, name: &str) -> bool {
        self.0.matches(&name.to_lowercase())
    }
}

impl Value for Whole {
    fn read(text: &str) -> Result<Self, Error> {
        Ok(Self(WildMatch::new(&text.to_lowercase())))
    }
}

/// A glob of any part of a name.
#[derive(Debug)]
struct Part(Whole);

impl Value for Part {
    fn read(text: &str) -> Result<Self, Error> {
        Whole::read(&format!("*{text}*")).map(Self)
    }
}

impl Value for DeviceType {
    fn read(text: &str) -> Result<Self, Error> {
        yaml::from_node(&yaml::Node::text(0, &text.to_lowercase()))
    }
}

impl Value for Range {
    fn read(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

#[derive(Debug)]
struct Architecture(Vec<&'static str>);

impl Value for Architecture {
    fn read(text: &str) -> Result<Self, Error> {
        architecture::spellings(text).map(Self)
    }
}

#[derive(Debug)]
enum Release {
    Numbered(Range),
    Named(Whole),
}

impl Release {
    fn matches(&self, machine: &Machine) -> bool {
        // Debian's testing and unstable have no number, and os-release cannot tell them apart.
        let unreleased = machine.distribution == "debian" && machine.release.is_empty();
        match self {
            Self::Numbered(range) if unreleased => range.contains(&Version::newest()),
            Self::Numbered(range) => {
                Version::find(&machine.release).is_some_and(|release| range.contains(&release))
            }
            Self::Named(name) => {
                name.matches(&machine.codename)
                    || unreleased && ["sid", "unstable", "testing"].iter().any(|n| name.matches(n))
            }
        }
    }
}

impl Value for Release {
    fn read(text: &str) -> Result<Self, Error> {
        match text.starts_with(char::is_alphabetic) {
            true => Whole::read(text).map(Self::Named),
            false => Range::parse(text).map(Self::Numbered),
        }
    }
}
