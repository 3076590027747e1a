//! Types, variables, and the parts of them that a statement reads or writes.

use super::scope::Scope;
use super::Generator;
use crate::explore::kernel::{
    Block, Expr, Initial, Need, Number, Op, Place, Query, Record, Scalar, Selector, Space,
    Statement, Type, Var, Variable,
};

impl Generator {
    /// A private variable with exactly this name.
    pub(super) fn named(&mut self, name: &str, ty: impl Into<Type>) -> Variable {
        self.variables += 1;
        let (id, name, ty) = (self.variables, name.into(), ty.into());
        Variable { id, name, ty, space: Space::Private, is_pointer: false, is_volatile: false }
    }

    pub(super) fn fresh_name(&mut self, stem: &'static str) -> String {
        let uses = self.names.entry(stem).or_default();
        *uses += 1;
        format!("{stem}{uses}")
    }

    pub(super) fn fresh(&mut self, stem: &'static str, ty: impl Into<Type>) -> Var {
        let name = self.fresh_name(stem);
        self.named(&name, ty).into()
    }

    fn using(&mut self, number: Number) -> Number {
        self.needs.extend(match number.scalar {
            Scalar::Half => &[Need::Fp16][..],
            Scalar::Double => &[Need::Fp64, Need::Int64],
            Scalar::Long | Scalar::ULong => &[Need::Int64],
            _ => &[],
        });
        number
    }

    /// Chooses the few types that this kernel is made of.
    pub(super) fn choose_types(&mut self) {
        for _ in 0..self.dice.among(2..=3) {
            let scalar = match self.dice.below(40) {
                _ if !self.theme.has_vectors && self.dice.percent(60) => Scalar::UInt,
                0 if self.theme.has_vectors => Scalar::Half,
                1..=3 if self.theme.has_vectors => Scalar::Double,
                4..=8 => Scalar::Float,
                _ => self.dice.pick(&Scalar::INTEGERS),
            };
            let width = if self.theme.has_vectors { self.dice.pick(&[2, 3, 4, 8, 16]) } else { 1 };
            let number = self.using(scalar.times(width));
            self.numbers.push(number);
        }
        if self.theme.has_records {
            for _ in 0..self.dice.among(1..=2) {
                let record = if self.dice.percent(30) { self.union() } else { self.structure() };
                self.records.push(record.into());
            }
        }
    }

    /// Fields of unlike sizes, for the padding between them.
    fn structure(&mut self) -> Record {
        let field = |index| {
            let (scalar, width) = (self.dice.pick(&Scalar::INTEGERS), self.dice.among(2..=4));
            let ty = match self.dice.below(8) {
                0 | 1 if !self.records.is_empty() => Type::Record(self.dice.pick(&self.records)),
                2 => self.using(scalar.times(width)).into(),
                3 => Type::from(self.using(scalar.times(1))).array(width),
                _ => self.using(scalar.times(1)).into(),
            };
            (["a", "b", "c", "d"][index as usize].into(), ty)
        };
        let fields = Vec::from_iter((0..4u8).map(field));
        let fields = fields[..self.dice.among(2..=4)].to_vec();
        Record { name: self.fresh_name("Struct"), is_union: false, fields }
    }

    fn union(&mut self) -> Record {
        self.needs.insert(Need::LittleEndian);
        let size = self.dice.pick(&[8, 16]);
        let member = |name: &str| {
            let scalar = self.dice.pick(&Scalar::INTEGERS);
            let (one, length) = (self.using(scalar.times(1)), size / scalar.size());
            match length == 1 || self.dice.percent(50) {
                true => (name.into(), scalar.times(length).into()),
                false => (name.into(), Type::from(one).array(length)),
            }
        };
        let fields = ["a", "b", "c"].map(member).into();
        Record { name: self.fresh_name("Union"), is_union: true, fields }
    }

    pub(super) fn number(&mut self) -> Number {
        match self.dice.percent(15) {
            true => Number::UINT,
            false => self.dice.pick(&self.numbers),
        }
    }

    /// A number, a struct or a union.
    pub(super) fn element(&mut self) -> Type {
        match !self.records.is_empty() && self.dice.percent(60) {
            true => Type::Record(self.dice.pick(&self.records)),
            false => self.number().into(),
        }
    }

    pub(super) fn initial(&mut self, scope: &Scope, ty: &Type, depth: usize) -> Initial {
        Initial::List(match ty {
            Type::Number(number) => return Initial::Value(self.expression(scope, *number, depth)),
            Type::Array(element, length) => {
                (0..*length).map(|_| self.part(scope, element, *length > 4)).collect()
            }
            Type::Record(record) => {
                record.initialised().map(|ty| self.part(scope, ty, false)).collect()
            }
        })
    }

