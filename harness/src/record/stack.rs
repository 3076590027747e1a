//! What a run ran on: the machine, its loader, its ICDs and their devices.

use super::{DeviceLabel, DeviceType};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    /// Tells machines apart in a merged report: `--machine`, else such as `debian-12-x86_64`.
    pub label: String,
    /// That of the programs under test, spelt as `uname -m` would, such as `x86_64`.
    pub architecture: String,
    /// `ID` of os-release, such as `debian`.
    pub distribution: String,
    /// `VERSION_ID`, such as `12`. Debian's testing and unstable have none.
    pub release: String,
    /// `VERSION_CODENAME`, such as `bookworm`.
    pub codename: String,
    pub kernel: String,
    pub cpu_model: String,
    pub cpu_flags: Vec<String>,
    /// The variables in the user's environment that steer loaders and drivers.
    pub environment: BTreeMap<String, String>,
    /// The host's name and `$HOME`, so that `clvet bugreport` can strip them on another machine.
    #[serde(default)]
    pub private: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    /// None where the package is not installed.
    pub version: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Loader {
    /// The `libOpenCL` that was really loaded.
    pub path: String,
    pub package: Option<Package>,
    /// The entry points that it lacks, each with the OpenCL version that has it, such as `1.2`.
    pub missing_entry_points: BTreeMap<String, String>,
    #[serde(default)]
    pub family: LoaderFamily,
    /// Those that programs are linked against, such as `OPENCL_1.2`, where it has the entry points.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_symbol_versions: Vec<String>,
    /// The libraries that it is told to put in front of every driver.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<String>,
}

/// Whose source a loader is built from. The two differ in what they load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LoaderFamily {
    OclIcd,
    Khronos,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Icd {
    /// The stem of the `.icd` file.
    pub name: String,
    /// None for a library of `OCL_ICD_FILENAMES` or `OCL_ICD_VENDORS`.
    pub file: Option<String>,
    /// The library as registered.
    pub library: String,
    /// Where `dlopen` found it.
    pub library_path: Option<String>,
    pub package: Option<Package>,
    /// The argument of `--icd` that selects it again.
    pub selector: String,
    /// For `clvet devices`: its targets, each with the family that it stands for by default.
    #[serde(skip)]
    pub targets: IndexMap<String, Option<String>>,
}

/// A row of the report: a device, or a variant of one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Device {
    pub label: DeviceLabel,
    /// The name of its [`Icd`].
    pub icd: String,
    pub variant: Option<String>,
    /// Its name, where it is a target: a GPU that is compiled for, and is not in the machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The variables that clvet set to get this device, caches aside.
    pub environment: BTreeMap<String, String>,
    /// The command that its processes ran under.
    pub wrapper: Vec<String>,
    pub platform: PlatformInfo,
    pub info: DeviceInfo,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlatformInfo {
    pub name: String,
    pub vendor: String,
    /// In full, such as `OpenCL 3.0 PoCL 3.1+debian …`.
    pub version: String,
}

/// What a device claims.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DeviceInfo {
    pub name: String,
    pub vendor: String,
    /// The PCI id, of a vendor that has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vendor_id: Option<u32>,
    pub kind: Option<DeviceType>,
    pub driver_version: String,
    /// In full, such as `OpenCL 1.2 PoCL HSTR: …`.
    pub version: String,
    /// Each OpenCL C version that it compiles, such as `1.2`.
    pub c_versions: Vec<String>,
    pub embedded_profile: bool,
    pub extensions: Vec<String>,
    /// OpenCL C 3.0 features, such as `__opencl_c_images`.
    pub features: Vec<String>,
    /// Capabilities and limits by name, such as `fp64` or `max_work_group_size`. A flag is 0 or 1.
    pub limits: BTreeMap<String, u64>,
    /// Of a target that does not answer every query: globs of the extensions and features of which
    /// it tells whether it has them. It tells only the limits that `limits` holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tells: Option<Vec<String>>,
}

impl DeviceInfo {
    /// Whether the value of a limit, extension or feature is known.
    pub fn tells(&self, name: &str) -> bool {
        let is_told = |glob: &String| wildmatch::WildMatch::new(glob).matches(name);
        self.limits.contains_key(name)
            || self.tells.as_ref().is_none_or(|it| it.iter().any(is_told))
    }
}
