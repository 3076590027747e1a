//! Requirements, and the things that a block declares.

use super::*;
use crate::base::yaml::ShortOr;

mapping! {
    /// What a device must have.
    #[serde(default)]
    Requires {
        /// Double precision.
        pub fp64: bool,
        /// Half precision.
        pub fp16: bool,
        /// Image support.
        pub images: bool,
        /// Out-of-order queues.
        pub out_of_order: bool,
        /// Programs from SPIR-V.
        pub spirv: bool,
        /// Kinds of shared virtual memory.
        pub svm: OneOrMany<SvmKind>,
        /// Extensions, such as `cl_khr_int64_base_atomics`.
        pub extensions: Words,
        /// OpenCL C 3.0 features, such as `__opencl_c_subgroups`.
        pub features: Words,
        /// At least this version of OpenCL, such as `1.2`.
        pub opencl: Option<Word>,
        /// A compiler for this version of OpenCL C.
        pub opencl_c: Option<Word>,
        /// Bytes of global memory.
        pub memory: Option<Formula>,
        /// Bytes in one buffer.
        pub allocation: Option<Formula>,
        /// Bytes of local memory.
        pub local_memory: Option<Formula>,
        /// Work-groups of this size.
        pub work_group_size: Option<Formula>,
        /// This many devices in its platform.
        pub devices: Option<Formula>,
        /// A condition over `device.*`.
        pub when: Option<Formula>,
    }
}

choice! { SvmKind { Coarse, Fine, System, Atomics } }

mapping! {
    /// A context with one device.
    #[serde(default)]
    Context {
        /// 0 is the device under test; the platform's other devices follow.
        pub device: u16,
        /// In place of the whole device, the compute unit with this index, from 0.
        pub sub_device: Option<u16>,
    }
}

mapping! {
    /// A command queue.
    #[serde(default)]
    Queue {
        /// Its context: by default the one of the same name, else `main`.
        pub context: Option<Word>,
        /// Commands are ordered by events alone.
        pub out_of_order: bool,
        /// Its events have times.
        pub profiling: bool,
    }
}

mapping! {
    /// How a kernel reads an image.
    #[serde(default)]
    Sampler {
        /// Its context; `main` by default.
        pub context: Option<Word>,
        /// Coordinates run from 0 to 1.
        pub normalized: bool,
        /// What lies outside the image; `clamp-to-edge` by default.
        pub addressing: Option<Addressing>,
        /// `nearest` by default.
        pub filter: Option<Filter>,
    }
}

choice! { Addressing { None, Clamp, ClampToEdge, Repeat, MirroredRepeat } }
choice! { Filter { Nearest, Linear } }

mapping! {
    /// A program, and what is expected of its build.
    #[serde(default)]
    Program {
        /// OpenCL C.
        pub source: Option<String>,
        /// A file of OpenCL C, relative to the suite or absolute.
        pub file: Option<Word>,
        /// Files to join, ahead of `source`.
        pub files: Words,
        /// Once those are read, each with its number of lines. Only the parent knows them.
        #[serde(skip)]
        pub joined_files: Vec<(String, usize)>,
        /// Macros.
        pub defines: IndexMap<String, String>,
        /// Build options.
        pub options: Words,
        /// The same program object is first built with these options alone.
        pub first_options: Option<String>,
        /// `clean`, or a regular expression that the build log must match.
        pub log: Option<Word>,
        /// The build must fail, with a log that matches this regular expression.
        pub fails: Option<Word>,
        /// Files by name, put in a directory that is passed with `-I`.
        pub includes: IndexMap<String, ShortOr<HeaderFile>>,
        /// Compile it without linking.
        pub compile_only: bool,
        /// Headers by name, handed to `clCompileProgram`.
        pub headers: IndexMap<String, ShortOr<HeaderFile>>,
        /// Earlier programs to link.
        pub link: Words,
        /// An earlier program, whose binary this one is made from.
        pub binary_of: Option<Word>,
        /// A file that holds a SPIR-V module.
        pub il: Option<Word>,
        /// A SPIR-V module's bytes in hexadecimal.
        pub il_hex: Option<Word>,
        /// Its context; `main` by default.
        pub context: Option<Word>,
        /// Making it must fail with one of these codes.
        pub error: Words,
    }
}

