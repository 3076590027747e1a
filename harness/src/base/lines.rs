//! Reads what a driver printed: its decisive line, its warnings, and the form that groups them.

use regex::Regex;
use std::sync::LazyLock;

/// A regex that is compiled on first use.
macro_rules! pattern {
    ($($text:literal),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(concat!($($text),+)).expect("a constant pattern")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;

const LONGEST_LINE: usize = 500;

/// How much a line says about a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Says nothing of a failure, though it may be a process's last word.
    Plain,
    /// Says only that something before it failed.
    Summary,
    Complaint,
    Error,
    /// Names a file that cannot be used, or is what a process prints as it gives up.
    Fatal,
}

/// The first line of the greatest weight; the last, where none speaks of a failure.
pub fn decisive(log: &str) -> Option<(Weight, String)> {
    let mut best: Option<(Weight, String)> = None;
    let mut lines = log.lines().map(tidy).peekable();
    while let Some(mut line) = lines.next() {
        let is_quoted_source = lines.peek().is_some_and(|next| is_caret(next));
        if is_quoted_source || is_noise(&line) {
            continue;
        }
        if announces(&line) {
            if let Some(next) = lines.next_if(|next| !is_noise(next) && !next.contains("error:")) {
                line = format!("{line} {next}");
            }
        }
        let weight = weigh(&line);
        if best.as_ref().is_none_or(|(most, _)| weight > *most || *most == Weight::Plain) {
            best = Some((weight, line));
        }
    }
    best
}

/// Whether a log gives any reason for a failure.
pub fn says_why(log: &str) -> bool {
    decisive(log).is_some_and(|(weight, _)| weight >= Weight::Complaint)
}

/// Rust's panics, Oclgrind and some linkers put the substance on the next line.
pub fn announces(line: &str) -> bool {
    line.ends_with(':') || line.starts_with("OCLGRIND FATAL ERROR") && line.ends_with(')')
}

fn weigh(line: &str) -> Weight {
    let summary = pattern!(
        r"(?i)linker command failed|failed to build the program|error executing llvm",
        r"|^final linking|^terminate called|uncaught target signal|^compilation failed",
        r"|^missing module\.$|^error: failed to compile source|^=*\s*\d+ failed|^FAILED |^=+ (failures|errors) =+$",
    );
    let fatal = pattern!(
        r"(?i)fatal error|assertion\b.*\bfailed|LLVM ERROR|panicked at|UNREACHABLE executed",
        r"|registered more than once|attempted to be registered|^Pass '.*' is not initialized|symbol lookup error|^what\(\):|stack smashing",
        r"|double free|^(free|malloc|realloc|munmap_chunk)\(\):|^corrupted ",
        r"|^\(clvet looked\)|cannot open shared object|doesn't exist|^\S*\bld(\.\w+)?: ",
    );
    let error = pattern!(r"(?i)error\s*[:|]|^error\b|exception:|data race|^invalid (read|write)");
    let complaint = pattern!(
        r"(?i)\b(fail(ed|s|ure)?|cannot|can't|could not|couldn't|unable|invalid|unresolved",
        r"|undefined|unsupported|not (found|enough|supported|permitted)|no such|denied|missing",
        r"|out of|too (many|short|large)|abort(ed|ing)?|corrupt(ed)?|unknown|mismatch|divergence|conflicting)\b",
    );
    match line {
        _ if summary.is_match(line) => Weight::Summary,
        _ if fatal.is_match(line) => Weight::Fatal,
        _ if error.is_match(line) => Weight::Error,
        // hwloc grumbles in containers where all is well.
        _ if line.starts_with("[hwloc") => Weight::Summary,
        _ if complaint.is_match(line) => Weight::Complaint,
        _ => Weight::Plain,
    }
}

fn is_caret(line: &str) -> bool {
    line.contains('^') && line.chars().all(|c| matches!(c, '^' | '~' | ' ' | '|'))
}

fn is_noise(line: &str) -> bool {
    let noise = pattern!(
        r"^\d+ (warning|error)s?( and \d+ errors?)? generated|(^|: )(note|remark): ",
        r"|POCL: in fn .* at line \d+:$|POCL_DEBUG flags|^In file included from",
    );
    !line.contains(char::is_alphabetic) || noise.is_match(line) || warning(line).is_some()
}

/// Without colours, PoCL's debug banner and runs of spaces, and of a bounded length.
pub fn tidy(line: &str) -> String {
    let line: String = line.chars().take(4 * LONGEST_LINE).collect();
    let dressing = pattern!(r"\x1b\[[0-9;]*m|\*\*\* \w+ \*\*\*\s*\|\s*\w+ \||^E {3,}");
    let line = dressing.replace_all(&line, "");
    line.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST_LINE).collect()
}

