use super::*;
use proptest::prelude::*;

/// Loads these cases as a suite `t`, whose first case is on line 4.
fn load(cases: &str) -> Result<Vec<Case>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("version: 1\nsuite: t\ncases:\n{cases}")).unwrap();
    let catalog = Catalog::load(&[Source::Disk(file.path().into())], &BTreeMap::new());
    let checked = catalog.and_then(|catalog| {
        catalog.cases.iter().try_for_each(|case| case.body().map(drop))?;
        Ok(catalog.cases)
    });
    checked.map_err(|error| format!("{}: {}", error.line, error.message))
}

fn ids(cases: &str) -> Vec<String> {
    load(cases).unwrap().into_iter().map(|case| case.id.to_string()).collect()
}

#[test]
fn a_matrix_expands_in_order_less_its_exclusions() {
    let case = "- {name: a, command: [x], matrix: {T: [int, half], n: [1, 1e6, [2, 3]]}, exclude: [{T: half, n: [1, 2x3]}]}";
    assert_eq!(
        ids(case),
        ["t::a[T=int,n=1]", "t::a[T=int,n=1e6]", "t::a[T=int,n=2x3]", "t::a[T=half,n=1e6]"]
    );
}

#[test]
fn references_reach_fields_and_whole_lists() {
    let case = "- name: a
  command: [x]
  matrix: {f: [{name: sin, rows: [p, q]}], n: [1.10]}
  mirrors: ['$f.name', '${n}x$$n $n.cl', 'a$']
- {name: b, command: [x], matrix: {f: [{name: sin, rows: [p, q]}]}, mirrors: $f.rows}";
    let cases = load(case).unwrap();
    assert_eq!(cases[0].id, "t::a[f=sin,n=1.10]");
    assert_eq!(cases[0].mirrors, ["sin", "1.10x$n 1.10.cl", "a$"]);
    assert_eq!(cases[1].mirrors, ["p", "q"]);
}

#[test]
fn slips_are_named_with_their_line() {
    let wide = format!("[{}]", (0..100).map(|n| n.to_string()).collect::<Vec<_>>().join(","));
    let huge = format!("- {{name: a, matrix: {{a: {wide}, b: {wide}, c: {wide}}}}}");
    for (cases, expected) in [
        ("- name: a\n  stpes: []", "5: unknown key `stpes`; did you mean `steps`?"),
        ("- name: a\n```", "5: this line is a Markdown code fence"),
        ("- name:\u{a0}a\n  command: [x]", "4: a colon on this line has a no-break space"),
        (
            "- name: a\n\u{a0} command: [x]",
            "5: unknown key `\u{a0} command`, which holds a no-break",
        ),
        ("- command: [x]", "4: the key `name` is missing"),
        (
            "- name: a\n  matrix: {size: [1]}\n  command: [x, $szie]",
            "6: unknown axis or parameter `szie`; did you mean `size`?",
        ),
        ("- name: a\n  matrix: {n: [1]}\n  exclude:\n  - {m: 1}", "7: unknown axis `m`"),
        ("- name: a\n  matrix: {n: [1]}\n  exclude:\n  - {n: 22}", "7: unknown value of n `22`"),
        ("- name: a\n  matrix: {n: [1]}\n  exclude: [{n: 1}]", "4: `exclude` leaves no case"),
        ("- name: a\n  matrix: {n: []}", "5: the axis `n` has no values"),
        ("- name: a\n  matrix: {n: [1, 1]}", "5: duplicate value `1`"),
        ("- {name: a, command: [x]}\n- {name: a, command: [y]}", "5: duplicate case id `t::a`"),
        ("- {name: 'a::b'}", "4: a name cannot hold `::`"),
        ("- {name: \"a\\nb\"}", "4: the case's id is over 1000 bytes, or is not one line"),
        ("- {name: a, timeout: 0}", "4: the timeout 0 is out of range"),
        ("- {name: a, command: []}", "4: the command is empty"),
        (
            "- {name: a, command: [x], steps: []}",
            "4: a case with `command`, `pytest`, `ctest` or `gtest` has no `steps`",
        ),
        ("- {name: a, command: [x], results: tpa}", "4: unknown format `tpa`"),
        ("- {name: a, gtest: {program: x}, results: tap}", "4: only a `command` has `results`"),
        ("- {name: a, command: [x], gtest: {program: x}}", "4: the case has more than one of"),
        ("- {name: a, ctest: {directory: x, args: [-j, 2]}}", "4: `-j` does not choose tests"),
        ("- name: a\n  command: [x]\n  matrix: {f: {glob: x}}", "6: the glob `x` has no `*`"),
        (
            "- name: a\n  command: [x]\n  matrix: {f: {glob: /x/*.y}}",
            "6: no file matches `*.y` in /x/",
        ),
        ("", "3: the suite has no cases"),
        (&huge, "4: the matrix is over the limit"),
    ] {
        let error = load(cases).err().unwrap_or_default();
        assert!(error.starts_with(expected), "{cases}\n{error}");
    }
}

#[test]
fn references_cannot_fill_the_memory() {
    let (text, references) = ("x".repeat(1 << 20), "$f.text, ".repeat(300));
    let case =
        format!("- {{name: a, matrix: {{f: {{name: g, text: {text}}}}}, command: [{references}]}}");
    let expected = "4: with its `$` references written out, the case is over 256 MiB; make it smaller (at [f=g])";
    assert_eq!(load(&case).err().as_deref(), Some(expected));
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(200))]

    #[test]
    fn a_matrix_has_each_combination_once(sizes in prop::collection::vec(1..5_usize, 1..5)) {
        let axis = |(index, size): (usize, &usize)| format!("a{index}: {:?}", Vec::from_iter(0..*size));
        let axes: Vec<String> = sizes.iter().enumerate().map(axis).collect();
        let case = format!("- {{name: a, command: [x], mirrors: $a0, matrix: {{{}}}}}", axes.join(", "));
        let cases = load(&case).unwrap();
        prop_assert_eq!(cases.len(), sizes.iter().product::<usize>());
        for pair in cases.windows(2) {
            prop_assert!(pair[0].id < pair[1].id);
        }
        for case in cases {
            let start = format!("t::a[a0={}", case.mirrors[0]);
            prop_assert!(case.id.starts_with(&start));
        }
    }

    #[test]
    fn no_reference_panics(text in "[$ {}.nf1é]{0,12}") {
        let case = format!("- {{name: a, command: [x], matrix: {{n: [1], f: [{{name: g}}]}}, mirrors: ['{text}']}}");
        if let Err(error) = load(&case) {
            prop_assert!(error.starts_with("4: "), "{}", error);
        }
    }
}
