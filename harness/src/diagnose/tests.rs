use super::*;
use crate::base::input::Source;
use crate::base::lines::{self, warnings};
use crate::record::{Device, Icd, Mismatch, Origin, Package, Stage, Verdict};
use crate::stack::packages::Wanted;
use OutcomeKind::{Blocked, BuildError, Crash, Fail, Pass};

fn log(name: &str) -> String {
    let path = format!("{}/fixtures/logs/{name}.log", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

fn result(device: &str, case: &str, kind: OutcomeKind, log: &str) -> CaseResult {
    let mut outcome = Outcome::new(kind, Some(Stage::Build), "it went wrong");
    outcome.log = log.into();
    outcome.signal = (kind == Crash).then(|| "SIGABRT".into());
    let stored = serde_json::json!({
        "run": 0, "device": device, "case": case, "verdict": Verdict::Fail,
        "unexpected": kind.is_failure(), "outcome": outcome, "seconds": 0.0,
    });
    serde_json::from_value(stored).unwrap()
}

fn mismatch(device: &str, case: &str, got: &str) -> CaseResult {
    let mut result = result(device, case, Fail, "");
    let mut mismatch = Mismatch::default();
    mismatch.first.got = got.into();
    result.outcome.mismatch = Some(mismatch.into());
    result
}

/// With no package database, on three ICDs. `a` claims fp64, and `a2` is another build of it.
fn explained(results: Vec<CaseResult>) -> Record {
    let mut run = Run::default();
    for name in ["a", "b", "a2"] {
        let package = Some(Package { name: format!("{name}-icd"), version: Some("1".into()) });
        run.icds.push(Icd { name: name.into(), package, ..Icd::default() });
        run.devices.push(Device { label: format!("{name}/0").into(), ..Device::default() });
    }
    run.devices[2].platform.name = "a".into();
    run.devices[0].info.extensions.push("cl_khr_fp64".into());
    let mut record = Record { results, ..Record::new(vec![run]) };
    let packages = Packages::none();
    explain(&mut record, &Signatures::load(&[]).unwrap(), &packages);
    record
}

fn causes_of(record: &Record) -> Vec<Option<usize>> {
    record.results.iter().map(|result| result.cause).collect()
}

#[test]
fn real_logs_give_their_decisive_line_and_their_file() {
    for (name, line, file) in [
        ("rusticl-headers", "'opencl-c-base.h' file not found", Some("opencl-c-base.h")),
        ("rusticl-clc", "Libclc failed to load", Some("spirv-mesa3d-.spv")),
        ("oclgrind-header", "could not find file", Some("21.10/opencl-c-base.h")),
        ("pocl-ld", "Executable \"ld\" doesn't exist", Some("ld")),
        ("pocl-ld-false", "linker command failed", Some("ld")),
        ("pocl-libgcc", "cannot find -lgcc:", Some("libgcc.so")),
        ("pocl-headers", "pocl_types.h' file not found", Some("include/pocl_types.h")),
        ("pocl-bitcode", "avx2.bc doesn't exist", Some("avx2.bc")),
        ("pocl-devices", "basic.so failed", Some("pocl/libpocl-devices-basic.so")),
        ("pocl-noexec", "failed to map segment", Some("k.so")),
        ("pocl-bitcode-truncated", "Assertion `lib != NULL' failed", None),
        ("pocl-memory", "what(): std::bad_alloc", None),
        ("pocl-sysfs", "Not enough memory", None),
        ("pocl-unresolved", "Cannot find symbol f", None),
        ("oclgrind-syntax", "undeclared identifier 'nope'", None),
    ] {
        let log = log(name);
        let (_, decisive) = lines::decisive(&log).unwrap();
        assert!(decisive.contains(line), "{name}: {decisive}");
        let wanted = wanted::in_log(&log);
        let first = wanted.first().map(Wanted::text);
        assert_eq!(first.is_some(), file.is_some(), "{name}: {wanted:?}");
        assert!(first.unwrap_or("").ends_with(file.unwrap_or("")), "{name}: {wanted:?}");
    }
}

#[test]
fn warnings_read_alike_from_every_compiler() {
    for name in ["pocl-syntax", "rusticl-syntax", "oclgrind-syntax"] {
        assert_eq!(warnings(&log(name)), ["equality comparison result unused"], "{name}");
    }
    let abi = warnings(&log("pocl-penryn"));
    assert!(abi[0].starts_with("AVX vector argument of type"), "{abi:?}");
    assert!(warnings(&log("rusticl-headers")).is_empty());
    let nvidia = "(): Warning: Function add is a kernel, so overriding noinline attribute.";
    assert!(warnings(nvidia).is_empty());
    assert_eq!(warnings("(): Warning: Something else."), ["Something else."]);
}

#[test]
fn one_fault_in_20000_results_is_one_cause() {
    let failure = |n: usize| {
        let log = format!("error: /tmp/x{n}/tempfile_{n}a.cl:{n}:1: bad node 0x{n:x} in pass {n}");
        result("a/0", &format!("s::c{n}"), BuildError, &log)
    };
    let record = explained((0..20_000).map(failure).collect());
    assert_eq!(record.causes.len(), 1);
    assert_eq!(record.causes[0].packages[0].package.name, "a-icd");
}

#[test]
fn different_faults_stay_apart() {
    let record = explained(vec![
        mismatch("a/0", "s::x[n=1]", "1"),
        mismatch("a/0", "s::x[n=2]", "2"),
        mismatch("a/0", "s::y", "1"),
        mismatch("b/0", "s::y", "2"),
        result("a/0", "s::p", Crash, "Assertion `p' failed."),
        result("a/0", "s::q", Crash, "Assertion `q' failed."),
        result("b/0", "s::q", Crash, "Assertion `q' failed."),
    ]);
    assert_eq!(causes_of(&record), [0, 0, 1, 2, 3, 4, 5].map(Some));
    assert_eq!(record.causes[3].title, "the process dies of SIGABRT in the build");
}

#[test]
fn blocked_results_point_to_their_health_check_even_when_it_is_expected() {
    let mut health = result("a/0", "health::device", BuildError, &log("rusticl-headers"));
    health.unexpected = false;
    let mut xfailed = result("b/0", "s::y", Crash, "");
    xfailed.unexpected = false;
    let record = explained(vec![result("a/0", "s::x", Blocked, ""), health, xfailed]);
    assert_eq!(causes_of(&record), [Some(0), Some(0), None]);
}

#[test]
fn a_bad_step_and_clvets_own_fault_blame_no_package() {
    let mut step = result("a/0", "s::x", Fail, "");
    step.outcome = step.outcome.because(Reason::BadStep);
    let mut own = result("a/0", "s::y", Crash, "");
    own.outcome = crate::process::Transcript::of_fault("no pipe".into()).outcome;
    let record = explained(vec![step, own]);
    assert_eq!(record.causes.iter().filter(|cause| cause.packages.is_empty()).count(), 2);
}

#[test]
fn the_suites_own_faults_blame_no_package() {
    let blamed = |results| -> Vec<usize> {
        explained(results).causes.iter().map(|cause| cause.packages.len()).collect()
    };
    let rejects = |device, name| result(device, "s::x", BuildError, &log(name));
    assert_eq!(blamed(vec![rejects("b/0", "rusticl-double")]), [0]);
    assert_eq!(blamed(vec![rejects("a/0", "rusticl-double")]), [1], "a claims fp64");
    assert_eq!(blamed(vec![rejects("a/0", "pocl-syntax"), rejects("b/0", "rusticl-syntax")]), [0]);
    assert_eq!(blamed(vec![rejects("a/0", "pocl-syntax"), result("b/0", "s::x", Pass, "")]), [1]);
    assert_eq!(
        blamed(vec![rejects("a/0", "pocl-headers"), rejects("b/0", "rusticl-headers")]),
        [1, 1]
    );
    assert_eq!(blamed(vec![mismatch("a/0", "s::x", "1"), mismatch("b/0", "s::x", "1")]), [0]);
}

#[test]
fn agreement_takes_two_drivers_and_does_not_count_against_a_shipped_case() {
    let judged = |other: &str, file: &str| {
        let mut results = vec![mismatch("a/0", "s::x", "1"), mismatch(other, "s::x", "1")];
        results.iter_mut().for_each(|it| it.origin = Some(Origin { file: file.into(), line: 1 }));
        let cause = explained(results).causes.remove(0);
        (cause.blame, cause.reason, cause.packages.len())
    };
    assert_eq!(judged("b/0", "mine.yaml"), (Blame::Unknown, Some(Reason::SameResultFromAll), 0));
    assert_eq!(judged("a2/0", "mine.yaml"), (Blame::Unknown, None, 1));
    assert_eq!(judged("b/0", "suites/s.yaml"), (Blame::Stack, None, 1));
}

#[test]
fn a_second_diagnosis_keeps_what_only_the_first_could_know() {
    let mut record = explained(vec![result("a/0", "s::x", Crash, "Assertion `p' failed.")]);
    (record.causes[0].likely, record.causes[0].recognised) = (Some("A file is gone.".into()), true);
    record.results.push(result("b/0", "s::x", Pass, ""));
    explain(&mut record, &Signatures::load(&[]).unwrap(), &Packages::none());
    assert_eq!(
        (record.causes[0].likely.as_deref(), record.causes[0].blame),
        (Some("A file is gone."), Blame::Stack)
    );
}

#[test]
fn only_a_dropped_launch_is_put_down_to_a_pocl_without_floating_point() {
    let warning = "Hard-float 'd' ABI can't be used for a target that doesn't support the D \
        instruction set extension (ignoring target-abi)";
    let mut dropped = result("pocl/0", "s::x", OutcomeKind::Fail, warning);
    dropped.outcome.stage = Some(Stage::Launch);
    dropped.outcome.message = "a launch was accepted, and its event ended with the error -1".into();
    let mut wrong = mismatch("pocl/0", "s::y", "1");
    wrong.outcome.log = warning.into();
    let is_put_down = |result| {
        let likely = explained(vec![result]).causes.remove(0).likely;
        likely.is_some_and(|likely| likely.contains("generic RISC-V CPU"))
    };
    assert_eq!([dropped, wrong].map(is_put_down), [true, false]);
}

#[test]
fn a_symbol_that_a_kernel_lacks_is_not_put_down_to_a_library() {
    let log =
        "dlopen() error: /c/KC/BNFN/visit/4-1-1-smallgrid/visit.so: undefined symbol: _group_id_z";
    let record = explained(vec![result("pocl/0", "s::x", OutcomeKind::Crash, log)]);
    let likely = record.causes[0].likely.as_ref().unwrap();
    assert!(likely.contains("made of a kernel needs _group_id_z"), "{likely}");
}

#[test]
fn a_linkers_reason_outweighs_its_last_word() {
    let log = "(file=input,line=0,column=0,index=1): Conflicting SPIR-V versions: 1.4 vs 1.0.\n\nMissing module.";
    assert!(lines::decisive(log).unwrap().1.contains("Conflicting"));
}

fn load_signatures(entry: &str) -> Result<Signatures, crate::base::yaml::FileError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("version: 1\nsignatures:\n  - {entry}\n")).unwrap();
    Signatures::load(&[Source::Disk(file.path().into())])
}

