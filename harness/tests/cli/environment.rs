//! The machine as other programs find it. The oracle, a plain C program, says whether they work.

use crate::support::{fault_icd, marked_suite, project, text, Ran, Sandbox};

/// Most tests use Oclgrind, the driver that compiles soonest. Only PoCL cannot do without its cache.
const OCLGRIND: &str = "register oclgrind $oclgrind";
const POCL: &str = "register pocl libpocl.so.2";

/// Runs a script in a new home. It has the functions of `fixtures/break.sh`, and clvet as `$0`.
fn on_machine(script: &str) -> Ran {
    let (helpers, built) = (project("fixtures/break.sh"), fault_icd(""));
    Sandbox::with_suite(&marked_suite(&["a", "b"])).in_namespace(&format!(
        ". '{helpers}'; built='{built}'; oclgrind=/usr/lib/oclgrind/liboclgrind-rt-icd.so
         mkdir home; export HOME=$PWD/home; unset XDG_CACHE_HOME POCL_CACHE_DIR
         {script}"
    ))
}

/// Asserts that the oracle fails after `breakage`, and that `doctor` warns of it with these words.
#[track_caller]
fn warns(breakage: &str, options: &str, causes: &[&str]) {
    let ran = on_machine(&format!(
        "{breakage}
         if sh -c '\"$0\"/oracle; exit' \"$built\" >oracle.log 2>&1; then echo the oracle works; exit 9; fi
         \"$0\" doctor {options}"
    ));
    let ran = ran.exits(0).prints("which --fail-on-environment makes red").prints("remedy: ");
    let outcome = &ran.result("health::environment")["outcome"];
    assert_eq!(outcome["blame"], "environment");
    let found = Vec::from_iter(text(&outcome["message"]).split("; and "));
    assert_eq!(found.len(), causes.len(), "{found:?}");
    assert!(found.iter().zip(causes).all(|(found, cause)| found.contains(cause)), "{found:?}");
}

#[test]
fn a_sound_machine_has_no_warning_and_gains_only_a_drivers_cache() {
    let ran = on_machine(
        "\"$0\" doctor --icd pocl --fail-on-environment; echo home: $(ls -A home home/.cache); $built/oracle",
    );
    let ran = ran.exits(0).prints("home: home: .cache home/.cache: pocl\n");
    assert_eq!(ran.result("health::environment")["verdict"], "pass");
    assert!(!ran.stdout.contains("Warning"), "{}", ran.stdout);
    ran.prints("passed over intel, mesa, rusticl: not named by --icd");
}

#[test]
fn a_home_that_does_not_exist() {
    let breakage = format!("{POCL}; read_only home; HOME=$PWD/home/absent");
    warns(&breakage, "", &["/home/absent does not exist, and "]);
}

#[test]
fn a_warm_cache_that_is_read_only() {
    let breakage = format!("{POCL}; $built/oracle; read_only home/.cache/pocl");
    warns(&breakage, "", &["/.cache/pocl/kcache is read-only"]);
}

#[test]
fn a_cache_that_allows_no_execution() {
    let breakage = format!("{POCL}; mount -t tmpfs -o noexec none home");
    warns(&breakage, "", &["is mounted noexec"]);
}

#[test]
fn a_cache_that_is_full() {
    let breakage =
        "mkdir c; mount -t tmpfs -o size=4k none c; echo >c/all; export XDG_CACHE_HOME=c";
    warns(&format!("{POCL}; {breakage}"), "", &["/c is full"]);
}

#[test]
fn a_cache_variable_that_is_empty() {
    warns(&format!("{POCL}; export POCL_CACHE_DIR="), "", &["POCL_CACHE_DIR is set, and names no"]);
}

#[test]
fn two_faults_at_once_are_both_told() {
    let breakage = "mkdir none; export OCL_ICD_VENDORS=none OCL_ICD_FILENAMES=libpocl.so.2
                    export POCL_CACHE_DIR=suite.yaml";
    warns(breakage, "", &["suite.yaml is not a directory", "only in OCL_ICD_FILENAMES"]);
}

