//! The types of OpenCL C that a buffer can hold.

use std::fmt;
use std::str::FromStr;

use super::number::Format;
use super::Error;

/// How finely reals are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// 53 bits: a reference for `half` and `float`.
    Double,
    /// About 106 bits: a reference for `double`.
    Extended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
}

impl Scalar {
    pub(super) const ALL: [Self; 11] = {
        use Scalar::*;
        [Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Char => "char",
            Self::UChar => "uchar",
            Self::Short => "short",
            Self::UShort => "ushort",
            Self::Int => "int",
            Self::UInt => "uint",
            Self::Long => "long",
            Self::ULong => "ulong",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::Char | Self::UChar => 1,
            Self::Short | Self::UShort | Self::Half => 2,
            Self::Int | Self::UInt | Self::Float => 4,
            Self::Long | Self::ULong | Self::Double => 8,
        }
    }

    pub fn is_float(self) -> bool {
        self.format().is_some()
    }

    #[inline]
    pub fn bits(self) -> u32 {
        8 * self.size() as u32
    }

    #[inline]
    pub(super) fn format(self) -> Option<Format> {
        match self {
            Self::Half => Some(Format::HALF),
            Self::Float => Some(Format::FLOAT),
            Self::Double => Some(Format::DOUBLE),
            _ => None,
        }
    }

    /// The least and greatest value of an integer type.
    #[inline]
    pub fn range(self) -> (i128, i128) {
        match self {
            Self::UChar | Self::UShort | Self::UInt | Self::ULong => (0, (1 << self.bits()) - 1),
            _ => (-(1 << (self.bits() - 1)), (1 << (self.bits() - 1)) - 1),
        }
    }

    /// The integer of this type whose bits are the low ones of `bits`.
    #[inline]
    pub fn wrap(self, bits: u64) -> i128 {
        let spare = 64 - self.bits();
        match self {
            Self::UChar | Self::UShort | Self::UInt | Self::ULong => {
                (bits << spare >> spare).into()
            }
            _ => ((bits << spare) as i64 >> spare).into(),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Scalar {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|scalar| scalar.name() == name);
        found.ok_or_else(|| Error::unknown("scalar type", name, Self::ALL.map(Self::name)))
    }
}

/// A scalar, a vector of them, or a complex number stored as two reals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ElementType {
    pub scalar: Scalar,
    pub lanes: usize,
    pub complex: bool,
}

impl ElementType {
    /// In bytes, which is also its alignment. Three lanes take the room of four.
    #[inline]
    pub fn size(self) -> usize {
        self.value_size() * self.lanes.next_power_of_two()
    }

    /// The precision that a reference for this type needs.
    pub fn precision(self) -> Precision {
        match self.scalar {
            Scalar::Double => Precision::Extended,
            _ => Precision::Double,
        }
    }

    /// The bytes of one lane.
    #[inline]
    pub(super) fn value_size(self) -> usize {
        self.scalar.size() << usize::from(self.complex)
    }

    fn all() -> impl Iterator<Item = Self> {
        let vectors =
            |scalar| [1, 2, 3, 4, 8, 16].map(|lanes| Self { scalar, lanes, complex: false });
        let complex = |scalar| Self { scalar, lanes: 1, complex: true };
        Scalar::ALL
            .into_iter()
            .flat_map(vectors)
            .chain([Scalar::Float, Scalar::Double].map(complex))
    }

    /// As `from_str`, without the cost of finding the nearest spelling.
    pub(super) fn named(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = match &name[stem.len()..] {
            "" => 1,
            lanes @ ("2" | "3" | "4" | "8" | "16") => lanes.parse().ok()?,
            _ => return None,
        };
        let complex = matches!(name, "cfloat" | "cdouble");
        let stem = &stem[usize::from(complex)..];
        let scalar = Scalar::ALL.into_iter().find(|scalar| scalar.name() == stem)?;
        Some(Self { scalar, lanes, complex })
    }
}

impl From<Scalar> for ElementType {
    fn from(scalar: Scalar) -> Self {
        Self { scalar, lanes: 1, complex: false }
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.complex, self.lanes) {
            (true, _) => write!(f, "c{}", self.scalar),
            (false, 1) => write!(f, "{}", self.scalar),
            (false, lanes) => write!(f, "{}{lanes}", self.scalar),
        }
    }
}

impl ElementType {
    /// Such as `float32`, which users of pyopencl write first.
    fn numpy_name(self) -> String {
        let kind = match self.scalar.name() {
            _ if self.complex => "complex",
            _ if self.scalar.is_float() => "float",
            name if name.starts_with('u') => "uint",
            _ => "int",
        };
        format!("{kind}{}", 8 * self.size())
    }
}

impl FromStr for ElementType {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name).ok_or_else(|| {
            if let Some(meant) = Self::all().find(|ty| ty.lanes == 1 && ty.numpy_name() == name) {
                return Error::new(format!(
                    "unknown type `{name}`; write it as OpenCL does, `{meant}`"
                ));
            }
            let names: Vec<String> = Self::all().map(|ty| ty.to_string()).collect();
            Error::unknown("type", name, names.iter().map(String::as_str))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_type_reads_back_from_its_name() {
        for ty in ElementType::all() {
            assert_eq!(ty.to_string().parse(), Ok(ty));
        }
    }

    #[test]
    fn sizes_are_those_of_opencl() {
        for (name, size) in
            [("uchar", 1), ("half3", 8), ("float3", 16), ("long16", 128), ("cdouble", 16)]
        {
            assert_eq!(name.parse::<ElementType>().unwrap().size(), size, "{name}");
        }
    }

    #[test]
    fn a_wrong_name_gets_the_nearest() {
        let error = "flaot4".parse::<ElementType>().unwrap_err();
        assert_eq!(error.to_string(), "unknown type `flaot4`; did you mean `float4`?");
        for name in ["", "float1", "float5", "float04", "cfloat2", "cint", "é"] {
            assert!(name.parse::<ElementType>().is_err(), "{name}");
        }
    }
}
