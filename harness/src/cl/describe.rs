//! What platforms and devices claim.

use cl3::command_queue::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
use cl3::device::*;
use cl3::platform::{CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_VERSION};

use super::{number, text, Device, Platform};
use crate::record::{DeviceInfo, DeviceType, PlatformInfo};

/// How one of [`DeviceInfo::limits`] is found.
enum Source {
    Number(u32),
    /// Whether a bit field has any of these bits.
    Flag(u32, u64),
    Derived(fn(&Device, &DeviceInfo) -> u64),
}
use Source::{Derived, Flag, Number};

const LIMITS: &[(&str, Source)] = &[
    ("cpu", Flag(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU)),
    ("gpu", Flag(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU)),
    ("count", Derived(|device, _| device.platform.devices().map_or(1, |all| all.len() as u64))),
    ("opencl", Derived(|_, info| version_number(&info.version).unwrap_or(0))),
    ("opencl_c", Derived(|_, info| newest(&info.c_versions))),
    ("embedded", Derived(|_, info| info.embedded_profile.into())),
    ("fp64", Derived(|_, info| has(info, "cl_khr_fp64"))),
    ("fp16", Derived(|_, info| has(info, "cl_khr_fp16"))),
    ("int64", Derived(|_, info| u64::from(!info.embedded_profile) | has(info, "cles_khr_int64"))),
    ("spirv", Derived(|device, _| device.text(CL_DEVICE_IL_VERSION).contains("SPIR-V").into())),
    ("images", Number(CL_DEVICE_IMAGE_SUPPORT)),
    ("linker", Number(CL_DEVICE_LINKER_AVAILABLE)),
    ("little_endian", Number(CL_DEVICE_ENDIAN_LITTLE)),
    (
        "out_of_order",
        Flag(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
    ),
    ("svm_coarse", Flag(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)),
    ("svm_fine", Flag(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER)),
    ("svm_system", Flag(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)),
    ("svm_atomics", Flag(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_ATOMICS)),
    ("half_denorm", Flag(CL_DEVICE_HALF_FP_CONFIG, CL_FP_DENORM)),
    ("float_denorm", Flag(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM)),
    ("double_denorm", Flag(CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_DENORM)),
    ("float_fma", Flag(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_FMA)),
    ("float_inf_nan", Flag(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN)),
    (
        "float_rounded_divide_sqrt",
        Flag(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    ),
    ("address_bits", Number(CL_DEVICE_ADDRESS_BITS)),
    ("max_compute_units", Number(CL_DEVICE_MAX_COMPUTE_UNITS)),
    ("max_work_group_size", Number(CL_DEVICE_MAX_WORK_GROUP_SIZE)),
    ("max_work_item_size_0", Derived(|device, _| device.work_item_size(0))),
    ("max_work_item_size_1", Derived(|device, _| device.work_item_size(1))),
    ("max_work_item_size_2", Derived(|device, _| device.work_item_size(2))),
    ("global_mem_size", Number(CL_DEVICE_GLOBAL_MEM_SIZE)),
    ("max_mem_alloc_size", Number(CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
    ("local_mem_size", Number(CL_DEVICE_LOCAL_MEM_SIZE)),
    ("max_constant_buffer_size", Number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)),
    ("max_constant_args", Number(CL_DEVICE_MAX_CONSTANT_ARGS)),
    ("max_parameter_size", Number(CL_DEVICE_MAX_PARAMETER_SIZE)),
    ("mem_base_addr_align", Number(CL_DEVICE_MEM_BASE_ADDR_ALIGN)),
    ("image2d_max_width", Number(CL_DEVICE_IMAGE2D_MAX_WIDTH)),
    ("image2d_max_height", Number(CL_DEVICE_IMAGE2D_MAX_HEIGHT)),
    ("image3d_max_depth", Number(CL_DEVICE_IMAGE3D_MAX_DEPTH)),
    ("image_max_array_size", Number(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)),
];

/// The keys of [`DeviceInfo::limits`].
pub fn limit_names() -> impl Iterator<Item = &'static str> {
    LIMITS.iter().map(|(name, _)| *name)
}

/// The first version in a text, written as OpenCL C's macros write it: 120 for `OpenCL 1.2`.
pub fn version_number(text: &str) -> Option<u64> {
    text.split_whitespace().find_map(|word| {
        let (major, minor) = word.split_once('.')?;
        Some(u64::from(major.parse::<u8>().ok()?) * 100 + u64::from(minor.parse::<u8>().ok()?) * 10)
    })
}

fn newest(versions: &[String]) -> u64 {
    versions.iter().filter_map(|version| version_number(version)).max().unwrap_or(0)
}

fn has(info: &DeviceInfo, extension: &str) -> u64 {
    info.extensions.iter().any(|name| name == extension).into()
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
            embedded_profile: self.text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE",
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
        for (name, source) in LIMITS {
            let value = match source {
                _ if name.starts_with("svm_") && opencl < 200 => 0,
                _ if *name == "spirv" && opencl < 210 => 0,
                Number(query) => self.number(*query),
                Flag(query, bits) => (self.number(*query) & bits != 0).into(),
                Derived(derive) => derive(self, &info),
            };
            info.limits.insert(name.to_string(), value);
        }
        info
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
