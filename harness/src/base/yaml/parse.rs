//! Text to nodes.
//!
//! serde_yaml tells either what a value is or how it was spelt, never both, and gives no
//! positions. So one pass learns the document's shape, and a second asks for each scalar as a
//! string. Those are mostly borrowed from the input, which tells where they stand.

use super::node::Entry;
use super::{pasted, Error, Node, Spanned, Value};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

pub const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_DEPTH: usize = 64;
/// Counted after aliases are expanded, so that a few lines cannot fill the memory.
const MAX_NODES: usize = 2_000_000;
const MAX_EXPANDED_BYTES: usize = 256 << 20;

/// Reads text as editors save it: UTF-8 or UTF-16, with a BOM or CRLF or neither.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
        String::from_utf16(&units)
            .map_err(|_| Error::at(1, "the file is not valid UTF-16; save it as UTF-8"))
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => std::str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
            let line = bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            Error::at(line as u32 + 1, "this line is not valid UTF-8; save the file as UTF-8")
        })?,
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn parse(text: &str) -> Result<Node, Error> {
    let text = text.trim_start_matches('\u{feff}');
    read(text).map_err(|error| pasted::explain(text, error, read))
}

fn read(text: &str) -> Result<Node, Error> {
    refuse_deep_brackets(text)?;
    let reader = Reader {
        text,
        newlines: text.match_indices('\n').map(|(offset, _)| offset).collect(),
        shapes: RefCell::default(),
        bytes: Cell::new(0),
        next_shape: Cell::new(0),
        last_line: Cell::new(1),
        fault: RefCell::default(),
    };
    let document = || serde_yaml::Deserializer::from_str(text);
    let explain = |error| reader.fault.take().unwrap_or_else(|| syntax_error(text, &error));
    ShapePass { reader: &reader, depth: 0 }.deserialize(document()).map_err(explain)?;
    if matches!(reader.shapes.borrow()[..], [Shape::Null]) {
        return Err(Error::at(1, "the file is empty"));
    }
    // The first pass sees neither keys nor how numbers are spelt, so the second counts anew.
    reader.bytes.set(0);
    NodePass(&reader).deserialize(document()).map_err(explain)
}

/// The YAML scanner takes quadratic time over open brackets, before any depth limit applies.
fn refuse_deep_brackets(text: &str) -> Result<(), Error> {
    // Far above MAX_DEPTH, since brackets in strings and comments count here too.
    const MAX_OPEN: usize = 2000;
    let (mut open, mut line) = (0_usize, 1);
    for byte in text.bytes() {
        match byte {
            b'[' | b'{' if open == MAX_OPEN => return Err(Error::at(line, too_deep())),
            b'[' | b'{' => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            b'\n' => line += 1,
            _ => {}
        }
    }
    Ok(())
}

fn too_deep() -> String {
    format!("values are nested too deeply, beyond the limit of {MAX_DEPTH} levels; flatten them")
}

fn too_large() -> String {
    let mebibytes = MAX_EXPANDED_BYTES >> 20;
    format!("the file expands beyond the limit of {MAX_NODES} values or {mebibytes} MiB; use fewer aliases, or split it")
}

fn syntax_error(text: &str, error: &serde_yaml::Error) -> Error {
    let line = error.location().map_or(1, |location| location.line());
    let source = text.lines().nth(line - 1).unwrap_or_default();
    let indent = &source[..source.len() - source.trim_start().len()];
    let message = error.to_string();
    let message = if indent.contains('\t') {
        "this line is indented with a tab; YAML needs spaces".into()
    } else if message.contains("more than one document") {
        "the file holds more than one YAML document; give each a file of its own".into()
    } else if message.contains("repetition limit") {
        "aliases expand beyond the limit; use fewer of them".into()
    } else {
        message
    };
    Error::at(line as u32, message)
}

#[derive(Clone, Copy)]
enum Shape {
    Null,
    Scalar,
    List(usize),
    Map,
}

struct Reader<'t> {
    text: &'t str,
    newlines: Vec<usize>,
    /// Of every value, in document order.
    shapes: RefCell<Vec<Shape>>,
    bytes: Cell<usize>,
    next_shape: Cell<usize>,
    /// Stands in for the line of a scalar that is not borrowed.
    last_line: Cell<u32>,
    /// An error with a better line than serde_yaml would give it.
    fault: RefCell<Option<Error>>,
}

impl Reader<'_> {
    fn fail<E: de::Error>(&self, error: Error) -> E {
        self.fault.replace(Some(error));
        E::custom("")
    }

    fn count_text<E: de::Error>(&self, text: &str) -> Result<(), E> {
        self.bytes.set(self.bytes.get() + text.len());
        match self.bytes.get() > MAX_EXPANDED_BYTES {
            true => Err(E::custom(too_large())),
            false => Ok(()),
        }
    }

    fn note_position(&self, borrowed: &str) {
        let offset = (borrowed.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize);
        if !borrowed.is_empty() && offset < self.text.len() {
            self.last_line.set(self.newlines.partition_point(|&at| at < offset) as u32 + 1);
        }
    }
}

