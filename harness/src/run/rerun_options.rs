//! The options that a run stores for a later one, and how that one takes them up.

use super::RunOptions;
use crate::base::deadline;
use crate::record::Run;
use std::path::PathBuf;

impl RunOptions {
    /// Adds those of an earlier run. What the user gives now wins.
    pub fn adopt(&mut self, earlier: &[Run]) {
        let given = self.clone();
        for run in earlier {
            let mut words = run.rerun_options.iter().map(String::as_str);
            while let Some(word) = words.next() {
                let (cases, common) = (&mut self.cases, &mut self.common);
                let mut path = |given: &[PathBuf], paths: &mut Vec<PathBuf>| {
                    let path = words.next().map(PathBuf::from);
                    paths.extend(path.filter(|path| given.is_empty() && !paths.contains(path)));
                };
                match word {
                    "--suite" => path(&given.cases.suite, &mut cases.suite),
                    "--rules" => path(&given.common.rules, &mut common.rules),
                    "--drivers" => path(&given.common.stack.drivers, &mut common.stack.drivers),
                    "--set" => {
                        let setting = words.next().and_then(|text| text.split_once('='));
                        let setting = setting.filter(|(name, _)| {
                            given.cases.set.iter().all(|(known, _)| known != name)
                        });
                        cases.set.extend(setting.map(|(name, value)| (name.into(), value.into())));
                    }
                    "--timeout" => {
                        let seconds = words.next().and_then(|text| text.parse().ok());
                        common.timeout =
                            common.timeout.or(seconds.and_then(|it| deadline(it).ok()));
                    }
                    "--no-default-rules" => common.no_default_rules = true,
                    "--fail-on-environment" => common.fail_on_environment = true,
                    "--compile-only" => self.compile_only = true,
                    "--no-health-check" => self.no_health_check = true,
                    // A warm cache would hide the warnings.
                    "--fail-on-warnings" => (self.fail_on_warnings, self.cache) = (true, None),
                    _ => {}
                }
            }
        }
    }

    /// Those that a rerun of one case needs, besides its ICD and variant.
    pub(super) fn rerun_options(&self) -> Vec<String> {
        let mut words = Vec::new();
        let mut add = |option: &str, value: String| words.extend([option.to_owned(), value]);
        self.cases.suite.iter().for_each(|path| add("--suite", path.display().to_string()));
        self.cases.set.iter().for_each(|(name, value)| add("--set", format!("{name}={value}")));
        self.common.rules.iter().for_each(|path| add("--rules", path.display().to_string()));
        self.common
            .timeout
            .iter()
            .for_each(|limit| add("--timeout", limit.as_secs_f64().to_string()));
        if self.seed() != 0 {
            add("--seed", self.seed().to_string());
        }
        let flags = [
            ("--no-default-rules", self.common.no_default_rules),
            ("--fail-on-warnings", self.fail_on_warnings),
            ("--fail-on-environment", self.common.fail_on_environment),
            ("--no-health-check", self.no_health_check),
            ("--compile-only", self.compile_only),
        ];
        words.extend(flags.into_iter().filter(|(_, given)| *given).map(|(flag, _)| flag.into()));
        let drivers = self.common.stack.drivers.iter();
        words.extend(drivers.flat_map(|path| ["--drivers".into(), path.display().to_string()]));
        words
    }
}
