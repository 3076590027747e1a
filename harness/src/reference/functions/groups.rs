//! The runs of values that a reduction, scan or sort works on: rows along an axis, or segments.

use std::ops::Range;

use super::Call;
use crate::reference::array::{checked_len, common_kind, map, Data, Kind, Value};
use crate::reference::error::bail;
use crate::reference::number::{Complex, Dd, Wide};
use crate::reference::operators::TOO_WIDE;
use crate::reference::{Array, Error, Precision, Result};

#[derive(Clone)]
pub struct Groups {
    /// `x` with its axis moved to the end, so that each group is a range.
    pub values: Array,
    pub ranges: Vec<Range<usize>>,
    axis: usize,
    /// The shape of `x` without the axis.
    others: Vec<usize>,
    /// How many groups each row is cut into, if it is cut.
    segments: Option<usize>,
}

impl Groups {
    /// From the arguments `x`, `axis`, and `offsets` or `flags`.
    pub fn new(call: &Call) -> Result<Self> {
        let cut = call.optional("offsets").or(call.optional("flags")).is_some();
        let (x, axis) = match (call.array("x")?, call.optional("axis")) {
            (x, None) if cut => (x.clone(), x.axis(0)?),
            _ => call.along_axis()?,
        };
        let len = x.shape()[axis];
        let offsets = match (call.optional("offsets"), call.optional("flags")) {
            (Some(_), Some(_)) => bail!("give `offsets` or `flags`, not both"),
            (Some(offsets), None) => offsets.to_usizes()?,
            (None, Some(flags)) => {
                [vec![0], flags.broadcast_to(&[len])?.nonzero(), vec![len]].concat()
            }
            (None, None) => vec![0, len],
        };
        if offsets.first() != Some(&0) || offsets.last() != Some(&len) || !offsets.is_sorted() {
            bail!("`offsets` are out of order; make them rise from 0 to the length, {len}");
        }
        Self::cut(&x, axis, &offsets, cut)
    }

    pub fn cut(x: &Array, axis: usize, offsets: &[usize], segmented: bool) -> Result<Self> {
        let (len, segments) = (x.shape()[axis], offsets.len() - 1);
        let values = x.move_axis(axis, x.rank() - 1)?;
        let others = values.shape()[..x.rank() - 1].to_vec();
        let range = |group: usize| {
            let (row, segment) = (group / segments * len, group % segments);
            row + offsets[segment]..row + offsets[segment + 1]
        };
        let ranges = (0..checked_len(&[&others[..], &[segments]].concat())?).map(range).collect();
        Ok(Self { values, ranges, axis, others, segments: segmented.then_some(segments) })
    }

    /// An array of `x`'s shape, laid out as `values` is.
    pub fn align(&self, array: &Array, x: &Array) -> Result<Array> {
        let array = array.broadcast_to(x.shape())?;
        if self.others.is_empty() {
            return Ok(array.flat());
        }
        array.move_axis(self.axis, self.others.len())
    }

    /// Leaves only the values where `keep`, which is laid out as `values`, is true.
    pub fn retain(&mut self, keep: &Array) {
        let kept = keep.nonzero();
        let moved = |place: usize| kept.partition_point(|&kept| kept < place);
        for range in &mut self.ranges {
            *range = moved(range.start)..moved(range.end);
        }
        self.values =
            Array::new(&[kept.len()], self.values.data().gather(kept.len(), &|i| kept[i]));
    }

    /// Gives one value for each group its shape.
    pub fn reduced(&self, results: &Array, keep_axis: bool) -> Result<Array> {
        match self.segments.or(keep_axis.then_some(1)) {
            Some(len) => self.restore(&results.reshape(&[&self.others[..], &[len]].concat())?),
            None => results.reshape(&self.others),
        }
    }

    /// Moves the last axis back to where it was in `x`.
    pub fn restore(&self, results: &Array) -> Result<Array> {
        results.move_axis(self.others.len(), self.axis)
    }

    /// For each value, the result of its group.
    pub fn spread(&self, results: &Array) -> Result<Array> {
        let groups = self.ranges.iter().enumerate();
        let places = groups.flat_map(|(group, range)| std::iter::repeat_n(group, range.len()));
        results.take(0, &places.collect::<Vec<_>>(), self.values.shape())
    }

    pub fn with_values(&self, values: Array) -> Self {
        Self { values, ..self.clone() }
    }

    pub fn data(&self) -> &Data {
        self.values.data()
    }
}

/// A kind of value in which sums and products lose nothing that matters.
pub trait Accumulator: Value {
    const ONE: Self;
    fn plus(self, other: Self) -> Option<Self>;
    fn times(self, other: Self) -> Option<Self>;

    #[inline]
    fn combine(self, other: Self, product: bool) -> Option<Self> {
        if product {
            self.times(other)
        } else {
            self.plus(other)
        }
    }

    /// The `initial` argument, or else what changes no sum or product.
    fn start(initial: Option<&Array>, product: bool) -> Self {
        let neutral = if product { Self::ONE } else { Self::default() };
        initial.map_or(neutral, |initial| Self::at(initial.data(), 0))
    }
}

macro_rules! accumulator {
    ($ty:ty, $one:expr, |$a:ident, $b:ident| $plus:expr, $times:expr) => {
        impl Accumulator for $ty {
            const ONE: Self = $one;

            #[inline]
            fn plus(self, $b: Self) -> Option<Self> {
                let $a = self;
                $plus
            }

            #[inline]
            fn times(self, $b: Self) -> Option<Self> {
                let $a = self;
                $times
            }
        }
    };
}
accumulator!(i64, 1, |a, b| a.checked_add(b), a.checked_mul(b));
accumulator!(Wide, Wide::ONE, |a, b| a.checked_add(b), a.checked_mul(b));
accumulator!(Dd, Dd::ONE, |a, b| Some(a + b), Some(a * b));
accumulator!(Complex, Complex::ONE, |a, b| Some(a + b), Some(a * b));

/// Calls a generic function with the narrowest `Accumulator` for `$kind` that does not overflow.
macro_rules! accumulate {
    ($call:expr, $kind:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::reference::array::Kind;
        use $crate::reference::number::{Complex, Dd, Wide};
        let kind = $kind;
        let result = match kind {
            Kind::Complex => $function::<Complex>($($argument),*),
            Kind::Real | Kind::Fine => $function::<Dd>($($argument),*),
            Kind::Wide => $function::<Wide>($($argument),*),
            _ => $function::<i64>($($argument),*).or_else(|| $function::<Wide>($($argument),*)),
        };
        super::groups::settle($call, kind, result)
    }};
}
pub(super) use accumulate;

/// Rounds a result that was accumulated more finely than the call asks for.
pub fn settle(call: &Call, operands: Kind, result: Option<Array>) -> Result<Array> {
    let result = result.ok_or_else(|| Error::new(TOO_WIDE))?;
    if operands == Kind::Real && call.context.precision == Precision::Double {
        return map([&result], |[value]: [f64; 1]| value);
    }
    Ok(result)
}

/// The `initial` argument, and the kind that holds both it and the values.
pub fn initial<'a>(call: &'a Call, groups: &Groups) -> Result<(Option<&'a Array>, Kind)> {
    let initial = call.optional("initial");
    if initial.is_some_and(|initial| initial.len() != 1) {
        bail!("`initial` is an array; give one number");
    }
    Ok((initial, common_kind(&[&groups.values, initial.unwrap_or(&groups.values)])))
}
