//! What an expression or a place is to one work-item.

use super::arithmetic::{apply, converted, saturated, Value};
use super::memory::{Address, Mode};
use super::{Defined, Machine, Undefined};
use crate::explore::kernel::{Expr, Geometry, Initial, Place, Query, Selector, Type};

impl Machine<'_> {
    pub(super) fn value(&mut self, expr: &Expr, item: usize) -> Defined<Value> {
        Ok(match expr {
            Expr::Literal(_, lanes) => lanes.clone(),
            Expr::Read(place) => {
                let at = self.address(place, item)?;
                self.memory.load(at, place.ty.number(), Some(Mode::Read))?
            }
            Expr::Query(query, dimension) => vec![self.answer(*query, *dimension, item) as i128],
            Expr::Apply(op, operands) => {
                apply(*op, operands[0].number(), &self.values(operands, item)?)?
            }
            Expr::Convert(to, value) | Expr::Reinterpret(to, value) => {
                let (from, lanes) = (value.number().scalar, self.value(value, item)?);
                lanes.into_iter().map(|lane| converted(from, *to, lane)).collect::<Defined<_>>()?
            }
            Expr::Saturate(to, value) => {
                self.value(value, item)?.into_iter().map(|lane| saturated(*to, lane)).collect()
            }
            Expr::Swizzle(vector, lanes) => {
                let vector = self.value(vector, item)?;
                lanes.iter().map(|&lane| vector[lane]).collect()
            }
            Expr::Compose(number, parts) => match &self.values(parts, item)?.concat()[..] {
                &[only] => vec![only; number.width],
                lanes => lanes.to_vec(),
            },
        })
    }

    pub(super) fn scalar(&mut self, expr: &Expr, item: usize) -> Defined<i128> {
        Ok(self.value(expr, item)?[0])
    }

    fn values(&mut self, exprs: &[Expr], item: usize) -> Defined<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.value(expr, item)?);
        }
        Ok(values)
    }

    fn answer(&self, query: Query, dimension: usize, item: usize) -> usize {
        let Geometry { local, groups, offset } = self.geometry;
        let coordinate = |linear: usize, sizes: &[usize]| {
            linear / sizes[..dimension].iter().product::<usize>() % sizes[dimension]
        };
        let (own, group) = (coordinate(item, local), coordinate(self.memory.group, groups));
        match query {
            Query::LocalId => own,
            Query::LocalSize => local[dimension],
            Query::GroupId => group,
            Query::GroupCount => groups[dimension],
            Query::GlobalId => offset[dimension] + group * local[dimension] + own,
            Query::GlobalSize => groups[dimension] * local[dimension],
            Query::Offset => offset[dimension],
        }
    }

    /// The variable that a name stands for.
    pub(super) fn target(&self, id: usize) -> usize {
        self.targets.get(&id).copied().unwrap_or(id)
    }

    pub(super) fn address(&mut self, place: &Place, item: usize) -> Defined<Address> {
        let (mut offset, mut ty) = (0, &place.var.ty);
        for selector in &place.path {
            match (selector, ty) {
                (Selector::Index(index), Type::Array(element, length)) => {
                    let index = usize::try_from(self.scalar(index, item)?).ok();
                    let index = index.filter(|index| index < length);
                    offset += element.size() * index.ok_or(Undefined::OutOfBounds)?;
                    ty = element;
                }
                (Selector::Field(field), Type::Record(record)) => {
                    offset += record.offset_of(*field);
                    ty = &record.fields[*field].1;
                }
                (Selector::Lane(lane), Type::Number(number)) if *lane < number.width => {
                    offset += lane * number.scalar.size();
                }
                _ => return Err(Undefined::OutOfBounds),
            }
        }
        let variable = if place.var.is_pointer { self.target(place.var.id) } else { place.var.id };
        Ok(Address { variable, offset, item })
    }

    pub(super) fn initialise(&mut self, at: Address, ty: &Type, initial: &Initial) -> Defined<()> {
        match initial {
            Initial::Value(value) => {
                let value = self.value(value, at.item)?;
                self.memory.store(at, ty.number(), &value, None)
            }
            Initial::Copy(place) => {
                let from = self.address(place, at.item)?;
                self.memory.copy(at, from, ty.size())
            }
            Initial::List(parts) => parts.iter().enumerate().try_for_each(|(index, part)| {
                let (offset, ty) = match ty {
                    Type::Record(record) => (record.offset_of(index), &record.fields[index].1),
                    Type::Array(element, _) => (index * element.size(), &**element),
                    Type::Number(_) => return Err(Undefined::OutOfBounds),
                };
                self.initialise(Address { offset: at.offset + offset, ..at }, ty, part)
            }),
        }
    }
}
