//! Real drivers, really broken: each fault is hidden from one process by a private mount.

use crate::support::{fault_icd, marked_suite, project, text, Ran, Sandbox};
use serde_json::Value;

/// Runs three cases after `breakage`, a script that may use the functions of `fixtures/break.sh`.
fn run_broken(breakage: &str, options: &str) -> Ran {
    let helpers = project("fixtures/break.sh");
    let script = format!(". '{helpers}'\n{breakage}\n\"$0\" run --suite suite.yaml {options}");
    Sandbox::with_suite(&marked_suite(&["a", "b", "c"])).in_namespace(&script)
}

/// Asserts that the run is red by one failure, with one cause that is printed once.
#[track_caller]
fn sole_cause(ran: Ran, said: &str) -> Value {
    let ran = ran.exits(1);
    let junit = ran.junit();
    assert_eq!(junit.matches("<failure").count() + junit.matches("<error").count(), 1, "{junit}");
    assert!(ran.stdout.contains(said), "no `{said}` in:\n{}", ran.stdout);
    assert_eq!(ran.stdout.matches("likely:").count(), 1, "{}", ran.stdout);
    let blocked = |case: &Value| case["verdict"] == "blocked" && case["cause"] == 0;
    assert!(ran.cases().iter().all(blocked), "{}", ran.verdicts());
    ran.record()["causes"][0].clone()
}

#[track_caller]
fn assert_culprit(cause: &Value, package: &str, role: &str) {
    let first = &cause["packages"][0];
    assert!(text(&first["package"]["name"]).starts_with(package), "{cause:#}");
    assert!(text(&first["role"]).contains(role), "{cause:#}");
}

#[test]
fn clangs_headers_hidden_from_rusticl() {
    let ran = run_broken("empty /usr/lib/llvm-*/lib/clang/*/include", "--icd rusticl");
    let cause = sole_cause(ran, "file not found");
    assert_culprit(&cause, "libclang-common-", "is gone");
    assert!(cause["packages"].to_string().contains("mesa-opencl-icd"), "{cause:#}");
}

#[test]
fn oclgrinds_own_header_hidden() {
    let ran = run_broken("hide /usr/lib/*/oclgrind/*/opencl-c-base.h", "--icd oclgrind");
    assert_culprit(&sole_cause(ran, "referenced by AST file"), "liboclgrind", "opencl-c-base.h");
}

#[test]
fn a_compiler_with_one_broken_part_is_red_once_and_its_other_cases_run() {
    let icd = fault_icd("fault.icd");
    let suite = marked_suite(&["a", "b"]).replacen("= 7;", "= 7 + sin(0.0f);", 1);
    let sandbox = Sandbox::with_suite(&suite).env("CLVET_FAULT", "error@build:sin(");
    let ran = sandbox.clvet(&["run", "--suite", "suite.yaml", "--icd", &icd]).exits(1);
    let ran = ran.prints("Cause 1 of 1: a kernel does not compile (1 health check and 1 case");
    assert_eq!(ran.verdicts(), "a=build-error b=pass");
    let source = ran.log("health::kernel", "source.cl");
    for part in ["FLT_MAX", "fma(cos(d)", "barrier(", "printf("] {
        assert!(source.contains(part), "{part}");
    }
}

#[test]
fn a_signature_puts_the_package_of_its_file_before_the_drivers() {
    let sandbox = Sandbox::new().env("CLVET_FAULT", "error@build:sin(");
    let signature = "{stage: build, likely: No sine., file: spirv64-mesa3d-.spv}";
    sandbox.write("s.yaml", format!("version: 1\nsignatures: [{signature}]\n"));
    let doctor = ["doctor", "--icd", &fault_icd("fault.icd"), "--signatures", "s.yaml"];
    sandbox.clvet(&doctor).exits(1).prints("file against: libclc-");
}

#[test]
fn a_hidden_linker_names_binutils() {
    let cause = sole_cause(run_broken("hide /usr/bin/ld /usr/bin/*-ld", "--icd pocl"), "\"ld\"");
    assert_culprit(&cause, "binutils", "ld is gone");
    assert_eq!(cause["stage"], "launch");
}

#[test]
fn hidden_libclc_is_a_broken_install_and_not_absent_hardware() {
    let breakage = "empty /usr/lib/clc; export OCL_ICD_VENDORS=rusticl.icd";
    assert_culprit(&sole_cause(run_broken(breakage, ""), "Libclc failed"), "libclc-", "is gone");
}

#[test]
fn damage_that_the_driver_does_not_name_is_found_among_its_dependencies() {
    let ran = run_broken("shorten 5000 /usr/lib/clc/spirv*.spv", "--icd rusticl");
    assert_culprit(&sole_cause(ran, "Perhaps this"), "libclc-", "differs from the packaged file");
}

