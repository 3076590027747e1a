//! Drops what a case declares and no longer uses.

use super::steps::drop_where;
use crate::reduce::draft::{each_entry, items, mapping, text, Draft, Mapping, HEADERS};
use crate::reduce::search::Picker;
use crate::reduce::trials::Failing;
use std::collections::HashSet;

const KINDS: [&str; 7] =
    ["programs", "buffers", "let", "structs", "samplers", "queues", "contexts"];

/// One that is still in use leaves a draft that is not valid, which costs no trial.
pub fn drop_declarations(case: &mut Failing, picker: &mut Picker) {
    retain_declared(&mut case.draft, |_| !picker.picks());
}

fn retain_declared(draft: &mut Draft, mut stays: impl FnMut(&str) -> bool) {
    draft.each_block(|_, block| {
        for kind in KINDS {
            let Some(declared) = mapping(block, kind) else { continue };
            declared.retain(|name, _| stays(name));
            if declared.is_empty() {
                block.shift_remove(kind);
            }
        }
    });
}

/// Drops what an edit has taken the last use of. What never had one may be there for a reason.
pub fn sweep(draft: &mut Draft, before: &Draft) {
    drop_orphans(draft);
    let once = mentioned(before);
    loop {
        let (now, mut has_dropped) = (mentioned(draft), false);
        retain_declared(draft, |name| {
            let stays = name == "main" || now.contains(name) || !once.contains(name);
            has_dropped |= !stays;
            stays
        });
        if !has_dropped {
            return;
        }
    }
}

/// The words of its values, sources and raw bytes aside.
fn mentioned(draft: &Draft) -> HashSet<String> {
    let mut words = HashSet::new();
    let mut headers = HashSet::new();
    each_entry(&draft.keys, &mut |key, value| {
        if HEADERS.contains(&key) {
            headers.extend(value.as_object().into_iter().flat_map(Mapping::keys).map(|it| &**it));
        } else if !["source", "hex", "il-hex"].contains(&key) && !headers.contains(key) {
            let texts = items(value).iter().filter_map(|it| it.as_str());
            let all = texts.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_'));
            words.extend(all.filter(|it| !it.starts_with(char::is_numeric)).map(String::from));
        }
    });
    words
}

/// Drops the `unmap` of each view that no step makes any more.
fn drop_orphans(draft: &mut Draft) {
    let mut views = HashSet::new();
    drop_where(draft, |_, step| {
        views.extend(text(step, "as").map(String::from));
        text(step, "unmap").is_some_and(|view| !views.contains(view))
    });
}
