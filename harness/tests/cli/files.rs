//! Suites as people save them, and bad ones.

use crate::support::*;

#[test]
fn a_bad_file_is_refused_before_anything_runs() {
    let sandbox = Sandbox::new();
    let ran_file = sandbox.path("ran");
    sandbox.write("suite.yaml", shell_suite(&[("a", &format!("touch {}", ran_file.display()))]));
    sandbox.write("bad.yaml", marked_suite(&["b"]).replace("args: [z]", "args: [zz]"));
    sandbox.write("rules.yaml", "version: 1\nrules:\n  - {cases: '*', xfail: fail}\n");
    sandbox
        .run_on("pocl", &["--suite", "bad.yaml", "t::a"])
        .refuses("bad.yaml:8: ")
        .refuses("`zz`");
    sandbox.run_on("pocl", &["--rules", "rules.yaml"]).refuses("rules.yaml:3: ").refuses("reason");
    sandbox.run_on("pocl", &["--suite", "gone.yaml"]).refuses("gone.yaml: No such file");
    sandbox.clvet(&["check", "."]).refuses("bad.yaml:8: ").refuses("rules.yaml:3: ");
    assert!(!ran_file.exists() && !sandbox.path("clvet-out").exists());
}

#[test]
fn how_a_suite_was_saved_changes_nothing() {
    let sandbox = Sandbox::new().env("LC_ALL", "de_DE.UTF-8");
    let suite = "\u{feff}version: 1
suite: t
anchors:
  common: &common
    program: {file: my kernels/fill.cl}
    buffers: {z: {type: float, len: 1e3}}
cases:
  - <<: *common
    name: a
    matrix: {v: [1.10]}
    steps:
      - {launch: fill, args: [z], global: [1e3]}
      - {check: z, equals: 0.5}
";
    let kernel = "\u{feff}kernel void fill(global float *z) {\n z[get_global_id(0)] = 0.5f; \n}";
    sandbox.write("my suites/a b.yml", suite.replace('\n', "\r\n"));
    sandbox.write("my suites/my kernels/fill.cl", kernel.replace('\n', "\r\n"));
    let ran =
        sandbox.clvet(&["run", "--suite", "my suites", "--icd", "rusticl", "--no-health-check"]);
    assert_eq!(ran.exits(0).verdicts(), "a[v=1.10]=pass");
}

#[test]
fn what_is_too_large_is_refused() {
    let sandbox = Sandbox::with_suite(&marked_suite(&["a"]).replace("len: 8", "len: 1e15"));
    sandbox.clvet(&["check", "suite.yaml"]).refuses("suite.yaml:6: ");
    std::fs::File::create(sandbox.path("big.yaml")).unwrap().set_len(1 << 40).unwrap();
    sandbox.clvet(&["check", "big.yaml"]).refuses("over the limit of 16 MiB");
}

#[test]
fn the_example_of_the_suite_page_passes() {
    let page = include_str!("../../../docs/suites.md");
    let example = page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    Sandbox::with_suite(example).run_on("pocl", &[]).exits(0).prints("5 passed");
}
