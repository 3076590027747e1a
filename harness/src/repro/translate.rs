//! A suite's regular expressions and simple assertions, in forms that C has.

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

/// The names and numbers in an expression.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).filter(|word| !word.is_empty())
}

/// Comparisons of sums and products, joined by `and` and `or`. `spell` gives each name in C.
pub fn condition(formula: &str, spell: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let either = formula.split(" or ").map(|all| {
        let all: Option<Vec<_>> = all.split(" and ").map(|it| comparison(it, spell)).collect();
        all.map(|all| format!("({})", all.join(" && ")))
    });
    either.collect::<Option<Vec<_>>>().map(|either| either.join(" || "))
}

fn comparison(text: &str, spell: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let tokens: Vec<&str> = text.split_whitespace().collect();
    let is_relation = |token: &str| ["==", "!=", "<", "<=", ">", ">="].contains(&token);
    if tokens.len() % 2 == 0 || tokens.iter().filter(|token| is_relation(token)).count() != 1 {
        return None;
    }
    let spelt = tokens.iter().enumerate().map(|(index, &token)| match token.parse::<u32>() {
        _ if index % 2 == 1 => {
            (is_relation(token) || ["+", "-", "*"].contains(&token)).then(|| token.into())
        }
        Ok(number) => Some(number.to_string()),
        Err(_) => spell(token),
    });
    spelt.collect::<Option<Vec<_>>>().map(|tokens| tokens.join(" "))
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

    #[test]
    fn only_what_means_the_same_in_c_is_a_condition() {
        let spell = |name: &str| ["a", "b"].contains(&name).then(|| name.to_uppercase());
        let translated = condition("a <= b + 01 and b > 0 or a == 2", &spell).unwrap();
        assert_eq!(translated, "(A <= B + 1 && B > 0) || (A == 2)");
        for formula in ["a < b < 3", "a / 2 == b", "c == 1", "not a == b", "(a > 1 or b > 1)", "a"]
        {
            assert_eq!(condition(formula, &spell), None, "{formula}");
        }
    }
}
