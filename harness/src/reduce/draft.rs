//! What a case does, as a tree of the keys that a suite has. Every leaf is text.
//!
//! An edit need not keep it valid: [`Draft::script`] tells, and needs no device.

use crate::base::yaml::{self, Node, Spanned};
use crate::base::{Error, Result};
use crate::script::{from_json, Script};
use serde_json::Value;
use std::sync::Arc;

pub type Mapping = serde_json::Map<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub keys: Mapping,
    /// The hexadecimal contents of buffers. A draft is copied for every edit, and a recording may
    /// have hundreds of megabytes, so a buffer's `hex` is only `INDEX:LENGTH` of one of these.
    bulk: Arc<Vec<String>>,
}

impl Draft {
    /// That of a prepared script, without the keys that have their default.
    pub fn of(script: &Script) -> Result<Self> {
        let keys = every_key(script);
        let keys = keys.ok_or_else(|| Error::Harness("the case cannot be written out".into()))?;
        let (mut draft, mut bulk) = (Self { keys, bulk: Arc::default() }, Vec::new());
        draft.each_declared("buffers", |_, buffer| {
            if let Some(Value::String(digits)) = buffer.get_mut("hex") {
                digits.retain(|c| c.is_ascii_hexdigit());
                let reference = format!("{}:{}", bulk.len(), digits.len());
                bulk.push(std::mem::replace(digits, reference));
            }
        });
        Ok(Self { keys: without_defaults(draft.keys), bulk: bulk.into() })
    }

    /// That of a case which names no file, and has no `$`.
    pub fn of_case(case: &Node) -> Self {
        Self { keys: keys_of_case(case), bulk: Arc::default() }
    }

    /// None unless it is a valid case. A step's line is its number in [`Self::each_block`].
    pub fn script(&self) -> Option<Script> {
        let mut script = unprepared(&self.clone().with_bulk().keys)?;
        script.prepare(&|_| Err(std::io::ErrorKind::NotFound.into())).ok()?;
        Some(script)
    }

    /// Returns the `hex` that stands for these bytes.
    pub fn add_bulk(&mut self, bytes: &[u8]) -> String {
        Arc::make_mut(&mut self.bulk).push(hex::encode(bytes));
        format!("{}:{}", self.bulk.len() - 1, 2 * bytes.len())
    }

    /// With the digits themselves in each `hex`.
    pub fn with_bulk(mut self) -> Self {
        let bulk = self.bulk.clone();
        self.each_declared("buffers", |_, buffer| {
            if let Some((index, length)) = bulk_of(buffer) {
                buffer["hex"] = bulk[index][..length].into();
            }
        });
        self
    }

    /// Visits the case and then every step, each before those that it holds, numbered from 1.
    pub fn each_block(&mut self, mut visit: impl FnMut(u32, &mut Mapping)) {
        fn walk(block: &mut Mapping, last: &mut u32, visit: &mut dyn FnMut(u32, &mut Mapping)) {
            *last += 1;
            visit(*last, block);
            let steps = list(block, "steps").into_iter().flatten();
            steps.filter_map(Value::as_object_mut).for_each(|step| walk(step, last, visit));
        }
        walk(&mut self.keys, &mut 0, &mut visit);
    }

    /// Edits the step that has this line.
    pub fn at<T>(&mut self, line: u32, mut edit: impl FnMut(&mut Mapping) -> T) -> Option<T> {
        let mut result = None;
        self.each_block(|own, step| {
            if own == line {
                result = Some(edit(step));
            }
        });
        result
    }

    /// Visits each of the `programs` or `buffers`, in any block.
    pub fn each_declared(&mut self, kind: &str, mut visit: impl FnMut(&str, &mut Mapping)) {
        self.each_block(|_, block| {
            for (name, keys) in mapping(block, kind).into_iter().flatten() {
                keys.as_object_mut().into_iter().for_each(|keys| visit(name, keys));
            }
        });
    }

    /// Visits each source and header, with a name for it as a file.
    pub fn each_source(&mut self, mut visit: impl FnMut(&str, &mut Value)) {
        self.each_declared("programs", |name, program| {
            program.get_mut("source").into_iter().for_each(|it| visit(&format!("{name}.cl"), it));
            for key in HEADERS {
                mapping(program, key).into_iter().flatten().for_each(|(name, it)| visit(name, it));
            }
        });
    }

    /// How many steps it has, and how many lines of source that are not blank.
    pub fn extent(&self) -> (usize, usize) {
        let (mut steps, mut lines) = (0, 0);
        each_entry(&self.keys, &mut |key, value| match (key, value) {
            ("steps", Value::Array(list)) => steps += list.len(),
            ("source", Value::String(text)) => lines += filled_lines(text).count(),
            (_, Value::Object(files)) if HEADERS.contains(&key) => {
                lines += files.values().filter_map(Value::as_str).flat_map(filled_lines).count();
            }
            _ => {}
        });
        (steps, lines)
    }
}

/// The keys of a program that hold files by name.
pub const HEADERS: [&str; 2] = ["includes", "headers"];

pub fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty())
}