#[test]
fn an_icd_that_only_the_other_loader_would_find() {
    let breakage = "empty /etc/OpenCL/vendors; export OCL_ICD_FILENAMES=$oclgrind";
    warns(breakage, "", &["oclgrind-rt-icd is registered only in OCL_ICD_FILENAMES"]);
}

#[test]
fn a_device_that_nobody_turned_on() {
    let cause = "no device without RUSTICL_ENABLE=llvmpipe";
    warns("export OCL_ICD_VENDORS=rusticl.icd", "", &[cause]);
}

#[test]
fn a_loader_with_other_symbol_versions() {
    let breakage = format!("{OCLGRIND}; other_loader 's/OPENCL_([123]\\.)/VENDOR_\\1/g'");
    warns(&breakage, "", &["other/libOpenCL.so.1 lacks the symbol versions OPENCL_1.0"]);
}

#[test]
fn a_loader_that_looks_elsewhere() {
    let breakage = "empty /etc/OpenCL/vendors; echo $oclgrind >/etc/OpenCL/vendors/o.icd
                    other_loader 's|/etc/OpenCL|/opt/OpenCL|g'";
    warns(breakage, "", &["other/libOpenCL.so.1 does not look in /etc/OpenCL/vendors"]);
}

#[test]
fn a_loader_that_only_clvet_is_given() {
    let breakage = "export OPENCL_DYLIB_PATH=$(cc -print-file-name=libOpenCL.so.1)
                    mkdir other; : >other/libOpenCL.so.1; export LD_LIBRARY_PATH=other";
    warns(&format!("{OCLGRIND}; {breakage}"), "", &["not the loader that OPENCL_DYLIB_PATH gives"]);
}

#[test]
fn an_icd_outside_the_run_that_crashes() {
    let breakage = "register bad $built/libfault.so; register alright libMesaOpenCL.so.1
                    export CLVET_FAULT=segv@load";
    warns(&format!("{OCLGRIND}; {breakage}"), "--icd oclgrind", &["also loads bad, and"]);
}

#[test]
fn the_flag_makes_the_warning_red_with_no_package_and_cases_still_run() {
    let ran = on_machine(
        "mkdir none; export OCL_ICD_VENDORS=none OCL_ICD_FILENAMES=$oclgrind
         \"$0\" run --suite suite.yaml --fail-on-environment",
    );
    let ran = ran.exits(1).prints("Cause 1 of 1: for ordinary programs, oclgrind-rt-icd is");
    let ran = ran.prints("clvet doctor --fail-on-environment");
    assert_eq!(ran.verdicts(), "a=pass b=pass");
    let cause = &ran.record()["causes"][0];
    assert_eq!(
        (text(&cause["blame"]), cause["packages"].to_string()),
        ("environment", "[]".into())
    );
}

#[test]
fn a_crash_in_a_layer_is_not_the_drivers() {
    // The first spares the health check.
    for (mark, verdicts) in [("mark_a", "a=crash b=pass"), ("kernel", "a=blocked b=blocked")] {
        let ran = on_machine(&format!(
            "cp $built/liblayer.so .; export OPENCL_LAYERS=./liblayer.so CLVET_LAYER_MATCH={mark}
             \"$0\" run --suite suite.yaml --icd oclgrind"
        ));
        let ran = ran.exits(1).prints("Cause 1 of 1").prints("likely:      A layer");
        assert_eq!(ran.verdicts(), verdicts);
        assert_eq!(ran.record()["causes"][0]["packages"].to_string(), "[]");
    }
}

#[test]
fn a_loader_that_shows_no_platform_is_not_the_drivers_fault() {
    let deaf = "other_loader 's/(_VENDOR)[S_]/\\1X/g; s|/etc/OpenCL|/opt/OpenCL|g'";
    let ran = on_machine(&format!("{POCL}; {deaf}; \"$0\" doctor")).exits(1);
    let ran = ran.prints("other/libOpenCL.so.1 passes over");
    assert_eq!(ran.record()["causes"][0]["blame"], "environment");
}

