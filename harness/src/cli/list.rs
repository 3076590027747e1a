//! `clvet list`

use crate::plan::Plan;
use crate::report;
use crate::run::CaseOptions;
use crate::suite;

#[derive(clap::Args)]
pub struct ListOptions {
    /// Count the cases that mirror each upstream test
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    cases: CaseOptions,
}

impl ListOptions {
    pub fn run(&self) -> Result<u8, String> {
        let (catalog, selection) = self.cases.select(None)?;
        // Checking every shipped case would be most of the time, and the project's tests do it.
        let cases = match self.cases.suite.is_empty() && self.cases.shard.is_none() {
            true => {
                catalog.cases.into_iter().filter(|case| selection.takes(case)).collect::<Vec<_>>()
            }
            false => {
                let plan = Plan::new(&catalog, selection, self.cases.shard)?;
                plan.cases.into_iter().map(|planned| planned.case).collect()
            }
        };
        let mut text = String::new();
        if self.coverage {
            let projects = suite::coverage(cases.iter())?;
            for (test, count) in projects.iter().flat_map(|project| &project.tests) {
                text += &format!("{count:5}  {test}\n");
            }
            for project in projects {
                let (mirrored, all) = (project.mirrored(), project.tests.len());
                text += &format!("{}: {mirrored} of {all} tests mirrored\n", project.project);
            }
        } else {
            text.extend(cases.iter().map(|case| format!("{}\n", case.id)));
        }
        report::to_stdout(&text);
        Ok(0)
    }
}
