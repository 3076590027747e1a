//! The steps that hold what a device did against what it should have.

use super::data::Data;
use super::evaluate::{blame, integers, reals, Purpose};
use super::frame::{Entry, Frame};
use super::{fault, Proof, Walked, Walker};
use crate::opencl::names::AnswerType;
use crate::record::{Outcome, Reason, Stage};
use crate::reference::{Array, Scalar, Tolerance};
use crate::script::layout::Layout;
use crate::script::names::{self, Kind};
use crate::script::needs::limit;
use crate::script::op::{self, Expected, Op, Question};
use crate::script::recipe::pattern;
use crate::script::syntax::{or_main, Assert, Check, Formula, Info};

impl<'s> Walker<'s> {
    pub(super) fn check(&self, frame: &Frame<'_, 's>, step: &Check) -> Walked {
        let (buffer, field) = names::buffer_and_field(&step.check);
        let data = self.data(frame, buffer)?;
        let field = data.layout.field(field).map_err(fault)?;
        let (elements, shape) = self.selection(frame, &data, &step.offset, &step.count)?;
        if data.part_len() == 0 {
            return self.check_empty(frame, &data);
        } else if elements.is_empty() {
            return Ok(());
        }
        // The device works on while the host computes the reference.
        let purpose =
            Purpose { element: field.element, shape: &field.shape(&shape), label: "check" };
        let value = |formula: &Formula| self.evaluate_for(frame, formula, purpose);
        let optional = |formula: &Option<Formula>| formula.as_ref().map(value).transpose();
        let scalar = field.element.scalar;
        let has = |name: &str| limit(self.device, name) != 0;
        let tolerance = Tolerance {
            ulp: optional(&step.ulp)?,
            abs: optional(&step.abs)?,
            rel: optional(&step.rel)?,
            mask: optional(&step.mask)?,
            flush_subnormals: scalar.is_float() && !has(&format!("{scalar}_denorm")),
            // `vstore_half` rounds as floats do.
            rounds_to_zero: scalar == Scalar::Half && has("half_round_to_zero")
                || matches!(scalar, Scalar::Half | Scalar::Float) && has("float_round_to_zero"),
            loses_zero_signs: scalar == Scalar::Float && self.device.embedded_profile,
            any_zero_sign: step.signed_zeros == Some(false),
        };
        let check = op::MemoryCheck {
            subject: &step.check,
            expected: value(&step.equals)?,
            contents: self.settled(frame, &data, elements)?,
            field,
            stride: data.layout.size,
            tolerance,
            label: step.label(),
        };
        self.compare(frame, &check)
    }

    /// The element that stands in for none has to be as it was.
    fn check_empty(&self, frame: &Frame, data: &Data) -> Walked {
        let byte = Layout::of(Scalar::UChar.into());
        let placeholder = data.placeholder().repeat(data.parts.len());
        let check = op::MemoryCheck {
            subject: &format!("the bytes past the end of the empty {}", data.name),
            expected: Array::from_bytes(Scalar::UChar.into(), &placeholder).map_err(fault)?,
            contents: self.settled(frame, data, 0..1)?,
            field: byte.field("").map_err(fault)?,
            stride: 1,
            tolerance: Tolerance::default(),
            label: None,
        };
        self.compare(frame, &check)
    }

    fn compare(&self, frame: &Frame, check: &op::MemoryCheck) -> Walked {
        if self.backend.check(frame.site(), check)? > 0 {
            self.reach(Proof::ItIsRight);
        }
        Ok(())
    }

    pub(super) fn assert(&self, frame: &Frame<'_, 's>, step: &Assert) -> Walked {
        let formula = &step.assert;
        let truths = reals(&self.evaluate(frame, formula)?).map_err(blame(formula))?;
        let mut wrong = truths.iter().enumerate().filter(|(_, it)| **it == 0.0 || it.is_nan());
        let Some((first, _)) = wrong.next() else {
            self.reach(if truths.is_empty() { Proof::Nothing } else { Proof::ItIsRight });
            return Ok(());
        };
        let claim = step.message.as_deref().unwrap_or(formula.text()).trim().replace('\n', " ");
        let mut message = format!("it is not so that {claim}");
        if truths.len() > 1 {
            let (count, total) = (1 + wrong.count(), truths.len());
            message += &format!("\nfalse at {count} of {total} places, first at index {first}");
        }
        const LONGEST_SHOWN: usize = 16;
        for name in formula.parse()?.names() {
            if let Some(value) = self.lookup(frame, name)?.filter(|it| it.len() <= LONGEST_SHOWN) {
                message += &format!("\n{name} = {value}");
            }
        }
        Err(Outcome::fail(Stage::Check, message).because(Reason::FalseAssertion).into())
    }

    pub(super) fn info(&self, frame: &Frame<'_, 's>, step: &Info) -> Walked {
        let query = names::query(&step.info).map_err(fault)?;
        // A query of a device may name a context that has it.
        let kind = Kind::asked_by(query.function).or(step.of.as_ref().map(|_| Kind::Context));
        let subject = kind.map(|kind| self.named(frame, kind, or_main(&step.of)));
        let argument = match &step.arg {
            Some(formula) => self.evaluate(frame, formula)?.to_int().map_err(blame(formula))?,
            None => 0,
        };
        let (subject, variable) = (subject.transpose()?, step.variable.as_deref().cloned());
        let question = Question { query, subject, argument: argument as u64, variable };
        if !step.error.is_empty() {
            return self.backend.perform(
                frame.site(),
                &[Op::Ask(question)],
                &names::error_codes(&step.error)?,
            );
        }
        let expected = match (&step.equals, &step.matches, step.is.as_ref().map(|is| is.as_str())) {
            (Some(it), ..) => {
                Expected::Numbers(integers(&self.evaluate(frame, it)?).map_err(blame(it))?)
            }
            (_, Some(text), _) => Expected::Text(pattern(text)?),
            (.., Some("platform")) => Expected::Platform,
            (.., Some("device")) => Expected::Device,
            (.., Some(name)) if names::is_null(name) => Expected::Null,
            (.., Some(reference)) => {
                let (kind, name) = Kind::split(reference);
                Expected::Object(self.named(frame, kind, name)?)
            }
            (None, None, None) => Expected::Anything,
        };
        let numbers = self.backend.ask(frame.site(), &question, &expected)?;
        if let Some(variable) = &step.variable {
            use AnswerType::{Bytes, Sizes, Uints, Ulongs};
            let value = match numbers[..] {
                [one] if !matches!(query.answer, Bytes | Sizes | Uints | Ulongs) => Array::int(one),
                _ => Array::ints(numbers),
            };
            frame.bind(Kind::Value, variable, Entry::Number(value));
        }
        Ok(())
    }
}

impl Check {
    /// The name of the function that it measures: its own, or that of its `spec(NAME)`.
    pub(super) fn label(&self) -> Option<&str> {
        let from_table =
            self.ulp.as_ref().and_then(|ulp| ulp.text().strip_prefix("spec(")?.strip_suffix(')'));
        self.label.as_deref().or(from_table.filter(|name| !name.contains(')')))
    }
}
