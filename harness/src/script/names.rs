//! How steps refer to things. Checking a script and walking it both go by this.

use super::syntax::Word;
use super::MAIN;
use crate::base::yaml::{unknown, Error};
use crate::opencl::names::{self, Query, QueryFunction};

/// Each kind of thing has names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Whatever an expression can name: buffers, views, `let` and variables.
    Value,
    Context,
    Queue,
    Sampler,
    Program,
    Kernel,
    Event,
    Callback,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Kind::Value => "buffer",
            Kind::Context => "context",
            Kind::Queue => "queue",
            Kind::Sampler => "sampler",
            Kind::Program => "program",
            Kind::Kernel => "kernel",
            Kind::Event => "event",
            Kind::Callback => "callback",
        }
    }

    /// Splits `KIND.NAME`. Anything else is a buffer's name.
    pub fn split(reference: &str) -> (Kind, &str) {
        let kinds =
            [Kind::Context, Kind::Queue, Kind::Sampler, Kind::Program, Kind::Kernel, Kind::Event];
        let named =
            |kind: Kind| Some((kind, reference.strip_prefix(kind.word())?.strip_prefix('.')?));
        kinds.into_iter().find_map(named).unwrap_or((Kind::Value, reference))
    }

    /// The kind of object that a query is about.
    pub fn asked_by(function: QueryFunction) -> Option<Kind> {
        use QueryFunction as F;
        match function {
            F::Platform | F::Device | F::DeviceIds => None,
            F::Context | F::ImageFormats => Some(Kind::Context),
            F::Queue => Some(Kind::Queue),
            F::Memory | F::Image => Some(Kind::Value),
            F::Sampler => Some(Kind::Sampler),
            F::Program | F::Build => Some(Kind::Program),
            F::Kernel | F::WorkGroup | F::Argument => Some(Kind::Kernel),
            F::Event | F::Profiling => Some(Kind::Event),
        }
    }
}

/// The variable that numbers threads.
pub const THREAD: &str = "thread";

/// What `kernel.K.NAME` asks.
pub const KERNEL_LIMITS: [(&str, &str); 5] = [
    ("max_local_size", "CL_KERNEL_WORK_GROUP_SIZE"),
    ("work_group_size", "CL_KERNEL_WORK_GROUP_SIZE"),
    ("preferred_multiple", "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"),
    ("local_mem_size", "CL_KERNEL_LOCAL_MEM_SIZE"),
    ("private_mem_size", "CL_KERNEL_PRIVATE_MEM_SIZE"),
];

/// Splits `BUFFER.FIELD`; the field is empty where there is none.
pub fn buffer_and_field(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or((name, ""))
}

/// Splits `PROGRAM.KERNEL`. A bare kernel is in `main`, or in the only one of `programs`.
pub fn program_and_kernel(name: &str, programs: Vec<String>) -> Result<(String, &str), Error> {
    match (name.split_once('.'), &programs[..]) {
        (Some((program, kernel)), _) => Ok((program.into(), kernel)),
        (None, []) => Err(Error::new(format!(
            "there is no program to hold the kernel `{name}`; add `program`"
        ))),
        (None, [only]) => Ok((only.clone(), name)),
        (None, _) if programs.iter().any(|program| program == MAIN) => Ok((MAIN.into(), name)),
        (None, [first, ..]) => Err(Error::new(format!(
            "there are several programs: write `{first}.{name}` or the like"
        ))),
    }
}

pub fn is_null(name: &str) -> bool {
    name.eq_ignore_ascii_case("null")
}

pub fn query(name: &str) -> Result<Query, Error> {
    let found = names::queries().find(|query| query.name == name);
    found
        .ok_or_else(|| Error::new(unknown("query", name, names::queries().map(|query| query.name))))
}

pub fn error_codes(errors: &[Word]) -> Result<Vec<i32>, Error> {
    let code = |name: &Word| match names::errors().find(|(known, _)| *known == **name) {
        Some((_, code)) => Ok(code),
        None => Err(name.error(unknown("error code", name, names::errors().map(|(name, _)| name)))),
    };
    errors.iter().map(code).collect()
}
