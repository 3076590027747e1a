//! A script's programs without its steps: what a compile-only run builds.

use super::estimate::{plain_value, Known, Lets};
use super::layout::Layouts;
use super::names::error_codes;
use super::needs;
use super::op::{Id, Op, Stop};
use super::stored::without_lines;
use super::syntax::{Block, Formula, Program, Script, Step, Word};
use super::{fault, MAIN};
use crate::base::yaml::OneOrMany;
use crate::record::{DeviceInfo, Outcome, StepSite};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};

/// One program, after those that it is linked or loaded from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit(Vec<NamedProgram>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct NamedProgram {
    name: String,
    program: Program,
}

impl Unit {
    pub fn of_source(source: String, options: &str) -> Self {
        let options = OneOrMany(vec![Word { line: 0, value: options.into() }]);
        let program = Program { source: Some(source), options, ..Program::default() };
        Self(vec![NamedProgram { name: MAIN.into(), program }])
    }

    /// Equal for units that ask the same of a compiler, wherever they are written.
    pub fn identity(&self) -> String {
        without_lines(serde_json::to_value(self).expect("it is plain data")).to_string()
    }

    pub fn reads_build_log(&self) -> bool {
        self.0.iter().any(|it| it.program.is_check())
    }

    /// Hands `perform` each program's operation, and the codes that it has to fail with.
    pub fn build(&self, context: &Id, perform: impl Fn(Op, &[i32]) -> Result<(), Stop>) -> Outcome {
        let mut made: HashMap<&str, Id> = HashMap::new();
        let done =
            self.0.iter().zip(1..).try_for_each(|(NamedProgram { name, program }, place)| {
                let id = Id { number: context.number + place, name: name.as_str().into() };
                let missing = |name: &str| fault(format!("the program `{name}` has not been made"));
                let earlier = |name: &str| made.get(name).cloned().ok_or_else(|| missing(name));
                let ((recipe, options), log) = (program.recipe(earlier)?, program.log_rule()?);
                let op =
                    Op::Program { id: id.clone(), context: context.clone(), recipe, options, log };
                perform(op, &error_codes(&program.error)?)?;
                made.insert(name, id);
                Ok(())
            });
        done.map_or_else(|stop: Stop| stop.into_outcome(&|site| site), |()| Outcome::pass())
    }
}

/// A unit, and its place in a script.
pub struct PlacedUnit {
    pub unit: Unit,
    pub site: StepSite,
    /// The indexes of the earlier ones that it is made from.
    pub inputs: BTreeSet<usize>,
}

#[derive(Default)]
pub struct Units {
    pub placed: Vec<PlacedUnit>,
    /// Why other programs are not among them.
    pub left_out: IndexSet<String>,
}

impl Script {
    pub fn has_programs(&self) -> bool {
        has_programs(self.block())
    }

    /// Each program that a run on this device would build, once. With `source_only`, those that
    /// take more than a compiler that reads one source file are left out.
    pub fn units(&self, device: &DeviceInfo, source_only: bool) -> Units {
        let layouts = Layouts::of(self).expect("the script has been prepared");
        let mut gatherer =
            Gatherer { script: self, device, layouts, source_only, units: Units::default() };
        gatherer.block(self.block(), Scope::default());
        gatherer.units
    }
}

fn has_programs(block: Block) -> bool {
    !block.programs.is_empty() || block.steps.iter().filter_map(|it| it.block()).any(has_programs)
}

/// What is in force in a block.
#[derive(Clone, Default)]
struct Scope<'s> {
    lets: Lets<'s>,
    /// The index of each program's unit; none where it was left out.
    programs: HashMap<&'s str, Option<usize>>,
    site: StepSite,
}

impl<'s> Scope<'s> {
    /// Adds what a walk would add to the site of a failure in a block.
    fn enter(&mut self, values: Vec<(&str, &str)>, label: Option<&'s str>) {
        let pairs = values.iter().map(|(name, value)| format!("{name}={value}"));
        let parts = [self.site.round.clone()].into_iter().chain(pairs).chain(label.map(Into::into));
        self.site.round = Vec::from_iter(parts.filter(|part| !part.is_empty())).join(", ");
        self.site.values.extend(values.into_iter().map(|(name, it)| (name.into(), it.into())));
        self.site.label = label.map(String::from).or(self.site.label.take());
    }
}

struct Gatherer<'s> {
    script: &'s Script,
    device: &'s DeviceInfo,
    layouts: Layouts,
    source_only: bool,
    units: Units,
}

