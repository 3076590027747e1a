//! Reproducers are written from a run's directory, compiled, and run on real drivers.

use crate::steps::{examples, suite_of, BUFFERS};
use crate::support::{fault_icd, marked_suite, project, shell_suite, Ran, Sandbox};
use std::fs;

pub const POCL: &str = "/etc/OpenCL/vendors/pocl.icd";
const RUSTICL: &str = "/etc/OpenCL/vendors/rusticl.icd";
pub const COMPILE: &str = "cc -Wall -Wextra -Werror";

/// Runs a shell command in `repro`, with cold caches.
pub fn shell(sandbox: &Sandbox, command: &str) -> Ran {
    let mut shell = sandbox.program("sh");
    shell.args(["-c", &format!("cd repro && {command} 2>&1")]).env("RUSTICL_ENABLE", "llvmpipe");
    sandbox.ran(shell.env("XDG_CACHE_HOME", sandbox.path("cache")).output().unwrap(), "repro")
}

/// Writes the reproducer of a case in `clvet-out`, and compiles it. The runtime is compiled once.
#[track_caller]
pub fn build(sandbox: &Sandbox, case: &str) -> Ran {
    let written = sandbox.clvet(&["repro", "clvet-out", case, "--full", "--out", "repro"]).exits(0);
    let objects = format!("for c in *.c; do [ -e ${{c%c}}o ] || {COMPILE} -c $c 2>&1; done");
    shell(sandbox, &format!("rm -f main.o; {objects}; cc *.o -lOpenCL -lm")).exits(0);
    written
}

pub fn run_on(sandbox: &Sandbox, icd: &str) -> Ran {
    shell(sandbox, &format!("OCL_ICD_VENDORS={icd} ./a.out"))
}

#[test]
fn a_wrong_result_goes_from_a_red_run_to_a_filed_bug() {
    let suite = "matrix: {n: [64, 2, 8]}
program: {source: 'kernel void third(global float *z) { z[get_global_id(0)] = get_global_id(0) / 3.0f; }'}
buffers: {z: {type: float, len: $n}}
steps:
  - {launch: third, args: [z], global: $n}
  - {check: z, equals: arange($n) / 3, ulp: 2.5}
  - {fill: z, value: 0}";
    let sandbox = Sandbox::with_suite(&suite_of(&[("third", suite)]));
    let (sandbox, fault) = (sandbox.env("CLVET_FAULT", "wrong=5@read"), fault_icd("fault.icd"));
    let red = sandbox.run_on(&fault, &[]).exits(1);
    assert_eq!(red.verdicts(), "third[n=64]=fail third[n=2]=pass third[n=8]=fail");
    assert!(sandbox.read("clvet-out/report.html").contains("wrong values in z"));

    let written =
        sandbox.clvet(&["repro", "clvet-out", "n=64", "--full", "--out", "repro"]).exits(0);
    let written = written.prints("A smaller point fails in the same way: 't::third[n=8]'");
    assert!(!sandbox.read("repro/main.c").contains("clEnqueueFillBuffer"), "it goes on too long");
    let command = written.stdout.lines().nth(1).unwrap().replace("cd repro && cc", COMPILE);
    let failed = shell(&sandbox, &command).exits(1).prints("stage: launch third\nstage: check z\n");
    failed.prints("  index 5: got ").prints("FAIL: 1 of 64 values are wrong in z");
    run_on(&sandbox, POCL).exits(0).prints("PASS");
    run_on(&sandbox, RUSTICL).exits(0).prints("rusticl");
    shell(&sandbox, "./a.out RUSTICL").exits(0).prints("llvmpipe");

    sandbox.clvet(&["bugreport", "clvet-out"]).exits(0).prints("int main(");
    sandbox.write("known.yaml", sandbox.clvet(&["baseline", "clvet-out"]).exits(0).stdout);
    sandbox.run_on(&fault, &["--rules", "known.yaml", "--out", "green"]).exits(0);
    sandbox.clvet(&["diff", "clvet-out", "green"]).exits(0).prints("third[n=8]: fail -> xfail");
}

/// The routes, arguments and comparisons that the manual has no example of.
const MORE_STEPS: &str = r#"contexts: {second: {}}
programs:
  first:
    includes: {"sub/a b.h": "int seven(void) { return 7; }"}
    source: |
      #include "sub/a b.h"
      kernel void k(global int *z, global int *none) { *z = none ? 0 : seven(); }
    options: -cl-kernel-arg-info
  again: {binary-of: first}
