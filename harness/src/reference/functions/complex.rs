//! The parts of complex numbers, and Bessel functions.

use super::{function, Call, Function};
use crate::reference::array::{map, try_map, Kind};
use crate::reference::error::bail;
use crate::reference::number::bessel::{self, MAX_MAGNITUDE, MAX_ORDER};
use crate::reference::number::Complex;
use crate::reference::{Array, Result};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("complex(x, y)", "The number with these real and imaginary parts.", |c| map(c.reals()?, |[re, im]| Complex { re, im })),
    function("real(z)", "The real part, as `z.real` is.", |c| real_part(c.array("z")?)),
    function("imag(z)", "The imaginary part, as `z.imag` is.", |c| imaginary_part(c.array("z")?)),
    function("conj(z)", "The conjugate.", |c| match c.array("z")? {
        z if z.kind() == Kind::Complex => map([z], |[z]| Complex::conj(z)),
        real => Ok(real.clone()),
    }),
    function("angle(z)", "The phase, from -pi to pi.", |c| map(c.operands()?, |[z]| Complex::angle(z))),
    function("besselj(n, z)", "Bessel's J of whole order, for a real or a complex argument.", |c| cylinder(c, Some(libm::jn), bessel::j)),
    function("bessely(n, z)", "Bessel's Y, likewise.", |c| cylinder(c, Some(libm::yn), bessel::y)),
    function("hankel1(n, z)", "Hankel's function of the first kind, J + iY.", |c| cylinder(c, None, bessel::hankel1)),
    function("hankel2(n, z)", "Hankel's function of the second kind, J - iY.", |c| cylinder(c, None, bessel::hankel2)),
];

pub fn real_part(z: &Array) -> Result<Array> {
    match z.kind() {
        Kind::Complex => map([z], |[z]: [Complex; 1]| z.re),
        _ => Ok(z.clone()),
    }
}

pub fn imaginary_part(z: &Array) -> Result<Array> {
    match z.kind() {
        Kind::Complex => map([z], |[z]: [Complex; 1]| z.im),
        _ => Array::int(0).broadcast_to(z.shape()),
    }
}

fn cylinder(
    call: &Call,
    real: Option<fn(i32, f64) -> f64>,
    complex: fn(u32, Complex) -> Complex,
) -> Result<Array> {
    let [order, z] = call.operands()?;
    if order.to_i64s()?.iter().any(|order| !(0..=MAX_ORDER).contains(order)) {
        bail!("the order is out of range; give one from 0 to {MAX_ORDER}");
    }
    if let Some(real) = real.filter(|_| z.kind() != Kind::Complex) {
        return map([order, z], |[order, x]: [f64; 2]| real(order as i32, x));
    }
    let why = format!("a complex argument's magnitude may be at most {MAX_MAGNITUDE}");
    try_map([order, z], &why, |[order, z]: [Complex; 2]| {
        (!z.is_finite() || z.abs().hi <= MAX_MAGNITUDE).then(|| complex(order.re.hi as u32, z))
    })
}
