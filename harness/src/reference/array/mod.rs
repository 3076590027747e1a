//! Arrays of any rank, in row-major order.

mod bytes;
mod data;
mod dense;
mod elementwise;
pub mod parallel;
mod view;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

pub use bytes::{Fitted, Stored};
pub(crate) use data::by_kind;
pub use data::{show_complex, show_real, Data, Kind, Value};
pub use elementwise::{common_kind, map, try_map, Broadcast};
pub use view::{broadcast_shape, View};

use super::error::bail;
use super::number::Wide;
use super::Result;

/// The most values in one array: 1 GiB of `f64`. The fuzzer would take that much work for a hang.
pub const MAX_ELEMENTS: usize = if cfg!(fuzzing) { 1 << 11 } else { 1 << 27 };
pub const MAX_RANK: usize = 8;

/// Cloning shares the values.
#[derive(Clone, Debug)]
pub struct Array {
    shape: Vec<usize>,
    data: Arc<Data>,
}

/// The number of values in a shape. Whatever makes a larger array than it was given asks first.
pub fn checked_len(shape: &[usize]) -> Result<usize> {
    if shape.len() > MAX_RANK {
        bail!("an array has at most {MAX_RANK} axes, and this would have {}; merge some with `reshape`", shape.len());
    }
    // An empty axis does not excuse the others: a reduction over it would fill them.
    let room = shape.iter().fold(1, |room: usize, &len| room.saturating_mul(len.max(1)));
    if room > MAX_ELEMENTS {
        bail!("shape {shape:?} is beyond the limit of {MAX_ELEMENTS} values in an array; use a smaller size");
    }
    Ok(shape.iter().product())
}

impl Array {
    pub fn int(value: i128) -> Self {
        Self::scalar(Wide::from(value))
    }

    pub fn real(value: f64) -> Self {
        Self::scalar(value)
    }

    pub fn ints(values: Vec<i128>) -> Self {
        Self::list(values.into_iter().map(Wide::from).collect())
    }

    pub(super) fn new(shape: &[usize], data: Data) -> Self {
        debug_assert_eq!(shape.iter().product::<usize>(), data.len());
        Self { shape: shape.to_vec(), data: Arc::new(data) }
    }

    pub(super) fn of<T: Value>(shape: &[usize], values: Vec<T>) -> Self {
        Self::new(shape, T::pack(values))
    }

    pub(super) fn scalar<T: Value>(value: T) -> Self {
        Self::of(&[], vec![value])
    }

    pub(super) fn list<T: Value>(values: Vec<T>) -> Self {
        Self::of(&[values.len()], values)
    }

    pub(super) fn counts(values: impl IntoIterator<Item = usize>) -> Self {
        Self::list(values.into_iter().map(|value| value as i64).collect())
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of values over all axes.
    pub fn len(&self) -> usize {
        self.data.len()
    }

    pub(super) fn rank(&self) -> usize {
        self.shape.len()
    }

    pub(super) fn data(&self) -> &Data {
        &self.data
    }

    pub(super) fn kind(&self) -> Kind {
        self.data.kind()
    }

    pub fn reshape(&self, shape: &[usize]) -> Result<Self> {
        if checked_len(shape)? != self.len() {
            bail!(
                "{} values do not fill shape {shape:?}; give a shape that holds just that many",
                self.len()
            );
        }
        Ok(Self { shape: shape.to_vec(), data: self.data.clone() })
    }

    pub(super) fn flat(&self) -> Self {
        Self { shape: vec![self.len()], data: self.data.clone() }
    }

    pub(super) fn require_real(&self) -> Result<&Self> {
        if self.kind() == Kind::Complex {
            bail!("expected real numbers, got complex ones; take `.real`, `.imag` or `abs`");
        }
        Ok(self)
    }

    /// The same values as integers. Reals will do if they are whole, as `1e6` is.
    pub(super) fn to_integers(&self) -> Result<Self> {
        if matches!(self.kind(), Kind::Int | Kind::Wide) {
            return Ok(self.clone());
        }
        match parallel::try_build(self.len(), |index| self.data.whole(index)) {
            Ok(values) => Ok(Self::of(&self.shape, values)),
            Err(index) => bail!(
                "expected a whole number, got {}; round it, or divide with `//`",
                self.data.show(index)
            ),
        }
    }

    pub(super) fn to_i64s(&self) -> Result<Cow<'_, [i64]>> {
        if let Data::Int(values) = self.data() {
            return Ok(values.into());
        }
        match self.to_integers()?.data() {
            Data::Int(values) => Ok(values.clone().into()),
            _ => bail!("a number is too large here; give one that fits a long"),
        }
    }

    fn single(&self) -> Result<&Self> {
        if self.len() != 1 {
            bail!(
                "expected one number, got shape {:?}; index it, or reduce it as with `sum`",
                self.shape
            );
        }
        Ok(self)
    }

    pub fn to_int(&self) -> Result<i128> {
        match self.single()?.to_integers()?.data.wide(0).to_i128() {
            Some(value) => Ok(value),
            None => bail!("{self} is too large"),
        }
    }

    pub(super) fn to_i64(&self) -> Result<i64> {
        Ok(self.single()?.to_i64s()?[0])
    }

    pub fn to_usize(&self) -> Result<usize> {
        Ok(self.single()?.to_usizes()?[0])
    }

    pub fn to_usizes(&self) -> Result<Vec<usize>> {
        let values: &[i64] = &self.to_i64s()?;
        parallel::try_build(values.len(), |index| values[index].try_into().ok()).or_else(|index| {
            bail!("expected a size or a count, got {}; give a whole number from 0", values[index])
        })
    }

    pub fn to_f64(&self) -> Result<f64> {
        Ok(self.single()?.require_real()?.data.real(0))
    }

    pub fn to_bool(&self) -> Result<bool> {
        Ok(self.single()?.data.truth(0))
    }

    fn write_axis(&self, f: &mut fmt::Formatter, axis: usize, block: usize) -> fmt::Result {
        const SHOWN: usize = 16;
        let Some(&len) = self.shape.get(axis) else {
            return f.write_str(&self.data.show(block));
        };
        f.write_str("[")?;
        for index in 0..len.min(SHOWN) {
            f.write_str(if index == 0 { "" } else { ", " })?;
            self.write_axis(f, axis + 1, block * len + index)?;
        }
        f.write_str(if len > SHOWN { ", ...]" } else { "]" })
    }
}

impl fmt::Display for Array {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write_axis(f, 0, 0)
    }
}
