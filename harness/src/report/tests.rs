use super::formats::summary;
use super::tools::merge;
use super::*;
use crate::record::samples::record;
use crate::record::{
    Attempt, Cause, Difference, Mismatch, Origin, Outcome, OutcomeKind::*, Package, Suspect,
    Verdict,
};
use proptest::prelude::*;
use std::path::Path;

fn junit_of(record: &Record) -> String {
    let dir = tempfile::tempdir().unwrap();
    write_checkpoint(record, &OutDir::open(dir.path()).unwrap()).unwrap();
    assert_eq!(&Record::load(dir.path()).unwrap(), record);
    std::fs::read_to_string(dir.path().join(JUNIT_FILE)).unwrap()
}

fn summary_of(record: &Record) -> String {
    let lines = summary::lines(record, Path::new("out"));
    lines.iter().map(|(_, line)| text::inert_line(line) + "\n").collect()
}

fn broken_stack() -> Record {
    let evidence = "error: unknown target CPU 'generic'";
    let mut record = record(&[("health::build", BuildError), ("s::a", Blocked), ("s::b", Blocked)]);
    let (title, line) = ("the build fails".into(), Some(evidence.into()));
    record.causes.push(Cause { title, evidence: line, ..Cause::default() });
    for result in &mut record.results {
        (result.cause, result.outcome.message) = (Some(0), format!("cannot build: {evidence}"));
        result.outcome.log = evidence.into();
    }
    record
}

#[test]
fn a_broken_stack_is_told_once() {
    let summary = summary_of(&broken_stack());
    assert_eq!(summary.matches("unknown target CPU").count(), 1, "{summary}");
    assert!(summary.contains("1 health check on pocl/0; 2 cases blocked"), "{summary}");
    assert!(summary.contains("clvet doctor --icd pocl"), "{summary}");
    assert!(
        summary.ends_with("\n0 passed, 0 failed, 0 skipped, 2 blocked; 1 health check FAILED\n")
    );
}

#[test]
fn a_mismatch_shows_its_elements_and_how_to_rerun() {
    let mut record = record(&[("health::build", Pass), ("s::a[n=1]", Fail), ("s::b", Pass)]);
    record.runs[0].rerun_options = vec!["--suite".into(), "my suite.yaml".into()];
    let (got, expected, ulp_error) = ("1.5".into(), "1".into(), Some("4".into()));
    let first = Difference { index: 7, lane: None, got, expected, ulp_error };
    let mismatch = Mismatch { differing: 2, total: 9, first, ..Mismatch::default() };
    record.results[1].outcome.mismatch = Some(mismatch.into());
    let summary = summary_of(&record);
    for part in [
        "2 of 9 elements differ",
        "index 7: got 1.5, expected 1, off by 4 ULP",
        "clvet run --suite 'my suite.yaml' --icd pocl --out clvet-rerun 's::a[n=1]'",
        "\n1 passed, 1 failed, 0 skipped\n",
    ] {
        assert!(summary.contains(part), "{part}: {summary}");
    }
}

#[test]
fn a_green_summary_still_tells_notes_warnings_and_batches() {
    let mut record = record(&[("s::a", Pass), ("s::b", Pass)]);
    record.runs[0].notes.push("clvet set X=1".into());
    for result in &mut record.results {
        (result.warnings, result.notes) = (vec!["unused".into(); 2], vec!["no fp64".into()]);
    }
    let outcome = Outcome::new(Crash, None, "");
    record.results[1].earlier_attempts.push(Attempt { outcome, seconds: 0.0, batched: true });
    let summary = summary_of(&record);
    for part in [
        "Notes\n  clvet set X=1\n  2 cases on pocl/0: no fp64\n",
        "4 compiler warnings\n  2 cases on pocl/0: unused\n",
        "s::b on pocl/0: crash in a batch, pass alone",
    ] {
        assert!(summary.contains(part), "{part}: {summary}");
    }
}