buffers:
  near: {type: int, shape: [2, 4], fill: arange(8), memory: host}
  whole: {type: int, len: 512, fill: 0, flags: use-host-ptr}
  part: {parent: whole, offset: 256, len: 8}
  over: {parent: near}
  one: {image: 2d, type: int4, shape: [2, 3], fill: arange(24)}
  two: {image: 2d, type: int4, shape: [2, 3]}
  flat: {type: int4, len: 6}
  back: {type: int4, len: 6, memory: host}
  shared: {type: int, len: 4, memory: svm, fill: 0}
  turns: {type: cfloat, len: 2, fill: 1 + 2j}
  odd: {type: double3, len: 2, fill: [nan, -0.0, inf]}
  refused: {type: int, len: 0, error: CL_INVALID_BUFFER_SIZE}
steps:
  - {write: part, from: near, region: [2, 2], from-pitch: 4}
  - {read: part, to: near, region: [2, 1], from-offset: [2, 0]}
  - {check: near, equals: [4, 5, 2, 3, 4, 5, 6, 7]}
  - {copy: one, to: two}
  - {fill: two, value: [9, 9, 9, 9], region: [1, 1]}
  - {copy: two, to: flat}
  - {copy: flat, to: one}
  - {read: one, to: back}
  - {write: two, from: back}
  - {map: two, as: window, offset: [1, 0], region: [2, 2]}
  - {check: window, equals: [4, 5, 6, 7, 8, 9, 10, 11, 16, 17, 18, 19, 20, 21, 22, 23]}
  - unmap: window
  - {launch: again.k, args: [{svm: shared, offset: 1}, null], global: 1, offset: 3}
  - {map: shared, as: mapped}
  - {check: mapped, equals: [0, 7, 0, 0]}
  - unmap: mapped
  - {launch: first.k, args: [whole], global: 1, error: CL_INVALID_KERNEL_ARGS}
  - {check: turns, equals: 1.01 + 2j, abs: 0.1}
  - {check: odd, equals: odd}
  - {check: flat, equals: got.back}
  - {info: CL_KERNEL_ARG_NAME, of: first.k, arg: 1, matches: "(?i)^NONE$"}
  - {info: CL_PROGRAM_BUILD_STATUS, of: first, equals: CL_BUILD_SUCCESS}
  - {info: CL_IMAGE_WIDTH, of: one, equals: 3}
  - {info: CL_MEM_HOST_PTR, of: over, is: near}
  - {info: CL_DEVICE_PLATFORM, is: platform, as: handle}
  - {info: CL_QUEUE_DEVICE, as: own}
  - {info: CL_CONTEXT_PROPERTIES, equals: [CL_CONTEXT_PLATFORM, handle, 0]}
  - assert: own != handle and 1 <= device.max_compute_units < 1 << 40
  - {info: clGetDeviceIDs, arg: CL_DEVICE_TYPE_CPU}
  - {info: clGetSupportedImageFormats, arg: CL_MEM_OBJECT_IMAGE2D}"#;

#[test]
fn one_program_with_every_kind_of_step_passes() {
    // The example that declares a struct is the case, and each other is a block at its end.
    let bodies = examples().into_iter().map(|(_, body)| body).chain([MORE_STEPS.into()]);
    let (outer, blocks): (Vec<_>, Vec<_>) = bodies.partition(|body| body.starts_with("structs"));
    let block =
        |body: &String| format!("  - when: 1\n    {}\n", body.trim().replace('\n', "\n    "));
    let case = outer.concat() + &blocks.iter().map(block).collect::<String>();
    let sandbox = Sandbox::with_suite(&suite_of(&[("all", case)]));
    assert_eq!(sandbox.run_on("pocl", &[]).exits(0).verdicts(), "all=pass");
    let written = build(&sandbox, "all").prints("It leaves out the assertion that each ticket");
    assert_eq!(written.stdout.matches("leaves out").count(), 1, "{}", written.stdout);
    assert!(!run_on(&sandbox, POCL).exits(0).stdout.contains("not checked"));
    run_on(&sandbox, RUSTICL).exits(77).prints("CANNOT RUN: this needs ");
}

