//! A device or a machine that is lesser, but sound, is not red.

use crate::support::*;

fn on_device(suite: &str, setting: &str) -> Sandbox {
    Sandbox::with_suite(suite).env("CLVET_FAULT", setting)
}

#[test]
fn an_embedded_device_may_round_to_zero_and_lose_the_sign_of_zero() {
    let case = |name: &str, result: &str, reference: &str| {
        format!(
            "  - name: {name}
    program: {{source: 'kernel void k(global float *z, global float *x) {{ size_t i = get_global_id(0); z[i] = {result}; }}'}}
    buffers: {{z: {{type: float, len: 64}}, x: {{type: float, len: 64, fill: 'uniform(1, 2)'}}}}
    steps: [{{launch: k, args: [z, x], global: 64}}, {{check: z, equals: '{reference}'}}]
"
        )
    };
    let cases = [
        case("product", "x[i] * x[i]", "x * x"),
        case("plus-zero", "0.0f", "-0.0 * x"),
        case("minus-zero", "-0.0f", "0.0 * x"),
        case("too-low", "as_float(as_int(x[i] * x[i]) - 1)", "x * x"),
    ];
    let suite = format!("version: 1\nsuite: t\ncases:\n{}", cases.concat());
    let verdicts =
        |setting| on_device(&suite, setting).run_on(&fault_icd("fault.icd"), &[]).verdicts();
    assert_eq!(
        verdicts("round-to-zero"),
        "product=pass plus-zero=pass minus-zero=fail too-low=fail"
    );
    assert_eq!(verdicts(""), "product=pass plus-zero=fail minus-zero=fail too-low=fail");
}

#[test]
fn a_module_reaches_an_older_device_by_its_extension() {
    let suite = "version: 1
suite: t
cases:
  - name: module
    program: {il: seven.spv}
    buffers: {z: {type: int, len: 1}}
    steps: [{launch: seven, args: [z], global: 1}, {check: z, equals: 7}]
";
    let (sandbox, icd) = (on_device(suite, "il-by-extension"), fault_icd("fault.icd"));
    sandbox.write("seven.spv", "kernel void seven(global int *z) { *z = 7; }");
    assert_eq!(sandbox.run_on(&icd, &[]).exits(0).verdicts(), "module=pass");
    sandbox.clvet(&["repro", "clvet-out", "module", "--out", "repro"]).exits(0);
    let script =
        "cd repro && cc -Wall -Werror *.c -lOpenCL -lm && OCL_ICD_VENDORS=./vendors/ ./a.out";
    let output = sandbox.program("sh").args(["-c", script]).output().unwrap();
    sandbox.ran(output, "clvet-out").exits(0).prints("PASS");
}

#[test]
fn a_slow_health_check_lengthens_the_deadlines_unless_they_are_given() {
    let suite = marked_suite(&["a"]).replace("- name: a", "- name: a\n    timeout: 2");
    let (sandbox, icd) = (on_device(&suite, "slow=5000@context"), fault_icd("fault.icd"));
    let run = ["run", "--suite", "suite.yaml", "--icd", &icd];
    sandbox.clvet(&run).exits(0).prints("fault/0 was slow in its health check, so its deadlines");
    assert_eq!(sandbox.run_on(&icd, &["--timeout", "2"]).exits(1).verdicts(), "a=timeout");
}

#[test]
fn the_deadlines_grow_where_only_the_plainer_health_kernel_works() {
    let suite = marked_suite(&["a"]).replace("- name: a", "- name: a\n    timeout: 2");
    let sandbox = on_device(&suite, "slow=5000@context,error@build:printf");
    let ran = sandbox.clvet(&["run", "--suite", "suite.yaml", "--icd", &fault_icd("fault.icd")]);
    let ran =
        ran.exits(1).prints("a plainer kernel works").prints("fault/0 was slow in its health");
    ran.prints("1 passed, 0 failed, 0 skipped");
}
