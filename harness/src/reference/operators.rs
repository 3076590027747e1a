//! Arithmetic, comparison and logic on arrays.

use super::array::{by_kind, common_kind, map, try_map, Kind, Value};
use super::error::bail;
use super::number::{Complex, Dd, Wide};
use super::{Array, Precision, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    /// True where the left is less, equal, greater or unordered, as these four say.
    Compare([bool; 4]),
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Invert,
    Not,
}

pub const TOO_WIDE: &str = "the result needs more than 128 bits; wrap earlier with a cast";

/// The kind in which a function of reals is computed for these operands.
pub fn real_kind(operands: &[&Array], precision: Precision) -> Kind {
    let least = match precision {
        Precision::Double => Kind::Real,
        Precision::Extended => Kind::Fine,
    };
    common_kind(operands).max(least)
}

impl Unary {
    pub fn apply(self, x: &Array) -> Result<Array> {
        match (self, x.kind()) {
            (Self::Not, _) | (Self::Invert, Kind::Bool) => map([x], |[x]: [bool; 1]| !x),
            (Self::Invert, _) => Binary::BitXor.apply(x, &Array::int(-1), Precision::Double),
            (Self::Negate, Kind::Real) => map([x], |[x]: [f64; 1]| -x),
            (Self::Negate, Kind::Fine) => map([x], |[x]: [Dd; 1]| -x),
            (Self::Negate, Kind::Complex) => map([x], |[x]: [Complex; 1]| -x),
            (Self::Negate, _) => Binary::Subtract.apply(&Array::int(0), x, Precision::Double),
        }
    }
}

impl Binary {
    pub const EQUAL: Self = Self::Compare([false, true, false, false]);
    pub const UNEQUAL: Self = Self::Compare([true, false, true, true]);
    pub const LESS: Self = Self::Compare([true, false, false, false]);
    pub const AT_MOST: Self = Self::Compare([true, true, false, false]);
    pub const GREATER: Self = Self::Compare([false, false, true, false]);
    pub const AT_LEAST: Self = Self::Compare([false, true, true, false]);

    pub fn apply(self, a: &Array, b: &Array, precision: Precision) -> Result<Array> {
        let pair = [a, b];
        let kind = common_kind(&pair);
        match (self, kind) {
            (Self::Compare(outcomes), Kind::Complex) if outcomes[0] != outcomes[2] => {
                bail!("complex numbers have no order; compare their `abs`, `.real` or `.imag`")
            }
            (Self::Compare(outcomes), _) => by_kind!(kind, T => compare::<T>(pair, outcomes)),
            (Self::And, _) | (Self::BitAnd, Kind::Bool) => map(pair, |[a, b]: [bool; 2]| a & b),
            (Self::Or, _) | (Self::BitOr, Kind::Bool) => map(pair, |[a, b]: [bool; 2]| a | b),
            (Self::BitXor, Kind::Bool) => Self::UNEQUAL.apply(a, b, precision),
            (Self::BitAnd | Self::BitOr | Self::BitXor | Self::ShiftLeft | Self::ShiftRight, _) => {
                self.on_integers([&a.to_integers()?, &b.to_integers()?])
            }
            (Self::Divide, _) | (_, Kind::Real | Kind::Fine | Kind::Complex) => {
                self.on_reals(pair, precision)
            }
            // As in Python, 2 ** -1 is a real.
            (Self::Power, _) if (0..b.len()).any(|index| b.data().real(index) < 0.0) => {
                self.on_reals(pair, precision)
            }
            _ => self.on_integers(pair),
        }
    }

    fn on_integers(self, pair: [&Array; 2]) -> Result<Array> {
        if common_kind(&pair) <= Kind::Int {
            if let Ok(result) = try_map(pair, "", |[a, b]| self.on_i64(a, b)) {
                return Ok(result);
            }
        }
        let why = match self {
            Self::FloorDivide | Self::Modulo => "division by zero",
            Self::ShiftLeft | Self::ShiftRight => "a shift is by 0 or more, to at most 128 bits",
            _ => TOO_WIDE,
        };
        try_map(pair, why, |[a, b]| self.on_wide(a, b))
    }

    /// The quick way, where it gives the exact result.
    #[inline]
    fn on_i64(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::FloorDivide if b > 0 => Some(a.div_euclid(b)),
            Self::Modulo if b > 0 => Some(a.rem_euclid(b)),
            Self::BitAnd => Some(a & b),
            Self::BitOr => Some(a | b),
            Self::BitXor => Some(a ^ b),
            Self::ShiftLeft if (0..63).contains(&b) => a.checked_mul(1 << b),
            Self::ShiftRight if b >= 0 => Some(a >> b.min(63)),
            _ => self.on_wide(i128::from(a).into(), i128::from(b).into())?.to_i64(),
        }
    }

    fn on_wide(self, a: Wide, b: Wide) -> Option<Wide> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::FloorDivide => Some(a.flooring_div(b)?.0),
            Self::Modulo => Some(a.flooring_div(b)?.1),
            Self::Power => a.checked_pow(b),
            Self::BitAnd => a.bitwise(b, |a, b| a & b),
            Self::BitOr => a.bitwise(b, |a, b| a | b),
            Self::BitXor => a.bitwise(b, |a, b| a ^ b),
            Self::ShiftLeft => a.checked_shl(b),
            Self::ShiftRight => a.checked_shr(b),
            _ => None,
        }
    }

    pub fn on_reals(self, pair: [&Array; 2], precision: Precision) -> Result<Array> {
        match real_kind(&pair, precision) {
            Kind::Real => map(pair, |[a, b]: [f64; 2]| match self {
                Self::Add => a + b,
                Self::Subtract => a - b,
                Self::Multiply => a * b,
                Self::Divide => a / b,
                Self::Power if b == 2.0 => a * a,
                Self::Power => libm::pow(a, b),
                _ => self.on_fine(a.into(), b.into()).hi,
            }),
            Kind::Fine => map(pair, |[a, b]| self.on_fine(a, b)),
            _ => {
                try_map(pair, "complex numbers have no floor", |[a, b]: [Complex; 2]| match self {
                    Self::Add => Some(a + b),
                    Self::Subtract => Some(a - b),
                    Self::Multiply => Some(a * b),
                    Self::Divide => Some(a / b),
                    Self::Power => Some(a.pow(b)),
                    _ => None,
                })
            }
        }
    }

    fn on_fine(self, a: Dd, b: Dd) -> Dd {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => a.pow(b),
            Self::FloorDivide => (a / b).floor(),
            _ => match a.fmod(b) {
                rest if rest.hi == 0.0 => rest.with_sign(b.hi),
                rest if (rest.hi < 0.0) != (b.hi < 0.0) => rest + b,
                rest => rest,
            },
        }
    }
}

fn compare<T: Value>(pair: [&Array; 2], outcomes: [bool; 4]) -> Result<Array> {
    map(pair, |[a, b]: [T; 2]| {
        outcomes[a.partial_cmp(&b).map_or(3, |order| (order as i8 + 1) as usize)]
    })
}

/// The lesser or greater of two; NaN if either is.
#[inline]
pub fn extreme<T: Value>(a: T, b: T, greatest: bool) -> T {
    if b.is_unordered() || (if greatest { b > a } else { b < a }) {
        b
    } else {
        a
    }
}
