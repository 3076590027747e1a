//! The driver versions that have a fault.

use super::fault::Miss;
use super::version::{Range, Version};
use crate::base::yaml::{Error, OneOrMany, Spanned};

#[derive(Debug)]
pub struct History {
    seen: Vec<(String, Range)>,
    /// From the oldest that it was seen on.
    since: Range,
    fixed: Option<(String, Range)>,
}

/// What is known of a fault on one version.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    Seen,
    /// A later version than one that has it, and not one that is known to be fixed.
    Presumed,
    Fixed,
    /// Older than any that it was seen on.
    Earlier,
}

type Written<T> = Option<Spanned<T>>;

impl History {
    pub(super) fn new(
        seen: Written<OneOrMany<String>>,
        fixed: Written<String>,
    ) -> Result<Option<Self>, Error> {
        let Some(seen) = seen else {
            return fixed.map_or(Ok(None), |fixed| {
                Err(fixed.error("the rule has `fixed` but no `seen`; add `seen`, with the versions that have the fault"))
            });
        };
        let version = |text: &str, line| {
            Version::parse(text).ok_or_else(|| {
                Error::at(
                    line,
                    format!(
                        "`{text}` is not one version; write one such as `22.3` or `7.1+debian`"
                    ),
                )
            })
        };
        let versions =
            seen.iter().map(|text| version(text, seen.line)).collect::<Result<Vec<_>, _>>()?;
        let Some(oldest) = versions.iter().min_by_key(|version| version.numbers()) else {
            return Err(
                seen.error("the list of `seen` is empty; give the versions that have the fault")
            );
        };
        let fixed = match fixed {
            Some(written) => {
                let range = Range::since(version(&written, written.line)?);
                if versions.iter().any(|seen| range.contains(seen)) {
                    return Err(written.error("`fixed` is not later than each version of `seen`; a fault that came back takes a rule of its own"));
                }
                Some((written.value, range))
            }
            None => None,
        };
        let since = Range::since(oldest.clone());
        Ok(Some(Self {
            seen: seen.iter().cloned().zip(versions.into_iter().map(Range::only)).collect(),
            since,
            fixed,
        }))
    }

    pub fn on(&self, driver_version: &str) -> Standing {
        match Version::find(driver_version) {
            Some(it) if self.fixed.as_ref().is_some_and(|(_, range)| range.contains(&it)) => {
                Standing::Fixed
            }
            Some(it) if self.seen.iter().any(|(_, range)| range.contains(&it)) => Standing::Seen,
            Some(it) if self.since.contains(&it) => Standing::Presumed,
            _ => Standing::Earlier,
        }
    }

    /// Why the fault is not expected on a version.
    pub fn miss(&self, driver_version: &str) -> Option<Miss> {
        match self.on(driver_version) {
            Standing::Seen | Standing::Presumed => None,
            Standing::Fixed => Miss::unless(
                false,
                "fixed",
                format!("a version before {}", self.fixed()?),
                driver_version,
            ),
            Standing::Earlier => Miss::unless(
                false,
                "seen",
                format!("{} or a later version", self.seen().join(", ")),
                driver_version,
            ),
        }
    }

    pub fn seen(&self) -> Vec<String> {
        self.seen.iter().map(|(text, _)| text.clone()).collect()
    }

    pub fn fixed(&self) -> Option<String> {
        self.fixed.as_ref().map(|(text, _)| text.clone())
    }
}