#[test]
fn a_users_signature_speaks_first_and_only_where_it_matches() {
    let entry = r#"{log: "CPU '(?<cpu>.*)'", icd: a*, stage: build, likely: "No ${cpu} for $5."}"#;
    let signatures = load_signatures(entry).unwrap();
    let outcome = result("", "", BuildError, "error: unknown target CPU 'generic'").outcome;
    let advice = signatures.advice("ab", &outcome);
    assert_eq!(advice[0].likely.as_deref(), Some("No generic for $5."));
    assert_eq!(signatures.advice("b", &outcome).len(), advice.len() - 1);
}

#[test]
fn a_bad_signature_names_its_line() {
    for (entry, message) in [
        ("{log: '(', likely: x}", "not a regex"),
        ("{likely: x}", "needs `log`"),
        ("{log: x}", "needs `likely`"),
        ("{log: x, try: y, file: z}", "with `file` needs `likely`"),
        ("{signal: segv, likely: x}", "not a signal"),
        ("{log: '(?<cpu>x)', likely: '${cpo}'}", "did you mean `cpu`"),
        ("{log: x, likly: x}", "did you mean `likely`"),
    ] {
        let error = load_signatures(entry).unwrap_err();
        assert!(error.line == 3 && error.message.contains(message), "{error}");
    }
}
