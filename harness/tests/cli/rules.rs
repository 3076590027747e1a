//! What a rule may and may not excuse, and working on rules without running again.

use crate::support::*;

const RULES: [&str; 2] = ["--rules", "rules.yaml"];

/// Of 100 values, the first `wrong` are `value` and not 1.
fn wrong_values() -> Sandbox {
    Sandbox::with_suite(
        "version: 1
suite: t
parameters: {wrong: 2, value: 1.0001}
cases:
  - name: a
    steps:
      - for: f
        in: [sin]
        buffers: {z: {type: float, len: 100, fill: 'where(arange() < $wrong, $value, 1)'}}
        steps: [{check: z, equals: 1, ulp: 4, label: '{f}'}]
",
    )
}

#[test]
fn a_rule_says_which_step_fails_and_how_badly() {
    let sandbox = wrong_values();
    sandbox.run_on("pocl", &[]).exits(1);
    for (keys, miss) in [
        ("step: check z, label: s*, round: {f: [cos, sin]}, at-most: {elements: 2, ulp: 1700}", ""),
        ("at-most: {fraction: 0.02, error: 0.001}, got: 1.0001, message: in z$", ""),
        ("step: launch *", "`step` asks for launch *, and found check z"),
        ("label: cos", "`label` asks for cos"),
        ("round: {f: cos}", "`round.f` asks for cos, and found sin"),
        ("at-most: {elements: 1}", "`at-most.elements` asks for 1, and found 2"),
        ("at-most: {fraction: 0.01}", "`at-most.fraction`"),
        ("at-most: {ulp: 1600}", "`at-most.ulp`"),
        ("at-most: {error: 0.00001}", "`at-most.error`"),
        ("got: [0, nan]", "`got` asks for 0 or nan, and found 1.0001"),
        ("message: in y", "`message`"),
        ("when: {type: gpu}", "`type` asks for gpu, and found cpu"),
        ("seen: '99'", "`seen` asks for 99 or a later version"),
        ("seen: '1', fixed: '2'", "`fixed` asks for a version before 2"),
    ] {
        sandbox.write_rules(&[&format!("cases: 't::a', xfail: fail, {keys}")]);
        sandbox
            .clvet(&[&["report", "clvet-out"], &RULES[..]].concat())
            .exits((!miss.is_empty()).into());
        let explained = sandbox.clvet(&[&["explain", "t::a", "clvet-out"], &RULES[..]].concat());
        explained.exits(0).prints("suite.yaml:5").prints("| ").prints("rules.yaml:3").prints(miss);
    }
}

#[test]
fn a_known_fault_stays_known_until_it_is_fixed() {
    let on = |version: &str, keys: &str, wrong: &str| {
        let sandbox = wrong_values();
        sandbox.write_rules(&[&format!("cases: 't::a', xfail: fail, {keys}")]);
        sandbox.run_on("pocl", &["--set", wrong]);
        let mut record: serde_json::Value =
            serde_json::from_str(&sandbox.read("clvet-out/results.json")).unwrap();
        record["runs"][0]["devices"][0]["info"]["driver_version"] = version.into();
        sandbox.write("clvet-out/results.json", record.to_string());
        sandbox.clvet(&["report", "clvet-out", "--rules", "rules.yaml"])
    };
    on("7.1+debian", "seen: ['3.1', '7.1']", "wrong=0").exits(1).prints("remove or narrow");
    on("7.2", "seen: ['3.1', '7.1']", "wrong=2").exits(0).prints("seen on 3.1, 7.1");
    on("5.0", "seen: ['3.1', '7.1']", "wrong=0").exits(0).prints("Good news");
    on("7.2", "seen: '3.1', fixed: '7.2'", "wrong=2").exits(1).prints("this was fixed in 7.2");
    on("7.2", "seen: '3.1', fixed: '7.2'", "wrong=0").exits(0).prints("1 passed");
}

#[test]
fn a_baseline_excuses_no_grosser_fault_and_diff_sees_it_grow() {
    let sandbox = wrong_values();
    sandbox.run_on("pocl", &["--out", "old"]).exits(1);
    sandbox
        .write("rules.yaml", sandbox.clvet(&["baseline", "old"]).exits(0).prints("seen: ").stdout);
    sandbox.run_on("pocl", &RULES).exits(0);
    sandbox
        .clvet(&["diff", "old", "clvet-out", "--strict"])
        .exits(0)
        .prints("--rules: absent -> rules.yaml");
    for (setting, how) in [("wrong=50", "2 wrong elements"), ("value=0", "the worst error")] {
        sandbox.run_on("pocl", &[&RULES[..], &["--set", setting]].concat()).exits(1);
        sandbox.clvet(&["diff", "old", "clvet-out"]).exits(0);
        sandbox.clvet(&["diff", "old", "clvet-out", "--strict"]).exits(1).prints(how);
    }
}