#[test]
fn unrelated_damage_does_not_displace_a_known_cause() {
    let ran = run_broken("hide /usr/share/pocl/*GENERIC.bc; empty /sys", "--icd pocl");
    let cause = sole_cause(ran, "also amiss");
    assert!(text(&cause["likely"]).starts_with("/sys is not mounted"), "{cause:#}");
    assert_culprit(&cause, "pocl-opencl-icd", "owns the ICD");
}

#[test]
fn a_silent_driver_is_asked_again_with_its_debug_switch() {
    let cause = sole_cause(run_broken("empty /usr/lib/*/pocl", "--icd pocl"), "POCL_DEBUG=");
    assert_culprit(&cause, "libpocl", "libpocl-devices-");
}

#[test]
fn a_library_that_does_not_load_says_why() {
    for (breakage, said, package) in [
        ("hide /usr/lib/*/libhwloc.so.*", "cannot open shared object", "libhwloc"),
        ("shorten 50000 /usr/lib/*/libhwloc.so.*.*", "is truncated", "libhwloc"),
        ("foreign /usr/lib/*/libpocl.so.*.*", "another architecture", "libpocl"),
    ] {
        assert_culprit(&sole_cause(run_broken(breakage, "--icd pocl"), said), package, "its /");
    }
}

#[test]
fn a_bad_registration_says_what_is_wrong_and_guesses_no_package() {
    for (breakage, said) in [
        ("echo libabsent.so.1 >v/x.icd", "libabsent.so.1: cannot open shared object"),
        ("echo libm.so.6 >v/x.icd", "is no ICD"),
        (": >v/x.icd", "x.icd is empty"),
        ("printf 'libabsent.so\\r\\n' >v/x.icd", "\"libabsent.so\\r\""),
        ("ln -s nowhere v/x.icd", "is a link to nowhere"),
        ("OCL_ICD_VENDORS=$PWD/w", "/w, which does not exist"),
    ] {
        let breakage = format!("mkdir v; export OCL_ICD_VENDORS=$PWD/v; {breakage}");
        let cause = sole_cause(run_broken(&breakage, ""), said);
        assert!(!cause["packages"].to_string().contains("is installed, but"), "{cause:#}");
    }
}

#[test]
fn installed_drivers_that_lost_their_icd_files_are_red() {
    let cause = sole_cause(run_broken("empty /etc/OpenCL/vendors", ""), "none is registered");
    assert_culprit(&cause, "", ".icd is gone");
}

#[test]
fn a_loader_without_the_symbols_of_1_2_is_named() {
    let ran = run_broken(&format!("export LD_LIBRARY_PATH='{}'", fault_icd("stub")), "--icd pocl");
    let cause = sole_cause(ran, "lacks entry points of OpenCL 1.2");
    assert!(text(&cause["facts"]["loader"]).ends_with("stub/libOpenCL.so.1"), "{cause:#}");
    assert!(text(&cause["facts"]["lacks"]).contains("clEnqueueFillBuffer"), "{cause:#}");
}

#[test]
fn a_noexec_temporary_directory_is_named_and_avoided() {
    let breakage = "mkdir t; mount -t tmpfs -o noexec none t; export TMPDIR=$PWD/t";
    run_broken(breakage, "--icd pocl t::a").exits(0).prints("noexec");
}

#[test]
fn a_gpu_driver_without_its_gpu_is_a_skip_unless_it_was_asked_for() {
    let no_gpu = "[ ! -d /dev/dri ] || empty /dev/dri; export OCL_ICD_VENDORS=intel.icd";
    let ran = run_broken(no_gpu, "").exits(77).prints("no such hardware");
    assert_eq!(ran.result("health::icd")["verdict"], "skip");
    sole_cause(run_broken(no_gpu, "--icd intel"), "--icd asks for intel");
}

#[test]
fn other_devices_go_on_and_a_rule_can_expect_the_failure() {
    let rule = "{cases: 'health::kernel', when: {icd: pocl}, xfail: crash, reason: no linker}";
    let breakage =
        format!("hide /usr/bin/ld /usr/bin/*-ld; echo \"{{version: 1, rules: [{rule}]}}\" >r.yaml");
    let ran = run_broken(&breakage, "--icd pocl --icd rusticl --rules r.yaml t::a").exits(0);
    assert_eq!(ran.verdicts(), "a=blocked a=pass");
    assert_eq!(ran.result("health::kernel")["verdict"], "xfail");
    assert_eq!(ran.result("health::environment")["verdict"], "skip");
}

