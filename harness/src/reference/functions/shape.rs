//! Functions that move values without changing them.

use super::{function, Call, Function};
use crate::reference::array::{checked_len, View};
use crate::reference::error::bail;
use crate::reference::{Array, Result};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("len(x)", "The length of the first axis.", |c| {
        let x = c.array("x")?;
        Ok(Array::int(x.shape()[x.axis(0)?] as i128))
    }),
    function("size(x)", "The number of values.", |c| Ok(Array::int(c.array("x")?.len() as i128))),
    function("shape(x)", "The length of each axis.", |c| Ok(Array::counts(c.array("x")?.shape().to_vec()))),
    function("reshape(x, shape...)", "The same values in another shape. One length may be -1, for whatever is left.", reshape),
    function("ravel(x)", "The same values on one axis.", |c| Ok(c.array("x")?.flat())),
    function("resize(x, size=None)", "The values of `x`, cut short or repeated to fill a shape.", resize),
    function("broadcast_to(x, size=None)", "`x` spread over a shape.", |c| c.array("x")?.broadcast_to(&c.size()?)),
    function("transpose(x, axes=None)", "The axes reversed, or put in the given order.", transpose),
    function("concat(arrays..., axis=0)", "Joins along an axis. A number counts as a list of one.", |c| {
        let listed = |part: &Array| if part.rank() == 0 { part.flat() } else { part.clone() };
        Array::concat(&c.many("arrays").iter().map(listed).collect::<Vec<_>>(), c.int("axis")?)
    }),
    function("stack(arrays..., axis=0)", "Broadcasts, then joins along a new axis. `axis=-1` makes vectors.", |c| Array::stack(c.many("arrays"), c.int("axis")?)),
    function("repeat(x, counts, axis=None)", "Each entry repeated, by one count or by its own.", repeat),
    function("tile(x, counts)", "The whole of `x` repeated, along the last axes.", tile),
    function("flip(x, axis=None)", "Reversed along an axis, or along all.", |c| rearrange(c, &|place, len| len - 1 - place)),
    function("roll(x, shift, axis=None)", "Moved towards the end, wrapping round.", |c| {
        let shift = c.int("shift")?;
        rearrange(c, &|place, len| (place + len - shift.rem_euclid(len as i64) as usize) % len)
    }),
    function("pad(x, before, after=None, axis=None, value=0, mode=constant)", "Longer at both ends of an axis, or of all. Modes: `constant`, `edge`, `wrap`, `reflect`.", pad),
    function("windows(x, width, axis=-1)", "Every run of `width` entries along an axis, on a new last axis.", windows),
];

/// For a mode that copies entries: which of `len` stands at a place, which may lie outside.
type Source = Option<fn(i64, i64) -> i64>;

pub const PAD_MODES: &[(&str, Source)] = &[
    ("constant", None),
    ("edge", Some(|place, len| place.clamp(0, len - 1))),
    ("wrap", Some(i64::rem_euclid)),
    (
        "reflect",
        Some(|place, len| len - 1 - (place.rem_euclid((2 * len - 2).max(1)) - (len - 1)).abs()),
    ),
];

fn reshape(call: &mut Call) -> Result<Array> {
    let x = call.array("x")?;
    let lengths =
        call.many("shape").iter().map(Array::to_i64s).collect::<Result<Vec<_>>>()?.concat();
    let given =
        lengths.iter().filter(|&&len| len != -1).fold(1_i64, |all, &len| all.saturating_mul(len));
    let free = x.len() as i64 / given.max(1);
    let lengths = lengths.into_iter().map(|len| if len == -1 { free } else { len });
    x.reshape(&Array::list(lengths.collect()).to_usizes()?)
}

fn resize(call: &mut Call) -> Result<Array> {
    let (x, shape) = (call.array("x")?, call.size()?);
    let (len, wanted) = (x.len(), checked_len(&shape)?);
    if len == 0 && wanted > 0 {
        bail!("there are no values to repeat; give at least one");
    }
    Ok(Array::new(&shape, x.data().gather(wanted, &|index| index % len)))
}

