//! Running totals along rows or segments.

use super::groups::{accumulate, initial, Accumulator, Groups};
use super::{function, Call, Function};
use crate::reference::array::{by_kind, Value};
use crate::reference::error::bail;
use crate::reference::operators::{extreme, Binary, TOO_WIDE};
use crate::reference::{Array, Error, Result};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("cumsum(x, axis=None, offsets=None, flags=None, exclusive=false, initial=None)", "Running sums.", |c| totals(c, false)),
    function("cumprod(x, axis=None, offsets=None, flags=None, exclusive=false, initial=None)", "Running products.", |c| totals(c, true)),
    function("cummin(x, axis=None, offsets=None, flags=None, exclusive=false, initial=None)", "The least so far. `exclusive` needs `initial`.", |c| extremes(c, false)),
    function("cummax(x, axis=None, offsets=None, flags=None, exclusive=false, initial=None)", "The greatest so far. `exclusive` needs `initial`.", |c| extremes(c, true)),
    function("diff(x, axis=-1)", "Each entry less the one before it.", diff),
];

/// Without a `start`, each group starts from its first value.
fn scan<T: Value>(
    groups: &Groups,
    start: Option<T>,
    exclusive: bool,
    combine: impl Fn(T, T) -> Option<T>,
) -> Option<Array> {
    let mut values = groups.data().values::<T>().into_owned();
    for range in groups.ranges.iter().filter(|range| !range.is_empty()) {
        let mut total = start.unwrap_or(values[range.start]);
        for value in &mut values[range.clone()] {
            let next = combine(total, *value)?;
            *value = if exclusive { total } else { next };
            total = next;
        }
    }
    Some(Array::of(groups.values.shape(), values))
}

fn totals(call: &Call, product: bool) -> Result<Array> {
    fn running<T: Accumulator>(
        groups: &Groups,
        initial: Option<&Array>,
        exclusive: bool,
        product: bool,
    ) -> Option<Array> {
        scan(groups, Some(T::start(initial, product)), exclusive, |a, b| a.combine(b, product))
    }
    let (groups, exclusive) = (Groups::new(call)?, call.flag("exclusive")?);
    let (initial, kind) = initial(call, &groups)?;
    groups.restore(&accumulate!(call, kind, running(&groups, initial, exclusive, product))?)
}

fn extremes(call: &Call, greatest: bool) -> Result<Array> {
    let (groups, exclusive) = (Groups::new(call)?, call.flag("exclusive")?);
    groups.values.require_real()?;
    let (initial, kind) = initial(call, &groups)?;
    if exclusive && initial.is_none() {
        bail!("`exclusive` needs `initial`; give the value that the scan starts with");
    }
    let result = by_kind!(kind, T => {
        let start = initial.map(|initial| T::at(initial.data(), 0));
        scan(&groups, start, exclusive, |a, b| Some(extreme(a, b, greatest)))
    });
    groups.restore(&result.ok_or_else(|| Error::new(TOO_WIDE))?)
}

fn diff(call: &mut Call) -> Result<Array> {
    let (x, axis) = call.along_axis()?;
    let mut view = x.view();
    view.axes[axis].0 = view.axes[axis].0.saturating_sub(1);
    let earlier = x.read(&view)?;
    view.start = view.axes[axis].1;
    call.apply(&x.read(&view)?, Binary::Subtract, &earlier)
}
