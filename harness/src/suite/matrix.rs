//! A case's axes, and the points that they span.

use super::file::Selector;
use super::substitute::is_name;
use crate::base::yaml::{self, Error, Node, Spanned, Value};
use indexmap::IndexMap;
use std::collections::HashSet;

const MAX_POINTS: usize = 100_000;

pub struct Matrix {
    axes: Vec<Axis>,
    size: usize,
    /// Why a glob has no files. The matrix is then one point, which skips or is refused when chosen:
    /// a shipped suite for a package that is not installed must not stop the others.
    pub lack: Option<Lack>,
}

pub enum Lack {
    /// This parameter has no value.
    Unset(String),
    Invalid(Error),
}

/// The labelled files that match a pattern.
pub type Glob<'a> = &'a dyn Fn(&Node) -> Result<Vec<(String, Node)>, Lack>;

struct Axis {
    name: String,
    /// Each value, with its spelling in an id.
    values: Vec<(String, Node)>,
    /// How many points lie between one value and the next.
    stride: usize,
}

impl Axis {
    fn at(&self, point: usize) -> &(String, Node) {
        &self.values[point / self.stride % self.values.len()]
    }
}

impl Matrix {
    pub fn new(written: IndexMap<Spanned<String>, Node>, glob: Glob) -> Result<Self, Error> {
        let (mut axes, mut size) = (Vec::new(), 1_usize);
        // The last axis varies fastest.
        for (name, node) in written.into_iter().rev() {
            if !is_name(&name) {
                return Err(name.error(format!(
                    "`{}` cannot name an axis; use letters, digits and `_`",
                    name.value
                )));
            }
            let values = match labelled_values(&name, node, glob)? {
                Ok(values) => values,
                Err(lack) => return Ok(Self { axes: Vec::new(), size: 1, lack: Some(lack) }),
            };
            let stride = size;
            size = size.saturating_mul(values.len());
            if size > MAX_POINTS {
                return Err(name.error(format!(
                    "the matrix is over the limit of {MAX_POINTS} cases; give it fewer values"
                )));
            }
            axes.push(Axis { name: name.value, values, stride });
        }
        axes.reverse();
        Ok(Self { axes, size, lack: None })
    }

    pub fn points(&self) -> std::ops::Range<usize> {
        0..self.size
    }

    pub fn values(&self, point: usize) -> impl Iterator<Item = (&str, &Node)> {
        self.axes.iter().map(move |axis| (axis.name.as_str(), &axis.at(point).1))
    }

    /// `[T=float,n=1000]`, or nothing where there are no axes.
    pub fn label(&self, point: usize) -> String {
        let pairs: Vec<String> =
            self.axes.iter().map(|axis| format!("{}={}", axis.name, axis.at(point).0)).collect();
        match pairs.is_empty() {
            true => String::new(),
            false => format!("[{}]", pairs.join(",")),
        }
    }

    /// Refuses a selector that names an axis or a value that is not there.
    pub fn check(&self, selector: &Selector) -> Result<(), Error> {
        for (name, wanted) in selector.iter().filter(|_| self.lack.is_none()) {
            let Some(axis) = self.axes.iter().find(|axis| axis.name == name.value) else {
                let known = self.axes.iter().map(|axis| &axis.name);
                return Err(name.error(yaml::unknown("axis", name, known)));
            };
            let labels = || axis.values.iter().map(|(label, _)| label);
            if let Some(stray) = wanted.iter().find(|value| labels().all(|label| label != *value)) {
                let what = format!("value of {}", axis.name);
                return Err(name.error(yaml::unknown(&what, stray, labels())));
            }
        }
        Ok(())
    }

    pub fn selects(&self, selector: &Selector, point: usize) -> bool {
        self.lack.is_none()
            && self.axes.iter().all(|axis| {
                selector
                    .get(axis.name.as_str())
                    .is_none_or(|wanted| wanted.contains(&axis.at(point).0))
            })
    }
}

fn labelled_values(
    axis: &Spanned<String>,
    node: Node,
    glob: Glob,
) -> Result<Result<Vec<(String, Node)>, Lack>, Error> {
    let nodes = match node.value {
        Value::List(nodes) => nodes,
        Value::Null(_) => Vec::new(),
        _ => vec![node],
    };
    if nodes.is_empty() {
        return Err(
            axis.error(format!("the axis `{}` has no values; give it at least one", axis.value))
        );
    }
    let mut values = Vec::new();
    for node in nodes {
        match node.get("glob").filter(|_| node.entries().len() == 1).map(|_| glob(&node)) {
            Some(Ok(files)) => values.extend(files),
            Some(Err(lack)) => return Ok(Err(lack)),
            None => values.push((label(&node)?, node)),
        }
    }
    let mut seen = HashSet::new();
    if let Some((label, node)) = values.iter().find(|(label, _)| !seen.insert(label)) {
        let message = format!("duplicate value `{label}` on the axis `{}`; remove one", axis.value);
        return Err(Error::at(node.line, message));
    }
    Ok(Ok(values))
}

fn label(node: &Node) -> Result<String, Error> {
    match &node.value {
        Value::Text(text) | Value::Null(text) => Ok(text.to_string()),
        Value::List(items) => Ok(items.iter().map(label).collect::<Result<Vec<_>, _>>()?.join("x")),
        Value::Map(_) => node.get("name").map(label).unwrap_or_else(|| {
            Err(Error::at(
                node.line,
                "a mapping on an axis needs a `name` for the case's id; add one",
            ))
        }),
    }
}
