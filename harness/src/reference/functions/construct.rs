//! Arrays made from nothing.

use super::{function, Call, Function};
use crate::reference::array::parallel::build;
use crate::reference::array::{checked_len, common_kind, Kind};
use crate::reference::error::bail;
use crate::reference::number::{Dd, Format};
use crate::reference::operators::Binary;
use crate::reference::{Array, Result, Scalar};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("arange(start=None, stop=None, step=1)", "From `start` up to `stop`, which is left out. One argument is `stop`; none is the buffer's length.", arange),
    function("linspace(start, stop, size=None, endpoint=true)", "Evenly spaced reals.", linspace),
    function("logspace(start, stop, size=None, endpoint=true)", "10 to the power of `linspace`.", |c| {
        let exponents = linspace(c)?;
        c.apply(&Array::real(10.0), Binary::Power, &exponents)
    }),
    function("zeros(size=None)", "All 0.", |c| Array::int(0).broadcast_to(&c.size()?)),
    function("ones(size=None)", "All 1.", |c| Array::int(1).broadcast_to(&c.size()?)),
    function("full(size, value)", "All `value`.", |c| c.array("value")?.broadcast_to(&c.size()?)),
    function("special(type=None)", "The values at which a type's arithmetic tends to break: zeros, ties, extremes, subnormals, infinities, NaN.", |c| {
        let scalar = c.scalar()?;
        Ok(scalar.format().map_or_else(|| special_integers(scalar), special_reals))
    }),
];

fn ramp(shape: &[usize]) -> Result<Array> {
    Ok(Array::of(shape, build(checked_len(shape)?, |index| index as i64)))
}

fn arange(call: &mut Call) -> Result<Array> {
    let zero = Array::int(0);
    let (start, stop) =
        match (call.optional("start"), call.optional("stop"), call.context.shape.first()) {
            (Some(start), Some(stop), _) => (start, stop.clone()),
            (Some(stop), None, _) | (None, Some(stop), _) => (&zero, stop.clone()),
            (None, None, Some(&len)) => (&zero, Array::int(len as i128)),
            (None, None, None) => {
                bail!("`stop` is needed here, where no buffer gives a length; give that argument")
            }
        };
    let step = call.array("step")?;
    let (span, stride) = (call.apply(&stop, Binary::Subtract, start)?, step.to_f64()?);
    let count = match common_kind(&[&span, step]) {
        Kind::Bool | Kind::Int | Kind::Wide if stride != 0.0 => -call
            .apply(&call.apply(&zero, Binary::Subtract, &span)?, Binary::FloorDivide, step)?
            .to_f64()?,
        _ => (span.to_f64()? / stride).ceil(),
    };
    if !count.is_finite() {
        bail!("an end is not finite, or the step is 0; give finite ends and another step");
    }
    let ramp = ramp(&[count as usize])?;
    let offsets = if stride == 1.0 { ramp } else { call.apply(&ramp, Binary::Multiply, step)? };
    if start.to_f64()? == 0.0 {
        return Ok(offsets);
    }
    call.apply(&offsets, Binary::Add, start)
}

fn linspace(call: &mut Call) -> Result<Array> {
    let [start, stop] = call.operands()?;
    let (start, stop) = (start.to_f64()?, stop.to_f64()?);
    let shape = call.size()?;
    let len = checked_len(&shape)?;
    let steps = len.saturating_sub(call.flag("endpoint")?.into()).max(1);
    let step = (Dd::from(stop) - start) / steps as f64;
    let value = |index| if index == steps { stop } else { (step * index as f64 + start).hi };
    Ok(Array::of(&shape, build(len, value)))
}

fn special_integers(scalar: Scalar) -> Array {
    let (least, greatest) = scalar.range();
    let powers = [0, 1, 3, 7, 8, 15, 16, 24, 31, 32, 53, 63].map(|shift| 1_i128 << shift);
    let near = powers.into_iter().flat_map(|power| [power - 1, power, power + 1]);
    let alternating = [0x5555_5555_5555_5555, 0xaaaa_aaaa_aaaa_aaaa].map(|bits| scalar.wrap(bits));
    let mut values: Vec<i128> = near.flat_map(|value| [value, -value]).collect();
    values.extend([greatest - 1, greatest].into_iter().chain(alternating));
    values.retain(|value| (least..=greatest).contains(value));
    values.sort_unstable();
    values.dedup();
    Array::ints(values)
}

fn special_reals(format: Format) -> Array {
    let (epsilon, normal, subnormal) =
        (format.epsilon(), format.least_normal(), format.least_subnormal());
    let small = [0.0, subnormal, normal - subnormal, normal, epsilon];
    let near_one = [0.5 - epsilon / 4.0, 0.5, 1.0 - epsilon / 2.0, 1.0, 1.0 + epsilon];
    let plain = [1.5, Dd::PI.hi / 2.0, 2.0, 2.5, 3.0, Dd::PI.hi, 10.0];
    // The last value with a fraction, and the first odd one beyond it.
    let large = [1.0 / epsilon - 0.5, 1.0 / epsilon + 1.0, format.greatest(), f64::INFINITY];
    let magnitudes = [&small[..], &near_one, &plain, &large].concat();
    let rounded = magnitudes.into_iter().map(|magnitude| format.nearest(magnitude.into()));
    Array::list(rounded.flat_map(|value| [value, -value]).chain([f64::NAN]).collect())
}
