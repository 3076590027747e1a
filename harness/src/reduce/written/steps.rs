//! Edits of a case's steps.

use crate::record::Stage;
use crate::reduce::draft::{each_entry, each_mapping, items, list, mapping, text, Draft, Mapping};
use crate::reduce::search::Picker;
use crate::reduce::trials::Failing;
use serde_json::{json, Value};
use std::collections::HashSet;

/// The steps that do nothing but order others.
const ORDERING: [&str; 7] =
    ["wait", "finish", "flush", "marker", "barrier", "signal", "user-event"];
const DECLARATIONS: [&str; 6] = ["let", "contexts", "queues", "samplers", "programs", "buffers"];

/// Where a build fails, nothing else is needed.
pub fn build_alone(case: &mut Failing, picker: &mut Picker) {
    let programs = mapping(&mut case.draft.keys, "programs").into_iter().flat_map(|all| all.keys());
    let suspects = programs.filter(|_| case.failure.stage == Some(Stage::Build));
    let Some(name) = picker.among(suspects).cloned() else { return };
    case.draft.keys.insert("steps".into(), json!([{"build": name}]));
}

pub fn drop_after_the_failure(case: &mut Failing, picker: &mut Picker) {
    let Some(last) = picker.among(&case.failure.site).map(|site| site.line) else { return };
    drop_where(&mut case.draft, |line, _| line > last);
}

/// Keeps the failing step, the launch before it, and what has handled their buffers. A recording
/// has hundreds of steps that share no memory with those.
pub fn keep_what_leads_there(case: &mut Failing, picker: &mut Picker) {
    let Some(last) = picker.among(&case.failure.site).map(|site| site.line) else { return };
    let (mut buffers, mut steps, mut launch) = (HashSet::new(), Vec::new(), 0);
    case.draft.each_declared("buffers", |name, _| _ = buffers.insert(name.to_owned()));
    case.draft.each_block(|line, step| {
        let is_passive = step.contains_key("steps") || is_any(step, &["check", "assert"]);
        if line == last || line < last && !is_passive {
            launch = if step.contains_key("launch") { line } else { launch };
            let names = step.values().flat_map(items).filter_map(Value::as_str);
            let names = names.filter_map(|name| buffers.get(name.split('.').next()?));
            steps.push((line, Vec::from_iter(names)));
        }
    });
    let (mut needed, mut kept) = (HashSet::new(), HashSet::new());
    for (line, names) in steps.into_iter().rev() {
        if [last, launch].contains(&line) || names.iter().any(|name| needed.contains(name)) {
            needed.extend(names);
            kept.insert(line);
        }
    }
    let keeps_order = is_concurrent(&case.draft);
    drop_where(&mut case.draft, |line, step| {
        let is_structure = is_any(step, &["steps", "store"]) || must_stay(step, keeps_order);
        !is_structure && !kept.contains(&line)
    });
}

/// Keeps one round of each loop around the failure.
pub fn keep_the_failing_round(case: &mut Failing, picker: &mut Picker) {
    let Some(site) = &case.failure.site else { return };
    case.draft.each_block(|_, step| {
        let variables = items(step.get("each").unwrap_or(&Value::Null)).iter();
        let values = variables.map(|name| site.values.get(name.as_str()?).map(String::as_str));
        if let Some(values) = values.collect::<Option<Vec<_>>>().filter(|_| picker.picks()) {
            let round = if let [only] = values[..] {
                only.into()
            } else {
                format!("[{}]", values.join(", "))
            };
            step.insert("in".into(), format!("[{round}]").into());
            step.shift_remove("if");
        }
    });
}

/// Puts every command into the one queue, where each waits for the last.
pub fn put_in_order(case: &mut Failing, picker: &mut Picker) {
    if picker.picks() {
        drop_where(&mut case.draft, |_, step| is_any(step, &ORDERING));
        case.draft.each_block(|_, step| {
            let keys = ["queues", "queue", "after", "event", "blocking"];
            step.retain(|key, _| !keys.contains(&key.as_str()));
        });
    }
}

