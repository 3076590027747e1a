//! Whether two runs gave the same values.

use crate::record::Mismatch;
use crate::reference::{self, Array, Scalar};
use std::ops::RangeInclusive;

/// The bytes of a buffer that a case has not filled.
const POISON: RangeInclusive<u8> = 0xe4..=0xf3;
const MOST_SAMPLED: usize = 1000;

/// The relative error allowed in floating-point values, where it is not that of their type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance(pub Option<f64>);

impl Tolerance {
    /// `rel` and `abs` of a check. The second is for a value that is small only by cancellation, so
    /// it follows the median magnitude. Integers have neither.
    pub fn bounds(self, scalar: Scalar, expected: &[u8]) -> Option<(f64, f64)> {
        let rel = self.0.unwrap_or(match scalar {
            Scalar::Half => 1e-2,
            Scalar::Float => 1e-4,
            _ => 1e-10,
        });
        let values = scalar.is_float().then(|| expected.chunks_exact(scalar.size()))?;
        // An odd stride meets every lane of a vector.
        let stride = (values.len() / MOST_SAMPLED) | 1;
        let written = values.step_by(stride).filter(|it| !it.iter().all(|it| POISON.contains(it)));
        let real = |bytes| Array::from_bytes(scalar.into(), bytes).ok()?.reshape(&[]).ok();
        let magnitudes = written.filter_map(|bytes| real(bytes)?.to_f64().ok()).map(f64::abs);
        let mut magnitudes = Vec::from_iter(magnitudes.filter(|it| it.is_finite() && *it > 0.0));
        magnitudes.sort_by(f64::total_cmp);
        let median = magnitudes.get(magnitudes.len().saturating_sub(1) / 2).unwrap_or(&0.0);
        Some((rel, format!("{:.1e}", rel * median).parse().unwrap_or(0.0)))
    }

    pub fn mismatch(self, scalar: Scalar, got: &[u8], expected: &[u8]) -> Option<Mismatch> {
        if got == expected {
            return None;
        }
        let (rel, abs) = self.bounds(scalar, expected).unzip();
        let (rel, abs) = (rel.map(Array::real), abs.map(Array::real));
        let tolerance = reference::Tolerance { rel, abs, ..Default::default() };
        let compared = Array::from_bytes(scalar.into(), expected)
            .and_then(|expected| reference::compare(scalar.into(), got, &expected, &tolerance));
        // What is too large to compare by value is known only to differ.
        compared.map_or(Some(Mismatch::default()), |comparison| comparison.mismatch)
    }
}

/// What a program read, but with poison where its replay has some: nothing was written there.
pub fn with_poison_of(replayed: &[u8], recorded: &[u8]) -> Vec<u8> {
    if replayed == recorded {
        return recorded.into();
    }
    let pairs = replayed.iter().zip(recorded);
    pairs.map(|(own, theirs)| if POISON.contains(own) { *own } else { *theirs }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_poison_nor_one_large_value_widens_the_tolerance() {
        let poison = f32::from_ne_bytes([0xf0; 4]);
        let bytes = |last: f32| [poison, poison, poison, 1e9, 1.0, 2.0, last].map(f32::to_ne_bytes);
        let differs = |got| {
            let (got, expected) = (bytes(got).concat(), bytes(0.0).concat());
            Tolerance::default().mismatch(Scalar::Float, &got, &expected).is_some()
        };
        assert!(!differs(1e-5) && differs(1e-3) && differs(f32::NAN));
    }
}
