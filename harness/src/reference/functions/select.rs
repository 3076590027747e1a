//! Choosing, gathering and scattering.

use std::borrow::Cow;

use super::groups::{accumulate, Accumulator};
use super::{function, Call, Function};
use crate::reference::array::parallel::build;
use crate::reference::array::{by_kind, checked_len, common_kind, Broadcast, Kind, Value};
use crate::reference::error::bail;
use crate::reference::number::Dd;
use crate::reference::operators::extreme;
use crate::reference::{Array, Result};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("where(condition, x, y)", "`x` where the condition holds, else `y`.", |c| choose(c.operands()?)),
    function("minimum(x, y)", "The lesser; NaN if either is.", |c| pairwise_extreme(c.reals()?, false)),
    function("maximum(x, y)", "The greater; NaN if either is.", |c| pairwise_extreme(c.reals()?, true)),
    function("clip(x, low, high)", "`x` kept between two bounds; NaN stays NaN.", |c| {
        let [x, low, high] = c.reals()?;
        pairwise_extreme([&pairwise_extreme([x, low], true)?, high], false)
    }),
    function("nonzero(x)", "The flat indices of the values that are not zero.", |c| Ok(Array::counts(c.array("x")?.nonzero()))),
    function("take(x, indices, axis=None)", "The entries at `indices` along an axis.", |c| {
        let ((x, axis), indices) = (c.along_axis()?, c.array("indices")?);
        x.take(axis, &indices.to_places(x.shape()[axis])?, indices.shape())
    }),
    function("take_along_axis(x, indices, axis=-1)", "From each row, the entries that its own row of `indices` names.", take_along_axis),
    function("put(x, indices, values)", "`x` after `x[indices] = values`. The last of equal indices wins. `indices` may be a mask.", |c| {
        let (places, values) = targets(c.operands()?)?;
        Ok(put(c.array("x")?, &places, &values))
    }),
    function("add_at(x, indices, values)", "As `put`, but adds, once for each time that an index occurs.", |c| {
        let (places, values) = targets(c.operands()?)?;
        add_at(c, c.array("x")?, &places, &values)
    }),
    function("paste(x, block, origin)", "`x` with a smaller array written over it, its first corner at `origin`.", paste),
    function("bincount(x, weights=1, minlength=0)", "How often each of 0, 1, 2, ... occurs, or the sum of its weights, which may be vectors.", bincount),
    function("histogram(x, bins, low, high, weights=1)", "Counts or weights in equal bins. The last bin includes `high`; NaN and values outside are dropped.", histogram),
];

fn choose(operands: [&Array; 3]) -> Result<Array> {
    let all = Broadcast::new(operands)?;
    Ok(by_kind!(common_kind(&operands[1..]), T => {
        let chosen = |index| all.get::<T>(if all.get(0, index) { 1 } else { 2 }, index);
        Array::of(&all.shape, build(all.len(), chosen))
    }))
}

fn pairwise_extreme(pair: [&Array; 2], greatest: bool) -> Result<Array> {
    by_kind!(common_kind(&pair), T => crate::reference::array::map(pair, |[a, b]: [T; 2]| extreme(a, b, greatest)))
}

fn take_along_axis(call: &mut Call) -> Result<Array> {
    let ((x, axis), indices) = (call.along_axis()?, call.array("indices")?);
    if indices.rank() != x.rank() {
        bail!(
            "shapes {:?} and {:?} differ in their number of axes; `reshape` one of them",
            x.shape(),
            indices.shape()
        );
    }
    let mut shape = x.shape().to_vec();
    let len = std::mem::replace(&mut shape[axis], indices.shape()[axis]);
    let places = indices.broadcast_to(&shape)?.to_places(len)?;
    let inner: usize = shape[axis + 1..].iter().product();
    let source =
        |index: usize| (index / inner / shape[axis] * len + places[index]) * inner + index % inner;
    Ok(Array::new(&shape, x.data().gather(places.len(), &source)))
}

