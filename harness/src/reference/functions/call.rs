//! The arguments of one call, by the names in its function's signature.

use crate::reference::array::checked_len;
use crate::reference::error::bail;
use crate::reference::number::Format;
use crate::reference::operators::Binary;
use crate::reference::{Array, Context, ElementType, Error, Result, Scalar};

pub enum Argument<T> {
    Absent,
    Word(String),
    One(T),
    Many(Vec<T>),
}

pub struct Call<'a> {
    pub arguments: Vec<(&'static str, Argument<Array>)>,
    pub context: &'a mut Context,
}

impl Call<'_> {
    fn argument(&self, name: &str) -> &Argument<Array> {
        let found = self.arguments.iter().find(|argument| argument.0 == name);
        found.map_or(&Argument::Absent, |argument| &argument.1)
    }

    pub fn optional(&self, name: &str) -> Option<&Array> {
        match self.argument(name) {
            Argument::One(array) => Some(array),
            _ => None,
        }
    }

    pub fn array(&self, name: &str) -> Result<&Array> {
        self.optional(name)
            .ok_or_else(|| Error::new(format!("`{name}` is missing; give that argument")))
    }

    /// The first `N` arguments.
    pub fn operands<const N: usize>(&self) -> Result<[&Array; N]> {
        let mut operands = [self.array(self.arguments[0].0)?; N];
        for (operand, (name, _)) in operands.iter_mut().zip(&self.arguments) {
            *operand = self.array(name)?;
        }
        Ok(operands)
    }

    /// As `operands`, refusing complex numbers.
    pub fn reals<const N: usize>(&self) -> Result<[&Array; N]> {
        let operands = self.operands()?;
        operands.iter().try_for_each(|operand| operand.require_real().map(drop))?;
        Ok(operands)
    }

    pub fn many(&self, name: &str) -> &[Array] {
        match self.argument(name) {
            Argument::Many(arrays) => arrays,
            _ => &[],
        }
    }

    pub fn word(&self, name: &str) -> Option<&str> {
        match self.argument(name) {
            Argument::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.word(name).map(|word| super::choose(name, word, choices)).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        self.optional(name).map_or(Ok(false), Array::to_bool)
    }

    pub fn int(&self, name: &str) -> Result<i64> {
        self.array(name)?.to_i64().map_err(|error| error.about(name))
    }

    pub fn count(&self, name: &str) -> Result<usize> {
        self.array(name)?.to_usize().map_err(|error| error.about(name))
    }

    /// `x` and the `axis` to work along. With no axis, that is `x` flattened.
    pub fn along_axis(&self) -> Result<(Array, usize)> {
        let x = self.array("x")?;
        match self.optional("axis") {
            Some(_) => Ok((x.clone(), x.axis(self.int("axis")?)?)),
            None => Ok((x.flat(), 0)),
        }
    }

    /// The `size` argument, or else the shape of the buffer being filled.
    pub fn size(&self) -> Result<Vec<usize>> {
        let shape =
            self.optional("size").map_or(Ok(self.context.shape.clone()), Array::to_usizes)?;
        checked_len(&shape)?;
        Ok(shape)
    }

    /// A type argument, or else the type of the buffer being filled or checked.
    pub fn element_type(&self, name: &str) -> Result<ElementType> {
        match (self.word(name), self.context.target) {
            (Some(word), _) => word.parse(),
            (None, Some(target)) => Ok(target),
            (None, None) => {
                bail!("`{name}` is needed here, where no buffer gives one; give that argument")
            }
        }
    }

    pub fn scalar(&self) -> Result<Scalar> {
        Ok(self.element_type("type")?.scalar)
    }

    pub fn format(&self) -> Result<Format> {
        let scalar = self.scalar()?;
        scalar.format().ok_or_else(|| {
            Error::new(format!("{scalar} is not a floating-point type; name half, float or double"))
        })
    }

    pub fn apply(&self, a: &Array, binary: Binary, b: &Array) -> Result<Array> {
        binary.apply(a, b, self.context.precision)
    }
}