#[test]
fn a_program_fails_where_its_case_did() {
    let held = "user-event: go, {fill: x, value: 0, after: go, event: e}, {callback: c, of: e}";
    let cases = [
        (
            "{check: f, equals: 1 + 3 * 2**-23, ulp: 2}",
            "expected 1.00000036 (1.00000012 to 1.0000006)",
        ),
        ("{check: x, equals: -1, where: x > 2, offset: 0}", "2 of 4 values are wrong in x"),
        ("{check: pairs.b, equals: [[1, 2], [3, 0]]}", "index 1, value 1: got 4, expected 0"),
        ("{check: parts, equals: [0, 1, 2, 1]}", "index 3: got 3, expected 1"),
        ("{store: f, value: -0.0}, {check: f, equals: 0.0}", "got -0, expected 0"),
        ("{check: x, equals: got.array}", "4 of 4 values are wrong in x"),
        ("{assert: got.x < 4, message: '*/ \"%n\" ??/'}", "it is not so that */ \"%n\" ??/"),
        ("{info: CL_MEM_SIZE, of: x, as: n}, assert: n + 1 < 3", "not so that n + 1 < 3"),
        ("{info: CL_DEVICE_VERSION, matches: '^\\d'}", "does not match `^[0-9]`"),
        ("{info: CL_MEM_CONTEXT, of: x, is: null}", "CL_MEM_CONTEXT is not NULL"),
        ("{fill: x, value: 0, count: 9, error: CL_INVALID_EVENT}", "not with CL_INVALID_EVENT"),
        (&format!("{held}, signal: go, called: c, {{called: c, times: 0}}"), "ran 1 times, not 0"),
        ("{destructor: a, of: x}, {destructor: b, of: x}, release: x, called: a, {called: b, after: a}", "did not run after `a`"),
        ("{threads: 2, steps: [{check: array, equals: thread}]}", "got 0, expected 1"),
        (
            "{when: 1, program: {source: '#warning a', log: clean}, steps: [finish: main]}",
            "not clean",
        ),
        (
            r#"{when: 1, program: {source: 'kernel void k() { printf("a\n"); }'},
                 steps: [{launch: k, global: 1, prints: [b]}]}"#,
            "unexpected: \"a\"\nmissing: \"b\"",
        ),
        (
            "{when: 1, program: {source: nonsense}, steps: [finish: main]}",
            "CL_BUILD_PROGRAM_FAILURE",
        ),
    ];
    let limit = "{when: 1, program: {source: 'kernel void k() {}'}, \
                 steps: [assert: kernel.k.work_group_size == 0]}";
    let cases = [&cases[..], &[(limit, "again gives what clvet found wrong")]].concat();
    let body = |(index, (steps, _)): (usize, &(&str, &str))| {
        (format!("c{index}"), format!("{BUFFERS}\nsteps: [{steps}]"))
    };
    let bodies: Vec<_> = cases.iter().enumerate().map(body).collect();
    let sandbox = Sandbox::with_suite(&suite_of(&bodies));
    sandbox.run_on("pocl", &[]).exits(1);
    for ((name, _), (_, expected)) in bodies.iter().zip(cases) {
        build(&sandbox, &format!("t::{name}"));
        run_on(&sandbox, POCL).exits(1).prints(expected);
    }
}

#[test]
fn a_failure_that_depends_on_got_is_known_by_its_data() {
    // Too large for the run to keep.
    let buffers = "buffers: {x: {type: int, len: 70000, fill: 1}, y: {type: int, len: 8, fill: 1}}";
    let cases = [
        ("assert", format!("{buffers}\nsteps: [assert: got.x == 1]")),
        ("check", format!("{buffers}\nsteps: [{{check: y, equals: 'got.x[8:16]'}}]")),
    ];
    let sandbox = Sandbox::with_suite(&suite_of(&cases)).env("CLVET_FAULT", "wrong=5@read");
    let fault = fault_icd("fault.icd");
    sandbox.run_on(&fault, &[]).exits(1);
    for (name, _) in cases {
        build(&sandbox, name).prints("only by the very data of the run");
        run_on(&sandbox, &fault).exits(1).prints("again gives what clvet found wrong");
        run_on(&sandbox, POCL).exits(0);
    }
}

