//! Edits of what buffers start with.

use super::steps::drop_where;
use super::unused;
use crate::reduce::draft::{each_entry, items, list, mapping, text, Draft, Mapping};
use crate::reduce::search::{Picker, Search};
use crate::reduce::trials::Failing;
use crate::reference::{Array, ElementType};
use indexmap::IndexSet;
use serde_json::{json, Value};

const CONTENTS: [&str; 4] = ["fill", "fields", "hex", "poison"];
/// An array prints no more than this.
const MOST_SPELT_OUT: usize = 16;
/// How many launches are tried as the first, from the last one back.
const MOST_STARTS: usize = 4;

fn set_contents(buffer: &mut Mapping, key: &str, value: String) {
    buffer.retain(|key, _| !CONTENTS.contains(&key.as_str()));
    buffer.insert(key.into(), value.into());
}

pub fn make_plain(case: &mut Failing, picker: &mut Picker) {
    case.draft.each_declared("buffers", |_, buffer| {
        let is_filled = buffer.contains_key("fill") || buffer.contains_key("hex");
        if let Some(fill) = picker.among(["0", "1"].into_iter().filter(|_| is_filled)) {
            set_contents(buffer, "fill", fill.into());
        }
    });
}

/// Writes a few raw bytes as the numbers that they are.
pub fn spell_out(search: &Search) {
    let numbers = |buffer: &Mapping| {
        let ty: ElementType = text(buffer, "type")?.parse().ok()?;
        let digits = text(buffer, "hex").filter(|it| it.len() <= 2 * MOST_SPELT_OUT * ty.size())?;
        Some(Array::from_bytes(ty, &hex::decode(digits).ok()?).ok()?.to_string())
    };
    let (mut draft, mut has_changed) = (search.best().draft.with_bulk(), false);
    draft.each_declared("buffers", |_, buffer| {
        if let Some(numbers) = numbers(buffer) {
            set_contents(buffer, "fill", numbers);
            has_changed = true;
        }
    });
    if has_changed {
        search.offer(draft);
    }
}

/// Has the buffers start as a late launch finds them, in place of the steps that lead there.
pub fn start_at_a_late_launch(search: &Search) {
    let mut before = search.best().draft;
    let steps = list(&mut before.keys, "steps").map_or(&[][..], |steps| steps);
    let launches = Vec::from_iter((1..steps.len()).filter(|&at| steps[at].get("launch").is_some()));
    launches.into_iter().rev().take(MOST_STARTS).any(|start| {
        without_prelude(search, before.clone(), start).is_some_and(|mut draft| {
            unused::sweep(&mut draft, &before);
            search.offer(draft)
        })
    });
}

fn without_prelude(search: &Search, mut draft: Draft, start: usize) -> Option<Draft> {
    let rest = list(&mut draft.keys, "steps")?.split_off(start);
    let arguments = rest.iter().flat_map(|step| items(&step["args"])).filter_map(Value::as_str);
    let mut handled = IndexSet::new();
    for step in items(&draft.keys["steps"]).iter().filter_map(Value::as_object) {
        each_entry(step, &mut |_, value| {
            handled.extend(items(value).iter().filter_map(Value::as_str))
        });
    }
    let buffers = draft.keys.get("buffers")?.as_object()?;
    let parent = |name: &str| buffers.get(name)?.get("parent")?.as_str();
    let may_differ = |name: &&str| {
        let is_handled = handled.iter().any(|it| it == name || parent(it) == Some(name));
        is_handled && buffers.contains_key(*name) && parent(name).is_none()
    };
    let names = Vec::from_iter(arguments.filter(may_differ).collect::<IndexSet<_>>());
    let contents = contents_after(search, draft.clone(), &names)?;
    for (name, bytes) in names.into_iter().zip(contents) {
        let digits = draft.add_bulk(&bytes);
        set_contents(mapping(mapping(&mut draft.keys, "buffers")?, name)?, "hex", digits);
    }
    drop_where(&mut draft, |_, _| true);
    draft.keys.insert("steps".into(), rest.into());
    Some(draft)
}

/// What these buffers hold after the steps, on a witness if there is one.
fn contents_after(search: &Search, mut draft: Draft, names: &[&str]) -> Option<Vec<Vec<u8>>> {
    let mut first = 1;
    draft.each_block(|line, _| first = line + 1);
    let reads = names.iter().map(|name| {
        let buffer = &draft.keys["buffers"][name];
        let structure = buffer["type"].as_str().and_then(|ty| draft.keys.get("structs")?.get(ty));
        let field = structure.and_then(|fields| fields.as_object()?.keys().next());
        let field = field.map(|field| format!(".{field}")).unwrap_or_default();
        json!({"assert": format!("len(got.{name}{field}) > 0")})
    });
    let reads = Vec::from_iter(reads);
    list(&mut draft.keys, "steps")?.extend(reads);
    let rig = search.trials.witnesses().first().copied().unwrap_or(&search.trials.faulty);
    let mut read = rig.reads(&draft.script()?)?;
    (first..).take(names.len()).map(|line| read.remove(&line)).collect()
}
