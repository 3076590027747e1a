//! A launch that a driver accepts and then drops, as PoCL 7.1 does with a kernel that it cannot load.

use crate::repro::{build, run_on, shell, COMPILE, POCL};
use crate::steps::suite_of;
use crate::support::{fault_icd, marked_suite, text, Sandbox};

const LAUNCH: &str = "launch: dropped, args: [z], global: 1";

/// `LAUNCH` in a case's steps stands for the keys of a launch that the fault ICD drops.
fn sandbox_with(cases: &[(&str, &str)]) -> Sandbox {
    let start = "program: {source: 'kernel void dropped(global int *z) { *z = 7; }'}
buffers: {z: {type: int, len: 1, fill: 0}, near: {type: int, len: 1, memory: host}}";
    let case = |(name, steps): &(&str, &str)| {
        (name.to_string(), format!("{start}\nsteps: [{}]", steps.replace("LAUNCH", LAUNCH)))
    };
    let suite = suite_of(&cases.iter().map(case).collect::<Vec<_>>());
    Sandbox::with_suite(&suite).env("CLVET_FAULT", "drop@launch:dropped")
}

#[test]
fn dropped_launches_are_one_cause_whatever_their_cases_check() {
    let cases = [
        ("checked", "{LAUNCH}, {check: z, equals: 7}"),
        ("unchecked", "{LAUNCH}"),
        ("named", "{LAUNCH, event: done}, {check: z, equals: 7}"),
        ("read", "{LAUNCH}, {read: z, to: near}, {check: near, equals: 7}"),
        ("mapped", "{LAUNCH}, {map: z, as: view}, {check: view, equals: 7}"),
        ("threads", "{threads: 2, steps: [{LAUNCH}, finish: main]}"),
    ];
    let ran = sandbox_with(&cases).run_on(&fault_icd("fault.icd"), &[]).exits(1);
    for (name, _) in cases {
        let outcome = &ran.result(&format!("t::{name}"))["outcome"];
        assert_eq!(text(&outcome["stage"]), "launch", "{name}");
        assert_eq!(text(&outcome["reason"]), "launch-failed-late", "{name}");
    }
    ran.prints(
        "Cause 1 of 1: a launch was accepted, and its event ended with the error -1 (6 cases",
    )
    .prints("kernel:      dropped");
}

#[test]
fn a_launch_is_left_alone_where_the_manual_says_so() {
    let cases = [
        ("no-event", "{LAUNCH, no-event: true}"),
        ("released", "{LAUNCH, event: done}, release: event.done"),
        ("signal", "user-event: go, {LAUNCH}, {signal: go, status: -5}, {LAUNCH}"),
        (
            "expected",
            "{LAUNCH, event: done}, {wait: done, error: CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST}",
        ),
        ("destructor", "{LAUNCH}, {destructor: gone, of: z}, release: z, called: gone"),
    ];
    let (sandbox, fault) = (sandbox_with(&cases), fault_icd("fault.icd"));
    let passes = cases.map(|(name, _)| format!("{name}=pass")).join(" ");
    assert_eq!(sandbox.run_on(&fault, &[]).exits(0).verdicts(), passes);
    for (name, _) in cases {
        build(&sandbox, &format!("t::{name}"));
        run_on(&sandbox, &fault).exits(0).prints("PASS");
    }

    let both = sandbox_with(&[("a", "{LAUNCH, event: done, no-event: true}")]);
    both.clvet(&["check", "suite.yaml"]).refuses("both `event` and `no-event`");
}

#[test]
fn a_reproducer_asks_the_event() {
    let cases = [
        ("unchecked", "{LAUNCH}"),
        ("named", "{LAUNCH, event: done}, finish: main"),
        ("checked", "{LAUNCH}, {check: z, equals: 7}"),
    ];
    let (sandbox, fault) = (sandbox_with(&cases), fault_icd("fault.icd"));
    sandbox.run_on(&fault, &[]).exits(1);
    for (name, _) in cases {
        build(&sandbox, &format!("t::{name}"));
        run_on(&sandbox, &fault).exits(1).prints("FAIL: a launch of `dropped` was accepted, and ");
        run_on(&sandbox, POCL).exits(0).prints("PASS");
    }
}

#[test]
fn a_reproducer_in_one_file_asks_the_event() {
    let sandbox =
        Sandbox::with_suite(&marked_suite(&["a"])).env("CLVET_FAULT", "drop@launch:mark_a");
    let fault = fault_icd("fault.icd");
    sandbox.run_on(&fault, &[]).exits(1);
    sandbox.clvet(&["repro", "clvet-out", "t::a", "--out", "repro"]).exits(0);
    shell(&sandbox, &format!("{COMPILE} main.c -lOpenCL -lm")).exits(0);
    run_on(&sandbox, &fault)
        .exits(1)
        .prints("FAIL: the event of the launch ends with the error -1");
    run_on(&sandbox, POCL).exits(0).prints("PASS");
}
