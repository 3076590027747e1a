//! How cases are scheduled never changes what is said of them.

use crate::support::*;

#[test]
fn every_mode_gives_the_same_verdicts() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    let faults = "segv@build:mark_b,hang@build:mark_c,segv@launch:mark_e,hang@launch:mark_f,\
                  abort@exit:mark_g,wrong=3@read:mark_h,warn@build:mark_i";
    let sandbox = Sandbox::with_suite(&marked_suite(&names)).env("CLVET_FAULT", faults);
    sandbox.write(
        "no-builder.yaml",
        "version: 1\ndrivers: [{library: 'libfault*', caches: [POCL_CACHE_DIR]}]",
    );
    let modes: [&[&str]; 4] = [
        &["--drivers", "no-builder.yaml", "-j4"],
        &["--cache", "kept", "-j2"],
        &["--cache", "kept", "--isolation", "batch", "-j2"],
        &["--isolation", "batch", "-j1"],
    ];
    for mode in modes {
        let ran =
            sandbox.run_on(&fault_icd("fault.icd"), &[mode, &["--timeout", "4"]].concat()).exits(1);
        let expected =
            "a=pass b=crash c=timeout d=pass e=crash f=timeout g=crash h=fail i=pass j=pass";
        assert_eq!(ran.verdicts(), expected, "{mode:?}");
        let stages = ["b", "c", "e", "f", "g"]
            .map(|name| ran.result(&format!("t::{name}"))["outcome"]["stage"].clone());
        assert_eq!(stages, ["build", "build", "launch", "launch", "teardown"], "{mode:?}");
        assert_eq!(ran.result("t::i")["warnings"].as_array().unwrap().len(), 1, "{mode:?}");
    }
}

#[test]
fn a_failure_that_needs_a_neighbour_is_reported_and_judged_alone() {
    let sandbox =
        Sandbox::with_suite(&marked_suite(&["a", "b"])).env("CLVET_FAULT", "segv@launch,from=2");
    let ran = sandbox
        .run_on(&fault_icd("fault.icd"), &["--isolation", "batch", "-j1"])
        .exits(0)
        .prints("batch");
    assert_eq!(ran.verdicts(), "a=pass b=pass");
    assert_eq!(ran.result("t::b")["earlier_attempts"][0]["outcome"]["kind"], "crash");
}

#[test]
fn no_cache_hides_a_real_compilers_warning() {
    let suite = marked_suite(&["a"])
        .replace("= 7;", "= 7; z == z;")
        .replace("  - name: a", "  - name: a\n    matrix: {n: [1, 2, 3]}");
    let sandbox = Sandbox::with_suite(&suite);
    for isolation in ["case", "batch"] {
        let ran = sandbox.run_on("pocl", &["--isolation", isolation]).exits(0);
        assert!(ran.cases().iter().all(|result| result["warnings"].is_array()), "{isolation}");
        assert!(ran.log("t::a[n=3]", "build.log").contains("warning"));
    }
    assert_eq!(
        sandbox.run_on("pocl", &["n=1", "--fail-on-warnings"]).exits(1).verdicts(),
        "a[n=1]=fail"
    );
}

#[test]
fn a_warning_follows_its_own_program_among_several() {
    let suite = "version: 1
suite: t
anchors:
  - &warns {source: 'kernel void k(global int *x) { x == x; }'}
  - &quiet {source: 'kernel void k(global int *x) {}'}
cases:
  - {name: both, matrix: {n: [1, 2]}, programs: {a: *warns, b: *quiet}, steps: [build: a, build: b]}
  - {name: quiet, program: *quiet, steps: [build: main]}
  - {name: warns, program: *warns, steps: [build: main]}";
    let sandbox = Sandbox::with_suite(suite);
    for isolation in ["case", "batch"] {
        let ran = sandbox.run_on("pocl", &["--isolation", isolation]).exits(0);
        let warned = ran.cases().iter().map(|it| it["warnings"].is_array()).collect::<Vec<_>>();
        assert_eq!(warned, [true, true, false, true], "{isolation}");
    }
}

#[test]
fn a_kept_cache_is_used_by_cases_and_not_by_health_checks() {
    let sandbox = Sandbox::with_suite(&marked_suite(&["a"]));
    sandbox.clvet(&["run", "--suite", "suite.yaml", "--icd", "pocl", "--cache", "kept"]).exits(0);
    let found = sandbox.program("find").arg("kept").output().unwrap().stdout;
    let found = String::from_utf8(found).unwrap();
    assert!(found.contains("mark_a") && !found.contains("clvet_health"), "{found}");
}

#[test]
fn reports_keep_plan_order_and_debians_parallel_option_is_respected() {
    let sandbox = Sandbox::new();
    let flag = sandbox.path("flag").display().to_string();
    // The first can end only once the second has run beside it.
    let waits = format!("until [ -e {flag} ]; do sleep 0.05; done");
    sandbox.write(
        "suite.yaml",
        shell_suite(&[("first", &waits), ("second", &format!("touch {flag}"))]),
    );
    assert_eq!(sandbox.run_on("pocl", &["-j2"]).exits(0).verdicts(), "first=pass second=pass");
    std::fs::remove_file(flag).unwrap();
    let ran = sandbox.env("DEB_BUILD_OPTIONS", "parallel=1").run_on("pocl", &["--timeout", "1"]);
    assert_eq!(ran.verdicts(), "first=timeout second=pass");
}

#[test]
fn time_spent_waiting_for_a_cpu_is_no_timeout() {
    // Each needs one second of CPU, and six share one CPU under a deadline of three.
    let spin = "ulimit -St 1; trap 'exit 0' XCPU; while :; do :; done";
    let names = ["a", "b", "c", "d", "e", "f"];
    let sandbox = Sandbox::with_suite(&shell_suite(&names.map(|name| (name, spin))));
    let pinned =
        "cpu=$(taskset -cp $$ | sed 's/.*[ ,-]//'); exec taskset -c \"$cpu\" \"$0\" \"$@\"";
    let mut command = sandbox.program("sh");
    command.args(["-c", pinned, env!("CARGO_BIN_EXE_clvet"), "run", "--suite", "suite.yaml"]);
    command.args(["--icd", "pocl", "--no-health-check", "-j6", "--timeout", "3"]);
    sandbox.ran(command.output().unwrap(), "clvet-out").exits(0).prints("6 passed");
}