mapping! {
    /// A header that is kept in a file.
    HeaderFile {
        /// Relative to the suite, or absolute.
        pub file: Word,
    }
}

mapping! {
    /// A buffer, an image, or host or shared memory.
    #[serde(default)]
    Buffer {
        /// The type of an element: a scalar, vector, complex or struct type.
        #[serde(rename = "type")]
        pub element: Option<Word>,
        /// The number of elements.
        pub len: Option<Formula>,
        /// The dimensions, slowest first.
        pub shape: Sizes,
        /// The initial contents. Without them it is poisoned.
        pub fill: Option<Formula>,
        /// The initial contents of a struct's fields.
        pub fields: Fields,
        /// The initial contents as raw bytes: a file, or several joined, relative to the suite.
        pub file: Words,
        /// The same bytes in hexadecimal.
        pub hex: Option<Word>,
        /// `false` leaves it unwritten.
        pub poison: Option<bool>,
        /// Makes a buffer of each index of the first dimension.
        pub split: bool,
        /// Where it lives; `buffer` by default.
        pub memory: Option<MemoryKind>,
        /// The flags that it is made with.
        pub flags: OneOrMany<MemoryFlag>,
        /// The buffer that it is a part of, or the host or shared memory that it uses.
        pub parent: Option<Word>,
        /// Where it starts in its parent, in the parent's elements.
        pub offset: Option<Formula>,
        /// The alignment of shared memory, in bytes.
        pub alignment: u32,
        /// Makes it an image of this kind.
        pub image: Option<ImageKind>,
        /// The `[row, slice]` pitch, in pixels, of the host memory that an image copies or uses.
        pub pitch: Sizes,
        /// An image's channel order, such as `BGRA`.
        pub channel_order: Option<Word>,
        /// An image's channel type, such as `UNORM_INT8`.
        pub channel_type: Option<Word>,
        /// Its context; its parent's or `main` by default.
        pub context: Option<Word>,
        /// Making it must fail with one of these codes.
        pub error: Words,
    }
}

choice! { MemoryKind { Buffer, Host, Svm, SvmFine, Addressed } }

choice! {
    MemoryFlag {
        ReadWrite, ReadOnly, WriteOnly, UseHostPtr, AllocHostPtr, CopyHostPtr,
        HostReadOnly, HostWriteOnly, HostNoAccess,
    }
}

choice! {
    ImageKind {
        #[serde(rename = "1d")] Line,
        #[serde(rename = "2d")] Plane,
        #[serde(rename = "3d")] Volume,
        #[serde(rename = "1d-array")] Lines,
        #[serde(rename = "2d-array")] Planes,
    }
}

impl Queue {
    /// The name of its context, given its own and which contexts there are.
    pub fn context_name<'a>(&'a self, name: &'a str, exists: impl Fn(&str) -> bool) -> &'a str {
        match &self.context {
            Some(context) => context,
            None if exists(name) => name,
            None => crate::script::MAIN,
        }
    }
}

impl Buffer {
    /// The expressions of `len` or `shape`.
    pub fn dimensions(&self) -> impl Iterator<Item = &Formula> {
        self.len.iter().chain(self.shape.iter())
    }

    /// Whether it starts with values of its own, and not poison.
    pub fn is_filled(&self) -> bool {
        self.fill.is_some() || !self.fields.is_empty() || self.hex.is_some()
    }

    pub fn raw_bytes(&self) -> Result<Option<Vec<u8>>, crate::base::yaml::Error> {
        let bytes = |digits: &Word| {
            hex::decode(String::from_iter(digits.split_ascii_whitespace()))
                .map_err(|_| digits.error("write each byte as two hexadecimal digits"))
        };
        self.hex.as_ref().map(bytes).transpose()
    }
}

/// The name that a `context` or `queue` key gives, or else `main`.
pub fn or_main(name: &Option<Word>) -> &str {
    name.as_ref().map_or(crate::script::MAIN, |name| name)
}
