//! Whose fault a failure is, why, and where in its case it arose.

use super::{Cause, Package};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Blame {
    /// A driver, the loader or their packages.
    Stack,
    /// The case, as it is written.
    Suite,
    /// The machine, or how the user has set it up.
    Environment,
    /// clvet itself.
    Harness,
    #[default]
    Unknown,
}

impl Blame {
    pub fn is_unknown(&self) -> bool {
        *self == Self::Unknown
    }
}

/// What other code needs to know of a failure, and must not look for in its message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// clvet could not do its own work.
    OwnFault,
    /// A step cannot be carried out as it is written.
    BadStep,
    /// An outside program is not there, or cannot be executed.
    CannotStart,
    /// The driver saw the kernel race, or stray from its memory.
    UndefinedBehaviour,
    /// A kernel uses double on a device without fp64.
    LeakedDouble,
    RejectedByAll,
    SameResultFromAll,
    NoLoader,
    MissingEntryPoint,
    /// ICDs work alone, but not in one process.
    IcdsClash,
    FalseAssertion,
    /// An outside program failed, and gave no sign of why.
    NoEvidence,
    /// A driver calls the arguments of a call invalid, rightly or not.
    Refused,
    /// It was refused, and nothing speaks for the caller.
    InvalidCall,
    /// A compiler points into the source of an outside program's kernel.
    RejectedSource,
    /// An outside program failed in its own code.
    NotOpenCl,
    /// The driver works, and the machine's set-up keeps programs from it.
    SetUp,
    /// A loader layer fails, in front of a driver.
    Layer,
    /// A driver accepted a launch, and its event then ended in an error.
    LaunchFailedLate,
    /// One that a later clvet wrote.
    #[serde(other)]
    Other,
}

impl Reason {
    pub fn blame(self) -> Blame {
        match self {
            Self::OwnFault => Blame::Harness,
            Self::BadStep
            | Self::CannotStart
            | Self::UndefinedBehaviour
            | Self::LeakedDouble
            | Self::RejectedByAll
            | Self::InvalidCall
            | Self::NotOpenCl => Blame::Suite,
            Self::NoLoader | Self::MissingEntryPoint | Self::IcdsClash => Blame::Stack,
            Self::SetUp | Self::Layer => Blame::Environment,
            Self::FalseAssertion
            | Self::NoEvidence
            | Self::Refused
            | Self::LaunchFailedLate
            | Self::RejectedSource
            | Self::SameResultFromAll
            | Self::Other => Blame::Unknown,
        }
    }
}

/// Who wrote a decisive line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Speaker {
    #[default]
    Driver,
    /// An outside program, or its language.
    Program,
}

impl Cause {
    /// The one package to file against. A bug can only be filed against one that is installed.
    pub fn culprit(&self) -> Option<&Package> {
        let packages = self.packages.iter().map(|suspect| &suspect.package);
        let may_be_stack = matches!(self.blame, Blame::Stack | Blame::Unknown);
        packages.filter(|_| may_be_stack).find(|package| package.version.is_some())
    }
}

/// The step at which a case failed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepSite {
    pub line: u32,
    /// The included file that the line is in. By default it is in the suite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// The values of the loops around it, such as `T=int, n=3`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub round: String,
    /// The same values by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub values: IndexMap<String, String>,
    /// Such as `check z` or `launch scan`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub step: String,
    /// That of a check, or else of the nearest `when` around the step that has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// How many steps its process had begun. 0 where that is not known.
    #[serde(default)]
    pub steps_begun: usize,
    /// The independent block after which its process took up the case; empty in the first process.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resumed_after: Vec<usize>,
}

impl fmt::Display for StepSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}", self.line)?;
        self.part.iter().try_for_each(|part| write!(f, " of {part}"))?;
        match self.round.as_str() {
            "" => Ok(()),
            round => write!(f, ", with {round}"),
        }
    }
}
