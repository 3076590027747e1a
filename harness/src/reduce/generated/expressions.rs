//! Edits of a generated kernel's expressions. Each keeps the type.

use super::visit::{bodies, each_expr, operands, within};
use super::Generated;
use crate::explore::kernel::{Expr, Op, Scalar};
use crate::reduce::search::Picker;

fn replace(generated: &mut Generated, picker: &mut Picker, others: fn(&mut Expr) -> Vec<Expr>) {
    for body in bodies(&mut generated.kernel) {
        each_expr(body, &mut |expr| {
            if let Some(other) = picker.among(others(expr)) {
                *expr = other;
            }
        });
    }
}

/// Replaces an expression by one of the nearest of its type that it holds.
pub fn keep_an_operand(generated: &mut Generated, picker: &mut Picker) {
    replace(generated, picker, |expr| {
        let number = expr.number();
        let nearest = |operand: &mut Expr| {
            let mut found = None;
            within(operand, &mut |inner| {
                if inner.number() == number {
                    found.get_or_insert_with(|| inner.clone());
                }
            });
            found.filter(|found| !matches!(found, Expr::Literal(..)))
        };
        operands(expr).into_iter().filter_map(nearest).collect()
    });
}

pub fn make_constant(generated: &mut Generated, picker: &mut Picker) {
    replace(generated, picker, |expr| match expr {
        Expr::Literal(_, lanes) if lanes.len() == 1 => Vec::new(),
        _ => [1, 0].map(|value| Expr::constant(expr.number(), value)).into(),
    });
}

/// A digest is a function of several lines, and one lane may show the fault as well.
pub fn undo_digests(generated: &mut Generated, picker: &mut Picker) {
    replace(generated, picker, |expr| {
        let Expr::Apply(Op::Digest, operands) = expr else { return Vec::new() };
        let (value, width) = (&operands[0], operands[0].number().width);
        let lane = |lane| match width {
            1 => value.clone(),
            _ => Expr::Swizzle(value.clone().into(), vec![lane]),
        };
        (0..width).map(|index| Expr::Convert(Scalar::UInt, lane(index).into())).collect()
    });
}
