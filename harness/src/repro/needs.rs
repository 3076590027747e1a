//! What a program takes for granted about its device, as tests that it makes when it runs.

use super::c_text::{integer, label, string};
use super::listing::{emit, Listing};
use crate::record::DeviceInfo;

/// A C expression for `device.NAME`.
pub fn expression(name: &str) -> String {
    let number = |query: &str| format!("device_number(CL_DEVICE_{query})");
    let flag = |query: &str, bit: &str| format!("!!({} & CL_{bit})", number(query));
    let since = |version: u32, test: String| {
        format!("(version_in(CL_DEVICE_VERSION) >= {version} && {test})")
    };
    let svm = |bit: &str| since(200, flag("SVM_CAPABILITIES", &format!("DEVICE_SVM_{bit}")));
    let embedded = "text_has(CL_DEVICE_PROFILE, \"EMBEDDED\")";
    match name {
        "cpu" => flag("TYPE", "DEVICE_TYPE_CPU"),
        "gpu" => flag("TYPE", "DEVICE_TYPE_GPU"),
        "count" => "count_devices()".into(),
        "opencl" => "version_in(CL_DEVICE_VERSION)".into(),
        "opencl_c" => "newest_opencl_c()".into(),
        "embedded" => embedded.into(),
        "fp64" | "fp16" => format!("has(\"cl_khr_{name}\")"),
        "int64" => format!("(!{embedded} || has(\"cles_khr_int64\"))"),
        "spirv" => since(210, "text_has(CL_DEVICE_IL_VERSION, \"SPIR-V\")".into()),
        "images" => number("IMAGE_SUPPORT"),
        "linker" => number("LINKER_AVAILABLE"),
        "little_endian" => number("ENDIAN_LITTLE"),
        "out_of_order" => flag("QUEUE_ON_HOST_PROPERTIES", "QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"),
        "svm_coarse" => svm("COARSE_GRAIN_BUFFER"),
        "svm_fine" => svm("FINE_GRAIN_BUFFER"),
        "svm_system" => svm("FINE_GRAIN_SYSTEM"),
        "svm_atomics" => svm("ATOMICS"),
        "half_denorm" => flag("HALF_FP_CONFIG", "FP_DENORM"),
        "float_denorm" => flag("SINGLE_FP_CONFIG", "FP_DENORM"),
        "double_denorm" => flag("DOUBLE_FP_CONFIG", "FP_DENORM"),
        "float_fma" => flag("SINGLE_FP_CONFIG", "FP_FMA"),
        "float_inf_nan" => flag("SINGLE_FP_CONFIG", "FP_INF_NAN"),
        "float_rounded_divide_sqrt" => flag("SINGLE_FP_CONFIG", "FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"),
        _ if !is_limit(name) => format!("has({})", string(name)),
        _ => match name.strip_prefix("max_work_item_size_") {
            Some(dimension) => format!("work_item_size({dimension})"),
            None => number(&name.to_uppercase()),
        },
    }
}

fn is_limit(name: &str) -> bool {
    crate::cl::limit_names().any(|known| known == name)
}

/// The least from 0 to `most` that is enough, given that `most` is.
fn least(most: u64, is_enough: impl Fn(u64) -> bool) -> u64 {
    let (mut low, mut high) = (0, if is_enough(0) { 0 } else { most });
    while low < high {
        let middle = low + (high - low) / 2;
        (low, high) = if is_enough(middle) { (low, middle) } else { (middle + 1, high) };
    }
    high
}

impl Listing {
    /// Finds what a block needs by taking each thing away from the device that it ran on. `tested`
    /// has what the program has made sure of so far.
    pub fn require(
        &mut self,
        device: &DeviceInfo,
        tested: &mut DeviceInfo,
        is_enough: &dyn Fn(&DeviceInfo) -> bool,
    ) {
        if is_enough(tested) {
            return;
        }
        let is_enough_if = |change: &dyn Fn(&mut DeviceInfo)| {
            let mut changed = device.clone();
            change(&mut changed);
            is_enough(&changed)
        };
        for (name, &has) in device.limits.iter().filter(|(name, _)| is_limit(name)) {
            let with = |value| is_enough_if(&|it| it.limits.extend([(name.clone(), value)]));
            let (needed, known) =
                (least(has, with), tested.limits.entry(name.clone()).or_default());
            if needed > *known {
                *known = needed;
                let amount = if has == 1 {
                    String::new()
                } else {
                    format!(" >= {}", integer(needed.into()))
                };
                emit!(
                    self,
                    "need({}{amount}, {});",
                    expression(name),
                    label(&format!("{name}{amount}"))
                );
            }
        }
        type Names = fn(&mut DeviceInfo) -> &mut Vec<String>;
        let lists: [Names; 3] =
            [|it| &mut it.extensions, |it| &mut it.features, |it| &mut it.c_versions];
        for list in lists {
            for name in list(&mut device.clone()).iter() {
                if list(tested).contains(name)
                    || is_enough_if(&|it| list(it).retain(|it| it != name))
                {
                    continue;
                }
                list(tested).push(name.clone());
                match crate::cl::version_number(name) {
                    Some(version) => emit!(
                        self,
                        "need(has_opencl_c({version}), {});",
                        label(&format!("OpenCL C {name}"))
                    ),
                    None => emit!(self, "need(has({}), {});", string(name), label(name)),
                }
            }
        }
    }

    /// Notes that the program was worked out for this value of `device.NAME`.
    pub fn assume_limit(&mut self, device: &DeviceInfo, name: &str) {
        let has = device.extensions.iter().chain(&device.features).any(|known| known == name);
        let value = integer(device.limits.get(name).copied().unwrap_or(has.into()).into());
        emit!(
            self,
            "assume({} == {value}, {});",
            expression(name),
            label(&format!("{name} is {value}"))
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cl::names::queries;

    #[test]
    fn every_limit_is_asked_by_a_query_that_exists() {
        for expression in crate::cl::limit_names().map(expression) {
            for (_, rest) in expression
                .match_indices("device_number(")
                .map(|(at, it)| expression.split_at(at + it.len()))
            {
                let name = rest.split(')').next().unwrap();
                assert!(queries().any(|query| query.name == name), "{expression}");
            }
        }
    }
}
