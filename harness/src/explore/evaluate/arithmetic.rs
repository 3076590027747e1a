//! Operators and builtins, on whole numbers.

use super::{Defined, Undefined};
use crate::explore::kernel::{Number, Op, Scalar};

/// A number for each lane.
pub type Value = Vec<i128>;

/// `number` is the type of the first operand.
pub fn apply(op: Op, number: Number, operands: &[Value]) -> Defined<Value> {
    let first = &operands[0];
    Ok(match op {
        Op::Any => vec![first.iter().any(|&lane| lane < 0).into()],
        Op::All => vec![first.iter().all(|&lane| lane < 0).into()],
        Op::Shuffle => {
            let pick = |&index: &i128| first[(index % first.len() as i128) as usize];
            operands[1].iter().map(pick).collect()
        }
        Op::Digest => {
            let mut sum = 0;
            for (lane, &value) in first.iter().enumerate() {
                let word = match number.scalar {
                    Scalar::Long | Scalar::ULong => value ^ value >> 32,
                    real if real.is_float() => fitting(Scalar::Int, value)?,
                    _ => value,
                };
                sum += word * (2 * lane as i128 + 1);
            }
            vec![Scalar::UInt.wrap(sum as u64)]
        }
        _ => {
            let mut lanes = Vec::with_capacity(number.width);
            for lane in 0..number.width {
                let operand = |index: usize| operands.get(index).map_or(0, |value| value[lane]);
                lanes.push(of_lane(op, number, operand(0), operand(1), operand(2))?);
            }
            lanes
        }
    })
}

fn fitting(scalar: Scalar, value: i128) -> Defined<i128> {
    scalar.whole_numbers().contains(&value).then_some(value).ok_or(Undefined::Overflow)
}

pub fn saturated(scalar: Scalar, value: i128) -> i128 {
    value.clamp(*scalar.whole_numbers().start(), *scalar.whole_numbers().end())
}

pub fn converted(from: Scalar, to: Scalar, value: i128) -> Defined<i128> {
    match from.is_float() || to.is_float() {
        true => fitting(to, value),
        false => Ok(to.wrap(value as u64)),
    }
}

pub fn of_lane(op: Op, number: Number, a: i128, b: i128, c: i128) -> Defined<i128> {
    let (scalar, bits) = (number.scalar, number.scalar.bits());
    let arithmetic = |exact: i128| match scalar.is_unsigned() {
        true => Ok(scalar.wrap(exact as u64)),
        false => fitting(scalar, exact),
    };
    let truth = |holds: bool| if number.width == 1 { holds.into() } else { -i128::from(holds) };
    let is_true = if number.width == 1 { c != 0 } else { c < 0 };
    let (pattern, count) = (scalar.unsigned().wrap(a as u64), (b & i128::from(bits - 1)) as u32);
    Ok(match op {
        Op::Add => arithmetic(a + b)?,
        Op::Subtract => arithmetic(a - b)?,
        Op::Multiply => arithmetic(a.wrapping_mul(b))?,
        Op::Fma => fitting(scalar, fitting(scalar, a * b)? + c)?,
        Op::Divide | Op::Remainder => {
            let quotient = fitting(scalar, a.checked_div(b).ok_or(Undefined::Overflow)?)?;
            if op == Op::Divide {
                quotient
            } else {
                a % b
            }
        }
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Complement => scalar.wrap(!a as u64),
        // OpenCL takes a count modulo the size of the operand, but after it is promoted.
        Op::ShiftLeft | Op::ShiftRight if number.is_promoted() && b != count.into() => {
            return Err(Undefined::Overflow);
        }
        Op::ShiftLeft if a < 0 => return Err(Undefined::Overflow),
        Op::ShiftLeft => arithmetic(a << count)?,
        Op::ShiftRight => a >> count,
        Op::Less => truth(a < b),
        Op::AtLeast => truth(a >= b),
        Op::Equal => truth(a == b),
        Op::Unequal => truth(a != b),
        Op::Both => truth(a != 0 && b != 0),
        Op::Either => truth(a != 0 || b != 0),
        Op::Choose => [b, a][usize::from(is_true)],
        Op::Select => [a, b][usize::from(is_true)],
        Op::BitSelect => a & !c | b & c,
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Clamp if b > c => return Err(Undefined::Overflow),
        Op::Clamp => a.clamp(b, c),
        Op::Abs => a.abs(),
        Op::AbsDiff => (a - b).abs(),
        Op::AddSat => saturated(scalar, a + b),
        Op::SubSat => saturated(scalar, a - b),
        Op::HalfAdd => (a + b) >> 1,
        Op::RoundedHalfAdd => (a + b + 1) >> 1,
        Op::MulHi => scalar.wrap((a.wrapping_mul(b) >> bits) as u64),
        Op::Rotate => scalar.wrap((pattern << count | pattern >> (bits - count)) as u64),
        Op::PopCount => pattern.count_ones().into(),
        Op::LeadingZeros => (pattern.leading_zeros() - (128 - bits)).into(),
        Op::Any | Op::All | Op::Shuffle | Op::Digest => unreachable!("{op:?} crosses lanes"),
    })
}
