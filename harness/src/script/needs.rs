//! What a block needs of a device, by its own word or by what it declares.

use super::estimate::Lets;
use super::layout::Layouts;
use super::syntax::{Block, Formula, MemoryKind, Requires, Step, SvmKind, Word};
use crate::base::yaml::ShortOr;
use crate::opencl::{names, version_number};
use crate::record::DeviceInfo;
use crate::reference::{self, Array, Context, Precision, Scalar};
use indexmap::IndexSet;

/// The value of `device.NAME` or of one of OpenCL's constants.
pub fn device_value(name: &str, device: &DeviceInfo) -> Option<Array> {
    let Some(name) = name.strip_prefix("device.") else {
        return name.starts_with("CL_").then(|| names::constant(name))?.map(Array::int);
    };
    let value = if is_extension_or_feature(name) {
        device.extensions.iter().chain(&device.features).any(|known| known == name).into()
    } else {
        crate::opencl::limit_names().any(|known| known == name).then(|| limit(device, name))?
    };
    Some(Array::int(value.into()))
}

fn is_extension_or_feature(name: &str) -> bool {
    ["cl_", "cles_", "__opencl_c_"].iter().any(|start| name.starts_with(start))
}

pub fn limit(device: &DeviceInfo, name: &str) -> u64 {
    device.limits.get(name).copied().unwrap_or(0)
}

/// Each `NAME` of a `device.NAME` that an expression uses, itself or through `lets`.
pub fn claims_in(formula: &Formula, lets: &Lets) -> Vec<String> {
    let names_in = |formula: &Formula| {
        let parsed = formula.parse().into_iter();
        Vec::from_iter(
            parsed.flat_map(|it| Vec::from_iter(it.names().into_iter().map(String::from))),
        )
    };
    let (mut names, mut next) = (IndexSet::<String>::from_iter(names_in(formula)), 0);
    while let Some(name) = names.get_index(next) {
        names.extend(lets.get(name.as_str()).map(|it| names_in(it)).unwrap_or_default());
        next += 1;
    }
    names.iter().filter_map(|name| name.strip_prefix("device.")).map(String::from).collect()
}

/// The reason to skip, where a target does not tell one of these claims.
pub fn untold(claims: &[impl AsRef<str>], device: &DeviceInfo) -> Option<String> {
    let claim = claims.iter().map(AsRef::as_ref).find(|claim| !device.tells(claim))?;
    Some(format!("needs device.{claim}, which the target does not tell"))
}

/// The first thing that the device lacks.
pub fn unmet(
    requires: &Requires,
    block: Block,
    layouts: &Layouts,
    device: &DeviceInfo,
) -> Option<String> {
    let checker = Checker { layouts, device };
    checker.stated(requires).and_then(|()| checker.implied(block)).err().map(|Lack(reason)| reason)
}

impl Requires {
    /// Each amount, with the limit that it is held against and its unit.
    fn amounts(&self) -> [(&Option<Formula>, &str, &str); 5] {
        [
            (&self.memory, "global_mem_size", "bytes of global memory"),
            (&self.allocation, "max_mem_alloc_size", "bytes in one buffer"),
            (&self.local_memory, "local_mem_size", "bytes of local memory"),
            (&self.work_group_size, "max_work_group_size", "work-items in a group"),
            (&self.devices, "count", "devices in the platform"),
        ]
    }

    pub(super) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.amounts().into_iter().filter_map(|(amount, ..)| amount.as_ref()).chain(&self.when)
    }
}

/// A requirement's value. It has to be one number.
pub fn evaluate(formula: &Formula, device: &DeviceInfo) -> reference::Result<f64> {
    let scope = |name: &str| Ok(device_value(name, device));
    reference::Expr::parse(formula.text())?
        .eval(&scope, &mut Context::new(Precision::Double, 0))?
        .to_f64()
}

struct Checker<'a> {
    layouts: &'a Layouts,
    device: &'a DeviceInfo,
}

/// What a device lacks.
struct Lack(String);

type Met = Result<(), Lack>;

fn need(met: bool, what: impl std::fmt::Display) -> Met {
    met.then_some(()).ok_or_else(|| Lack(format!("needs {what}")))
}

