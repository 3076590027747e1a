//! `clvet diagnose`, and what the console and the drafts of a run say without its directory.

use crate::support::{marked_suite, project, text, Ran, Sandbox};
use serde_json::Value;

/// A suite `t` whose cases each launch the kernel `k` with a buffer `z` that is to hold 1.
fn suite(cases: &[(&str, &str, &str)]) -> String {
    let case = |(name, source, launch): &(&str, &str, &str)| {
        format!(
            "  - name: {name}\n    program: {{source: {source:?}}}\n    buffers: {{z: {{type: int, len: 1, fill: 0}}}}\n    \
             steps: [{{{launch}}}, {{check: z, equals: 1}}]\n"
        )
    };
    format!("version: 1\nsuite: t\ncases:\n{}", cases.iter().map(case).collect::<String>())
}

const ONCE: &str = "launch: k, args: [z], global: 1";

fn causes(ran: &Ran) -> Vec<Value> {
    ran.record()["causes"].as_array().unwrap().clone()
}

#[test]
fn diagnose_reads_a_file_or_stdin_and_drafts_a_report() {
    let (sandbox, log) =
        (Sandbox::new(), project("fixtures/logs/builds/autopkgtest-unknown-cpu.log.gz"));
    let ran = sandbox
        .clvet(&["diagnose", &log])
        .exits(1)
        .prints("Cause 1 of 1: a kernel does not compile (23 tests)");
    ran.prints("file against: pocl-opencl-icd\n");
    let mut piped = sandbox.program(env!("CARGO_BIN_EXE_clvet"));
    piped.args(["diagnose", "-", "--format", "json"]).stdin(std::fs::File::open(&log).unwrap());
    let json: Value =
        serde_json::from_str(&sandbox.ran(piped.output().unwrap(), "").exits(1).stdout).unwrap();
    assert_eq!(
        (&json["causes"][0]["tests"], text(&json["causes"][0]["blame"])),
        (&23.into(), "stack")
    );
    sandbox
        .clvet(&["diagnose", &log, "--format", "debian"])
        .exits(1)
        .prints("Package: pocl-opencl-icd\nVersion: 1.6-5\n");
    sandbox.write("green.log", "=== 1 passed in 1.0s ===\n");
    sandbox.clvet(&["diagnose", "green.log"]).exits(0);
    sandbox.clvet(&["diagnose", "absent.log"]).refuses("absent.log: No such file");
}

#[test]
fn diagnose_asks_this_machine_only_when_told_to() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.log",
        "error: unknown target CPU 'generic'\nDevice pthread-x failed to build the program\n",
    );
    let unasked = sandbox
        .clvet(&["diagnose", "a.log"])
        .exits(1)
        .prints("PoCL; the log does not list its package");
    assert!(!unasked.stdout.contains("pocl-opencl-icd"), "{}", unasked.stdout);
    sandbox
        .clvet(&["diagnose", "a.log", "--local-packages"])
        .exits(1)
        .prints("file against: pocl-opencl-icd");
}

#[test]
fn two_crashes_are_two_causes_and_each_says_where() {
    let (long, stray) = ("k".repeat(300), |name: &str| {
        format!("kernel void {name}(global int *z) {{ z[(ulong)(z[0] + 1) << 44] = 1; }}")
    });
    let sandbox = Sandbox::with_suite(&suite(&[
        ("a", &stray("k"), ONCE),
        ("b", &stray("other"), "launch: other, args: [z], global: 1"),
        (
            "c",
            &format!("kernel void {long}(global int *z) {{}}"),
            &format!("launch: {long}, args: [z], global: 1"),
        ),
    ]));
    let ran =
        sandbox.run_on("pocl", &[]).exits(1).prints("#0 _pocl_kernel_other").prints("Cause 3 of 3");
    let ran = ran
        .prints("pocl_check_kernel_disk_cache in libpocl.so")
        .prints("(libpocl2 ")
        .prints("name is too long");
    assert!(!ran.stdout.contains("ld --version"), "{}", ran.stdout);
    assert!(
        ran.junit().contains("_pocl_kernel_other")
            && sandbox.read("clvet-out/report.html").contains("_pocl_kernel_other")
    );
    sandbox
        .clvet(&["bugreport", "clvet-out", "--cause", "2"])
        .exits(0)
        .prints("#0 _pocl_kernel_other");

    // With no debugger to be found, the worker's own list of frames is left.
    let bare = "mkdir bin; ln -s /usr/bin/ld bin; PATH=$PWD/bin \"$0\" run --suite suite.yaml --no-health-check --icd pocl t::a";
    sandbox.in_namespace(bare).exits(1).prints(" in k.so");
}

#[test]
fn a_hang_shows_its_threads() {
    let sandbox = Sandbox::with_suite(&crate::support::shell_suite(&[("a", "sleep 600; true")]));
    let ran =
        sandbox.run_on("pocl", &["--timeout", "0.5"]).exits(1).prints("thread:      sleeping");
    ran.prints("nanosleep in libc.so");
}

