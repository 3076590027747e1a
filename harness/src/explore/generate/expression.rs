//! Expressions that are defined for every value of their variables.

use super::data::digest;
use super::scope::Scope;
use super::Generator;
use crate::explore::kernel::{Expr, Number, Op, Query, Scalar};

/// Every real value is a whole number no larger than this, so that `a * b + c` is exact in any
/// order, fused or not.
fn real_limit(scalar: Scalar) -> i128 {
    match scalar {
        Scalar::Half => 31,
        Scalar::Float => 1000,
        _ => 1_000_000,
    }
}

impl Generator {
    pub(super) fn lanes(&mut self, number: Number) -> Vec<i128> {
        let (scalar, range) = (number.scalar, number.scalar.whole_numbers());
        let lane = |_| {
            let (bits, kind) =
                (i128::from(self.dice.bits()), self.dice.below(4 + 2 * number.width));
            match kind {
                _ if scalar.is_float() => bits % 63 - 31,
                0 => self.dice.pick(&[*range.start(), *range.end()]),
                1 => {
                    scalar.wrap((1 << (bits % i128::from(scalar.bits()))) - (bits >> 8 & 1) as u64)
                }
                2 => scalar.wrap(bits as u64),
                _ if scalar.is_unsigned() => 1 + bits % 99,
                _ => bits % 199 - 99,
            }
        };
        (0..number.width).map(lane).collect()
    }

    pub(super) fn literal(&mut self, number: Number) -> Expr {
        match number.width > 4 && self.dice.percent(50) {
            true => Expr::constant(number, self.lanes(number.scalar.times(1))[0]),
            false => Expr::Literal(number, self.lanes(number)),
        }
    }

    pub(super) fn expression(&mut self, scope: &Scope, number: Number, depth: usize) -> Expr {
        if depth == 0 {
            // Of a few, one that needs no conversion if there is any.
            let mut places = [(); 3].map(|()| self.place(scope, false, |_| false));
            places.sort_by_key(|place| place.ty.number() != number);
            let [place, ..] = places;
            return self.adapted(place.into(), number);
        }
        let operand = |this: &mut Self| {
            let depth = this.dice.below(depth);
            this.expression(scope, number, depth)
        };
        let a = self.expression(scope, number, depth - 1);
        let b = Some(operand(self)).filter(|b| *b != a && self.dice.percent(80));
        let b = b.unwrap_or_else(|| self.literal(number));
        match self.dice.below(12) {
            0 if number.width == 1 => Expr::Apply(Op::Choose, vec![a, b, self.condition(scope)]),
            0 => {
                let mask = self.comparison(scope, number);
                Expr::Apply(self.dice.pick(&[Op::Choose, Op::Select]), vec![a, b, mask])
            }
            1 if number.width > 1 => self.rearranged(scope, a, b),
            _ if number.scalar.is_float() => {
                let c = operand(self);
                self.real(a, b, c)
            }
            2 => Expr::Apply(Op::BitSelect, vec![a, b, operand(self)]),
            3 if number.width > 1 => {
                let mask = self.comparison(scope, number);
                a.with(Op::Xor, self.adapted(mask, number))
            }
            _ => self.integer(a, b),
        }
    }

    fn real(&mut self, a: Expr, b: Expr, c: Expr) -> Expr {
        let number = a.number();
        let wide = match self.dice.below(6) {
            0 => return a.with(self.dice.pick(&[Op::Min, Op::Max]), b),
            1 => Expr::Apply(Op::Abs, vec![a]).with(Op::Subtract, b),
            2 => Expr::Apply(Op::Fma, vec![a, b, c]),
            3 => a.with(Op::Multiply, b).with(Op::Add, c),
            _ => a.with(self.dice.pick(&[Op::Add, Op::Subtract]), b),
        };
        let [low, high] = [-1, 1].map(|it| Expr::constant(number, it * real_limit(number.scalar)));
        Expr::Apply(Op::Clamp, vec![wide, low, high])
    }