fn transpose(call: &mut Call) -> Result<Array> {
    let x = call.array("x")?;
    let order = match call.optional("axes") {
        Some(axes) => axes.to_places(x.rank())?,
        None => (0..x.rank()).rev().collect(),
    };
    if order.len() != x.rank() || !(0..x.rank()).all(|axis| order.contains(&axis)) {
        bail!("`axes` is no permutation; name each axis of shape {:?} once", x.shape());
    }
    let axes = x.view().axes;
    x.read(&View { start: 0, axes: order.into_iter().map(|axis| axes[axis]).collect() })
}

fn repeat(call: &mut Call) -> Result<Array> {
    let (x, axis) = call.along_axis()?;
    let counts = call.array("counts")?.broadcast_to(&[x.shape()[axis]])?.to_usizes()?;
    let len = checked_len(&[counts.iter().fold(0_usize, |all, &count| all.saturating_add(count))])?;
    let places =
        counts.into_iter().enumerate().flat_map(|(place, count)| std::iter::repeat_n(place, count));
    x.take(axis, &places.collect::<Vec<_>>(), &[len])
}

fn tile(call: &mut Call) -> Result<Array> {
    let (x, counts) = (call.array("x")?, call.array("counts")?.to_usizes()?);
    let added = counts.len().saturating_sub(x.rank());
    let mut x = x.reshape(&[&vec![1; added], x.shape()].concat())?;
    for (axis, &count) in (0..x.rank()).rev().zip(counts.iter().rev()) {
        let len = x.shape()[axis];
        let tiled = checked_len(&[len.saturating_mul(count)])?;
        x = x.take(axis, &(0..tiled).map(|place| place % len).collect::<Vec<_>>(), &[tiled])?;
    }
    Ok(x)
}

/// Fills each place along the axis from `source(place, len)`.
fn rearrange(call: &Call, source: &dyn Fn(usize, usize) -> usize) -> Result<Array> {
    let (x, axis) = call.along_axis()?;
    let len = x.shape()[axis];
    let places: Vec<usize> = (0..len).map(|place| source(place, len)).collect();
    x.take(axis, &places, &[len])?.reshape(call.array("x")?.shape())
}

fn pad(call: &mut Call) -> Result<Array> {
    let mut x = call.array("x")?.clone();
    let before = call.count("before")?;
    let after = call.optional("after").map_or(Ok(before), Array::to_usize)?;
    let axes = match call.optional("axis") {
        Some(_) => call.along_axis().map(|(_, axis)| axis..axis + 1)?,
        None => 0..x.rank(),
    };
    for axis in axes {
        let len = x.shape()[axis];
        let padded = checked_len(&[len.saturating_add(before).saturating_add(after)])?;
        let margin = |width| {
            let shape = [&x.shape()[..axis], &[width], &x.shape()[axis + 1..]].concat();
            call.array("value")?.broadcast_to(&shape)
        };
        x = match call.choice("mode", PAD_MODES)?.flatten() {
            None => Array::concat(&[margin(before)?, x.clone(), margin(after)?], axis as i64)?,
            Some(_) if len == 0 => {
                bail!("there are no entries to copy; give an array that is not empty")
            }
            Some(source) => {
                let place = |place| source(place as i64 - before as i64, len as i64) as usize;
                x.take(axis, &(0..padded).map(place).collect::<Vec<_>>(), &[padded])?
            }
        };
    }
    Ok(x)
}

fn windows(call: &mut Call) -> Result<Array> {
    let ((x, axis), width) = (call.along_axis()?, call.count("width")?);
    let mut view = x.view();
    let (len, stride) = view.axes[axis];
    if !(1..=len).contains(&width) {
        bail!(
            "a window of {width} does not fit an axis of {len}; give a width from 1 to that length"
        );
    }
    view.axes[axis].0 = len - width + 1;
    view.axes.push((width, stride));
    x.read(&view)
}
