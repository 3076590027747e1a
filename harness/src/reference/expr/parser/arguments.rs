//! Parses a call, and matches its arguments to the function's signature.

use super::{Form, Node, Parser};
use crate::reference::functions::{self, Argument, Function, Parameter};
use crate::reference::{ElementType, Error, Result};

impl Parser<'_> {
    /// After the opening parenthesis.
    pub(super) fn call(&mut self, name: &str) -> Result<Form> {
        if let Some(ty) = ElementType::named(name) {
            let operand = self.expression()?;
            return self.expect(")").map(|()| Form::Cast(ty, Box::new(operand)));
        }
        let function = functions::find(name)?;
        let parameters = function.parameters();
        let mut given: Vec<Option<Argument<Node>>> = parameters.iter().map(|_| None).collect();
        let mut position = Some(0);
        self.sequence(")", &mut |parser| {
            let column = parser.peek().column;
            let slot =
                parser.slot(function, &parameters, &mut position).map_err(|e| e.at(column))?;
            given[slot] = Some(match (given[slot].take(), parser.argument(&parameters[slot])?) {
                (None, argument) => argument,
                (Some(Argument::Many(first)), Argument::Many(more)) => {
                    Argument::Many(first.into_iter().chain(more).collect())
                }
                _ => {
                    return Err(function.misuse(&format!(
                        "`{}` is given twice; remove one",
                        parameters[slot].name
                    )))
                }
            });
            Ok(())
        })?;
        let complete = |(parameter, given): (&Parameter, Option<Argument<Node>>)| {
            let argument = match (given, parameter.default) {
                (Some(Argument::Many(nodes)), _) => Argument::Many(unwrap_list(nodes)),
                (Some(argument), _) => argument,
                (None, Some(default)) => Parser::new(default)?.argument(parameter)?,
                (None, None) => {
                    return Err(function.misuse(&format!("`{}` is missing", parameter.name)))
                }
            };
            Ok((parameter.name, argument))
        };
        Ok(Form::Call(function, parameters.iter().zip(given).map(complete).collect::<Result<_>>()?))
    }

    /// Which parameter the next argument is for. `position` is gone once an argument was named.
    fn slot(
        &mut self,
        function: &Function,
        parameters: &[Parameter],
        position: &mut Option<usize>,
    ) -> Result<usize> {
        if let Some(keyword) = self.assigned_name() {
            *position = None;
            let names = parameters.iter().map(|parameter| parameter.name);
            let slot = names.clone().position(|name| name == keyword.text);
            return slot.ok_or_else(|| {
                Error::unknown("argument", keyword.text, names).about(function.name())
            });
        }
        match *position {
            Some(slot) if slot < parameters.len() => {
                *position = Some(slot + usize::from(!parameters[slot].repeats));
                Ok(slot)
            }
            Some(_) => Err(function.misuse("too many arguments")),
            None => Err(function
                .misuse("an argument after a named one needs a name; name it, or move it forward")),
        }
    }

    fn argument(&mut self, parameter: &Parameter) -> Result<Argument<Node>> {
        if parameter.default == Some("None") && self.eat("None") {
            return Ok(Argument::Absent);
        }
        if let Some(check) = parameter.word_check() {
            let word = self.word(&format!("a word for `{}`", parameter.name))?;
            check(word.text).map_err(|error| error.at(word.column))?;
            return Ok(Argument::Word(word.text.into()));
        }
        let node = self.expression()?;
        Ok(if parameter.repeats { Argument::Many(vec![node]) } else { Argument::One(node) })
    }
}

/// Lets `concat([a, b])` mean `concat(a, b)`, as in NumPy.
fn unwrap_list(mut nodes: Vec<Node>) -> Vec<Node> {
    match nodes.as_mut_slice() {
        [Node { form: Form::List(items), .. }] => std::mem::take(items),
        _ => nodes,
    }
}
