//! Steps on a real driver: the manual's examples pass, and every step that checks can fail.

use crate::support::{project, text, Ran, Sandbox};
use std::fs;

/// A suite `t` of cases by name. Each body is the case's keys, as YAML that starts in column 0.
pub fn suite_of<N: AsRef<str>, B: AsRef<str>>(cases: &[(N, B)]) -> String {
    let mut suite = String::from("version: 1\nsuite: t\ncases:\n");
    for (name, body) in cases {
        suite += &format!("  - name: {}\n", name.as_ref());
        body.as_ref().lines().for_each(|line| suite += &format!("    {line}\n"));
    }
    suite
}

pub fn examples() -> Vec<(String, String)> {
    let mut examples = Vec::new();
    for page in ["steps", "host-api"] {
        let manual = fs::read_to_string(project(&format!("docs/{page}.md"))).unwrap();
        for (index, rest) in manual.split("```yaml\n").skip(1).enumerate() {
            examples.push((format!("{page}-{index}"), rest.split("```").next().unwrap().into()));
        }
    }
    examples
}

fn message(ran: &Ran, name: &str) -> String {
    text(&ran.result(&format!("t::{name}"))["outcome"]["message"]).into()
}

#[test]
fn the_examples_of_the_manual_pass() {
    let sandbox = Sandbox::with_suite(&suite_of(&examples()));
    let ran = sandbox.run_on("pocl", &[]).exits(0);
    let passes: Vec<_> = examples().iter().map(|(name, _)| format!("{name}=pass")).collect();
    assert_eq!(ran.verdicts(), passes.join(" "));
}

