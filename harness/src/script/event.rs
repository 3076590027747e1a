//! What a worker tells its parent while it carries out a script.

use super::{op::Progress, seen};
use crate::record::{Accuracy, Outcome, Stage};
use serde::{Deserialize, Serialize};

/// What a running script has to say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// Comes before the stage, with what it is about, such as a kernel's name.
    Stage(Stage, String),
    /// Comes after every build, whether it worked or not.
    Built {
        program: String,
        options: String,
        /// Of all that went into it, if that was source.
        digest: Option<u64>,
        log: String,
        ok: bool,
    },
    Accuracy(Accuracy),
    Note(String),
    Progress(Progress),
    /// A failed check, in case the process does not live to give its outcome.
    Failed(Box<Outcome>),
    Seen(seen::Sight),
}
