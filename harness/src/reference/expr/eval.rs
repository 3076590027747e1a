//! Evaluates a parsed expression.

use super::index::{self, Index};
use super::{lanes, Form, Node};
use crate::reference::functions::{self, Argument};
use crate::reference::number::Dd;
use crate::reference::operators::Binary;
use crate::reference::{Array, Context, Error, Precision, Result, Scope};

pub fn statements(nodes: &[Node], scope: &dyn Scope, context: &mut Context) -> Result<Array> {
    let mut evaluator = Evaluator { scope, context, locals: Vec::new() };
    for node in nodes {
        let value = evaluator.value(node)?;
        evaluator.locals.push(value);
    }
    evaluator
        .locals
        .pop()
        .ok_or_else(|| Error::new("the expression is empty; write a value, or remove the key"))
}

struct Evaluator<'a> {
    scope: &'a dyn Scope,
    context: &'a mut Context,
    locals: Vec<Array>,
}

impl Evaluator<'_> {
    fn value(&mut self, node: &Node) -> Result<Array> {
        self.form(&node.form).map_err(|error| error.at(node.column))
    }

    fn values(&mut self, nodes: &[Node]) -> Result<Vec<Array>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn form(&mut self, form: &Form) -> Result<Array> {
        match form {
            Form::Constant(array) => Ok(array.clone()),
            Form::Pi if self.context.precision == Precision::Double => Ok(Array::real(Dd::PI.hi)),
            Form::Pi => Ok(Array::scalar(Dd::PI)),
            Form::Name(name) => lanes::look_up(name, self.scope),
            Form::Local(statement) => Ok(self.locals[*statement].clone()),
            Form::List(items) if items.is_empty() => Ok(Array::counts([])),
            Form::List(items) => Array::stack(&self.values(items)?, 0),
            Form::Unary(unary, operand) => unary.apply(&self.value(operand)?),
            Form::Operations(first, rest) => self.operations(first, rest),
            Form::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let holds = self.value(condition)?.to_bool();
                let holds = holds.map_err(|error| {
                    error.about("there is no `if`; write `where(condition, x, y)`")
                })?;
                self.value(if holds { then } else { otherwise })
            }
            Form::Cast(ty, operand) => functions::cast(&self.value(operand)?, *ty),
            Form::Call(function, arguments) => {
                let arguments =
                    arguments.iter().map(|(name, given)| Ok((*name, self.argument(given)?)));
                function.call(arguments.collect::<Result<_>>()?, self.context)
            }
            Form::Index(operand, indices) => {
                let array = self.value(operand)?;
                let indices = indices.iter().map(|index| self.index(index));
                index::apply(&array, &indices.collect::<Result<Vec<_>>>()?)
            }
            Form::Lanes(operand, suffix) => lanes::select(&self.value(operand)?, suffix),
        }
    }

    fn operations(&mut self, first: &Node, rest: &[(Binary, usize, Node)]) -> Result<Array> {
        let precision = self.context.precision;
        let mut result = self.value(first)?;
        // The right side of the last comparison: `a < b < c` is `a < b and b < c`.
        let mut middle: Option<Array> = None;
        for (binary, column, node) in rest {
            let right = self.value(node)?;
            let outcome = match &middle {
                None => binary.apply(&result, &right, precision),
                Some(middle) => binary
                    .apply(middle, &right, precision)
                    .and_then(|link| Binary::And.apply(&result, &link, precision)),
            };
            result = outcome.map_err(|error| error.at(*column))?;
            middle = matches!(binary, Binary::Compare(_)).then_some(right);
        }
        Ok(result)
    }

    fn argument(&mut self, argument: &Argument<Node>) -> Result<Argument<Array>> {
        Ok(match argument {
            Argument::Absent => Argument::Absent,
            Argument::Word(word) => Argument::Word(word.clone()),
            Argument::One(node) => Argument::One(self.value(node)?),
            Argument::Many(nodes) => Argument::Many(self.values(nodes)?),
        })
    }

    fn index(&mut self, index: &Index<Node>) -> Result<Index<Array>> {
        let mut part = |part: &Option<Node>| part.as_ref().map(|node| self.value(node)).transpose();
        Ok(match index {
            Index::NewAxis => Index::NewAxis,
            Index::Ellipsis => Index::Ellipsis,
            Index::Slice([start, stop, step]) => {
                Index::Slice([part(start)?, part(stop)?, part(step)?])
            }
            Index::At(node) => Index::At(self.value(node)?),
        })
    }
}
