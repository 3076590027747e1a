//! Rearranging an array's values: strides, broadcasting, picking and joining.

use super::parallel::{for_chunks, try_build, CHUNK};
use super::{by_kind, checked_len, common_kind, Array, Value};
use crate::reference::error::bail;
use crate::reference::Result;

/// A walk over an array's values. Slices, transposes, windows and broadcasts are all one of these.
#[derive(Clone, PartialEq)]
pub struct View {
    pub start: isize,
    /// The length and stride of each axis.
    pub axes: Vec<(usize, isize)>,
}

impl View {
    pub fn of(shape: &[usize]) -> Self {
        let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>() as isize;
        Self { start: 0, axes: (0..shape.len()).map(|axis| (shape[axis], stride(axis))).collect() }
    }

    fn collect<T: Value>(&self, source: &[T], len: usize) -> Vec<T> {
        let (row_len, step) = self.axes.last().copied().unwrap_or((1, 0));
        let mut values = vec![T::default(); len];
        for_chunks(&mut values, CHUNK, &|first, chunk| {
            let (mut place, mut left_in_row) = (0, 0);
            for (offset, value) in chunk.iter_mut().enumerate() {
                if left_in_row == 0 {
                    place = self.place(first + offset);
                    left_in_row = row_len - (first + offset) % row_len;
                }
                *value = source[place as usize];
                place += step;
                left_in_row -= 1;
            }
        });
        values
    }

    fn place(&self, mut index: usize) -> isize {
        let mut place = self.start;
        for &(len, stride) in self.axes.iter().rev() {
            place += (index % len) as isize * stride;
            index /= len;
        }
        place
    }
}

pub fn broadcast_shape(arrays: &[&Array]) -> Result<Vec<usize>> {
    let mut shape = vec![1; arrays.iter().map(|array| array.rank()).max().unwrap_or(0)];
    for array in arrays {
        for (common, &len) in shape.iter_mut().rev().zip(array.shape.iter().rev()) {
            if *common == 1 {
                *common = len;
            } else if len != 1 && len != *common {
                let shapes: Vec<String> = arrays.iter().map(|a| format!("{:?}", a.shape)).collect();
                bail!("shapes {} do not broadcast; from the last axis on, make the lengths equal or 1", shapes.join(" and "));
            }
        }
    }
    checked_len(&shape)?;
    Ok(shape)
}

/// The place that `index` names among `len`, counting from the end if it is negative.
#[inline]
fn resolve(index: i64, len: usize) -> Option<usize> {
    let place = if index < 0 { index + len as i64 } else { index };
    usize::try_from(place).ok().filter(|&place| place < len)
}

impl Array {
    pub(in crate::reference) fn view(&self) -> View {
        View::of(&self.shape)
    }

    pub(in crate::reference) fn read(&self, view: &View) -> Result<Self> {
        let shape: Vec<usize> = view.axes.iter().map(|axis| axis.0).collect();
        let len = checked_len(&shape)?;
        let plain = View::of(&shape);
        let in_order = view.axes.iter().zip(&plain.axes).all(|(a, b)| a.0 == 1 || a == b);
        if in_order && len == self.len() {
            return self.reshape(&shape);
        }
        Ok(
            by_kind!(self.kind(), T => Self::of(&shape, view.collect::<T>(&self.data.values(), len))),
        )
    }

    pub(in crate::reference) fn axis(&self, axis: i64) -> Result<usize> {
        match resolve(axis, self.rank()) {
            Some(axis) => Ok(axis),
            None => bail!("shape {:?} has no axis {axis}; count the axes from 0", self.shape),
        }
    }

    /// These values as places along an axis of `len`.
    pub(in crate::reference) fn to_places(&self, len: usize) -> Result<Vec<usize>> {
        let indices: &[i64] = &self.to_i64s()?;
        try_build(indices.len(), |index| resolve(indices[index], len)).or_else(|index| {
            bail!(
                "index {} is out of range for length {len}; count from 0, or back from -1",
                indices[index]
            )
        })
    }

    pub(in crate::reference) fn move_axis(&self, from: usize, to: usize) -> Result<Self> {
        let mut view = self.view();
        let moved = view.axes.remove(from);
        view.axes.insert(to, moved);
        self.read(&view)
    }

