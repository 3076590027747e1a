use super::*;
use crate::record::samples::{device, machine};
use crate::record::{Attempt, Outcome, OutcomeKind, Stage, Verdict};
use OutcomeKind::*;

fn parse(rules: &str, source: Source) -> Result<Rules, String> {
    let parsed = file::parse(&format!("version: 1\nrules:\n{rules}"), &source);
    Ok(Rules(parsed.map_err(|error| error.to_string())?.into_iter().map(Arc::new).collect()))
}

fn load(rules: &str) -> Result<Rules, String> {
    parse(rules, Source::Disk("rules.yaml".into()))
}

/// One rule for `s::a[n=1]` from each set of keys.
fn rules(keys: &[&str]) -> DeviceRules {
    let lines = keys.iter().map(|keys| format!("- {{cases: 's::a[n=?]', reason: r, {keys}}}\n"));
    load(&lines.collect::<String>()).unwrap().on(&machine(), "pocl", Some(&device("pocl")))
}

fn outcome(kind: OutcomeKind) -> Outcome {
    Outcome { log: "one\nerror: two\n".into(), ..Outcome::new(kind, Some(Stage::Build), "said") }
}

/// The verdict on the last of these attempts, with `!` where it is unexpected.
fn verdict(keys: &[&str], attempts: &[OutcomeKind]) -> String {
    let (last, earlier) = attempts.split_last().unwrap();
    let attempt = |kind: &_| Attempt { outcome: outcome(*kind), seconds: 0.0, batched: false };
    let earlier: Vec<_> = earlier.iter().map(attempt).collect();
    let judged = rules(keys).judge("s::a[n=1]", &outcome(*last), &earlier, false);
    format!("{}{}", judged.verdict, if judged.unexpected { "!" } else { "" })
}

#[test]
fn outcomes_and_rules_give_verdicts() {
    let table: &[(&[&str], &[OutcomeKind], &str)] = &[
        (&[], &[Pass], "pass"),
        (&[], &[Fail], "fail!"),
        (&[], &[BuildError], "build-error!"),
        (&[], &[Timeout], "timeout!"),
        (&[], &[Blocked], "blocked"),
        (&[], &[Fail, Pass], "flaky!"),
        (&[], &[Crash, Skip], "flaky!"),
        (&["xfail: fail"], &[Fail], "xfail"),
        (&["xfail: fail"], &[Crash], "crash!"),
        (&["xfail: fail"], &[Crash, Fail], "flaky!"),
        (&["xfail: fail"], &[Fail, Pass], "flaky!"),
        (&["xfail: fail"], &[Pass], "xpass!"),
        (&["xfail: fail"], &[Skip], "skip"),
        (&["xfail: fail"], &[Blocked], "blocked"),
        (&["xfail: fail, strict: false"], &[Pass], "xpass"),
        (&["xfail: [fail, crash]"], &[Crash], "xfail"),
        (&["xfail: crash", "xfail: fail"], &[Crash], "xfail"),
        (&["xfail: fail, log: '^error: t.o$'"], &[Fail], "xfail"),
        (&["xfail: fail, log: said"], &[Fail], "xfail"),
        (&["xfail: fail, log: three"], &[Fail], "fail!"),
        (&["xfail: fail, stage: [load, build]"], &[Fail], "xfail"),
        (&["xfail: fail, stage: check"], &[Fail], "fail!"),
        (&["xfail: fail", "pass: true"], &[Pass], "pass"),
        (&["xfail: fail", "pass: true"], &[Fail], "fail!"),
        (&["pass: true", "xfail: fail"], &[Fail], "xfail"),
        (&["flaky: true"], &[Pass], "pass"),
        (&["flaky: true"], &[Crash, Pass], "flaky"),
        (&["flaky: true"], &[Fail, Fail, Fail], "fail!"),
        (&["flaky: fail"], &[Fail, Crash, Pass], "flaky!"),
        (&["skip: true"], &[Fail], "fail!"),
    ];
    for (keys, attempts, expected) in table {
        assert_eq!(verdict(keys, attempts), *expected, "{keys:?} {attempts:?}");
    }
}

