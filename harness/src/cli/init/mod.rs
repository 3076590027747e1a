//! `clvet init`

use crate::base::input::plain;
use crate::base::{Error, Exit, Result};
use crate::report;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const FILES: [(&str, &str); 2] =
    [("suite.yaml", include_str!("suite.yaml")), ("scale.cl", include_str!("scale.cl"))];

#[derive(clap::Args)]
pub struct InitOptions {
    /// Where to write the suite and its kernel; run this from the top of your package's tree
    #[arg(value_name = "DIR", default_value = "clvet-tests")]
    directory: PathBuf,
}

impl InitOptions {
    pub fn run(self) -> Result<Exit> {
        let paths = FILES.map(|(name, _)| self.directory.join(name));
        if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(Error::Output(format!(
                "{} exists, and init overwrites nothing; name another directory",
                path.display()
            )));
        }
        let refused = |path: &Path, error: io::Error| {
            Error::Output(format!("cannot write {}: {}", path.display(), plain(&error)))
        };
        fs::create_dir_all(&self.directory).map_err(|error| refused(&self.directory, error))?;
        for (path, (_, text)) in paths.iter().zip(FILES) {
            let written =
                File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
            written.map_err(|error| refused(path, error))?;
        }
        let [suite, kernel] = paths.each_ref().map(|path| path.display());
        report::to_stdout(&format!("Wrote {suite} and {kernel}.\n"));
        report::to_stdout(&stanzas(&self.directory));
        report::to_stdout(&offers(&self.directory));
        Ok(Exit::Green)
    }
}

fn stanzas(directory: &Path) -> String {
    // `--suite DIR` would take any other YAML file of the working directory for a suite.
    let is_whole_tree = directory.canonicalize().ok() == Path::new(".").canonicalize().ok();
    let suite = if is_whole_tree { FILES[0].0.into() } else { directory.to_string_lossy() };
    let arguments = format!("--suite {}", shlex::try_quote(&suite).unwrap_or_default());
    let (for_yaml, version) = (yaml_text(&arguments), env!("CARGO_PKG_VERSION"));
    format!(
        "
Run it on every driver that is installed:

    clvet run {arguments}

A kernel that writes past the end of a buffer can pass. The package oclgrind finds that:

    clvet run {arguments} --icd oclgrind --variant oclgrind

For Debian's autopkgtest, add this to debian/tests/control:

    Test-Command: clvet run {arguments}
    Features: test-name=opencl
    Depends: @, clvet, pocl-opencl-icd

For GitLab, add this to .gitlab-ci.yml. OWNER/clvet stands for where clvet is hosted:

    include:
      - project: OWNER/clvet
        file: ci/gitlab/clvet.yml
    variables:
      CLVET_REPOSITORY: $CI_SERVER_URL/OWNER/clvet.git
      CLVET_ARGUMENTS: {for_yaml}

For GitHub, add these steps to a job:

    - uses: actions/checkout@v4
    - uses: OWNER/clvet/ci/github@v{version}
      with:
        arguments: {for_yaml}
"
    )
}

/// The cases for tests that the working directory has. They are not written, since they need a build or packages.
fn offers(directory: &Path) -> String {
    let from_suite = |path: &str| yaml_text(&way_to_here(directory).join(path).to_string_lossy());
    let mut text = String::new();
    let mut offer = |what: &str, case: String| {
        text += &format!("\nThis tree has {what}, add this to the suite's `cases`:\n\n{case}\n");
    };
    if Path::new("CMakeLists.txt").is_file() {
        let builds =
            entries(".").filter(|name| Path::new(name).join("CTestTestfile.cmake").is_file());
        let build = builds.min().unwrap_or("build".into());
        offer(
            &format!(
                "a CMake project. To run its tests on each driver once it is built in {build}/"
            ),
            format!("  - name: ctest\n    ctest: {{directory: {}}}", from_suite(&build)),
        );
    }
    let is_test = |name: String| {
        name.starts_with("test_") && name.ends_with(".py") || name.ends_with("_test.py")
    };
    if let Some(tests) = ["tests", "test", "."].into_iter().find(|it| entries(it).any(is_test)) {
        offer(
            "tests for pytest. To run them on each driver",
            format!("  - name: pytest\n    pytest: {{args: [{}]}}", from_suite(tests)),
        );
    }
    text
}

fn entries(directory: &str) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into())
}

/// The working directory as a suite in `directory` names it.
fn way_to_here(directory: &Path) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let directory = directory.canonicalize().unwrap_or_default();
    match directory.strip_prefix(&here).map(|below| below.components().count()) {
        Ok(0) => ".".into(),
        Ok(depth) => std::iter::repeat_n("..", depth).collect(),
        Err(_) => here,
    }
}

/// JSON's quoting is valid YAML wherever it stands.
fn yaml_text(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
