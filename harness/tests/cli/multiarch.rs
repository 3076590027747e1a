//! Machines with more than one architecture.

use crate::support::Sandbox;

/// One with a dpkg database of its own: each package's name, architecture and only file.
fn with_packages(packages: &[(&str, &str, &str)]) -> Sandbox {
    let (sandbox, mut status) = (Sandbox::new(), String::new());
    for (name, architecture, file) in packages {
        status += &format!(
            "Package: {name}\nStatus: install ok installed\nArchitecture: {architecture}\n\
             Multi-Arch: same\nVersion: 1\nMaintainer: x\nDescription: x\n\n"
        );
        let path = sandbox.path("").canonicalize().unwrap().join(file).display().to_string();
        sandbox.write(&format!("db/info/{name}:{architecture}.list"), format!("{path}\n"));
        let sum = format!("{}  {}\n", "0".repeat(32), &path[1..]);
        sandbox.write(&format!("db/info/{name}:{architecture}.md5sums"), sum);
    }
    sandbox.write("db/status", status);
    sandbox.write("db/info/format", "1\n");
    let (database, vendors) = (sandbox.path("db"), sandbox.path("vendors"));
    sandbox.env("DPKG_ADMINDIR", database).env("OCL_ICD_VENDORS", vendors)
}

fn native() -> String {
    let asked = Sandbox::new().program("dpkg").arg("--print-architecture").output().unwrap();
    String::from_utf8(asked.stdout).unwrap().trim().into()
}

#[test]
fn the_architecture_is_not_the_kernels() {
    let sandbox = Sandbox::new().env("OCL_ICD_VENDORS", "/");
    let system = |command: &[&str]| {
        let mut program = sandbox.program(command[0]);
        let output = program.args(&command[1..]).args([env!("CARGO_BIN_EXE_clvet"), "devices"]);
        sandbox
            .ran(output.output().unwrap(), "")
            .exits(77)
            .stdout
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(system(&["setarch", "linux32"]), system(&["env"]));
}

#[test]
fn an_icd_of_another_architecture_is_a_note_unless_this_one_has_it_too() {
    let doctor = |packages: &[(&str, &str, &str)]| {
        let sandbox = with_packages(packages);
        sandbox.write("vendors/x.icd", "libx.so.1\n");
        sandbox.clvet(&["doctor"])
    };
    let (native, icd, library) = (native(), "vendors/x.icd", "m68k/libx.so.1");
    doctor(&[("x-icd", "m68k", icd)]).exits(77).prints("passed over x: it belongs to x-icd:m68k");
    doctor(&[("x-common", "all", icd), ("libx", "m68k", library)]).exits(77).prints("libx:m68k");
    doctor(&[("x-icd", &native, icd), ("libx", "m68k", library)]).exits(1);
}

#[test]
fn a_changed_file_is_found_in_a_package_that_is_installed_twice() {
    let sandbox = with_packages(&[("libx", &native(), "libx.so"), ("libx", "m68k", "other.so")]);
    let library = sandbox.write("libx.so", "no library");
    sandbox.write("vendors/x.icd", library.to_str().unwrap());
    sandbox.clvet(&["doctor"]).exits(1).prints("libx.so differs from the packaged file");
}
