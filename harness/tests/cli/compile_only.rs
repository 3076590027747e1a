//! `--compile-only`, on PoCL and on Intel's compiler. ci/checks/gpu-compilers has ROCm and Mesa.

use crate::support::{fault_icd, marked_suite, project, text, Sandbox};

const WITHOUT_GPU: &str = "[ ! -d /dev/dri ] || empty /dev/dri; export OCL_ICD_VENDORS=intel.icd";

/// A suite `t` of these cases, of which each checks a value that no kernel has written.
fn suite(cases: &[(&str, &str)]) -> String {
    let steps = "buffers: {z: {type: int, len: 1}}, steps: [{check: z, equals: 7}]";
    let case = |(name, keys): &(&str, &str)| match keys.contains("steps:") {
        true => format!("  - {{name: {name}, {keys}}}\n"),
        false => format!("  - {{name: {name}, {steps}, {keys}}}\n"),
    };
    format!("version: 1\nsuite: t\ncases:\n{}", String::from_iter(cases.iter().map(case)))
}

#[test]
fn a_real_device_builds_and_launches_nothing_and_every_report_says_so() {
    let cases = marked_suite(&["a"]) + "  - {name: outside, command: ['false']}\n";
    let sandbox = Sandbox::with_suite(&cases).env("CLVET_FAULT", "segv@launch");
    let icd = fault_icd("fault.icd");
    let ran = sandbox.clvet(&["run", "--compile-only", "--suite", "suite.yaml", "--icd", &icd]);
    let ran = ran.exits(0).prints("compiled    fault/0 t::a").prints("program: 1 case");
    assert!(ran.stdout.ends_with("\n1 compiled, 0 failed, 0 skipped\n"), "{}", ran.stdout);
    assert_eq!(ran.result("health::compiler")["outcome"]["compiled"], true);
    assert_eq!(
        (ran.verdicts(), &ran.cases()[0]["outcome"]["compiled"]),
        ("a=pass".into(), &true.into())
    );
    assert!(
        ran.junit().contains("\"compile-only.fault/0.t\"") && ran.junit().contains("compiled only")
    );
    assert!(sandbox.read("clvet-out/report.html").contains(">compiled</span> 1 compiled,"));
    sandbox.clvet(&["repro", "clvet-out", "t::a", "--out", "r"]).refuses("only compiled");
    sandbox.run_on(&icd, &["--compile-only", "outside"]).exits(77).prints("no case has a program");

    // That a case compiles neither mends it nor speaks for it.
    sandbox.run_on(&icd, &["t::a", "--out", "ran"]).exits(1);
    sandbox.run_on(&icd, &["t::a", "--compile-only"]).exits(0);
    sandbox.clvet(&["diff", "ran", "clvet-out"]).prints("crash -> compiled").prints(" 0 fixed");
}

#[test]
fn a_failure_beside_other_programs_is_pinned_on_its_own() {
    let faults = "segv@build:mark_b,error@build:mark_c,abort@exit:mark_d";
    let sandbox = Sandbox::with_suite(&marked_suite(&["a", "b", "c", "d", "e"]));
    let ran = sandbox
        .env("CLVET_FAULT", faults)
        .run_on(&fault_icd("fault.icd"), &["--compile-only", "-j1"]);
    let ran = ran.exits(1).prints("--compile-only --icd");
    assert_eq!(ran.verdicts(), "a=pass b=crash c=build-error d=crash e=pass");
    assert_eq!(ran.result("t::d")["outcome"]["stage"], "teardown");
}

#[test]
fn each_program_of_a_case_is_judged_and_only_rules_about_builds_expect_a_failure() {
    let rounds = "steps: [{for: word, in: [one, int, two], program: {source: '{word} f(void);', log: clean}}]";
    let linked = "programs: {part: {source: wrong, compile-only: true}, main: {link: [part]}}";
    let sound = "program: {source: 'kernel void k(void) {}'}";
    let cases = [("rounds", rounds), ("linked", linked), ("wrong", sound), ("mended", sound)];
    let sandbox = Sandbox::with_suite(&suite(&cases));
    sandbox.write_rules(&[
        "cases: 't::rounds', xfail: build-error, round: {word: one}, step: build main",
        "cases: 't::linked', xfail: build-error, step: build part",
        "cases: 't::wrong', xfail: fail",
        "cases: 't::mended', xfail: build-error",
    ]);
    let ran = sandbox.run_on("pocl", &["--compile-only", "--rules", "rules.yaml"]).exits(1);
    assert_eq!(ran.verdicts(), "rounds=build-error linked=xfail wrong=pass mended=xpass");
    assert_eq!(ran.result("t::rounds")["outcome"]["site"]["round"], "word=two");
    ran.prints("compiled, against the rule");
}

