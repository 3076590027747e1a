//! `clvet explain`

use super::arguments::{parse_setting, StackArgs};
use super::reports::{output_directory, print, RuleArgs};
use crate::base::{yaml, Error, Exit, Result};
use crate::process::Stop;
use crate::record::{CaseId, Record, Run};
use crate::report::{self, some_of, Setting};
use crate::run::{ExaminedStack, RunInputs, RunOptions};
use indexmap::IndexSet;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ExplainOptions {
    /// A case's id, or a substring that only one id has
    case: String,
    /// A run's output directory, for its devices and results [default: this machine's devices]
    #[arg(value_parser = output_directory)]
    dir: Option<PathBuf>,
    /// A suite file or a directory of them [default: the run's, else the shipped suites]
    #[arg(long, value_name = "PATH")]
    suite: Vec<PathBuf>,
    /// Set a suite's parameter
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    stack: StackArgs,
}

impl ExplainOptions {
    pub fn run(self) -> Result<Exit> {
        let mut options = RunOptions { common: self.rules.options(), ..RunOptions::default() };
        (options.cases.suite, options.cases.set) = (self.suite, self.set);
        options.common.stack = self.stack.into();
        let mut notes = String::new();
        let mut record = match &self.dir {
            Some(dir) => Record::load(dir)?,
            None => Record::new(vec![this_machine(&options)?]),
        };
        let given = options.clone();
        options.adopt(&record.runs);
        // A run's own files may have stayed on its machine.
        let mut drop_lost = |paths: &mut Vec<PathBuf>, given: &[PathBuf]| {
            let is_here = |path: &PathBuf| given.contains(path) || path.exists();
            for lost in paths.iter().filter(|path| !is_here(path)) {
                notes += &format!("note: the run had {}, which is not here\n", lost.display());
            }
            let had = paths.len();
            paths.retain(is_here);
            paths.len() == had
        };
        drop_lost(&mut options.common.rules, &given.common.rules);
        let has_suites = drop_lost(&mut options.cases.suite, &given.cases.suite);
        let cases = if has_suites { options.cases.catalog()?.cases } else { Vec::new() };
        let rules = options.common.load_rules()?;

        let ids = record.results.iter().map(|result| &result.case).collect();
        let holder = |id: &str| {
            cases.iter().find(|case| case.id == id || case.collects_tests() && case.id.holds(id))
        };
        let id = match find(&self.case, ids) {
            Ok(id) => id,
            Err(_) if holder(&self.case).is_some() => self.case.as_str().into(),
            Err(error) if record.results.iter().any(|it| it.case.contains(&self.case)) => {
                return Err(error)
            }
            Err(_) => find(&self.case, cases.iter().map(|case| &case.id).collect())?,
        };
        for result in record.results.iter_mut().filter(|result| result.case == id) {
            let run = &record.runs[result.run];
            rules.for_result(run, result).apply(result, run.allow_xpass);
        }
        let settings = settings(&record, &id);
        print(
            &(report::printable(&notes).into_owned()
                + &report::explain_case(&id, holder(&id), &settings, &rules)),
        )
    }
}

fn this_machine(options: &RunOptions) -> Result<Run> {
    let (inputs, stop) = (RunInputs::load(&options.common)?, Stop::on_signals()?);
    let examined = ExaminedStack::examine(inputs, &options.common, stop, None, false)?;
    let mut run = Run { machine: examined.inputs.machine.clone(), ..Run::default() };
    examined.describe(&mut run);
    Ok(run)
}

fn find(wanted: &str, ids: IndexSet<&CaseId>) -> Result<CaseId> {
    let exact = ids.iter().find(|id| ***id == wanted);
    let found = exact
        .map_or_else(|| Vec::from_iter(ids.iter().filter(|id| id.contains(wanted))), |id| vec![id]);
    match found[..] {
        [id] => Ok((*id).clone()),
        [] => Err(Error::Usage(yaml::unknown("case", wanted, &ids))),
        _ => Err(Error::Usage(format!(
            "`{wanted}` matches {} cases; name one:\n  {}",
            found.len(),
            some_of(found, 10).join("\n  ")
        ))),
    }
}

/// Where the case ran; or else each device, and the bare machine where there is none.
fn settings<'r>(record: &'r Record, id: &CaseId) -> Vec<Setting<'r>> {
    let setting = |run: &'r Run, label: &'r str, result| {
        let device = run.device(label);
        let name =
            if record.merged { format!("{label} of {}", run.machine.label) } else { label.into() };
        Setting {
            name,
            machine: &run.machine,
            icd: device.map_or(label, |it| &it.icd),
            device,
            result,
        }
    };
    let results = record.results.iter().filter(|result| result.case == *id);
    let mut settings =
        Vec::from_iter(results.map(|it| setting(&record.runs[it.run], &it.device, Some(it))));
    if settings.is_empty() {
        for run in &record.runs {
            settings.extend(run.devices.iter().map(|device| setting(run, &device.label, None)));
        }
    }
    if settings.is_empty() {
        settings.push(setting(&record.runs[0], "a machine with no device", None));
    }
    settings
}
