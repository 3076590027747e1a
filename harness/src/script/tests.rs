//! Small files that would exhaust the stack or the memory.

use super::Script;
use crate::base::yaml;

/// Every file that the script names holds `part`.
fn prepared(text: &str, part: &str) -> Result<Box<Script>, String> {
    let mut script: Box<Script> = yaml::from_str(text).unwrap();
    script.prepare(&|_| Ok(part.into())).map_err(|error| error.to_string())?;
    Ok(script)
}

#[test]
fn the_deepest_expressions_behind_the_most_names_are_evaluated() {
    let memory = |names: usize, (open, close): (&str, &str), times: usize| {
        let (open, close) = (open.repeat(times), close.repeat(times));
        let lets = (0..names).map(|n| format!("  a{}: '{open}a{n}{close}'\n", n + 1));
        let lets = lets.collect::<Vec<_>>().concat();
        let buffers = format!("buffers: {{x: {{type: int, len: a{names}}}}}");
        let script =
            prepared(&format!("let:\n  a0: 1\n{lets}{buffers}\nsteps: [finish: main]"), "");
        script.unwrap().memory()
    };
    let of_one_int = memory(0, ("", ""), 0);
    assert!(memory(1, ("1 + ", ""), 1) > of_one_int);
    for (nest, times) in
        [(("abs(", ")"), 60), (("--", ""), 30), (("(1 * ", ")"), 30), (("1 if 0 else ", ""), 60)]
    {
        assert_eq!(memory(95, nest, times), of_one_int, "{nest:?}");
    }
}

#[test]
fn structs_cannot_fill_the_memory() {
    let doubling = (0..20).map(|n| format!("s{}: {{a: s{n}, b: s{n}}}", n + 1)).collect();
    let arrays = (0..20).map(|n| format!("t{n}: {{a: 's0[1000000]'}}")).collect();
    for structs in [doubling, arrays].map(|structs: Vec<String>| structs.join(", ")) {
        let text = format!("structs: {{s0: {{a: char}}, {structs}}}\nsteps: [finish: main]");
        let expected =
            "line 1: with their fields written out, the structs are over 64 MiB; make them smaller";
        assert_eq!(prepared(&text, "").err().as_deref(), Some(expected));
    }
}

#[test]
fn blocks_nest_no_deeper_than_a_worker_can_read() {
    let nested = |name: &str, depth: usize, inner: &str| {
        let wrap = |inner, n| format!("steps: [{{each: {name}{n}, in: [1], {inner}}}]");
        (0..depth).fold(inner.to_owned(), wrap)
    };
    let innermost =
        "program: {source: k}, steps: [{launch: k, global: [1], args: [{type: int, value: 1}]}]";
    let outer = nested("i", 20, "include: [a.part]");
    let script = prepared(&outer, &nested("j", 8, innermost)).unwrap();
    // A job holds a script up to three levels down.
    let job = serde_json::to_string(&[[[script]]]).unwrap();
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&job).err().map(|error| error.to_string()),
        None
    );
    let error = prepared(&outer, &nested("j", 9, innermost)).err();
    assert_eq!(
        error.as_deref(),
        Some("line 1: in a.part:1: blocks are nested over 28 deep; flatten them")
    );
}
