//! Mistakes in a case are refused with their line and cause, before anything runs.

use crate::steps::suite_of;
use crate::support::Sandbox;

/// Takes lines 5 and 6 of the suite.
const DECLARED: &str = "program: {source: 'kernel void k() {}'}
buffers: {pixels: {type: int, len: 4}, array: {type: int, len: 4, memory: host}}";

#[track_caller]
fn refuses(body: &str, line: u32, cause: &str) {
    let sandbox = Sandbox::with_suite(&suite_of(&[("a", body)]));
    sandbox.write("bad.part", "let:\n  a: 1\n  b: aa\n");
    sandbox.write("circle.part", "include: circle.part\n");
    sandbox.clvet(&["check", "suite.yaml"]).refuses(&format!("suite.yaml:{line}: ")).refuses(cause);
}

#[test]
fn a_mistake_in_a_step_is_refused() {
    for (step, cause) in [
        ("{check: pixel, equals: 1}", "unknown buffer `pixel`; did you mean `pixels`?"),
        ("{check: pixels, equals: pixls + 1}", "unknown name `pixls`; did you mean `pixels`?"),
        ("{check: pixels, equals: 1 +}", "in `1 +`"),
        ("{check: pixels, equals: got.pixels}", "the check cannot fail"),
        ("{check: pixels, equals: 1, abs: inf}", "the check cannot fail"),
        ("{check: pixels, equals: 1, ulp: 1}", "`ulp` is for floating-point types"),
        ("{check: pixels.a, equals: 1}", "`int` is no struct"),
        ("assert: all(pixels != 0)", "cannot fail on any driver"),
        ("assert: device.fp46", "did you mean `fp64`?"),
        ("assert: kernel.k.max_local_sise", "did you mean `max_local_size`?"),
        ("{launch: k, global: [1, 1, 1, 1]}", "sizes; give from 1 to 3"),
        ("{launch: k, global: [4, 4], local: 2}", "`global` has 2 sizes, and `local` 1"),
        ("{launch: k, global: 1, args: [3]}", "a value needs its type"),
        ("{launch: k, global: 1, args: [array]}", "a kernel cannot take `array`"),
        ("{launch: other.k, global: 1}", "unknown program `other`"),
        ("{read: array, to: pixels}", "`read` cannot take `array`, which is host memory"),
        ("{fill: pixels, value: 1, after: done}", "unknown event `done`"),
        ("{fill: pixels, value: 1, error: CL_INVALID_VALU}", "did you mean `CL_INVALID_VALUE`?"),
        ("{info: CL_MEM_SIZES, of: pixels}", "did you mean `CL_MEM_SIZE`?"),
        ("{info: CL_DEVICE_NAME, equals: 1}", "goes with `matches`"),
        ("{each: pixels, in: [1], steps: [finish: main]}", "`pixels` is declared already"),
        ("{each: i, in: [1]}", "the block has no steps"),
        ("{for: [a, b], in: [x], steps: [finish: main]}", "2 variables, and this round 1 words"),
        ("{for: q, in: [main, side], steps: [finish: '{q}']}", "unknown queue `side`"),
    ] {
        refuses(&format!("{DECLARED}\nsteps:\n  - finish: main\n  - {step}"), 9, cause);
    }
}

#[test]
fn a_mistake_in_a_declaration_is_refused() {
    for (declaration, cause) in [
        ("buffers: {x: {type: flaot, len: 1}}", "flaot"),
        ("buffers: {x: {type: int}}", "the key `len` (or `shape`) is missing"),
        ("buffers: {x: {type: int, len: -1}}", "in `-1`"),
        ("buffers: {x: {type: int, shape: [2**20, 2**20]}}", "the buffer is over the limit"),
        ("buffers: {x: {type: float3, shape: [1, 1], image: 2d}}", "there is no channel order"),
        ("buffers: {pi: {type: int, len: 1}}", "`pi` has a meaning in expressions"),
        ("let: {a: b, b: a + 1}", "`a` depends on itself: a -> b -> a"),
        ("structs: {s: {a: 'int[9999][9999]'}}", "the struct is over the limit"),
        ("requires: {opencl: 12}", "not a version; write one like 1.2"),
        ("requires: {when: device.imagse}", "did you mean `device.images`?"),
        ("program: {file: absent.cl}", "absent.cl"),
        ("program: {source: x, log: '('}", "bad regular expression"),
        ("program: {source: x, includes: {../up.h: ''}}", "is not a plain relative path"),
        ("include: [bad.part]", "in bad.part:3: in `aa`: unknown name `aa`"),
        ("include: [circle.part]", "includes go in a circle"),
    ] {
        refuses(&format!("steps: [finish: main]\n{declaration}"), 6, cause);
    }
    refuses(DECLARED, 4, "no steps");
}