/// The flat places of `x[indices]`, and a value for each.
fn targets([x, indices, values]: [&Array; 3]) -> Result<(Vec<usize>, Array)> {
    let (rows, rows_shape, rest) = match x.shape().strip_prefix(indices.shape()) {
        Some(rest) if indices.kind() == Kind::Bool => {
            let rows = indices.nonzero();
            let shape = vec![rows.len()];
            (rows, shape, rest)
        }
        None if indices.kind() == Kind::Bool => {
            bail!(
                "a mask of shape {:?} does not fit {:?}; give it the shape of the leading axes",
                indices.shape(),
                x.shape()
            )
        }
        _ => (indices.to_places(x.shape()[x.axis(0)?])?, indices.shape().to_vec(), &x.shape()[1..]),
    };
    let values = values.broadcast_to(&[&rows_shape, rest].concat())?;
    Ok((widened(&rows, rest).into_owned(), values))
}

fn put(x: &Array, places: &[usize], values: &Array) -> Array {
    by_kind!(common_kind(&[x, values]), T => {
        let mut result = x.data().values::<T>().into_owned();
        for (index, &place) in places.iter().enumerate() {
            result[place] = T::at(values.data(), index);
        }
        Array::of(x.shape(), result)
    })
}

fn add_at(call: &Call, x: &Array, places: &[usize], values: &Array) -> Result<Array> {
    fn sums<T: Accumulator>(x: &Array, places: &[usize], values: &Array) -> Option<Array> {
        let mut sums = x.data().values::<T>().into_owned();
        for (index, &place) in places.iter().enumerate() {
            sums[place] = sums[place].plus(T::at(values.data(), index))?;
        }
        Some(Array::of(x.shape(), sums))
    }
    accumulate!(call, common_kind(&[x, values]), sums(x, places, values))
}

fn paste(call: &mut Call) -> Result<Array> {
    let [x, block, origin] = call.operands()?;
    let origin = origin.to_usizes()?;
    let inside = |axis: usize| origin[axis].saturating_add(block.shape()[axis]) <= x.shape()[axis];
    if origin.len() != x.rank() || block.rank() != x.rank() || !(0..x.rank()).all(inside) {
        bail!("shape {:?} at {origin:?} does not lie within {:?}; move the origin, or make it smaller", block.shape(), x.shape());
    }
    let mut view = x.view();
    for (axis, (len, stride)) in view.axes.iter_mut().enumerate() {
        view.start += origin[axis] as isize * *stride;
        *len = block.shape()[axis];
    }
    Ok(put(x, &Array::counts(0..x.len()).read(&view)?.to_usizes()?, block))
}

/// The sum of the weights in each of `bins`, given the bin of each value of `x`.
fn binned(call: &Call, bins: usize, places: &[usize]) -> Result<Array> {
    let (x, weights) = (call.array("x")?, call.array("weights")?);
    let lanes = weights.shape().get(x.rank()..).unwrap_or_default();
    let weights = weights.broadcast_to(&[x.shape(), lanes].concat())?;
    let zeros = Array::int(0).broadcast_to(&[&[bins], lanes].concat())?;
    add_at(call, &zeros, &widened(places, lanes), &weights)
}

/// The flat places of all values in these `rows`, which have `shape`.
fn widened<'a>(rows: &'a [usize], shape: &[usize]) -> Cow<'a, [usize]> {
    match shape.iter().product() {
        1 => rows.into(),
        width => rows.iter().flat_map(|row| row * width..(row + 1) * width).collect(),
    }
}

fn bincount(call: &mut Call) -> Result<Array> {
    let places = call.array("x")?.to_usizes()?;
    let bins = places.iter().max().map_or(0, |last| last.saturating_add(1));
    binned(call, bins.max(call.count("minlength")?), &places)
}

fn histogram(call: &mut Call) -> Result<Array> {
    let (x, bins) = (call.array("x")?.require_real()?, checked_len(&[call.count("bins")?])?);
    let (low, high) = (call.array("low")?.to_f64()?, call.array("high")?.to_f64()?);
    let span = Dd::from(high) - low;
    if bins == 0 || !span.is_ordinary() || low > high {
        bail!("the bins are empty; give at least one bin, and finite bounds with low < high");
    }
    // What lies outside goes to one more bin, which is then dropped.
    let places = build(x.len(), |index| match x.data().fine(index) {
        value if (low.into()..=high.into()).contains(&value) => {
            (((value - low) * bins as f64 / span).floor().hi as usize).min(bins - 1)
        }
        _ => bins,
    });
    binned(call, bins + 1, &places)?.take(0, &(0..bins).collect::<Vec<_>>(), &[bins])
}
