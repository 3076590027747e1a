//! Whatever a driver does costs one case, and a run that is ended leaves nothing behind.

use crate::support::*;
use rustix::process::{kill_process, Pid, Signal};

fn run_with(faults: &str, names: &[&str], more: &[&str]) -> Ran {
    Sandbox::with_suite(&marked_suite(names))
        .env("CLVET_FAULT", faults)
        .run_on(&fault_icd("fault.icd"), more)
}

fn pid_after(words: &str, output: &str) -> String {
    output.split(words).nth(1).unwrap().split_whitespace().next().unwrap().into()
}

#[test]
fn each_death_has_its_stage_and_spares_the_others() {
    let faults = "segv@launch:mark_a,abort@exit:mark_b,exit0@read:mark_c,kill@launch:mark_d,error@build:mark_e";
    let ran = run_with(faults, &["a", "b", "c", "d", "e", "fine"], &[]).exits(1);
    assert_eq!(ran.verdicts(), "a=crash b=crash c=crash d=crash e=build-error fine=pass");
    let outcome = |name: &str| ran.result(&format!("t::{name}"))["outcome"].clone();
    assert_eq!([&outcome("a")["stage"], &outcome("a")["signal"]], ["launch", "SIGSEGV"]);
    assert_eq!([&outcome("b")["stage"], &outcome("b")["signal"]], ["teardown", "SIGABRT"]);
    assert!(text(&outcome("c")["message"]).contains("exited with status 0"));
    assert!(text(&outcome("d")["message"]).contains("memory"));
    assert_eq!(outcome("e")["stage"], "build");
}

#[test]
fn a_crash_in_the_last_launch_shows_though_no_step_waits_for_it() {
    let suite = "version: 1
suite: t
cases:
  - &astray
    name: astray
    program: {source: 'kernel void k(global int *x) { x[(long)*x << 40] = 1; }'}
    buffers: {x: {type: int, len: 1, fill: 1000}}
    steps: [&launch {launch: k, args: [x], global: 1}]
  - {<<: *astray, name: flushed, steps: [*launch, flush: main]}
  - {<<: *astray, name: aside, queues: {side: {}}, steps: [{<<: *launch, queue: side}]}";
    let ran = Sandbox::with_suite(suite).run_on("rusticl", &[]).exits(1);
    assert_eq!(ran.verdicts(), "astray=crash flushed=crash aside=crash");
    for case in ["t::astray", "t::flushed", "t::aside"] {
        assert_eq!(ran.result(case)["outcome"]["stage"], "launch", "{case}");
    }
}

#[test]
fn a_hang_that_ignores_sigterm_and_a_grandchild_on_the_pipe_are_ended() {
    let ran = run_with("hang@launch:mark_a,orphan@launch:mark_b", &["a", "b"], &["--timeout", "5"])
        .exits(1);
    assert_eq!(ran.verdicts(), "a=timeout b=pass");
    for (case, words) in [("t::a", "fault: process "), ("t::b", "fault: left process ")] {
        let pid = pid_after(words, &ran.log(case, "output.log"));
        eventually("the process ends", || !is_running(&pid));
    }
}

#[test]
fn floods_and_garbage_leave_the_reports_small_and_well_formed() {
    let faults = "flood=1024@launch:mark_a,garbage@build:mark_b,segv@launch:mark_b";
    let ran = run_with(faults, &["a", "b"], &[]).exits(1);
    assert_eq!(ran.verdicts(), "a=pass b=crash");
    let output = ran.log("t::a", "output.log");
    assert!(output.len() < 4 << 20 && output.contains("bytes left out"));
    let junit = ran.junit();
    let document = roxmltree::Document::parse(&junit).unwrap();
    assert!(document
        .descendants()
        .any(|node| node.text().is_some_and(|text| text.contains("]]>"))));
    assert!(ran
        .stdout
        .lines()
        .all(|line| !line.trim_start().starts_with("::") && !line.contains('\x1b')));
}

/// Sends a signal while the second of three cases hangs.
fn end_by(signal: Signal) -> Ran {
    let sandbox = Sandbox::new();
    let hang =
        format!("trap '' TERM INT; sleep 600 & echo $! > {}; wait", sandbox.path("pid").display());
    sandbox
        .write("suite.yaml", shell_suite(&[("done", "true"), ("hangs", &hang), ("later", "true")]));
    let child = sandbox.spawn(&[
        "run",
        "--suite",
        "suite.yaml",
        "--icd",
        "pocl",
        "--no-health-check",
        "-j1",
    ]);
    let has = |file: &str, text: &str| {
        std::fs::read_to_string(sandbox.path(file)).is_ok_and(|all| all.contains(text))
    };
    eventually("the first is saved", || {
        has("pid", "\n") && has("clvet-out/junit.xml", "name=\"done\"")
    });
    kill_process(Pid::from_child(&child), signal).unwrap();
    let ran = sandbox.ran(child.wait_with_output().unwrap(), "clvet-out");
    eventually("the grandchild ends", || !is_running(&sandbox.read("pid")));
    assert_eq!(ran.verdicts(), "done=pass");
    assert!(ran.record()["runs"][0]["incomplete"].is_string());
    let junit = ran.junit();
    let document = roxmltree::Document::parse(&junit).unwrap();
    assert!(document
        .descendants()
        .any(|node| node.has_tag_name("failure") || node.has_tag_name("error")));
    ran
}

#[test]
fn an_interrupted_run_ends_its_children_and_is_marked_incomplete() {
    end_by(Signal::INT).exits(1).prints("interrupted by SIGINT");
    end_by(Signal::TERM).exits(1).prints("interrupted by SIGTERM");
}

#[test]
fn a_killed_run_leaves_no_worker_and_keeps_its_results() {
    assert_eq!(end_by(Signal::KILL).status, None);
}
