//! Edits of a generated kernel's statements.

use super::visit::{self, bodies, each_block, each_expr, each_statement, each_use, rewrite};
use super::Generated;
use crate::explore::kernel::{
    AtomicWay, Block, Expr, Function, Initial, Op, Place, Space, Statement, Var, Variable,
};
use crate::reduce::search::Picker;
use std::collections::HashMap;

/// Most of a kernel hangs on its declarations and on its last statement, so those stay for now.
pub fn drop_statements(generated: &mut Generated, picker: &mut Picker) {
    rewrite(&mut generated.kernel, |statement, is_last| {
        let stays = is_last || matches!(statement, Statement::Declare(..));
        (!stays && picker.picks()).then(Block::new)
    });
}

pub fn drop_declarations(generated: &mut Generated, picker: &mut Picker) {
    rewrite(&mut generated.kernel, |statement, is_last| {
        let goes = is_last || matches!(statement, Statement::Declare(..));
        (goes && picker.picks()).then(Block::new)
    });
}

/// Replaces a statement by one of its blocks, or by a simpler one of its kind.
pub fn open_blocks(generated: &mut Generated, picker: &mut Picker) {
    rewrite(&mut generated.kernel, |statement, _| picker.among(simpler(statement.clone())));
}

fn simpler(statement: Statement) -> Vec<Block> {
    let declare = |var, value| Statement::Declare(var, Initial::Value(value));
    let if_equal = |value: &Expr, wanted: usize, block: &Block| {
        let condition =
            value.clone().with(Op::Equal, Expr::constant(value.number(), wanted as i128));
        vec![Statement::If(condition, block.clone(), Block::new())]
    };
    let mut blocks = match statement {
        Statement::If(_, then, otherwise) if otherwise.is_empty() => vec![then],
        Statement::If(condition, then, otherwise) => {
            let if_not = if_equal(&condition, 0, &otherwise);
            let if_so = vec![Statement::If(condition, then.clone(), Block::new())];
            let apart =
                [[if_so, otherwise.clone()].concat(), [then.clone(), if_not.clone()].concat()];
            [then, otherwise, if_not].into_iter().chain(apart).collect()
        }
        Statement::For { counter, from, body, .. } => {
            vec![[vec![declare(counter, from)], body].concat()]
        }
        Statement::While { body, .. } => vec![body],
        Statement::Switch(selector, arms) => {
            let branches =
                arms.iter().enumerate().map(|(index, arm)| if_equal(&selector, index, arm));
            let without = |index| {
                let others = [&arms[..index], &arms[index + 1..]].concat();
                vec![Statement::Switch(selector.clone(), others)]
            };
            arms.iter().cloned().chain(branches).chain((0..arms.len()).map(without)).collect()
        }
        Statement::Collective { result, value, .. } => vec![vec![declare(result, value)]],
        Statement::Atomic { cell, op, value, .. } => {
            vec![vec![Statement::Atomic { cell, op, value, way: AtomicWay::Direct }]]
        }
        _ => Vec::new(),
    };
    blocks.retain(|block| !block.is_empty());
    blocks
}

/// Puts a function's statements in the place of its only call, where that is in the kernel itself.
pub fn inline_calls(generated: &mut Generated, picker: &mut Picker) {
    let kernel = &mut generated.kernel;
    let mut calls: HashMap<String, usize> = HashMap::new();
    for body in bodies(kernel) {
        each_statement(body, &mut |statement| {
            if let Statement::Call { function, .. } = statement {
                *calls.entry(function.name.clone()).or_default() += 1;
            }
        });
    }
    let mut inlined = None;
    each_block(&mut kernel.body, &mut |block| {
        for (index, statement) in block.iter().enumerate() {
            let Statement::Call { result, function, arguments } = statement else { continue };
            if calls[&function.name] == 1 && picker.picks() {
                inlined = Some(function.name.clone());
                let body = body_of_call(function, arguments, result);
                block.splice(index..=index, body);
                return;
            }
        }
    });
    kernel.functions.retain(|function| Some(&function.name) != inlined.as_ref());
}

fn body_of_call(function: &Function, arguments: &[Initial], result: &Var) -> Block {
    let (mut block, mut names) = (Block::new(), HashMap::new());
    // Every function calls its first variables the same.
    let renamed = |var: &Var| {
        Var::new(Variable { name: format!("{}_{}", var.name, var.id), ..(**var).clone() })
    };
    for (parameter, argument) in function.parameters.iter().zip(arguments) {
        match argument {
            Initial::Copy(place) if parameter.is_pointer => {
                _ = names.insert(parameter.id, place.var.clone())
            }
            _ => block.push(Statement::Declare(parameter.clone(), argument.clone())),
        }
    }
    block.extend(function.body.iter().cloned());
    let last = matches!(block.last(), Some(Statement::Return(_))).then(|| block.pop()).flatten();
    each_statement(&mut block, &mut |statement| {
        if let Statement::Return(value) = statement {
            *value = None;
        }
        if let Some(var) = visit::declared(statement) {
            *var = renamed(var);
            names.insert(var.id, var.clone());
        }
    });
    if let Some(Statement::Return(Some(value))) = last {
        block.push(Statement::Declare(result.clone(), Initial::Value(value)));
    }
    each_use(&mut block, &mut |var| *var = names.get(&var.id).unwrap_or(var).clone());
    block
}

/// The variable that a statement gives a whole new value, and that value.
fn assignment(statement: &Statement) -> Option<(&Var, Expr)> {
    match statement {
        Statement::Declare(var, Initial::Value(value)) => Some((var, value.clone())),
        Statement::Assign(Place { var, path, .. }, op, value)
            if path.is_empty() && var.space == Space::Private =>
        {
            let combined = op.map(|op| Expr::from(var).with(op, value.clone()));
            Some((var, combined.unwrap_or(value.clone())))
        }
        _ => None,
    }
}

/// Drops an assignment, and puts its value where the rest of its block reads the variable.
pub fn propagate(generated: &mut Generated, picker: &mut Picker) {
    for body in bodies(&mut generated.kernel) {
        each_block(body, &mut |block| {
            let all = block.iter().enumerate().rev();
            let all = all.filter_map(|(index, it)| Some((index, assignment(it)?)));
            let Some((index, (var, value))) = picker.among(all) else { return };
            let read = Expr::from(var);
            block.remove(index);
            replace(&mut block[index..], &read, &value);
        });
    }
}

fn replace(block: &mut [Statement], old: &Expr, new: &Expr) {
    // The new may hold the old, which must stay there.
    let mut to_pass = 0;
    let mut size = 0;
    visit::within(&mut new.clone(), &mut |_| size += 1);
    each_expr(block, &mut |expr| {
        if to_pass == 0 && expr == old {
            (*expr, to_pass) = (new.clone(), size);
        }
        to_pass -= usize::from(to_pass > 0);
    });
}

/// Where the kernel ends by storing a variable, uses that place for it from the start.
pub fn work_in_the_output(generated: &mut Generated, picker: &mut Picker) {
    let body = &mut generated.kernel.body;
    let Some(Statement::Assign(output, None, read @ Expr::Read(kept))) = body.last() else {
        return;
    };
    if !picker.picks() {
        return;
    }
    let (output, read, kept) = (output.clone(), read.clone(), (**kept).clone());
    body.pop();
    replace(body, &read, &output.clone().into());
    each_statement(body, &mut |statement| match statement {
        Statement::Assign(place, ..) if *place == kept => *place = output.clone(),
        _ => {}
    });
}
