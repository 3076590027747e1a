//! Expressions and declarations as OpenCL C.

use super::{Expr, Initial, Number, Op, Place, Query, Scalar, Selector, Space, Type, Variable};
use std::collections::BTreeSet;

/// Spells expressions, and notes the helper functions that they call.
#[derive(Default)]
pub struct Speller {
    pub digested: BTreeSet<Number>,
}

/// How loosely a piece of text binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Postfix,
    Prefix,
    Infix,
}

use Binding::*;

impl Speller {
    pub fn expr(&mut self, expr: &Expr) -> String {
        self.spell(expr).0
    }

    pub fn operand(&mut self, expr: &Expr) -> String {
        self.within(Prefix, expr)
    }

    pub fn initial(&mut self, initial: &Initial) -> String {
        match initial {
            Initial::Value(value) => self.expr(value),
            Initial::Copy(place) => self.place(place),
            Initial::List(parts) => {
                format!("{{{}}}", joined(parts.iter().map(|part| self.initial(part))))
            }
        }
    }

    pub fn place(&mut self, place: &Place) -> String {
        let Variable { name, ty, is_pointer, .. } = &*place.var;
        let (mut text, mut ty) = (name.clone(), ty.clone());
        let mut dot = ".";
        match (is_pointer, &ty, place.path.is_empty()) {
            (false, ..) | (_, Type::Array(..), _) => {}
            (_, _, true) => text = format!("*{name}"),
            (_, Type::Record(_), _) => dot = "->",
            (_, Type::Number(_), _) => text = format!("(*{name})"),
        }
        for selector in &place.path {
            text += &match (selector, &ty) {
                (Selector::Index(Expr::Literal(_, index)), _) => format!("[{}]", index[0]),
                (Selector::Index(query @ Expr::Query(..)), _) => format!("[{}]", self.sized(query)),
                (Selector::Index(index), _) => format!("[{}]", self.expr(index)),
                (Selector::Field(field), Type::Record(record)) => {
                    format!("{dot}{}", record.fields[*field].0)
                }
                (Selector::Field(lane) | Selector::Lane(lane), _) => {
                    format!(".{}", swizzle(ty.number().width, &[*lane]))
                }
            };
            (ty, dot) = (selector.part_of(&ty), ".");
        }
        text
    }

    pub fn address(&mut self, place: &Place) -> String {
        let is_pointer = place.var.is_pointer || matches!(place.ty, Type::Array(..));
        match place.path.is_empty() && is_pointer {
            true => place.var.name.clone(),
            false => format!("&{}", self.place(place)),
        }
    }

