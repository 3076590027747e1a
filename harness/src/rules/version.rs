//! Versions as drivers and distributions write them, and ranges of them.

use crate::base::yaml::Error;
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// Numbers, and what follows them: `3.1+debian` is 3, 1 and `+debian`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    numbers: Vec<u64>,
    suffix: String,
}

impl Version {
    /// Above every version that is written down.
    pub fn newest() -> Self {
        Self { numbers: vec![u64::MAX], suffix: String::new() }
    }

    /// The first version in a text such as `Oclgrind 21.10` or `3614.0 (HSA1.1,LC)`.
    pub fn find(text: &str) -> Option<Self> {
        Self::parse(Self::text_in(text)?)
    }

    /// The part of a text that [`Self::find`] reads.
    pub fn text_in(text: &str) -> Option<&str> {
        let from_digit = &text[text.find(|c: char| c.is_ascii_digit())?..];
        from_digit.split(|c| !is_version_char(c)).next().map(|text| text.trim_end_matches('.'))
    }

    pub(super) fn numbers(&self) -> &[u64] {
        &self.numbers
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (mut numbers, mut rest) = (Vec::new(), text);
        loop {
            let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
            numbers.push(rest[..digits].parse().ok()?);
            rest = &rest[digits..];
            match rest.strip_prefix(['.', '_']) {
                Some(next) if next.starts_with(|c: char| c.is_ascii_digit()) => rest = next,
                _ => break,
            }
        }
        let valid = rest.chars().all(is_version_char) && !rest.contains("..");
        valid.then(|| Self { numbers, suffix: rest.into() })
    }

    /// Compares as many numbers as the bound has, so 22.3.6 is equal to a bound of 22.3.
    fn against(&self, bound: &Self) -> Ordering {
        let padded = self.numbers.iter().chain(std::iter::repeat(&0));
        padded.take(bound.numbers.len()).cmp(&bound.numbers)
    }
}

fn is_version_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || ".+-_~".contains(c)
}

/// Each operator with the orderings that it accepts. One that starts another comes after it.
const OPERATORS: [(&str, &[Ordering]); 8] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("!=", &[Less, Greater]),
    ("==", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
    ("", &[Equal]),
];

/// Comparisons that must all hold, such as `>= 22.3, < 23`.
#[derive(Clone, Debug)]
pub struct Range(Vec<(&'static [Ordering], Version)>);

impl Range {
    /// That version and all later ones.
    pub fn since(version: Version) -> Self {
        Self(vec![(&[Equal, Greater], version)])
    }

    pub fn only(version: Version) -> Self {
        Self(vec![(&[Equal], version)])
    }

    pub fn parse(text: &str) -> Result<Self, Error> {
        let invalid = || {
            Error::new(format!(
                "`{text}` is not a version range; write one such as `22.3`, `< 23.1` or `>= 3, < 5`"
            ))
        };
        let is_separator = |c: char| c == ',' || c.is_whitespace();
        let (mut terms, mut rest) = (Vec::new(), text.trim());
        loop {
            let (accepted, after) = (OPERATORS.iter())
                .find_map(|(operator, accepted)| Some((*accepted, rest.strip_prefix(operator)?)))
                .ok_or_else(invalid)?;
            let after = after.trim_start();
            let (bound, after) = after.split_once(is_separator).unwrap_or((after, ""));
            let bound = bound.trim_end_matches(".*").trim_end_matches(".x");
            terms.push((accepted, Version::parse(bound).ok_or_else(invalid)?));
            rest = after.trim_start_matches(is_separator);
            if rest.is_empty() {
                break;
            }
        }
        if terms.iter().filter(|(accepted, _)| *accepted == [Equal]).count() > 1 {
            return Err(Error::new(format!(
                "`{text}` matches no version, since a comma means \"and\"; to match any of them, write a list: `[{text}]`"
            )));
        }
        Ok(Self(terms))
    }

    pub fn contains(&self, version: &Version) -> bool {
        self.0.iter().all(|(accepted, bound)| {
            // Suffixes have no order, so they count for equality alone.
            let is_ordered = accepted.contains(&Less) != accepted.contains(&Greater);
            let differs = !is_ordered && !bound.suffix.is_empty() && bound.suffix != version.suffix;
            accepted.contains(&if differs { Less } else { version.against(bound) })
        })
    }
}
