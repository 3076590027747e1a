//! Progress on stdout: a bar and colour on a terminal, plain lines in a log.

use super::summary;
use crate::record::{CaseResult, Record, Run, Verdict};
use crate::report::text::{count, inert_line};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Heading,
    Good,
    Warning,
    Bad,
}

pub type Line = (Tone, String);

pub struct Console {
    terminal: bool,
    colour: bool,
    bar: ProgressBar,
}

impl Default for Console {
    fn default() -> Self {
        Self::new()
    }
}

impl Console {
    pub fn new() -> Self {
        let terminal =
            io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|t| t != "dumb");
        let colour = terminal && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Self { terminal, colour, bar: ProgressBar::hidden() }
    }

    /// Announces `total` results of ordinary cases; health checks are not counted.
    pub fn start(&self, run: &Run, total: usize) {
        if total == 0 {
            return;
        }
        let shard = run.shard.map(|shard| format!(", shard {}/{}", shard.index, shard.count));
        let (cases, devices) = (count(total, "case"), count(run.devices.len(), "device"));
        let doing = if run.compile_only { "compiling" } else { "running" };
        let line = format!("{doing} {cases} in all on {devices}{}", shard.unwrap_or_default());
        self.print(&[(Tone::Heading, line)]);
        if self.terminal {
            let style = ProgressStyle::with_template("[{bar:40}] {pos}/{len} {elapsed} {wide_msg}");
            self.bar.set_style(style.unwrap_or(ProgressStyle::default_bar()).progress_chars("=> "));
            self.bar.set_length(total as u64);
            self.bar.reset();
            self.bar.set_draw_target(ProgressDrawTarget::stdout());
        }
    }

    /// A short line with no text of the driver's: the details wait for [`Self::finish`].
    pub fn result(&self, result: &CaseResult) {
        let CaseResult { verdict, device, case, seconds, .. } = result;
        let routine = matches!(verdict, Verdict::Pass | Verdict::Skip | Verdict::Xfail);
        if *verdict != Verdict::Blocked && !(routine && self.terminal) {
            let (tone, word) = match result.unexpected {
                true => (Tone::Bad, verdict.name().to_uppercase()),
                false => (if routine { Tone::Plain } else { Tone::Warning }, result.word().into()),
            };
            let attempts = match result.earlier_attempts.len() {
                0 => String::new(),
                earlier => format!(", attempt {}", earlier + 1),
            };
            self.print(&[(tone, format!("{word:11} {device} {case} ({seconds:.2} s{attempts})"))]);
        }
        if self.terminal && !result.is_health_check() {
            self.bar.set_message(inert_line(&format!("{device} {case}")));
            self.bar.inc(1);
        }
    }

    pub fn note(&self, note: &str) {
        let labels = std::iter::once("note:").chain(std::iter::repeat("     "));
        let lines = labels.zip(note.lines()).map(|(label, line)| format!("{label} {line}"));
        self.print(&Vec::from_iter(lines.map(|line| (Tone::Plain, line))));
    }

    pub fn finish(&self, record: &Record, out: &Path) {
        self.bar.finish_and_clear();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
        self.print(&summary::lines(record, out));
    }

    pub fn print(&self, lines: &[Line]) {
        let mut text = String::new();
        for (tone, line) in lines {
            let style = match tone {
                Tone::Heading if self.colour => Style::new().bold(),
                Tone::Good if self.colour => AnsiColor::Green.on_default().bold(),
                Tone::Warning if self.colour => AnsiColor::Yellow.on_default(),
                Tone::Bad if self.colour => AnsiColor::Red.on_default().bold(),
                _ => Style::new(),
            };
            text += &format!("{style}{}{style:#}\n", inert_line(line));
        }
        self.bar.suspend(|| to_stdout(&text));
    }
}

/// A reader that has gone, as after `| head`, must not cost the run its reports.
pub fn to_stdout(text: &str) {
    let mut stdout = io::stdout().lock();
    drop(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()));
}
