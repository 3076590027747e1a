//! `clvet explore`

use crate::support::*;

fn explore<'a>(icd: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["explore", "--icd", icd, "--seed", "1", "--out", "found"], more].concat()
}

/// Unoptimised, Oclgrind is right, and sees every access that the source makes.
fn strict() -> Sandbox {
    Sandbox::new().env("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable")
}

#[test]
fn a_right_driver_gives_no_find_and_sees_no_race() {
    let sandbox = strict();
    sandbox.clvet(&["explore", "--dry-run", "--count", "1", "--out", "found"]).exits(0);
    let options = ["--variant", "oclgrind", "--count", "70", "-j3"];
    let ran = sandbox.clvet(&explore("oclgrind", &options)).exits(0).prints(" right, 0 finds, ");
    let last = ran.stdout.lines().last().unwrap();
    let numbers = Vec::from_iter(last.split(' ').filter_map(|word| word.parse::<u32>().ok()));
    assert!(numbers[0] > 40 && numbers[0] + numbers[3] == 70, "run and skipped: {last}");
    assert!(!sandbox.path("found/suite.yaml").exists(), "an earlier suite would pass for finds");
}

/// Of seed 1, kernel 1 is the first with a vector, and so the first to have a `digest_` of one.
const IN_KERNEL_1: &str = "w.s0";

#[test]
fn a_crash_costs_one_kernel_and_the_find_is_an_ordinary_case() {
    let sandbox = strict().env("CLVET_FAULT", format!("segv@build:{IN_KERNEL_1}"));
    let icd = fault_icd("fault.icd");
    let id = "explore::vectors[seed=1,kernel=1]";
    (sandbox.clvet(&explore(&icd, &["--count", "2", "-j1"])).exits(1))
        .prints("1 find on fault/0: the process dies of SIGSEGV in the build")
        .prints(&format!("shortest: {id}"))
        .prints("2 kernels run, 1 right, 1 find in");
    let run = |icd| ["run", "--suite", "found/suite.yaml", "--no-health-check", "--icd", icd];
    assert_eq!(sandbox.clvet(&run("oclgrind")).exits(0).result(id)["verdict"], "pass");
    assert_eq!(sandbox.clvet(&run(&icd)).exits(1).result(id)["verdict"], "crash");
    sandbox.clvet(&["repro", "clvet-out", id, "--out", "program"]).exits(0);

    let rule = "{cases: 'explore::*', xfail: crash, stage: build, reason: It is known.}";
    sandbox.write("known.yaml", format!("version: 1\nrules: [{rule}]\n"));
    let options = ["--count", "2", "--rules", "known.yaml"];
    sandbox.clvet(&explore(&icd, &options)).exits(0).prints("0 finds, 1 known to a rule");
}

#[test]
fn an_interrupted_search_keeps_its_finds() {
    let faults = format!("wrong=0@read:kernel void generated,hang@build:{IN_KERNEL_1}");
    let sandbox = Sandbox::new().env("CLVET_FAULT", faults);
    let child = sandbox.spawn(&explore(&fault_icd("fault.icd"), &["--minutes", "60", "-j1"]));
    eventually("a find is written", || sandbox.path("found/suite.yaml").exists());
    assert!(sandbox.program("kill").arg(child.id().to_string()).status().unwrap().success());
    (sandbox.ran(child.wait_with_output().unwrap(), "found").exits(1))
        .prints("explore::barriers gives wrong results")
        .prints("the search is incomplete: interrupted by SIGTERM");
    sandbox.clvet(&["check", "found/suite.yaml"]).exits(0).prints("1 case");
}

#[test]
fn the_time_ends_even_a_hang_and_a_search_that_ran_nothing_is_not_green() {
    let sandbox = Sandbox::new().env("CLVET_FAULT", "hang@build:kernel void generated");
    let icd = fault_icd("fault.icd");
    let ran = sandbox.clvet(&explore(&icd, &["--minutes", "0.05", "-j1"]));
    ran.exits(1).prints("no kernel finished in time");
}

#[test]
fn a_broken_driver_is_red_and_gives_no_find() {
    let sandbox = Sandbox::new().env("CLVET_FAULT", "error@build");
    let ran = sandbox.clvet(&explore(&fault_icd("fault.icd"), &[]));
    ran.exits(1).prints("fault/0 is broken").prints("0 kernels run");
}

#[test]
fn a_search_can_start_at_any_kernel() {
    let sandbox = strict().env("CLVET_FAULT", format!("segv@build:{IN_KERNEL_1}"));
    let (icd, only) = (fault_icd("fault.icd"), ["--first", "1", "--count", "1"]);
    sandbox.clvet(&explore(&icd, &only)).exits(1).prints("kernel=1]").prints("1 kernel run");
    sandbox
        .clvet(&[&["explore", "--dry-run", "--seed=1", "--out=one"], &only[..]].concat())
        .exits(0);
    sandbox.clvet(&["list", "--suite", "one"]).exits(0).prints("[seed=1,kernel=1]");
}

#[test]
fn an_edited_suite_is_kept_and_bad_options_are_refused() {
    let sandbox = Sandbox::new();
    let write = ["explore", "--dry-run", "--count", "3", "--out", "found"];
    sandbox.clvet(&write).exits(0);
    sandbox.clvet(&write).exits(0).prints("wrote 3 kernels");
    let edited = sandbox.read("found/suite.yaml") + "# mine\n";
    sandbox.write("found/suite.yaml", &edited);
    sandbox.clvet(&write).refuses("suite.yaml is not as `clvet explore` wrote it");
    assert_eq!(sandbox.read("found/suite.yaml"), edited);

    let with = |more: &[&str]| sandbox.clvet(&explore("oclgrind", more));
    with(&["--minutes", "nan"]).refuses("give the time in minutes");
    with(&["--minutes", "1", "--count", "1"]).refuses("cannot be used with");
    with(&["--dry-run", "--count", "1001"]).refuses("at most 1000 kernels");
}
