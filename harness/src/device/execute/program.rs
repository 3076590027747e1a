//! Makes programs, and holds their logs against what is expected.

use super::executor::{Done, Executor, Trouble};
use super::Event;
use crate::base::lines::INCLUDE_DIRECTORY;
use crate::device::ffi;
use crate::record::{Outcome, Reason, Stage};
use crate::script::op::{Id, LogRule, Recipe, Stop};
use std::path::Path;
use std::{fs, io};

/// The codes by which a compiler or linker says that it has read a program and refuses it.
const REFUSALS: [&str; 3] =
    ["CL_BUILD_PROGRAM_FAILURE", "CL_COMPILE_PROGRAM_FAILURE", "CL_LINK_PROGRAM_FAILURE"];

/// A program, or why there is none; and the log.
type Attempt = (Result<ffi::Program, ffi::Error>, String);

impl Executor<'_> {
    pub(super) fn program(
        &self,
        id: &Id,
        context: &ffi::Context,
        recipe: &Recipe,
        options: &str,
        rule: &LogRule,
    ) -> Done {
        let digest = recipe.digest(options);
        let options = with_includes(self.scratch, id, recipe, options)?;
        let (made, log) = self.attempt(context, recipe, &options)?;
        (self.events)(Event::Built {
            program: id.name.to_string(),
            options,
            digest,
            log: log.clone(),
            ok: made.is_ok(),
        });
        match made {
            Err(error) if REFUSALS.contains(&error.name()) && rule.expects_refusal(&log) => Ok(()),
            Err(error) => Err(Trouble::Build(error, log)),
            Ok(program) => {
                self.objects.insert(id, program);
                Ok(rule.judge_success(log)?)
            }
        }
    }

    fn attempt(&self, context: &ffi::Context, recipe: &Recipe, options: &str) -> Done<Attempt> {
        let program = match recipe {
            Recipe::Source { text, .. } => ffi::Program::from_source(context, text)?,
            Recipe::Il(module) => ffi::Program::from_il(context, module)?,
            Recipe::BinaryOf(original) => {
                ffi::Program::from_binary(context, &self.objects.program(original)?.binary()?)?
            }
            Recipe::Link(parts) => {
                let parts =
                    parts.iter().map(|id| self.objects.program(id)).collect::<Done<Vec<_>>>()?;
                let parts: Vec<_> = parts.iter().map(AsRef::as_ref).collect();
                return Ok(match ffi::Program::link(context, options, &parts) {
                    Ok(program) => with_log(program, Ok(())),
                    Err((error, log)) => (Err(error), log),
                });
            }
        };
        let result = match recipe {
            Recipe::Source { first_options: Some(first), .. } => {
                program.build(first).and_then(|()| program.build(options))
            }
            Recipe::Source { headers: Some(headers), .. } => {
                let headers = headers
                    .iter()
                    .map(|&(name, text)| Ok((name, ffi::Program::from_source(context, text)?)));
                program.compile(options, &headers.collect::<Done<Vec<_>>>()?)
            }
            _ => program.build(options),
        };
        Ok(with_log(program, result))
    }
}

/// The options, with one that finds the recipe's include files, which are written below `scratch`.
pub(super) fn with_includes(
    scratch: &Path,
    id: &Id,
    recipe: &Recipe,
    options: &str,
) -> Result<String, Stop> {
    match recipe {
        Recipe::Source { includes, .. } if !includes.is_empty() => {
            let unwritten = |error| {
                Outcome::fail(Stage::Build, format!("cannot write an include file: {error}"))
                    .because(Reason::OwnFault)
            };
            let option = write_includes(scratch, id, includes).map_err(unwritten)?;
            Ok(format!("{options} {option}").trim_start().to_owned())
        }
        _ => Ok(options.to_owned()),
    }
}

/// Returns the option that finds the files.
fn write_includes(scratch: &Path, id: &Id, files: &[(&str, &str)]) -> io::Result<String> {
    let directory = scratch.join(format!("{INCLUDE_DIRECTORY}{}", id.number));
    for (name, text) in files {
        let path = directory.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&directory))?;
        fs::write(path, text)?;
    }
    // Not every driver takes quotes, so they are used only where nothing else would do.
    let directory = directory.display().to_string();
    let quote = if directory.contains(char::is_whitespace) { "\"" } else { "" };
    Ok(format!("-I {quote}{directory}{quote}"))
}

fn with_log(program: ffi::Program, result: Result<(), ffi::Error>) -> Attempt {
    let log = program.log();
    (result.map(|()| program), log)
}
