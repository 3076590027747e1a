//! A check turned inside out: the values that would pass it, for a program that has no comparator.

use super::distance::Bounds;
use super::{Comparer, Tolerance};
use crate::reference::number::{Dd, Format};
use crate::reference::{Array, ElementType, Result, Scalar};

/// One entry for each lane, and two for a complex number. Values are of the element's scalar type.
#[derive(Default)]
pub struct Accepted {
    pub expected: Vec<u8>,
    pub least: Vec<u8>,
    pub greatest: Vec<u8>,
    /// These, and not the range, decide on a NaN or a floating-point zero.
    pub flags: Vec<u8>,
    /// A complex number also passes within a distance of its reference. For each: the real and
    /// the imaginary part, each as a sum of two, and that distance.
    pub discs: Vec<f64>,
}

impl Accepted {
    pub const UNCHECKED: u8 = 1;
    pub const NAN: u8 = 2;
    pub const PLUS_ZERO: u8 = 4;
    pub const MINUS_ZERO: u8 = 8;

    pub fn new(
        ty: ElementType,
        count: usize,
        expected: &Array,
        tolerance: &Tolerance,
    ) -> Result<Self> {
        let nothing = vec![0; count * ty.size()];
        let check = Comparer::new(ty, &nothing, expected, tolerance)?;
        let (mut all, mut bounds, data) = (Self::default(), check.bounds, check.expected.data);
        for index in 0..count * ty.lanes {
            if check.is_masked(index) {
                for _ in 0..=usize::from(ty.complex) {
                    all.push(ty.scalar, [0; 3], Self::UNCHECKED);
                }
                all.discs.extend(ty.complex.then_some([0.0; 5]).into_iter().flatten());
                continue;
            }
            let place = check.expected.place(index);
            check.vary(&mut bounds, index, place)?;
            match ty.scalar.format() {
                Some(format) if ty.complex => {
                    let (reference, exactly) = (data.complex(place), bounds.exactly());
                    all.real(ty.scalar, format, &exactly, reference.re);
                    all.real(ty.scalar, format, &exactly, reference.im);
                    let (re, im) = (reference.re, reference.im);
                    all.discs.extend([
                        re.hi,
                        re.lo,
                        im.hi,
                        im.lo,
                        bounds.radius(format, reference),
                    ]);
                }
                Some(format) => all.real(ty.scalar, format, &bounds, data.fine(place)),
                None => {
                    // This refuses a reference that is no value of the type.
                    check.distance(index, place, None, &bounds)?;
                    all.integer(
                        ty.scalar,
                        &bounds,
                        ty.scalar.holding(data, place),
                        data.fine(place),
                    );
                }
            }
        }
        Ok(all)
    }

    fn push(&mut self, scalar: Scalar, bits: [u64; 3], flags: u8) {
        let columns = [&mut self.expected, &mut self.least, &mut self.greatest];
        for (column, bits) in columns.into_iter().zip(bits) {
            let start = column.len();
            column.resize(start + scalar.size(), 0);
            scalar.store(bits, &mut column[start..]);
        }
        self.flags.push(flags);
    }

    fn integer(&mut self, scalar: Scalar, bounds: &Bounds, whole: Option<i128>, reference: Dd) {
        let passes = |got| match whole {
            Some(whole) => bounds.integer(got, whole).passes,
            None => bounds.near_real(got, reference).passes,
        };
        let (least, greatest) = scalar.range();
        let nearest = whole.unwrap_or(reference.hi.round() as i128).clamp(least, greatest);
        let range = match passes(nearest) {
            true => [least, greatest].map(|end| farthest(nearest, end, passes)),
            false => [1, 0],
        };
        self.push(scalar, [nearest, range[0], range[1]].map(|value| value as u64), 0);
    }

