//! Memory that knows which bytes were written, and who has touched each since the last barrier.

use super::arithmetic::Value;
use super::{Defined, Undefined};
use crate::explore::kernel::{Number, Op, Space, Variable};

/// Work-items may share a byte only in one mode, and never in `Write`.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Read,
    Write,
    /// Updates by one operator give the same result in any order.
    Atomic(Op),
    /// Drawing tickets for the total that has this id.
    Ticket(usize),
}

#[derive(Clone, Copy, Default)]
enum Users {
    #[default]
    None,
    One(usize, Mode),
    Several(Mode),
}

impl Users {
    fn add(&mut self, user: usize, mode: Mode) -> Defined<()> {
        *self = match *self {
            Self::None => Self::One(user, mode),
            Self::One(only, old) if only == user => {
                Self::One(user, if old == mode { mode } else { Mode::Write })
            }
            Self::One(_, old) | Self::Several(old) if old == mode && mode != Mode::Write => {
                Self::Several(mode)
            }
            _ => return Err(Undefined::Race),
        };
        Ok(())
    }
}

#[derive(Clone, Copy, Default)]
struct Byte {
    value: Option<u8>,
    items: Users,
    /// No barrier orders one group after another.
    groups: Users,
}

struct Object {
    space: Space,
    /// A private variable has a copy for each work-item, this far apart.
    stride: usize,
    bytes: Vec<Byte>,
}

/// Where something lies, as one work-item sees it.
#[derive(Clone, Copy)]
pub struct Address {
    pub variable: usize,
    pub offset: usize,
    pub item: usize,
}

#[derive(Default)]
pub struct Memory {
    objects: Vec<Option<Object>>,
    pub group: usize,
}

impl Memory {
    /// Makes the variable anew, with nothing in it.
    pub fn allocate(&mut self, variable: &Variable, items: usize) {
        let (space, size) = (variable.space, variable.ty.size());
        let (stride, copies) = if space == Space::Private { (size, items) } else { (0, 1) };
        self.objects.resize_with(self.objects.len().max(variable.id + 1), || None);
        let bytes = vec![Byte::default(); size * copies];
        self.objects[variable.id] = Some(Object { space, stride, bytes });
    }

    pub fn release(&mut self, variable: &Variable) {
        self.objects.get_mut(variable.id).map(Option::take);
    }

    /// A barrier for this address space.
    pub fn order(&mut self, space: Space) {
        for object in self.objects.iter_mut().flatten().filter(|object| object.space == space) {
            object.bytes.iter_mut().for_each(|byte| byte.items = Users::None);
        }
    }

    /// With no mode it is the host's access.
    fn touch(&mut self, at: Address, size: usize, mode: Option<Mode>) -> Defined<&mut [Byte]> {
        let object = self.objects.get_mut(at.variable).and_then(Option::as_mut);
        let object = object.ok_or(Undefined::Undeclared)?;
        let start = at.item * object.stride + at.offset;
        let bytes = &mut object.bytes[start..start + size];
        if let Some(mode) = mode.filter(|_| object.space != Space::Private) {
            for byte in &mut *bytes {
                byte.items.add(at.item, mode)?;
                byte.groups.add(self.group, mode)?;
            }
        }
        Ok(bytes)
    }

    pub fn load(&mut self, at: Address, number: Number, mode: Option<Mode>) -> Defined<Value> {
        let size = number.scalar.size();
        let mut lanes = Vec::with_capacity(number.width);
        for lane in self.touch(at, size * number.width, mode)?.chunks(size) {
            let mut bits = 0;
            for byte in lane.iter().rev() {
                bits = bits << 8 | u64::from(byte.value.ok_or(Undefined::Uninitialised)?);
            }
            lanes.push(number.scalar.wrap(bits));
        }
        Ok(lanes)
    }

    pub fn store(
        &mut self,
        at: Address,
        number: Number,
        value: &[i128],
        mode: Option<Mode>,
    ) -> Defined<()> {
        let size = number.scalar.size();
        for (index, byte) in self.touch(at, size * value.len(), mode)?.iter_mut().enumerate() {
            byte.value = Some((value[index / size] >> (8 * (index % size))) as u8);
        }
        Ok(())
    }

    pub fn copy(&mut self, to: Address, from: Address, size: usize) -> Defined<()> {
        let source = self.touch(from, size, Some(Mode::Read))?.to_vec();
        for (byte, source) in self.touch(to, size, Some(Mode::Write))?.iter_mut().zip(source) {
            byte.value = source.value;
        }
        Ok(())
    }
}
