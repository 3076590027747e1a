//! What happened to a case, and what that means.

use super::{Blame, Origin, Reason, StepSite, Thread};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Declares an enum whose stored, written and printed spellings are one and the same.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $text)] $variant,)*
        }

        impl $name {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

named_enum! {
    /// A worker announces each stage before it enters it.
    Stage {
        Load = "load",
        Enumerate = "enumerate",
        Context = "context",
        Build = "build",
        /// Launches, and every other command on a queue.
        Launch = "launch",
        Check = "check",
        Teardown = "teardown",
        /// An outside program or test.
        Command = "command",
    }
}

named_enum! {
    OutcomeKind {
        Pass = "pass",
        Fail = "fail",
        BuildError = "build-error",
        Crash = "crash",
        Timeout = "timeout",
        /// The device lacks a capability, or a rule or the program itself said to skip.
        Skip = "skip",
        /// The device failed its health check.
        Blocked = "blocked",
    }
}

impl OutcomeKind {
    /// Whether the case ran and went wrong.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::BuildError | Self::Crash | Self::Timeout)
    }
}

named_enum! {
    Verdict {
        Pass = "pass",
        Fail = "fail",
        BuildError = "build-error",
        Crash = "crash",
        Timeout = "timeout",
        Skip = "skip",
        Blocked = "blocked",
        Xfail = "xfail",
        Xpass = "xpass",
        Flaky = "flaky",
    }
}

/// The verdict where no rule has a say.
impl From<OutcomeKind> for Verdict {
    fn from(kind: OutcomeKind) -> Self {
        match kind {
            OutcomeKind::Pass => Self::Pass,
            OutcomeKind::Fail => Self::Fail,
            OutcomeKind::BuildError => Self::BuildError,
            OutcomeKind::Crash => Self::Crash,
            OutcomeKind::Timeout => Self::Timeout,
            OutcomeKind::Skip => Self::Skip,
            OutcomeKind::Blocked => Self::Blocked,
        }
    }
}

