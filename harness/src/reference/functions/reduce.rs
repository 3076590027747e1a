//! Reductions: one value for each row or segment.

use std::ops::Range;

use super::groups::{accumulate, initial, settle, Accumulator, Groups};
use super::order::sorted_places;
use super::{function, math, Call, Function};
use crate::reference::array::parallel::{build, try_build};
use crate::reference::array::{by_kind, Data, Value};
use crate::reference::error::bail;
use crate::reference::number::Dd;
use crate::reference::operators::{extreme, Binary};
use crate::reference::{Array, Result};

/// A row of the table, for a function of `Groups`. `nan` leaves NaN out of them.
macro_rules! reduction {
    (nan $($rest:tt)*) => { reduction!(@ true, $($rest)*) };
    ($name:literal $($rest:tt)*) => { reduction!(@ false, $name $($rest)*) };
    (@ $skip_nan:expr, $name:literal $($more:literal)?, $summary:literal, $reduce:expr) => {
        function(
            concat!($name, ", axis=None, offsets=None, where=None, keepdims=false", $($more,)? ")"),
            $summary,
            |call| reduce(call, $skip_nan, $reduce),
        )
    };
}

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    reduction!("sum(x" ", initial=None", "The sum: exact for integers, compensated for reals.", |c, g| fold(c, g, false)),
    reduction!("prod(x" ", initial=None", "The product.", |c, g| fold(c, g, true)),
    reduction!("min(x" ", initial=None", "The least; NaN if any is. An empty group needs `initial`.", |c, g| extremes(c, g, false)),
    reduction!("max(x" ", initial=None", "The greatest; NaN if any is. An empty group needs `initial`.", |c, g| extremes(c, g, true)),
    reduction!("any(x", "Whether any value is not zero.", |_, g| Ok(each(g, |data, mut range| range.any(|i| data.truth(i))))),
    reduction!("all(x", "Whether no value is zero.", |_, g| Ok(each(g, |data, mut range| range.all(|i| data.truth(i))))),
    reduction!("mean(x", "The mean; NaN for an empty group.", mean),
    reduction!("var(x" ", ddof=0", "The variance, over the count less `ddof`.", variance),
    reduction!("std(x" ", ddof=0", "The standard deviation.", deviation),
    reduction!("median(x", "The middle value, or the mean of the middle two.", |c, g| quantile(c, g, 0.5)),
    reduction!("quantile(x, q", "The value a share `q` of the way through the sorted values, interpolated.", |c, g| quantile(c, g, c.array("q")?.to_f64()?)),
    reduction!(nan "nansum(x", "`sum` without the NaNs.", |c, g| fold(c, g, false)),
    reduction!(nan "nanmin(x" ", initial=None", "`min` without the NaNs.", |c, g| extremes(c, g, false)),
    reduction!(nan "nanmax(x" ", initial=None", "`max` without the NaNs.", |c, g| extremes(c, g, true)),
    reduction!(nan "nanmean(x", "`mean` without the NaNs.", mean),
    reduction!(nan "nanstd(x" ", ddof=0", "`std` without the NaNs.", deviation),
    reduction!(nan "nanmedian(x", "`median` without the NaNs.", |c, g| quantile(c, g, 0.5)),
    function("argmin(x, axis=None, offsets=None)", "The index in its group of the first least value.", |c| reduce(c, false, |_, g| first_extreme(g, false))),
    function("argmax(x, axis=None, offsets=None)", "The index in its group of the first greatest value.", |c| reduce(c, false, |_, g| first_extreme(g, true))),
    function("reduceat(x, starts)", "The sum from each start up to the next, or to the end; 0 where that is nothing.", reduceat),
    function("dot(x, y)", "The sum of products over the last axis of `x` and the first of `y`, a list or a matrix.", dot),
];

fn reduce(
    call: &Call,
    skip_nan: bool,
    reducer: fn(&Call, &Groups) -> Result<Array>,
) -> Result<Array> {
    let mut groups = Groups::new(call)?;
    if let Some(mask) = call.optional("where") {
        groups.retain(&groups.align(mask, call.array("x")?)?);
    }
    if skip_nan {
        groups.retain(&call.apply(&groups.values, Binary::EQUAL, &groups.values)?);
    }
    groups.reduced(&reducer(call, &groups)?, call.flag("keepdims")?)
}

fn each<T: Value>(groups: &Groups, value: impl Fn(&Data, Range<usize>) -> T + Sync) -> Array {
    Array::list(build(groups.ranges.len(), |group| {
        value(groups.data(), groups.ranges[group].clone())
    }))
}

