//! What helps the author of a script: where a compiler's error is written, and what a pass does not show.

use super::signature::Declarations;
use super::syntax::{Argument, Block, Launch, Program, Script, Step};
use crate::base::lines;
use crate::base::yaml::ShortOr;
use crate::record::{Outcome, OutcomeKind};
use crate::reference::{ElementType, Scalar};
use indexmap::IndexSet;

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
        let mistyped =
            self.launches().into_iter().flat_map(|launch| self.mistyped_arguments(launch));
        let slips: IndexSet<_> = mistyped.chain(is_unchecked.then(|| unchecked.into())).collect();
        Vec::from_iter(slips)
    }

    /// A driver takes a float for an int of its size, and the kernel gets its bits.
    fn mistyped_arguments(&self, launch: &Launch) -> Vec<String> {
        let values = launch.args.iter().enumerate().filter_map(|(index, argument)| {
            let ShortOr::Full(Argument { element: Some(name), value: Some(_), .. }) =
                &argument.value
            else {
                return None;
            };
            Some((index, name.parse::<ElementType>().ok()?.scalar))
        });
        // A kernel may take the bits of a half as an integer.
        let values = Vec::from_iter(values.filter(|(_, scalar)| *scalar != Scalar::Half));
        // With several programs, one name may stand for several kernels.
        let ([(_, program)], false) = (&self.all_programs()[..], values.is_empty()) else {
            return Vec::new();
        };
        let (build, kernel) = (program.build(), launch.launch.as_str());
        let declarations = Declarations::of([build.source.as_str()].into_iter(), &build.options);
        let parameters = declarations.kernel(kernel, launch.args.len()).unwrap_or_default();
        let slip = |(index, given): (usize, Scalar)| {
            let wanted =
                parameters.get(index)?.scalar.filter(|it| it.is_float() != given.is_float())?;
            Some(format!(
                "argument {} of `{kernel}` is given as {given}, but the kernel takes {wanted} and so gets other values; change its `type`",
                index + 1
            ))
        };
        values.into_iter().filter_map(slip).collect()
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
