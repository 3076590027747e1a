//! The steps that put a command into a queue.

use super::*;
use crate::base::yaml::ShortOr;

/// The keys that every command has.
pub struct CommandKeys<'s> {
    pub queue: &'s Option<Word>,
    pub after: &'s [Word],
    pub event: Option<&'s Word>,
    pub blocking: bool,
    pub error: &'s [Word],
}

macro_rules! command {
    ($(#[$meta:meta])* $name:ident { $($fields:tt)* }) => {
        mapping! {
            $(#[$meta])* $name {
                $($fields)*
                /// Its queue; `main` by default.
                pub queue: Option<Word>,
                /// The events that it waits for.
                #[serde(default)]
                pub after: Words,
                /// A name for its event.
                pub event: Option<Word>,
                /// `false` returns before a read, write or map is done.
                pub blocking: Option<bool>,
                /// It must fail with one of these codes, such as `CL_INVALID_VALUE`.
                #[serde(default)]
                pub error: Words,
            }
        }

        impl $name {
            pub fn keys(&self) -> CommandKeys<'_> {
                CommandKeys {
                    queue: &self.queue,
                    after: &self.after,
                    event: self.event.as_ref(),
                    blocking: self.blocking.unwrap_or(true),
                    error: &self.error,
                }
            }
        }
    };
}

/// One side of a transfer.
pub struct Side<'s> {
    pub name: &'s Word,
    pub offset: &'s [Formula],
    pub pitch: &'s [Formula],
}

/// What `read`, `write` and `copy` have in common.
pub struct Transfer<'s> {
    pub from: Side<'s>,
    pub to: Side<'s>,
    pub count: &'s Option<Formula>,
    pub region: &'s [Formula],
    pub peer: bool,
}

macro_rules! transfer {
    ($(#[$meta:meta])* $name:ident($from:ident -> $to:ident $(, $peer:ident)?) { $($fields:tt)* }) => {
        command! {
            $(#[$meta])* $name {
                $($fields)*
                /// Where the source starts: a number, or `[x, y, z]`.
                #[serde(default)]
                pub from_offset: Sizes,
                /// Where the destination starts: a number, or `[x, y, z]`.
                #[serde(default)]
                pub to_offset: Sizes,
                /// How many of the source's elements; by default all from its offset.
                pub count: Option<Formula>,
                /// `[width, height, depth]` of a rectangular transfer.
                #[serde(default)]
                pub region: Sizes,
                /// The source's `[row, slice]` pitch, in elements.
                #[serde(default)]
                pub from_pitch: Sizes,
                /// The destination's `[row, slice]` pitch, in elements.
                #[serde(default)]
                pub to_pitch: Sizes,
            }
        }

        impl $name {
            pub fn transfer(&self) -> Transfer<'_> {
                Transfer {
                    from: Side { name: &self.$from, offset: &self.from_offset, pitch: &self.from_pitch },
                    to: Side { name: &self.$to, offset: &self.to_offset, pitch: &self.to_pitch },
                    count: &self.count,
                    region: &self.region,
                    peer: false $(|| self.$peer)?,
                }
            }
        }
    };
}

command! {
    /// Runs a kernel.
    Launch {
        /// The kernel: `NAME`, or `PROGRAM.NAME`.
        pub launch: Word,
        /// The arguments: a buffer's or sampler's name, `null`, or a mapping.
        #[serde(default)]
        pub args: Vec<Located<ShortOr<Argument>>>,
        /// Launches a clone, made once `args` are set. The original is then given these.
        #[serde(default)]
        pub original_args: Vec<Located<ShortOr<Argument>>>,
        /// The number of work-items, in one to three dimensions.
        pub global: Sizes,
        /// The size of a work-group; by default the driver chooses.
        #[serde(default)]
        pub local: Sizes,
        /// The first global id.
        #[serde(default)]
        pub offset: Sizes,
        /// All the lines that it must print, in any order.
        pub prints: Option<Vec<String>>,
        /// Asks the driver for no event, by which clvet otherwise sees that the launch ends well.
        #[serde(default)]
        pub no_event: bool,
    }
}

