//! Expressions, and the values of the names in them.

use super::frame::{Entry, Frame};
use super::{fault, Walked, Walker};
use crate::reference::{self, seed_for, Array, Context, ElementType, Precision, Scalar};
use crate::script::layout::Layout;
use crate::script::names::{self, Kind, KERNEL_LIMITS};
use crate::script::needs::{device_value, limit};
use crate::script::op::{Expected, Question, Stop};
use crate::script::stack::with_room;
use crate::script::syntax::{Fields, Formula};
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

/// What an expression's values are to become.
#[derive(Clone, Copy)]
pub struct Purpose<'a> {
    pub element: ElementType,
    /// With the lanes of a vector last.
    pub shape: &'a [usize],
    /// Seeds its random values.
    pub label: &'a str,
}

/// Makes an error of the host's the fault of an expression.
pub fn blame(formula: &Formula) -> impl Fn(reference::Error) -> Stop + '_ {
    |error| formula.fault(error).into()
}

/// Every value, as a number of its own. Whole numbers stay exact.
pub fn items(values: &Array) -> reference::Result<Vec<Array>> {
    if let Ok(whole) = integers(values) {
        return Ok(whole.into_iter().map(Array::int).collect());
    }
    Ok(reals(values)?.into_iter().map(Array::real).collect())
}

fn words(values: &Array, scalar: Scalar) -> reference::Result<Vec<[u8; 8]>> {
    let bytes = values.to_bytes(scalar.into())?;
    Ok(bytes.chunks_exact(8).filter_map(|word| word.try_into().ok()).collect())
}

pub fn integers(values: &Array) -> reference::Result<Vec<i128>> {
    match words(values, Scalar::Long) {
        Ok(signed) => Ok(signed.into_iter().map(|word| i64::from_ne_bytes(word).into()).collect()),
        Err(_) => Ok(words(values, Scalar::ULong)?
            .into_iter()
            .map(|word| u64::from_ne_bytes(word).into())
            .collect()),
    }
}

pub fn reals(values: &Array) -> reference::Result<Vec<f64>> {
    Ok(words(values, Scalar::Double)?.into_iter().map(f64::from_ne_bytes).collect())
}

impl<'s> Walker<'s> {
    fn context_for(&self, frame: &Frame, precision: Precision, label: &str) -> Context {
        let seed = seed_for(seed_for(self.seed, &frame.round), label);
        Context::new(precision, seed).with_embedded_profile(self.device.embedded_profile)
    }

    fn evaluate_in(
        &self,
        frame: &Frame<'_, 's>,
        formula: &Formula,
        mut context: Context,
    ) -> Walked<Array> {
        let evaluate = move || {
            // What stops a lookup may be a driver's failure, which has to come out as it went in.
            let stopped = Cell::new(None);
            let scope = |name: &str| {
                self.lookup(frame, name).map_err(|stop| {
                    stopped.set(Some(stop));
                    reference::Error::new("stopped")
                })
            };
            let value = formula.parse()?.eval(&scope, &mut context);
            value.map_err(|error| stopped.take().unwrap_or_else(|| blame(formula)(error)))
        };
        // A name's expression is evaluated from inside the one that uses it.
        with_room(evaluate).map_err(|error| fault(format!("cannot start a thread: {error}")))?
    }

    pub(super) fn evaluate(&self, frame: &Frame<'_, 's>, formula: &Formula) -> Walked<Array> {
        self.evaluate_in(frame, formula, self.context_for(frame, self.precision, formula.text()))
    }

    pub(super) fn evaluate_for(
        &self,
        frame: &Frame<'_, 's>,
        formula: &Formula,
        purpose: Purpose,
    ) -> Walked<Array> {
        let context = self.context_for(frame, purpose.element.precision(), purpose.label);
        self.evaluate_in(
            frame,
            formula,
            context.with_type(purpose.element).with_shape(purpose.shape),
        )
    }

    pub(super) fn truth(&self, frame: &Frame<'_, 's>, formula: &Formula) -> Walked<bool> {
        self.evaluate(frame, formula)?.to_bool().map_err(blame(formula))
    }

    pub(super) fn size(&self, frame: &Frame<'_, 's>, formula: &Formula) -> Walked<usize> {
        self.evaluate(frame, formula)?.to_usize().map_err(blame(formula))
    }

    pub(super) fn size_or(
        &self,
        frame: &Frame<'_, 's>,
        formula: Option<&Formula>,
        default: usize,
    ) -> Walked<usize> {
        formula.map_or(Ok(default), |formula| self.size(frame, formula))
    }