    pub(in crate::reference) fn broadcast_to(&self, shape: &[usize]) -> Result<Self> {
        let fits = |(&own, &wanted): (&usize, &usize)| own == 1 || own == wanted;
        if self.rank() > shape.len() || !self.shape.iter().rev().zip(shape.iter().rev()).all(fits) {
            bail!("shape {:?} does not broadcast to {shape:?}; from the last axis on, make its lengths those or 1", self.shape);
        }
        let mut axes: Vec<(usize, isize)> = shape.iter().map(|&len| (len, 0)).collect();
        for (axis, own) in axes.iter_mut().rev().zip(self.view().axes.into_iter().rev()) {
            axis.1 = if own.0 == 1 { 0 } else { own.1 };
        }
        self.read(&View { start: 0, axes })
    }

    /// Replaces `axis` by axes of `shape`, whose entries are those at `places` along it.
    pub(in crate::reference) fn take(
        &self,
        axis: usize,
        places: &[usize],
        shape: &[usize],
    ) -> Result<Self> {
        let shape = [&self.shape[..axis], shape, &self.shape[axis + 1..]].concat();
        let len = checked_len(&shape)?;
        let (axis_len, inner) =
            (self.shape[axis], self.shape[axis + 1..].iter().product::<usize>());
        let data = if self.rank() == 1 {
            self.data.gather(len, &|index| places[index])
        } else {
            self.data.gather(len, &|index| {
                let block = index / inner;
                (block / places.len() * axis_len + places[block % places.len()]) * inner
                    + index % inner
            })
        };
        Ok(Self::new(&shape, data))
    }

    /// The flat places of the values that are not zero.
    pub(in crate::reference) fn nonzero(&self) -> Vec<usize> {
        // Without a branch, since a random mask would defeat its prediction.
        let (mut places, mut count) = (vec![0; self.len()], 0);
        for (place, &truth) in self.data.values::<bool>().iter().enumerate() {
            places[count] = place;
            count += usize::from(truth);
        }
        places.truncate(count);
        places
    }

    pub(in crate::reference) fn concat(parts: &[Self], axis: i64) -> Result<Self> {
        let Some(first) = parts.first() else {
            bail!("there is nothing to join; give at least one array")
        };
        let axis = first.axis(axis)?;
        let mut shape = first.shape.clone();
        for part in &parts[1..] {
            let agrees = |other: usize| other == axis || part.shape[other] == shape[other];
            if part.rank() != shape.len() || !(0..shape.len()).all(agrees) {
                bail!(
                    "shapes {:?} and {:?} do not join; make them differ on the joined axis only",
                    first.shape,
                    part.shape
                );
            }
            shape[axis] = shape[axis].saturating_add(part.shape[axis]);
        }
        let len = checked_len(&shape)?;
        let blocks: usize = shape[..axis].iter().product();
        Ok(by_kind!(common_kind(&parts.iter().collect::<Vec<_>>()), T => {
            let sources: Vec<_> = parts.iter().map(|part| part.data.values::<T>()).collect();
            let mut values = Vec::with_capacity(len);
            for block in 0..blocks {
                for source in &sources {
                    let run = source.len() / blocks;
                    values.extend_from_slice(&source[block * run..][..run]);
                }
            }
            Self::of(&shape, values)
        }))
    }

    /// Joins along a new axis, after broadcasting the parts to one shape.
    pub(in crate::reference) fn stack(parts: &[Self], axis: i64) -> Result<Self> {
        let shape = broadcast_shape(&parts.iter().collect::<Vec<_>>())?;
        let Some(axis) = resolve(axis, shape.len() + 1) else {
            bail!("a stack of shape {shape:?} has no axis {axis}; count the axes from 0");
        };
        let with_axis = |len| [&shape[..axis], &[len], &shape[axis..]].concat();
        checked_len(&with_axis(parts.len()))?;
        let layer = |part: &Self| part.broadcast_to(&shape)?.reshape(&with_axis(1));
        Self::concat(&parts.iter().map(layer).collect::<Result<Vec<_>>>()?, axis as i64)
    }
}
