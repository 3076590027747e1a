//! The manual as a whole: its links lead somewhere, and it names the commands and flags that exist.

use crate::support::{project, Sandbox};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const NONE: [&str; 0] = [];

pub struct CodeBlock {
    /// The last line of prose before it.
    pub line_before: String,
    pub language: String,
    pub text: String,
}

/// A page's pieces between fences, which are prose and code by turns.
fn fenced_pieces(page: &str) -> Vec<&str> {
    page.split("\n```").collect()
}

pub fn code_blocks(page: &str) -> Vec<CodeBlock> {
    let block = |pieces: &[&str]| {
        let (language, text) = pieces[1].split_once('\n').unwrap();
        let line_before = pieces[0].trim_end().lines().last().unwrap_or_default().into();
        CodeBlock { line_before, language: language.into(), text: format!("{text}\n") }
    };
    fenced_pieces(page).chunks_exact(2).map(block).collect()
}

fn prose(page: &str) -> String {
    fenced_pieces(page).into_iter().step_by(2).collect()
}

/// The first group of each match.
fn found(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|groups| groups[1].into()).collect()
}

fn flags_in(text: &str) -> Vec<String> {
    found(r"(--[\w-]+)", text)
}

fn pages_below(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| pages_below(&entry.unwrap().path())).collect(),
        Err(_) => {
            Vec::from_iter(path.extension().is_some_and(|it| it == "md").then(|| path.into()))
        }
    }
}

fn pages_of_the_tree() -> Vec<PathBuf> {
    let places = ["README.md", "docs", "ci", "fixtures", "suites"];
    places.iter().flat_map(|place| pages_below(Path::new(&project(place)))).collect()
}

/// The anchors that GitHub and GitLab give to a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let mut times_seen = BTreeMap::new();
    let anchor = |heading: String| {
        let mut name = heading.to_lowercase().replace(' ', "-");
        name.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        match times_seen.entry(name.clone()).and_modify(|times| *times += 1).or_insert(0) {
            0 => name,
            times => format!("{name}-{times}"),
        }
    };
    found(r"(?m)^#+ (.*)$", &prose(page)).into_iter().map(anchor).collect()
}

/// The targets of a page's links, less those on the web.
fn local_links(page: &Path) -> Vec<String> {
    let prose = prose(&fs::read_to_string(page).unwrap());
    let without_code = Regex::new("`[^`]*`").unwrap().replace_all(&prose, "");
    found(r"\]\(([^)]*)\)", &without_code)
        .into_iter()
        .filter(|link| !link.contains("://"))
        .collect()
}

fn dead_links(pages: &[PathBuf]) -> Vec<String> {
    let mut dead = Vec::new();
    for page in pages {
        for link in local_links(page) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor =
                || anchors(&fs::read_to_string(&target).unwrap()).contains(&anchor.into());
            if !(target.exists() && (anchor.is_empty() || has_anchor())) {
                dead.push(format!("{}: {link}", page.display()));
            }
        }
    }
    dead
}

#[test]
fn a_dead_link_is_found() {
    let sandbox = Sandbox::new();
    sandbox.write("other.md", "# A `check`, twice\n# A check twice\n```sh\n# comment\n```\n");
    let page = "# Top\n[a](#top) [b](other.md#a-check-twice-1) `x[0](y)`\n\
                [c](gone.md) [`d`](other.md#comment) ![e](#bottom)";
    let page = sandbox.write("page.md", page);
    let dead = ["gone.md", "other.md#comment", "#bottom"];
    let dead = dead.map(|link| format!("{}: {link}", page.display()));
    assert_eq!(dead_links(&[page]), dead);
}

#[test]
fn no_link_in_the_tree_is_dead() {
    assert_eq!(dead_links(&pages_of_the_tree()), NONE);
}