impl Checker<'_> {
    fn told(&self, claims: &[impl AsRef<str>]) -> Met {
        untold(claims, self.device).map_or(Ok(()), |reason| Err(Lack(reason)))
    }

    fn capability(&self, wanted: bool, name: &str, what: &str) -> Met {
        self.told(wanted.then_some(name).as_slice())?;
        need(!wanted || limit(self.device, name) != 0, what)
    }

    fn extension(&self, name: &str) -> Met {
        self.told(&[name])?;
        need(self.device.extensions.iter().any(|known| known == name), name)
    }

    fn stated(&self, requires: &Requires) -> Met {
        let device = self.device;
        self.capability(requires.fp64, "fp64", "fp64")?;
        self.capability(requires.fp16, "fp16", "fp16")?;
        self.capability(requires.images, "images", "images")?;
        self.capability(requires.out_of_order, "out_of_order", "out-of-order queues")?;
        self.capability(requires.spirv, "spirv", "SPIR-V")?;
        for kind in requires.svm.iter() {
            let (name, what) = match kind {
                SvmKind::Coarse => ("svm_coarse", "coarse-grain SVM"),
                SvmKind::Fine => ("svm_fine", "fine-grain SVM"),
                SvmKind::System => ("svm_system", "system SVM"),
                SvmKind::Atomics => ("svm_atomics", "SVM atomics"),
            };
            self.capability(true, name, what)?;
        }
        requires.extensions.iter().try_for_each(|name| self.extension(name))?;
        for name in requires.features.iter() {
            self.told(&[name.as_str()])?;
            need(device.features.contains(name), &**name)?;
        }
        if let Some(version) = &requires.opencl {
            let met = Some(limit(device, "opencl")) >= version_number(version);
            need(met, format!("OpenCL {}", **version))?;
        }
        if let Some(version) = &requires.opencl_c {
            need(device.c_versions.contains(version), format!("OpenCL C {}", **version))?;
        }
        if device.tells.is_some() {
            requires.formulas().try_for_each(|it| self.told(&claims_in(it, &Lets::new())))?;
        }
        // An expression that fails skips nothing. The walk evaluates it again, and reports it.
        for (amount, name, unit) in requires.amounts() {
            if let Some(Ok(wanted)) = amount.as_ref().map(|amount| evaluate(amount, device)) {
                self.told(&[name])?;
                let has = limit(device, name);
                need(has as f64 >= wanted, format!("{wanted} {unit}, and there are {has}"))?;
            }
        }
        requires
            .when
            .iter()
            .try_for_each(|when| need(!matches!(evaluate(when, device), Ok(0.0)), when.text()))
    }

    fn element(&self, name: &Option<Word>) -> Met {
        let Some(Ok(layout)) = name.as_ref().map(|name| self.layouts.get(name)) else {
            return Ok(());
        };
        self.capability(layout.has(Scalar::Double), "fp64", "fp64")?;
        self.capability(layout.has(Scalar::Half), "fp16", "fp16")?;
        let long = layout.has(Scalar::Long) || layout.has(Scalar::ULong);
        need(
            !long || !self.device.embedded_profile || limit(self.device, "int64") != 0,
            "64-bit integers",
        )
    }

    /// A `when` or a round of `for` answers for itself, and is not looked into.
    fn implied(&self, block: Block) -> Met {
        let mut implied = Requires { images: !block.samplers.is_empty(), ..Requires::default() };
        implied.out_of_order = block.queues.values().any(|queue| queue.out_of_order);
        implied.spirv = block.programs.values().any(|program| program.il_hex.is_some());
        for buffer in block.buffers.values() {
            // Kernels see an image's pixels converted, whatever they are stored as.
            match buffer.image {
                Some(_) => implied.images = true,
                None => self.element(&buffer.element)?,
            }
            match buffer.memory {
                Some(MemoryKind::Svm) => implied.svm.0.push(SvmKind::Coarse),
                Some(MemoryKind::SvmFine) => implied.svm.0.push(SvmKind::Fine),
                Some(MemoryKind::Addressed) => self.extension("cl_ext_buffer_device_address")?,
                _ => {}
            }
        }
        self.stated(&implied)?;
        for index in block.contexts.values().map(|context| u64::from(context.device)) {
            let met = index == 0 || index < limit(self.device, "count");
            need(met, format!("{} devices in the platform", index + 1))?;
        }
        block.steps.iter().try_for_each(|step| match &**step {
            Step::Each(each) => self.implied(each.block()),
            Step::Threads(threads) => self.implied(threads.block()),
            Step::Copy(copy) if copy.peer => self.extension("cl_amd_copy_buffer_p2p"),
            Step::Launch(launch) => {
                let can_clone = limit(self.device, "opencl") >= 210;
                need(launch.original_args.is_empty() || can_clone, "OpenCL 2.1")?;
                launch.args.iter().try_for_each(|argument| match &**argument {
                    ShortOr::Full(it) => self.element(&it.element).and(self.element(&it.local)),
                    ShortOr::Short(_) => Ok(()),
                })
            }
            _ => Ok(()),
        })
    }
}
