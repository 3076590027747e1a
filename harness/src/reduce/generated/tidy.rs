//! Makes an edited kernel compile again, and drops what it no longer uses.

use super::visit::{self, bodies, each_expr, each_statement, each_use, Part};
use super::Generated;
use crate::explore::kernel::{
    AtomicWay, Block, Collective, Expr, Kernel, Need, Scalar, Statement, Type, Var,
};
use crate::reduce::search::Picker;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

pub fn begin_to_sweep(generated: &mut Generated, picker: &mut Picker) {
    generated.is_swept |= picker.picks();
}

/// A variable that has gone reads as 1, and what wrote it goes too. So does a stray `break`.
pub fn mend(kernel: &mut Kernel) {
    let ids = |vars: &mut dyn Iterator<Item = &Var>| Vec::from_iter(vars.map(|var| var.id));
    let tables = ids(&mut kernel.tables.iter().map(|(table, _)| table));
    for function in kernel.functions.iter_mut().map(Rc::make_mut) {
        let scope = [tables.clone(), ids(&mut function.parameters.iter())].concat();
        mend_block(&mut function.body, scope, Jumps::default());
    }
    let own = ids(&mut kernel.parameters.iter().map(|(var, _)| var).chain(&kernel.locals));
    mend_block(&mut kernel.body, [tables, own].concat(), Jumps::default());
}

#[derive(Clone, Copy, Default)]
struct Jumps {
    may_break: bool,
    may_continue: bool,
}

fn mend_block(block: &mut Block, mut scope: Vec<usize>, jumps: Jumps) {
    block.retain_mut(|statement| {
        let (mut inner, mut inner_jumps) = (scope.clone(), jumps);
        match statement {
            Statement::Break => return jumps.may_break,
            Statement::Continue => return jumps.may_continue,
            Statement::Switch(..) => inner_jumps.may_break = true,
            Statement::While { .. } | Statement::For { .. } => {
                inner_jumps = Jumps { may_break: true, may_continue: true };
                inner.extend(visit::declared(statement).map(|counter| counter.id));
            }
            _ => {}
        }
        for part in visit::parts(statement) {
            match part {
                Part::Memory(var) if !inner.contains(&var.id) => return false,
                Part::Memory(_) => {}
                Part::Value(value) => visit::within(value, &mut |expr| {
                    if matches!(expr, Expr::Read(place) if !inner.contains(&place.var.id)) {
                        *expr = Expr::constant(expr.number(), 1);
                    }
                }),
            }
        }
        visit::blocks(statement)
            .into_iter()
            .for_each(|it| mend_block(it, inner.clone(), inner_jumps));
        if !matches!(statement, Statement::For { .. }) {
            scope.extend(visit::declared(statement).map(|var| var.id));
        }
        true
    });
}

/// Points each call to its function as that is now.
pub fn link(kernel: &mut Kernel) {
    let mut linked = HashMap::new();
    let link = |body: &mut Block, linked: &HashMap<String, _>| {
        each_statement(body, &mut |statement| {
            if let Statement::Call { function, .. } = statement {
                *function = Rc::clone(&linked[&function.name]);
            }
        });
    };
    for function in &mut kernel.functions {
        link(&mut Rc::make_mut(function).body, &linked);
        linked.insert(function.name.clone(), function.clone());
    }
    link(&mut kernel.body, &linked);
}

pub fn sweep(kernel: &mut Kernel) {
    while sweep_once(kernel) {}
    sweep_types(kernel);
}

/// Returns whether it dropped something that may have been the last use of something else.
fn sweep_once(kernel: &mut Kernel) -> bool {
    let (mut used, mut called) = (BTreeSet::new(), BTreeSet::new());
    for body in bodies(kernel) {
        each_use(body, &mut |var| _ = used.insert(var.id));
        each_statement(body, &mut |statement| {
            if let Statement::Call { function, .. } = statement {
                called.insert(function.name.clone());
            }
        });
    }
    let is_used = |var: &Var| used.contains(&var.id);
    kernel.parameters.retain(|(var, _)| is_used(var));
    kernel.tables.retain(|(var, _)| is_used(var));
    kernel.locals.retain(is_used);
    let functions = kernel.functions.len();
    kernel.functions.retain(|function| called.contains(&function.name));
    let mut has_dropped = kernel.functions.len() < functions;
    let mut staying = HashMap::new();
    for function in kernel.functions.iter_mut().map(Rc::make_mut) {
        staying
            .insert(function.name.clone(), Vec::from_iter(function.parameters.iter().map(is_used)));
        function.parameters.retain(is_used);
    }
    visit::rewrite(kernel, |statement, _| {
        if let Statement::Call { function, arguments, .. } = statement {
            let mut stays = staying[&function.name].iter();
            has_dropped |= staying[&function.name].contains(&false);
            arguments.retain(|_| stays.next() == Some(&true));
        }
        let goes = matches!(statement, Statement::Declare(var, _) if !is_used(var));
        has_dropped |= goes;
        goes.then(Block::new)
    });
    has_dropped
}

/// Drops the structs that nothing has, and what the kernel no longer needs of a device.
fn sweep_types(kernel: &mut Kernel) {
    let (mut types, mut needs) = (Vec::new(), BTreeSet::new());
    types.extend(kernel.functions.iter().map(|function| Type::from(function.result)));
    for body in bodies(kernel) {
        each_use(body, &mut |var| types.push(var.ty.clone()));
        each_expr(body, &mut |expr| types.push(expr.number().into()));
        each_statement(body, &mut |statement| needs.extend(need_of(statement)));
    }
    let mut records = BTreeSet::new();
    while let Some(ty) = types.pop() {
        match ty {
            Type::Array(element, _) => types.push(*element),
            Type::Record(record) => {
                types.extend(record.fields.iter().map(|(_, field)| field.clone()));
                needs.extend(record.is_union.then_some(Need::LittleEndian));
                records.insert(record.name.clone());
            }
            Type::Number(number) => needs.extend(match number.scalar {
                Scalar::Half => &[Need::Fp16][..],
                Scalar::Double => &[Need::Fp64, Need::Int64],
                Scalar::Long | Scalar::ULong => &[Need::Int64],
                _ => &[],
            }),
        }
    }
    kernel.records.retain(|record| records.contains(&record.name));
    // These come from how it is built.
    needs.extend([Need::OpenClC2, Need::OpenClC3]);
    needs.extend((!kernel.functions.is_empty()).then_some(Need::Linker));
    kernel.needs.retain(|need| needs.contains(need));
}

fn need_of(statement: &Statement) -> Option<Need> {
    use Collective::{SubGroupBroadcast, SubGroupCount, SubGroupScanDifference};
    match statement {
        Statement::SubGroupBarrier
        | Statement::Atomic { way: AtomicWay::SubGroupReduce | AtomicWay::SubGroupScan, .. }
        | Statement::Collective {
            function: SubGroupScanDifference | SubGroupCount | SubGroupBroadcast,
            ..
        } => Some(Need::SubGroups),
        Statement::Collective { .. } => Some(Need::GroupFunctions),
        _ => None,
    }
}
