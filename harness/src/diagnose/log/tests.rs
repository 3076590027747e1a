use super::*;
use std::sync::LazyLock;

static SHIPPED: LazyLock<Signatures> = LazyLock::new(|| Signatures::load(&[]).unwrap());

fn read(log: impl AsRef<[u8]>) -> LogDiagnosis {
    diagnose(log.as_ref(), &SHIPPED, &Packages::none()).unwrap()
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/fixtures/logs/builds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn text(name: &str) -> String {
    String::from_utf8(fixture(name)).unwrap()
}

#[track_caller]
fn sole(log: impl AsRef<[u8]>) -> LogCause {
    let mut causes = read(log).causes;
    assert_eq!(causes.len(), 1, "{causes:#?}");
    causes.remove(0)
}

fn culprit(found: &LogCause) -> String {
    let package = found.cause.culprit();
    package.map_or(String::new(), |it| format!("{} {}", it.name, it.version.as_deref().unwrap()))
}

#[test]
fn each_real_log_has_one_cause_and_one_package() {
    for (name, tests, likely, package) in [
        ("sbuild-unknown-cpu.log", 4, "older than this machine's CPU", "pocl-opencl-icd 1.6-5"),
        (
            "autopkgtest-unknown-cpu.log.gz",
            23,
            "older than this machine's CPU",
            "pocl-opencl-icd 1.6-5",
        ),
        ("pyfai-missing-header.log.gz", 10, "A missing dependency", "oclgrind 21.10-3"),
        ("ctest-rocm-missing-header.log", 3, "A missing dependency", "rocm-opencl-icd 6.4.3-5"),
        ("pyfai-no-linker.log", 0, "the linker is missing", "pocl-opencl-icd 3.1-3+deb12u1"),
        ("gdb-icds-clash.log", 0, "ICDs that break each other", "mesa-opencl-icd 22.3.6-1+deb12u2"),
        ("sbuild-no-tests.log", 0, "does not know", ""),
    ] {
        let found = sole(fixture(name));
        assert_eq!((found.tests, &*culprit(&found)), (tests, package), "{name}");
        assert!(found.cause.likely.as_ref().unwrap().contains(likely), "{name}: {found:#?}");
    }
}

#[test]
fn a_cause_has_its_line_and_its_device() {
    let log = text("sbuild-unknown-cpu.log");
    let found = sole(&log);
    assert!(log
        .lines()
        .nth(found.line as usize - 1)
        .unwrap()
        .ends_with("error: unknown target CPU 'generic'"));
    assert_eq!(found.platform.as_deref(), Some("Portable Computing Language"));
    assert_eq!(found.device.as_deref(), Some("pthread-AMD EPYC"));
}

#[test]
fn what_carried_a_log_does_not_change_its_diagnosis() {
    for name in ["sbuild-unknown-cpu.log", "ctest-rocm-missing-header.log", "gdb-icds-clash.log"] {
        let (log, gist) =
            (text(name), |it: LogCause| (it.line, it.tests, culprit(&it), it.cause.key));
        let plain = gist(sole(&log));
        for (before, after) in [
            ("146s ", ""),
            ("> ", "\r"),
            (">> 12s ", ""),
            ("\x1b[31;1m", "\x1b[0m\x1b[0K"),
            ("2026-03-01T10:00:00.1234567Z ", ""),
            ("2026-03-01T10:00:00.123456Z 01O ", ""),
            ("test\tRun the tests\t2026-03-01T10:00:00.1234567Z ", ""),
            ("[   12s] ", ""),
            ("section_end:1:a\r\x1b[0K", ""),
        ] {
            let dressed: String =
                log.lines().map(|line| format!("{before}{line}{after}\n")).collect();
            assert_eq!(gist(sole(format!("\u{feff}{dressed}"))), plain, "{name} with {before:?}");
        }
    }
}

#[test]
fn a_mail_may_break_the_decisive_line_anywhere() {
    for name in ["ctest-rocm-missing-header.log", "pyfai-no-linker.log"] {
        let plain = sole(text(name)).cause;
        for (width, quote) in [(70, ""), (72, "> "), (76, ""), (78, "> > ")] {
            let mut mail = String::from("Subject: tests fail\n\nDear Maintainer,\n\n");
            for line in text(name).lines() {
                let mut row = String::from(quote);
                for word in line.split_inclusive(' ') {
                    if row.len() + word.trim_end().len() > width
                        && row != quote
                        && line.contains("error")
                    {
                        mail +=
                            &format!("{}\n", std::mem::replace(&mut row, quote.into()).trim_end());
                    }
                    row += word;
                }
                mail += &format!("{row}\n");
            }
            let found = sole(&mail).cause;
            assert_eq!(
                (&found.evidence, &found.likely),
                (&plain.evidence, &plain.likely),
                "{mail}"
            );
        }
    }
}

#[test]
fn a_passing_log_has_no_cause_whatever_its_tests_print() {
    let refused =
        "input.cl:1:2: error: expected ';'\nclBuildProgram failed: BUILD_PROGRAM_FAILURE\n";
    for log in [
        format!("=== test session starts ===\nt.py::test_error::test_failed PASSED\n{refused}=== 2 passed, 1 xfailed in 1.0s ===\n"),
        format!("test_error (t.T.test_error) ... ok\n{refused}Ran 1 test in 0.1s\n\nOK\n"),
        format!("Start 1: error\n{refused}1/1 Test #1: error ....   Passed    0.1 sec\n100% tests passed, 0 tests failed out of 1\n"),
        "=== PASSES ===\n___ test_error ___\nValueError: x\n=== 1 passed in 1s ===\n".into(),
        format!("| Build   |\nconftest.c:1:1: error: no\n{refused}make: [x] Error 1 (ignored)\nStatus: successful\n"),
        "cc -Werror=format -c error.c\n# FAIL:  0\n# ERROR: 0\n".into(),
        "3 passed, 0 failed, 0 skipped\n".into(),
        String::new(),
    ] {
        assert!(read(&log).causes.is_empty(), "{log}\n{:#?}", read(&log).causes);
    }
}

#[test]
fn a_pass_elsewhere_in_the_log_hides_no_failure() {
    let (start, pass) = ("=== test session starts ===\n", "=== 2 passed in 1.0s ===\n");
    for log in [
        format!("{start}{pass}Segmentation fault (core dumped)\n"),
        format!("{start}Fatal Python error: Aborted\n{start}{pass}"),
        format!("{start}=== 1 failed, 1 passed in 1.0s ===\n{start}{pass}Status: successful\n"),
        format!("{start}{pass}one                  PASS\ntwo                  FAIL stderr: x\n"),
        format!("{start}{pass}E: Build killed with signal TERM after 150 minutes of inactivity\n"),
        "[  PASSED  ] 1 test.\n[  FAILED  ] 1 test, listed below:\n".into(),
        "3 passed, 0 failed, 0 skipped; 1 health check FAILED\n".into(),
    ] {
        sole(log);
    }
}

#[test]
fn only_evidence_names_a_driver() {
    let report = |lines: &str| {
        let device = "<pyopencl.Device 'cpu' on 'Portable Computing Language'>";
        sole(format!(
            "Setting up pocl-opencl-icd:amd64 (6.0-6) ...\n_ test_a[{device}] _\n    \
             log = 'error: unknown target CPU'\n>   f()\n{lines}\n=== 1 failed in 1s ===\n"
        ))
    };
    for (lines, reason) in [
        ("E   ModuleNotFoundError: No module named 'mako'", Reason::NotOpenCl),
        ("E   AttributeError: module 'numpy' has no attribute 'bool'", Reason::NotOpenCl),
        ("E   assert 3 == 4", Reason::NoEvidence),
        ("E   pyopencl._cl.LogicError: clCreateKernel failed: INVALID_KERNEL_NAME", Reason::InvalidCall),
        ("E   pyopencl._cl.RuntimeError: clBuildProgram failed\nE   error: /t/a.cl:3:1: expected ')'", Reason::RejectedSource),
    ] {
        let Cause { reason: found, packages, speaker, .. } = report(lines).cause;
        assert_eq!((found, packages), (Some(reason), vec![]), "{lines}");
        assert_eq!(speaker == Speaker::Driver, reason == Reason::RejectedSource);
    }
    let open = report("E   pyopencl._cl.RuntimeError: clFinish failed: OUT_OF_RESOURCES");
    assert_eq!((open.cause.blame, &*culprit(&open)), (Blame::Unknown, "pocl-opencl-icd 6.0-6"));
    assert_eq!(
        sole("a.c:1:2: error: no\nmake: *** [a] Error 1\n").cause.reason,
        Some(Reason::NotOpenCl)
    );
}

#[test]
fn a_file_at_fault_spares_the_drivers_package() {
    let found = sole(
        "Setting up mesa-opencl-icd:amd64 (26.2.6-1) ...\n\
         pyopencl._cl.RuntimeError: clBuildProgram failed: BUILD_PROGRAM_FAILURE\n\
         Internal compilation error: nir_shader not fully linked\n",
    );
    assert_eq!(found.cause.facts["file at fault"], "spirv64-mesa3d-.spv");
    assert_eq!(culprit(&found), "");
}

#[test]
fn llvms_complaint_before_a_segfault_points_to_icds_that_clash() {
    let log = "Pass 'Loop Pass Manager' is not initialized.\nProgram received signal SIGSEGV, Segmentation fault.\n\
               #0  0x00007f01 in llvm::PMTopLevelManager::schedulePass(llvm::Pass*) ()\n   from /usr/lib/libLLVM-3.5.so.1\n\
               #1  0x00007f02 in clBuildProgram () from /usr/lib/beignet/libcl.so\n";
    let found = sole(log);
    assert!(found.cause.likely.unwrap().contains("ICDs that break each other"));
    assert!(
        found.cause.title.ends_with("schedulePass in libLLVM-3.5.so.1"),
        "{}",
        found.cause.title
    );
    assert_eq!(found.driver.as_deref(), Some("Beignet"));
}

#[test]
fn the_avx_warning_is_explained_and_fails_nothing() {
    let diagnosis = read(fixture("pyfai-avx-warning.log"));
    assert!(diagnosis.causes.is_empty() && diagnosis.has_pass);
    assert!(diagnosis.warnings[0].advice[0].contains("harmless"));
}

#[test]
fn what_is_kept_is_bounded_and_the_rest_is_counted() {
    let name = |n: usize| format!("{n:b}").replace('0', "a").replace('1', "b");
    let log: String =
        (0..205).map(|n| format!("ERROR: t (a.T)\nNameError: {}\n", name(n))).collect();
    let diagnosis = read(log);
    assert_eq!((diagnosis.causes.len(), diagnosis.left_out), (200, 5));
}

#[test]
fn what_cannot_be_read_is_an_error_and_not_a_pass() {
    let gzip = fixture("autopkgtest-unknown-cpu.log.gz");
    for bytes in [&gzip[..gzip.len() / 2], b"\xfd7zXZ\0\0", b"\xff\xfeE\0R\0"] {
        assert!(diagnose(bytes, &SHIPPED, &Packages::none()).is_err());
    }
}
