//! The types of OpenCL C that generated kernels use.

use std::fmt;
use std::ops::RangeInclusive;
use std::rc::Rc;

pub use crate::reference::Scalar;
use Scalar::*;

/// What only generated kernels ask of a scalar.
impl Scalar {
    pub const INTEGERS: [Self; 8] = [Char, UChar, Short, UShort, Int, UInt, Long, ULong];

    pub fn is_unsigned(self) -> bool {
        matches!(self, UChar | UShort | UInt | ULong)
    }

    /// The signed integer of its size.
    pub fn signed(self) -> Self {
        Self::INTEGERS[2 * self.size().ilog2() as usize]
    }

    /// The unsigned integer of its size.
    pub fn unsigned(self) -> Self {
        Self::INTEGERS[2 * self.size().ilog2() as usize + 1]
    }

    /// The whole numbers that it holds with no gap. A real type only ever holds those here, so
    /// that nothing is rounded.
    pub fn whole_numbers(self) -> RangeInclusive<i128> {
        match self {
            Half => -(1 << 11)..=1 << 11,
            Float => -(1 << 24)..=1 << 24,
            Double => -(1 << 53)..=1 << 53,
            _ => self.range().0..=self.range().1,
        }
    }

    pub fn times(self, width: usize) -> Number {
        Number { scalar: self, width }
    }
}

/// A scalar, whose width is 1, or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number {
    pub scalar: Scalar,
    pub width: usize,
}

impl Number {
    pub const INT: Self = Self { scalar: Int, width: 1 };
    pub const UINT: Self = Self { scalar: UInt, width: 1 };

    /// Whether C's operators turn it into an `int`.
    pub fn is_promoted(self) -> bool {
        self.width == 1 && self.scalar.size() < 4 && !self.scalar.is_float()
    }

    pub fn signed(self) -> Self {
        self.scalar.signed().times(self.width)
    }

    pub fn unsigned(self) -> Self {
        self.scalar.unsigned().times(self.width)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.scalar.name())?;
        match self.width {
            1 => Ok(()),
            width => write!(f, "{width}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Number(Number),
    Array(Box<Type>, usize),
    Record(Rc<Record>),
}

/// A struct or a union. A union's members are integers, and each fills it with no padding.
#[derive(Debug, PartialEq)]
pub struct Record {
    pub name: String,
    pub is_union: bool,
    pub fields: Vec<(String, Type)>,
}

impl Record {
    pub fn offset_of(&self, field: usize) -> usize {
        match self.is_union || field == 0 {
            true => 0,
            false => self.end_of(field - 1).next_multiple_of(self.fields[field].1.alignment()),
        }
    }

    /// The types of the fields that an initialiser gives.
    pub fn initialised(&self) -> impl Iterator<Item = &Type> {
        self.fields.iter().map(|(_, ty)| ty).take(if self.is_union { 1 } else { usize::MAX })
    }

    fn end_of(&self, field: usize) -> usize {
        self.offset_of(field) + self.fields[field].1.size()
    }
}

impl Type {
    pub fn array(self, length: usize) -> Self {
        Self::Array(Box::new(self), length)
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Number(number) => number.scalar.size() * number.width.next_power_of_two(),
            Self::Array(element, length) => element.size() * length,
            Self::Record(record) => {
                record.end_of(record.fields.len() - 1).next_multiple_of(self.alignment())
            }
        }
    }

    fn alignment(&self) -> usize {
        match self {
            Self::Number(_) => self.size(),
            Self::Array(element, _) => element.alignment(),
            Self::Record(record) => {
                record.fields.iter().map(|(_, field)| field.alignment()).max().unwrap_or(1)
            }
        }
    }

    /// What is left once every dimension is indexed.
    pub fn element(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.element(),
            other => other,
        }
    }

    /// The first number that it holds, which of a number is itself.
    pub fn number(&self) -> Number {
        match self {
            Self::Number(number) => *number,
            Self::Array(element, _) => element.number(),
            Self::Record(record) => record.fields[0].1.number(),
        }
    }
}

impl From<Number> for Type {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}