mapping! {
    /// A kernel argument other than a plain name.
    #[serde(default)]
    Argument {
        /// The type of a value.
        #[serde(rename = "type")]
        pub element: Option<Word>,
        /// A scalar, vector or complex value.
        pub value: Option<Formula>,
        /// A struct's fields.
        pub fields: Fields,
        /// One argument for each of these values.
        pub values: Option<Formula>,
        /// Local memory, of elements of this type.
        pub local: Option<Word>,
        /// How many elements of local memory.
        pub len: Option<Formula>,
        /// A pointer into this shared memory.
        pub svm: Option<Word>,
        /// How many elements into the shared memory.
        pub offset: Option<Formula>,
        /// This buffer's device address: a pointer, or with `type: ulong` a number.
        pub address: Option<Word>,
    }
}

transfer! {
    /// Reads a buffer or an image into host memory.
    Read(read -> to) {
        /// The buffer or image.
        pub read: Word,
        /// The host memory.
        pub to: Word,
    }
}

transfer! {
    /// Writes host memory into a buffer or an image.
    Write(from -> write) {
        /// The buffer or image.
        pub write: Word,
        /// The host memory.
        pub from: Word,
    }
}

transfer! {
    /// Copies between buffers and images, or to or from shared memory.
    Duplicate(copy -> to, peer) {
        /// The source.
        pub copy: Word,
        /// The destination.
        pub to: Word,
        /// Copy between two devices, through `cl_amd_copy_buffer_p2p`.
        #[serde(default)]
        pub peer: bool,
    }
}

command! {
    /// Repeats one element over a buffer, an image or shared memory.
    Fill {
        /// What to fill.
        pub fill: Word,
        /// The element, or an image's colour of four values.
        pub value: Option<Formula>,
        /// The element, where it is a struct.
        #[serde(default)]
        pub fields: Fields,
        /// The element's type; by default the buffer's.
        #[serde(rename = "type")]
        pub element: Option<Word>,
        /// Where to start: a number, or `[x, y, z]` in an image.
        #[serde(default)]
        pub offset: Sizes,
        /// How many of the buffer's elements; by default all from `offset`.
        pub count: Option<Formula>,
        /// `[width, height, depth]` in an image.
        #[serde(default)]
        pub region: Sizes,
    }
}

command! {
    /// Maps a buffer, an image or shared memory for the host.
    Map {
        /// What to map.
        pub map: Word,
        /// A name for the mapped view.
        #[serde(rename = "as")]
        pub view: Word,
        /// `read-write` by default.
        pub access: Option<MapAccess>,
        /// Where to start: a number, or `[x, y, z]` in an image.
        #[serde(default)]
        pub offset: Sizes,
        /// How many elements; by default all from `offset`.
        pub count: Option<Formula>,
        /// `[width, height, depth]` in an image.
        #[serde(default)]
        pub region: Sizes,
    }
}

choice! { MapAccess { Read, Write, ReadWrite, Invalidate } }

command! {
    /// Gives a mapped view back.
    Unmap {
        /// The view.
        pub unmap: Word,
    }
}

command! {
    /// Moves buffers to the queue's device, or to the host.
    Migrate {
        /// The buffers and images.
        pub migrate: Words,
        /// Move them to the host.
        #[serde(default)]
        pub to_host: bool,
    }
}

command! {
    /// Frees shared memory once the commands before it are done.
    Free {
        /// The shared memory.
        pub free: Word,
    }
}

/// `marker` and `barrier` name their queue in their own key.
macro_rules! sync_point {
    ($(#[$meta:meta])* $name:ident($key:ident)) => {
        mapping! {
            $(#[$meta])* $name {
                /// The queue.
                pub $key: Option<Word>,
                /// The events that it waits for; by default every earlier command of the queue.
                #[serde(default)]
                pub after: Words,
                /// A name for its event.
                pub event: Option<Word>,
                /// It must fail with one of these codes.
                #[serde(default)]
                pub error: Words,
            }
        }

        impl $name {
            pub fn keys(&self) -> CommandKeys<'_> {
                let Self { $key: queue, after, event, error } = self;
                CommandKeys { queue, after, event: event.as_ref(), blocking: true, error }
            }
        }
    };
}

sync_point! {
    /// A command that ends when others have.
    Marker(marker)
}

sync_point! {
    /// A marker that also holds back the commands after it.
    Barrier(barrier)
}