#[test]
fn a_users_own_mistakes_name_no_package_and_get_no_draft() {
    let plain = "kernel void k(global int *z, int n) { *z = n; }";
    let mut text = suite(&[
        ("name", plain, "launch: kk, args: [z], global: 1"),
        ("type", plain, "launch: k, args: [z, {type: long, value: 1}], global: 1"),
        ("sizes", plain, "launch: k, args: [z, {type: int, value: 1}], global: 10, local: 4"),
    ]);
    for (name, code) in
        [("module", "import absent"), ("attribute", "'a'.b"), ("assert", "assert 3 == 4")]
    {
        text += &format!("  - {{name: {name}, command: [python3, -c, \"print('banner\\\\n' * 30, flush=True); {code}\"]}}\n");
    }
    let sandbox = Sandbox::with_suite(&text);
    let ran = sandbox
        .run_on("pocl", &[])
        .exits(1)
        .prints("program said: ModuleNotFoundError")
        .prints("Traceback");
    assert_eq!(Vec::from_iter(causes(&ran).iter().map(|it| it["packages"].to_string())), ["[]"; 6]);
    assert!(
        !ran.stdout.contains("driver said") && !ran.stdout.contains("file against"),
        "{}",
        ran.stdout
    );
    let drafts = sandbox.clvet(&["bugreport", "clvet-out"]).exits(0).stdout;
    assert_eq!(drafts.matches("No draft").count(), 6, "{drafts}");
}

#[test]
fn the_driver_is_quoted_where_it_says_why() {
    let rotation = "kernel void k(global uint *z) { *z = *z << 3 | *z >> 29; }";
    let ran =
        Sandbox::with_suite(&suite(&[("a", rotation, ONCE)])).run_on("oclgrind", &[]).exits(1);
    assert!(text(&causes(&ran)[0]["evidence"]).ends_with("llvm.fshl.i32"), "{}", ran.stdout);
    ran.prints("file against: oclgrind\n");
}

#[test]
fn a_merge_weighs_each_failure_against_the_other_runs() {
    // Both PoCL 3.1 and Oclgrind give 0 for a size past the last dimension.
    let size = "kernel void k(global int *z) { *z = get_global_size(*z + 4); }";
    let sandbox = Sandbox::with_suite(&suite(&[("a", size, ONCE)]));
    sandbox
        .run_on("pocl", &["--out", "pocl"])
        .exits(1)
        .prints("no other driver in this run passed");
    sandbox.run_on("oclgrind", &["--out", "oclgrind"]).exits(1);
    let agreed = sandbox
        .clvet(&["merge", "pocl", "oclgrind", "--out", "two"])
        .exits(1)
        .prints("but not certainly");
    assert_eq!(causes(&agreed)[0]["blame"], "unknown");
    sandbox.clvet(&["bugreport", "two"]).exits(0).prints("No draft");
    sandbox
        .clvet(&["bugreport", "two", "--cause", "1"])
        .exits(0)
        .prints("Package: pocl-opencl-icd");

    sandbox.run_on("rusticl", &["--out", "rusticl"]).exits(0);
    let merged = sandbox
        .clvet(&["merge", "pocl", "rusticl", "--out", "all"])
        .exits(1)
        .prints("passes on rusticl/0");
    assert!(!merged.stdout.contains("second driver"), "{}", merged.stdout);
    merged.prints("package:     libpocl2 ");
}

#[test]
fn a_draft_is_enough_to_reproduce_its_fault() {
    let suite = marked_suite(&["a"]).replace("equals: 7", "equals: 7 + (arange(8) == 5)");
    let sandbox = Sandbox::with_suite(&suite);
    let whole_path = sandbox.path("suite.yaml").display().to_string();
    let ran = sandbox
        .clvet(&["run", "--suite", &whole_path, "--icd", "pocl", "--no-health-check"])
        .exits(1);
    ran.prints("(pocl-opencl-icd ")
        .prints("  CPU: ")
        .prints("clvet repro clvet-out t::a")
        .prints("clvet bugreport clvet-out");
    let draft = sandbox.clvet(&["bugreport", "clvet-out", "--format", "markdown"]).exits(0);
    let draft = draft.prints("# wrong result for a: got 7, expected 8").stdout;
    assert!(!draft.contains(&whole_path), "{draft}");
    let block = |heading: &str| {
        draft.split(heading).nth(1).unwrap().split("```").nth(1).unwrap().trim_start_matches("text")
    };
    assert!(block("## main.c").lines().count() < 100);

    let recipient = Sandbox::new();
    recipient.write("main.c", block("## main.c"));
    let output =
        recipient.program("sh").args(["-ec", block("## How to reproduce")]).output().unwrap();
    recipient.ran(output, "").exits(1).prints("index 5: got 7, expected 8\nFAIL: 1 of 8");
}

#[test]
fn a_correctly_rounded_result_is_at_most_half_a_unit_off() {
    // The product is a tie below the subnormals' last place, which the reference's low part loses.
    let suite = "version: 1
suite: t
cases:
  - name: a
    program: {source: 'kernel void k(global double *z, double x) { *z = fma(x, 0.5, x); }'}
    let: {x: double(2.0 ** -1022 * (1 + 2.0 ** -52))}
    buffers: {z: {type: double, len: 1}}
    steps:
      - {launch: k, args: [z, {type: double, value: x}], global: 1}
      - {check: z, equals: 'fma(x, 0.5, x)', ulp: 0, label: fma}
";
    let ran = Sandbox::with_suite(suite).run_on("pocl", &[]).exits(0);
    assert_eq!(ran.result("t::a")["accuracy"][0]["worst_ulp"], 0.5);
}
