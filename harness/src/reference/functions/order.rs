//! Sorting and searching. Every sort is stable, with NaN last.

use std::cmp::Ordering;
use std::ops::Range;

use super::groups::Groups;
use super::{function, Call, Function};
use crate::reference::array::parallel::build;
use crate::reference::array::{by_kind, common_kind, Data, Kind, Value};
use crate::reference::error::bail;
use crate::reference::{Array, Result};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("sort(x, axis=-1, offsets=None)", "Each row or segment in rising order.", sort),
    function("argsort(x, axis=-1, offsets=None)", "The indices along the axis that would sort `x`.", argsort),
    function("lexsort(keys...)", "The indices that sort by the last key, then by the one before it, and so on.", lexsort),
    function("unique(x)", "The distinct values, sorted.", unique),
    function("searchsorted(x, values, side=left)", "Where each value would go in the sorted list `x`: `left` or `right` of its equals.", searchsorted),
];

/// Whether a value goes after its equals.
pub const SIDES: &[(&str, bool)] = &[("left", false), ("right", true)];

fn order<T: Value>(a: T, b: T) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| a.is_unordered().cmp(&b.is_unordered()))
}

/// An integer for each value, in the same order as the values. Sorting these is several times
/// quicker than comparing through indices.
fn sort_keys(data: &Data) -> Vec<i64> {
    let real_key = |value: f64| match (value + 0.0).to_bits() as i64 {
        _ if value.is_nan() => i64::MAX,
        bits if bits < 0 => bits ^ i64::MAX,
        bits => bits,
    };
    match data {
        Data::Bool(_) | Data::Int(_) => data.values().into_owned(),
        Data::Real(values) => build(values.len(), |index| real_key(values[index])),
        Data::Wide(values) => ranks(values.len(), &|a, b| values[a].cmp(&values[b])),
        _ => {
            let key = |index| {
                let value = data.complex(index);
                [value.re.hi, value.re.lo, value.im.hi, value.im.lo].map(real_key)
            };
            ranks(data.len(), &|a, b| key(a).cmp(&key(b)))
        }
    }
}

/// Equal values get equal ranks.
fn ranks(len: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<i64> {
    let mut places: Vec<usize> = (0..len).collect();
    places.sort_unstable_by(|&a, &b| order(a, b));
    let mut ranks = vec![0; len];
    for pair in places.windows(2) {
        ranks[pair[1]] = ranks[pair[0]] + i64::from(order(pair[0], pair[1]).is_ne());
    }
    ranks
}

/// The flat places that sort each range.
pub fn sorted_places(data: &Data, ranges: &[Range<usize>]) -> Vec<usize> {
    let keyed = |(place, key): (usize, i64)| i128::from(key) << 64 | place as i128;
    let mut keys: Vec<i128> = sort_keys(data).into_iter().enumerate().map(keyed).collect();
    for range in ranges {
        keys[range.clone()].sort_unstable();
    }
    keys.into_iter().map(|key| key as usize).collect()
}

fn sorted_whole(data: &Data) -> Vec<usize> {
    sorted_places(data, std::slice::from_ref(&(0..data.len())))
}

fn sort(call: &mut Call) -> Result<Array> {
    let groups = Groups::new(call)?;
    let sorted = if groups.values.kind() == Kind::Int {
        let mut values = sort_keys(groups.data());
        groups.ranges.iter().for_each(|range| values[range.clone()].sort_unstable());
        Data::Int(values)
    } else {
        let places = sorted_places(groups.data(), &groups.ranges);
        groups.data().gather(places.len(), &|index| places[index])
    };
    groups.restore(&Array::new(groups.values.shape(), sorted))
}

fn argsort(call: &mut Call) -> Result<Array> {
    let groups = Groups::new(call)?;
    let shape = groups.values.shape();
    let places = sorted_places(groups.data(), &groups.ranges).into_iter();
    groups
        .restore(&Array::counts(places.map(|place| place % shape[shape.len() - 1])).reshape(shape)?)
}

fn lexsort(call: &mut Call) -> Result<Array> {
    let keys = call.many("keys");
    let len = keys.first().map_or(0, Array::len);
    let mut places: Vec<usize> = (0..len).collect();
    for key in keys {
        if key.shape() != [len] {
            bail!("the keys differ in shape; give lists of one length");
        }
        let next = sorted_whole(&key.data().gather(len, &|index| places[index]));
        places = next.into_iter().map(|index| places[index]).collect();
    }
    Ok(Array::counts(places))
}

fn unique(call: &mut Call) -> Result<Array> {
    let x = call.array("x")?.flat();
    let mut keys = sort_keys(x.data());
    if x.kind() == Kind::Int {
        keys.sort_unstable();
        keys.dedup();
        return Ok(Array::list(keys));
    }
    let mut places = sorted_whole(x.data());
    places.dedup_by_key(|place| keys[*place]);
    x.take(0, &places, &[places.len()])
}

fn searchsorted(call: &mut Call) -> Result<Array> {
    let [x, values] = call.reals()?;
    let after_equals = call.choice("side", SIDES)? == Some(true);
    let limit = if after_equals { Ordering::Equal } else { Ordering::Less };
    let places = by_kind!(common_kind(&[x, values]), T => {
        let sorted = x.data().values::<T>();
        if x.rank() != 1 || !sorted.is_sorted_by(|&a, &b| order(a, b).is_le()) {
            bail!("`x` is not a sorted list; pass it through `sort`");
        }
        build(values.len(), |index| {
            let value = T::at(values.data(), index);
            sorted.partition_point(|&entry| order(entry, value) <= limit) as i64
        })
    });
    Ok(Array::of(values.shape(), places))
}