    fn integer(&mut self, a: Expr, b: Expr) -> Expr {
        use Op::*;
        let number = a.number();
        let (bits, is_unsigned) = (number.scalar.bits() as usize, number.scalar.is_unsigned());
        let constant = |value: usize| Expr::constant(number, value as i128);
        // Builtins are what kernels of vectors are about. Elsewhere they only lengthen the build.
        let kinds = if self.theme.has_vectors || self.dice.percent(25) { 14 } else { 8 };
        match self.dice.below(kinds) {
            0..=3 if is_unsigned => a.with(self.dice.pick(&[Add, Add, Subtract, Multiply]), b),
            // Signed arithmetic must not overflow: it is done on small values, or without the sign.
            0 | 1 => {
                let [a, b] = [a, b].map(|it| it.with(ShiftRight, constant(bits / 2 + 1)));
                a.with(self.dice.pick(&[Add, Subtract, Multiply]), b)
            }
            2 | 3 => {
                let [a, b] = [a, b].map(|it| reinterpreted(it, number.unsigned()));
                reinterpreted(a.with(self.dice.pick(&[Add, Subtract, Multiply]), b), number)
            }
            4 => a.with(Xor, b),
            5 if self.dice.percent(30) => Expr::Apply(Complement, vec![a]).with(Xor, b),
            5 => a.with(self.dice.pick(&[And, Or]), b),
            6 => {
                let count = match self.dice.percent(50) || matches!(b, Expr::Literal(..)) {
                    true => constant(self.dice.among(1..=bits - 1)),
                    false if number.is_promoted() => b.with(And, constant(bits - 1)),
                    false => b,
                };
                a.with(
                    if is_unsigned && self.dice.percent(50) { ShiftLeft } else { ShiftRight },
                    count,
                )
            }
            7 => {
                let divisor = match self.dice.percent(50) || matches!(b, Expr::Literal(..)) {
                    true => constant(self.dice.among(2..=100)),
                    false => b.with(And, constant(63)).with(Or, constant(1)),
                };
                a.with(self.dice.pick(&[Divide, Remainder]), divisor)
            }
            8 => {
                let op = self.dice.pick(&[PopCount, LeadingZeros, Abs]);
                // C leaves `abs` of the least number undefined, so no find should rest on that.
                let a = if op == Abs && !is_unsigned { a.with(Or, constant(1)) } else { a };
                reinterpreted(Expr::Apply(op, vec![a]), number).with(Xor, b)
            }
            9 => reinterpreted(a.with(AbsDiff, b), number),
            10 => a.with(Rotate, b),
            _ => a.with(
                self.dice.pick(&[Min, Max, AddSat, SubSat, HalfAdd, RoundedHalfAdd, MulHi]),
                b,
            ),
        }
    }

    /// A vector with lanes from these.
    fn rearranged(&mut self, scope: &Scope, a: Expr, b: Expr) -> Expr {
        let number = a.number();
        if number.width != 3 && self.dice.percent(40) {
            return a.with(Op::Shuffle, self.expression(scope, number.unsigned(), 0));
        }
        let widths = [number.width / 2, number.width - number.width / 2];
        Expr::Compose(number, vec![self.swizzled(a, widths[0]), self.swizzled(b, widths[1])])
    }

    fn swizzled(&mut self, vector: Expr, width: usize) -> Expr {
        let had = vector.number().width;
        let lanes = match had == 2 * width && self.dice.percent(70) {
            true => {
                let (start, step) = self.dice.pick(&[(0, 1), (width, 1), (0, 2), (1, 2)]);
                (0..width).map(|lane| start + step * lane).collect()
            }
            false => (0..width).map(|_| self.dice.below(had)).collect(),
        };
        Expr::Swizzle(vector.into(), lanes)
    }