    /// An operand that may stay a `size_t`, as people write it, since no arithmetic is done on it.
    fn sized(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Query(query, dimension) => format!("{}({dimension})", query_name(*query)),
            _ => self.operand(expr),
        }
    }

    fn within(&mut self, loosest: Binding, expr: &Expr) -> String {
        match self.spell(expr) {
            (text, binding) if binding > loosest => format!("({text})"),
            (text, _) => text,
        }
    }

    fn call(&mut self, name: &str, operands: &[Expr]) -> (String, Binding) {
        (format!("{name}({})", joined(operands.iter().map(|it| self.expr(it)))), Postfix)
    }

    fn spell(&mut self, expr: &Expr) -> (String, Binding) {
        let number = expr.number();
        match expr {
            Expr::Literal(_, lanes) => (literal(number, lanes), Prefix),
            Expr::Read(place) => {
                let is_dereferenced = place.var.is_pointer && place.path.is_empty();
                (self.place(place), if is_dereferenced { Prefix } else { Postfix })
            }
            Expr::Query(..) => (format!("(uint){}", self.sized(expr)), Prefix),
            Expr::Apply(op, operands) => self.apply(*op, operands, number),
            // A cast to a signed type that is too small is left to the compiler. `convert_` wraps.
            Expr::Convert(to, value) => {
                let from = value.number().scalar;
                let may_not_fit = !to.is_unsigned() && to.size() <= from.size();
                match number.width > 1 || may_not_fit {
                    true => (format!("convert_{number}({})", self.expr(value)), Postfix),
                    false => (format!("({number}){}", self.operand(value)), Prefix),
                }
            }
            Expr::Saturate(_, value) => {
                (format!("convert_{number}_sat({})", self.expr(value)), Postfix)
            }
            Expr::Reinterpret(_, value) => (format!("as_{number}({})", self.expr(value)), Postfix),
            Expr::Swizzle(vector, lanes) => {
                let lanes = swizzle(vector.number().width, lanes);
                (format!("{}.{lanes}", self.within(Postfix, vector)), Postfix)
            }
            Expr::Compose(_, parts) => (self.call(&format!("({number})"), parts).0, Prefix),
        }
    }

    fn apply(&mut self, op: Op, operands: &[Expr], result: Number) -> (String, Binding) {
        let first = operands[0].number();
        let (text, binding) = match (op, symbol(op)) {
            (Op::Digest, _) => {
                self.digested.insert(first);
                return self.call(&format!("digest_{first}"), operands);
            }
            (Op::Complement, _) => (format!("~{}", self.operand(&operands[0])), Prefix),
            (Op::Choose, _) => {
                let [yes, no, condition] = [0, 1, 2].map(|index| self.operand(&operands[index]));
                (format!("{condition} ? {yes} : {no}"), Infix)
            }
            (Op::Less | Op::AtLeast | Op::Equal | Op::Unequal, Some(symbol)) => {
                let [left, right] = [0, 1].map(|index| self.sized(&operands[index]));
                (format!("{left} {symbol} {right}"), Infix)
            }
            (_, Some(symbol)) => {
                // The product of two `ushort`s would overflow the `int` that they become.
                let widened = if op == Op::Multiply && first.is_promoted() { "(uint)" } else { "" };
                let [left, right] = [0, 1].map(|index| self.operand(&operands[index]));
                (format!("{widened}{left} {symbol} {right}"), Infix)
            }
            (_, None) => {
                let is_f_named =
                    first.scalar.is_float() && matches!(op, Op::Min | Op::Max | Op::Abs);
                let name = format!("{}{}", if is_f_named { "f" } else { "" }, builtin(op));
                return self.call(&name, operands);
            }
        };
        match result.is_promoted() {
            true => (format!("({result})({text})"), Prefix),
            false => (text, binding),
        }
    }
}

pub fn joined(parts: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(parts.into_iter().map(|part| part.to_string())).join(", ")
}

pub fn symbol(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Add => "+",
        Op::Subtract => "-",
        Op::Multiply => "*",
        Op::Divide => "/",
        Op::Remainder => "%",
        Op::And => "&",
        Op::Or => "|",
        Op::Xor => "^",
        Op::ShiftLeft => "<<",
        Op::ShiftRight => ">>",
        Op::Less => "<",
        Op::AtLeast => ">=",
        Op::Equal => "==",
        Op::Unequal => "!=",
        Op::Both => "&&",
        Op::Either => "||",
        _ => return None,
    })
}

/// Its name as a builtin, or in that of an atomic or a collective function.
pub fn builtin(op: Op) -> &'static str {
    match op {
        Op::Add => "add",
        Op::Subtract => "sub",
        Op::And => "and",
        Op::Or => "or",
        Op::Xor => "xor",
        Op::Any => "any",
        Op::All => "all",
        Op::Select => "select",
        Op::BitSelect => "bitselect",
        Op::Min => "min",
        Op::Max => "max",
        Op::Clamp => "clamp",
        Op::Abs => "abs",
        Op::AbsDiff => "abs_diff",
        Op::AddSat => "add_sat",
        Op::SubSat => "sub_sat",
        Op::HalfAdd => "hadd",
        Op::RoundedHalfAdd => "rhadd",
        Op::MulHi => "mul_hi",
        Op::Rotate => "rotate",
        Op::PopCount => "popcount",
        Op::LeadingZeros => "clz",
        Op::Fma => "fma",
        Op::Shuffle => "shuffle",
        _ => unreachable!("{op:?} is no function"),
    }
}

