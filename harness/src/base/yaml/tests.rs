use super::*;
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sample {
    version: String,
    length: u64,
    names: OneOrMany<Spanned<String>>,
    steps: Vec<Spanned<Step>>,
    inner: Option<ShortOr<Box<Sample>>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Step {
    Launch { launch: String, size: u32 },
    Check { check: String },
}

fn error(text: &str) -> String {
    from_str::<Sample>(text).unwrap_err().to_string()
}

#[test]
fn scalars_keep_their_spelling() {
    let sample: Sample = from_str("version: 1.10\nlength: 1e6\nnames: [true, NULL]").unwrap();
    assert_eq!(sample.version, "1.10");
    assert_eq!(sample.length, 1_000_000);
    assert_eq!([&sample.names[0].value, &sample.names[1].value], ["true", "NULL"]);
}

#[test]
fn a_step_is_named_by_any_of_its_keys_and_knows_its_line() {
    let sample: Sample = from_str("steps:\n - check: z\n\n - {size: 3, launch: k}").unwrap();
    assert_eq!(sample.steps[1].value, Step::Launch { launch: "k".into(), size: 3 });
    assert_eq!([sample.steps[0].line, sample.steps[1].line], [2, 4]);
    let json = serde_json::to_string(&sample).unwrap();
    assert_eq!(serde_json::from_str::<Sample>(&json).unwrap(), sample);
}

#[test]
fn merge_keys_yield_to_written_ones() {
    let node = parse("a: &a {x: 1, y: 2}\nb: &b {x: 5, z: 6}\nc: {y: 3, <<: [*a, *b]}").unwrap();
    let value = |key| node.get("c").unwrap().get(key).unwrap().as_text().unwrap();
    assert_eq!([value("x"), value("y"), value("z")], ["1", "3", "6"]);
}

#[test]
fn errors_name_line_and_cause() {
    for (text, expected) in [
        ("version: a\nlenght: 1", "line 2: unknown key `lenght`; did you mean `length`?"),
        ("\ninner:\n  length: x", "line 3: expected a whole number, found `x`"),
        ("length: 1.5", "line 1: expected a whole number, found `1.5`"),
        (
            "length: 1\n\nlength: 2",
            "line 3: duplicate key `length`; the first is on line 1, so remove or rename one",
        ),
        ("steps:\n - lanch: k", "line 2: unknown step `lanch`; did you mean `launch`?"),
        ("steps:\n - launch: k", "line 2: the key `size` is missing; add it"),
        ("steps:\n - launch: k\n   check: z", "line 3: `launch` and `check` cannot share one step"),
        ("inner:\n\tlength: 1", "line 2: this line is indented with a tab; YAML needs spaces"),
        ("", "line 1: the file is empty"),
        ("# nothing\n", "line 1: the file is empty"),
    ] {
        assert_eq!(error(text), expected);
    }
}

#[test]
fn what_pasting_leaves_behind_is_named() {
    let fence = "this line is a Markdown code fence";
    let colon = "a colon on this line has a no-break space after it";
    for (text, line, cause) in [
        ("```yaml\nlength: 1\n```\n", 1, fence),
        ("~~~\nlength: 1\n~~~\n", 1, fence),
        ("Try this\n\n```\nlength: 1\n```\n", 3, fence),
        ("length: 1\n```\n", 2, fence),
        ("  ```yaml\n  length: 1\n", 1, fence),
        ("version:_a\nlength: 1\n", 1, colon),
        ("length: 1\nversion:_a\nnames: b\n", 2, colon),
        ("length: 1\nversion:_a\n", 2, colon),
        ("steps:\n  - launch: k\n__  size: 1\n  - check: z\n", 3, "indented with no-break spaces"),
        ("inner:\n__length: 1\n", 2, "which holds a no-break space"),
        ("steps:\n  - check:_z\n", 2, "which holds a no-break space"),
        ("inner: {length:_1}\n", 1, "which holds a no-break space"),
        ("length:_1\n", 1, "which holds a no-break space"),
    ] {
        let error = error(&text.replace('_', "\u{a0}"));
        assert!(error.starts_with(&format!("line {line}: ")), "{text}{error}");
        assert!(error.contains(cause), "{text}{error}");
    }
}

#[test]
fn a_text_may_hold_fences_and_no_break_spaces() {
    let text = "version: |\n  ```\n  \u{a0}a:\u{a0}b\n";
    assert_eq!(from_str::<Sample>(text).unwrap().version, "```\n\u{a0}a:\u{a0}b\n");
    assert!(error(&format!("{text}version: 2")).starts_with("line 4: duplicate key"));
}

#[test]
fn limits_refuse_deep_and_explosive_files() {
    assert!(error(&"[".repeat(1 << 20)).contains("nested too deeply"));
    assert!(error(&("[".repeat(100) + &"]".repeat(100))).contains("nested too deeply"));
    let mut bomb = String::from("a0: &a0 [x, x, x, x, x, x, x, x, x]\n");
    for level in 1..12 {
        let items = vec![format!("*a{}", level - 1); 9].join(", ");
        bomb += &format!("a{level}: &a{level} [{items}]\n");
    }
    assert!(error(&bomb).contains("beyond the limit"));
    let keys = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "{*a : 1}, ".repeat(300));
    assert!(error(&keys).contains("beyond the limit"));
}

#[test]
fn text_is_read_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{feff}a: é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(decode(&utf16).unwrap(), "a: é\n");
    assert_eq!(decode("\u{feff}a: é\r\n".as_bytes()).unwrap(), "a: é\n");
    assert_eq!(decode(b"a: 1\nb: \xe9\n").unwrap_err().line, 2);
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(2000))]

    #[test]
    fn no_text_panics(pieces in prop::collection::vec(prop::sample::select(vec![
        "names", "inner", "steps", "check", ": ", "- ", "\n", "  ", "\t", "[", "]", "{", "}", ",",
        "&a ", "*a", "<<", "!t ", "!!int ", "? ", "|", "'", "\"", "#", "~", "1", "---", "é", "\r",
    ]), 0..24)) {
        if let Err(error) = from_str::<Sample>(&pieces.concat()) {
            prop_assert!(error.line > 0 && !error.message.is_empty());
        }
    }
}
