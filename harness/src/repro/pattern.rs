//! A suite's regular expressions, in the form that the C library has.

use std::iter::Peekable;
use std::str::Chars;

/// A POSIX extended expression and whether it ignores case, unless it uses what those lack.
pub fn posix_pattern(pattern: &str) -> Option<(String, bool)> {
    let any_case = pattern.starts_with("(?i)");
    let mut rest = pattern.trim_start_matches("(?i)").chars().peekable();
    let mut posix = String::new();
    while let Some(c) = rest.next() {
        match c {
            '\\' => match rest.next()? {
                'd' => posix += "[0-9]",
                'D' => posix += "[^0-9]",
                'n' => posix.push('\n'),
                't' => posix.push('\t'),
                c if "wWsSbB.[()*+?{|^$\\<>".contains(c) => posix.extend(['\\', c]),
                c if c.is_alphanumeric() => return None,
                c => posix.push(c),
            },
            '[' => posix += &class(&mut rest)?,
            '(' if rest.next_if_eq(&'?').is_some() => {
                posix.push(rest.next_if_eq(&':').and(Some(c))?)
            }
            // Whether there is a match does not depend on greed.
            '*' | '+' | '?' | '}' => {
                rest.next_if_eq(&'?');
                posix.push(c);
            }
            c => posix.push(c),
        }
    }
    Some((posix, any_case))
}

/// What follows a `[`.
fn class(rest: &mut Peekable<Chars>) -> Option<String> {
    let mut class = String::from(if rest.next_if_eq(&'^').is_some() { "[^" } else { "[" });
    loop {
        match rest.next()? {
            ']' if !["[", "[^"].contains(&&*class) => return Some(class + "]"),
            '\\' => match rest.next()? {
                'd' => class += "0-9",
                'w' => class += "[:alnum:]_",
                's' => class += "[:space:]",
                'n' => class.push('\n'),
                't' => class.push('\t'),
                c if c.is_ascii_punctuation() => class += &format!("[.{c}.]"),
                _ => return None,
            },
            c if c == '[' || !c.is_ascii() || "&~-".contains(c) && rest.peek() == Some(&c) => {
                return None
            }
            c => class.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_translated_or_refused() {
        let translated = posix_pattern(r"(?i)^OpenCL \d\.(?:a|b).*?[\w\-]\/").unwrap();
        assert_eq!(translated, (r"^OpenCL [0-9]\.(a|b).*[[:alnum:]_[.-.]]/".into(), true));
        for pattern in [r"\pL", "(?s).", "[a&&b]", r"\Aa"] {
            assert_eq!(posix_pattern(pattern), None, "{pattern}");
        }
    }
}
