//! Shrinks a kernel of `clvet explore` by its tree.
//!
//! The host evaluates each candidate. That gives its right result, and turns down one that races or
//! is otherwise undefined, so no other driver is needed.

mod expressions;
mod launch;
mod statements;
mod tidy;
mod visit;

use super::draft::{filled_lines, Draft};
use super::search::{Pass, Search, Subject};
use crate::base::yaml;
use crate::explore::kernel::{self, Kernel};
use crate::explore::{evaluate, generate};
use crate::record::CaseId;

/// A longer line counts as several, or all would end up in one expression.
const LINE_WIDTH: usize = 120;

/// The cheapest and most rewarding come first.
pub const PASSES: [Pass<Generated>; 13] = [
    Pass::singly(tidy::begin_to_sweep),
    Pass::singly(launch::one_group),
    Pass::in_bulk(statements::drop_statements),
    Pass::in_bulk(launch::drop_options),
    Pass::singly(launch::smaller_group),
    Pass::singly(statements::open_blocks),
    Pass::singly(statements::inline_calls),
    Pass::in_bulk(statements::drop_declarations),
    Pass::singly(statements::work_in_the_output),
    Pass::singly(expressions::undo_digests),
    Pass::singly(expressions::keep_an_operand),
    Pass::singly(statements::propagate),
    Pass::singly(expressions::make_constant),
];

#[derive(Clone)]
pub struct Generated {
    kernel: Kernel,
    /// Whether each edit takes along what it leaves unused. That too may be part of the fault.
    is_swept: bool,
}

impl Generated {
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, is_swept: false }
    }

    /// The tree of a case, if its id names a kernel and it is still just as that was made.
    pub fn behind(id: &CaseId, case: &Draft) -> Option<Self> {
        let mut numbers = id.axis_values().map(|value| value.parse().ok());
        let generated = Self::new(generate(numbers.next()??, numbers.next()??).1);
        (Draft::of(&generated.draft()?.script()?).ok()? == *case).then_some(generated)
    }

    pub fn reduce(mut self, search: &Search) {
        // A round that saves no line is not worth another.
        search.repeat(&mut self, &PASSES, |generated| generated.size().1);
    }
}

impl Subject for Generated {
    type Size = (bool, usize, usize, String);

    fn size(&self) -> Self::Size {
        let Kernel { geometry, options, .. } = &self.kernel;
        let source = self.kernel.library_source().unwrap_or_default() + &self.kernel.main_source();
        let lines = filled_lines(&source).map(|line| line.len().div_ceil(LINE_WIDTH)).sum();
        let launch = geometry.group_size() * geometry.group_count()
            + geometry.local.len()
            + geometry.offset.iter().sum::<usize>();
        (!self.is_swept, lines, source.len() + launch + options.len(), source)
    }

    fn tidy(&mut self, _: &Self) {
        tidy::mend(&mut self.kernel);
        if self.is_swept {
            tidy::sweep(&mut self.kernel);
        }
        tidy::link(&mut self.kernel);
    }

    fn draft(&self) -> Option<Draft> {
        let expected = evaluate(&self.kernel).ok()?;
        let cases = yaml::parse(&kernel::case("reduced", 0, 0, &self.kernel, &expected)).ok()?;
        let yaml::Value::List(cases) = cases.value else { return None };
        cases.first().map(Draft::of_case)
    }
}
