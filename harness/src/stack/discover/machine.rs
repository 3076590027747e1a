//! The operating system and the CPU.

use crate::record::Machine;
use std::fs;

/// The variables that start so steer loaders and drivers.
const STEERING_PREFIXES: [&str; 14] = [
    "OCL_ICD_",
    "OPENCL_",
    "POCL_",
    "RUSTICL_",
    "LP_",
    "GALLIUM_",
    "OCLGRIND_",
    "CL_CONFIG_",
    "HSA_",
    "ROCR_VISIBLE",
    "HIP_VISIBLE",
    "CUDA_VISIBLE",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
];

pub fn machine(label: Option<&str>) -> Machine {
    let read = |path| fs::read_to_string(path).ok();
    let os_release =
        read("/etc/os-release").or_else(|| read("/usr/lib/os-release")).unwrap_or_default();
    let cpuinfo = read("/proc/cpuinfo").unwrap_or_default();
    let uname = rustix::system::uname();
    let is_steering = |name: &str| STEERING_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    let variables = std::env::vars_os().map(|(name, value)| {
        (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned())
    });
    let mut machine = Machine {
        label: String::new(),
        architecture: architecture().into(),
        distribution: field(&os_release, '=', &["ID"]),
        release: field(&os_release, '=', &["VERSION_ID"]),
        codename: field(&os_release, '=', &["VERSION_CODENAME"]),
        kernel: uname.release().to_string_lossy().into(),
        // The names are those of x86, POWER, RISC-V and Arm, in turn.
        cpu_model: field(&cpuinfo, ':', &["model name", "cpu", "uarch", "CPU part"]),
        cpu_flags: field(&cpuinfo, ':', &["flags", "Features", "features"])
            .split_whitespace()
            .map(String::from)
            .collect(),
        private: [uname.nodename().to_string_lossy().into()]
            .into_iter()
            .chain(std::env::var("HOME"))
            .collect(),
        environment: variables.filter(|(name, _)| is_steering(name)).collect(),
    };
    let release = if machine.release.is_empty() { &machine.codename } else { &machine.release };
    let parts = [&machine.distribution, release, &machine.architecture].map(String::as_str);
    let derived = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-");
    machine.label = label.map_or(derived, String::from);
    machine
}

/// clvet's own, since it can load only drivers of that. The kernel's differs in a 32-bit container.
fn architecture() -> &'static str {
    match std::env::consts::ARCH {
        "x86" => "i686",
        "arm" if cfg!(target_abi = "eabihf") => "armv7l",
        "arm" => "armv5tel",
        "powerpc" => "ppc",
        "powerpc64" if cfg!(target_endian = "little") => "ppc64le",
        "powerpc64" => "ppc64",
        other => other,
    }
}

/// The value of the first of these names that the text has.
fn field(text: &str, separator: char, names: &[&str]) -> String {
    let pairs = || text.lines().filter_map(|line| line.split_once(separator));
    let value = names.iter().find_map(|name| pairs().find(|(key, _)| key.trim() == *name));
    value.map_or("", |(_, value)| value.trim().trim_matches(['"', '\''])).into()
}

#[cfg(test)]
mod tests {
    use super::field;

    #[test]
    fn fields_are_found_by_whole_name() {
        assert_eq!(field("VERSION_ID=\"12\"\nID=debian\n", '=', &["ID"]), "debian");
        assert_eq!(
            field("cpu family\t: 25\ncpu\t: POWER9\n", ':', &["model name", "cpu"]),
            "POWER9"
        );
        assert_eq!(field("", ':', &["flags"]), "");
    }
}