    /// A value of any type, made into one of this type.
    pub(super) fn adapted(&mut self, value: Expr, to: Number) -> Expr {
        let from = value.number();
        match (from.width, to.width) {
            _ if from == to => value,
            (2.., 1) if to == Number::UINT && self.dice.percent(40) => digest(value),
            (2.., width) if width != from.width => {
                let resized = self.swizzled(value, width);
                self.adapted(resized, to)
            }
            _ if to.scalar.is_float() => {
                let whole = Scalar::Int.times(to.width);
                let limit = Expr::constant(whole, real_limit(to.scalar) + 1);
                Expr::Convert(
                    to.scalar,
                    self.adapted(value, whole).with(Op::Remainder, limit).into(),
                )
            }
            (1, 2..) => {
                let spread = Expr::Compose(to, vec![self.adapted(value, to.scalar.times(1))]);
                spread.with(Op::Xor, Expr::Literal(to, self.lanes(to)))
            }
            _ if from.scalar.is_float() && to.scalar == Scalar::Int => {
                Expr::Convert(to.scalar, value.into())
            }
            _ if from.scalar.is_float() || self.dice.percent(10) => {
                Expr::Saturate(to.scalar, value.into())
            }
            _ if from.scalar.size() == to.scalar.size() => reinterpreted(value, to),
            _ => Expr::Convert(to.scalar, value.into()),
        }
    }

    fn comparison(&mut self, scope: &Scope, number: Number) -> Expr {
        let [a, b] = [(); 2].map(|()| self.expression(scope, number, 0));
        let b = if a == b { self.literal(number) } else { b };
        a.with(self.dice.pick(&[Op::Less, Op::AtLeast, Op::Less, Op::Unequal]), b)
    }

    /// One on which work-items are likely to differ.
    pub(super) fn condition(&mut self, scope: &Scope) -> Expr {
        let number = self.number();
        match self.dice.below(8) {
            0 | 1 => {
                let item = Expr::uint(self.dice.among(1..=self.geometry.group_size()));
                scope.me().with(self.dice.pick(&[Op::Less, Op::AtLeast]), item)
            }
            2 => {
                let [a, b] = [(); 2].map(|()| self.condition(scope));
                a.with(self.dice.pick(&[Op::Both, Op::Either]), b)
            }
            3 | 4 if number.width > 1 => {
                let mask = self.comparison(scope, number);
                Expr::Apply(self.dice.pick(&[Op::Any, Op::All]), vec![mask])
            }
            3 | 4 => self.comparison(scope, number),
            _ => {
                let value = self.expression(scope, Number::UINT, 0);
                self.test_of(value)
            }
        }
    }

    pub(super) fn test_of(&mut self, value: Expr) -> Expr {
        let rest = match self.dice.percent(50) {
            true => value.with(Op::Remainder, Expr::uint(3)),
            false => value.with(Op::And, Expr::uint(1 << self.dice.below(3))),
        };
        rest.with(self.dice.pick(&[Op::Equal, Op::Unequal]), Expr::uint(0))
    }

    /// A `uint` with one value in the whole group.
    pub(super) fn uniform(&mut self, scope: &Scope) -> Expr {
        let shared = Vec::from_iter(scope.roots.iter().filter(|root| root.is_uniform));
        let dimension = self.dice.below(self.geometry.local.len());
        let query = self.dice.pick(&[Query::GroupId, Query::GroupId, Query::GroupCount]);
        // The latest is a loop's counter or was read from local memory.
        let root =
            if self.dice.percent(50) { shared.last().copied() } else { self.dice.any(shared) };
        let value = Expr::from(root.map_or(&scope.count, |root| &root.var));
        match self.dice.percent(25) {
            true => value.with(Op::Add, Expr::Query(query, dimension)),
            false => value,
        }
    }
}

fn reinterpreted(value: Expr, to: Number) -> Expr {
    match value.number() == to {
        true => value,
        false => Expr::Reinterpret(to.scalar, value.into()),
    }
}
