//! Fuzz targets.

use super::{condition::condition, pattern::posix_pattern};

/// A suite's regular expression or assertion, on its way to C.
pub fn translation(text: &str) -> bool {
    posix_pattern(text).is_some() | condition(text, &|name| Some(name.into())).is_some()
}
