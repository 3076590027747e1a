//! How much memory a script takes, found without a device and without making its arrays.

use super::layout::Layouts;
use super::stack::with_room;
use super::syntax::{Block, Buffer, Formula, Script, Step};
use super::{MAX_BUFFER_BYTES, MAX_WRITTEN_BUFFER_BYTES};
use crate::base::yaml::{Error, Located};
use crate::reference::{Array, Context, Precision};
use std::cell::RefCell;
use std::collections::HashMap;

/// Stands in for a length that depends on a device, or on an array.
const UNKNOWN_LENGTH: u64 = 1 << 18;
/// A buffer is on the device, on the host as it began, and on the host as it was read back.
const COPIES: u64 = 3;
/// A reference and its temporaries, for each value of the largest buffer.
const HOST_BYTES_PER_VALUE: u64 = 64;
/// Functions that make nothing larger than what they are given.
const CHEAP: [&str; 11] =
    ["sizeof", "min", "max", "minimum", "maximum", "ceil", "floor", "abs", "log2", "where", "int"];

/// Fails on a buffer that is over the limit whatever the device.
pub fn peak_bytes(script: &Script) -> Result<u64, Error> {
    let layouts = Layouts::of(script)?;
    Estimator { layouts: &layouts, lets: HashMap::new(), known: RefCell::default(), in_loop: false }
        .block(script.block())
}

pub type Lets<'s> = HashMap<&'s str, &'s Formula>;
/// `None` for a name that takes a device or much work.
pub type Known = HashMap<String, Option<Array>>;

#[derive(Clone)]
struct Estimator<'s> {
    layouts: &'s Layouts,
    lets: Lets<'s>,
    known: RefCell<Known>,
    /// A loop's variables have their largest values here, which its `if` may leave out.
    in_loop: bool,
}

impl<'s> Estimator<'s> {
    fn block(mut self, block: Block<'s>) -> Result<u64, Error> {
        self.lets.extend(block.lets.iter().map(|(name, formula)| (&**name, formula)));
        let (mut own, mut references, mut inner) = (0_u64, 0, 0);
        for buffer in block.buffers.values() {
            let (bytes, values) = self.size(buffer)?;
            if buffer.poison == Some(false) {
                own = own.saturating_add(bytes);
            } else {
                own = own.saturating_add(bytes.saturating_mul(COPIES));
                references = references.max(values.saturating_mul(HOST_BYTES_PER_VALUE));
            }
        }
        for step in block.steps {
            let Some(body) = step.block() else { continue };
            let (mut nested, mut copies) = (self.clone(), 1);
            match &**step {
                Step::Each(each) => {
                    nested.in_loop = true;
                    let largest = self.largest_of_columns(&each.values, each.each.len());
                    let variables = each.each.iter().map(|name| name.value.clone());
                    nested.known.get_mut().extend(variables.zip(largest.into_iter().map(Some)));
                }
                Step::Threads(threads) => copies = self.length(&threads.threads).unwrap_or(2),
                _ => {}
            }
            inner = inner.max(nested.block(body)?.saturating_mul(copies));
        }
        Ok(own.saturating_add(references).saturating_add(inner))
    }

    /// Its bytes, and its number of values.
    fn size(&self, buffer: &Located<Buffer>) -> Result<(u64, u64), Error> {
        let Some(element) = buffer.element.as_ref().filter(|_| buffer.parent.is_none()) else {
            return Ok((0, 0));
        };
        let layout = self.layouts.get(element)?;
        let lengths: Option<Vec<u64>> = buffer.dimensions().map(|it| self.length(it)).collect();
        let count =
            lengths.as_ref().map(|all| all.iter().fold(1, |a: u64, &b| a.saturating_mul(b)));
        let bytes = count.unwrap_or(UNKNOWN_LENGTH).saturating_mul(layout.size as u64);
        if count.is_some() && !self.in_loop && bytes > MAX_WRITTEN_BUFFER_BYTES {
            return Err(buffer.error(format!(
                "the buffer is over the limit of {MAX_WRITTEN_BUFFER_BYTES} bytes; make it smaller"
            )));
        }
        let is_addressable = bytes <= MAX_BUFFER_BYTES as u64;
        for formula in buffer.dimensions().filter(|_| !self.in_loop && is_addressable) {
            if let Some(Err(cause)) = self.value(formula).map(|value| value.to_usizes()) {
                return Err(formula.fault(cause));
            }
        }
        let scalar = layout.fields.first().map_or(1, |field| field.element.scalar.size());
        Ok((bytes, bytes / scalar as u64))
    }

    fn length(&self, formula: &Formula) -> Option<u64> {
        self.value(formula)?.to_f64().ok().map(|length| length as u64)
    }

    fn largest_of_columns(&self, table: &Formula, columns: usize) -> Vec<Array> {
        let values = self.value(table).and_then(|table| table.to_usizes().ok()).unwrap_or_default();
        let largest = |column| values.iter().skip(column).step_by(columns).max();
        (0..columns).map_while(largest).map(|&value| Array::int(value as i128)).collect()
    }

    fn value(&self, formula: &Formula) -> Option<Array> {
        plain_value(formula, &self.lets, &mut self.known.borrow_mut())
    }
}

/// The value of plain arithmetic over names whose values are known.
pub fn plain_value(formula: &Formula, lets: &Lets, known: &mut Known) -> Option<Array> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let before_calls = formula.text().rsplit('(').skip(1);
    let mut called = before_calls.filter_map(|text| text.trim_end().rsplit(|c| !is_word(c)).next());
    if called.any(|name| !name.is_empty() && !CHEAP.contains(&name)) {
        return None;
    }
    let evaluate = move || {
        let known = RefCell::new(known);
        let scope = |name: &str| {
            let mut known = known.borrow_mut();
            if let Some(value) = known.get(name) {
                return Ok(value.clone());
            }
            let value = lets.get(name).and_then(|formula| plain_value(formula, lets, &mut known));
            known.insert(name.into(), value.clone());
            Ok(value)
        };
        formula.parse().ok()?.eval(&scope, &mut Context::new(Precision::Double, 0)).ok()
    };
    with_room(evaluate).ok()?
}
