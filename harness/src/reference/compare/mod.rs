//! Compares a buffer with its reference.

mod accepted;
mod distance;

pub use accepted::Accepted;

use super::array::parallel::{for_chunks, CHUNK};
use super::array::{show_complex, show_real, Fitted, Kind, Stored};
use super::error::bail;
use super::number::Format;
use super::{Array, ElementType, Result, Scalar};
use crate::record::{Difference, Mismatch};
use distance::{Bounds, Distance};

/// With none of `ulp`, `abs` and `rel`, a value must be the reference rounded once to its type.
/// Otherwise it may also be within `ulp`, or within `abs + rel * |reference|`.
#[derive(Clone, Debug, Default)]
pub struct Tolerance {
    /// Gives an integer no slack.
    pub ulp: Option<Array>,
    pub abs: Option<Array>,
    pub rel: Option<Array>,
    /// Only the places where this is true are checked.
    pub mask: Option<Array>,
    /// The device may give zero for a subnormal.
    pub flush_subnormals: bool,
    /// The device may round toward zero, where others round to nearest.
    pub rounds_to_zero: bool,
    /// The device may give +0 for any zero.
    pub loses_zero_signs: bool,
    /// Without this, or `abs` or `rel`, a real zero must have the sign of its reference.
    pub any_zero_sign: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// The values that the mask left, counting each lane.
    pub checked: usize,
    /// The greatest finite error; none for integers.
    pub worst_ulp: Option<f64>,
    /// Its `subject` is left for the caller.
    pub mismatch: Option<Mismatch>,
}

pub fn compare(
    ty: ElementType,
    got: &[u8],
    expected: &Array,
    tolerance: &Tolerance,
) -> Result<Comparison> {
    let check = Comparer::new(ty, got, expected, tolerance)?;
    let total = check.got.count * ty.lanes;
    let mut tallies = vec![Ok(Tally::default()); total.div_ceil(CHUNK)];
    for_chunks(&mut tallies, 1, &|chunk, tally| {
        tally[0] = check.tally(chunk * CHUNK..total.min((chunk + 1) * CHUNK));
    });
    let tally = tallies
        .into_iter()
        .try_fold(Tally::default(), |all, next| next.map(|next| all.then(next)))?;
    if tally.checked == 0 && total > 0 {
        bail!("the mask leaves nothing to check; make `where` true for some element");
    }
    let mismatch = tally.wrong.map(|(first, worst)| Mismatch {
        subject: String::new(),
        tolerance: tolerance.describe(),
        differing: tally.differing as u64,
        total: tally.checked as u64,
        first: check.difference(first),
        worst: check.difference(worst),
        values: tally.values.iter().map(|(_, wrong)| check.difference(*wrong).got).collect(),
    });
    let worst_ulp = (ty.scalar.is_float() && total > 0).then_some(tally.worst_ulp);
    Ok(Comparison { checked: tally.checked, worst_ulp, mismatch })
}

impl Tolerance {
    fn bounds(&self) -> [(&'static str, &Option<Array>); 3] {
        [("ULP", &self.ulp), ("absolute", &self.abs), ("relative", &self.rel)]
    }

    fn describe(&self) -> String {
        let describe = |(name, bound): (&str, &Option<Array>)| match bound.as_ref()?.to_f64() {
            Ok(bound) if name == "ULP" => Some(format!("{bound} ULP")),
            Ok(bound) => Some(format!("{name} {bound:.2e}")),
            Err(_) => Some(format!("{name} bound for each element")),
        };
        let parts: Vec<String> = self.bounds().into_iter().filter_map(describe).collect();
        if parts.is_empty() {
            "exact".into()
        } else {
            parts.join(", ")
        }
    }
}

#[derive(Clone, Copy)]
struct Wrong {
    index: usize,
    distance: Distance,
}

#[derive(Clone, Default)]
struct Tally {
    checked: usize,
    differing: usize,
    worst_ulp: f64,
    /// The first and the worst.
    wrong: Option<(Wrong, Wrong)>,
    /// A wrong element for each of the first few different values, by its bits.
    values: Vec<(u128, Wrong)>,
}

impl Tally {
    fn note(&mut self, (first, worst): (Wrong, Wrong)) {
        let held = self.wrong.get_or_insert((first, worst));
        if worst.distance.severity > held.1.distance.severity {
            held.1 = worst;
        }
    }