fn query_name(query: Query) -> &'static str {
    match query {
        Query::LocalId => "get_local_id",
        Query::LocalSize => "get_local_size",
        Query::GroupId => "get_group_id",
        Query::GroupCount => "get_num_groups",
        Query::GlobalId => "get_global_id",
        Query::GlobalSize => "get_global_size",
        Query::Offset => "get_global_offset",
    }
}

fn literal(number: Number, lanes: &[i128]) -> String {
    let spell = |&value: &i128| {
        let digits = if value > 9999 { format!("{value:#x}") } else { value.to_string() };
        match number.scalar {
            Scalar::Int if value == i32::MIN.into() => "INT_MIN".into(),
            Scalar::Long if value == i64::MIN.into() => "LONG_MIN".into(),
            Scalar::UInt => digits + "u",
            Scalar::Long => digits + "L",
            Scalar::ULong => digits + "UL",
            Scalar::Half | Scalar::Float => format!("{value}.0f"),
            Scalar::Double => format!("{value}.0"),
            _ => digits,
        }
    };
    match lanes {
        [only] if number.scalar.size() < 4 => format!("({number}){}", spell(only)),
        [only] => spell(only),
        [first, rest @ ..] if rest.iter().all(|lane| lane == first) => {
            format!("({number})({})", spell(first))
        }
        _ => format!("({number})({})", joined(lanes.iter().map(spell))),
    }
}

fn swizzle(width: usize, lanes: &[usize]) -> String {
    let half = width / 2;
    let halves = [("lo", 0, 1), ("hi", half, 1), ("even", 0, 2), ("odd", 1, 2)];
    let is_it = |start, step| lanes.iter().copied().eq((start..).step_by(step).take(half));
    match halves.into_iter().find(|&(_, start, step)| width >= 4 && is_it(start, step)) {
        Some((name, ..)) => name.into(),
        None if width <= 4 && lanes.len() <= 4 => {
            lanes.iter().map(|&lane| ['x', 'y', 'z', 'w'][lane]).collect()
        }
        None => lanes.iter().fold("s".into(), |text, lane| format!("{text}{lane:x}")),
    }
}

/// Such as `uint rows[2][3]`.
pub fn declarator(ty: &Type, name: &str) -> String {
    match ty {
        Type::Number(number) => format!("{number} {name}"),
        Type::Record(record) => format!("{} {name}", record.name),
        Type::Array(element, length) => declarator(element, &format!("{name}[{length}]")),
    }
}

pub fn declaration(variable: &Variable) -> String {
    let volatile = if variable.is_volatile { "volatile " } else { "" };
    let space = match variable.space {
        Space::Private => "",
        Space::Local => "local ",
        Space::Global => "global ",
        Space::Constant => "constant ",
    };
    let rest = match variable.is_pointer {
        true => declarator(variable.ty.element(), &format!("*{}", variable.name)),
        false => declarator(&variable.ty, &variable.name),
    };
    format!("{volatile}{space}{rest}")
}

/// The function behind [`Op::Digest`].
pub fn digest_function(number: Number) -> String {
    let words = Scalar::UInt.times(number.width);
    let lanes = match number.scalar {
        real if real.is_float() => {
            format!("as_{words}(convert_{}(v))", Scalar::Int.times(number.width))
        }
        Scalar::Long | Scalar::ULong => format!("convert_{words}(v ^ (v >> 32))"),
        _ => format!("convert_{words}(v)"),
    };
    let body = match number.width {
        1 => format!("    return {lanes};"),
        width => {
            let weights = joined((0..width).map(|lane| 2 * lane + 1));
            let terms = Vec::from_iter((0..width).map(|lane| format!("w.s{lane:x}"))).join(" + ");
            format!("    {words} w = {lanes} * ({words})({weights});\n    return {terms};")
        }
    };
    format!("static uint digest_{number}({number} v) {{\n{body}\n}}\n")
}