#[test]
fn a_library_that_is_registered_twice_is_one_icd() {
    let sandbox =
        Sandbox::new().env("OCL_ICD_VENDORS", "pocl.icd").env("OCL_ICD_FILENAMES", "libpocl.so.2");
    let ran = sandbox.clvet(&["devices"]).exits(0).prints("pocl-2 is pocl again");
    assert!(!ran.stdout.contains("pocl-2/0"), "{}", ran.stdout);
}

#[test]
fn debians_drivers_work_together() {
    let ran = Sandbox::new().clvet(&["doctor", "--icd", "pocl", "--icd", "rusticl"]).exits(0);
    assert_eq!(ran.result("health::coexistence")["verdict"], "pass");
    assert_eq!(ran.record()["runs"][0]["icds"][0]["package"]["name"], "pocl-opencl-icd");
}

#[test]
fn an_icd_without_a_device_that_breaks_another_is_found_among_three() {
    let sandbox = Sandbox::new()
        .env("CLVET_FAULT", "segv@build,with=libigdrcl")
        .env("OCL_ICD_VENDORS", "vendors");
    sandbox.write("vendors/fault.icd", fault_icd("libfault.so"));
    for name in ["intel.icd", "mesa.icd"] {
        let registered = std::fs::read(format!("/etc/OpenCL/vendors/{name}")).unwrap();
        sandbox.write(&format!("vendors/{name}"), registered);
    }
    let ran = sandbox.clvet(&["doctor"]).exits(1).prints("fault and intel work alone");
    let facts = &ran.record()["causes"][0]["facts"];
    assert_eq!(facts["load order"], "fault, intel");
    assert!(text(&facts["LLVM of fault"]).contains("libLLVM"), "{facts:#}");
}

#[test]
fn the_penryn_variant_shows_the_avx_warning() {
    let case = "stack::wide-vectors[T=float8]";
    let ran = Sandbox::new().clvet(&["run", "--icd", "pocl", "--variant", "penryn", case]);
    let ran = ran.exits(0).prints("without 'avx' enabled changes the ABI");
    assert_eq!(ran.cases()[1]["device"], "pocl/0+penryn");
    assert!(ran.cases()[1]["warnings"].is_array());
    ran.prints("pocl/0 claims features that no case of the suite `stack` tests: cl_");
}

#[test]
fn oclgrind_fails_a_kernel_that_races_its_way_to_the_right_answer() {
    let racy = "z[get_global_id(0)] = 7; z[8] = get_global_id(0);";
    let suite = marked_suite(&["a", "b"])
        .replace("len: 8", "len: 9")
        .replace("equals: 7", "equals: 7, count: 8");
    let sandbox = Sandbox::with_suite(&suite.replacen("z[get_global_id(0)] = 7;", racy, 1));
    let ran = sandbox.env("OCLGRIND_LOG", "log").run_on("oclgrind", &["--variant", "oclgrind"]);
    let ran = ran.exits(1).prints("data race").prints("The kernel's fault");
    assert_eq!(ran.verdicts(), "a=fail b=pass");
}

#[test]
fn a_users_variant_wraps_its_processes_and_rules_match_it() {
    let suite = crate::support::shell_suite(&[("a", "test \"$A$B\" != 12")]);
    let sandbox = Sandbox::with_suite(&suite);
    let variants =
        "[{name: v, environment: {A: 1}, wrapper: [env, B=2]}, {name: w, wrapper: [absent]}]";
    sandbox.write("d.yaml", format!("version: 1\nvariants: {variants}\n"));
    sandbox.write(
        "r.yaml",
        "version: 1\nrules: [{cases: 't::a', when: {variant: v}, xfail: fail, reason: x}]\n",
    );
    let run = |name| {
        sandbox.run_on("pocl", &["--drivers", "d.yaml", "--rules", "r.yaml", "--variant", name])
    };
    assert_eq!(run("v").exits(0).verdicts(), "a=pass a=xfail");
    run("w").refuses("needs absent");
    run("penrin").refuses("did you mean `penryn`");
    sandbox.run_on("rusticl", &["--variant", "penryn"]).refuses("is for no device");
}

#[test]
fn a_double_that_leaks_onto_a_device_without_fp64_is_the_kernels_fault() {
    let suite = marked_suite(&["a", "b"]).replace("= 7;", "= (double)7;");
    let ran = Sandbox::with_suite(&suite).run_on("rusticl", &[]).exits(1).prints("kernel's fault");
    let causes = &ran.record()["causes"];
    assert_eq!((causes[1].is_null(), causes[0]["packages"].to_string()), (true, "[]".into()));
}
