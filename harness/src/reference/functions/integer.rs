//! C's integer division and OpenCL C's integer builtins.

use super::{function, Call, Function};
use crate::reference::array::try_map;
use crate::reference::error::bail;
use crate::reference::number::Wide;
use crate::reference::operators::TOO_WIDE;
use crate::reference::{Array, Result, Scalar};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("div(x, y)", "C's `/`: the quotient, truncated.", |c| exact(c, "division by zero", &|[x, y]| Some(x.truncating_div(y)?.0))),
    function("rem(x, y)", "C's `%`: the remainder, with the sign of `x`.", |c| exact(c, "division by zero", &|[x, y]| Some(x.truncating_div(y)?.1))),
    function("abs_diff(x, y)", "`abs(x - y)`.", |c| exact(c, TOO_WIDE, &|[x, y]| Some(x.checked_sub(y)?.abs()))),
    function("hadd(x, y)", "`(x + y) >> 1`.", |c| exact(c, TOO_WIDE, &|[x, y]| x.checked_add(y)?.checked_shr(Wide::ONE))),
    function("rhadd(x, y)", "`(x + y + 1) >> 1`.", |c| exact(c, TOO_WIDE, &|[x, y]| x.checked_add(y)?.checked_add(Wide::ONE)?.checked_shr(Wide::ONE))),
    function("add_sat(x, y, type=None)", "`x + y`, kept in the type's range.", |c| typed(c, |ty, [x, y]| saturated(ty, x.checked_add(y)?))),
    function("sub_sat(x, y, type=None)", "`x - y`, kept in the type's range.", |c| typed(c, |ty, [x, y]| saturated(ty, x.checked_sub(y)?))),
    function("mad_sat(x, y, z, type=None)", "`x * y + z`, kept in the type's range.", |c| typed(c, |ty, [x, y, z]| saturated(ty, x.checked_mul(y)?.checked_add(z)?))),
    function("mul_hi(x, y, type=None)", "The high half of `x * y`.", |c| typed(c, |ty, [x, y]| high_half(ty, x, y))),
    function("mad_hi(x, y, z, type=None)", "`mul_hi(x, y) + z`, wrapped.", |c| typed(c, |ty, [x, y, z]| wrapped(ty, high_half(ty, x, y)?.checked_add(z)?.low_bits()))),
    function("mul24(x, y, type=None)", "`x * y`, wrapped. OpenCL defines it for factors of 24 bits.", |c| typed(c, |ty, [x, y]| wrapped(ty, x.checked_mul(y)?.low_bits()))),
    function("mad24(x, y, z, type=None)", "`mul24(x, y) + z`, wrapped.", |c| typed(c, |ty, [x, y, z]| wrapped(ty, x.checked_mul(y)?.checked_add(z)?.low_bits()))),
    function("rotate(x, n, type=None)", "The bits of `x` rotated left.", |c| typed(c, |ty, [x, n]| {
        let shifted = u128::from(bits(ty, x)) << (n.low_bits() % u64::from(ty.bits()));
        wrapped(ty, (shifted | shifted >> ty.bits()) as u64)
    })),
    function("clz(x, type=None)", "The number of leading zero bits.", |c| typed(c, |ty, [x]| count(bits(ty, x).leading_zeros() + ty.bits() - 64))),
    function("ctz(x, type=None)", "The number of trailing zero bits.", |c| typed(c, |ty, [x]| count(bits(ty, x).trailing_zeros().min(ty.bits())))),
    function("popcount(x, type=None)", "The number of bits that are set.", |c| typed(c, |ty, [x]| count(bits(ty, x).count_ones()))),
    function("upsample(high, low, type)", "Two values of the type, joined into one of twice the width.", |c| typed(c, |ty, [high, low]| {
        high.checked_shl(count(ty.bits())?)?.checked_add(i128::from(bits(ty, low)).into())
    })),
    function("bitselect(x, y, mask)", "The bits of `y` where the mask's are set, else those of `x`.", |c| exact(c, TOO_WIDE, &|[x, y, mask]| {
        x.bitwise(y, |x, y| x ^ y)?.bitwise(mask, |changed, mask| changed & mask)?.bitwise(x, |flip, x| flip ^ x)
    })),
];

fn exact<const N: usize>(
    call: &Call,
    why: &str,
    function: &(dyn Fn([Wide; N]) -> Option<Wide> + Sync),
) -> Result<Array> {
    let operands =
        call.operands::<N>()?.into_iter().map(Array::to_integers).collect::<Result<Vec<_>>>()?;
    try_map(std::array::from_fn(|operand| &operands[operand]), why, function)
}

fn typed<const N: usize>(
    call: &Call,
    function: fn(Scalar, [Wide; N]) -> Option<Wide>,
) -> Result<Array> {
    let ty = call.scalar()?;
    if ty.is_float() {
        bail!("{ty} is not an integer type; name one such as int or uchar");
    }
    exact(call, TOO_WIDE, &|operands| function(ty, operands))
}

fn bits(ty: Scalar, value: Wide) -> u64 {
    value.low_bits() & u64::MAX >> (64 - ty.bits())
}

fn count(bits: u32) -> Option<Wide> {
    Some(i128::from(bits).into())
}

fn wrapped(ty: Scalar, bits: u64) -> Option<Wide> {
    Some(ty.wrap(bits).into())
}

fn saturated(ty: Scalar, value: Wide) -> Option<Wide> {
    let (least, greatest) = ty.range();
    Some(value.clamp(least.into(), greatest.into()))
}

fn high_half(ty: Scalar, x: Wide, y: Wide) -> Option<Wide> {
    x.checked_mul(y)?.checked_shr(count(ty.bits())?)
}
