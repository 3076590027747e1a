//! Writes a trace as a case of an ordinary suite.

mod declarations;
mod steps;
mod values;

use super::compare::Tolerance;
use super::trace::Trace;
use indexmap::IndexMap;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Names and contents.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A place at which a replay shows what memory holds: the action, and the memory.
pub type Sight = (usize, usize);
pub type Sights = BTreeMap<Sight, Vec<u8>>;

pub struct Case {
    /// Its keys, less the name, a line each.
    pub lines: Vec<String>,
    pub files: Files,
    /// Where its steps read, in their order.
    pub sights: Vec<Sight>,
    /// The action of each step.
    pub actions: Vec<usize>,
}

struct Writer<'a> {
    trace: &'a Trace<'a>,
    expected: &'a Sights,
    tolerance: Tolerance,
    /// Sets the files of one process apart from another's.
    prefix: &'a str,
    case: Case,
    steps: Vec<String>,
    /// The actions whose events are waited for.
    awaited: BTreeSet<usize>,
    /// Only what a step uses is declared.
    queues: BTreeSet<usize>,
    samplers: BTreeSet<usize>,
    memories: BTreeSet<usize>,
    structs: IndexMap<String, String>,
    host_memory: Vec<String>,
    /// The files that hold some bytes.
    stored: HashMap<&'a [u8], String>,
}

/// A check follows each read that has `expected` values.
pub fn case(trace: &Trace, expected: &Sights, tolerance: Tolerance, prefix: &str) -> Case {
    let (lines, files, sights, actions) = Default::default();
    let (steps, queues, samplers, memories, structs, host_memory, stored) = Default::default();
    let mut writer = Writer {
        trace,
        expected,
        tolerance,
        prefix,
        case: Case { lines, files, sights, actions },
        steps,
        awaited: trace.actions.iter().flat_map(|action| &action.after).copied().collect(),
        queues,
        samplers,
        memories,
        structs,
        host_memory,
        stored,
    };
    (0..trace.actions.len()).for_each(|place| writer.action(place));
    writer.declare();
    writer.case
}

/// A suite file, of cases by name.
pub fn suite<'c>(cases: impl IntoIterator<Item = (&'c str, &'c [String])>) -> String {
    let mut text = "version: 1\nsuite: capture\n\
        description: A program's OpenCL work, as clvet capture recorded it. It holds the program's data.\n\
        cases:\n"
        .to_owned();
    for (name, lines) in cases {
        text += &format!("  - name: {name}\n");
        text.extend(lines.iter().map(|line| format!("    {line}\n")));
    }
    text
}

/// A string of YAML, whatever it holds.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.into(),
        _ => format!("\\U{:08x}", u32::from(c)),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

fn flow(keys: &[String]) -> String {
    format!("{{{}}}", keys.join(", "))
}

/// One item as itself, and several as a list.
fn one_or_many<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    match &Vec::from_iter(items.into_iter().map(|item| item.to_string()))[..] {
        [one] => one.clone(),
        all => format!("[{}]", all.join(", ")),
    }
}

fn queue_name(queue: usize) -> String {
    match queue {
        0 => "main".into(),
        _ => format!("queue_{}", queue + 1),
    }
}

fn program_name(program: usize) -> String {
    format!("p{}", program + 1)
}
