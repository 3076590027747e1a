//! The capabilities and limits that a suite reads as `device.NAME`, and how each is found.
//!
//! A worker asks a driver by this table, and a reproducer is written from it.

use super::names::*;

/// One of OpenCL's constants, with its name.
#[derive(Clone, Copy)]
pub struct Constant<T> {
    pub name: &'static str,
    pub value: T,
}

#[derive(Clone, Copy)]
pub enum Probe {
    Number(Constant<u32>),
    /// Whether a bit field has this bit.
    Flag(Constant<u32>, Constant<u64>),
    TextHas(Constant<u32>, &'static str),
    /// The version in a text, such as 120.
    Version(Constant<u32>),
    Extension(&'static str),
    WorkItemSize(usize),
    DevicesInPlatform,
    NewestOpenClC,
    Not(&'static Probe),
    Either(&'static Probe, &'static Probe),
    /// 0 before this version of OpenCL: some drivers answer the queries of one that they do not claim.
    Since(u64, &'static Probe),
}
use Probe::*;

macro_rules! constant {
    ($name:ident) => {
        Constant { name: stringify!($name), value: $name }
    };
}

macro_rules! number {
    ($query:ident) => {
        Number(constant!($query))
    };
}

macro_rules! flag {
    ($query:ident, $bit:ident) => {
        Flag(constant!($query), constant!($bit))
    };
}

/// A device that can round to nearest does so by default.
macro_rules! rounds_only_to_zero {
    ($query:ident) => {
        Not(&Either(
            &flag!($query, CL_FP_ROUND_TO_NEAREST),
            &Not(&flag!($query, CL_FP_ROUND_TO_ZERO)),
        ))
    };
}

pub const OPENCL_VERSION: Probe = Version(constant!(CL_DEVICE_VERSION));
const EMBEDDED: Probe = TextHas(constant!(CL_DEVICE_PROFILE), "EMBEDDED");

#[rustfmt::skip]
pub const LIMITS: &[(&str, Probe)] = &[
    ("cpu", flag!(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU)),
    ("gpu", flag!(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU)),
    ("count", DevicesInPlatform),
    ("opencl", OPENCL_VERSION),
    ("opencl_c", NewestOpenClC),
    ("embedded", EMBEDDED),
    ("fp64", Extension("cl_khr_fp64")),
    ("fp16", Extension("cl_khr_fp16")),
    ("int64", Either(&Not(&EMBEDDED), &Extension("cles_khr_int64"))),
    ("spirv", Either(&Since(210, &TextHas(constant!(CL_DEVICE_IL_VERSION), "SPIR-V")), &Extension("cl_khr_il_program"))),
    ("images", number!(CL_DEVICE_IMAGE_SUPPORT)),
    ("linker", number!(CL_DEVICE_LINKER_AVAILABLE)),
    ("little_endian", number!(CL_DEVICE_ENDIAN_LITTLE)),
    ("out_of_order", flag!(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)),
    ("svm_coarse", Since(200, &flag!(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))),
    ("svm_fine", Since(200, &flag!(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER))),
    ("svm_system", Since(200, &flag!(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM))),
    ("svm_atomics", Since(200, &flag!(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_ATOMICS))),
    ("half_denorm", flag!(CL_DEVICE_HALF_FP_CONFIG, CL_FP_DENORM)),
    ("float_denorm", flag!(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM)),
    ("double_denorm", flag!(CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_DENORM)),
    ("half_round_to_zero", rounds_only_to_zero!(CL_DEVICE_HALF_FP_CONFIG)),
    ("float_round_to_zero", rounds_only_to_zero!(CL_DEVICE_SINGLE_FP_CONFIG)),
    ("float_fma", flag!(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_FMA)),
    ("float_inf_nan", flag!(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN)),
    ("float_rounded_divide_sqrt", flag!(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)),
    ("address_bits", number!(CL_DEVICE_ADDRESS_BITS)),
    ("max_compute_units", number!(CL_DEVICE_MAX_COMPUTE_UNITS)),
    ("max_work_group_size", number!(CL_DEVICE_MAX_WORK_GROUP_SIZE)),
    ("max_work_item_size_0", WorkItemSize(0)),
    ("max_work_item_size_1", WorkItemSize(1)),
    ("max_work_item_size_2", WorkItemSize(2)),
    ("global_mem_size", number!(CL_DEVICE_GLOBAL_MEM_SIZE)),
    ("max_mem_alloc_size", number!(CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
    ("local_mem_size", number!(CL_DEVICE_LOCAL_MEM_SIZE)),
    ("max_constant_buffer_size", number!(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)),
    ("max_constant_args", number!(CL_DEVICE_MAX_CONSTANT_ARGS)),
    ("max_parameter_size", number!(CL_DEVICE_MAX_PARAMETER_SIZE)),
    ("mem_base_addr_align", number!(CL_DEVICE_MEM_BASE_ADDR_ALIGN)),
    ("image2d_max_width", number!(CL_DEVICE_IMAGE2D_MAX_WIDTH)),
    ("image2d_max_height", number!(CL_DEVICE_IMAGE2D_MAX_HEIGHT)),
    ("image3d_max_depth", number!(CL_DEVICE_IMAGE3D_MAX_DEPTH)),
    ("image_max_array_size", number!(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)),
];

/// The keys of `DeviceInfo::limits`.
pub fn limit_names() -> impl Iterator<Item = &'static str> {
    LIMITS.iter().map(|(name, _)| *name)
}

pub fn probe_of(limit: &str) -> Option<Probe> {
    LIMITS.iter().find(|(name, _)| *name == limit).map(|(_, probe)| *probe)
}
