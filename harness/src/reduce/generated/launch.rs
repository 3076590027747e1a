//! Edits of how a generated kernel is built and launched.

use super::visit::{bodies, each_expr, each_use};
use super::Generated;
use crate::explore::kernel::{
    Expr, Geometry, Given, Kernel, Need, Number, Query, Type, Var, Variable,
};
use crate::reduce::search::Picker;

pub fn drop_options(generated: &mut Generated, picker: &mut Picker) {
    let Kernel { options, needs, states_group_size, .. } = &mut generated.kernel;
    let is_language = |option: &str| option.starts_with("-cl-std");
    let is_modern = needs.contains(&Need::SubGroups) || needs.contains(&Need::GroupFunctions);
    options.retain(|option| is_modern && is_language(option) || !picker.picks());
    if !options.iter().any(|option| is_language(option)) {
        needs.retain(|need| ![Need::OpenClC2, Need::OpenClC3].contains(need));
    }
    needs.retain(|need| *need != Need::Linker || !picker.picks());
    *states_group_size = *states_group_size && !picker.picks();
}

pub fn one_group(generated: &mut Generated, picker: &mut Picker) {
    let Geometry { local, groups, offset } = generated.kernel.geometry.clone();
    let (ones, zeros) = (vec![1; local.len()], vec![0; local.len()]);
    let choices = [(ones.clone(), zeros.clone()), (ones, offset), (groups, zeros)];
    if let Some((groups, offset)) = picker.among(choices) {
        reshape(&mut generated.kernel, Geometry { local, groups, offset });
    }
}

/// Tries groups of one dimension, the smallest first.
pub fn smaller_group(generated: &mut Generated, picker: &mut Picker) {
    let kernel = &mut generated.kernel;
    let old = kernel.geometry.group_size();
    let sizes = [1, 2, 3, 4, 8, 16].into_iter().filter(|&size| size < old).chain([old]);
    let Some(size) = picker.among(sizes) else { return };
    let (groups, offset) = (vec![kernel.geometry.group_count()], vec![kernel.geometry.offset[0]]);
    reshape(kernel, Geometry { local: vec![size], groups, offset });
    // The kernel is told the size of its group, and has it in its constants.
    for (var, given) in &mut kernel.parameters {
        if var.name == "count" {
            *given = Given::Value(vec![size as i128]);
        }
    }
    let changes = [(old, size), (old - 1, size - 1)].map(|(old, new)| [old, new].map(Expr::uint));
    for body in bodies(kernel).filter(|_| old > 2) {
        each_expr(body, &mut |expr| {
            if let Some([_, new]) = changes.iter().find(|[old, _]| old == expr) {
                *expr = new.clone();
            }
        });
    }
}

fn reshape(kernel: &mut Kernel, geometry: Geometry) {
    let items = geometry.group_size() * geometry.group_count();
    let mut out = None;
    for (var, given) in kernel.parameters.iter_mut().filter(|(var, _)| var.name == "out") {
        *var = Var::new(Variable { ty: Type::from(Number::UINT).array(items), ..(**var).clone() });
        *given = Given::Output(vec![0; items]);
        out = Some(var.clone());
    }
    for body in bodies(kernel) {
        each_use(body, &mut |var| {
            *var = out.as_ref().filter(|it| it.id == var.id).unwrap_or(var).clone()
        });
        each_expr(body, &mut |expr| match *expr {
            Expr::Query(query, dimension) if dimension >= geometry.local.len() => {
                let is_size =
                    [Query::LocalSize, Query::GroupCount, Query::GlobalSize].contains(&query);
                *expr = Expr::uint(is_size.into());
            }
            _ => {}
        });
    }
    kernel.geometry = geometry;
}
