//! The edits of a program that C-Vise cannot make, mostly since they reach beyond its text.

use crate::base::lines::pattern;
use crate::base::tool;
use crate::record::DeviceInfo;
use crate::reduce::draft::{each_mapping, items, list, mapping, text, Draft, Mapping, HEADERS};
use crate::reduce::search::Picker;
use crate::reduce::trials::Failing;
use regex::{Captures, Regex};
use serde_json::Value;
use std::ops::Range;
use std::path::Path;

/// The statements of its sources and headers, and their characters, white space aside.
pub fn length(draft: &mut Draft) -> (usize, usize) {
    let (mut statements, mut characters) = (0, 0);
    draft.each_source(|_, source| {
        let text = source.as_str().unwrap_or_default();
        statements += text.matches(';').count();
        characters += text.split_whitespace().map(str::len).sum::<usize>();
    });
    (statements, characters)
}

pub fn drop_options(case: &mut Failing, picker: &mut Picker) {
    case.draft.each_declared("programs", |_, program| {
        for key in HEADERS.into_iter().chain(["defines"]) {
            mapping(program, key).into_iter().for_each(|all| all.retain(|_, _| !picker.picks()));
        }
        let mut options = options(program);
        options.retain(|_| !picker.picks());
        program.get_mut("options").into_iter().for_each(|old| *old = options.clone().into());
    });
}