#[test]
fn junit_has_reasons_in_bodies_and_fails_an_incomplete_run() {
    let mut record = record(&[("s::a", Pass), ("s::a", Skip), ("s::c", Fail), ("s::d", Crash)]);
    record.runs[0].incomplete = Some("SIGTERM".into());
    record.results[1].outcome.message = "no fp64".into();
    record.results[2].outcome.upstream_xfail = Some("known".into());
    (record.results[2].verdict, record.results[2].unexpected) = (Verdict::Xfail, false);
    record.results[3].outcome.log = "a[b[i]]>0".into();
    let xml = junit_of(&record);
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let expected = [
        ("complete", "failure", "SIGTERM"),
        ("a", "", ""),
        ("a (2)", "skipped", "no fp64"),
        ("c", "skipped", "known"),
        ("d", "failure", "a[b[i]]>0"),
    ];
    assert_eq!(cases.clone().count(), expected.len());
    for (case, (name, tag, body)) in cases.zip(expected) {
        let child = case.first_element_child();
        assert_eq!(case.attribute("name"), Some(name));
        assert_eq!(child.map_or("", |child| child.tag_name().name()), tag);
        assert!(child.and_then(|child| child.text()).unwrap_or_default().contains(body), "{xml}");
    }
    assert!(xml.contains(r#"name="a" time="1.118" classname="pocl/0.s""#), "{xml}");
    assert!(xml.contains(r#"skipped="2""#));
}

#[test]
fn junit_stays_under_gitlabs_limit() {
    let mut record = record(&vec![("s::a", Crash); 1500]);
    for (number, result) in record.results.iter_mut().enumerate() {
        (result.case, result.outcome.log) = (format!("s::{number}").into(), "&".repeat(8000));
    }
    assert!(junit_of(&record).len() < 20 << 20);
}

#[test]
fn an_annotation_points_at_the_case() {
    let mut record = record(&[("s::a", Fail), ("s::b", Fail)]);
    record.results[0].origin = Some(Origin { file: "/w/a,b.yaml".into(), line: 4 });
    let commands = github::annotations(&record, Path::new("/w"));
    assert!(commands.starts_with("::error file=a%2Cb.yaml,line=4,title="), "{commands}");
    assert_eq!(commands.lines().count(), 1);
}

fn page_of(record: &Record, out: &OutDir) -> String {
    let mut page = Vec::new();
    html::write(record, out.folder(), &mut page).unwrap();
    String::from_utf8(page).unwrap()
}

#[test]
fn the_page_embeds_logs_within_a_bound_and_failures_first() {
    let dir = tempfile::tempdir().unwrap();
    let out = OutDir::open(dir.path()).unwrap();
    let mut record = record(&[vec![("s::good", Pass); 200], vec![("s::bad", Fail)]].concat());
    for (number, result) in record.results.iter_mut().enumerate() {
        let log = format!("log {number}.{}", "x".repeat(100_000));
        result.logs =
            Some(out.write_logs("d", &result.case, &[("build.log", log.as_bytes())]).unwrap());
    }
    let page = page_of(&record, &out);
    assert!(page.len() < 7 << 20 && page.contains("log 200.") && !page.contains("log 199."));
}

#[test]
fn a_draft_is_filed_against_the_first_installed_suspect() {
    let mut record = broken_stack();
    record.causes[0].packages = Vec::from(
        [("absent", None), ("binutils", Some("2.40-2".into()))].map(|(name, version)| Suspect {
            package: Package { name: name.into(), version },
            role: "r".into(),
        }),
    );
    record.results[0].outcome.log += "\nin /home/ann/cache on builder-9";
    record.runs[0].machine.private = vec!["builder-9".into()];
    let draft = |record: &Record| {
        bugreport(record, Path::new("out"), Markup::Debian, None, false, &[], &|_| None).unwrap()
    };
    let text = draft(&record);
    assert!(text.contains("\n\nPackage: binutils\nVersion: 2.40-2\n"), "{text}");
    assert!(text.contains("in ~/cache on HOST"), "{text}");
    record.causes[0].blame = crate::record::Blame::Suite;
    assert!(draft(&record).starts_with("No draft"));
}

#[test]
fn a_merge_joins_causes_by_key_and_keeps_machines_apart() {
    let mut other = broken_stack();
    other.runs[0].machine.label = "arm".into();
    other.causes.insert(0, Cause { key: "another".into(), ..Cause::default() });
    other.results.iter_mut().for_each(|result| result.cause = Some(1));
    let summary = summary_of(&merge::join(vec![broken_stack(), other]));
    let extent = "2 health checks on debian-12-x86_64:pocl/0, arm:pocl/0; 4 cases blocked";
    assert!(summary.contains("Cause 1 of 1") && summary.contains(extent), "{summary}");
}

pub(super) fn hostile_text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        prop::sample::select(vec![
            "]]>",
            "\x1b[2J",
            "\0",
            "\n",
            "\r",
            "::error::",
            "##[error]",
            "<a>",
            "&",
            "\"",
            "'",
            "```",
            "\u{ffff}",
            "\u{85}",
            "\u{2028}",
            "</script>",
            "*",
            "?",
            "!",
            "[",
            "\\",
            ": ",
            " #1",
            " ",
            "%0A",
            "\x1b[1m",
        ])
        .prop_map(String::from),
        prop::collection::vec(any::<u8>(), 0..6).prop_map(|b| String::from_utf8_lossy(&b).into()),
    ];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(300))]

    #[test]
    fn any_text_stays_text(text in hostile_text()) {
        let mut record = record(&[("", Crash), ("", Skip), ("", Pass)]);
        record.runs[0].incomplete = Some(text.clone());
        record.runs[0].devices[0].info.name = text.clone();
        let facts = [(text.clone(), text.clone())].into();
        let (title, evidence) = (text.clone(), Some(text.clone()));
        record.causes.push(Cause { title, evidence, facts, ..Cause::default() });
        for result in &mut record.results {
            (result.case, result.device) = (format!("{text}::{text}").into(), text.clone().into());
            (result.outcome.message, result.outcome.log) = (text.clone(), text.clone());
            (result.cause, result.warnings) = (Some(0), vec![text.clone()]);
            result.origin = Some(Origin { file: text.clone(), line: 1 });
        }
        prop_assert!(roxmltree::Document::parse(&junit_of(&record)).is_ok());
        let dir = tempfile::tempdir().unwrap();
        let page = page_of(&record, &OutDir::open(dir.path()).unwrap());
        prop_assert!(page.matches("</script>").count() == 2 && !page.contains("<a>"));
        let draft = bugreport(&record, dir.path(), Markup::Markdown, None, false, &[], &|_| None).unwrap();
        let shown = summary_of(&record) + &devices(&record.runs[0]) + &draft;
        let commands = github::annotations(&record, Path::new(""));
        prop_assert!(shown.lines().all(|line| !line.trim_start().starts_with("::")));
        prop_assert_eq!(commands.lines().count(), 2);
        let all = shown + &commands;
        prop_assert!(!all.contains("##[") && !all.contains(|c: char| c.is_control() && !"\n\t".contains(c)));
    }
}
