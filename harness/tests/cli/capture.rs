//! Programs are recorded on real drivers, and their suites are run.

use crate::steps::suite_of;
use crate::support::{fault_icd, project, Ran, Sandbox};

/// A kernel's body for `fixtures/capture/tour.c` that gives the right result.
const DOUBLES: &str = "z[I] *= 2";

/// One that holds the program `tour`.
fn with_tour() -> Sandbox {
    let sandbox = Sandbox::new();
    let build = [&project("fixtures/capture/tour.c"), "-o", "tour", "-pthread", "-lOpenCL"];
    assert!(sandbox.program("cc").args(build).status().unwrap().success());
    sandbox
}

fn capture(sandbox: &Sandbox, options: &[&str], command: &[&str]) -> Ran {
    sandbox.clvet(&[&["capture", "--out", "c"], options, &["--"], command].concat())
}

fn replay(sandbox: &Sandbox, icd: &str) -> Ran {
    sandbox.clvet(&["run", "--suite", "c", "--no-health-check", "-j1", "--icd", icd])
}

#[test]
fn every_kind_of_call_of_each_process_and_thread_gives_what_the_program_read() {
    let sandbox = with_tour();
    let script = "./tour programs && ./tour transfers && ./tour threads";
    let captured = capture(&sandbox, &["--icd", "pocl"], &["sh", "-c", script]).exits(0);
    let captured = captured.prints("hold the program's data");
    assert_eq!(captured.stdout.matches(")\n  The replay passes").count(), 3, "{captured:?}");
    let suite = sandbox.read("c/suite.yaml");
    assert_eq!(suite.matches("{check: ").count(), 1 + 6 + 4 * 20, "{suite}");
    assert!(suite.contains("{type: float4, value: [0.1, -0.0, 1e-40, 3.0]}"), "{suite}");
    let verdicts = replay(&sandbox, "pocl").exits(0).verdicts();
    assert_eq!(verdicts, "process-1=pass process-2=pass process-3=pass");
}

#[test]
fn a_reference_names_the_first_launch_that_differs() {
    let sandbox = with_tour();
    let two_faced = "\n#ifdef POCL_DEVICE_ADDRESS_BITS\nz[I] += I == 63;\n#endif\nz[I] *= 2";
    capture(&sandbox, &["--icd", "pocl", "--reference", "rusticl"], &["./tour", two_faced])
        .exits(1)
        .prints("differs is number 2, second: 1 of 64 values of z_1 (tolerance: exact)")
        .prints("Index 63 is 130, and 128 on the reference.")
        .prints("Oclgrind finds no race");
    replay(&sandbox, "pocl").exits(1).prints("wrong values in z_1");
    replay(&sandbox, "rusticl").exits(0);
}

#[test]
fn a_race_is_the_programs_fault_and_what_it_read_is_no_check() {
    let sandbox = with_tour();
    capture(&sandbox, &["--icd", "pocl"], &["./tour", "z[0] = I"])
        .exits(1)
        .prints("only a reference can tell")
        .prints("The program's kernel is at fault")
        .prints("data race")
        .prints("Kernel: second");
    assert!(!sandbox.read("c/suite.yaml").contains("check:"));
}

#[test]
fn poison_does_not_crash_the_replay_of_a_program_that_did_not_crash() {
    // So large a buffer always gets fresh pages.
    let program = "import numpy, pyopencl as cl
context = cl.create_some_context(False)
queue, z = cl.CommandQueue(context), cl.Buffer(context, cl.mem_flags.READ_WRITE, 33 << 20)
source = 'kernel void k(global long *z) { z[z[0] + 1] = 7; }'
cl.Program(context, source).build().k(queue, (1,), None, z)
cl.enqueue_copy(queue, numpy.empty(2, 'int64'), z)";
    let sandbox = Sandbox::new();
    capture(&sandbox, &["--icd", "pocl"], &["/usr/bin/python3", "-c", program])
        .exits(0)
        .prints("New memory starts with zeros");
    assert!(sandbox.read("c/suite.yaml").contains("[0, 7]"));
}

#[test]
fn an_unsteady_reference_gives_no_check() {
    let sandbox = with_tour();
    let counter = format!("wrong=5@read,first=1,counter={}", sandbox.path("count").display());
    let sandbox = sandbox.env("CLVET_FAULT", counter);
    let options = ["--icd", "pocl", "--reference", &fault_icd("fault.icd")];
    capture(&sandbox, &options, &["./tour", DOUBLES]).exits(0).prints("The reference is unsteady");
    assert!(!sandbox.read("c/suite.yaml").contains("check:"));
}

