//! Parts: files of declarations and steps that several cases `include`.
//!
//! A line of a part has the part's number in its top byte, so that whatever names a line can name
//! a part's, with no file name to carry along.

use super::syntax::{Part, Word};
use crate::base::yaml::{self, Error, Node, Value};

/// No file that can be read has more lines than fit in this many bits.
const LINE_BITS: u32 = 24;
const MAX_PARTS: usize = 255;

/// Reads a part, and adds its path to `parts` unless it is there.
pub fn read(path: &Word, bytes: &[u8], parts: &mut Vec<Word>) -> Result<Part, Error> {
    let index = parts.iter().position(|known| **known == **path).unwrap_or(parts.len());
    if index >= MAX_PARTS {
        return Err(
            path.error(format!("the case includes over {MAX_PARTS} files; join some of them"))
        );
    } else if index == parts.len() {
        parts.push(path.clone());
    }
    let base = (index as u32 + 1) << LINE_BITS;
    let parsed = yaml::decode(bytes).and_then(|text| yaml::parse(&text));
    let mut node = parsed.map_err(|error| Error { line: base | error.line.max(1), ..error })?;
    renumber(&mut node, base);
    yaml::from_node(&node)
}

fn renumber(node: &mut Node, base: u32) {
    node.line |= base;
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| renumber(item, base)),
        Value::Map(entries) => entries.iter_mut().for_each(|(key, value)| {
            key.line |= base;
            renumber(value, base);
        }),
        Value::Null(_) | Value::Text(_) => {}
    }
}

/// The part that a line is in, and the line there.
pub fn locate(line: u32, parts: &[Word]) -> Option<(&Word, u32)> {
    let part = parts.get(((line >> LINE_BITS) as usize).checked_sub(1)?)?;
    Some((part, line & ((1 << LINE_BITS) - 1)))
}

/// Moves an error in a part to the line of the suite that includes it.
pub fn in_suite(mut error: Error, parts: &[Word]) -> Error {
    while let Some((part, line)) = locate(error.line, parts) {
        error = part.error(format!("in {}:{line}: {}", **part, error.message));
    }
    error
}