/// A file with a line and perhaps a column, as clang, PoCL and NVIDIA's compiler write it.
static POSITION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|\s)([^\s:]+)(?::\d+:\d+|:\d+|\(\d+\))(?: <Spelling=[^>]*>+)?:\s")
        .expect("a constant pattern")
});

/// Whether the compiler points into the kernel's own text, and not into a header of the stack.
pub fn points_into_kernel(line: &str) -> bool {
    POSITION.captures(line).is_some_and(|found| {
        let file = &found[1];
        let is_stack = file.ends_with(".h") || file == "<built-in>" || file == "<command line>";
        !is_stack && line.contains("error")
    })
}

/// How the name starts of the directory in which a worker puts a program's headers.
pub const INCLUDE_DIRECTORY: &str = "include-";

/// The number of the line of the kernel's own text that the compiler points at.
pub fn line_in_kernel(line: &str) -> Option<usize> {
    let found = POSITION.captures(line).filter(|_| points_into_kernel(line))?;
    let is_header = found[1].contains(INCLUDE_DIRECTORY);
    let numbers = &line[found.get(1)?.end() + 1..];
    numbers.split([':', ')']).next().filter(|_| !is_header)?.parse().ok()
}

/// The compiler's warnings without file and position, each once.
pub fn warnings(build_log: &str) -> Vec<String> {
    let all = build_log.lines().filter_map(|line| warning(&tidy(line)));
    // NVIDIA's compiler says this of every kernel.
    let all = all.filter(|text| !text.contains("is a kernel, so overriding noinline attribute"));
    all.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

fn warning(line: &str) -> Option<String> {
    let start = pattern!(r"(?i)^(?:\S+(?:, line \d+)?\s?: |<command line>\S* )?warning\s?: (.+)");
    let text = start.captures(line)?.get(1)?.as_str();
    let position = POSITION.find(text).filter(|position| position.start() == 0);
    let text = &text[position.map_or(0, |position| position.end())..];
    Some(pattern!(r" \[-W[^\]]*\]$").replace(text, "").into_owned())
}

/// The line without what differs between two sightings of one fault.
pub fn normalise(line: &str) -> String {
    let line = POSITION.replace_all(line, " ");
    let scratch = pattern!(r#"[^\s'"`(]*(/tmp/|/clvet-|/\.cache/|tempfile)[^\s'"`):]*"#);
    let line = scratch.replace_all(&line, "FILE");
    let line = pattern!(r#"(^|[\s'"`(])\.*(/+[^\s/'"`]+)*/+"#).replace_all(&line, "$1");
    let line = pattern!(r"\b(kernel|Kernel:) [\w']+ (failed|is|has)\b").replace_all(&line, "$1 $2");
    let line = pattern!(r"\b0x[0-9a-fA-F]+\b|\b[0-9a-f]{12,}\b|\b\d+(\.\d+)*(e[-+]?\d+)?\b")
        .replace_all(&line, "N");
    let line = pattern!(r" \[-W[^\]]*\]$").replace(&line, "");
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}
