//! The GPUs that the kernel knows of, whatever the ICDs show.

use crate::record::{DeviceInfo, DeviceType};
use indexmap::IndexMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The start of the PCI classes of display controllers and of accelerators.
const GPU_CLASSES: [&str; 2] = ["0x03", "0x12"];
/// Their chips can compute. Another maker's may be no more than a server's console.
const MAKERS: [(u32, &str); 3] = [(0x1002, "AMD"), (0x8086, "Intel"), (0x10de, "NVIDIA")];

/// None where the directory cannot be read.
pub fn entries(directory: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub(super) fn attribute(device: &Path, name: &str) -> String {
    fs::read_to_string(device.join(name)).unwrap_or_default().trim().into()
}

/// Their directories in sysfs.
pub(super) fn on_pci(root: &Path) -> impl Iterator<Item = PathBuf> {
    entries(&root.join("sys/bus/pci/devices"))
        .filter(|device| GPU_CLASSES.iter().any(|it| attribute(device, "class").starts_with(it)))
}

/// A note for each maker that has more GPUs here than the ICDs show. `root` is `/`, but for tests.
pub fn undriven_gpus(root: &Path, devices: &[&DeviceInfo]) -> Vec<String> {
    let mut found = Vec::from_iter(on_pci(root).filter_map(|device| {
        let vendor = attribute(&device, "vendor");
        let vendor = u32::from_str_radix(vendor.trim_start_matches("0x"), 16).ok()?;
        let maker = MAKERS.iter().find(|(id, _)| *id == vendor).map(|(_, name)| name.to_string());
        let model = attribute(&device, "device");
        let (name, place) = (maker.or_else(|| renderer(&device))?, file_name(&device));
        let id = format!("{vendor:04x}:{}", model.trim_start_matches("0x"));
        Some((Some(vendor), format!("{name} {id} at {place}")))
    }));
    // That of a system on a chip has no vendor id.
    found.extend(entries(&root.join("sys/bus/platform/devices")).filter_map(|device| {
        Some((None, format!("{} at {}", renderer(&device)?, file_name(&device))))
    }));
    found.sort();
    let mut by_vendor: IndexMap<Option<u32>, Vec<String>> = IndexMap::new();
    found.into_iter().for_each(|(vendor, gpu)| by_vendor.entry(vendor).or_default().push(gpu));

    let shown = devices.iter().filter(|device| device.kind != Some(DeviceType::Cpu));
    let shown =
        shown.map(|device| device.vendor_id.filter(|id| by_vendor.contains_key(&Some(*id))));
    let note = |(vendor, gpus): (&Option<u32>, &Vec<String>)| {
        let names = gpus.join(", ");
        match shown.clone().filter(|other| other == vendor).count() {
            0 => Some(format!("no ICD of this run drives this machine's GPU: {names}")),
            driven if driven < gpus.len() => {
                Some(format!("the ICDs of this run drive only {driven} of these GPUs: {names}"))
            }
            _ => None,
        }
    };
    by_vendor.iter().filter_map(note).collect()
}

/// The name of the kernel's driver, for a device that programs can render on.
fn renderer(device: &Path) -> Option<String> {
    entries(&device.join("drm")).find(|node| file_name(node).starts_with("renderD"))?;
    Some(file_name(&fs::read_link(device.join("driver")).ok()?))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