#[test]
fn no_link_in_the_installed_manual_is_dead() {
    // The steps of the package's build that place the manual, less the files that need compiling.
    let script = r#"for name in README.md docs ci fixtures suites debian; do cp -r "$0/$name" .; done
        sed -i '/^debian\//d' debian/clvet.install
        dh_install; dh_installdocs; dh_installexamples; dh_link; debian/rules override_dh_compress"#;
    let sandbox = Sandbox::new().env("DEB_RULES_REQUIRES_ROOT", "no");
    let built = sandbox.program("sh").args(["-ec", script, &project("")]).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));

    let manual = sandbox.path("debian/clvet/usr/share/doc/clvet");
    let count = |folder: &Path| pages_below(folder).len();
    assert_eq!(count(&manual.join("docs")), count(Path::new(&project("docs"))));
    assert_eq!(dead_links(&pages_below(&manual)), NONE);
}

#[test]
fn the_contents_list_every_page() {
    let contents = PathBuf::from(project("docs/README.md"));
    let listed =
        Vec::from_iter(local_links(&contents).iter().map(|it| contents.with_file_name(it)));
    let mut unlisted = pages_below(contents.parent().unwrap());
    unlisted.retain(|page| *page != contents && !listed.contains(page));
    assert_eq!(unlisted, NONE.map(PathBuf::from));
}

/// Each command of `clvet --help`, with the flags of its own `--help`.
fn commands_and_flags() -> BTreeMap<String, BTreeSet<String>> {
    let help =
        |words: &[&str]| Sandbox::new().clvet(&[words, &["--help"]].concat()).exits(0).stdout;
    let flags = |command: &str| found(r"(?m)^ +(?:-\w, )?(--[\w-]+)", &help(&[command]));
    let commands =
        found(r"(?m)^  ([a-z]+)  ", &help(&[])).into_iter().filter(|name| name != "help");
    let all =
        BTreeMap::from_iter(commands.map(|name| (name.clone(), BTreeSet::from_iter(flags(&name)))));
    assert!(all["run"].contains("--jobs") && all["run"].contains("--icd"), "{all:?}");
    all
}

#[test]
fn the_reference_has_every_command_and_flag() {
    let mut reference = pages_below(Path::new(&project("docs")));
    let is_guide = |page: &PathBuf| page.parent().unwrap().ends_with("guide");
    let others = ["README.md", "glossary.md", "figures.md", "architecture.md"];
    reference.retain(|page| !is_guide(page) && !others.iter().any(|name| page.ends_with(name)));
    let pages = Vec::from_iter(reference.iter().map(|page| fs::read_to_string(page).unwrap()));

    let commands = commands_and_flags();
    let mut missing = Vec::new();
    for (name, flags) in &commands {
        let command = format!("clvet {name}");
        let its_pages = String::from_iter(pages.iter().filter(|it| it.contains(&command)).cloned());
        if its_pages.is_empty() {
            missing.push(command.clone());
        }
        // Many commands share the flags of `run`, which need describing only once.
        let (in_its_pages, anywhere) = (flags_in(&its_pages), flags_in(&pages.concat()));
        let is_described = |flag: &String| {
            in_its_pages.contains(flag) || commands["run"].contains(flag) && anywhere.contains(flag)
        };
        let left_out = flags.iter().filter(|flag| !is_described(flag));
        missing.extend(left_out.map(|flag| format!("{command} {flag}")));
    }
    assert_eq!(missing, NONE);
}

#[test]
fn every_flag_that_the_manual_gives_a_command_is_in_its_help() {
    let pages = pages_of_the_tree();
    let manual: String = pages.iter().map(|page| fs::read_to_string(page).unwrap()).collect();
    let mut unknown = Vec::new();
    for (command, flags) in commands_and_flags() {
        for arguments in found(&format!(r"clvet {command} ([^`|&#\n]*)"), &manual) {
            // What follows `--` is another program's.
            let own = arguments.split(" -- ").next().unwrap();
            let strange = flags_in(own).into_iter().filter(|flag| !flags.contains(flag));
            unknown.extend(strange.map(|flag| format!("clvet {command} {flag}")));
        }
    }
    assert_eq!(unknown, NONE);
}