#[test]
fn the_manual_has_an_example_of_every_step() {
    // The error for an unknown step lists the known ones.
    let sandbox = Sandbox::with_suite(&suite_of(&[("a", "steps: [zzzzzzzzzzzz: 1]")]));
    let refusal = sandbox.clvet(&["check", "suite.yaml"]).refuses("expected one of: launch, ");
    let steps = refusal.stderr.split("one of: ").nth(1).unwrap().trim().split(", ");
    let examples: String = examples().into_iter().map(|(_, body)| body).collect();
    let shown = |step: &&str| {
        ["- ", "- {"].iter().any(|start| examples.contains(&format!("{start}{step}:")))
    };
    assert_eq!(steps.filter(|step| !shown(step)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_long_chain_of_deep_names_does_not_overflow_a_workers_stack() {
    let (open, close) = ("abs(".repeat(60), ")".repeat(60));
    let names = (0..95).map(|n| format!("  a{}: {open}a{n}{close} + 1\n", n + 1));
    let names = names.collect::<Vec<_>>().concat();
    let rest = "buffers: {x: {type: int, len: 1, fill: 7}}\nsteps: [{check: x, equals: a95 - 95}]";
    let suite = suite_of(&[("a", format!("let:\n  a0: got.x[0]\n{names}{rest}"))]);
    assert_eq!(Sandbox::with_suite(&suite).run_on("pocl", &[]).exits(0).verdicts(), "a=pass");
}

pub const BUFFERS: &str = "structs: {pair: {a: char, b: 'int[2]'}}
buffers:
  x: {type: int, len: 4, fill: [1, 2, 3, 4]}
  f: {type: float, len: 2, fill: 1}
  unfilled: {type: uchar, len: 4}
  also_unfilled: {type: uchar, len: 4}
  pairs: {type: pair, len: 2, fields: {a: 1, b: [[1, 2], [3, 4]]}}
  parts: {type: int, shape: [2, 2], fill: arange(4), split: true}
  array: {type: int, len: 4, fill: 0, memory: host}";

#[test]
fn a_step_that_checks_fails_on_what_is_not_so() {
    let held = "user-event: go, {fill: x, value: 0, after: go, event: e}, {callback: c, of: e}";
    let cases = [
        ("exact", "{check: x, equals: [1, 2, 3, 5]}", "wrong values in x"),
        ("ulp", "{check: f, equals: 1 + 3 * 2**-23, ulp: 2}", "wrong values in f"),
        ("abs", "{check: f, equals: 1.2, abs: 0.1}", "wrong values in f"),
        ("rel", "{check: f, equals: 1.2, rel: 0.1}", "wrong values in f"),
        ("masked", "{check: x, equals: 1, where: x < 3}", "wrong values in x"),
        ("part", "{check: x, offset: 2, equals: [3, 0]}", "wrong values in x"),
        ("field", "{check: pairs.b, equals: [[1, 2], [3, 0]]}", "wrong values in pairs.b"),
        ("split", "{check: parts, equals: [0, 1, 0, 1]}", "wrong values in parts"),
        ("poison", "{check: unfilled, equals: also_unfilled}", "wrong values in unfilled"),
        ("initial", "{fill: x, value: 0}, {check: x, equals: x}", "wrong values in x"),
        ("assert", "assert: got.x < 4", "false at 1 of 4 places, first at index 3"),
        ("number", "{info: CL_MEM_SIZE, of: x, equals: 15}", "CL_MEM_SIZE is 16, not 15"),
        ("text", "{info: CL_DEVICE_VERSION, matches: ^CUDA}", "does not match `^CUDA`"),
        ("handle", "{info: CL_MEM_CONTEXT, of: x, is: queue.main}", "CL_MEM_CONTEXT is not main"),
        ("nothing", "{info: CL_MEM_CONTEXT, of: x, is: null}", "CL_MEM_CONTEXT is not NULL"),
        ("no-error", "{fill: x, value: 0, error: CL_INVALID_VALUE}", "CL_INVALID_VALUE succeeded"),
        (
            "other-error",
            "{fill: x, value: 0, count: 9, error: CL_INVALID_EVENT}",
            "CL_INVALID_VALUE (-30), not with CL_INVALID_EVENT",
        ),
        ("call", "{copy: x, to: x, count: 2, to-offset: 1}", "failed with CL_MEM_COPY_OVERLAP"),
        ("early", &format!("{held}, signal: go, called: c, {{called: c, times: 0}}"), "ran too early"),
        ("order", "{destructor: a, of: x}, {destructor: b, of: x}, release: x, called: a, {called: b, after: a}", "did not run after `a`"),
        // Host memory is checked as it is, and a failure does not wait for ever for `go`.
        (
            "unfinished",
            "user-event: go, {read: x, to: array, after: go, blocking: false}, {check: array, equals: x}",
            "wrong values in array",
        ),
        (
            "thread",
            "user-event: go, {threads: 2, steps: [{when: thread, steps: [{check: array, equals: 1}, signal: go]}, wait: go]}",
            "with thread=1",
        ),
        // A call that fails ends its thread, which then never signals.
        (
            "stopped-thread",
            "user-event: go, {threads: 2, steps: [{when: thread, steps: [{copy: x, to: x, count: 2, to-offset: 1}, signal: go]}, wait: go]}, {check: x, equals: x}",
            "CL_MEM_COPY_OVERLAP",
        ),
        (
            "loop",
            "{for: T, in: [a], steps: [{each: [i, j], in: [[1, 9], [2, 8]], steps: [{check: x, count: i, equals: 1}]}]}",
            "with T=a, i=2, j=8",
        ),
        (
            "idle",
            "finish: main, {each: i, in: [1], if: i > 1, steps: [{check: x, equals: x}]}",
            "the suite is at fault: its loops and conditions let no check run",
        ),
        ("shape", "{check: x, equals: [1, 2]}", "the suite is at fault: the check of `x`"),
        ("overrun", "{read: x, to: array, to-offset: 1}", "goes past the end of `array`"),
        ("released", "release: x, {fill: x, value: 0}", "`x` is used after its release"),
    ];
    let bodies = cases.map(|(name, steps, _)| (name, format!("{BUFFERS}\nsteps: [{steps}]")));
    let sandbox = Sandbox::with_suite(&suite_of(&bodies));
    let ran = sandbox.run_on("pocl", &[]).exits(1);
    assert_eq!(ran.verdicts(), cases.map(|(name, ..)| format!("{name}=fail")).join(" "));
    for (name, _, expected) in cases {
        assert!(message(&ran, name).contains(expected), "{name}: {}", message(&ran, name));
    }
    assert_eq!(ran.result("t::part")["outcome"]["mismatch"]["first"]["index"], 3);
    assert!(message(&ran, "exact").ends_with("in the step at line 14"));
}

#[test]
fn a_build_or_launch_that_is_not_as_expected_fails() {
    let program = |more: &str| {
        format!("program: {{source: 'kernel void k(global int *z) {{ *z = 1; }}', {more}}}")
    };
    let launch = |args: &str| {
        let steps =
            format!("steps: [{{launch: k, args: [{args}], global: 1}}, {{check: z, equals: 1}}]");
        format!("{}\nbuffers: {{z: {{type: int, len: 0}}}}\n{steps}", program(""))
    };
    let cases = [
        ("builds", program("fails: error"), "fail", "has to fail succeeded"),
        (
            "other-log",
            "program: {source: nonsense, fails: no such words}".into(),
            "build-error",
            "CL_BUILD_PROGRAM_FAILURE",
        ),
        ("silent", program("log: warning"), "fail", "does not match `warning`"),
        ("warns", "program: {source: '#warning look', log: clean}".into(), "fail", "is not clean"),
        ("past-empty", launch("z"), "fail", "past the end of the empty z"),
        ("arguments", launch(""), "fail", "`k` takes 1 arguments, not 0"),
    ];
    let bodies = cases.each_ref().map(|(name, body, ..)| (*name, body));
    let sandbox = Sandbox::with_suite(&suite_of(&bodies));
    let ran = sandbox.run_on("pocl", &[]).exits(1);
    for (name, _, verdict, expected) in cases {
        assert_eq!(ran.result(&format!("t::{name}"))["verdict"], verdict, "{name}");
        assert!(message(&ran, name).contains(expected), "{name}: {}", message(&ran, name));
    }
}

#[test]
fn printed_lines_are_counted_and_may_come_in_any_order() {
    let printing = |lines: &str| {
        let source = r#"kernel void k() { printf("item %d\n", (int)get_global_id(0) / 2); }"#;
        let launch = |keys: &str| format!("{{launch: k, global: 3{keys}}}");
        let steps = [launch(""), launch(&format!(", prints: [{lines}]"))].join(", ");
        format!("program: {{source: '{source}'}}\nsteps: [{steps}]")
    };
    let cases = [
        ("right", printing("item 1, item 0, item 0")),
        ("twice", printing("item 0, item 1")),
        ("other", printing("item 0, item 0, item 2")),
        ("silent", printing("")),
    ];
    let sandbox = Sandbox::with_suite(&suite_of(&cases));
    let ran = sandbox.run_on("pocl", &[]).exits(1);
    assert_eq!(ran.verdicts(), "right=pass twice=fail other=fail silent=fail");
    assert!(message(&ran, "twice").contains("0 missing, 1 unexpected\nunexpected: \"item 0\""));
    assert!(message(&ran, "other").contains("missing: \"item 2\"\nunexpected: \"item 1\""));
}

#[test]
fn what_cannot_be_printed_is_refused() {
    for (step, cause) in [
        (r#"{launch: k, global: 1, prints: ["a\n"]}"#, "holds a line break"),
        ("{launch: k, global: 1, prints: [], error: CL_INVALID_VALUE}", "a launch that fails"),
        ("{threads: 2, steps: [{launch: k, global: 1, prints: [a]}]}", "threads share one output"),
    ] {
        let body = format!("program: {{source: 'kernel void k() {{}}'}}\nsteps: [{step}]");
        let sandbox = Sandbox::with_suite(&suite_of(&[("a", body)]));
        sandbox.clvet(&["check", "suite.yaml"]).refuses(cause);
    }
}

#[test]
fn a_sub_device_is_not_its_parent_and_may_be_lacking() {
    let on_unit = |index: u16| {
        let step = "{info: CL_QUEUE_DEVICE, is: device}";
        format!("contexts: {{main: {{sub-device: {index}}}}}\nsteps: [{step}]")
    };
    let sandbox = Sandbox::with_suite(&suite_of(&[("first", on_unit(0)), ("far", on_unit(60000))]));
    let ran = sandbox.run_on("pocl", &[]).exits(1);
    assert_eq!(ran.verdicts(), "first=fail far=skip");
    assert!(message(&ran, "first").contains("CL_QUEUE_DEVICE is not the device"));
    assert_eq!(message(&ran, "far"), "needs 60001 sub-devices");
}

#[test]
fn what_a_device_lacks_skips_a_case_or_a_round() {
    let rounds = |types: &str| {
        let body = "buffers: {x: {type: '{T}', len: 1, fill: 1}}, steps: [{check: x, equals: 1}]";
        format!("steps: [{{for: T, in: [{types}], {body}}}]")
    };
    let cases = [
        ("one-round", rounds("double, float")),
        ("every-round", rounds("double")),
        ("amount", "requires: {local-memory: 2**40}\nsteps: [finish: main]".into()),
        ("condition", "requires: {when: device.address_bits == 7}\nsteps: [finish: main]".into()),
    ];
    // rusticl has fp64 only on request.
    let sandbox = Sandbox::with_suite(&suite_of(&cases));
    let ran = sandbox.run_on("rusticl", &[]).exits(0);
    assert_eq!(
        ran.result("t::one-round")["notes"][0],
        "a part of the case was left out: it needs fp64"
    );
    assert_eq!(message(&ran, "every-round"), "needs fp64");
    assert!(message(&ran, "amount").starts_with("needs 1099511627776 bytes of local memory"));
    assert_eq!(ran.verdicts(), "one-round=pass every-round=skip amount=skip condition=skip");
}

#[test]
fn a_part_gives_defaults_and_a_failure_in_it_names_it() {
    let cases = [
        ("default", "include: fill.part"),
        ("changed", "include: fill.part\nlet: {n: 2}"),
        ("follows", "include: fill.part\nlet: {now: got.x}\nsteps: [assert: now == 1, {fill: x, value: 5}, assert: now == 5]"),
    ];
    let sandbox = Sandbox::with_suite(&suite_of(&cases));
    sandbox.write("fill.part", "let: {n: 1}\nbuffers: {x: {type: int, len: 1, fill: n}}\nsteps:\n  - {check: x, equals: 1}\n");
    let ran = sandbox.run_on("pocl", &[]).exits(1);
    assert_eq!(ran.verdicts(), "default=pass changed=fail follows=pass");
    assert!(message(&ran, "changed").ends_with("at line 4 of fill.part"));
}
