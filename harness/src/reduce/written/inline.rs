//! Puts a variable's value in the place of its uses. C-Vise does that only for a plain value, and
//! takes a trial for each use.

use crate::base::lines::pattern;
use crate::reduce::search::Picker;
use crate::reduce::trials::Failing;
use serde_json::Value;
use std::ops::Range;

/// Of all the copies of one value. A chain of variables that each use the last twice would else
/// double with every link.
const MOST_CHARACTERS: usize = 200;

pub fn variables(case: &mut Failing, picker: &mut Picker) {
    let declaration = pattern!(r"[;{}]\s*((?:\w+\s+)+(\w+)\s*=\s*([^;{}]+);)");
    case.draft.each_source(|_, source| {
        let Value::String(text) = source else { return };
        let mut from = 0;
        while let Some(found) = declaration.captures_at(text, from) {
            let (Some(whole), value) = (found.get(1), bracketed(found[3].trim())) else { return };
            let uses = uses_of(&found[2], &text[whole.end()..]).filter(|uses| {
                !pattern!(r"^(else|return|do)\b").is_match(whole.as_str())
                    && uses.len() * value.len() <= MOST_CHARACTERS
            });
            let place = whole.range();
            let Some(uses) = uses.filter(|_| picker.picks()) else {
                from = place.end - 1;
                continue;
            };
            from = found.get(0).map_or(0, |it| it.start());
            for it in uses.into_iter().rev() {
                text.replace_range(place.end + it.start..place.end + it.end, &value);
            }
            text.replace_range(place, "");
        }
    });
}

fn bracketed(value: &str) -> String {
    match pattern!(r"^\w+(\[[^\[\]]*\])*$").is_match(value) {
        true => value.into(),
        false => format!("({value})"),
    }
}

/// Up to the end of its block. None if it is changed there.
fn uses_of(name: &str, rest: &str) -> Option<Vec<Range<usize>>> {
    let (mut depth, mut uses) = (0_u32, Vec::new());
    for word in pattern!(r"\w+|[{}]").find_iter(rest) {
        match word.as_str() {
            "{" => depth += 1,
            "}" if depth == 0 => break,
            "}" => depth -= 1,
            other if other == name => uses.push(word.range()),
            _ => {}
        }
    }
    let is_changed = |at: &Range<usize>| {
        pattern!(r"^\s*(([-+*/%&|^]|<<|>>)?=[^=]|\+\+|--)").is_match(&rest[at.end..])
            || ["++", "--"].iter().any(|step| rest[..at.start].ends_with(step))
    };
    (!uses.iter().any(is_changed)).then_some(uses)
}
