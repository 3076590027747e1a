//! Between arrays and the bytes of a buffer, in the host's byte order.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use half::f16;

use super::parallel::{build, for_chunks, CHUNK};
use super::{checked_len, dense, Array, Data, Kind};
use crate::reference::error::bail;
use crate::reference::number::{Complex, Dd, Format, Wide};
use crate::reference::{ElementType, Result, Scalar};

impl Scalar {
    #[inline]
    fn load(self, bytes: &[u8]) -> u64 {
        match self.size() {
            1 => bytes[0].into(),
            2 => bytes.first_chunk().map_or(0, |&b| u16::from_ne_bytes(b).into()),
            4 => bytes.first_chunk().map_or(0, |&b| u32::from_ne_bytes(b).into()),
            _ => bytes.first_chunk().map_or(0, |&b| u64::from_ne_bytes(b)),
        }
    }

    #[inline]
    pub(in crate::reference) fn store(self, bits: u64, bytes: &mut [u8]) {
        match self.size() {
            1 => bytes[0] = bits as u8,
            2 => bytes[..2].copy_from_slice(&(bits as u16).to_ne_bytes()),
            4 => bytes[..4].copy_from_slice(&(bits as u32).to_ne_bytes()),
            _ => bytes[..8].copy_from_slice(&bits.to_ne_bytes()),
        }
    }

    /// The value of a floating-point type with these bits.
    #[inline]
    pub(in crate::reference) fn real_from_bits(self, bits: u64) -> f64 {
        match self {
            Self::Half => f16::from_bits(bits as u16).to_f64(),
            Self::Float => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    #[inline]
    pub(in crate::reference) fn bits_of_real(self, value: Dd) -> u64 {
        match self {
            Self::Half => f16::from_f64(Format::HALF.nearest(value)).to_bits().into(),
            Self::Float => (Format::FLOAT.nearest(value) as f32).to_bits().into(),
            _ => value.hi.to_bits(),
        }
    }

    /// A value as an integer of this type, if it is one.
    #[inline]
    pub(in crate::reference) fn holding(self, data: &Data, index: usize) -> Option<i128> {
        let (least, greatest) = self.range();
        let value = match data {
            Data::Int(values) => values[index].into(),
            _ => data.whole(index)?.to_i128()?,
        };
        (least <= value && value <= greatest).then_some(value)
    }

    /// Why `holding` gave nothing.
    pub(in crate::reference) fn refusal(self, data: &Data, index: usize) -> String {
        let value = data.show(index);
        match data.whole(index) {
            Some(_) => format!("{value} is out of range for {self}; to wrap it, write {self}(...)"),
            None => format!("{value} is not an integer; to truncate it, write {self}(...)"),
        }
    }
}

/// The values in a buffer, numbered lane by lane without the padding.
pub struct Stored<'a> {
    ty: ElementType,
    bytes: &'a [u8],
    /// Whether one value follows another with nothing between.
    dense: bool,
    pub count: usize,
}

impl<'a> Stored<'a> {
    pub fn new(ty: ElementType, bytes: &'a [u8]) -> Result<Self> {
        if bytes.len() % ty.size() != 0 {
            bail!(
                "{} bytes are not a whole number of {ty}; choose a type or a length that fits",
                bytes.len()
            );
        }
        Ok(Self { ty, bytes, dense: ty.lanes != 3, count: bytes.len() / ty.size() })
    }

    #[inline]
    fn bits(&self, index: usize, part: usize) -> u64 {
        let (lanes, size) = (self.ty.lanes, self.ty.value_size());
        let start = if self.dense {
            index * size
        } else {
            index / lanes * self.ty.size() + index % lanes * size
        };
        self.ty.scalar.load(&self.bytes[start + part * self.ty.scalar.size()..])
    }

    #[inline]
    pub fn int(&self, index: usize) -> i128 {
        self.ty.scalar.wrap(self.bits(index, 0))
    }

    #[inline]
    pub fn real(&self, index: usize) -> f64 {
        self.ty.scalar.real_from_bits(self.bits(index, 0))
    }

    pub fn complex(&self, index: usize) -> Complex {
        let im = self.ty.scalar.real_from_bits(self.bits(index, 1));
        Complex { re: self.real(index).into(), im: im.into() }
    }

    /// Whether a range of values has the very bytes of `expected`; false too where that is not quick to tell.
    pub fn is_copy_of(&self, expected: &Fitted, range: Range<usize>) -> bool {
        let size = self.ty.value_size();
        let own = &self.bytes[range.start * size..range.end * size];
        let mut bytes = vec![0; own.len()];
        expected.encode(self.ty, range.start, &mut bytes) && bytes == own
    }

