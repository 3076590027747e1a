//! Builds a unit and launches nothing: through a driver, or with a compiler that is a program.

use super::executor::Executor;
use super::objects::Object;
use super::program::with_includes;
use super::Events;
use crate::base::input::plain;
use crate::device::ffi;
use crate::process::killed_by;
use crate::record::{Outcome, OutcomeKind, Reason, Stage};
use crate::script::op::{Backend, Id, Op, Recipe, Site, Stop};
use crate::script::{fault, Event, Unit};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::sync::Arc;

const SOURCE_FILE: &str = "source.cl";

fn context_id() -> Id {
    Id { number: 0, name: "main".into() }
}

/// `scratch` is an empty directory.
pub fn through_driver(
    unit: &Unit,
    context: Arc<ffi::Context>,
    scratch: &Path,
    events: Events,
) -> Outcome {
    let (executor, id) = (Executor::new(context.clone(), scratch, events), context_id());
    executor.objects.insert(&id, Object::Context(context));
    let site = Site { line: 0, round: "" };
    let outcome = unit.build(&id, |op, errors| executor.perform(site, &[op], errors));
    executor.tear_down(outcome)
}

/// In `command`, `{source}` stands for the file and `{options}` for the build options.
pub fn with_command(unit: &Unit, command: &[String], scratch: &Path, events: Events) -> Outcome {
    unit.build(&context_id(), |op, _| {
        let (Op::Program { id, recipe, options, log: rule, .. }, [program, arguments @ ..]) =
            (op, command)
        else {
            return Err(fault("the target has no command that builds a program"));
        };
        let Recipe::Source { text, .. } = &recipe else {
            return Err(fault("the target's compiler only builds source"));
        };
        events(Event::Stage(Stage::Build, id.name.to_string()));
        let options = with_includes(scratch, &id, &recipe, &options)?;
        let failed = |what: String, error, reason| {
            Stop::from(
                Outcome::fail(Stage::Build, format!("{what}: {}", plain(&error))).because(reason),
            )
        };
        std::fs::write(scratch.join(SOURCE_FILE), text)
            .map_err(|error| failed("cannot write the source".into(), error, Reason::OwnFault))?;
        let filled =
            |word: &String| word.replace("{source}", SOURCE_FILE).replace("{options}", &options);
        let compiler = duct::cmd(program, arguments.iter().map(filled)).dir(scratch).unchecked();
        let output = (compiler.stderr_to_stdout().stdout_capture().run())
            .map_err(|error| failed(format!("cannot start {program}"), error, Reason::OwnFault))?;

        let (log, ok) =
            (String::from_utf8_lossy(&output.stdout).into_owned(), output.status.success());
        events(Event::Built {
            program: id.name.to_string(),
            options,
            digest: None,
            log: log.clone(),
            ok,
        });
        let failure = match (output.status.signal(), output.status.code().unwrap_or(-1)) {
            (Some(signal), _) => killed_by(signal, Stage::Build, &id.name),
            (None, 0) => return rule.judge_success(log),
            (None, _) if rule.expects_refusal(&log) => return Ok(()),
            (None, code) => {
                let message = format!("{program} exited with status {code}");
                Outcome::new(OutcomeKind::BuildError, Some(Stage::Build), message)
            }
        };
        Err(Outcome { log, ..failure }.into())
    })
}