impl<'s> Gatherer<'s> {
    fn block(&mut self, block: Block<'s>, mut scope: Scope<'s>) {
        scope.lets.extend(block.lets.iter().map(|(name, formula)| (&**name, formula)));
        for (name, program) in block.programs {
            let site = StepSite {
                line: program.line,
                step: format!("build {name}"),
                ..scope.site.clone()
            };
            let index = self.add(name, program, &scope, site);
            scope.programs.insert(name, index);
        }
        for step in block.steps {
            let Some(inner) = step.block().filter(|inner| has_programs(*inner)) else { continue };
            let mut scope = scope.clone();
            let (condition, requires) = match &**step {
                Step::For(it) => {
                    let words = it.variables.iter().zip(it.rounds.iter().flat_map(|it| it.iter()));
                    scope.enter(words.map(|(name, word)| (&***name, &***word)).collect(), None);
                    (None, Some(&it.requires))
                }
                Step::When(it) => {
                    scope.enter(Vec::new(), it.label.as_deref());
                    (Some(&it.when), Some(&it.requires))
                }
                Step::Each(it) => {
                    scope.lets.retain(|name, _| it.each.iter().all(|own| **own != *name));
                    scope.lets.extend(inner.lets.iter().map(|(name, it)| (&**name, it)));
                    (it.condition.as_ref(), None)
                }
                _ => (None, None),
            };
            if condition.is_some_and(|condition| !self.may_hold(condition, &scope.lets)) {
                continue;
            }
            match requires.and_then(|it| needs::unmet(it, inner, &self.layouts, self.device)) {
                Some(reason) => drop(self.units.left_out.insert(reason)),
                None => self.block(inner, scope),
            }
        }
    }

    /// A condition that only a run can decide counts as true, unless it may be what keeps a
    /// program from a device that cannot build it.
    fn may_hold(&mut self, condition: &Formula, lets: &Lets) -> bool {
        let claims = needs::claims_in(condition, lets);
        let mut known = Known::from_iter(claims.iter().map(|claim| {
            let name = format!("device.{claim}");
            let value = needs::device_value(&name, self.device);
            (name, value)
        }));
        let value = plain_value(condition, lets, &mut known).and_then(|it| it.to_bool().ok());
        let reason = match (needs::untold(&claims, self.device), value) {
            (Some(reason), _) => reason,
            (None, Some(holds)) => return holds,
            (None, None) if claims.is_empty() => return true,
            (None, None) => format!("needs {}, which only a run can tell", condition.text()),
        };
        self.units.left_out.insert(reason);
        false
    }

    /// Returns the index of its unit, unless it is left out.
    fn add(
        &mut self,
        name: &str,
        program: &Program,
        scope: &Scope,
        site: StepSite,
    ) -> Option<usize> {
        let is_one_build = program.source.is_some()
            && !program.compile_only
            && program.first_options.is_none()
            && program.error.is_empty();
        if self.source_only && !is_one_build {
            let reason = "needs a driver's calls, and the target's compiler only builds source";
            self.units.left_out.insert(reason.into());
            return None;
        }
        let (placed, mut inputs) = (&mut self.units.placed, BTreeSet::new());
        for input in program.link.iter().chain(&program.binary_of) {
            let index = (*scope.programs.get(input.as_str())?)?;
            inputs.extend(placed[index].inputs.iter().copied().chain([index]));
        }
        let earlier = inputs.iter().filter_map(|&index| placed[index].unit.0.last().cloned());
        let own = NamedProgram { name: name.into(), program: program.clone() };
        let unit = Unit(earlier.chain([own]).collect());
        placed.push(PlacedUnit { unit, site: self.script.in_part(site), inputs });
        Some(placed.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::yaml;

    fn prepared(text: &str) -> Script {
        let mut script: Script = yaml::from_str(text).unwrap();
        script.prepare(&|_| unreachable!()).unwrap();
        script
    }

    fn units(script: &Script, source_only: bool) -> Units {
        let limits = [("fp64".into(), 0), ("address_bits".into(), 64)].into();
        let device = DeviceInfo { limits, tells: Some(Vec::new()), ..DeviceInfo::default() };
        script.units(&device, source_only)
    }

    #[test]
    fn conditions_choose_the_programs_as_far_as_they_can_be_decided() {
        for (condition, count, left_out) in [
            ("wide", 1, ""),
            ("device.address_bits == 32", 0, ""),
            ("sizeof(int) == 8", 0, ""),
            ("n > 1", 1, ""),
            ("n > 1 and device.fp64", 0, "only a run can tell"),
            ("device.images", 0, "device.images, which the target does not tell"),
            ("device.cl_khr_fp16", 0, "does not tell"),
        ] {
            let script = prepared(&format!(
                "let: {{wide: device.address_bits == 64}}
steps: [{{each: n, in: [1, 2], steps: [{{when: {condition}, program: {{source: x, log: clean}}}}]}}]"
            ));
            let found = units(&script, false);
            let reasons = Vec::from_iter(found.left_out).concat();
            assert_eq!((found.placed.len(), reasons.is_empty()), (count, left_out.is_empty()));
            assert!(reasons.contains(left_out), "{condition}: {reasons}");
        }
    }

    #[test]
    fn a_unit_holds_what_it_is_made_from_and_nothing_of_its_place() {
        let text = "programs:
  a: {source: x, compile-only: true, options: -w}
  other: {source: y, log: clean}
  linked: {link: [a]}
  main: {binary-of: linked}";
        let [here, lower] =
            ["", "\n\n"].map(|gap| units(&prepared(&format!("{gap}{text}")), false));
        assert_eq!(here.placed[3].inputs, [0, 2].into());
        assert_eq!((here.placed[3].site.line, lower.placed[3].site.line), (5, 7));
        assert_eq!(here.placed[3].unit.identity(), lower.placed[3].unit.identity());
        let changed = units(&prepared(&text.replace("-w", "-g")), false);
        assert_ne!(here.placed[3].unit.identity(), changed.placed[3].unit.identity());
        assert_eq!(units(&prepared(text), true).placed.len(), 1);
    }
}
