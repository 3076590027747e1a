//! `clvet reduce`

use crate::support::*;
use std::io::{BufRead, BufReader, Read};

/// `seen` is all that matters, and it has a value only by way of a statement that could go.
const SUITE: &str = r#"version: 1
suite: t
cases:
  - name: long
    programs:
      idle: {source: "kernel void idle(global int *y) { *y = 3; }"}
      main:
        source: |
          #define FIRST(x) x[0]
          kernel void k(global int *z, global int *x, global int *y) {
              int seen;
              seen = FIRST(x);
              y[get_global_id(0)] = 5;
              if (get_global_id(0) == 0) *z = seen;
          }
    let: {n: 20}
    buffers:
      x: {type: int, len: n, fill: "randint(1, 100)"}
      y: {type: int, len: n}
      z: {type: int, len: 1}
    steps:
      - {launch: idle.idle, args: [y], global: 1}
      - each: round
        in: [1, 2]
        steps:
          - {launch: k, args: [z, x, y], global: n}
          - {check: z, equals: "x[0]"}
  - name: outside
    command: ["true"]
"#;
const WRONG: &str = "wrong=0@read:*z = seen";

fn with_fault(fault: &str) -> Sandbox {
    Sandbox::with_suite(SUITE).env("CLVET_FAULT", fault)
}

fn reduce<'a>(icd: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["reduce", "long", "--suite", "suite.yaml", "--icd", icd, "--out", "small"], more].concat()
}

fn verdicts(sandbox: &Sandbox, icd: &str) -> String {
    let run = ["run", "--suite", "small", "--no-health-check", "--icd", icd];
    sandbox.clvet(&run).verdicts()
}

#[test]
fn a_wrong_result_shrinks_but_not_into_undefined_behaviour() {
    let (sandbox, icd) = (with_fault(WRONG), fault_icd("fault.icd"));
    (sandbox.clvet(&reduce(&icd, &["--reference", "rusticl", "-j2"])).exits(0))
        // The fault is in the read, so even the launch can go once the expected value may change.
        .prints("wrote small/suite.yaml: 1 step")
        .prints("it passes on rusticl/0\nit passes on oclgrind/0+oclgrind");
    let (suite, source) = (sandbox.read("small/suite.yaml"), sandbox.read("small/main.cl"));
    assert!(
        !suite.contains("idle") && !suite.contains("each") && !suite.contains(" y:"),
        "{suite}"
    );
    assert!(source.contains("seen = ") && !source.contains("= 5"), "{source}");
    assert_eq!([&icd, "rusticl"].map(|icd| verdicts(&sandbox, icd)), ["long=fail", "long=pass"]);
}

#[test]
fn a_real_crash_keeps_its_option_and_what_needs_c_vise_is_named() {
    let suite = SUITE.replace("      main:\n", "      main:\n        options: -DB=1 -D A -w\n");
    let sandbox = Sandbox::with_suite(&suite).env("PATH", "/nowhere");
    (sandbox.clvet(&reduce("rusticl", &[])).exits(0))
        .prints("range end index 2 out of range")
        .prints("left undone: the source, since C-Vise is not installed");
    let suite = sandbox.read("small/suite.yaml");
    assert!(suite.contains("options:\n      - -D A\n  steps:\n  - build: main\n"), "{suite}");

    sandbox.write("small/main.cl", "// mine\n");
    sandbox.clvet(&reduce("rusticl", &[])).refuses("main.cl is not as `clvet reduce` wrote it");
}

#[test]
fn without_oclgrind_no_buffer_becomes_too_short_for_its_kernel() {
    let (sandbox, icd) = (with_fault("segv@launch:seen"), fault_icd("fault.icd"));
    let arguments = reduce(&icd, &["--reference", "rusticl"]).join(" ");
    let script = format!("mount -t tmpfs none /usr/lib/oclgrind; PATH=/nowhere $0 {arguments}");
    (sandbox.in_namespace(&script).exits(0))
        .prints("and the edits that need it, since Oclgrind is not installed");
    let suite = sandbox.read("small/suite.yaml");
    assert!(!suite.contains("idle") && suite.matches("len: n\n").count() == 2, "{suite}");
    assert!(suite.contains("n: 20\n"), "{suite}");
}

#[test]
fn a_generated_kernel_shrinks_by_its_tree_with_no_other_driver() {
    let (sandbox, icd) = (with_fault("error@build:atomic_"), fault_icd("fault.icd"));
    sandbox.clvet(&["explore", "--dry-run", "--count", "6", "--out", "found"]).exits(0);
    let options = ["reduce", "kernel=5", "--suite", "found", "--icd", &icd, "--out", "small"];
    let ran = sandbox.clvet(&options).exits(0).prints("it fails on fault/0");
    assert!(!ran.stdout.contains("passes on"), "{}", ran.stdout);
    let source = sandbox.read("small/main.cl");
    assert!(source.contains("atomic_") && source.lines().count() <= 8, "{source}");
    assert_eq!(verdicts(&sandbox, "oclgrind"), "atomics[seed=0,kernel=5]=pass");
}

#[test]
fn ctrl_c_writes_the_best_so_far() {
    let (sandbox, icd) = (with_fault(WRONG), fault_icd("fault.icd"));
    let mut child = sandbox.spawn(&reduce(&icd, &[]));
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    assert!((&mut stdout).lines().any(|line| line.unwrap().starts_with("after steps")));
    let kill = sandbox.program("kill").args(["-INT", &child.id().to_string()]).status();
    let mut rest = String::new();
    stdout.read_to_string(&mut rest).unwrap();
    assert!(kill.unwrap().success() && child.wait().unwrap().success(), "{rest}");
    assert!(rest.contains("a last run of the written case: interrupted by SIGINT"), "{rest}");
    assert!(!sandbox.read("small/suite.yaml").contains("idle"));
    assert_eq!(verdicts(&sandbox, &icd), "long=fail");
}

#[test]
fn a_case_that_is_no_steady_fault_of_the_driver_is_not_reduced() {
    let icd = fault_icd("fault.icd");
    let refused = |sandbox: Sandbox, icd, more: &[&str], why: &str| {
        sandbox.clvet(&reduce(icd, more)).exits(1).prints(why);
        assert!(!sandbox.path("small/suite.yaml").exists());
    };
    refused(Sandbox::with_suite(SUITE), "oclgrind", &[], "does not fail on oclgrind/0");

    let counter = Sandbox::new();
    let once = format!("error@build,first=1,counter={}", counter.path("count").display());
    let suite = marked_suite(&["long"]);
    let unsteady = Sandbox::with_suite(&suite).env("CLVET_FAULT", once);
    refused(unsteady, &icd, &[], "fails only sometimes on fault/0, or not always alike: 1 of 4");

    let mistaken = || Sandbox::with_suite(&suite.replace("equals: 7", "equals: 8"));
    refused(mistaken(), "oclgrind", &["--reference", "rusticl"], "not pass on the reference");
    refused(mistaken(), "rusticl", &[], "no driver shows that the case is right");
}

#[test]
fn it_takes_one_case_that_has_steps() {
    let sandbox = Sandbox::with_suite(SUITE);
    let named = |case| {
        sandbox.clvet(&["reduce", case, "--suite", "suite.yaml", "--icd", "pocl", "--out", "small"])
    };
    named("t::").refuses("matches 2 cases; name one");
    named("outside").refuses("has no steps to reduce");
    sandbox.clvet(&reduce("oclgrind", &["--reference", "oclgrind"])).refuses("the one under test");
}
