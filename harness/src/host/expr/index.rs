//! `x[...]`, by NumPy's rules.

use crate::host::array::{broadcast_shape, Kind, View};
use crate::host::error::bail;
use crate::host::{Array, Result};

pub enum Index<T> {
    NewAxis,
    Ellipsis,
    /// Start, stop and step.
    Slice([Option<T>; 3]),
    /// A number, an array of numbers, or a mask.
    At(T),
}

impl Index<Array> {
    fn axes_taken(&self) -> usize {
        match self {
            Self::NewAxis | Self::Ellipsis => 0,
            Self::At(mask) if is_mask(mask) => mask.rank(),
            _ => 1,
        }
    }
}

fn is_mask(index: &Array) -> bool {
    index.kind() == Kind::Bool && index.rank() > 0
}

pub fn apply(array: &Array, indices: &[Index<Array>]) -> Result<Array> {
    let taken: usize = indices.iter().map(Index::axes_taken).sum();
    if taken > array.rank() {
        bail!("too many indices for shape {:?}", array.shape());
    }
    if indices.iter().filter(|index| matches!(index, Index::Ellipsis)).count() > 1 {
        bail!("an index may have only one `...`");
    }
    let source = array.view().axes;
    let mut rest = source.as_slice();
    let mut view = View { start: 0, axes: Vec::new() };
    // Each index array, with the axis of `view` that it picks along.
    let mut pickers = Vec::new();
    for index in indices {
        let count =
            if let Index::Ellipsis = index { array.rank() - taken } else { index.axes_taken() };
        let axes;
        (axes, rest) = rest.split_at(count);
        match index {
            Index::NewAxis => view.axes.push((1, 0)),
            Index::Ellipsis => view.axes.extend(axes),
            Index::Slice(parts) => {
                let (first, len, step) = slice(parts, axes[0].0)?;
                view.start += first * axes[0].1;
                view.axes.push((len, step * axes[0].1));
            }
            Index::At(place) if place.rank() == 0 => {
                view.start += place.to_places(axes[0].0)?[0] as isize * axes[0].1;
            }
            Index::At(mask) if is_mask(mask) => {
                if !axes.iter().map(|axis| &axis.0).eq(mask.shape()) {
                    bail!("a mask of shape {:?} does not fit {:?}", mask.shape(), array.shape());
                }
                pickers.push((view.axes.len(), Array::counts(mask.nonzero())));
                view.axes.push((mask.len(), axes[count - 1].1));
            }
            Index::At(places) => {
                pickers.push((view.axes.len(), places.clone()));
                view.axes.push(axes[0]);
            }
        }
    }
    view.axes.extend(rest);
    pick(array, view, &pickers)
}

/// The first place, the count and the step of a slice along an axis of `len`.
fn slice([start, stop, step]: &[Option<Array>; 3], len: usize) -> Result<(isize, usize, isize)> {
    let len = len as i64;
    let step = step.as_ref().map_or(Ok(1), Array::to_i64)?.clamp(-len - 1, len + 1);
    if step == 0 {
        bail!("the step of a slice cannot be 0");
    }
    let (near, far) = if step > 0 { (0, len) } else { (len - 1, -1) };
    let end = |given: &Option<Array>, default: i64| -> Result<i64> {
        let Some(given) = given else { return Ok(default) };
        let place = given.to_i64()?;
        Ok((if place < 0 { place + len } else { place }).clamp(near.min(far), near.max(far)))
    };
    let (start, stop) = (end(start, near)?, end(stop, far)?);
    let count = (stop - start + step - step.signum()) / step;
    Ok((start as isize, count.max(0) as usize, step as isize))
}

/// Applies index arrays together. Their shape stands where they did, or first if they stood apart.
fn pick(array: &Array, mut view: View, pickers: &[(usize, Array)]) -> Result<Array> {
    let Some(&(first, _)) = pickers.first() else { return array.read(&view) };
    let shape = broadcast_shape(&pickers.iter().map(|picker| &picker.1).collect::<Vec<_>>())?;
    let adjacent = pickers.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1);
    let position = if adjacent { first } else { 0 };
    let mut places = vec![0_usize; shape.iter().product()];
    for (count, (axis, picker)) in pickers.iter().enumerate() {
        let moved = view.axes.remove(*axis);
        view.axes.insert(position + count, moved);
        for (place, along) in
            places.iter_mut().zip(picker.broadcast_to(&shape)?.to_places(moved.0)?)
        {
            *place = *place * moved.0 + along;
        }
    }
    let gathered = array.read(&view)?;
    let (before, rest) = gathered.shape().split_at(position);
    let (picked, after) = rest.split_at(pickers.len());
    let merged = gathered.reshape(&[before, &[picked.iter().product()], after].concat())?;
    merged.take(position, &places, &shape)
}