#[derive(Clone, Copy)]
struct ShapePass<'r> {
    reader: &'r Reader<'r>,
    depth: usize,
}

impl ShapePass<'_> {
    fn push<E: de::Error>(self, shape: Shape) -> Result<usize, E> {
        let mut shapes = self.reader.shapes.borrow_mut();
        if self.depth > MAX_DEPTH {
            return Err(E::custom(too_deep()));
        }
        if shapes.len() == MAX_NODES {
            return Err(E::custom(too_large()));
        }
        shapes.push(shape);
        Ok(shapes.len() - 1)
    }

    fn inner(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for ShapePass<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_as {
    ($shape:ident: $($method:ident($($type:ty)?)),*) => {$(
        fn $method<E: de::Error>(self $(, _: $type)?) -> Result<(), E> {
            self.push(Shape::$shape).map(drop)
        }
    )*};
}

impl<'de> Visitor<'de> for ShapePass<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value without a `!` tag (quote text that starts with `!`)")
    }

    visit_as!(Null: visit_unit(), visit_none());
    visit_as!(Scalar: visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));
    visit_as!(Scalar: visit_i128(i128), visit_u128(u128));

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.reader.count_text(text)?;
        self.push(Shape::Scalar).map(drop)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let index = self.push(Shape::List(0))?;
        let mut length = 0;
        while items.next_element_seed(self.inner())?.is_some() {
            length += 1;
        }
        self.reader.shapes.borrow_mut()[index] = Shape::List(length);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.push(Shape::Map)?;
        while entries.next_key::<IgnoredAny>()?.is_some() {
            entries.next_value_seed(self.inner())?;
        }
        Ok(())
    }
}

/// Reads a scalar as it was spelt.
struct Spelling<'r>(&'r Reader<'r>);

impl<'de> DeserializeSeed<'de> for Spelling<'_> {
    type Value = Spanned<Arc<str>>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for Spelling<'_> {
    type Value = Spanned<Arc<str>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a plain key (quote text that starts with `{` or `[`)")
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Self::Value, E> {
        self.0.note_position(text);
        self.visit_str(text)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        self.0.count_text(text)?;
        Ok(Spanned::new(self.0.last_line.get(), text.into()))
    }
}

#[derive(Clone, Copy)]
struct NodePass<'r>(&'r Reader<'r>);

impl<'de> DeserializeSeed<'de> for NodePass<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        let index = self.0.next_shape.replace(self.0.next_shape.get() + 1);
        let shape = self.0.shapes.borrow()[index];
        let scalar = |deserializer, value: fn(Arc<str>) -> Value| {
            let text = Spelling(self.0).deserialize(deserializer)?;
            Ok(Node { line: text.line, value: value(text.value) })
        };
        match shape {
            Shape::Null => scalar(deserializer, Value::Null),
            Shape::Scalar => scalar(deserializer, Value::Text),
            Shape::List(length) => deserializer.deserialize_seq(Container(self, length)),
            Shape::Map => deserializer.deserialize_map(Container(self, 0)),
        }
    }
}

/// A mapping, or a list of this length.
struct Container<'r>(NodePass<'r>, usize);

impl<'de> Visitor<'de> for Container<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or a mapping")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        let mut nodes: Vec<Node> = Vec::with_capacity(self.1);
        while let Some(node) = items.next_element_seed(self.0)? {
            nodes.push(node);
        }
        let line = nodes.first().map_or(self.0 .0.last_line.get(), |node| node.line);
        Ok(Node { line, value: Value::List(nodes) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let reader = self.0 .0;
        let mut entries = Vec::new();
        let mut lines = HashMap::new();
        while let Some(key) = access.next_key_seed(Spelling(reader))? {
            if let Some(first) = lines.insert(key.value.clone(), key.line) {
                let message = format!(
                    "duplicate key `{}`; the first is on line {first}, so remove or rename one",
                    key.value
                );
                return Err(reader.fail(Error::at(key.line, message)));
            }
            entries.push((key, access.next_value_seed(self.0)?));
        }
        let line = entries.first().map_or(reader.last_line.get(), |(key, _)| key.line);
        if let Some(position) = entries.iter().position(|(key, _)| &*key.value == "<<") {
            let (key, merged) = entries.remove(position);
            let mut inherited =
                merged_entries(merged).map_err(|e| reader.fail(e.or_at(key.line)))?;
            inherited.retain(|(key, _)| lines.insert(key.value.clone(), key.line).is_none());
            entries.splice(position..position, inherited);
        }
        Ok(Node { line, value: Value::Map(entries) })
    }
}

fn merged_entries(merged: Node) -> Result<Vec<Entry>, Error> {
    match merged.value {
        Value::Map(entries) => Ok(entries),
        Value::List(maps) => {
            Ok(maps.into_iter().map(merged_entries).collect::<Result<Vec<_>, _>>()?.concat())
        }
        _ => Err(Error::new(
            "`<<` cannot merge this value; give it a mapping, or a list of mappings",
        )),
    }
}