#[test]
fn a_crash_a_hang_and_an_early_exit_are_failures() {
    let fault = fault_icd("fault.icd");
    let sandbox = Sandbox::with_suite(&marked_suite(&["a"])).env("CLVET_FAULT", "hang@context");
    sandbox.run_on(&fault, &["--timeout", "1"]).exits(1);
    build(&sandbox, "t::a");
    let run =
        |variables: &str| shell(&sandbox, &format!("OCL_ICD_VENDORS={fault} {variables} ./a.out"));
    run("REPRO_TIMEOUT=1").exits(1).prints("FAIL: no answer in time");
    run("CLVET_FAULT=exit0@context").exits(1).prints("FAIL: the driver called exit()");
    assert_ne!(run("CLVET_FAULT=segv@context").prints("stage: context main").status, Some(0));
}

#[test]
fn a_device_with_smaller_work_groups_cannot_run_it() {
    let case = "program: {source: 'kernel void k() {}'}
steps: [{launch: k, global: kernel.k.max_local_size, local: kernel.k.max_local_size}]";
    let sandbox = Sandbox::with_suite(&suite_of(&[("a", case)]));
    sandbox.run_on("pocl", &[]).exits(0);
    build(&sandbox, "t::a");
    let small = format!("POCL_MAX_WORK_GROUP_SIZE=2 OCL_ICD_VENDORS={POCL} ./a.out");
    shell(&sandbox, &small).exits(77).prints("CANNOT RUN: this needs work-groups of ");
}

#[test]
fn health_checks_have_reproducers() {
    let fault = fault_icd("fault.icd");
    for (injected, check) in [("error@build", "health::kernel"), ("abort@load", "health::icd")] {
        let sandbox = Sandbox::new().env("CLVET_FAULT", injected);
        sandbox.clvet(&["doctor", "--icd", &fault]).exits(1);
        build(&sandbox, check);
        assert_ne!(run_on(&sandbox, "./vendors/").status, Some(0), "{check}");
        run_on(&sandbox, POCL).exits(0);
    }

    let sandbox = Sandbox::new().env("CLVET_FAULT", "abort@build,with=libRusticl");
    sandbox.write("both/fault.icd", fs::read(&fault).unwrap());
    sandbox.write("both/rusticl.icd", fs::read(RUSTICL).unwrap());
    let both = sandbox.path("both");
    let sandbox = sandbox.env("OCL_ICD_VENDORS", both);
    sandbox.clvet(&["doctor"]).exits(1).prints("work alone, but not in one process");
    let command = build(&sandbox, "coexistence").stdout.split("-lm && ").nth(1).unwrap().to_owned();
    let command = command.lines().next().unwrap();
    assert_ne!(shell(&sandbox, command).prints("stage: build main").status, Some(0));
    shell(&sandbox, &format!("CLVET_FAULT= {command}")).exits(0).prints("launch clvet_second_turn");

    build(&sandbox, "health::loader");
    run_on(&sandbox, POCL).exits(0);
    run_on(&sandbox, "/nonexistent").exits(1).prints("the loader shows no device");
}

#[test]
fn what_cannot_be_done_is_refused_and_nothing_is_lost() {
    let case = "  - {name: own, matrix: {n: [1, 2]}, steps: [finish: main]}\n";
    let sandbox = Sandbox::with_suite(&(shell_suite(&[("outside", "false")]) + case));
    let ran = sandbox.run_on("pocl", &[]).exits(1);
    let repro =
        |more: &[&str]| sandbox.clvet(&[&["repro", "clvet-out", "--out", "repro"], more].concat());
    repro(&["outside"]).refuses("an outside program").refuses("to run it again: clvet run ");
    repro(&["own"]).refuses("`own` matches 2 cases");
    repro(&["t::outsid3"]).refuses("did you mean `t::outside`?");
    repro(&["n=1", "--device", "pocl/7"]).refuses("only on pocl/0");
    assert!(!sandbox.path("repro").exists());

    let theirs = sandbox.write("repro/main.c", "mine");
    repro(&["n=1"]).refuses("did not write");
    fs::remove_file(theirs).unwrap();
    repro(&["n=1"]).exits(0);
    repro(&["n=2"]).exits(0);
    sandbox.write("repro/main.c", "edited");
    repro(&["n=1"]).refuses("main.c: it is not as clvet repro wrote it");
    assert_eq!(sandbox.read("repro/main.c"), "edited");

    let logs = ran.result("t::own[n=1]")["logs"].as_str().unwrap().to_owned();
    sandbox.write(&format!("clvet-out/{logs}/script.json"), "{\"seed\":");
    repro(&["n=1"]).refuses("script.json: the file is damaged");
}

