//! The commands that read output directories. None needs a driver.

use crate::base::input::plain;
use crate::base::{Error, Exit, Result};
use crate::diagnose::Signatures;
use crate::record::{Record, RESULTS_FILE};
use crate::report::{self, Console, Diff, Markup};
use crate::run::{CommonOptions, RunOptions};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

#[derive(Debug, clap::Subcommand)]
pub enum ReportCommand {
    /// Print the summary of a stored run again, and exit as that run did
    ///
    /// With --rules, --no-default-rules or --allow-xpass, the run is judged anew, by the shipped rules of this
    /// clvet and those that are given. The directory is left as it is.
    Report {
        /// The run's output directory
        #[arg(value_parser = output_directory)]
        dir: PathBuf,
        #[command(flatten)]
        rules: RuleArgs,
        /// Let a case pass that a rule expects to fail
        #[arg(long)]
        allow_xpass: bool,
        /// Write the reports and logs again, to another directory
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Join shards, machines and architectures into one report
    ///
    /// A missing, doubled or incomplete shard makes the result red.
    Merge {
        /// The output directories of runs, or of earlier merges
        #[arg(required = true, value_name = "DIR", value_parser = output_directory)]
        dirs: Vec<PathBuf>,
        /// Where to write the joined reports and logs
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Show what changed between two runs; exit 1 on a regression
    Diff {
        /// The earlier run's output directory
        #[arg(value_parser = output_directory)]
        old: PathBuf,
        /// The later run's output directory
        #[arg(value_parser = output_directory)]
        new: PathBuf,
        /// Also exit 1 for a case that vanished, began to skip, or failed in a worse way
        #[arg(long)]
        strict: bool,
    },
    /// Print the narrowest rules that make a run green, and list rules that can go
    Baseline {
        /// The run's output directory
        #[arg(value_parser = output_directory)]
        dir: PathBuf,
    },
    /// Print a draft of a bug report for each cause of a run; nothing is sent
    Bugreport {
        /// The run's output directory
        #[arg(value_parser = output_directory)]
        dir: PathBuf,
        /// The tracker to write for
        #[arg(long, value_enum, default_value_t)]
        format: Markup,
        /// Only this cause, as the run's summary numbers them
        #[arg(long, value_name = "N")]
        cause: Option<usize>,
        /// Use what `run --capture` recorded, which holds the programs' data
        #[arg(long)]
        with_recordings: bool,
    },
}

#[derive(Debug, clap::Args)]
pub struct RuleArgs {
    /// Add to the shipped rules, in place of the run's own: a file or a directory
    #[arg(long, value_name = "PATH")]
    rules: Vec<PathBuf>,
    /// Drop the shipped rules
    #[arg(long)]
    no_default_rules: bool,
}

impl RuleArgs {
    pub(super) fn options(self) -> CommonOptions {
        CommonOptions {
            rules: self.rules,
            no_default_rules: self.no_default_rules,
            ..CommonOptions::default()
        }
    }
}

impl ReportCommand {
    /// The exit status, or what was wrong with the input.
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Report { dir, rules, allow_xpass, out } => {
                let mut record = Record::load(&dir)?;
                let mut options = rules.options();
                let is_anew = allow_xpass || options.no_default_rules || !options.rules.is_empty();
                if is_anew {
                    let mut earlier = RunOptions::default();
                    earlier.adopt(&record.runs);
                    options.no_default_rules |= earlier.common.no_default_rules;
                    if options.rules.is_empty() {
                        options.rules = earlier.common.rules;
                    }
                    report::rejudge(
                        &mut record,
                        &options.load_rules()?,
                        &Signatures::load(&[])?,
                        allow_xpass,
                    );
                }
                if let Some(out) = &out {
                    record = report::copy(record, &dir, out)?;
                } else if is_anew {
                    record.runs[0].notes.push("judged anew; the files in the directory keep the run's own verdicts, and --out writes new ones".into());
                }
                Console::new().finish(&record, out.as_ref().unwrap_or(&dir));
                Ok(record.exit_code())
            }
            Self::Merge { dirs, out } => {
                let (record, out) = report::merge(&dirs, &out)?;
                report::write_all(&record, &out)?;
                Console::new().finish(&record, out.path());
                Ok(record.exit_code())
            }
            Self::Diff { old, new, strict } => {
                let diff = Diff::between(&Record::load(old)?, &Record::load(new)?).strict(strict);
                Console::new().print(&diff.lines());
                Ok(diff.exit_code())
            }
            Self::Baseline { dir } => print(&report::baseline(&Record::load(dir)?)?),
            Self::Bugreport { dir, format, cause, with_recordings } => {
                let (record, here) = (Record::load(&dir)?, private_names());
                let program = |result: &_| crate::repro::one_file(&record, &dir, result);
                print(&report::bugreport(
                    &record,
                    &dir,
                    format,
                    cause,
                    with_recordings,
                    &here,
                    &program,
                )?)
            }
        }
    }
}

/// This machine's host name and home, which text for a public tracker must not show.
pub(super) fn private_names() -> [String; 2] {
    let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
    [host, std::env::var("HOME").unwrap_or_default()]
}

/// Takes a directory's results.json for the directory.
pub(super) fn output_directory(argument: &str) -> Result<PathBuf, std::convert::Infallible> {
    let path = PathBuf::from(argument);
    Ok(if path.ends_with(RESULTS_FILE) { path.with_file_name(".") } else { path })
}

/// This text is the command's product, so failing to write it is an error.
pub(super) fn print(text: &str) -> Result<Exit> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Output(format!("cannot write to stdout: {}", plain(&error))))
        }
        _ => Ok(Exit::Green),
    }
}