named_enum! {
    DeviceType {
        Cpu = "cpu",
        Gpu = "gpu",
        Accelerator = "accelerator",
        Custom = "custom",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub kind: OutcomeKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage: Option<Stage>,
    /// What went wrong, or why the case did not run. Its first line stands alone.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// The signal that killed the process, such as `SIGSEGV`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Box<Mismatch>>,
    /// Of a failure: the build log and the process's output, cut to a bounded size.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
    /// An outside test suite expected this failure, and gave this reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream_xfail: Option<String>,
    /// As far as the failure shows it by itself. Its [`Cause`](super::Cause) weighs other drivers too.
    #[serde(default, skip_serializing_if = "Blame::is_unknown")]
    pub blame: Blame,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// Further facts by name, such as the limits that the process ran under.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub facts: IndexMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<StepSite>,
    /// Of ICDs that clash: their names, in the order that they were loaded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub load_order: Vec<String>,
    /// Of a crash, the thread that crashed. Of a timeout, the threads at the deadline.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub backtrace: Vec<Thread>,
    /// The case's other failures. Once it is judged, this one is the worst that no rule covers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub further: Vec<Outcome>,
    /// Its place among the case's failures, in the order that they came.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub order: usize,
    /// The rule that covers this failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub covered_by: Option<Origin>,
    /// About how many checks the case's failures kept from being made.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unchecked: usize,
    /// Of a pass: its programs were built, and nothing was launched.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub compiled: bool,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

impl Outcome {
    pub fn new(kind: OutcomeKind, stage: Option<Stage>, message: impl Into<String>) -> Self {
        Self {
            kind,
            stage,
            message: message.into(),
            signal: None,
            mismatch: None,
            log: String::new(),
            upstream_xfail: None,
            blame: Blame::Unknown,
            reason: None,
            facts: IndexMap::new(),
            site: None,
            load_order: Vec::new(),
            backtrace: Vec::new(),
            further: Vec::new(),
            order: 0,
            covered_by: None,
            unchecked: 0,
            compiled: false,
        }
    }

    /// With this reason, and the blame that follows from it.
    pub fn because(mut self, reason: Reason) -> Self {
        self.set_reason(reason);
        self
    }

    pub fn set_reason(&mut self, reason: Reason) {
        (self.reason, self.blame) = (Some(reason), reason.blame());
    }

    /// Itself and the further ones, unless it is no failure.
    pub fn failures(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.further).filter(|outcome| outcome.kind.is_failure())
    }

    /// Adds what happened later in the same case. Nothing takes the place of a failure.
    pub fn then(&mut self, mut later: Self) {
        let unchecked = self.unchecked + std::mem::take(&mut later.unchecked);
        if !self.kind.is_failure() {
            *self = later;
        } else if later.kind.is_failure() {
            let rest = std::mem::take(&mut later.further);
            for failure in [later].into_iter().chain(rest) {
                self.further.push(Self { order: self.further.len() + 1, ..failure });
            }
        }
        self.unchecked = unchecked;
    }

    /// The log that goes with one of its failures. Those of one process share one.
    pub fn log_of<'o>(&'o self, failure: &'o Self) -> &'o str {
        let is_neighbour = |other: &&Self| other.process() == failure.process();
        let mut holders = [failure].into_iter().chain(self.failures().filter(is_neighbour));
        holders.find(|holder| !holder.log.is_empty()).map_or("", |holder| &holder.log)
    }

    fn process(&self) -> &[usize] {
        self.site.as_ref().map_or(&[], |site| &site.resumed_after)
    }

    /// Whether a rule may expect it. Oclgrind's report can be mistaken, or be of a kernel that is not the user's.
    pub fn is_excusable(&self) -> bool {
        !matches!(self.blame, Blame::Suite | Blame::Harness)
            || self.reason == Some(Reason::UndefinedBehaviour)
    }

    /// Whether it is a fault of the machine's set-up, which the run was not asked to fail on.
    pub fn is_warning(&self) -> bool {
        self.kind == OutcomeKind::Skip && self.reason == Some(Reason::SetUp)
    }

    pub fn add_fact(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.facts.insert(name.into(), value.into());
    }

    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// What the `log` of a rule or a signature sees: the message, and a `name: value` line for each fact.
    pub fn message_with_facts(&self) -> String {
        let facts = self.facts.iter().flat_map(|(name, value)| ["\n", name, ": ", value]);
        [self.message.as_str()].into_iter().chain(facts).collect()
    }

    pub fn pass() -> Self {
        Self::new(OutcomeKind::Pass, None, "")
    }

    /// A reader that does not know the field still shows the message.
    pub fn compiled() -> Self {
        Self {
            compiled: true,
            message: "compiled only: nothing was launched".into(),
            ..Self::pass()
        }
    }

    pub fn skip(reason: impl Into<String>) -> Self {
        Self::new(OutcomeKind::Skip, None, reason)
    }

    pub fn fail(stage: Stage, message: impl Into<String>) -> Self {
        Self::new(OutcomeKind::Fail, Some(stage), message)
    }
}

/// How a buffer differs from its reference.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    /// What was checked, such as a buffer's name.
    pub subject: String,
    /// Such as `exact` or `4 ULP`.
    pub tolerance: String,
    pub differing: u64,
    pub total: u64,
    pub first: Difference,
    pub worst: Difference,
    /// The different values among the wrong elements, up to one more than [`Self::MOST_VALUES`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

impl Mismatch {
    pub const MOST_VALUES: usize = 4;

    /// The size of the worst error in ULP; none for integers.
    pub fn worst_ulp(&self) -> Option<f64> {
        self.worst.ulp_error.as_ref()?.parse().ok().map(f64::abs)
    }

    /// The size of the difference at the worst element; none for complex numbers.
    pub fn worst_error(&self) -> Option<f64> {
        let Difference { got, expected, .. } = &self.worst;
        match (got.parse::<i128>(), expected.parse::<i128>()) {
            (Ok(got), Ok(expected)) => Some(got.abs_diff(expected) as f64),
            _ => Some((got.parse::<f64>().ok()? - expected.parse::<f64>().ok()?).abs()),
        }
    }
}

/// One wrong element. Values are text, since JSON has neither NaN nor safe 64-bit integers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub index: u64,
    /// The component, in a vector.
    pub lane: Option<u32>,
    pub got: String,
    pub expected: String,
    /// None for integers.
    pub ulp_error: Option<String>,
}
