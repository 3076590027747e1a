//! Shards, containers and paused jobs change no verdict, and a run leaves nothing behind.

use crate::support::*;
use rustix::process::{kill_process, Pid, Signal};
use std::time::Duration;

const RUN: [&str; 6] = ["run", "--suite", "suite.yaml", "--icd", "pocl", "--no-health-check"];

fn shard(sandbox: &Sandbox, index: &str, more: &[&str]) -> Ran {
    sandbox.run_on("pocl", &[&["--shard", &format!("{index}/2"), "--out", index], more].concat())
}

fn merge(sandbox: &Sandbox) -> Ran {
    sandbox.clvet(&["merge", "1", "2", "--out", "merged"])
}

#[test]
fn shards_that_dealt_differently_do_not_merge_green() {
    let sandbox = Sandbox::with_suite(
        "version: 1
suite: t
parameters: {headers: {description: (a folder), path: true}}
cases:
  - name: builds
    matrix: {i: [1, 2, 3]}
    program: {source: 'kernel void k() {}', options: '-I $headers'}
    steps: [{build: main}]
  - {name: runs, matrix: {i: [1, 2, 3]}, command: ['true']}
",
    );
    sandbox.write("here/a.h", "");
    sandbox.write("there/a.h", "");
    shard(&sandbox, "1", &["--set", "headers=here"]).exits(0);
    shard(&sandbox, "2", &[]).exits(0);
    merge(&sandbox)
        .exits(1)
        .prints("no shard ran t::runs[i=2] on")
        .prints("several shards ran t::builds[i=2]");
    shard(&sandbox, "2", &["--set", "headers=there"]).exits(0);
    assert_eq!(merge(&sandbox).exits(0).cases().len(), 6);
}

#[test]
fn shards_that_took_different_collected_tests_do_not_merge_green() {
    let sandbox = Sandbox::with_suite(
        "version: 1\nsuite: t\ncases: [{name: py, pytest: {python: /usr/bin/python3, args: [test_it.py]}}]",
    );
    let test = |name| format!("def test_{name}(): pass\n");
    sandbox.write("test_it.py", ["a1", "a2", "a3", "a4", "b1"].map(test).concat());
    shard(&sandbox, "1", &["t::py/*", "--isolation", "batch"]).exits(0);
    shard(&sandbox, "2", &["t::py/*b1"]).exits(0);
    merge(&sandbox).exits(1).prints("no shard ran t::py/test_it.py::test_a");
}

#[test]
fn a_shard_of_skips_leaves_it_to_the_merge_whether_anything_was_tested() {
    let skips = "command: ['true'], requires: {extensions: [cl_none_such]}";
    let suite = |first: &str| {
        format!("version: 1\nsuite: t\ncases: [{{name: a, {first}}}, {{name: b, {skips}}}]")
    };
    let sandbox = Sandbox::with_suite(&suite("command: ['true']"));
    let strictly = ["--no-device", "fail"];
    shard(&sandbox, "1", &strictly).exits(0);
    assert_eq!(shard(&sandbox, "2", &strictly).exits(0).verdicts(), "b=skip");
    assert!(!merge(&sandbox).exits(0).stdout.contains("Nothing was tested"));
    shard(&sandbox, "2", &[]).exits(77);
    assert!(!merge(&sandbox).exits(0).stdout.contains("Nothing was tested"));

    sandbox.write("suite.yaml", suite(skips));
    for index in ["1", "2"] {
        shard(&sandbox, index, &strictly).exits(0);
    }
    merge(&sandbox).exits(1).prints("EVERY CASE WAS SKIPPED");
}

#[test]
fn a_pause_of_the_run_is_no_timeout() {
    let sandbox = Sandbox::new();
    let (begun, go_on) = (sandbox.path("begun"), sandbox.path("go-on"));
    // It fills the pipe during the pause, and so cannot end before clvet goes on.
    let script = format!(
        "touch {}; until [ -e {} ]; do sleep 0.1; done; seq 200000; sleep 0.5",
        begun.display(),
        go_on.display()
    );
    sandbox.write("suite.yaml", shell_suite(&[("chatty", &script)]));
    let child = sandbox.spawn(&[&RUN[..], &["--timeout", "3"]].concat());
    eventually("the case begins", || begun.exists());
    kill_process(Pid::from_child(&child), Signal::STOP).unwrap();
    sandbox.write("go-on", "");
    std::thread::sleep(Duration::from_secs(4));
    kill_process(Pid::from_child(&child), Signal::CONT).unwrap();
    sandbox.ran(child.wait_with_output().unwrap(), "clvet-out").exits(0);
}

#[test]
fn as_a_containers_first_process_it_reaps_orphans() {
    let waits_for_its_daemon =
        "pid=$(setsid sh -c 'sleep 0.1 >/dev/null & echo $!'); while [ -e /proc/$pid ]; do sleep 0.1; done";
    let sandbox = Sandbox::with_suite(&shell_suite(&[
        ("leaves", "sleep 600 & sleep 600 &"),
        ("counts", "! grep -l 'State:.Z' /proc/[0-9]*/status"),
        ("waits", waits_for_its_daemon),
    ]));
    let mut container = sandbox.program("unshare");
    container.args(["-rpf", "--mount-proc", env!("CARGO_BIN_EXE_clvet")]).args(RUN).arg("-j1");
    let ran = sandbox.ran(container.output().unwrap(), "clvet-out").exits(0);
    assert_eq!(ran.verdicts(), "leaves=pass counts=pass waits=pass");
}

#[test]
fn no_daemon_and_no_locked_directory_outlasts_the_run() {
    let sandbox = Sandbox::new();
    let (pid, scratch) = (sandbox.path("pid"), sandbox.path("scratch"));
    std::fs::create_dir(&scratch).unwrap();
    let daemon = format!(
        "setsid sh -c 'sleep 600 & echo $! > {0}; wait' & until [ -s {0} ]; do sleep 0.1; done",
        pid.display()
    );
    let locks = "mkdir -p d/e && touch d/e/f && chmod 0 d/e && chmod 555 d";
    sandbox.write("suite.yaml", shell_suite(&[("daemon", &daemon), ("locks", locks)]));
    // Root could remove the directory as it is.
    let mut ordinary = sandbox.program("unshare");
    ordinary
        .args(["--map-user=1000", env!("CARGO_BIN_EXE_clvet")])
        .args(RUN)
        .env("TMPDIR", &scratch);
    sandbox.ran(ordinary.output().unwrap(), "clvet-out").exits(0);
    assert!(!is_running(&sandbox.read("pid")));
    assert_eq!(std::fs::read_dir(scratch).unwrap().count(), 0);
}