    fn to_array(&self) -> Result<Array> {
        let shape = &[self.count, self.ty.lanes][..if self.ty.lanes == 1 { 1 } else { 2 }];
        let len = checked_len(shape)?;
        let plain =
            (self.dense && !self.ty.complex).then(|| dense::decode(self.ty.scalar, self.bytes));
        if let Some(data) = plain.flatten() {
            return Ok(Array::new(shape, data));
        }
        Ok(match self.ty.scalar {
            _ if self.ty.complex => Array::of(shape, build(len, |index| self.complex(index))),
            scalar if scalar.is_float() => Array::of(shape, build(len, |index| self.real(index))),
            Scalar::ULong if (0..len).any(|index| self.int(index) > i64::MAX.into()) => {
                Array::of(shape, build(len, |index| Wide::from(self.int(index))))
            }
            _ => Array::of(shape, build(len, |index| self.int(index) as i64)),
        })
    }
}

/// An array laid over the values of a buffer.
pub struct Fitted<'a> {
    pub data: &'a Data,
    spread: Spread,
}

enum Spread {
    EachValue,
    Everywhere,
    EachLane(usize),
    EachElement(usize),
}

impl<'a> Fitted<'a> {
    /// A list of one value does not stand for a whole buffer: that is how a filter that went wrong
    /// would pass.
    pub fn new(array: &'a Array, ty: ElementType, count: usize) -> Result<Self> {
        let spread = match array.shape() {
            [] => Spread::Everywhere,
            _ if count.checked_mul(ty.lanes) == Some(array.len()) => Spread::EachValue,
            &[lanes] if lanes == ty.lanes && lanes > 1 => Spread::EachLane(lanes),
            &[elements, 1] if elements == count => Spread::EachElement(ty.lanes),
            shape => bail!("shape {shape:?} does not fit {count} elements of {ty}; give one value, or one for each element"),
        };
        Ok(Self { data: array.data(), spread })
    }

    /// Where in `data` the buffer's value number `index` is.
    #[inline]
    pub fn place(&self, index: usize) -> usize {
        match self.spread {
            Spread::EachValue => index,
            Spread::Everywhere => 0,
            Spread::EachLane(lanes) => index % lanes,
            Spread::EachElement(lanes) => index / lanes,
        }
    }

    /// Fills `bytes` with the values from number `first` on, if there is a quick way.
    fn encode(&self, ty: ElementType, first: usize, bytes: &mut [u8]) -> bool {
        let range = first..first + bytes.len() / ty.value_size();
        let plain = matches!(self.spread, Spread::EachValue) && ty.lanes != 3 && !ty.complex;
        plain && dense::encode(ty.scalar, self.data, range, bytes)
    }

    /// Writes one value; false if it is not a value of the type.
    #[inline]
    fn store(&self, ty: ElementType, index: usize, bytes: &mut [u8]) -> bool {
        let (scalar, place) = (ty.scalar, self.place(index));
        if ty.complex {
            let im = self.data.complex(place).im;
            scalar.store(scalar.bits_of_real(im), &mut bytes[scalar.size()..]);
        }
        let bits = match scalar.format() {
            Some(_) => Some(scalar.bits_of_real(self.data.fine(place))),
            None => scalar.holding(self.data, place).map(|value| value as u64),
        };
        bits.map(|bits| scalar.store(bits, bytes)).is_some()
    }
}

impl Array {
    /// The elements of a buffer. A vector type gives a second axis, of its lanes.
    pub fn from_bytes(ty: ElementType, bytes: &[u8]) -> Result<Self> {
        Stored::new(ty, bytes)?.to_array()
    }

    /// All values in order, a vector's worth to an element.
    pub fn to_bytes(&self, ty: ElementType) -> Result<Vec<u8>> {
        if self.len() % ty.lanes != 0 {
            bail!(
                "{} values are not a whole number of {ty}; give every lane of each vector",
                self.len()
            );
        }
        self.to_elements(ty, self.len() / ty.lanes)
    }

    /// Exactly `count` elements, from as many values, or from one number or vector for all.
    /// Reals are rounded once; an integer type takes only its own values.
    pub fn to_elements(&self, ty: ElementType, count: usize) -> Result<Vec<u8>> {
        let fitted = Fitted::new(self, ty, count)?;
        if self.kind() == Kind::Complex && !ty.complex {
            bail!(
                "complex numbers do not fit {ty}; take `.real` or `.imag`, or use a complex type"
            );
        }
        let (size, value_size) = (ty.size(), ty.value_size());
        let Some(len) = count.checked_mul(size).filter(|&len| isize::try_from(len).is_ok()) else {
            bail!("{count} elements of {ty} do not fit in memory; make the buffer shorter");
        };
        let mut bytes = vec![0; len];
        let refused = AtomicUsize::new(usize::MAX);
        for_chunks(&mut bytes, CHUNK * size, &|start, chunk| {
            let (mut index, mut offset) = (start / size * ty.lanes, 0);
            if fitted.encode(ty, index, chunk) {
                return;
            }
            while offset < chunk.len() {
                if !fitted.store(ty, index, &mut chunk[offset..]) {
                    refused.fetch_min(index, Ordering::Relaxed);
                    return;
                }
                index += 1;
                offset += if ty.lanes == 3 && index % 3 == 0 { 2 * value_size } else { value_size };
            }
        });
        match refused.into_inner() {
            usize::MAX => Ok(bytes),
            index => bail!("{}", ty.scalar.refusal(self.data(), fitted.place(index))),
        }
    }
}