#[test]
fn a_strict_diff_is_red_for_a_case_that_vanished_or_began_to_skip() {
    let sandbox = Sandbox::with_suite(&shell_suite(&[("a", "true"), ("b", "true")]));
    sandbox.run_on("pocl", &["--out", "old"]).exits(0);
    for cases in [&[("a", "true")][..], &[("a", "true"), ("b", "exit 77")]] {
        sandbox.write("suite.yaml", shell_suite(cases));
        sandbox.run_on("pocl", &[]).exits(0);
        sandbox.clvet(&["diff", "old", "clvet-out"]).exits(0);
        sandbox.clvet(&["diff", "old", "clvet-out", "--strict"]).exits(1);
    }
}

#[test]
fn no_rule_covers_a_fault_of_the_suite() {
    let sandbox = Sandbox::with_suite(
        "version: 1
suite: t
cases:
  - {name: shape, buffers: {z: {type: int, len: 4, fill: 0}}, steps: [{check: z, equals: [1, 2, 3]}]}
  - {name: missing, command: [no-such-program]}
",
    );
    sandbox.write_rules(&["cases: '*', xfail: fail"]);
    assert_eq!(sandbox.run_on("pocl", &RULES).exits(1).verdicts(), "shape=fail missing=fail");
    let baseline = sandbox.clvet(&["baseline", "clvet-out"]).exits(0).prints("rules: []");
    baseline.prints("t::missing on pocl/0, since none may cover a fault of the suite");
}

#[test]
fn a_baseline_for_an_outside_program_excuses_no_other_failure() {
    let lost = "echo 'x: libOpenCL.so.1: cannot open shared object file'";
    for known in ["true", "echo 3 sums differ", "echo 'error: bad sum'", "echo 42"] {
        let sandbox = Sandbox::with_suite(&shell_suite(&[("a", &format!("{known}; exit 1"))]));
        sandbox.run_on("pocl", &[]).exits(1);
        sandbox.write("rules.yaml", sandbox.clvet(&["baseline", "clvet-out"]).exits(0).stdout);
        sandbox.run_on("pocl", &RULES).exits(0);
        let others = [("a", format!("{lost}; exit 1")), ("a", format!("{known}; exit 127"))];
        for (name, script) in others {
            sandbox.write("suite.yaml", shell_suite(&[(name, &script)]));
            sandbox.run_on("pocl", &RULES).exits(1);
        }
    }
}

#[test]
fn a_hint_is_shown_and_excuses_nothing() {
    let sandbox = Sandbox::with_suite(&shell_suite(&[("a", "false"), ("b", "true")]));
    sandbox.write_rules(&["cases: '*', hint: fail"]);
    assert_eq!(sandbox.run_on("pocl", &RULES).exits(1).prints("hint:").verdicts(), "a=fail b=pass");
}

#[test]
fn a_run_of_the_first_release_is_judged_anew() {
    let (sandbox, stored) = (Sandbox::new(), project("fixtures/output/0.1.0"));
    sandbox.write_rules(&[
        "cases: 'old::wrong', xfail: fail, step: check z, at-most: {elements: 7}",
        "cases: 'old::false', xfail: fail, step: assert",
        "cases: ['old::missing', 'old::bad-step'], xfail: fail",
    ]);
    let report = [&["report", &stored, "--out", "anew"], &RULES[..]].concat();
    let ran = sandbox.clvet(&report).exits(1).prints("0.1.0 ended each case");
    assert_eq!(
        ran.verdicts(),
        "wrong=xfail false=xfail bad-step=fail missing=fail many-steps=pass"
    );
    assert!(ran.log("old::wrong", "source.cl").contains("twice"));
    sandbox
        .clvet(&["explain", "wrong", &stored])
        .exits(0)
        .prints("suite.yaml, which is not here")
        .prints("NOT covered");
}

#[test]
fn explain_needs_no_run() {
    let ran = Sandbox::new().clvet(&["explain", "fourth-dimension", "--icd", "pocl"]).exits(0);
    ran.prints("On pocl/0").prints("applies:").prints("`platform` asks for Oclgrind");
    Sandbox::new().clvet(&["explain", "zero-signs", "--icd", "pocl"]).refuses("matches 2 cases");
}

#[test]
fn a_rule_is_not_unused_while_its_package_is_not_installed() {
    let absent = ["--set", "piglit=/nonexistent", "--no-health-check", "pyfai/addition::add"];
    let ran = Sandbox::new().clvet(&[&["run", "--icd", "pocl"], &absent[..]].concat()).exits(0);
    assert_eq!(ran.record()["runs"][0]["unused_rules"], serde_json::json!([]));
}
