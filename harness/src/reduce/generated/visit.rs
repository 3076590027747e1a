//! Ways through a kernel's tree. Each visits a thing before its parts.

use crate::explore::kernel::{Block, Expr, Initial, Kernel, Place, Selector, Statement, Var};
use std::rc::Rc;

/// What a statement has, besides its blocks and what it declares.
pub enum Part<'a> {
    Value(&'a mut Expr),
    /// A variable that it writes, copies or lends.
    Memory(&'a mut Var),
}

pub fn parts(statement: &mut Statement) -> Vec<Part<'_>> {
    match statement {
        Statement::Declare(_, initial) => of_initial(initial),
        Statement::Assign(place, _, value) | Statement::Atomic { cell: place, value, .. } => {
            of_place(place).chain([Part::Value(value)]).collect()
        }
        Statement::Copy { to, from } => of_place(to).chain(of_place(from)).collect(),
        Statement::For { from, condition, step: (_, by), .. } => {
            [from, condition, by].map(Part::Value).into()
        }
        Statement::If(value, ..)
        | Statement::While { condition: value, .. }
        | Statement::Switch(value, _)
        | Statement::Return(Some(value))
        | Statement::Collective { value, .. } => vec![Part::Value(value)],
        Statement::Call { arguments, .. } => arguments.iter_mut().flat_map(of_initial).collect(),
        Statement::Ticket { counter, total } => [counter, total].map(Part::Memory).into(),
        Statement::Break
        | Statement::Continue
        | Statement::Return(None)
        | Statement::Barrier { .. }
        | Statement::SubGroupBarrier => Vec::new(),
    }
}

fn of_initial(initial: &mut Initial) -> Vec<Part<'_>> {
    match initial {
        Initial::Value(value) => vec![Part::Value(value)],
        Initial::List(parts) => parts.iter_mut().flat_map(of_initial).collect(),
        Initial::Copy(place) => of_place(place).collect(),
    }
}

fn of_place(Place { var, path, .. }: &mut Place) -> impl Iterator<Item = Part<'_>> {
    [Part::Memory(var)].into_iter().chain(indexes(path).map(Part::Value))
}

fn indexes(path: &mut [Selector]) -> impl Iterator<Item = &mut Expr> {
    path.iter_mut().filter_map(|selector| match selector {
        Selector::Index(index) => Some(index),
        Selector::Field(_) | Selector::Lane(_) => None,
    })
}

pub fn operands(expr: &mut Expr) -> Vec<&mut Expr> {
    match expr {
        Expr::Literal(..) | Expr::Query(..) => Vec::new(),
        Expr::Read(place) => indexes(&mut place.path).collect(),
        Expr::Apply(_, operands) | Expr::Compose(_, operands) => operands.iter_mut().collect(),
        Expr::Convert(_, value)
        | Expr::Saturate(_, value)
        | Expr::Reinterpret(_, value)
        | Expr::Swizzle(value, _) => vec![value],
    }
}

pub fn blocks(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::If(_, then, otherwise) => vec![then, otherwise],
        Statement::For { body, .. } | Statement::While { body, .. } => vec![body],
        Statement::Switch(_, arms) => arms.iter_mut().collect(),
        _ => Vec::new(),
    }
}

pub fn declared(statement: &mut Statement) -> Option<&mut Var> {
    match statement {
        Statement::Declare(var, _)
        | Statement::For { counter: var, .. }
        | Statement::Call { result: var, .. }
        | Statement::Collective { result: var, .. } => Some(var),
        _ => None,
    }
}

/// The kernel's body and those of its functions. A call keeps its old function until it is linked.
pub fn bodies(kernel: &mut Kernel) -> impl Iterator<Item = &mut Block> {
    let functions = kernel.functions.iter_mut().map(|function| &mut Rc::make_mut(function).body);
    [&mut kernel.body].into_iter().chain(functions)
}

pub fn each_block(block: &mut Block, visit: &mut dyn FnMut(&mut Block)) {
    visit(block);
    block.iter_mut().flat_map(blocks).for_each(|inner| each_block(inner, visit));
}

pub fn each_statement(block: &mut [Statement], visit: &mut dyn FnMut(&mut Statement)) {
    for statement in block {
        visit(statement);
        blocks(statement).into_iter().for_each(|inner| each_statement(inner, visit));
    }
}

pub fn within(expr: &mut Expr, visit: &mut dyn FnMut(&mut Expr)) {
    visit(expr);
    operands(expr).into_iter().for_each(|operand| within(operand, visit));
}

pub fn each_expr(block: &mut [Statement], visit: &mut dyn FnMut(&mut Expr)) {
    each_statement(block, &mut |statement| {
        for part in parts(statement) {
            if let Part::Value(value) = part {
                within(value, visit);
            }
        }
    });
}

/// Visits each use of a variable, but not its declaration.
pub fn each_use(block: &mut [Statement], visit: &mut dyn FnMut(&mut Var)) {
    each_statement(block, &mut |statement| {
        for part in parts(statement) {
            if let Part::Memory(var) = part {
                visit(var);
            }
        }
    });
    each_expr(block, &mut |expr| {
        if let Expr::Read(place) = expr {
            visit(&mut place.var);
        }
    });
}

/// Replaces each statement for which `edit` gives others. It is told whether one ends its function.
pub fn rewrite(kernel: &mut Kernel, mut edit: impl FnMut(&mut Statement, bool) -> Option<Block>) {
    fn walk(
        block: &mut Block,
        is_body: bool,
        edit: &mut dyn FnMut(&mut Statement, bool) -> Option<Block>,
    ) {
        let length = block.len();
        for (index, mut statement) in std::mem::take(block).into_iter().enumerate() {
            match edit(&mut statement, is_body && index + 1 == length) {
                Some(others) => block.extend(others),
                None => {
                    blocks(&mut statement).into_iter().for_each(|inner| walk(inner, false, edit));
                    block.push(statement);
                }
            }
        }
    }
    bodies(kernel).for_each(|body| walk(body, true, &mut edit));
}