#[test]
fn a_user_adds_targets_and_a_program_is_built_once_for_each() {
    let sound = "program: {source: 'int counted(void);', options: -DA}";
    let sandbox = Sandbox::with_suite(&suite(&[
        ("a", sound),
        ("b", sound),
        ("small", "program: {source: 'int a[SIZE - 2];'}"),
        ("double", "requires: {fp64: true}, program: {source: wrong}"),
        ("images", "requires: {spirv: true}, program: {source: wrong}"),
        ("apart", "program: {source: wrong, compile-only: true}"),
    ]));
    let log = sandbox.path("log").display().to_string();
    let script =
        format!("cat $0 >>{log}; cc -fsyntax-only -xc -Dkernel= -DSIZE=${{T#c}} ${{1#-cl-*}} $0");
    sandbox.write(
        "d.yaml",
        format!(
            "version: 1
targets:
  - {{library: libpocl*, names: [c1, c3], families: {{C: c3}}, environment: {{T: '{{target}}'}},
     compiler: {{build: [sh, -c, '{script}', '{{source}}', '{{options}}'], macros: [cl_khr_fp64]}}}}
  - {{library: libpocl*, names: lost, preload: libabsent.so, package: absent-shim}}\n"
        ),
    );
    sandbox.write_rules(&["cases: 't::small', when: {target: c1}, xfail: build-error"]);
    let run = |more: &[&str]| {
        sandbox.run_on("pocl", &[&["--compile-only", "--drivers", "d.yaml", "-j1"], more].concat())
    };
    let ran = run(&["--target", "c*"]).exits(1).prints("--icd pocl --target c1");
    let rest = "double=skip images=skip apart=skip";
    assert_eq!(
        ran.verdicts(),
        format!("a=pass b=pass small=build-error {rest} a=pass b=pass small=pass {rest}")
    );
    assert_eq!(sandbox.read("log").matches("counted").count(), 2);
    ran.prints(": needs fp64\n").prints("needs device.spirv, which the target does not tell");

    let again = sandbox.clvet(&["run", "--rerun-failed", "clvet-out", "--rules", "rules.yaml"]);
    assert_eq!(again.exits(0).verdicts(), "small=xfail small=pass");
    let ran = run(&["t::a"]).exits(0).prints("clvet took c3 for C").prints("install absent-shim");
    assert_eq!(
        Vec::from_iter(ran.cases().iter().map(|it| text(&it["device"]))),
        ["pocl/0", "pocl/c3"]
    );
    run(&["--target", "lost"]).refuses("install absent-shim");
    sandbox.clvet(&["devices", "--icd", "pocl", "--drivers", "d.yaml"]).exits(0).prints("c1 c3");
    sandbox.clvet(&["check", "d.yaml"]).exits(0);
}

#[test]
fn intels_compiler_tells_which_of_its_gpus_have_doubles() {
    let double = "requires: {fp64: true}, program: {source: 'kernel void k(global double *z) { *z = sin(*z); }'}";
    let sandbox = Sandbox::with_suite(&suite(&[("double", double)]));
    let ran = sandbox
        .run_on("intel", &["--compile-only", "--target", "skl", "--target", "tgl*"])
        .exits(0);
    assert_eq!(ran.verdicts(), "double=pass double=skip");
    let device = &ran.record()["runs"][0]["devices"][1];
    assert_eq!((text(&device["label"]), text(&device["target"])), ("intel/tgllp", "tgllp"));
    assert!(text(&device["info"]["driver_version"]).starts_with(|c: char| c.is_ascii_digit()));
}

#[test]
fn a_gpu_driver_with_no_gpu_is_red_if_its_compiler_is_broken() {
    let doctor = |breakage: &str| {
        let helpers = project("fixtures/break.sh");
        Sandbox::new()
            .in_namespace(&format!(". '{helpers}'; {WITHOUT_GPU}; {breakage}\n\"$0\" doctor"))
    };
    let sound = doctor("").exits(77).prints("`clvet run --compile-only` would test it");
    assert_eq!(sound.result("health::compiler")["outcome"]["compiled"], true);
    let causes = &doctor("hide /usr/lib/*/libigdfcl.so*").exits(1).record()["causes"];
    assert!(
        causes[1].is_null() && causes[0]["packages"][0].to_string().contains("libigdfcl"),
        "{causes:#}"
    );
}

#[test]
fn a_build_that_lacks_only_hardware_is_left_out_and_another_crash_is_not() {
    let sandbox = Sandbox::with_suite(&marked_suite(&["a", "b", "c"]));
    sandbox.write(
        "d.yaml",
        "version: 1
targets:
  - {library: libfault*, names: x, skips-on: {output: Assertion, needs: a fence},
     environment: {CLVET_FAULT: 'abort@build:mark_a,segv@build:mark_b'}}",
    );
    let options = ["--compile-only", "--drivers", "d.yaml", "--target", "x", "-j1"];
    let ran = sandbox.run_on(&fault_icd("fault.icd"), &options).exits(1).prints("needs a fence");
    assert_eq!(ran.verdicts(), "a=skip b=crash c=pass");
}