    fn note_value(&mut self, bits: u128, wrong: Wrong) {
        let is_new = || self.values.iter().all(|(known, _)| *known != bits);
        if self.values.len() <= Mismatch::MOST_VALUES && is_new() {
            self.values.push((bits, wrong));
        }
    }

    fn then(mut self, later: Self) -> Self {
        self.checked += later.checked;
        self.differing += later.differing;
        self.worst_ulp = self.worst_ulp.max(later.worst_ulp);
        later.wrong.into_iter().for_each(|wrong| self.note(wrong));
        later.values.into_iter().for_each(|(bits, wrong)| self.note_value(bits, wrong));
        self
    }
}

struct Comparer<'a> {
    ty: ElementType,
    got: Stored<'a>,
    expected: Fitted<'a>,
    /// ULP, absolute and relative, where they differ from place to place.
    varying: Vec<(usize, Fitted<'a>)>,
    bounds: Bounds,
    mask: Option<Fitted<'a>>,
}

fn valid_bound(bound: f64) -> Result<f64> {
    if !(0.0..f64::INFINITY).contains(&bound) {
        bail!("a tolerance is {}; give one that is finite and not negative", show_real(bound));
    }
    Ok(bound)
}

impl<'a> Comparer<'a> {
    fn new(
        ty: ElementType,
        got: &'a [u8],
        expected: &'a Array,
        tolerance: &'a Tolerance,
    ) -> Result<Self> {
        let got = Stored::new(ty, got)?;
        let fit = |what: &str, array: &'a Array| {
            Fitted::new(array, ty, got.count).map_err(|e| e.about(what))
        };
        if expected.kind() == Kind::Complex && !ty.complex {
            bail!("the expected values are complex, and {ty} is not; take `.real` or `.imag`");
        }
        let (mut limits, mut varying) = ([0.0; 3], Vec::new());
        for (slot, (name, bound)) in tolerance.bounds().into_iter().enumerate() {
            match bound.as_ref().map(Array::require_real).transpose()? {
                Some(bound) if bound.rank() == 0 => limits[slot] = valid_bound(bound.to_f64()?)?,
                Some(bound) => varying.push((slot, fit(&format!("the {name} bound"), bound)?)),
                None => {}
            }
        }
        let by_difference = tolerance.abs.is_some() || tolerance.rel.is_some();
        // An integer zero has no sign to match.
        let signed_zeros =
            !tolerance.any_zero_sign && !by_difference && expected.kind() >= Kind::Real;
        let bounds = Bounds {
            limits,
            by_difference,
            signed_zeros,
            flushes: tolerance.flush_subnormals,
            rounds_to_zero: tolerance.rounds_to_zero,
            loses_zero_signs: tolerance.loses_zero_signs,
        };
        let mask = tolerance.mask.as_ref().map(|mask| fit("the mask", mask)).transpose()?;
        Ok(Self { ty, expected: fit("the expected values", expected)?, got, varying, bounds, mask })
    }

    fn tally(&self, indices: std::ops::Range<usize>) -> Result<Tally> {
        let (mut tally, mut bounds) = (Tally::default(), self.bounds);
        let format = self.ty.scalar.format();
        let all_alike = format.is_none() && self.mask.is_none() && self.varying.is_empty();
        if all_alike && self.got.is_copy_of(&self.expected, indices.clone()) {
            return Ok(Tally { checked: indices.len(), ..tally });
        }
        for index in indices {
            if self.is_masked(index) {
                continue;
            }
            let place = self.expected.place(index);
            self.vary(&mut bounds, index, place)?;
            let distance = self.distance(index, place, format, &bounds)?;
            tally.checked += 1;
            if distance.ulp.abs() > tally.worst_ulp && distance.ulp.is_finite() {
                tally.worst_ulp = distance.ulp.abs();
            }
            if !distance.passes {
                tally.differing += 1;
                tally.note((Wrong { index, distance }, Wrong { index, distance }));
                tally.note_value(self.bits(index), Wrong { index, distance });
            }
        }
        Ok(tally)
    }

