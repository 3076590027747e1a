//! Whether the machine has the hardware that a driver is for.

use super::gpus::{attribute, entries, on_pci};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use wildmatch::WildMatch;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Hardware {
    /// Such as `Intel GPU`.
    name: String,
    /// As sysfs spells it, such as `0x8086`.
    pci_vendor: String,
    /// The device node that the driver opens. Its last part may be a glob.
    node: PathBuf,
    /// The error, such as `CL_OUT_OF_HOST_MEMORY`, by which the driver says that it takes no device.
    declines_with: Option<String>,
}

/// Why a driver that loads well shows no device.
#[derive(Debug, PartialEq)]
pub enum Absence {
    /// Nothing is broken.
    Natural(String),
    Fault(String),
}

impl Hardware {
    /// `error` is what the driver answered in place of its platforms. `root` is `/`, but for tests.
    pub fn absence(&self, root: &Path, error: Option<&str>) -> Absence {
        let (name, node) = (&self.name, self.node.display());
        let is_present = on_pci(root)
            .any(|device| attribute(&device, "vendor").eq_ignore_ascii_case(&self.pci_vendor));
        let pattern = root.join(self.node.strip_prefix("/").unwrap_or(&self.node));
        let glob = WildMatch::new(&pattern.to_string_lossy());
        let nodes = entries(pattern.parent().unwrap_or(root));
        let nodes: Vec<_> = nodes.filter(|path| glob.matches(&path.to_string_lossy())).collect();
        let access = rustix::fs::Access::READ_OK | rustix::fs::Access::WRITE_OK;
        let may_open = nodes.iter().any(|path| rustix::fs::access(path, access).is_ok());
        match (is_present, nodes.is_empty(), may_open) {
            (false, ..) => Absence::Natural(format!("no such hardware: the machine has no {name}")),
            (_, true, _) => Absence::Natural(format!(
                "no such hardware: the machine's {name} has no {node} here, as in a container or \
                 without its kernel driver"
            )),
            (_, _, false) => {
                Absence::Fault(format!("this user may not open {node}, the node of the {name}"))
            }
            _ if error.is_some() && error != self.declines_with.as_deref() => {
                Absence::Fault(format!("the driver fails to start on the machine's {name}"))
            }
            _ => Absence::Natural(format!("the machine has this {name}, but the driver shows no device for it; it may be too old or too new for the driver")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn only_a_gpu_whose_node_cannot_be_opened_is_a_fault() {
        let root = tempfile::tempdir().unwrap();
        let hardware: Hardware =
            crate::base::yaml::from_str("{name: X GPU, pci-vendor: 0x8086, node: /dev/render*}")
                .unwrap();
        let says = |text: &str| {
            let absence = format!("{:?}", hardware.absence(root.path(), None));
            assert!(absence.contains(text), "{absence}");
        };
        let device = root.path().join("sys/bus/pci/devices/0");
        fs::create_dir_all(&device).unwrap();
        fs::write(device.join("vendor"), "0x8086\n").unwrap();
        fs::write(device.join("class"), "0x060000\n").unwrap();
        says("Natural(\"no such hardware: the machine has no X GPU");
        fs::write(device.join("class"), "0x030000\n").unwrap();
        says("has no /dev/render* here");
        fs::create_dir(root.path().join("dev")).unwrap();
        // Not even root can open a dangling link.
        std::os::unix::fs::symlink("target", root.path().join("dev/render128")).unwrap();
        says("Fault(\"this user may not open");
        fs::write(root.path().join("dev/target"), "").unwrap();
        says("Natural(\"the machine has this");
    }
}
