//! Random inputs. They depend on the seed alone: not on the platform, nor on the number of threads.

use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{function, Call, Function};
use crate::reference::array::parallel::{for_chunks, CHUNK};
use crate::reference::array::{broadcast_shape, checked_len, map, Broadcast, Kind, Value};
use crate::reference::error::bail;
use crate::reference::number::{Complex, Wide};
use crate::reference::operators::Binary;
use crate::reference::{Array, Result, Scalar};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("uniform(low=0, high=1, size=None)", "Reals from `low` up to `high`, which is left out even after rounding to the buffer's type.", uniform),
    function("loguniform(low, high, size=None)", "Positive reals whose logarithm is uniform.", loguniform),
    function("normal(mean=0, std=1, size=None)", "Normally distributed reals.", normal),
    function("poisson(mean, size=None)", "Counts with a Poisson distribution.", poisson),
    function("randint(low, high, size=None)", "Integers from `low` up to `high`, which is left out.", randint),
    function("randbits(type=None, size=None)", "Values with random bits: all integers of a type, or reals of every exponent, NaN included.", randbits),
    function("choice(x, size=None)", "Values drawn from `x`, with replacement.", choice),
    function("permutation(x=None)", "`x` shuffled along its first axis; for a number, `arange(x)` shuffled; by default, the buffer's indices.", permutation),
];

struct Stream(Xoshiro256PlusPlus);

impl Stream {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// In [0, 1).
    #[inline]
    fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// For a `bound` of at most 2^64. With 128 random bits, the bias is under 2^-64.
    #[inline]
    fn below(&mut self, bound: u128) -> u64 {
        let carry = (u128::from(self.0.next_u64()) * bound) >> 64;
        ((u128::from(self.0.next_u64()) * bound + carry) >> 64) as u64
    }

    /// Knuth's product for a small mean, else Hörmann's transformed rejection.
    fn poisson(&mut self, mean: f64) -> i64 {
        if mean < 10.0 {
            let (floor, mut product, mut count) = (libm::exp(-mean), self.unit(), 0);
            while product > floor {
                (product, count) = (product * self.unit(), count + 1);
            }
            return count;
        }
        let b = 0.931 + 2.53 * mean.sqrt();
        let a = -0.059 + 0.02483 * b;
        loop {
            let (u, v) = (self.unit() - 0.5, self.unit());
            let edge = 0.5 - u.abs();
            let count = libm::floor((2.0 * a / edge + b) * u + mean + 0.43);
            let under_density = || {
                let hat = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
                libm::log(hat) <= count * libm::log(mean) - mean - libm::lgamma(count + 1.0)
            };
            if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2.0))
                || (count >= 0.0 && under_density())
            {
                return count as i64;
            }
        }
    }
}

/// One value for each place, from the parameters at that place.
fn draw<P: Value, T: Value, const N: usize>(
    call: &mut Call,
    parameters: [Array; N],
    value: impl Fn(&mut Stream, [P; N]) -> T + Sync,
) -> Result<Array> {
    let mut shape = call.size()?;
    if call.optional("size").is_none()
        && parameters.iter().any(|p| p.rank() > 0 && p.broadcast_to(&shape).is_err())
    {
        shape = broadcast_shape(&parameters.each_ref())?;
    }
    let mut parameters = parameters;
    for parameter in parameters.iter_mut().filter(|parameter| parameter.rank() > 0) {
        *parameter = parameter.broadcast_to(&shape)?;
    }
    let parameters = Broadcast::new(parameters.each_ref())?;
    let seed = call.context.next_seed();
    let mut values = vec![T::default(); checked_len(&shape)?];
    for_chunks(&mut values, CHUNK, &|start, chunk| {
        let mut stream = Stream::new(seed.wrapping_add(start as u64));
        for (offset, slot) in chunk.iter_mut().enumerate() {
            *slot = value(&mut stream, parameters.all(start + offset));
        }
    });
    Ok(Array::of(&shape, values))
}

/// The first `N` arguments, which must be finite and meet a `rule`.
fn parameters<const N: usize>(
    call: &Call,
    rule: &str,
    holds: fn([f64; N]) -> bool,
) -> Result<[Array; N]> {
    let operands = call.reals::<N>()?;
    let each = Broadcast::new(operands)?;
    let bad = |&index: &usize| {
        !(holds(each.all(index)) && each.all(index).into_iter().all(f64::is_finite))
    };
    match (0..each.len()).find(bad) {
        Some(index) => bail!("needs {rule}, got {}", each.show(index)),
        None => Ok(operands.map(Array::clone)),
    }
}

