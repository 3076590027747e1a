//! How far one value is from its reference, and whether that is near enough.

use crate::reference::number::{Complex, Dd, Format, Rounding, Wide};

#[derive(Clone, Copy)]
pub struct Bounds {
    /// ULP, absolute and relative; 0 where not given.
    pub limits: [f64; 3],
    /// Whether an absolute or a relative bound was given.
    pub by_difference: bool,
    pub signed_zeros: bool,
    pub flushes: bool,
    pub rounds_to_zero: bool,
    pub loses_zero_signs: bool,
}

#[derive(Clone, Copy)]
pub struct Distance {
    pub passes: bool,
    /// Signed, and infinite where no number says it; 0 for integers.
    pub ulp: f64,
    /// Ranks the values that fail: the error, in the terms of the bound.
    pub severity: f64,
}

const SAME: Distance = Distance { passes: true, ulp: 0.0, severity: 0.0 };
const UNLIKE: Distance = Distance { passes: false, ulp: f64::INFINITY, severity: f64::INFINITY };

fn magnitude(value: Complex) -> Dd {
    libm::hypot(value.re.hi, value.im.hi).min(f64::MAX).into()
}

impl Bounds {
    /// Judges an `error` from a reference of `magnitude`, where the unit in the last place is `unit`.
    #[inline]
    fn judge(&self, error: f64, magnitude: f64, unit: f64) -> Distance {
        let [ulps, abs, rel] = self.limits;

        let ulp = error / unit;
        let (size, allowed) = (error.abs(), abs + rel * magnitude);
        if ulp.abs() <= ulps || (self.by_difference && size <= allowed) {
            return Distance { ulp, ..SAME };
        }
        Distance {
            passes: false,
            ulp,
            severity: if allowed > 0.0 { size / allowed } else { ulp.abs() },
        }
    }

    /// The error in ULP is the conformance tests': a fraction, against the unrounded reference.
    #[inline]
    pub fn real(&self, format: Format, got: f64, reference: Dd) -> Distance {
        if got.to_bits() == reference.hi.to_bits() && reference.lo == 0.0 {
            return SAME;
        }
        let rounded = format.nearest(reference);
        if !got.is_finite() || !reference.hi.is_finite() {
            return self.not_finite(format, got, reference, rounded);
        }
        if got == 0.0 {
            if self.flushes && self.may_flush(format, reference) {
                return SAME;
            }
            let must_match = reference.hi == 0.0 || (rounded == 0.0 && self.limits[0] < 1.0);
            let is_excused = self.loses_zero_signs && got.is_sign_positive();
            if self.signed_zeros && must_match && !is_excused && got.to_bits() != rounded.to_bits()
            {
                return Distance { passes: false, ..SAME };
            }
        }
        // The first difference is exact whenever the two are close.
        let error = got - reference.hi - reference.lo;
        let distance = self.judge(error, reference.hi.abs(), format.ulp(reference));
        // Near the subnormals a reference's low part underflows, and would overstate this error.
        let ulp = if got == rounded { distance.ulp.clamp(-0.5, 0.5) } else { distance.ulp };
        let passes = distance.passes || got == rounded || self.is_truncated(format, got, reference);
        Distance { passes, ulp, ..distance }
    }

    fn is_truncated(&self, format: Format, got: f64, reference: Dd) -> bool {
        self.rounds_to_zero && got == format.round(reference, Rounding::TowardZero)
    }

    fn not_finite(&self, format: Format, got: f64, reference: Dd, rounded: f64) -> Distance {
        if got == rounded || (got.is_nan() && rounded.is_nan()) {
            return SAME;
        }
        if got.is_nan() || !reference.hi.is_finite() {
            return UNLIKE;
        }
        // An early overflow counts as the power of two beyond the greatest value, for ULP alone.
        let greatest = Dd::from(format.greatest());
        let error = greatest.with_sign(got) - reference + format.ulp(greatest).copysign(got);
        let ulp = error.hi / format.ulp(reference);
        Distance { passes: ulp.abs() <= self.limits[0], ulp, ..UNLIKE }
    }

    /// Whether the reference, or a result within the ULP bound of it, is subnormal.
    fn may_flush(&self, format: Format, reference: Dd) -> bool {
        let least = reference.abs() - self.limits[0] * format.least_subnormal();
        reference.hi != 0.0 && least < format.least_normal().into()
    }

    /// For the parts of a complex number.
    pub fn exactly(&self) -> Self {
        Self { limits: [0.0; 3], by_difference: false, signed_zeros: false, ..*self }
    }

    /// How far from its reference a finite complex number may be.
    pub fn radius(&self, format: Format, reference: Complex) -> f64 {
        let ([ulps, abs, rel], magnitude) = (self.limits, magnitude(reference));
        (ulps * format.ulp(magnitude)).max(abs + rel * magnitude.hi)
    }

    /// By the magnitude of the difference. Zeros have no sign here.
    pub fn complex(&self, format: Format, got: Complex, reference: Complex) -> Distance {
        let exactly = self.exactly();
        let matches = |got: Dd, reference: Dd| exactly.real(format, got.hi, reference).passes;
        let same = matches(got.re, reference.re) && matches(got.im, reference.im);
        if !got.is_finite() || !reference.is_finite() {
            return if same { SAME } else { UNLIKE };
        }
        let magnitude = magnitude(reference);
        let error = got - reference;
        let distance =
            self.judge(libm::hypot(error.re.hi, error.im.hi), magnitude.hi, format.ulp(magnitude));
        Distance { passes: distance.passes || same, ..distance }
    }

    #[inline]
    pub fn integer(&self, got: i128, reference: i128) -> Distance {
        if got == reference {
            return SAME;
        }
        self.near_real(got, Wide::from(reference).to_real())
    }

    pub fn near_real(&self, got: i128, reference: Dd) -> Distance {
        let [_, abs, rel] = self.limits;
        let error = (Wide::from(got).to_real() - reference).abs();
        Distance {
            passes: error <= (abs + rel * reference.hi.abs()).into(),
            ulp: 0.0,
            severity: error.hi,
        }
    }
}
