//! The main job on healthy drivers.

use crate::support::*;

const AXPY: &str = include_str!("../../../fixtures/suites/axpy.yaml");

#[test]
fn a_suite_runs_on_each_device_even_with_an_unwritable_home() {
    let sandbox = Sandbox::with_suite(AXPY).env("HOME", "/proc/nonexistent");
    let ran = sandbox
        .clvet(&["run", "--suite", "suite.yaml", "--icd", "pocl", "--icd", "rusticl"])
        .exits(0)
        .prints("9 passed, 0 failed, 3 skipped")
        .prints("RUSTICL_ENABLE=llvmpipe");
    assert!(!ran.stdout.contains('\x1b'));
    for skipped in ran.cases().iter().filter(|result| result["verdict"] == "skip") {
        assert_eq!(skipped["device"], "rusticl/0");
        assert!(text(&skipped["case"]).contains("T=double"));
        assert!(text(&skipped["outcome"]["message"]).contains("fp64"));
    }
    let id = "example::axpy[T=float,n=1000]";
    assert!(ran.log(id, "source.cl").contains("kernel void axpy"));
    assert!(ran.log(id, "options.txt").contains("T=float"));
    let run = &ran.record()["runs"][0];
    assert!(text(&run["loader"]["path"]).contains("libOpenCL.so"));
    assert!(run["incomplete"].is_null());
    assert_eq!(run["machine"]["architecture"], std::env::consts::ARCH);
    roxmltree::Document::parse(&ran.junit()).unwrap();
}

#[test]
fn one_wrong_element_is_named_and_its_rerun_command_works() {
    let wrong = AXPY.replace("(0)] + 1;", "(0)] + 1 + (get_global_id(0) == 77777);");
    let sandbox = Sandbox::with_suite(&wrong);
    let ran =
        sandbox.run_on("pocl", &["*float*"]).exits(1).prints("1 of 100003").prints("index 77777");
    assert_eq!(
        ran.verdicts(),
        "axpy[T=float,n=1]=pass axpy[T=float,n=1000]=pass axpy[T=float,n=100003]=fail"
    );
    let mismatch = ran.result("example::axpy[T=float,n=100003]")["outcome"]["mismatch"].clone();
    let rerun = ran.stdout.lines().find_map(|line| line.trim().strip_prefix("rerun:")).unwrap();
    let words = shlex::split(rerun).unwrap();
    let again = sandbox.clvet(&words[1..].iter().map(String::as_str).collect::<Vec<_>>()).exits(1);
    assert_eq!(again.verdicts(), "axpy[T=float,n=100003]=fail");
    assert_eq!(again.cases()[0]["outcome"]["mismatch"], mismatch, "the inputs follow from the id");
    let reseeded = sandbox.run_on("pocl", &["float,n=100003", "--seed", "1"]).exits(1);
    assert_ne!(reseeded.cases()[0]["outcome"]["mismatch"], mismatch);
}

#[test]
fn icds_are_found_where_the_loaders_look() {
    let library = fault_icd("libnull.so");
    let devices = |name: &str, value: &str| {
        Sandbox::new().env(name, value).clvet(&["devices"]).exits(0).stdout
    };
    let folder = Sandbox::new();
    let file = folder.write("vendors/mine.icd", &library).display().to_string();
    let directory = folder.path("vendors").display().to_string();
    for (name, value, label) in [
        ("OCL_ICD_VENDORS", &directory, "mine/0"),
        ("OCL_ICD_VENDORS", &file, "mine/0"),
        ("OCL_ICD_VENDORS", &library, "null/0"),
        ("OPENCL_VENDOR_PATH", &directory, "mine/0"),
    ] {
        let shown = devices(name, value);
        assert!(shown.contains(label) && !shown.contains("pocl/0"), "{name}={value}:\n{shown}");
    }
    let shown = devices("OCL_ICD_FILENAMES", &library);
    assert!(shown.contains("null/0") && shown.contains("pocl/0"), "{shown}");
}

#[test]
fn with_no_icd_the_policy_decides() {
    let sandbox = Sandbox::with_suite(AXPY);
    std::fs::create_dir(sandbox.path("vendors")).unwrap();
    let sandbox = sandbox.env("OCL_ICD_VENDORS", "vendors");
    sandbox.clvet(&["run", "--suite", "suite.yaml"]).exits(77).prints("no ICD");
    sandbox.clvet(&["run", "--suite", "suite.yaml", "--no-device", "fail"]).exits(1);
    sandbox.clvet(&["run", "--suite", "suite.yaml", "--no-device", "pass"]).exits(0);
    sandbox.clvet(&["run", "--suite", "suite.yaml", "--icd", "pocl"]).refuses("unknown ICD `pocl`");
    sandbox
        .clvet(&["list", "--suite", "suite.yaml"])
        .exits(0)
        .prints("example::axpy[T=double,n=1]\n");
    sandbox.clvet(&["check", "suite.yaml"]).exits(0).prints("6 cases");
}

#[test]
fn a_run_in_which_everything_skips_is_not_green() {
    Sandbox::with_suite(AXPY).run_on("rusticl", &["T=double"]).exits(77);
}

#[test]
fn autopkgtests_share_an_artifacts_directory_without_loss() {
    let sandbox = Sandbox::with_suite(&shell_suite(&[("a", "true")]))
        .env("AUTOPKGTEST_ARTIFACTS", "artifacts");
    sandbox.run_on("pocl", &[]).exits(0);
    sandbox.run_on("pocl", &[]).exits(0);
    assert!(sandbox.read("artifacts/clvet/junit.xml").contains("<testcase"));
    assert!(sandbox.read("artifacts/clvet-2/junit.xml").contains("<testcase"));
}

#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let on_terminal = |sandbox: Sandbox| {
        let command = format!(
            "'{}' run --suite suite.yaml --icd pocl --no-health-check",
            env!("CARGO_BIN_EXE_clvet")
        );
        let output = sandbox
            .env("TERM", "xterm")
            .program("script")
            .args(["-qec", &command, "/dev/null"])
            .output();
        let shown = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(shown.contains("1 passed"), "{shown}");
        regex::Regex::new("\x1b\\[[0-9;]*3[1-7]m").unwrap().is_match(&shown)
    };
    let suite = shell_suite(&[("a", "true")]);
    assert!(on_terminal(Sandbox::with_suite(&suite).env("NO_COLOR", "")));
    assert!(!on_terminal(Sandbox::with_suite(&suite).env("NO_COLOR", "1")));
}