#[test]
fn what_the_loader_drops_in_silence_is_not_absent_hardware() {
    let renamed = |from: &str, to: &str| {
        format!("LC_ALL=C sed s/{from}/{to}/g $built/libnull.so >x.so; register x $PWD/x.so")
    };
    for (breakage, said) in [
        (renamed("FunctionAddress", "FunctionMissing"), "it has no clGetExtensionFunctionAddress"),
        (renamed("PlatformInfo", "PlatformGone"), "breaks a rule of cl_khr_icd"),
        (
            "register x $built/libfault.so; export CLVET_FAULT=error@load".into(),
            "with CL_OUT_OF_HOST_MEMORY",
        ),
    ] {
        on_machine(&format!("{breakage}; \"$0\" doctor")).exits(1).prints(said);
    }
}

#[test]
fn ocl_icd_reads_one_line_of_a_file_and_not_the_other_loaders_variable() {
    let ran = on_machine(&format!(
        "{OCLGRIND}; echo >>vendors/oclgrind.icd; export OCL_ICD_FILENAMES=libabsent.so
         $built/oracle; \"$0\" doctor --fail-on-environment"
    ));
    let ran = ran.exits(0).prints("passed over absent: it does not load, and this loader ignores");
    ran.prints("pocl, rusticl: installed, but a variable points the loader elsewhere");
}

#[test]
fn a_broken_rusticl_is_red_whatever_device_is_chosen() {
    let devices = |breakage: &str, choice: &str| {
        let only = "OCL_ICD_VENDORS=rusticl.icd";
        on_machine(&format!("{breakage}; {only} RUSTICL_ENABLE={choice} \"$0\" devices"))
    };
    for choice in ["swrast", "lp"] {
        devices("empty /usr/lib/clc", choice).exits(1).prints("rusticl is broken");
    }
    devices(":", "absent").exits(77);
}

#[test]
fn only_doctor_checks_icds_together_that_no_loader_would_load() {
    let script = |command| {
        format!(
            "echo $oclgrind >old.icd; cp $oclgrind copy.so; echo $PWD/copy.so >new.icd
             \"$0\" {command} --icd ./old.icd --icd ./new.icd"
        )
    };
    let ran = on_machine(&script("run --suite suite.yaml t::a")).exits(0);
    assert!(!ran.prints("new is left out of the coexistence").junit().contains("\"coexistence"));
    assert_eq!(on_machine(&script("doctor")).result("health::coexistence")["device"], "all");
}

#[test]
fn a_gpu_that_no_icd_drives_is_named() {
    let ran = on_machine(
        "empty /sys/bus; cd /sys/bus
         card() { mkdir -p $1; echo $2 >$1/vendor; echo 0x1234 >$1/device; echo $3 >$1/class; }
         card pci/devices/gpu 0x10de 0x030200
         card pci/devices/console 0x1a03 0x030000
         card pci/devices/bridge 0x8086 0x060000
         mkdir -p platform/devices/soc/drm/renderD128; ln -s ../panfrost platform/devices/soc/driver
         cd - >/dev/null; \"$0\" devices --icd rusticl",
    );
    let ran =
        ran.exits(0).prints("GPU: NVIDIA 10de:1234 at gpu\n").prints("GPU: panfrost at soc\n");
    assert_eq!(ran.stdout.matches("this machine's GPU").count(), 2, "{}", ran.stdout);
}

#[test]
fn a_driver_that_declines_the_machines_gpu_is_no_fault_and_another_error_is() {
    let devices = |error: &str| {
        on_machine(&format!(
            "empty /sys/bus; gpu=/sys/bus/pci/devices/gpu; mkdir -p $gpu
             echo 0x8086 >$gpu/vendor; echo 0x030000 >$gpu/class
             echo '{{version: 1, drivers: [{{library: libfault*, hardware: {{name: X GPU,
                 pci-vendor: \"0x8086\", node: /dev/null, declines-with: CL_OUT_OF_HOST_MEMORY}}}}]}}' >d.yaml
             register x $built/libfault.so
             CLVET_FAULT=error={error}@load \"$0\" devices --drivers d.yaml"
        ))
    };
    devices("-6").exits(77);
    devices("-5").exits(1).prints("fails to start on the machine's X GPU");
}
