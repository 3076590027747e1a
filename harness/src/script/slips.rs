//! What helps the author of a script: where a compiler's error is written, and what a pass does not show.

use super::syntax::{Block, Launch, Program, Script, Step};
use crate::base::lines;
use crate::record::{Outcome, OutcomeKind};

impl Script {
    /// Adds the file and line to a failed build, whose log names only a temporary file.
    pub fn locate_build_errors(&self, outcome: &mut Outcome) {
        let locate = |failure: &mut Outcome| {
            let name = failure.site.as_ref()?.step.strip_prefix("build ")?;
            let (_, program) = self.all_programs().into_iter().find(|(it, _)| *it == name)?;
            let (_, decisive) = lines::decisive(&failure.log)?;
            let place = program.place_of(lines::line_in_kernel(&decisive)?)?;
            failure.add_fact("in the source", place);
            Some(())
        };
        let mut further = std::mem::take(&mut outcome.further);
        let failures = [&mut *outcome].into_iter().chain(&mut further);
        failures.filter(|it| it.kind == OutcomeKind::BuildError).for_each(|it| _ = locate(it));
        outcome.further = further;
    }

    /// Why a pass of it may mean less than its author thinks.
    pub fn slips(&self) -> Vec<String> {
        let steps = all_steps(self.block());
        let is_unchecked = !steps.iter().any(|step| step.is_check()) && !self.launches().is_empty();
        let unchecked =
            "it launches a kernel and checks nothing, so any result passes; add a `check` step";
        Vec::from_iter(is_unchecked.then(|| unchecked.into()))
    }

    fn launches(&self) -> Vec<&Launch> {
        let launches = all_steps(self.block()).into_iter().filter_map(|step| match step {
            Step::Launch(launch) => Some(&**launch),
            _ => None,
        });
        launches.collect()
    }
}

fn all_steps(block: Block<'_>) -> Vec<&Step> {
    let with_inner =
        |step| [step].into_iter().chain(Step::block(step).into_iter().flat_map(all_steps));
    block.steps.iter().map(|step| &step.value).flat_map(with_inner).collect()
}

impl Program {
    /// `FILE:LINE` of a line of the text that the driver was given.
    fn place_of(&self, line: usize) -> Option<String> {
        let lines_of = |text: &str| text.matches('\n').count();
        let defines = lines_of(&self.build().source) - lines_of(self.source.as_ref()?);
        let mut line = line.checked_sub(defines).filter(|line| *line > 0)?;
        for (file, length) in &self.joined_files {
            if line <= *length {
                return Some(format!("{file}:{line}"));
            }
            line -= length;
        }
        Some(format!("line {line} of `source`"))
    }
}
