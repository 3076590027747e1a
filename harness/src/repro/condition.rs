//! An assertion about single integers, as a condition of C.

use std::iter::Peekable;
use std::vec::IntoIter;

const RELATIONS: [&str; 6] = ["==", "!=", "<=", ">=", "<", ">"];
/// From the loosest to the tightest. Division is not among them: C rounds it otherwise.
const ARITHMETIC: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*"]];
const MAX_TOKENS: usize = 400;

/// Gives a name, or `len(NAME)`, in C.
pub type Spell<'a> = &'a dyn Fn(&str) -> Option<String>;

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_.".contains(c)
}

/// The names and numbers in an expression.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim());
    while let Some(first) = rest.chars().next() {
        let is_pair = ["==", "!=", "<=", ">=", "<<", ">>"].iter().any(|it| rest.starts_with(it));
        let length = match is_in_word(first) {
            true => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            false => first.len_utf8() + usize::from(is_pair),
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

/// None where it has arrays, functions, reals or a name that C does not know.
pub fn condition(formula: &str, spell: Spell) -> Option<String> {
    let tokens = Some(tokens(formula)).filter(|tokens| tokens.len() <= MAX_TOKENS)?;
    let mut parser = Parser { tokens: tokens.into_iter().peekable(), spell };
    parser.either().filter(|_| parser.tokens.peek().is_none())
}

/// Each method returns what binds as tightly as a name does.
struct Parser<'a> {
    tokens: Peekable<IntoIter<&'a str>>,
    spell: Spell<'a>,
}

impl<'a> Parser<'a> {
    fn take(&mut self, choices: &[&str]) -> Option<&'a str> {
        self.tokens.next_if(|token| choices.contains(token))
    }

    fn either(&mut self) -> Option<String> {
        let mut any = vec![self.all()?];
        while self.take(&["or"]).is_some() {
            any.push(self.all()?);
        }
        Some(grouped(any, " || "))
    }

    fn all(&mut self) -> Option<String> {
        let mut all = vec![self.comparison()?];
        while self.take(&["and"]).is_some() {
            all.push(self.comparison()?);
        }
        Some(grouped(all, " && "))
    }

    fn comparison(&mut self) -> Option<String> {
        if self.take(&["not"]).is_some() {
            return Some(format!("(!{})", self.comparison()?));
        }
        let (mut left, mut chain) = (self.arithmetic(0)?, Vec::new());
        while let Some(relation) = self.take(&RELATIONS) {
            let right = self.arithmetic(0)?;
            chain.push(format!("({left} {relation} {right})"));
            left = right;
        }
        Some(if chain.is_empty() { left } else { grouped(chain, " && ") })
    }

    fn arithmetic(&mut self, level: usize) -> Option<String> {
        let Some(operators) = ARITHMETIC.get(level) else { return self.atom() };
        let mut left = self.arithmetic(level + 1)?;
        while let Some(operator) = self.take(operators) {
            left = format!("({left} {operator} {})", self.arithmetic(level + 1)?);
        }
        Some(left)
    }

    fn atom(&mut self) -> Option<String> {
        match self.tokens.next()? {
            sign @ ("-" | "~") => Some(format!("({sign}{})", self.atom()?)),
            "(" => self.either().filter(|_| self.take(&[")"]).is_some()),
            "len" => {
                let (_, name, _) = (self.take(&["("])?, self.tokens.next()?, self.take(&[")"])?);
                (self.spell)(&format!("len({name})"))
            }
            word => word.parse::<i64>().ok().map(|it| format!("{it}LL")).or((self.spell)(word)),
        }
    }
}

fn grouped(terms: Vec<String>, operator: &str) -> String {
    match &terms[..] {
        [one] => one.clone(),
        _ => format!("({})", terms.join(operator)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_means_the_same_in_c_is_a_condition() {
        let spell = |name: &str| ["a", "b", "len(a)"].contains(&name).then(|| name.to_uppercase());
        for (formula, expected) in [
            ("a & ~b != 0", Some("((A & (~B)) != 0LL)")),
            ("1<a<=b+2*a", Some("((1LL < A) && (A <= (B + (2LL * A))))")),
            ("not a == b or (a or b) and len(a)", Some("((!(A == B)) || ((A || B) && LEN(A)))")),
            ("a / 2 == b", None),
            ("a ** 2", None),
            ("a > 1.5", None),
            ("all(a)", None),
            ("a[0] == c", None),
        ] {
            assert_eq!(condition(formula, &spell).as_deref(), expected, "{formula}");
        }
    }
}