    fn part(&mut self, scope: &Scope, ty: &Type, is_one_of_many: bool) -> Initial {
        match ty {
            Type::Number(number) if is_one_of_many || self.dice.percent(50) => {
                Initial::Value(self.literal(*number))
            }
            _ => self.initial(scope, ty, 0),
        }
    }

    /// A work-item's slot in a shared array.
    pub(super) fn slot(&self, scope: &Scope, array: &Var, item: Expr) -> Place {
        let whole = Place::of(array);
        match (&array.ty, &scope.first) {
            (_, Some(first)) if array.space == Space::Global => {
                whole.at(Expr::from(first).with(Op::Add, item))
            }
            (Type::Array(row, _), _) if matches!(**row, Type::Array(..)) => {
                let width = || Expr::uint(self.geometry.local[0]);
                let row = whole.at(item.clone().with(Op::Divide, width()));
                row.at(item.with(Op::Remainder, width()))
            }
            _ => whole.at(item),
        }
    }

    pub(super) fn own_slot(&self, scope: &Scope, array: &Var) -> Place {
        let slot = self.slot(scope, array, scope.me());
        let id = |dimension| Expr::Query(Query::LocalId, dimension);
        match slot.path.len() {
            1 => slot,
            _ => Place::of(array).at(id(1)).at(id(0)),
        }
    }

    /// An index below `length`.
    pub(super) fn index(&mut self, scope: &Scope, length: usize) -> Expr {
        let is_plain = |var: &&Var| var.ty == Number::UINT.into() && var.space == Space::Private;
        let plain = scope.roots.iter().map(|root| &root.var).filter(is_plain);
        match self.dice.any(plain).filter(|_| self.dice.percent(65)) {
            Some(var) => Expr::from(var).with(Op::Remainder, Expr::uint(length)),
            None => Expr::uint(self.dice.below(length)),
        }
    }

    /// Some variable or slot that may be read here, or also written.
    fn whole(&mut self, scope: &Scope, is_written: bool) -> Place {
        if let Some(array) = self.dice.any(&scope.arrays).filter(|_| self.dice.percent(20)) {
            return self.own_slot(scope, array);
        }
        // Constants and ids alone would make dull values.
        let must_vary = is_written || self.dice.percent(50);
        let usable = scope.roots.iter().filter(|root| root.is_writable || !must_vary);
        let var = self.dice.any(usable).map_or(&scope.sum, |root| &root.var);
        if scope.first.is_some() && var.name == super::BOARD {
            let item = self.index(scope, self.geometry.group_size());
            return self.slot(scope, var, item);
        }
        Place::of(var)
    }

    /// Goes down from some variable until `is_wanted`, or to a number.
    pub(super) fn place(
        &mut self,
        scope: &Scope,
        is_written: bool,
        is_wanted: impl Fn(&Type) -> bool,
    ) -> Place {
        let mut place = self.whole(scope, is_written);
        while !is_wanted(&place.ty) {
            let selector = match &place.ty {
                Type::Number(_) => break,
                Type::Array(_, length) => Selector::Index(self.index(scope, *length)),
                Type::Record(record) => Selector::Field(self.dice.below(record.fields.len())),
            };
            place = place.select(selector);
        }
        place
    }

    /// Makes the checksum depend on all that a place holds.
    pub(super) fn fold(&mut self, scope: &Scope, place: Place, block: &mut Block) {
        match place.ty.clone() {
            Type::Number(_) => {
                let scaled = Expr::from(&scope.sum).with(Op::Multiply, Expr::uint(31));
                let sum = scaled.with(Op::Add, digest(place.into()));
                block.push(Statement::Assign(Place::of(&scope.sum), None, sum));
            }
            Type::Array(_, length) => {
                let (counter, mut body) = (self.fresh("i", Number::UINT), Block::new());
                self.fold(scope, place.at((&counter).into()), &mut body);
                block.push(counting(counter, Expr::uint(length), body));
            }
            Type::Record(record) => {
                let chosen = record.is_union.then(|| self.dice.below(record.fields.len()));
                for field in chosen.map_or(0..record.fields.len(), |field| field..field + 1) {
                    self.fold(scope, place.clone().select(Selector::Field(field)), block);
                }
            }
        }
    }
}

/// A `uint` that depends on the whole value.
pub fn digest(value: Expr) -> Expr {
    match value.number() {
        Number::UINT => value,
        Number { scalar, width: 1 } if scalar.size() <= 4 && !scalar.is_float() => {
            Expr::Convert(Scalar::UInt, value.into())
        }
        _ => Expr::Apply(Op::Digest, vec![value]),
    }
}

/// A loop from 0 up to `end`.
pub fn counting(counter: Var, end: Expr, body: Block) -> Statement {
    let condition = Expr::from(&counter).with(Op::Less, end);
    Statement::For { counter, from: Expr::uint(0), condition, step: (Op::Add, Expr::uint(1)), body }
}
