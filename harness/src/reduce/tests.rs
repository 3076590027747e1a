use super::draft::Draft;
use super::generated::{self, Generated};
use super::output::{self, Heading, SUITE_FILE};
use super::search::{Pass, Subject};
use super::symptom::Symptom;
use super::trials::Failing;
use super::written;
use crate::base::yaml;
use crate::explore::generate;
use crate::record::{Frame, Outcome, OutcomeKind, Stage, Thread};
use crate::run::CaseOptions;
use crate::suite::Body;

#[test]
fn a_shipped_case_is_the_same_once_it_is_written_out_and_read_again() {
    let catalog = CaseOptions::default().catalog().unwrap();
    let of_interest = ["stack/runtime", "pyopencl/wrapper"];
    let mut cases =
        Vec::from_iter(catalog.cases.iter().filter(|it| of_interest.contains(&it.suite())));
    cases.dedup_by_key(|case| case.id.family());
    assert!(cases.len() > 50);
    for case in cases {
        let Body::Steps(script) = case.body().unwrap() else { continue };
        let (draft, folder) = (Draft::of(&script).unwrap(), tempfile::tempdir().unwrap());
        let heading = Heading { id: &case.id, description: "$x".into(), timeout: None };
        output::write(&output::open(folder.path()).unwrap(), &heading, &draft).unwrap();
        let suite = vec![folder.path().join(SUITE_FILE)];
        let (again, script) = super::select(&CaseOptions { suite, ..Default::default() }).unwrap();
        assert_eq!((&again.id, Draft::of(&script).unwrap()), (&case.id, draft));
    }
}

/// Every single edit that the passes make.
fn edits<S: Subject>(subject: &S, passes: &[Pass<S>]) -> Vec<S> {
    let of = |pass: &Pass<S>| {
        Vec::from_iter((0..pass.places(subject)).filter_map(|at| pass.applied(subject, at..at + 1)))
    };
    passes.iter().flat_map(of).collect()
}

/// The valid edits of a case, as JSON.
fn edits_of(case: &str, passes: &[Pass<Failing>]) -> Vec<String> {
    let script = Draft::of_case(&yaml::parse(case).unwrap()).script().unwrap();
    let failing =
        Failing { draft: Draft::of(&script).unwrap(), failure: Outcome::fail(Stage::Launch, "") };
    let valid = edits(&failing, passes).into_iter().filter(|it| it.draft.script().is_some());
    valid.map(|it| serde_json::to_string(&it.draft.with_bulk().keys).unwrap()).collect()
}

