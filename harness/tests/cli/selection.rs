//! Filters, tags, shards and the shipped suites' lists.

use crate::support::*;

const SUITE: &str = "version: 1
suite: t
defaults: {command: ['true']}
cases:
  - {name: sum, tags: quick}
  - {name: sum_all, matrix: {n: [1, 10]}, tags: [{name: quick, only: {n: 1}}]}
";

fn listed(sandbox: &Sandbox, more: &[&str]) -> String {
    sandbox
        .clvet(&[&["list", "--suite", "."], more].concat())
        .exits(0)
        .stdout
        .trim()
        .replace('\n', " ")
}

#[test]
fn a_filter_is_an_id_a_part_or_a_glob() {
    let sandbox = Sandbox::with_suite(SUITE);
    for (arguments, expected) in [
        (&["t::sum"][..], "t::sum"),
        (&["t::sum_all[n=1]"], "t::sum_all[n=1]"),
        (&["n=1"], "t::sum_all[n=1] t::sum_all[n=10]"),
        (&["*[n=?]"], "t::sum_all[n=1]"),
        (&["all*10"], "t::sum_all[n=10]"),
        (&["n=10", "t::sum"], "t::sum t::sum_all[n=10]"),
        (&["--tag", "quick"], "t::sum t::sum_all[n=1]"),
        (&["--tag", "quick", "all"], "t::sum_all[n=1]"),
    ] {
        assert_eq!(listed(&sandbox, arguments), expected, "{arguments:?}");
    }
}

#[test]
fn what_selects_nothing_is_bad_usage() {
    let sandbox = Sandbox::with_suite(SUITE);
    sandbox.run_on("pocl", &["t::sum", "product"]).refuses("no case matches `product`");
    sandbox.run_on("pocl", &["--tag", "quikc"]).refuses("did you mean `quick`?");
    sandbox.run_on("pocl", &["--set", "x=1"]).refuses("unknown parameter `x`");
    sandbox.run_on("pocl", &["--shard", "3/2"]).refuses("K from 1 to N");
    sandbox.run_on("pocl", &["--jobs", "0"]).refuses("--jobs");
    sandbox.run_on("pocl", &["--timeout", "nan"]).refuses("above 0");
    assert!(!sandbox.path("clvet-out").exists());
}

#[test]
fn a_suite_on_request_runs_only_when_asked_for() {
    let sandbox = Sandbox::with_suite(SUITE);
    let extra = "version: 1\nsuite: extra/sum\non-request: true\ntags: slow\ncases: [{name: a, command: ['true']}]";
    sandbox.write("extra.yaml", extra);
    assert!(
        !listed(&sandbox, &[]).contains("extra") && !listed(&sandbox, &["sum"]).contains("extra")
    );
    assert_eq!(listed(&sandbox, &["--tag", "slow"]), "extra/sum::a");
    assert_eq!(listed(&sandbox, &["extra/"]), "extra/sum::a");
}

#[test]
fn shards_hold_each_shipped_case_once() {
    let sandbox = Sandbox::new();
    let sorted = |text: String| {
        let mut ids: Vec<String> = text.lines().map(String::from).collect();
        ids.sort();
        ids
    };
    let shards = ["1/3", "2/3", "3/3"]
        .map(|shard| sandbox.clvet(&["list", "--shard", shard]).exits(0).stdout);
    assert!(shards.iter().all(|shard| !shard.is_empty()));
    assert_eq!(sorted(shards.concat()), sorted(sandbox.clvet(&["list"]).exits(0).stdout));
}