#[test]
fn a_crash_or_an_error_leaves_a_suite_that_ends_at_that_call() {
    for (fault, call, last, verdict) in [
        ("segv@launch", "clEnqueueNDRangeKernel, which never returned", "p1.first", "crash"),
        ("error@build", "failed with CL_BUILD_PROGRAM_FAILURE", "build: p1", "build-error"),
    ] {
        let (sandbox, icd) = (with_tour().env("CLVET_FAULT", fault), fault_icd("fault.icd"));
        capture(&sandbox, &["--icd", &icd, "--no-replay"], &["./tour", DOUBLES])
            .exits(1)
            .prints(call);
        let suite = sandbox.read("c/suite.yaml");
        assert!(suite.lines().rfind(|line| line.contains("- ")).unwrap().contains(last), "{suite}");
        assert_eq!(replay(&sandbox, &icd).exits(1).verdicts(), format!("replay={verdict}"));
    }
}

#[test]
fn what_is_left_out_is_named_and_the_program_runs_on() {
    let sandbox = with_tour();
    for (part, why) in [
        ("native", "before clEnqueueNativeKernel"),
        ("large", "limit of 1 MiB of data"),
        ("vast", "8 MiB of allocations"),
    ] {
        let options = ["--icd", "pocl", "--limit", "1"];
        capture(&sandbox, &options, &["./tour", part]).exits(0).prints("| done").prints(why);
        let suite = sandbox.read("c/suite.yaml");
        assert!(suite.contains("tags: partial") && suite.contains(why), "{suite}");
        assert_eq!(suite.matches("{check: ").count(), 1, "{suite}");
    }
    capture(&sandbox, &["--icd", "pocl"], &["true"]).exits(77).prints("Nothing was recorded");
    assert!(!sandbox.path("c/suite.yaml").exists());
    capture(&sandbox, &["--icd", "pocl"], &["./absent"]).refuses("cannot start");
    sandbox.write("c/suite.yaml", "mine");
    capture(&sandbox, &["--icd", "pocl"], &["true"]).refuses("will not be replaced");
}

#[test]
fn a_failed_python_test_gets_a_reproducer_and_its_data_stay_out_of_the_draft() {
    let script = "import numpy, pyopencl as cl, pyopencl.array as array
queue = cl.CommandQueue(cl.create_some_context())
values = numpy.arange(8, dtype='int32') + 31337
assert ((array.to_device(queue, values) * 2).get() == values * 2).all()";
    let case = format!("command: [/usr/bin/python3, -c, {script:?}]");
    let sandbox = Sandbox::with_suite(&suite_of(&[("twice", &case)]));
    let (sandbox, icd) = (sandbox.env("CLVET_FAULT", "wrong=5@read"), fault_icd("fault.icd"));
    let red = sandbox.run_on(&icd, &["--icd", "rusticl", "-j1", "--capture"]).exits(1);
    assert_eq!(red.verdicts(), "twice=fail twice=pass");
    assert!(red.log("t::twice", "p1.cl").contains("kernel"));

    sandbox.clvet(&["repro", "clvet-out", "twice", "--out", "r"]).exits(0).prints("program's data");
    let run = |icd: &str| {
        let line = format!("cd r && cc *.c -lOpenCL -lm && OCL_ICD_VENDORS={icd} ./a.out 2>&1");
        sandbox.ran(sandbox.program("sh").args(["-c", &line]).output().unwrap(), "r")
    };
    run(&icd).exits(1).prints("index 5: got ");
    run("pocl.icd").exits(0);

    let draft = sandbox.clvet(&["bugreport", "clvet-out"]).exits(0).prints("--with-recordings");
    assert!(!draft.stdout.contains("31338") && !draft.stdout.contains("62684"), "{draft:?}");
    sandbox.clvet(&["bugreport", "clvet-out", "--with-recordings"]).exits(0).prints("31338");
}

#[test]
fn a_buffer_takes_exactly_its_bytes_from_files() {
    let case = |keys: &str| {
        format!("buffers: {{x: {{type: uchar, len: 3, {keys}}}}}\nsteps: [{{check: x, equals: [1, 2, 255]}}]")
    };
    let (joined, digits, short) = (case("file: [a, b]"), case("hex: 0102 ff"), case("file: a"));
    let sandbox =
        Sandbox::with_suite(&suite_of(&[("joined", &joined), ("hex", &digits), ("short", &short)]));
    sandbox.write("a", [1, 2]);
    sandbox.write("b", [255]);
    let ran = sandbox.run_on("pocl", &["-j1"]).exits(1).prints("`x` takes 3 bytes, not 2");
    assert_eq!(ran.verdicts(), "joined=pass hex=pass short=fail");
    for (keys, why) in [("hex: 010", "two hexadecimal digits"), ("file: a, fill: 1", "no `fill`")] {
        sandbox.write("suite.yaml", suite_of(&[("bad", &case(keys))]));
        sandbox.run_on("pocl", &[]).refuses(why);
    }
}
