//! Why a walk ends early, and how that is put into words.

use crate::base::yaml;
use crate::record::{Outcome, Reason, Stage, StepSite};
use std::fmt::Display;

pub struct Stop(Box<Unworded>);

/// Its lines are still as the script numbers them: see `part`.
struct Unworded {
    outcome: Outcome,
    /// That of a value that cannot be used; 0 where there is none.
    faulty_line: u32,
}

/// A failure that is no driver's doing.
pub fn fault(cause: impl Display) -> Stop {
    Outcome::fail(Stage::Check, cause.to_string()).because(Reason::BadStep).into()
}

impl From<Outcome> for Stop {
    fn from(outcome: Outcome) -> Self {
        Self(Box::new(Unworded { outcome, faulty_line: 0 }))
    }
}

impl From<yaml::Error> for Stop {
    fn from(error: yaml::Error) -> Self {
        let mut stop = fault(error.message);
        stop.0.faulty_line = error.line;
        stop
    }
}

impl Stop {
    pub(super) fn outcome(&self) -> &Outcome {
        &self.0.outcome
    }

    /// Says at which step a failure arose, unless it has a more exact one.
    pub(super) fn at(mut self, site: impl FnOnce() -> StepSite) -> Self {
        if self.0.outcome.kind.is_failure() {
            self.0.outcome.site.get_or_insert_with(site);
        }
        self
    }

    /// Users' rules match the wording. The step has a line of its own, since failures are grouped by the first.
    pub fn into_outcome(self, locate: &dyn Fn(StepSite) -> StepSite) -> Outcome {
        let Unworded { mut outcome, faulty_line: line } = *self.0;
        if outcome.reason == Some(Reason::BadStep) {
            let place = (line > 0)
                .then(|| format!("{}: ", locate(StepSite { line, ..StepSite::default() })));
            outcome.message =
                format!("the suite is at fault: {}{}", place.unwrap_or_default(), outcome.message);
        }
        outcome.site = outcome.site.map(locate);
        if let Some(site) = &outcome.site {
            outcome.message += &format!("\nin the step at {site}");
        }
        outcome
    }
}
