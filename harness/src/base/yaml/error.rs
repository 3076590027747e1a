//! Errors that name a line, and the nearest spelling.

use super::pasted::no_break_hint;
use std::fmt;

/// A fault in a YAML document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// From 1; 0 where it is not known.
    pub line: u32,
    pub message: String,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self::at(0, message)
    }

    pub fn at(line: u32, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }

    /// Gives the error this line, unless it has a more exact one.
    pub fn or_at(self, line: u32) -> Self {
        Self { line: if self.line == 0 { line } else { self.line }, ..self }
    }

    pub fn in_file(self, file: impl Into<String>) -> FileError {
        FileError { file: file.into(), line: self.line, message: self.message }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.message),
            line => write!(f, "line {line}: {}", self.message),
        }
    }
}

impl std::error::Error for Error {}

impl serde::de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        let closes_more =
            |[open, close]: [char; 2]| field.matches(close).count() > field.matches(open).count();
        Self::new(match [['(', ')'], ['[', ']']].into_iter().any(closes_more) {
            true => format!("unknown key `{field}`: between braces a comma ends a value, so put the expression before it in quotes"),
            false => unknown("key", field, expected),
        })
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::new(unknown("value", variant, expected))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format!("the key `{field}` is missing; add it"))
    }
}

/// A fault in a file that the user gave us.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    pub file: String,
    /// 0 where the file as a whole is at fault.
    pub line: u32,
    pub message: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}: {}", self.file, self.message),
            line => write!(f, "{}:{line}: {}", self.file, self.message),
        }
    }
}

impl std::error::Error for FileError {}

/// The known name that `name` is most likely a slip for.
pub fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let name = name.to_lowercase();
    let allowed = (name.chars().count() + 1).div_ceil(3).min(8);
    known
        .into_iter()
        .filter(|known| known.as_ref().len().abs_diff(name.len()) <= allowed)
        .map(|known| (strsim::osa_distance(&name, &known.as_ref().to_lowercase()), known))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, known)| known)
}

/// Says that there is no such `what`, with the nearest spelling or else the choices.
pub fn unknown<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> String {
    const MOST_LISTED: usize = 40;
    let known: Vec<S> = known.into_iter().collect();
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    let hint = no_break_hint(name);
    match nearest(name, &known) {
        _ if !hint.is_empty() => format!("unknown {what} `{name}`{hint}"),
        Some(near) => format!("unknown {what} `{name}`; did you mean `{near}`?"),
        None if known.is_empty() || known.len() > MOST_LISTED => format!("unknown {what} `{name}`"),
        None => format!("unknown {what} `{name}`; expected one of: {}", known.join(", ")),
    }
}