    fn real(&mut self, scalar: Scalar, format: Format, bounds: &Bounds, reference: Dd) {
        // Values in order are numbered in order: +0 is 0, and -0 is -1.
        let sign = 1_u64 << (scalar.bits() - 1);
        let rank =
            |bits: u64| if bits & sign == 0 { bits.into() } else { !i128::from(bits ^ sign) };
        let bits = |rank: i128| if rank < 0 { !rank as u64 | sign } else { rank as u64 };
        let nearest = scalar.bits_of_real(reference);
        // Without the rules for zeros, what passes is one unbroken range.
        let unbroken = Bounds { signed_zeros: false, flushes: false, ..*bounds };
        let passes = |at| unbroken.real(format, scalar.real_from_bits(bits(at)), reference).passes;
        let infinity: i128 = rank(scalar.bits_of_real(f64::INFINITY.into()));
        let range = match reference.hi.is_nan() {
            true => [1, 0],
            false => [!infinity, infinity].map(|end| farthest(rank(nearest), end, passes)),
        };
        let special = [(f64::NAN, Self::NAN), (0.0, Self::PLUS_ZERO), (-0.0, Self::MINUS_ZERO)];
        let passing = special.iter().filter(|(got, _)| bounds.real(format, *got, reference).passes);
        let flags = passing.map(|(_, flag)| flag).sum();
        self.push(scalar, [nearest, bits(range[0]), bits(range[1])], flags);
    }
}

/// The last that passes on the way from `start`, which does, to `end`.
fn farthest(start: i128, end: i128, passes: impl Fn(i128) -> bool) -> i128 {
    let (direction, length) = ((end - start).signum(), (end - start).abs());
    let (mut good, mut bad) = (0, 1);
    while bad <= length && passes(start + direction * bad) {
        (good, bad) = (bad, bad * 2);
    }
    bad = bad.min(length + 1);
    while bad - good > 1 {
        let middle = (good + bad) / 2;
        *(if passes(start + direction * middle) { &mut good } else { &mut bad }) = middle;
    }
    start + direction * good
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::compare;

    /// Every `half` there is, against references at each edge of the type.
    #[test]
    fn a_value_is_accepted_just_where_the_comparator_passes_it() {
        let bound = |value| Some(Array::real(value));
        let tolerances = [
            Tolerance::default(),
            Tolerance { ulp: bound(2.5), flush_subnormals: true, ..Tolerance::default() },
            Tolerance { rounds_to_zero: true, loses_zero_signs: true, ..Tolerance::default() },
            Tolerance { abs: bound(0.01), rel: bound(0.1), ..Tolerance::default() },
        ];
        let ty = ElementType::from(Scalar::Half);
        let every: Vec<u8> = (0..=u16::MAX).flat_map(u16::to_ne_bytes).collect();
        let value = |bytes: &[u8]| half::f16::from_ne_bytes([bytes[0], bytes[1]]).to_f64();
        for reference in [0.0, -0.0, 1e-7, -3e-5, 1.0003, -65500.0, 7e4, f64::INFINITY, f64::NAN] {
            for tolerance in &tolerances {
                let expected = Array::real(reference);
                let it = Accepted::new(ty, 1, &expected, tolerance).unwrap();
                let is_accepted = |got: &&[u8]| match value(got) {
                    got if got.is_nan() => it.flags[0] & Accepted::NAN != 0,
                    got if got.to_bits() == 0 => it.flags[0] & Accepted::PLUS_ZERO != 0,
                    0.0 => it.flags[0] & Accepted::MINUS_ZERO != 0,
                    got => value(&it.least) <= got && got <= value(&it.greatest),
                };
                let (good, bad): (Vec<_>, Vec<_>) = every.chunks(2).partition(is_accepted);
                let wrong = |values: &[&[u8]]| {
                    let comparison = compare(ty, &values.concat(), &expected, tolerance).unwrap();
                    comparison.mismatch.map_or(0, |mismatch| mismatch.differing as usize)
                };
                assert_eq!(
                    (wrong(&good), wrong(&bad)),
                    (0, bad.len()),
                    "{reference} {tolerance:?}"
                );
            }
        }
    }

    #[test]
    fn the_range_of_an_integer_ends_with_its_type() {
        let tolerance = Tolerance { abs: Some(Array::real(9.5)), ..Tolerance::default() };
        let it =
            Accepted::new(Scalar::UChar.into(), 2, &Array::ints(vec![3, 250]), &tolerance).unwrap();
        assert_eq!((it.least, it.greatest), (vec![0, 241], vec![12, 255]));
    }
}