    pub(super) fn sizes<'a>(
        &self,
        frame: &Frame<'_, 's>,
        formulas: impl IntoIterator<Item = &'a Formula>,
    ) -> Walked<Vec<usize>> {
        formulas.into_iter().map(|formula| self.size(frame, formula)).collect()
    }

    /// Up to three sizes; `default` has those that are not given.
    pub(super) fn triple(
        &self,
        frame: &Frame<'_, 's>,
        formulas: &[Formula],
        mut default: [usize; 3],
    ) -> Walked<[usize; 3]> {
        for (size, formula) in default.iter_mut().zip(formulas) {
            *size = self.size(frame, formula)?;
        }
        Ok(default)
    }

    /// The bytes of an array of `shape`. Padding, and whatever is not given, is poison.
    pub(super) fn encode(
        &self,
        frame: &Frame<'_, 's>,
        (layout, shape): (&Layout, &[usize]),
        (value, fields): (&Option<Formula>, &Fields),
        label: &str,
    ) -> Walked<Vec<u8>> {
        let count: usize = shape.iter().product();
        let packed = |name: &str, formula| -> Walked<_> {
            let field = layout.field(name).map_err(fault)?;
            let (element, label) = (field.element, &*format!("{label}.{name}"));
            let values = self.evaluate_for(
                frame,
                formula,
                Purpose { element, shape: &field.shape(shape), label },
            )?;
            Ok((
                field,
                values.to_elements(element, count * field.offsets.len()).map_err(blame(formula))?,
            ))
        };
        if let Some(value) = value {
            return Ok(packed("", value)?.1);
        }
        let mut bytes = poison(label, count * layout.size);
        for (name, formula) in fields {
            let (field, values) = packed(name, formula)?;
            field.scatter(&values, &mut bytes, layout.size);
        }
        Ok(bytes)
    }

    /// None for a name with a lane after it, such as `v.x`: the evaluator then asks for `v`.
    pub(super) fn lookup(&self, frame: &Frame<'_, 's>, name: &str) -> Walked<Option<Array>> {
        match names::buffer_and_field(name) {
            ("kernel", rest) => self.kernel_limit(frame, rest),
            ("got", rest) => {
                let (buffer, field) = names::buffer_and_field(rest);
                let data = self.data(frame, buffer)?;
                let Ok(field) = data.layout.field(field) else { return Ok(None) };
                self.fetches.fetch_add(1, Relaxed);
                let contents = self.settled(frame, &data, 0..data.part_len())?;
                let empty = contents.range.is_empty();
                let bytes =
                    if empty { Vec::new() } else { self.backend.fetch(frame.site(), &contents)? };
                data.decode(field, &bytes).map(Some)
            }
            (root, field) => match frame.find(Kind::Value, root) {
                None => Ok(device_value(name, self.device)),
                Some((_, Entry::Declared(_) | Entry::Data(_))) => {
                    self.data(frame, root)?.initial_values(field)
                }
                Some(_) if !field.is_empty() => Ok(None),
                Some((_, Entry::Number(value))) => Ok(Some(value)),
                Some((_, Entry::Observed(_, epoch, value)))
                    if epoch == self.epoch.load(Relaxed) =>
                {
                    self.fetches.fetch_add(1, Relaxed);
                    Ok(Some(value))
                }
                Some((home, Entry::Formula(formula) | Entry::Observed(formula, ..))) => {
                    self.named_value(home, root, formula).map(Some)
                }
                Some((_, Entry::Object(_) | Entry::Unbuilt)) => Ok(None),
            },
        }
    }

    fn named_value(&self, home: &Frame<'_, 's>, name: &str, formula: &'s Formula) -> Walked<Array> {
        let (epoch, fetches) = (self.epoch.load(Relaxed), self.fetches.load(Relaxed));
        let value =
            self.evaluate_in(home, formula, self.context_for(home, self.precision, name))?;
        let entry = if fetches == self.fetches.load(Relaxed) {
            Entry::Number(value.clone())
        } else {
            Entry::Observed(formula, epoch, value.clone())
        };
        home.bind(Kind::Value, name, entry);
        Ok(value)
    }

    /// `name` is `KERNEL.PROPERTY`.
    fn kernel_limit(&self, frame: &Frame<'_, 's>, name: &str) -> Walked<Option<Array>> {
        let (kernel, property) = name.rsplit_once('.').unwrap_or_default();
        let Some((_, query)) = KERNEL_LIMITS.iter().find(|(known, _)| *known == property) else {
            return Ok(None);
        };
        let (query, subject) =
            (names::query(query).map_err(fault)?, Some(self.kernel(frame, kernel)?));
        let question = Question { query, subject, argument: 0, variable: None };
        let answer = self.backend.ask(frame.site(), &question, &Expected::Anything)?;
        let cap = match property {
            "max_local_size" => limit(self.device, "max_work_item_size_0").into(),
            _ => i128::MAX,
        };
        Ok(answer.first().map(|&value| Array::int(value.min(cap))))
    }
}

const LEAST_POISON: u8 = 0xe4;

/// Bytes from 0xe4 to 0xf3, in an order that depends on `label` and has no period. As any type,
/// that is a finite number far from those that tests compute, and a copy of one poisoned buffer,
/// or of another place in it, does not pass for another.
pub fn poison(label: &str, size: usize) -> Vec<u8> {
    use rand_core::{RngCore, SeedableRng};
    let mut bytes = vec![0; size];
    rand_xoshiro::SplitMix64::seed_from_u64(seed_for(0, label)).fill_bytes(&mut bytes);
    bytes.iter_mut().for_each(|byte| *byte = LEAST_POISON + (*byte & 0x0f));
    bytes
}

/// One byte in sixteen looks like poison by chance, so it takes at least four.
pub fn is_poison(value: &[u8]) -> bool {
    value.len() >= 4 && value.iter().all(|byte| byte.wrapping_sub(LEAST_POISON) <= 0x0f)
}