fn fold(call: &Call, groups: &Groups, product: bool) -> Result<Array> {
    fn totals<T: Accumulator>(
        groups: &Groups,
        initial: Option<&Array>,
        product: bool,
    ) -> Option<Array> {
        let total = |group: usize| {
            let add = |total: T, index| total.combine(T::at(groups.data(), index), product);
            groups.ranges[group].clone().try_fold(T::start(initial, product), add)
        };
        try_build(groups.ranges.len(), total).ok().map(Array::list)
    }
    let (initial, kind) = initial(call, groups)?;
    accumulate!(call, kind, totals(groups, initial, product))
}

fn require_values(groups: &Groups) -> Result<()> {
    match groups.ranges.iter().position(|range| range.is_empty()) {
        Some(group) => bail!("group {group} has no values; leave out the empty groups"),
        None => Ok(()),
    }
}

fn extremes(call: &Call, groups: &Groups, greatest: bool) -> Result<Array> {
    groups.values.require_real()?;
    let (initial, kind) = initial(call, groups)?;
    if initial.is_none() {
        require_values(groups).map_err(|error| error.about("without `initial`"))?;
    }
    Ok(by_kind!(kind, T => each(groups, |data, range| {
        let first = initial.map_or_else(|| T::at(data, range.start), |initial| T::at(initial.data(), 0));
        range.fold(first, |best, index| extreme(best, T::at(data, index), greatest))
    })))
}

fn first_extreme(groups: &Groups, greatest: bool) -> Result<Array> {
    require_values(groups)?;
    Ok(by_kind!(groups.values.require_real()?.kind(), T => each(groups, |data, range| {
        let better = |best: usize, index: usize| {
            let (held, other) = (T::at(data, best), T::at(data, index));
            if held.is_unordered() || extreme(held, other, greatest) == held { best } else { index }
        };
        (range.clone().fold(range.start, better) - range.start) as i64
    })))
}

/// The sum of each group over its count less `ddof`.
fn average(call: &Call, groups: &Groups, ddof: usize) -> Result<Array> {
    let counts = Array::counts(groups.ranges.iter().map(|range| range.len().saturating_sub(ddof)));
    call.apply(&fold(call, groups, false)?, Binary::Divide, &counts)
}

fn mean(call: &Call, groups: &Groups) -> Result<Array> {
    average(call, groups, 0)
}

fn variance(call: &Call, groups: &Groups) -> Result<Array> {
    let means = groups.spread(&mean(call, groups)?)?;
    let offsets = call.apply(groups.values.require_real()?, Binary::Subtract, &means)?;
    let squares = groups.with_values(call.apply(&offsets, Binary::Multiply, &offsets)?);
    average(call, &squares, call.count("ddof")?)
}

fn deviation(call: &Call, groups: &Groups) -> Result<Array> {
    math::square_root(call, &variance(call, groups)?)
}

fn quantile(call: &Call, groups: &Groups, share: f64) -> Result<Array> {
    if !(0.0..=1.0).contains(&share) {
        bail!("`q` is out of range; give a fraction from 0 to 1");
    }
    let places = sorted_places(groups.values.require_real()?.data(), &groups.ranges);
    let quantiles = each(groups, |data, range| {
        let sorted = |rank: f64| data.fine(places[range.start + rank as usize]);
        let last = range.len() as f64 - 1.0;
        if range.is_empty() || sorted(last).hi.is_nan() {
            return Dd::NAN;
        }
        let rank = share * last;
        match rank.fract() {
            0.0 => sorted(rank),
            beyond => sorted(rank) * (Dd::ONE - beyond) + sorted(rank + 1.0) * beyond,
        }
    });
    settle(call, groups.values.kind(), Some(quantiles))
}

fn reduceat(call: &mut Call) -> Result<Array> {
    let x = call.array("x")?;
    let offsets = [call.array("starts")?.to_usizes()?, vec![x.shape()[x.axis(0)?]]].concat();
    if !offsets.is_sorted() {
        bail!("`starts` are out of order; make them rise, up to the length of `x`");
    }
    let groups = Groups::cut(x, 0, &offsets, true)?;
    groups.reduced(&fold(call, &groups, false)?, false)
}

fn dot(call: &mut Call) -> Result<Array> {
    let [x, y] = call.operands()?;
    if !(1..=2).contains(&y.rank()) || x.shape().last() != y.shape().first() {
        bail!("shapes {:?} and {:?} do not multiply; give the first as many columns as the second has rows", x.shape(), y.shape());
    }
    let rows = x.reshape(&[x.shape(), &[1][..y.rank() - 1]].concat())?;
    let products = call.apply(&rows, Binary::Multiply, y)?;
    let groups = Groups::cut(&products, x.rank() - 1, &[0, y.shape()[0]], false)?;
    groups.reduced(&fold(call, &groups, false)?, false)
}
