//! Kinds of memory, and what OpenCL calls them.

use super::layout::Layout;
use super::syntax::{Buffer, ImageKind, MemoryFlag, MemoryKind, Word};
use crate::base::yaml::{unknown, Error};
use crate::opencl::names::{self, *};
use crate::opencl::{ImageLayout, Placement};
use crate::reference::{ElementType, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Buffer,
    Image,
    Host,
    Svm,
    SvmFine,
    /// What a `map` returned.
    View,
}

impl Storage {
    /// Whether it is a `cl_mem`. Every other kind is an address.
    pub fn is_object(self) -> bool {
        matches!(self, Storage::Buffer | Storage::Image)
    }

    pub fn is_svm(self) -> bool {
        matches!(self, Storage::Svm | Storage::SvmFine)
    }

    /// Whether its contents are looked at without first finishing the queues.
    pub fn is_hosts_own(self) -> bool {
        matches!(self, Storage::Host | Storage::View)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Storage::Buffer => "a buffer",
            Storage::Image => "an image",
            Storage::Host => "host memory",
            Storage::Svm | Storage::SvmFine => "shared virtual memory",
            Storage::View => "a mapped view",
        }
    }
}

/// Each channel order with its number of channels. The first for a number is the default.
const ORDERS: [(&str, usize); 9] = [
    ("R", 1),
    ("RG", 2),
    ("RGBA", 4),
    ("A", 1),
    ("INTENSITY", 1),
    ("LUMINANCE", 1),
    ("RA", 2),
    ("BGRA", 4),
    ("ARGB", 4),
];

/// Each channel type with what it is stored as. The first for a scalar is the default.
const CHANNELS: [(&str, Scalar); 12] = [
    ("SIGNED_INT8", Scalar::Char),
    ("SIGNED_INT16", Scalar::Short),
    ("SIGNED_INT32", Scalar::Int),
    ("UNSIGNED_INT8", Scalar::UChar),
    ("UNSIGNED_INT16", Scalar::UShort),
    ("UNSIGNED_INT32", Scalar::UInt),
    ("HALF_FLOAT", Scalar::Half),
    ("FLOAT", Scalar::Float),
    ("SNORM_INT8", Scalar::Char),
    ("SNORM_INT16", Scalar::Short),
    ("UNORM_INT8", Scalar::UChar),
    ("UNORM_INT16", Scalar::UShort),
];

/// The constant for `given`, or else the default, among the entries of `table` that fit.
fn format_part<T: PartialEq>(
    what: &str,
    given: &Option<Word>,
    table: &[(&str, T)],
    fitting: T,
    pixel: &Layout,
) -> Result<u32, Error> {
    let mut choices = table.iter().filter(|(_, it)| *it == fitting).map(|(name, _)| *name);
    let what = format!("{what} for pixels of type {}", pixel.name);
    let name = match given {
        Some(given) if choices.clone().any(|name| name == **given) => given,
        Some(given) => return Err(given.error(unknown(&what, given, choices))),
        None => choices.next().ok_or_else(|| Error::new(format!("there is no {what}")))?,
    };
    Ok(names::constant(&format!("CL_{name}")).unwrap_or_default() as u32)
}

/// A format as a suite writes it: the pixel's type, the channel order and the channel type.
pub fn image_format(order: u32, channel: u32) -> Option<(ElementType, &'static str, &'static str)> {
    let is = |name: &str, code: u32| names::constant(&format!("CL_{name}")) == Some(code.into());
    let (order, lanes) = ORDERS.into_iter().find(|(name, _)| is(name, order))?;
    let (channel, scalar) = CHANNELS.into_iter().find(|(name, _)| is(name, channel))?;
    Some((ElementType { scalar, lanes, complex: false }, order, channel))
}

impl ImageKind {
    pub(super) fn dimensions(self) -> usize {
        match self {
            ImageKind::Line => 1,
            ImageKind::Plane | ImageKind::Lines => 2,
            ImageKind::Volume | ImageKind::Planes => 3,
        }
    }
}

impl Buffer {
    pub(super) fn storage(&self) -> Storage {
        match self.memory {
            Some(MemoryKind::Host) => Storage::Host,
            Some(MemoryKind::Svm) => Storage::Svm,
            Some(MemoryKind::SvmFine) => Storage::SvmFine,
            _ if self.image.is_some() => Storage::Image,
            _ => Storage::Buffer,
        }
    }

    pub(super) fn flag_bits(&self) -> u64 {
        let bit = |flag: &MemoryFlag| match flag {
            MemoryFlag::ReadWrite => CL_MEM_READ_WRITE,
            MemoryFlag::ReadOnly => CL_MEM_READ_ONLY,
            MemoryFlag::WriteOnly => CL_MEM_WRITE_ONLY,
            MemoryFlag::UseHostPtr => CL_MEM_USE_HOST_PTR,
            MemoryFlag::AllocHostPtr => CL_MEM_ALLOC_HOST_PTR,
            MemoryFlag::CopyHostPtr => CL_MEM_COPY_HOST_PTR,
            MemoryFlag::HostReadOnly => CL_MEM_HOST_READ_ONLY,
            MemoryFlag::HostWriteOnly => CL_MEM_HOST_WRITE_ONLY,
            MemoryFlag::HostNoAccess => CL_MEM_HOST_NO_ACCESS,
        };
        self.flags.iter().map(bit).fold(0, |all, bit| all | bit)
    }

    /// Its format and size, if it is an image. `shape` is slowest first.
    pub(super) fn image_layout(
        &self,
        pixel: &Layout,
        shape: &[usize],
    ) -> Result<Option<ImageLayout>, Error> {
        let Some(kind) = self.image else { return Ok(None) };
        let element = pixel.plain().filter(|element| !element.complex);
        let element = element.ok_or_else(|| {
            Error::new("an image cannot hold this type; give it a scalar or a vector")
        })?;
        let mut sizes = shape.iter().rev().copied();
        Ok(Some(ImageLayout {
            kind: match kind {
                ImageKind::Line => CL_MEM_OBJECT_IMAGE1D,
                ImageKind::Plane => CL_MEM_OBJECT_IMAGE2D,
                ImageKind::Volume => CL_MEM_OBJECT_IMAGE3D,
                ImageKind::Lines => CL_MEM_OBJECT_IMAGE1D_ARRAY,
                ImageKind::Planes => CL_MEM_OBJECT_IMAGE2D_ARRAY,
            },
            channel_order: format_part(
                "channel order",
                &self.channel_order,
                &ORDERS,
                element.lanes,
                pixel,
            )?,
            channel_type: format_part(
                "channel type",
                &self.channel_type,
                &CHANNELS,
                element.scalar,
                pixel,
            )?,
            region: [(); 3].map(|()| sizes.next().unwrap_or(1)),
            pixel_size: pixel.size,
            host: Placement::default(),
        }))
    }
}

/// The type of the four values that fill an image of this channel type.
pub fn colour_scalar(channel_type: u32) -> Scalar {
    match channel_type {
        CL_SIGNED_INT8 | CL_SIGNED_INT16 | CL_SIGNED_INT32 => Scalar::Int,
        CL_UNSIGNED_INT8 | CL_UNSIGNED_INT16 | CL_UNSIGNED_INT32 => Scalar::UInt,
        _ => Scalar::Float,
    }
}