    #[inline]
    fn is_masked(&self, index: usize) -> bool {
        self.mask.as_ref().is_some_and(|mask| !mask.data.truth(mask.place(index)))
    }

    /// Sets the limits that differ from place to place.
    #[inline]
    fn vary(&self, bounds: &mut Bounds, index: usize, place: usize) -> Result<()> {
        // A bound worked out from a reference that is not finite is not finite, and is not used.
        if !self.varying.is_empty() && self.expected.data.complex(place).is_finite() {
            for (slot, bound) in &self.varying {
                let limit = valid_bound(bound.data.real(bound.place(index)));
                bounds.limits[*slot] = limit.map_err(|error| error.about(&self.name(index)))?;
            }
        }
        Ok(())
    }

    /// Tells the values of the buffer apart. Every NaN is the same.
    fn bits(&self, index: usize) -> u128 {
        let real = |value: f64| u128::from(if value.is_nan() { u64::MAX } else { value.to_bits() });
        match self.ty.scalar.format() {
            None => self.got.int(index) as u128,
            Some(_) if self.ty.complex => {
                let value = self.got.complex(index);
                real(value.re.hi) << 64 | real(value.im.hi)
            }
            Some(_) => real(self.got.real(index)),
        }
    }

    fn name(&self, index: usize) -> String {
        format!("element {}", index / self.ty.lanes)
    }

    #[inline]
    fn distance(
        &self,
        index: usize,
        place: usize,
        format: Option<Format>,
        bounds: &Bounds,
    ) -> Result<Distance> {
        let (scalar, expected) = (self.ty.scalar, self.expected.data);
        Ok(match format {
            Some(format) if self.ty.complex => {
                bounds.complex(format, self.got.complex(index), expected.complex(place))
            }
            Some(format) => bounds.real(format, self.got.real(index), expected.fine(place)),
            None => match scalar.holding(expected, place) {
                Some(value) => bounds.integer(self.got.int(index), value),
                None if bounds.by_difference
                    && lies_within(scalar, expected.real(place), expected.kind()) =>
                {
                    bounds.near_real(self.got.int(index), expected.fine(place))
                }
                None => bail!(
                    "the expected value of {}: {}",
                    self.name(index),
                    scalar.refusal(expected, place)
                ),
            },
        })
    }

    fn difference(&self, Wrong { index, distance }: Wrong) -> Difference {
        let (ty, place) = (self.ty, self.expected.place(index));
        // Only as many digits as tell the type's values apart.
        let show = |value: f64| match ty.scalar {
            Scalar::Double => show_real(value),
            _ => show_real(value as f32),
        };
        let (got, expected) = match ty.scalar.format() {
            None => (self.got.int(index).to_string(), self.expected.data.show(place)),
            Some(_) if ty.complex => (
                show_complex(self.got.complex(index), &show),
                show_complex(self.expected.data.complex(place), &show),
            ),
            Some(format) => {
                (show(self.got.real(index)), show(format.nearest(self.expected.data.fine(place))))
            }
        };
        let ulp_error = ty.scalar.is_float().then(|| match distance.ulp {
            error if error.abs() < 1e6 => format!("{error:.2}"),
            error => format!("{error:.2e}"),
        });
        let lane = (ty.lanes > 1).then_some((index % ty.lanes) as u32);
        Difference { index: (index / ty.lanes) as u64, lane, got, expected, ulp_error }
    }
}

/// Whether this is a real between two integers of the type.
fn lies_within(scalar: Scalar, value: f64, kind: Kind) -> bool {
    let (least, greatest) = scalar.range();
    kind >= Kind::Real && (least as f64..greatest as f64).contains(&value)
}
