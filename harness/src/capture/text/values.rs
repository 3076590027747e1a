//! Bytes as the numbers of a suite, where those give the same bytes again.

use crate::opencl::number;
use crate::reference::Scalar;

/// More go into a file.
const MOST_WRITTEN: usize = 16;

/// None for a NaN, whose bits no expression keeps.
fn literal(scalar: Scalar, bytes: &[u8]) -> Option<String> {
    let bits = match *bytes {
        [one] => one.into(),
        [first, second] => u16::from_ne_bytes([first, second]).into(),
        _ => number(bytes),
    };
    let spare = 64 - 8 * bytes.len();
    let real = match scalar {
        Scalar::Char | Scalar::Short | Scalar::Int | Scalar::Long => {
            return Some(((bits << spare) as i64 >> spare).to_string());
        }
        Scalar::UChar | Scalar::UShort | Scalar::UInt | Scalar::ULong => {
            return Some(bits.to_string());
        }
        Scalar::Half => half::f16::from_bits(bits as u16).to_f64(),
        Scalar::Float => {
            // The shortest digits are read as a double first, which may round another way.
            let exact = f32::from_bits(bits as u32);
            let short = format!("{exact:?}").parse().ok();
            short.filter(|short: &f64| *short as f32 == exact).unwrap_or(exact.into())
        }
        Scalar::Double => f64::from_bits(bits),
    };
    (!real.is_nan()).then(|| format!("{real:?}"))
}

fn is_uniform(bytes: &[u8], size: usize) -> bool {
    bytes.len() >= size && bytes[size..] == bytes[..bytes.len() - size]
}

fn list(scalar: Scalar, bytes: &[u8]) -> Option<String> {
    if is_uniform(bytes, scalar.size()) {
        return literal(scalar, &bytes[..scalar.size()]);
    }
    let items = bytes.chunks_exact(scalar.size()).map(|value| literal(scalar, value));
    Some(format!("[{}]", items.collect::<Option<Vec<_>>>()?.join(", ")))
}

/// An expression for values that are few, or all the same.
pub fn short(scalar: Scalar, bytes: &[u8]) -> Option<String> {
    let is_short = bytes.len() <= MOST_WRITTEN * scalar.size() || is_uniform(bytes, scalar.size());
    is_short.then(|| list(scalar, bytes))?
}

/// A kernel's argument, or the pattern of a fill.
pub struct Value {
    pub scalar: Scalar,
    pub count: usize,
    pub expression: String,
}

impl Value {
    /// As the `declared` type where that keeps every bit, and else as unsigned integers.
    pub fn new(bytes: &[u8], declared: Option<Scalar>) -> Self {
        let wide = (bytes.len() > 16 * 4).then_some(Scalar::ULong);
        let candidates = declared.into_iter().chain(wide).chain([Scalar::UInt, Scalar::UShort]);
        let value = |scalar: Scalar| {
            let expression = (bytes.len() % scalar.size() == 0).then(|| list(scalar, bytes))??;
            Some(Self { scalar, count: bytes.len() / scalar.size(), expression })
        };
        let plain = || Self { scalar: Scalar::UChar, count: 0, expression: "0".into() };
        candidates.chain([Scalar::UChar]).find_map(value).unwrap_or_else(plain)
    }

    /// Its keys, unless it has to be a struct.
    pub fn as_vector(&self) -> Option<String> {
        let Self { scalar, count, expression } = self;
        match count {
            1 => Some(format!("type: {scalar}, value: {expression}")),
            2 | 4 | 8 | 16 => Some(format!("type: {scalar}{count}, value: {expression}")),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::{Context, Expr, Precision};
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_value_is_read_back_as_the_same_bytes(
            words in prop::collection::vec(any::<u64>() , 1..4),
            special in prop::sample::select(vec![0, 1, 1 << 31, 1 << 63, 0x7f80_0000, u64::MAX]),
            scalar in prop::sample::select(vec![
                Scalar::Char, Scalar::Long, Scalar::ULong, Scalar::Half, Scalar::Float, Scalar::Double
            ]),
        ) {
            let bytes = Vec::from_iter(words.into_iter().chain([special]).flat_map(u64::to_ne_bytes));
            let Value { scalar, count, expression } = Value::new(&bytes, Some(scalar));
            let mut context = Context::new(Precision::Double, 0);
            let array = Expr::parse(&expression).unwrap().eval(&|_: &str| Ok(None), &mut context);
            prop_assert_eq!(array.unwrap().to_elements(scalar.into(), count).unwrap(), bytes);
        }
    }
}
