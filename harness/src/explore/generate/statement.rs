//! Blocks, and the statements that touch nothing of another work-item's.

use super::scope::{Leave, Root, Scope};
use super::theme::{Kind, COMMON};
use super::Generator;
use crate::explore::kernel::{Block, Initial, Op, Place, Selector, Statement, Type, Var, Variable};

const MOST_DEPTH: usize = 3;

impl Generator {
    /// A few statements in braces.
    pub(super) fn block(&mut self, mut scope: Scope) -> Block {
        let mut block = Block::new();
        let count = self.dice.among(1..=3);
        self.statements(&mut scope, count, &mut block);
        self.close(&scope, &mut block);
        block
    }

    /// Folds the block's variables into the checksum, so that each lives to its end.
    pub(super) fn close(&mut self, scope: &Scope, block: &mut Block) {
        let declared = Vec::from_iter(block.iter().filter_map(|statement| match statement {
            Statement::Declare(var, _)
            | Statement::Call { result: var, .. }
            | Statement::Collective { result: var, .. } => Some(Place::of(var)),
            _ => None,
        }));
        declared.into_iter().for_each(|place| self.fold(scope, place, block));
    }

    pub(super) fn statements(&mut self, scope: &mut Scope, count: usize, block: &mut Block) {
        for _ in 0..count {
            let kinds = COMMON.iter().chain(self.theme.kinds).copied();
            let kinds = Vec::from_iter(kinds.filter(|(kind, _)| self.allows(scope, *kind)));
            let kind = self.dice.weighted(kinds);
            self.statement(scope, kind, block);
        }
    }

    fn allows(&self, scope: &Scope, kind: Kind) -> bool {
        let may_nest = self.budget > 0 && scope.depth < MOST_DEPTH;
        let may_wait = self.budget > 0 && scope.is_together;
        match kind {
            Kind::Assign | Kind::UntakenReturn => true,
            Kind::Declare => self.budget > 0,
            Kind::CopyRecord => !self.records.is_empty(),
            Kind::Divergent | Kind::Call => may_nest,
            Kind::Uniform => may_nest && may_wait,
            Kind::Jump => scope.jumps != Leave::Nobody,
            Kind::Return => scope.returns != Leave::Nobody,
            Kind::Barrier | Kind::Collective => scope.is_together,
            Kind::Exchange => scope.is_together && !scope.arrays.is_empty(),
            Kind::Tree => may_wait && scope.arrays.iter().any(holds_numbers),
            Kind::Vote | Kind::Tally => may_wait && !scope.cells.is_empty(),
            Kind::FlagLoop => may_nest && may_wait && !scope.cells.is_empty(),
            Kind::Tickets => may_wait && scope.cells.iter().filter(|it| counts(it)).count() > 1,
            Kind::Atomic => !scope.atomics.is_empty(),
        }
    }

    pub(super) fn statement(&mut self, scope: &mut Scope, kind: Kind, block: &mut Block) {
        self.budget = self.budget.saturating_sub(1);
        match kind {
            Kind::Assign => block.push(self.assignment(scope)),
            Kind::Declare => self.declare(scope, block),
            Kind::CopyRecord => block.push(self.copy(scope)),
            Kind::Divergent => self.control(scope, false, block),
            Kind::Uniform => self.control(scope, true, block),
            Kind::Jump => block.push(self.jump(scope)),
            Kind::Return => block.push(self.taken_return(scope)),
            Kind::UntakenReturn => block.push(self.untaken_return(scope)),
            Kind::Barrier => self.barrier(None, block),
            Kind::Exchange => self.exchange(scope, block),
            Kind::Tree => self.tree(scope, block),
            Kind::Vote => self.vote(scope, block),
            Kind::FlagLoop => self.flag_loop(scope, block),
            Kind::Tally => self.tally(scope, block),
            Kind::Atomic => {
                let (cell, op) = self.dice.pick(&scope.atomics);
                block.push(self.atomic(scope, cell, op));
            }
            Kind::Tickets => self.tickets(scope, block),
            Kind::Call => self.call(scope, block),
            Kind::Collective => self.collective(scope, block),
        }
    }

    pub(super) fn declare(&mut self, scope: &mut Scope, block: &mut Block) {
        let mut ty = self.element();
        if ty.size() <= 32 && self.dice.percent(20) {
            ty = ty.array(self.dice.among(2..=4));
        }
        let initial = self.initial(scope, &ty, 1);
        let (name, is_volatile) = (self.fresh_name("v"), self.dice.percent(5));
        let var = Var::new(Variable { is_volatile, ..self.named(&name, ty) });
        scope.roots.push(Root::writable(&var));
        block.push(Statement::Declare(var, initial));
    }

    /// Declares a copy of what a place holds.
    pub(super) fn keep(&mut self, stem: &'static str, from: Place, block: &mut Block) -> Var {
        let var = self.fresh(stem, from.ty.clone());
        let initial = match from.ty {
            Type::Number(_) => Initial::Value(from.into()),
            _ => Initial::Copy(from),
        };
        block.push(Statement::Declare(var.clone(), initial));
        var
    }

    pub(super) fn assignment(&mut self, scope: &Scope) -> Statement {
        let mut place = self.place(scope, true, |_| false);
        let width = place.ty.number().width;
        if width > 1 && self.dice.percent(20) {
            place = place.select(Selector::Lane(self.dice.below(width)));
        }
        let number = place.ty.number();
        let depth = self.dice.among(1..=2);
        let value = self.expression(scope, number, depth);
        // Most keep the old value, so that an earlier fault still shows.
        let op = match number.scalar {
            scalar if scalar.is_float() => None,
            _ if self.dice.percent(15) && place.var.id != scope.sum.id => None,
            scalar if scalar.is_unsigned() => {
                Some(self.dice.pick(&[Op::Add, Op::Subtract, Op::Xor]))
            }
            _ => Some(Op::Xor),
        };
        Statement::Assign(place, op, value)
    }

    /// Of a whole struct or union, where two of a type turn up.
    fn copy(&mut self, scope: &Scope) -> Statement {
        for _ in 0..8 {
            let record = Type::Record(self.dice.pick(&self.records));
            let is_wanted = |ty: &Type| *ty == record;
            let [to, from] = [true, false].map(|written| self.place(scope, written, is_wanted));

            if is_wanted(&to.ty) && is_wanted(&from.ty) && to != from {
                return Statement::Copy { to, from };
            }
        }
        self.assignment(scope)
    }
}

pub fn holds_numbers(array: &Var) -> bool {
    matches!(array.ty.element(), Type::Number(_))
}

/// Whether a cell may be added to without overflow.
pub fn counts(cell: &Var) -> bool {
    cell.ty.number().scalar.is_unsigned()
}
