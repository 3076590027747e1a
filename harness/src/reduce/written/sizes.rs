//! Edits of a case's numbers: lengths, the sizes of launches, and the values of arguments.

use crate::reduce::draft::{bulk_of, items, items_mut, list, mapping, text, Draft, Mapping};
use crate::reduce::search::Picker;
use crate::reduce::trials::Failing;
use indexmap::IndexMap;
use serde_json::{json, Value};
use std::collections::BTreeSet;

/// What a size that is an expression counts as.
const UNKNOWN: u64 = 1 << 32;

/// Visits each number, with the least that it may be.
fn each_number(draft: &mut Draft, mut visit: impl FnMut(&mut Value, u64)) {
    each_of_steps(draft, &mut visit);
    each_of_buffers(draft, &mut visit);
}

fn each_of_steps(draft: &mut Draft, mut visit: impl FnMut(&mut Value, u64)) {
    draft.each_block(|_, block| {
        mapping(block, "let").into_iter().flat_map(Mapping::values_mut).for_each(|it| visit(it, 1));
        numbers(block, &["global", "local", "count", "threads"]).for_each(|it| visit(it, 1));
        numbers(block, &["offset"]).for_each(|it| visit(it, 0));
        let arguments = list(block, "args").into_iter().flatten().filter_map(Value::as_object_mut);
        arguments.flat_map(|it| numbers(it, &["value", "len"])).for_each(|it| visit(it, 1));
    });
}

fn each_of_buffers(draft: &mut Draft, mut visit: impl FnMut(&mut Value, u64)) {
    draft.each_declared("buffers", |_, buffer| {
        let before = elements(buffer);
        numbers(buffer, &["len", "shape"]).for_each(|it| visit(it, 1));
        if let Some((before, now)) = before.zip(elements(buffer)).filter(|(old, new)| old > new) {
            cut_contents(buffer, before, now);
        }
    });
}

fn numbers<'m>(keys: &'m mut Mapping, names: &'m [&str]) -> impl Iterator<Item = &'m mut Value> {
    let named = keys.iter_mut().filter(|(key, _)| names.contains(&key.as_str()));
    named.flat_map(|(_, value)| items_mut(value))
}

fn number(value: &Value) -> Option<u64> {
    value.as_str()?.parse().ok()
}

fn elements(buffer: &Mapping) -> Option<u64> {
    let sizes = items(buffer.get("len").or(buffer.get("shape"))?);
    sizes.iter().try_fold(1_u64, |product, size| product.checked_mul(number(size)?))
}

/// Keeps the start of contents that are written out.
fn cut_contents(buffer: &mut Mapping, before: u64, now: u64) {
    let cut = |digits: usize| digits / before as usize * now as usize;
    if let Some((index, digits)) = bulk_of(buffer) {
        buffer["hex"] = format!("{index}:{}", cut(digits)).into();
    } else if let Some(Value::String(digits)) = buffer.get_mut("hex") {
        digits.truncate(cut(digits.len()));
    }
    if let Some(list) = text(buffer, "fill").filter(|fill| fill.starts_with('[')) {
        let values = Vec::from_iter(list.trim_matches(['[', ']']).split(", "));
        if values.len() as u64 == before {
            buffer["fill"] = format!("[{}]", values[..now as usize].join(", ")).into();
        }
    }
}

pub fn total(draft: &mut Draft) -> u128 {
    let mut total = 0;
    each_number(draft, |value, _| total += u128::from(number(value).unwrap_or(UNKNOWN)));
    total
}

/// The values to try in place of one, the least first. Each is at most its `SHARE`th. Most numbers
/// cannot change at all, so few are tried, and one that has changed is tried again.
fn smaller<const SHARE: u64>(value: &Value, least: u64) -> impl Iterator<Item = u64> {
    // An expression may stand for an array, so little is spent on one.
    let bound = number(value).unwrap_or(2);
    let bits = bound.div_ceil(SHARE).checked_ilog2().unwrap_or(0);
    let choices = BTreeSet::from([least, 1 << (bits / 2), 1 << bits]);
    choices.into_iter().filter(move |&it| it < bound)
}

pub fn one_work_item(case: &mut Failing, picker: &mut Picker) {
    case.draft.each_block(|_, step| {
        let Some(dimensions) = list(step, "global").map(|sizes| sizes.len()) else { return };
        let one = json!(vec!["1"; dimensions]);
        let one_group = step.get("local").cloned();
        if let Some(size) = picker.among([one].into_iter().chain(one_group)) {
            step.get_mut("local").into_iter().for_each(|local| local.clone_from(&size));
            step.insert("global".into(), size);
        }
    });
}

/// A number that stands in several places is most likely one quantity.
pub fn lower_everywhere<const SHARE: u64>(case: &mut Failing, picker: &mut Picker) {
    let mut uses: IndexMap<u64, usize> = IndexMap::new();
    each_number(&mut case.draft, |value, _| {
        number(value).into_iter().for_each(|number| *uses.entry(number).or_default() += 1);
    });
    let shared = uses.into_iter().filter(|(_, uses)| *uses > 1);
    let changes = shared.flat_map(|(old, _)| {
        smaller::<SHARE>(&old.to_string().into(), 1).map(move |new| (old, new))
    });
    let Some((old, new)) = picker.among(changes) else { return };
    each_number(&mut case.draft, |value, _| {
        if number(value) == Some(old) {
            *value = new.to_string().into();
        }
    });
}

pub fn lower_in_steps<const SHARE: u64>(case: &mut Failing, picker: &mut Picker) {
    each_of_steps(&mut case.draft, |value, least| lower::<SHARE>(value, least, picker));
}

pub fn shorten_buffers(case: &mut Failing, picker: &mut Picker) {
    each_of_buffers(&mut case.draft, |value, least| lower::<2>(value, least, picker));
}

fn lower<const SHARE: u64>(value: &mut Value, least: u64, picker: &mut Picker) {
    if let Some(new) = picker.among(smaller::<SHARE>(value, least)) {
        *value = new.to_string().into();
    }
}