/// Whether commands may run side by side. A race between them would pass for the driver's fault,
/// and Oclgrind does not look for one.
fn is_concurrent(draft: &Draft) -> bool {
    let mut is_concurrent = false;
    each_entry(&draft.keys, &mut |key, _| {
        is_concurrent |= ["blocking", "queue", "out-of-order"].contains(&key);
    });
    is_concurrent
}

pub fn drop_steps(case: &mut Failing, picker: &mut Picker) {
    let keeps_order = is_concurrent(&case.draft);
    let failing = case.failure.site.as_ref().filter(|_| case.failure.stage == Some(Stage::Check));
    drop_where(&mut case.draft, |line, step| {
        !must_stay(step, keeps_order)
            && failing.is_none_or(|site| site.line != line)
            && picker.picks()
    });
}

/// An `unmap` goes only with its `map`.
fn must_stay(step: &Mapping, keeps_order: bool) -> bool {
    step.contains_key("unmap")
        || keeps_order && (is_any(step, &ORDERING) || step.contains_key("event"))
}

fn is_any(step: &Mapping, names: &[&str]) -> bool {
    names.iter().any(|name| step.contains_key(*name))
}

/// Drops the steps that `goes` is true of, given their line, and the blocks that are then empty.
pub fn drop_where(draft: &mut Draft, mut goes: impl FnMut(u32, &Mapping) -> bool) {
    fn close_up(block: &mut Mapping) {
        let Some(steps) = list(block, "steps") else { return };
        steps.iter_mut().filter_map(Value::as_object_mut).for_each(close_up);
        steps.retain(|step| step.get(GONE).is_none() && step["steps"] != json!([]));
    }
    const GONE: &str = "gone";
    draft.each_block(|line, step| {
        if line > 1 && goes(line, step) {
            step.insert(GONE.into(), Value::Null);
        }
    });
    close_up(&mut draft.keys);
}

/// Puts what a block has into the one around it.
pub fn open_blocks(case: &mut Failing, picker: &mut Picker) {
    case.draft.each_block(|_, outer| {
        let steps = list(outer, "steps").map_or(&[][..], |steps| steps);
        let blocks = steps.iter().enumerate().filter(|(_, step)| step.get("steps").is_some());
        let Some((index, Value::Object(inner))) = picker.among(blocks) else { return };
        let mut inner = inner.clone();
        name_the_first_round(&mut inner);
        for kind in DECLARATIONS.into_iter().chain(["requires"]) {
            for (name, declared) in
                mapping(&mut inner, kind).map(std::mem::take).unwrap_or_default()
            {
                outer.entry(kind).or_insert(json!({}))[name] = declared;
            }
        }
        let own = list(&mut inner, "steps").map(std::mem::take).unwrap_or_default();
        if let Some(steps) = list(outer, "steps") {
            steps.splice(index..=index, own);
        }
    });
}

/// Gives a loop's variables their first values as `let`s.
fn name_the_first_round(block: &mut Mapping) {
    let Some((names, rounds)) = block.get("each").zip(text(block, "in")) else { return };
    let names = Vec::from_iter(items(names).iter().filter_map(Value::as_str).map(String::from));
    let values = Vec::from_iter(rounds.trim_matches(['[', ']']).split(", ").map(String::from));
    for (name, value) in names.into_iter().zip(values) {
        block.entry("let").or_insert(json!({}))[name] = value.into();
    }
}

/// Drops keys that a step or a buffer can do without.
pub fn drop_details(case: &mut Failing, picker: &mut Picker) {
    const DETAILS: [&str; 6] = ["flags", "context", "profiling", "label", "event", "first-options"];
    each_mapping(&mut case.draft.keys, &mut |keys| {
        keys.retain(|key, _| !(DETAILS.contains(&key.as_str()) && picker.picks()));
    });
}
