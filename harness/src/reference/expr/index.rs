//! `x[...]`, by NumPy's rules.

use crate::reference::array::{broadcast_shape, Kind, View};
use crate::reference::error::bail;
use crate::reference::{Array, Result};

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

/// An index array, with the axis of the view that it picks along.
struct Picker {
    axis: usize,
    shape: Vec<usize>,
    places: Vec<usize>,
}

fn is_mask(index: &Array) -> bool {
    index.kind() == Kind::Bool && index.rank() > 0
}

pub fn apply(array: &Array, indices: &[Index<Array>]) -> Result<Array> {
    let taken: usize = indices.iter().map(Index::axes_taken).sum();
    if taken > array.rank() {
        bail!("too many indices for shape {:?}; give at most one for each axis", array.shape());
    }
    if indices.iter().filter(|index| matches!(index, Index::Ellipsis)).count() > 1 {
        bail!("the index has more than one `...`; keep one");
    }
    let source = array.view().axes;
    let mut rest = source.as_slice();
    let mut view = View { start: 0, axes: Vec::new() };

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
                    bail!("a mask of shape {:?} does not fit {:?}; give it the shape of the leading axes", mask.shape(), array.shape());
                }
                let places = mask.nonzero();
                pickers.push(Picker { axis: view.axes.len(), shape: vec![places.len()], places });
                view.axes.push((mask.len(), axes[count - 1].1));
            }
            Index::At(given) => {
                let (shape, places) = (given.shape().to_vec(), given.to_places(axes[0].0)?);
                pickers.push(Picker { axis: view.axes.len(), shape, places });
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
        bail!("the step of a slice cannot be 0; leave it out for a step of 1");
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
fn pick(array: &Array, mut view: View, pickers: &[Picker]) -> Result<Array> {
    match pickers {
        [] => return array.read(&view),
        [only] => return array.read(&view)?.take(only.axis, &only.places, &only.shape),
        _ => {}
    }
    let as_array =
        |picker: &Picker| Array::counts(picker.places.iter().copied()).reshape(&picker.shape);
    let arrays = pickers.iter().map(as_array).collect::<Result<Vec<_>>>()?;
    let shape = broadcast_shape(&arrays.iter().collect::<Vec<_>>())?;
    let adjacent = pickers.windows(2).all(|pair| pair[1].axis == pair[0].axis + 1);
    let position = if adjacent { pickers[0].axis } else { 0 };
    let mut places = vec![0_usize; shape.iter().product()];
    for (count, (picker, array)) in pickers.iter().zip(&arrays).enumerate() {
        let moved = view.axes.remove(picker.axis);
        view.axes.insert(position + count, moved);
        for (place, along) in places.iter_mut().zip(array.broadcast_to(&shape)?.to_usizes()?) {
            *place = *place * moved.0 + along;
        }
    }
    let gathered = array.read(&view)?;
    let (before, rest) = gathered.shape().split_at(position);
    let (picked, after) = rest.split_at(pickers.len());
    let merged = gathered.reshape(&[before, &[picked.iter().product()], after].concat())?;
    merged.take(position, &places, &shape)
}