#[test]
fn no_edit_lets_commands_race() {
    let case = "
        buffers: {x: {type: int, len: 4}, back: {type: int, len: 4, memory: host}}
        steps:
          - {read: x, to: back, blocking: false, event: done}
          - wait: done
          - {map: x, as: view}
          - unmap: view
          - {check: back, equals: x}";
    let all = edits_of(case, &written::STEPS);
    for edit in &all {
        assert!(!edit.contains("blocking") || edit.contains(r#""wait""#), "{edit}");
        assert_eq!(edit.contains(r#""map""#), edit.contains(r#""unmap""#), "{edit}");
    }
    assert!(all.iter().any(|edit| edit.contains(r#""read""#) && !edit.contains(r#""wait""#)));
    assert!(all.iter().any(|edit| !edit.contains(r#""map""#)));
}

#[test]
fn a_buffer_keeps_the_start_of_its_contents_and_a_parameter_takes_its_argument_along() {
    let case = "
        program: {source: 'kernel void k(global short *x, int, global int *y) { *x = 0; }'}
        buffers: {x: {type: short, len: 3, hex: 010002000300}, y: {type: int, len: 3, fill: [7, 8, 9]}}
        steps: [{launch: k, args: [x, {type: int, value: 5}, y], global: 1}]";
    let smaller = edits_of(case, &written::MEMORY).join("\n");
    assert!(smaller.contains(r#""len":"2","hex":"01000200""#), "{smaller}");
    assert!(smaller.contains(r#""len":"2","fill":"[7, 8]""#), "{smaller}");
    let leaner = edits_of(case, &written::LEFTOVERS);
    assert!(
        leaner[0].contains("k(global short *x, global int *y)")
            && leaner[0].contains(r#"["x","y"]"#)
    );
    assert!(leaner[1].contains("k(global short *x, int)") && !leaner[1].contains(r#""y""#));
}

#[test]
fn only_the_index_of_a_store_gives_way_to_zero() {
    let case = "
        program: {source: 'kernel void k(global int *x) { if (x[1 + 1] == 2) x[2 + 1] = x[0 + 1]; }'}
        buffers: {x: {type: int, len: 4}}
        steps: [{launch: k, args: [x], global: 1}]";
    let [edit] = &edits_of(case, &written::STORES)[..] else { panic!("there is one store") };
    assert!(edit.contains("if (x[1 + 1] == 2) x[0] = x[0 + 1];"), "{edit}");
}

fn with_kernel(source: &str) -> String {
    format!(
        "
        program: {{source: '{source}'}}
        buffers: {{x: {{type: int, len: 4}}}}
        steps: [{{launch: k, args: [x], global: 1}}]"
    )
}

#[test]
fn an_attribute_goes_whole() {
    let kernel =
        "kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(global int *x) { *x = 1; }";
    let edits = edits_of(&with_kernel(kernel), &written::LEFTOVERS);
    assert!(matches!(&edits[..], [plain] if plain.contains("kernel void k(")), "{edits:?}");
}

#[test]
fn a_variable_that_never_changes_is_copied_into_its_own_block_alone() {
    let kernel = "kernel void k(global int *x) { \
        { unsigned int at = (int)get_local_id(0) + 1; if (at == 1) { x[at] = at_most; } else y = 1; } \
        { int at = 0; for (int i = 0; i < 2; i++) x[at++] = 1; } }";
    let edits = edits_of(&with_kernel(kernel), &written::EXPRESSIONS);
    let [zeroed, copied] = &edits[..] else { panic!("not two edits: {edits:?}") };
    assert!(zeroed.contains("at = 0 + 1;"), "{zeroed}");
    let value = "((int)get_local_id(0) + 1)";
    let body =
        format!("{{  if ({value} == 1) {{ x[{value}] = at_most; }} else y = 1; }} {{ int at = 0;");
    assert!(copied.contains(&body), "{copied}");
}

/// With a driver that fails whenever a kernel has some text.
#[test]
fn a_generated_kernel_shrinks_to_what_matters() {
    for (number, text) in [(2, "barrier("), (4, "helper")] {
        let mut best = Generated::new(generate(0, number).1);
        let fails = |it: &Generated| it.size().3.contains(text) && it.draft().is_some();
        assert!(fails(&best), "kernel {number} has no `{text}`");
        for pass in generated::PASSES.iter().cycle().take(2 * generated::PASSES.len()) {
            let mut at = 0;
            while at < pass.places(&best) {
                match pass.applied(&best, at..at + 1).filter(fails) {
                    Some(smaller) => best = smaller,
                    None => at += 1,
                }
            }
        }
        assert!(
            best.size().1 <= 7 && best.draft().unwrap().script().is_some(),
            "{}",
            best.size().3
        );
    }
}

#[test]
fn failures_are_the_same_by_their_cause_and_not_by_their_numbers() {
    let crash = |signal: &str, stage, function: &str, log: &str| {
        let (library, function) = (Some("/lib/libdriver.so".into()), Some(function.into()));
        let frames = vec![Frame { library, function, ..Frame::default() }];
        Outcome {
            signal: Some(signal.into()),
            backtrace: vec![Thread { frames, ..Thread::default() }],
            log: log.into(),
            ..Outcome::new(OutcomeKind::Crash, Some(stage), format!("killed in {log}"))
        }
    };
    let is_like =
        |one: &Outcome, other: Outcome| Symptom::of(one.clone()).found_in(&other.into()).is_some();
    let first = crash("SIGABRT", Stage::Build, "f", "Assertion `n < 4' failed at 0x10");
    assert!(is_like(
        &first,
        crash("SIGABRT", Stage::Build, "f", "Assertion `n < 4' failed at 0x28")
    ));
    assert!(!is_like(&first, crash("SIGSEGV", Stage::Build, "f", &first.log)));
    assert!(!is_like(&first, crash("SIGABRT", Stage::Launch, "f", &first.log)));
    assert!(!is_like(&first, crash("SIGABRT", Stage::Build, "g", &first.log)));
    assert!(!is_like(&first, crash("SIGABRT", Stage::Build, "f", "Assertion `block' failed")));
    let wrong = |buffer| Outcome::fail(Stage::Check, format!("wrong values in {buffer}"));
    assert!(is_like(&wrong("z"), wrong("z")) && !is_like(&wrong("z"), wrong("y")));
}
