//! `clvet init`, and the slips of someone who writes a first suite.

use crate::support::*;

#[test]
fn init_writes_a_suite_that_passes_and_can_fail() {
    let sandbox = Sandbox::new();
    sandbox
        .clvet(&["init", "my tests"])
        .exits(0)
        .prints("Test-Command: clvet run --suite 'my tests'");
    let run =
        || sandbox.clvet(&["run", "--suite", "my tests", "--icd", "pocl", "--no-health-check"]);
    assert_eq!(run().exits(0).verdicts(), "scale[n=1]=pass scale[n=1000]=pass");
    sandbox.write("my tests/scale.cl", sandbox.read("my tests/scale.cl").replace("* x", "+ x"));
    run().exits(1);
}

#[test]
fn init_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("clvet-tests/scale.cl", "mine");
    sandbox.clvet(&["init"]).refuses("clvet-tests/scale.cl exists");
    assert_eq!(sandbox.read("clvet-tests/scale.cl"), "mine");
    assert!(!sandbox.path("clvet-tests/suite.yaml").exists());
}

#[test]
fn init_offers_cases_that_run_the_trees_own_tests() {
    let sandbox = Sandbox::new();
    sandbox.write("CMakeLists.txt", "");
    sandbox.write("obj/CTestTestfile.cmake", "add_test(in_cmake true)");
    sandbox.write("tests/test_it.py", "def test_in_python(): pass");
    let printed = sandbox.clvet(&["init", "debian/tests/clvet"]).exits(0).stdout;
    let offered = printed.split("\n\n").filter(|text| text.starts_with("  - name"));
    let offered =
        Vec::from_iter(offered).join("\n").replace("{args", "{python: /usr/bin/python3, args");
    let suite = "debian/tests/clvet/suite.yaml";
    sandbox.write(suite, sandbox.read(suite) + &offered);
    let ran =
        sandbox.clvet(&["run", "--suite", suite, "--icd", "pocl", "--no-health-check", "test"]);
    assert_eq!(
        ran.exits(0).verdicts(),
        "ctest/in_cmake=pass pytest/test_it.py::test_in_python=pass"
    );
}

fn with_cases(cases: &[(&str, &str, &str)]) -> Sandbox {
    let case = |(name, program, steps): &(&str, &str, &str)| {
        format!("  - {{name: {name}, program: {program}, buffers: {{z: {{type: int, len: 8}}}}, steps: [{steps}]}}\n")
    };
    let cases = String::from_iter(cases.iter().map(case));
    Sandbox::with_suite(&format!("version: 1\nsuite: t\ncases:\n{cases}"))
}

const KERNEL: &str =
    "{source: 'kernel void set(global int *z, int n) { z[get_global_id(0)] = n; }'}";
const LAUNCH: &str = "{launch: set, args: [z, {type: int, value: 7}], global: 8}";

#[test]
fn a_header_is_found_beside_its_file_and_by_a_relative_directory() {
    let steps = "{launch: set, args: [z], global: 8}, {check: z, equals: 7}";
    let sandbox = with_cases(&[
        ("beside", "{file: kernels/beside.cl}", steps),
        ("directory", "{file: kernels/angled.cl, options: -I common}", steps),
    ]);
    let kernel = "kernel void set(global int *z) { z[get_global_id(0)] = THREE + FOUR; }";
    sandbox.write("kernels/beside.cl", format!("#include \"numbers.h\"\n{kernel}"));
    sandbox.write("kernels/angled.cl", format!("#include <numbers.h>\n{kernel}"));
    let guarded = "#ifndef THREE\n#define THREE 3\n#include \"../common/numbers.h\"\n#endif\n";
    sandbox.write("kernels/numbers.h", guarded);
    sandbox.write("common/numbers.h", "#include \"../kernels/numbers.h\"\n#define FOUR 4\n");
    assert_eq!(sandbox.run_on("pocl", &[]).exits(0).verdicts(), "beside=pass directory=pass");
}

#[test]
fn a_failure_says_where_to_look() {
    let sandbox = with_cases(&[
        ("syntax", "{files: [first.cl, second.cl], defines: {TWO: 1 + 1}}", "{build: main}"),
        ("unwritten", KERNEL, "{check: z, equals: 7}"),
        ("wrong", KERNEL, &format!("{LAUNCH}, {{check: z, equals: 8}}")),
        ("name", KERNEL, &LAUNCH.replace("set", "sett")),
        ("argument", KERNEL, &LAUNCH.replace("int", "long")),
    ]);
    sandbox.write("first.cl", "// One.\n// Two.\n");
    sandbox.write("second.cl", "kernel void k(global int *z) {\n    z[0] = unknown;\n}\n");
    let ran = sandbox.run_on("pocl", &[]).exits(1).prints("second.cl:2");
    let facts = |case: &str| ran.result(&format!("t::{case}"))["outcome"]["facts"].clone();
    assert!(facts("unwritten")["poison"].is_string() && facts("wrong")["poison"].is_null());
    assert_eq!(facts("name")["its kernels"], "set");
    assert_eq!(facts("argument")["argument"], "number 2 of 2");
}

#[test]
fn a_pass_that_shows_little_gets_a_note() {
    let sandbox = with_cases(&[
        ("unchecked", KERNEL, LAUNCH),
        (
            "mistyped",
            KERNEL,
            &(LAUNCH.replace("int, value: 7", "float, value: 0") + ", {check: z, equals: 0}"),
        ),
        ("sound", KERNEL, &format!("{LAUNCH}, {{check: z, equals: 7}}")),
    ]);
    let ran = sandbox.run_on("pocl", &[]).exits(0).prints("checks nothing");
    let ran = ran.prints("argument 2 of `set` is given as float, but the kernel takes int");
    assert!(ran.result("t::sound")["notes"].is_null());
}

#[test]
fn a_slip_in_a_file_or_a_command_gets_its_remedy() {
    for (buffer, remedy) in [
        ("{type: float, len: 1, fill: uniform(1, 2)}", "put the expression before it in quotes"),
        ("{type: float32, len: 1}", "as OpenCL does, `float`"),
        ("{type: uint64, len: 1}", "as OpenCL does, `ulong`"),
    ] {
        let case =
            format!("{{name: a, buffers: {{z: {buffer}}}, steps: [{{check: z, equals: 1}}]}}");
        let sandbox = Sandbox::with_suite(&format!("version: 1\nsuite: t\ncases: [{case}]"));
        sandbox.run_on("pocl", &[]).refuses(remedy);
    }
    Sandbox::new().clvet(&["run", "my.yaml"]).refuses("`--suite my.yaml`");
}