fn uniform(call: &mut Call) -> Result<Array> {
    let bounds = parameters(call, "finite bounds with low <= high", |[low, high]| low <= high)?;
    let format = call.context.target.and_then(|ty| ty.scalar.format());
    draw(call, bounds, |stream, [low, high]: [f64; 2]| {
        let share = stream.unit();
        let value = low * (1.0 - share) + high * share;
        let stored = format.map_or(value, |format| format.nearest(value.into()));
        // A value that would round to `high` wraps round to `low`.
        if value < low || (stored >= high && stored.is_finite()) {
            low
        } else {
            value
        }
    })
}

fn loguniform(call: &mut Call) -> Result<Array> {
    let bounds = parameters(call, "finite bounds with 0 < low <= high", |[low, high]| {
        0.0 < low && low <= high
    })?;
    draw(call, bounds, |stream, [low, high]: [f64; 2]| {
        let (least, greatest) = (libm::log(low), libm::log(high));
        libm::exp(least + stream.unit() * (greatest - least)).clamp(low, high)
    })
}

fn normal(call: &mut Call) -> Result<Array> {
    let moments = parameters(call, "a finite mean and std >= 0", |[_, std]| std >= 0.0)?;
    draw(call, moments, |stream, [mean, std]: [f64; 2]| {
        let radius = (-2.0 * libm::log(1.0 - stream.unit())).sqrt();
        mean + std * radius * libm::cos(std::f64::consts::TAU * stream.unit())
    })
}

fn poisson(call: &mut Call) -> Result<Array> {
    let mean = parameters(call, "a mean from 0 to 1e12", |[mean]| (0.0..=1e12).contains(&mean))?;
    draw(call, mean, |stream, [mean]| stream.poisson(mean))
}

fn randint(call: &mut Call) -> Result<Array> {
    let (low, high) = (call.array("low")?.to_integers()?, call.array("high")?.to_integers()?);
    let span = call.apply(&high, Binary::Subtract, &low)?;
    if (0..span.len())
        .any(|index| !(Wide::ONE..=Wide::from(1 << 64)).contains(&span.data().wide(index)))
    {
        bail!("the range is empty or too wide; give low < high, at most 2**64 apart");
    }
    if [&low, &high, &span].iter().all(|array| array.kind() == Kind::Int) {
        return draw(call, [low, span], |stream, [low, span]: [i64; 2]| {
            low + stream.below(span as u128) as i64
        });
    }
    draw(call, [low, span], |stream, [low, span]: [Wide; 2]| {
        low.checked_add(i128::from(stream.below(span.magnitude())).into()).unwrap_or(low)
    })
}

fn randbits(call: &mut Call) -> Result<Array> {
    let ty = call.element_type("type")?;
    let scalar = ty.scalar;
    // OpenCL leaves signalling NaNs undefined, so every NaN is made quiet.
    let real = |stream: &mut Stream, _: [f64; 0]| match scalar.real_from_bits(stream.0.next_u64()) {
        value if value.is_nan() => f64::NAN,
        value => value,
    };
    match scalar {
        _ if ty.complex => {
            map([&draw(call, [], real)?, &draw(call, [], real)?], |[re, im]| Complex { re, im })
        }
        _ if scalar.is_float() => draw(call, [], real),
        Scalar::ULong => {
            draw(call, [], |stream, _: [f64; 0]| Wide::from(scalar.wrap(stream.0.next_u64())))
        }
        _ => draw(call, [], |stream, _: [f64; 0]| scalar.wrap(stream.0.next_u64()) as i64),
    }
}

fn choice(call: &mut Call) -> Result<Array> {
    let x = call.array("x")?.flat();
    let len = x.len();
    if len == 0 {
        bail!("there is nothing to choose from; give at least one value");
    }
    let places = draw(call, [], |stream, _: [f64; 0]| stream.below(len as u128) as i64)?;
    x.take(0, &places.to_places(len)?, places.shape())
}

fn permutation(call: &mut Call) -> Result<Array> {
    let x = match call.optional("x") {
        Some(x) if x.rank() > 0 => x.clone(),
        Some(count) => Array::counts(0..checked_len(&[count.to_usize()?])?),
        None => Array::counts(0..checked_len(&call.size()?)?),
    };
    let mut stream = Stream::new(call.context.next_seed());
    let mut places: Vec<usize> = (0..x.shape()[0]).collect();
    for last in (1..places.len()).rev() {
        places.swap(last, stream.below(last as u128 + 1) as usize);
    }
    x.take(0, &places, &[places.len()])
}
