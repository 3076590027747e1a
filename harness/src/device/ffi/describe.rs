//! What platforms and devices claim.

use cl3::device::*;
use cl3::platform::{CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_VERSION};

use super::{text, Device, Platform};
use crate::opencl::limits::{Probe, LIMITS, OPENCL_VERSION};
use crate::opencl::{number, version_number};
use crate::record::{DeviceInfo, DeviceType, PlatformInfo};

fn newest(versions: &[String]) -> u64 {
    versions.iter().filter_map(|version| version_number(version)).max().unwrap_or(0)
}

impl Platform {
    pub fn describe(&self) -> PlatformInfo {
        let ask = |name| text(&self.info(name).unwrap_or_default()).trim().to_owned();
        PlatformInfo {
            name: ask(CL_PLATFORM_NAME),
            vendor: ask(CL_PLATFORM_VENDOR),
            version: ask(CL_PLATFORM_VERSION),
        }
    }
}

impl Device {
    /// A query that the device does not know counts as a capability that it lacks.
    pub fn describe(&self) -> DeviceInfo {
        let mut info = self.describe_names();
        info.embedded_profile = self.text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE";
        for (name, probe) in LIMITS {
            let value = self.probe(probe, &info);
            info.limits.insert(name.to_string(), value);
        }
        info
    }

    /// Its names, versions and extensions. ROCm's offline devices tell no more: they answer 0 for
    /// every limit, and crash when they are asked for their profile.
    pub fn describe_names(&self) -> DeviceInfo {
        let kinds = [
            (CL_DEVICE_TYPE_GPU, DeviceType::Gpu),
            (CL_DEVICE_TYPE_CPU, DeviceType::Cpu),
            (CL_DEVICE_TYPE_ACCELERATOR, DeviceType::Accelerator),
            (CL_DEVICE_TYPE_CUSTOM, DeviceType::Custom),
        ];
        let kind = self.number(CL_DEVICE_TYPE);
        let version = self.text(CL_DEVICE_VERSION);
        let mut info = DeviceInfo {
            name: self.text(CL_DEVICE_NAME),
            vendor: self.text(CL_DEVICE_VENDOR),
            kind: kinds.iter().find(|(bit, _)| kind & bit != 0).map(|(_, kind)| *kind),
            driver_version: self.text(CL_DRIVER_VERSION),
            extensions: self
                .text(CL_DEVICE_EXTENSIONS)
                .split_whitespace()
                .map(Into::into)
                .collect(),
            version,
            ..DeviceInfo::default()
        };
        // Some drivers answer the queries of a version that they do not claim.
        let opencl = version_number(&info.version).unwrap_or(0);
        let mut c_versions = Vec::new();
        if opencl >= 300 {
            let all = self.named_versions(CL_DEVICE_OPENCL_C_ALL_VERSIONS);
            c_versions.extend(all.into_iter().map(|(_, version)| version));
            let features = self.named_versions(CL_DEVICE_OPENCL_C_FEATURES);
            info.features = features.into_iter().map(|(name, _)| name).collect();
        }
        if c_versions.is_empty() {
            let newest = version_number(&self.text(CL_DEVICE_OPENCL_C_VERSION)).unwrap_or(100);
            c_versions.extend([100, 110, 120, 200].into_iter().filter(|&known| known <= newest));
        }
        c_versions.sort_unstable();
        c_versions.dedup();
        info.c_versions =
            c_versions.iter().map(|v| format!("{}.{}", v / 100, v / 10 % 10)).collect();
        info
    }

    fn probe(&self, probe: &Probe, info: &DeviceInfo) -> u64 {
        let inner = |probe| self.probe(probe, info);
        match *probe {
            Probe::Number(query) => self.number(query.value),
            Probe::Flag(query, bit) => (self.number(query.value) & bit.value != 0).into(),
            Probe::TextHas(query, part) => self.text(query.value).contains(part).into(),
            Probe::Version(query) => version_number(&self.text(query.value)).unwrap_or(0),
            Probe::Extension(name) => info.extensions.iter().any(|has| has == name).into(),
            Probe::WorkItemSize(dimension) => self.work_item_size(dimension),
            Probe::DevicesInPlatform => self.platform.devices().map_or(1, |all| all.len() as u64),
            Probe::NewestOpenClC => newest(&info.c_versions),
            Probe::Not(other) => (inner(other) == 0).into(),
            Probe::Either(one, other) => (inner(one) != 0 || inner(other) != 0).into(),
            Probe::Since(version, _) if inner(&OPENCL_VERSION) < version => 0,
            Probe::Since(_, other) => inner(other),
        }
    }

    fn text(&self, name: u32) -> String {
        text(&self.info(name).unwrap_or_default()).trim().to_owned()
    }

    fn number(&self, name: u32) -> u64 {
        number(&self.info(name).unwrap_or_default())
    }

    fn work_item_size(&self, dimension: usize) -> u64 {
        let sizes = self.info(CL_DEVICE_MAX_WORK_ITEM_SIZES).unwrap_or_default();
        sizes.chunks(size_of::<usize>()).nth(dimension).map_or(0, number)
    }

    /// An array of `cl_name_version`, with versions as [`version_number`] writes them.
    fn named_versions(&self, name: u32) -> Vec<(String, u64)> {
        let entries = self.info(name).unwrap_or_default();
        let entries = entries.chunks_exact(size_of::<cl3::types::cl_name_version>());
        entries
            .map(|entry| (text(&entry[4..]), number(&entry[..4])))
            .map(|(name, version)| (name, (version >> 22) * 100 + (version >> 12 & 0x3ff) * 10))
            .collect()
    }
}