/// Each with its operand, as in `-I dir`.
fn options(program: &Mapping) -> Vec<String> {
    let written = program.get("options").into_iter().flat_map(items).filter_map(Value::as_str);
    let line = Vec::from_iter(written).join(" ");
    let option = pattern!(r#"(-[DIU] +)?("[^"]*"|\S)+"#);
    option.find_iter(&line).map(|found| found.as_str().into()).collect()
}

/// Much of a kernel only works out where to store. With the index gone C-Vise can drop all that,
/// but it has no quick pass for this edit.
pub fn store_at_zero(case: &mut Failing, picker: &mut Picker) {
    edit_matches(case, picker, pattern!(r"\[[^\[\]]{2,}\](\s*=[^=])"), "[0]$1");
}

/// One that asks for a size of work-group keeps a launch from shrinking.
pub fn drop_attributes(case: &mut Failing, picker: &mut Picker) {
    let attribute = pattern!(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)\s*");
    edit_matches(case, picker, attribute, "");
}

/// With few work-items left, most of their numbers are 0. C-Vise takes a trial for each.
pub fn zero_ids(case: &mut Failing, picker: &mut Picker) {
    let id = pattern!(r"(\(\w+\)\s*)?\bget_(local|global|group)_id\(\d\)");
    edit_matches(case, picker, id, "0");
}

fn edit_matches(case: &mut Failing, picker: &mut Picker, pattern: &Regex, replacement: &str) {
    case.draft.each_source(|_, source| {
        let Value::String(text) = source else { return };
        let edit = |found: &Captures| {
            let mut edited = String::new();
            found.expand(if picker.picks() { replacement } else { "$0" }, &mut edited);
            edited
        };
        *text = pattern.replace_all(text, edit).into_owned();
    });
}

/// Drops a kernel's parameters that it does not use, and their arguments.
pub fn drop_parameters(case: &mut Failing, picker: &mut Picker) {
    let mut dropped = Vec::new();
    let mut launched = indexmap::IndexSet::new();
    case.draft.each_block(|_, step| launched.extend(text(step, "launch").map(String::from)));
    for launch in launched {
        let (owner, kernel) =
            launch.split_once('.').map_or((None, &*launch), |it| (Some(it.0), it.1));
        case.draft.each_declared("programs", |name, program| {
            let source = program.get_mut("source").filter(|_| owner.is_none_or(|it| it == name));
            let Some(Value::String(source)) = source else { return };
            let Some(place) = parameter_list(source, kernel) else { return };
            let all = Vec::from_iter(source[place.clone()].split(','));
            let stays = Vec::from_iter(all.iter().map(|it| is_used(it, source) || !picker.picks()));
            let kept = all.iter().zip(&stays).filter(|(_, stays)| **stays).map(|(it, _)| it.trim());
            if stays.contains(&false) {
                let kept = Vec::from_iter(kept).join(", ");
                source.replace_range(place, &kept);
                dropped.push((launch.clone(), stays));
            }
        });
    }
    each_mapping(&mut case.draft.keys, &mut |step| {
        let own = dropped.iter().find(|(launch, _)| text(step, "launch") == Some(launch));
        if let Some(((_, stays), arguments)) = own.zip(list(step, "args")) {
            let mut stays = stays.iter();
            arguments.retain(|_| stays.next() != Some(&false));
        }
    });
}

/// None where it has parentheses of its own, and so perhaps commas that part no parameters.
fn parameter_list(source: &str, kernel: &str) -> Option<Range<usize>> {
    let heads = pattern!(r"\b(\w+)\s*\(([^()]*)\)\s*\{").captures_iter(source);
    heads.filter(|head| &head[1] == kernel).find_map(|head| Some(head.get(2)?.range()))
}

fn is_used(parameter: &str, source: &str) -> bool {
    let words = |text| pattern!(r"\w+").find_iter(text).map(|word| word.as_str());
    let is_a_type = |name: &str| name.parse::<crate::reference::ElementType>().is_ok();
    // C-Vise takes away the name of one that is not used.
    words(parameter).last().is_none_or(|name| {
        !is_a_type(name) && words(source).filter(|word| *word == name).count() > 1
    })
}

/// Expands macros and includes with the host's `cpp`, which rids a source of most of its bulk.
/// None where that is not installed, or refuses one of them.
pub fn preprocessed(mut draft: Draft, device: &DeviceInfo, scratch: &Path) -> Option<Draft> {
    let mut sources = draft.script()?.sources().into_iter();
    let mut is_done = true;
    draft.each_declared("programs", |_, program| {
        if program.contains_key("source") {
            let expanded = sources.next().and_then(|it| expand(program, &it, device, scratch));
            is_done &= expanded.is_some();
            let is_for_cpp = |option: &String| pattern!("^-[DIU]").is_match(option);
            let others = options(program).into_iter().filter(|option| !is_for_cpp(option));
            program.insert("options".into(), others.collect());
            program.insert("source".into(), expanded.into());
            program.retain(|key, _| key != "defines" && !HEADERS.contains(&key.as_str()));
        }
    });
    is_done.then_some(draft)
}

fn expand(
    program: &mut Mapping,
    source: &crate::script::Source,
    device: &DeviceInfo,
    scratch: &Path,
) -> Option<String> {
    let folder = tempfile::tempdir_in(scratch).ok()?;
    let (main, include) = (folder.path().join("main.cl"), folder.path().join("include"));
    std::fs::write(&main, &source.text).ok()?;
    for key in HEADERS {
        for (name, header) in mapping(program, key).into_iter().flatten() {
            let path = include.join(name);
            std::fs::create_dir_all(path.parent()?).ok()?;
            std::fs::write(path, header.as_str()?).ok()?;
        }
    }
    let mut words = Vec::from_iter(["-P", "-undef", "-nostdinc", "-xc"].map(String::from));
    let version = pattern!(r"-cl-std=CL(\d)\.(\d)").captures(&source.options);
    let version = version.map_or("120".into(), |it| format!("{}{}0", &it[1], &it[2]));
    words.extend(["", "C_"].map(|it| format!("-D__OPENCL_{it}VERSION__={version}")));
    words.extend(device.extensions.iter().chain(&device.features).map(|name| format!("-D{name}")));
    words.extend(cfg!(target_endian = "little").then(|| "-D__ENDIAN_LITTLE__".into()));
    words.push(format!("-I{}", include.display()));
    for option in pattern!(r#"(?:^| )(-[DIU]) *((?:"[^"]*"|\S)+)"#).captures_iter(&source.options) {
        words.push(format!("{}{}", &option[1], shlex::split(&option[2])?.concat()));
    }
    words.push(main.display().to_string());
    tool::ask("cpp", &words).and_then(|(is_done, text)| is_done.then_some(text))
}
