//! Follows each page of docs/guide/ as a reader would, and holds it to the output that it shows.
//!
//! A block that comes after "… as `NAME`:" is saved under that name. The commands of a `console`
//! block are run. Each must exit 0, unless the next is `echo $?`. In their output, a line that is
//! only `…` stands for any lines, and a `…` within a line for any text.

use crate::manual::{code_blocks, CodeBlock};
use crate::support::{project, Sandbox};
use regex::Regex;
use std::fs;
use std::path::Path;

struct ShownCommand {
    line: String,
    output: String,
}

fn shown_commands(block: &CodeBlock) -> Vec<ShownCommand> {
    let command = |text: &str| {
        let (line, output) = text.split_once('\n').unwrap_or((text, ""));
        ShownCommand { line: line.into(), output: output.into() }
    };
    assert!(block.text.starts_with("$ "), "no command before:\n{}", block.text);
    format!("\n{}", block.text).split("\n$ ").skip(1).map(command).collect()
}

fn saved_as(block: &CodeBlock) -> Option<&str> {
    Some(block.line_before.strip_suffix("`:")?.rsplit_once("as `")?.1)
}

fn shows(shown: &str, printed: &str) -> bool {
    let line = |line: &str| match line.trim() {
        "…" => r"(?:.*\n)*".to_owned(),
        _ => regex::escape(line).replace('…', ".*") + "\n",
    };
    let lines: String = shown.lines().map(line).collect();
    Regex::new(&format!("^{lines}$")).unwrap().is_match(printed)
}

/// `given` is the folder of the project whose files the page has the reader copy.
fn follow(page: &str, given: Option<&str>) {
    let clvet_folder = Path::new(env!("CARGO_BIN_EXE_clvet")).parent().unwrap().display();
    let path = format!("{clvet_folder}:{}", std::env::var("PATH").unwrap());
    let sandbox = Sandbox::new().env("PATH", path);
    if let Some(folder) = given {
        let copy = sandbox.program("cp").args(["-rT", &project(folder), "."]).status();
        assert!(copy.unwrap().success());
    }

    let mut commands_run = 0;
    for block in code_blocks(&fs::read_to_string(project(&format!("docs/guide/{page}"))).unwrap()) {
        if let Some(name) = saved_as(&block) {
            sandbox.write(name, &block.text);
        } else if block.language == "console" {
            commands_run += run_commands(&sandbox, &block);
        } else {
            assert_ne!(block.language, "yaml", "never saved, so never tried:\n{}", block.text);
        }
    }
    assert!(commands_run > 0, "{page} has no commands");
}

fn run_commands(sandbox: &Sandbox, block: &CodeBlock) -> usize {
    let commands = shown_commands(block);
    let mut status = 0;
    for (index, ShownCommand { line, output }) in commands.iter().enumerate() {
        let script = format!("exec 2>&1; (exit {status}); {line}");
        let ran = sandbox.program("sh").args(["-c", &script]).output().unwrap();
        let printed = String::from_utf8(ran.stdout).unwrap();
        assert!(shows(output, &printed), "$ {line}\n{printed}\nbut the guide shows:\n{output}");
        status = ran.status.code().unwrap();
        let status_is_shown = commands.get(index + 1).is_some_and(|next| next.line == "echo $?");
        assert!(status == 0 || status_is_shown, "`{line}` exits {status}, and the guide hides it");
    }
    commands.len()
}

#[test]
fn the_first_hour_goes_as_shown() {
    follow("first-hour.md", None);
}

#[test]
fn the_guide_for_an_icd_goes_as_shown() {
    follow("icd-maintainer.md", Some("fixtures/guide"));
}

#[test]
fn the_guide_for_a_package_goes_as_shown() {
    follow("package-maintainer.md", None);
}

#[test]
fn the_guide_for_a_log_goes_as_shown() {
    follow("only-a-log.md", Some("fixtures/logs/builds"));
}

#[test]
fn shown_output_leaves_out_only_what_it_marks() {
    let printed = "first\nsecond (0.4 s)\nthird\n";
    for shown in ["…", "first\nsecond (… s)\nthird", "…\nthird", "first\n  …\nsecond…\n…"]
    {
        assert!(shows(shown, printed), "{shown}");
    }
    for shown in ["", "first\nthird", "…\nsecond…", "third\n…\nfirst\n…", "first…third", "f.rst\n…"]
    {
        assert!(!shows(shown, printed), "{shown}");
    }
}
