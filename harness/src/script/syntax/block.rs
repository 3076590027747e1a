//! The script, and the steps that hold other steps.

use super::*;

/// The type of each field of each struct.
pub type Structs = IndexMap<String, IndexMap<String, Word>>;

/// What a script or a block declares, and its steps.
#[derive(Clone, Copy)]
pub struct Block<'s> {
    pub lets: &'s IndexMap<String, Formula>,
    pub contexts: &'s Named<Context>,
    pub queues: &'s Named<Queue>,
    pub samplers: &'s Named<Sampler>,
    pub programs: &'s Named<Program>,
    pub buffers: &'s Named<Buffer>,
    pub steps: &'s [Located<Step>],
}

/// The parts of a block that preparing it changes.
pub struct BlockMut<'s> {
    pub include: &'s mut Words,
    pub lets: &'s mut IndexMap<String, Formula>,
    pub contexts: &'s mut Named<Context>,
    pub queues: &'s mut Named<Queue>,
    pub samplers: &'s mut Named<Sampler>,
    pub buffers: &'s mut Named<Buffer>,
    pub program: &'s mut Option<Located<Program>>,
    pub programs: &'s mut Named<Program>,
    pub steps: &'s mut Vec<Located<Step>>,
}

macro_rules! block {
    ($(#[$meta:meta])* $name:ident { $($fields:tt)* }) => {
        mapping! {
            $(#[$meta])* $name {
                $($fields)*
                /// Files of further declarations, and of steps that come first.
                #[serde(default)]
                pub include: Words,
                /// Named expressions, each computed when it is first needed.
                #[serde(default, rename = "let")]
                pub lets: IndexMap<String, Formula>,
                /// Contexts by name. Each has a queue of the same name.
                #[serde(default)]
                pub contexts: Named<Context>,
                /// Command queues by name.
                #[serde(default)]
                pub queues: Named<Queue>,
                /// Samplers by name.
                #[serde(default)]
                pub samplers: Named<Sampler>,
                /// The program named `main`.
                pub program: Option<Located<Program>>,
                /// Programs by name.
                #[serde(default)]
                pub programs: Named<Program>,
                /// Buffers, images and host memory by name.
                #[serde(default)]
                pub buffers: Named<Buffer>,
                /// What to do, in order.
                #[serde(default)]
                pub steps: Vec<Located<Step>>,
            }
        }

        impl $name {
            pub fn block_mut(&mut self) -> BlockMut<'_> {
                let Self { include, lets, contexts, queues, samplers, buffers, .. } = self;
                let Self { program, programs, steps, .. } = self;
                BlockMut { include, lets, contexts, queues, samplers, buffers, program, programs, steps }
            }
        }
    };
}

block! {
    /// What a case does on a device.
    Script {
        /// What the device must have, else the case is skipped.
        #[serde(default)]
        pub requires: Requires,
        /// Struct types by name: each field's type, such as `int` or `float[3][4]`.
        #[serde(default)]
        pub structs: Structs,
    }
}

block! {
    /// Runs a block once for each number.
    Each {
        /// The variable, or one for each column of a table.
        pub each: Words,
        /// The numbers, or the table.
        #[serde(rename = "in")]
        pub values: Formula,
        /// Leaves out the rounds in which this is false.
        #[serde(rename = "if")]
        pub condition: Option<Formula>,
    }
}

block! {
    /// Runs a block once for each word, with `{VARIABLE}` replaced by it.
    For {
        /// The variable, or several.
        #[serde(rename = "for")]
        pub variables: Words,
        /// The words, or a list of them for each round.
        #[serde(rename = "in")]
        pub rounds: Vec<Words>,
        /// What the device must have, else the round is left out.
        #[serde(default)]
        pub requires: Requires,
    }
}

block! {
    /// Runs a block if a condition holds.
    When {
        /// The condition.
        pub when: Formula,
        /// Names the block in a failure.
        pub label: Option<String>,
        /// What the device must have, else the block is left out.
        #[serde(default)]
        pub requires: Requires,
    }
}

block! {
    /// Runs a block on several threads at once. `thread` is each one's number.
    Threads {
        /// How many.
        pub threads: Formula,
    }
}

block! {
    /// A file that cases include.
    Part {
        /// Struct types, for the whole case.
        #[serde(default)]
        pub structs: Structs,
    }
}

macro_rules! viewed {
    ($($name:ident)*) => {$(
        impl $name {
            pub fn block(&self) -> Block<'_> {
                let Self { lets, contexts, queues, samplers, programs, buffers, steps, .. } = self;
                Block { lets, contexts, queues, samplers, programs, buffers, steps }
            }
        }
    )*};
}

viewed!(Script Each For When Threads);

impl Block<'_> {
    /// Whether a `build` step of this block builds this program of it.
    pub fn builds_later(&self, program: &str) -> bool {
        self.steps.iter().any(|step| matches!(&**step, Step::Build(it) if *it.build == program))
    }
}
