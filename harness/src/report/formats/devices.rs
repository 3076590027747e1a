//! The stack that a run found, in words.

use crate::record::{Device, Icd, Machine, Package, Run};
use crate::report::explain::{package, Rows};
use crate::report::text::{inert_line, shell_line};
use crate::stack::discover::FEATURES_START;
use std::collections::BTreeMap;

/// The text of `clvet devices`.
pub fn devices(run: &Run) -> String {
    let mut lines = machine_rows(run).lines();
    for icd in &run.icds {
        let mut devices = run.devices.iter().filter(|device| device.icd == icd.name).peekable();
        if devices.peek().is_none() {
            lines.extend([String::new(), format!("{}: no device", icd.name)]);
            lines.extend(
                device_rows(Some(icd), None).lines().iter().map(|line| format!("  {line}")),
            );
        }
        for device in devices {
            lines.extend([String::new(), format!("{}: {}", device.label, device.info.name)]);
            let rows = device_rows(Some(icd), Some(device));
            lines.extend(rows.lines().iter().map(|line| format!("  {line}")));
        }
        if !icd.targets.is_empty() {
            lines.extend([String::new(), format!("{}: targets of --compile-only", icd.name)]);
            lines.extend(target_rows(icd).lines().iter().map(|line| format!("  {line}")));
        }
    }
    let mut notes = Rows::default();
    run.notes.iter().chain(&run.no_device).for_each(|note| notes.add("note", note));
    if !notes.0.is_empty() {
        lines.push(String::new());
        lines.extend(notes.lines());
    }
    lines.iter().map(|line| inert_line(line) + "\n").collect()
}

fn target_rows(icd: &Icd) -> Rows {
    const NAMES_IN_LINE: usize = 8;
    let mut rows = Rows::default();
    let defaults =
        icd.targets.iter().filter_map(|(name, it)| Some(format!("{name} for {}", it.as_ref()?)));
    rows.add("by default", Vec::from_iter(defaults).join(", "));
    let (with_features, mut names): (Vec<_>, Vec<_>) =
        icd.targets.keys().map(String::as_str).partition(|name| name.contains(FEATURES_START));
    names.sort_unstable();
    let lines = names.chunks(NAMES_IN_LINE).map(|line| line.join(" "));
    rows.add("targets", Vec::from_iter(lines).join("\n"));
    if let Some(example) = with_features.last() {
        rows.add("also", format!("{} names with features, such as {example}", with_features.len()));
    }
    rows
}

pub fn machine_rows(run: &Run) -> Rows {
    let Machine { distribution, release, codename, architecture, kernel, .. } = &run.machine;
    let mut rows = Rows::default();
    let system = [distribution, release, codename].map(String::as_str).join(" ").replace("  ", " ");
    rows.add("system", format!("{}, {architecture}, kernel {kernel}", system.trim()));
    rows.add("CPU", &run.machine.cpu_model);
    match &run.loader {
        Some(loader) => {
            rows.add("loader", owned(&loader.path, loader.package.as_ref()));
            let lacks = loader.missing_entry_points.keys().map(String::as_str);
            rows.add("it lacks", crate::report::text::some_of(lacks, 6).join(", "));
        }
        None => rows.add("loader", "none was found"),
    }
    rows.add("variables", variables(&run.machine.environment));
    rows
}

pub fn device_rows(icd: Option<&Icd>, device: Option<&Device>) -> Rows {
    let mut rows = Rows::default();
    if let Some(Device { platform, info, environment, wrapper, .. }) = device {
        rows.add("platform", format!("{}, {}", platform.name, platform.version));
        let kind = info.kind.map_or("unknown type", |kind| kind.name());
        rows.add("device", format!("{kind}, {}", info.version));
        rows.add("driver", &info.driver_version);
        rows.add("OpenCL C", info.c_versions.join(", "));
        let has = |name: &&str| info.limits.get(*name).is_some_and(|&value| value > 0);
        rows.add(
            "has",
            Vec::from_iter(["fp64", "fp16", "images", "svm"].into_iter().filter(has)).join(", "),
        );
        rows.add("run with", variables(environment));
        rows.add("run under", shell_line(wrapper.iter().map(String::as_str)));
    }
    if let Some(icd) = icd {
        rows.add("ICD file", icd.file.as_deref().unwrap_or_default());
        let library = icd.library_path.as_ref().unwrap_or(&icd.library);
        rows.add("library", owned(library, icd.package.as_ref()));
    }
    rows
}

pub fn owned(path: &str, owner: Option<&Package>) -> String {
    owner.map_or(path.into(), |owner| format!("{path} ({})", package(owner)))
}

fn variables(environment: &BTreeMap<String, String>) -> String {
    let set =
        |(name, value): (&String, &String)| format!("{name}={}", shell_line([value.as_str()]));
    Vec::from_iter(environment.iter().map(set)).join(" ")
}