pub fn list<'m>(keys: &'m mut Mapping, key: &str) -> Option<&'m mut Vec<Value>> {
    keys.get_mut(key)?.as_array_mut()
}

pub fn mapping<'m>(keys: &'m mut Mapping, key: &str) -> Option<&'m mut Mapping> {
    keys.get_mut(key)?.as_object_mut()
}

pub fn text<'m>(keys: &'m Mapping, key: &str) -> Option<&'m str> {
    keys.get(key)?.as_str()
}

/// Visits every key and its value, at any depth.
pub fn each_entry<'m>(keys: &'m Mapping, visit: &mut dyn FnMut(&'m str, &'m Value)) {
    for (key, value) in keys {
        visit(key, value);
        items(value).iter().filter_map(Value::as_object).for_each(|it| each_entry(it, visit));
    }
}

pub fn each_mapping(keys: &mut Mapping, visit: &mut dyn FnMut(&mut Mapping)) {
    visit(keys);
    let inner = keys.values_mut().flat_map(items_mut).filter_map(Value::as_object_mut);
    inner.for_each(|keys| each_mapping(keys, visit));
}

/// Those of a list, or else the one value.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

pub fn items_mut(value: &mut Value) -> &mut [Value] {
    match value {
        Value::Array(items) => items,
        one => std::slice::from_mut(one),
    }
}

/// Which of a draft's bulk a buffer starts with, and how many digits of it.
pub fn bulk_of(buffer: &Mapping) -> Option<(usize, usize)> {
    let (index, length) = text(buffer, "hex")?.split_once(':')?;
    index.parse().ok().zip(length.parse().ok())
}

fn unprepared(keys: &Mapping) -> Option<Script> {
    yaml::from_node(&block_node(keys, &mut 0)).ok()
}

fn every_key(script: &Script) -> Option<Mapping> {
    let mut keys = keys_of_case(&from_json(serde_json::to_value(script).ok()?).ok()?);
    // The parts that it lists are in a prepared script already.
    keys.shift_remove("include");
    Some(keys)
}

fn keys_of_case(case: &Node) -> Mapping {
    let mut keys = mapping_of(case);
    keys.retain(|key, _| yaml::keys_of::<Script>().contains(&key.as_str()));
    keys
}

/// `false` is the default of most keys but not of all, so the reader of scripts decides.
fn without_defaults(whole: Mapping) -> Mapping {
    let (mut keys, mut tried) = (whole.clone(), Vec::new());
    while let Some((key, value)) = untried_blank(&keys, &tried) {
        let mut leaner = keys.clone();
        each_mapping(&mut leaner, &mut |keys| keys.retain(|own, its| *own != key || *its != value));
        if unprepared(&leaner).and_then(|script| every_key(&script)).as_ref() == Some(&whole) {
            keys = leaner;
        }
        tried.push((key, value));
    }
    keys
}

/// A key with a value that may be its default.
fn untried_blank(keys: &Mapping, tried: &[(String, Value)]) -> Option<(String, Value)> {
    let mut found = None;
    each_entry(keys, &mut |key, value| {
        let is_blank = match value {
            Value::Array(items) => items.is_empty(),
            Value::Object(keys) => keys.is_empty(),
            other => other == "false" || other == "0",
        };
        if is_blank && !tried.iter().any(|(known, its)| known == key && its == value) {
            found = Some((key.to_owned(), value.clone()));
        }
    });
    found
}

fn mapping_of(node: &Node) -> Mapping {
    node.entries().iter().map(|(key, node)| (key.value.to_string(), value_of(node))).collect()
}

fn value_of(node: &Node) -> Value {
    match &node.value {
        yaml::Value::List(items) => items.iter().map(value_of).collect(),
        yaml::Value::Map(_) => mapping_of(node).into(),
        _ => node.as_text().into(),
    }
}

/// `last` is the number of the block before this one.
fn block_node(block: &Mapping, last: &mut u32) -> Node {
    *last += 1;
    let line = *last;
    mapping_node(block, line, &mut |key, value| match (key, value) {
        ("steps", Value::Array(steps)) => {
            let steps = steps.iter().filter_map(Value::as_object);
            Node { line, value: yaml::Value::List(steps.map(|it| block_node(it, last)).collect()) }
        }
        _ => node_of(value, line),
    })
}

fn mapping_node(keys: &Mapping, line: u32, node: &mut dyn FnMut(&str, &Value) -> Node) -> Node {
    let entry = |(key, it): (&String, _)| (Spanned::new(line, key.as_str().into()), node(key, it));
    Node { line, value: yaml::Value::Map(keys.iter().map(entry).collect()) }
}

fn node_of(value: &Value, line: u32) -> Node {
    let value = match value {
        Value::String(text) => return Node::text(line, text),
        Value::Object(keys) => return mapping_node(keys, line, &mut |_, it| node_of(it, line)),
        Value::Array(items) => {
            yaml::Value::List(items.iter().map(|it| node_of(it, line)).collect())
        }
        _ => yaml::Value::Null("".into()),
    };
    Node { line, value }
}