#[test]
fn batches_upstream_and_the_flag_excuse_what_they_should() {
    let judge = |keys, outcome, earlier| rules(keys).judge("s::a[n=1]", &outcome, earlier, true);
    let batched = [Attempt { outcome: outcome(Crash), seconds: 0.0, batched: true }];
    assert_eq!(judge(&[], outcome(Pass), &batched).verdict, Verdict::Pass);
    assert!(!judge(&["xfail: fail"], outcome(Pass), &[]).unexpected);
    let upstream = |kind| Outcome { upstream_xfail: Some("known".into()), ..outcome(kind) };
    assert_eq!(judge(&[], upstream(Fail), &[]).verdict, Verdict::Xfail);
    assert!(judge(&[], upstream(Crash), &[]).unexpected);
}

#[test]
fn skips_and_retries_are_for_the_named_cases_alone() {
    assert_eq!(rules(&["skip: true"]).skip("s::a[n=1]").unwrap().origin.line, 3);
    assert_eq!(rules(&["skip: true"]).skip("s::an"), None);
    assert_eq!(rules(&["flaky: true"]).retries("s::a[n=1]"), 2);
    assert_eq!(rules(&["flaky: true, retries: 5"]).retries("s::a[n=1]"), 5);
    assert_eq!(rules(&["flaky: true"]).retries("s::a[n=10]"), 0);
}

fn applies(when: &str, machine: &Machine, device: Option<&Device>) -> bool {
    let rules = load(&format!("- {{cases: '*', skip: true, reason: r, when: {when}}}")).unwrap();
    rules.on(machine, "pocl", device).skip("health::load").is_some()
}

#[test]
fn each_condition_can_hold_and_fail() {
    for (key, holds, fails) in [
        ("icd", "[rusticl, PoCL]", "poc"),
        ("icd", "['!a', '!b']", "['!a', '!pocl']"),
        ("variant", "none", "penryn"),
        ("platform", "portable", "rusticl"),
        ("device", "pthread*zen", "llvmpipe"),
        ("type", "CPU", "gpu"),
        ("driver", "3.1", "3.10"),
        ("architecture", "amd64", "[arm64, i686]"),
        ("distribution", "debian", "ubuntu"),
        ("release", "12", "1"),
        ("release", "'>= 11, < 13'", "'> 12'"),
        ("release", "bookworm", "sid"),
        ("cpu", "epyc", "xeon"),
        ("cpu-flag", "[avx, '!avx512f']", "'!avx'"),
    ] {
        let on = |value| applies(&format!("{{{key}: {value}}}"), &machine(), Some(&device("pocl")));
        assert!(on(holds) && !on(fails), "{key}: {holds}, {fails}");
    }
    assert!(applies("[{icd: other}, {icd: pocl}]", &machine(), None));
    assert!(!applies("{icd: pocl, driver: '!1'}", &machine(), None));
    let sid = Machine { release: String::new(), codename: "forky".into(), ..machine() };
    assert!(applies("{release: sid}", &sid, None) && applies("{release: '>= 13'}", &sid, None));
}

#[test]
fn ranges_read_real_driver_versions() {
    for (driver, holds, fails) in [
        ("3.1+debian", "3.1+debian", "3.1+other"),
        ("3.1+debian", "'<= 3.1.0'", "'!= 3.1'"),
        ("22.3.6", "'<= 22.3'", "'> 22.3'"),
        ("22.3.6", "'>=22.3 <23'", "'< 22.3.6'"),
        ("22.3.6", "22.*", "2"),
        ("1.10", "1.10", "1.1"),
        ("1.9", "'< 1.10'", "'>= 1.10'"),
        ("2024.18.7.0.11_160000", "2024.18.7.0.11_160000", "'< 2024.18'"),
        ("Oclgrind 21.10", "'> 21.9'", "22"),
        ("3614.0 (HSA1.1,LC)", "3614", "1.1"),
        ("unknown", "'!1'", "'>= 0'"),
    ] {
        let mut device = device("pocl");
        device.info.driver_version = driver.into();
        let on = |range| applies(&format!("{{driver: {range}}}"), &machine(), Some(&device));
        assert!(on(holds) && !on(fails), "{driver}: {holds}, {fails}");
    }
}