#[test]
fn an_output_directory_of_the_first_release_serves_report_diff_and_repro() {
    let (sandbox, stored) = (Sandbox::new(), project("fixtures/output/0.1.0"));
    sandbox.clvet(&["report", &stored]).exits(1).prints("old::wrong gives wrong results");
    sandbox.clvet(&["bugreport", &stored]).exits(0).prints("No draft for old::missing");
    let suite = project("fixtures/output/suite.yaml");
    sandbox.clvet(&["run", "--suite", &suite, "--icd", "pocl"]).exits(1);
    sandbox.clvet(&["diff", &stored, "clvet-out"]).exits(0).prints("0 regressions, 0 fixed");
    sandbox
        .clvet(&["repro", &stored, "old::bad-step", "--out", "repro"])
        .refuses("the suite is at fault");
    for (case, status) in [("old::wrong", 1), ("old::false", 1), ("old::many-steps", 0)] {
        let wrote = sandbox.clvet(&["repro", &stored, case, "--out", "repro"]).exits(0).stdout;
        shell(&sandbox, &wrote.lines().nth(1).unwrap().replace("cd repro && cc", COMPILE))
            .exits(status);
    }
}

#[test]
fn a_small_case_is_one_file_that_fails_as_it_did() {
    let start =
        "program: {source: 'kernel void k(global float *z, float a) { z[get_global_id(0)] *= a; }'}
buffers:
  z: {type: float, len: 4, fill: [1, 0, -2.5, inf]}
  many: {type: short, len: 5000, fill: -3}
  picture: {image: 2d, type: uchar4, shape: [1, 1], channel-type: UNSIGNED_INT8}
steps:
  - {launch: k, args: [z, {type: float, value: 0.5}], global: 4}
  - {check: many, equals: -3}
  - {fill: picture, value: [10, 20, 30, 200]}
  - ";
    let cases = [
        (
            "ulp",
            "{check: z, equals: [0.5, 0, -1.5, inf], ulp: 2}",
            "index 2: got -1.25, expected -1.5\nFAIL: 1 of 4",
        ),
        (
            "zero",
            "{check: z, equals: [0.5, -0.0, -1.25, inf]}",
            "index 1: got 0, expected -0\nFAIL: 1 of 4",
        ),
        ("masked", "{check: many, equals: 1, where: arange(5000) > 0}", "FAIL: 4999 of 5000"),
        ("assert", "assert: got.picture < 100", "200"),
    ];
    let bodies = cases.map(|(name, step, _)| (name, format!("{start}{step}")));
    let sandbox = Sandbox::with_suite(&suite_of(&bodies));
    sandbox.run_on("pocl", &[]).exits(1);
    for (name, _, said) in cases {
        let draft = ["bugreport", "clvet-out", "--format", "markdown"];
        let drafts = sandbox.clvet(&draft).exits(0).stdout;
        let source = drafts.split("```").find(|block| block.contains(&format!("/* t::{name} */")));
        sandbox.write(
            "repro/main.c",
            source.unwrap_or_else(|| panic!("{drafts}")).trim_start_matches("text"),
        );
        shell(&sandbox, &format!("{COMPILE} main.c -lOpenCL -lm")).exits(0);
        run_on(&sandbox, POCL).exits(1).prints(said);
    }
    fs::remove_dir_all(sandbox.path("repro")).unwrap();
    let written = build(&sandbox, "t::assert");
    assert!(!written.stdout.contains("at fault"), "{}", written.stdout);
    run_on(&sandbox, POCL).exits(1).prints("picture holds 10, 20, 30, 200\n");

    let plain = Sandbox::with_suite(&marked_suite(&["a"]).replace("equals: 7", "equals: 8"));
    plain.run_on("pocl", &[]).exits(1);
    plain.clvet(&["repro", "clvet-out", "t::a", "--out", "repro"]).exits(0);
    assert!(
        plain.read("repro/main.c").lines().count() < 100 && !plain.path("repro/support.c").exists()
    );
}
