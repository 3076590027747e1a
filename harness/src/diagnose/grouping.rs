//! What failures are grouped by. Keys are stored, and a merge joins the causes of any releases by them.

use super::failure::Failure;
use super::{blame, frames};
use crate::base::lines;
use crate::record::{Blame, Outcome, OutcomeKind, Reason, Speaker, Stage};

impl Failure<'_> {
    pub fn key(&self, reason: Option<Reason>) -> String {
        let Outcome { kind, stage, signal, .. } = self.outcome;
        let evidence = lines::normalise(self.evidence.as_deref().unwrap_or_default());
        let headline = lines::normalise(self.outcome.headline());
        let blame = reason.map_or(Blame::Unknown, Reason::blame);
        let spares_stack = reason.and_then(blame::explanation).is_some();
        let is_assertion =
            evidence.starts_with("assert ") || evidence.starts_with("AssertionError");
        let is_outside = *stage == Some(Stage::Command);
        let detail = match (reason, kind) {
            (Some(Reason::LeakedDouble), _) => "double without fp64".into(),
            (Some(Reason::OwnFault | Reason::SetUp), _) => headline,
            (Some(Reason::NotOpenCl | Reason::InvalidCall), _) if is_outside => evidence,
            // What a test says of its own results differs from test to test.
            (Some(Reason::NoEvidence), OutcomeKind::Fail) if is_assertion => {
                self.result.case.family().into()
            }
            _ if blame == Blame::Suite => self.result.case.family().into(),
            _ if self.outcome.mismatch.is_some() => self.result.case.family().into(),
            // A message about a check, or a bare exit status, says nothing of a shared cause.
            _ if matches!(stage, Some(Stage::Check | Stage::Command))
                && *kind == OutcomeKind::Fail
                && self.evidence.is_none() =>
            {
                self.result.case.family().into()
            }
            (_, OutcomeKind::Fail) if *stage != Some(Stage::Command) => {
                format!("{headline} {evidence}")
            }
            _ if self.evidence.is_none() && signal.is_none() => headline,
            (_, OutcomeKind::Crash | OutcomeKind::Timeout) if self.speaker == Speaker::Program => {
                String::new()
            }
            _ => evidence,
        };
        let owner = match blame {
            Blame::Harness => "clvet",
            Blame::Environment => "environment",
            _ if spares_stack => "suite",
            _ => self.result.device.icd(),
        };
        let how = signal.as_deref().unwrap_or(kind.name());
        let place = frames::top(self.outcome).map(|frame| format!("|{frame}")).unwrap_or_default();
        format!("{owner}|{}|{how}|{}{place}", stage.map_or("", Stage::name), detail.trim())
    }
}