#[test]
fn a_bad_rule_names_its_line_and_cause() {
    for (keys, expected) in [
        ("when: {drivr: 1}", "line 6: unknown key `drivr`; did you mean `driver`?"),
        ("when: {driver: '=> 1'}", "line 6: `=> 1` is not a version range"),
        ("when: {driver: '1, 2'}", "line 6: `1, 2` matches no version"),
        ("when: {type: cpus}", "line 6: unknown value `cpus`; did you mean `cpu`?"),
        ("when: {architecture: amd46}", "line 6: unknown architecture `amd46`; did you mean"),
        ("when: {icd: []}", "line 6: the list is empty"),
        ("when: {icd: }", "line 6: "),
        ("log: '('", "line 6: `log` is not a valid regular expression: unclosed group"),
        ("bug: Debian #1234", "line 6: YAML reads `#1234` as a comment"),
        ("bug: #1234", "line 6: YAML reads `#1234` as a comment"),
        ("fixed: '2'", "line 6: the rule has `fixed` but no `seen`"),
        ("seen: '< 2'", "line 6: `< 2` is not one version"),
        ("seen: []", "line 6: the list of `seen` is empty"),
        ("step: []", "line 6: the list of `step` is empty"),
        ("at-most: {}", "line 6: `at-most` is empty"),
        ("at-most: {fraction: 5}", "line 6: `fraction` is not from 0 to 1"),
        ("at-most: {ulp: -1}", "line 6: a bound is negative"),
        ("got: [1, 2, 3, 4, 5]", "line 6: `got` has no value, or too many; give from 1 to 4"),
        ("skip: true", "line 3: `xfail` and `skip` cannot share one rule"),
        ("retries: 1", "line 6: `retries` means nothing in a `xfail` rule"),
    ] {
        let error = load(&format!("- cases: a\n  reason: r\n  xfail: fail\n  {keys}")).unwrap_err();
        assert!(error.starts_with(expected), "{keys}: {error}");
    }
    for (rule, expected) in [
        ("cases: a, xfail: fail", "the key `reason` is missing"),
        ("cases: a, xfail: fail, reason: ' '", "the `reason` is empty"),
        ("cases: a, xfail: pass, reason: r", "unknown kind of failure `pass`"),
        ("cases: a, skip: false, reason: r", "the rule does not say what it does"),
        ("cases: [], skip: true, reason: r", "`cases` is empty"),
    ] {
        assert!(load(&format!("- {{{rule}}}")).unwrap_err().contains(expected), "{rule}");
    }
    assert!(load("- cases: a\n  skip: true\n  reason: 'Debian #1' # see #2").is_ok());
}

#[test]
fn a_glob_excuses_a_health_check_without_expecting_each_to_fail() {
    let judge = |cases: &str, kind| {
        let rules = load(&format!("- {{cases: '{cases}', xfail: fail, reason: r}}")).unwrap();
        rules.on(&machine(), "pocl", None).judge("health::load", &outcome(kind), &[], false).verdict
    };
    assert_eq!(judge("health::*", Fail), Verdict::Xfail);
    assert_eq!(judge("health::*", Pass), Verdict::Pass);
    assert_eq!(judge("health::load", Pass), Verdict::Xpass);
}

#[test]
fn unused_rules_leave_out_shipped_ones_for_other_suites() {
    let text = ["s::a", "s::gone", "other::a", "health::*"]
        .map(|cases| format!("- {{cases: '{cases}', skip: true, reason: r}}\n"))
        .concat();
    let unused = |source| -> Vec<String> {
        let rules = parse(&text, source).unwrap().on(&machine(), "pocl", None);
        rules.unused(["s::a"]).into_iter().flat_map(|rule| rule.cases).collect()
    };
    assert_eq!(unused(Source::Disk("r".into())), ["s::gone", "other::a"]);
    assert_eq!(unused(Source::Shipped("r".into())), ["s::gone"]);
}

#[test]
fn the_schema_lists_keys_and_kinds() {
    let schema = serde_json::to_string(&schemars::schema_for!(RulesFile)).unwrap();
    assert!(schema.contains("\"cpu-flag\"") && schema.contains("\"build-error\""));
}
