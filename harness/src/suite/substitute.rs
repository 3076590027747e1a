//! Puts the values of axes and parameters in the place of `$name`.

use crate::base::yaml::{self, Error, Node, Value};
use std::cell::Cell;

/// Below these keys `$` has meanings of its own, so a name that we do not know stays as written.
const FOREIGN_TEXT: [&str; 6] = ["source", "headers", "includes", "command", "output", "no-output"];
const MAX_TEXT_BYTES: usize = yaml::MAX_FILE_BYTES as usize;
/// Of all the values that references put into one case, so that a few lines cannot fill the memory.
const MAX_COPIED_BYTES: usize = 256 << 20;

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && leading_name(text) == text
}

fn leading_name(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    match text.starts_with(|c: char| c.is_ascii_digit()) {
        true => "",
        false => &text[..end],
    }
}

pub enum Unresolved<'a> {
    Invalid(Error),
    /// This parameter has no default, and was not set.
    Unset(&'a str),
}

fn bytes_in(node: &Node) -> usize {
    let inside = match &node.value {
        Value::Text(text) | Value::Null(text) => text.len(),
        Value::List(items) => items.iter().map(bytes_in).sum(),
        Value::Map(entries) => entries.iter().map(|(key, node)| key.len() + bytes_in(node)).sum(),
    };
    size_of::<Node>() + inside
}

pub struct Bindings<'a> {
    /// A parameter that is not set has no value.
    names: Vec<(&'a str, Option<&'a Node>)>,
    copied_bytes: Cell<usize>,
}

impl<'a> Bindings<'a> {
    pub fn new(names: Vec<(&'a str, Option<&'a Node>)>) -> Self {
        Self { names, copied_bytes: Cell::new(0) }
    }

    /// The entries of a mapping that have one of these keys, resolved.
    pub fn resolve(&self, map: &Node, keys: &[&str]) -> Result<Node, Unresolved<'a>> {
        self.map(map, Some(keys), false)
    }

    fn map(
        &self,
        map: &Node,
        keys: Option<&[&str]>,
        foreign: bool,
    ) -> Result<Node, Unresolved<'a>> {
        let wanted = |key: &str| keys.is_none_or(|keys| keys.contains(&key));
        let entries = map.entries().iter().filter(|(key, _)| wanted(key)).map(|(key, node)| {
            Ok((key.clone(), self.node(node, foreign || FOREIGN_TEXT.contains(&&*key.value))?))
        });
        Ok(Node { line: map.line, value: Value::Map(entries.collect::<Result<_, _>>()?) })
    }

    fn node(&self, node: &Node, foreign: bool) -> Result<Node, Unresolved<'a>> {
        match &node.value {
            Value::Text(text) if text.contains('$') => self.text(node.line, text, foreign),
            Value::List(items) => {
                let items = items.iter().map(|item| self.node(item, foreign));
                Ok(Node { line: node.line, value: Value::List(items.collect::<Result<_, _>>()?) })
            }
            Value::Map(_) => self.map(node, None, foreign),
            _ => Ok(node.clone()),
        }
    }

    fn text(&self, line: u32, text: &str, foreign: bool) -> Result<Node, Unresolved<'a>> {
        let invalid = |message: String| Unresolved::Invalid(Error::at(line, message));
        let (mut resolved, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            resolved.push_str(before);
            let Some((value, tail)) = self.reference(line, after, foreign)? else {
                resolved.push('$');
                rest = after.strip_prefix('$').filter(|_| !foreign).unwrap_or(after);
                continue;
            };
            self.copied_bytes.set(self.copied_bytes.get() + bytes_in(value));
            if self.copied_bytes.get() > MAX_COPIED_BYTES {
                let limit = MAX_COPIED_BYTES >> 20;
                return Err(invalid(format!(
                    "with its `$` references written out, the case is over {limit} MiB; make it smaller"
                )));
            }
            if tail.is_empty() && after.len() + 1 == text.len() {
                // A reference that stands alone may be a list or a mapping.
                return Ok(Node { line, value: value.value.clone() });
            }
            resolved.push_str(value.as_text().ok_or_else(|| {
                let reference = &after[..after.len() - tail.len()];
                invalid(format!(
                    "`${reference}` is {}, so it cannot be part of a text; make it the whole value",
                    value.describe()
                ))
            })?);
            if resolved.len() > MAX_TEXT_BYTES {
                return Err(invalid(format!(
                    "the text is over the limit of {MAX_TEXT_BYTES} bytes; shorten it"
                )));
            }
            rest = tail;
        }
        Ok(Node::text(line, &(resolved + rest)))
    }

    /// Reads `name`, `name.field` or either in braces, and returns the text that follows.
    fn reference<'t>(
        &self,
        line: u32,
        text: &'t str,
        foreign: bool,
    ) -> Result<Option<(&'a Node, &'t str)>, Unresolved<'a>> {
        let invalid = |message: String| Unresolved::Invalid(Error::at(line, message));
        let inside_braces = text.strip_prefix('{');
        let start = inside_braces.unwrap_or(text);
        let name = leading_name(start);
        let Some(&(name, value)) = self.names.iter().find(|(known, _)| *known == name) else {
            let known = || self.names.iter().map(|(known, _)| known);
            let is_slip = name.len() > 2 && yaml::nearest(name, known()).is_some();
            return match name.is_empty() || foreign && !is_slip {
                true => Ok(None),
                false => Err(invalid(yaml::unknown("axis or parameter", name, known()))),
            };
        };
        let mut value = value.ok_or(Unresolved::Unset(name))?;
        let mut rest = &start[name.len()..];
        while let (Value::Map(entries), Some(after)) = (&value.value, rest.strip_prefix('.')) {
            let field = leading_name(after);
            value = value.get(field).ok_or_else(|| {
                let known = entries.iter().map(|(key, _)| &key.value);
                invalid(yaml::unknown(&format!("field of {name}"), field, known))
            })?;
            rest = &after[field.len()..];
        }
        if inside_braces.is_some() {
            rest = rest.strip_prefix('}').ok_or_else(|| {
                invalid(format!(
                    "`${{{name}` lacks its `}}`; add it, or write `$$` for a plain `$`"
                ))
            })?;
        }
        Ok(Some((value, rest)))
    }
}
