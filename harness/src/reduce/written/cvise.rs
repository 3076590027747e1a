//! Has C-Vise shrink the sources.
//!
//! Its test is a script that passes each question on to this process, where the drivers are
//! already started and earlier answers are known.

use super::source;
use crate::base::input::plain;
use crate::base::lines::pattern;
use crate::base::sync::lock;
use crate::base::tool;
use crate::process::protocol::{Discovery, Job};
use crate::process::{Cache, Setting};
use crate::reduce::draft::Draft;
use crate::reduce::rig::Rig;
use crate::reduce::search::{Search, Subject};
use crate::script::Script;
use rustix::fs::{mknodat, FileType, Mode, CWD};
use serde_json::{json, Value};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

/// C-Vise's own lists have many more, which take thousands of trials to gain a few tokens.
const PASSES: &str = include_str!("cvise-passes.json");
/// C-Vise runs it in a folder that holds a candidate's files.
const TEST: &str = r#"#!/bin/sh
mkfifo answer && exec 3<>answer || exit
pwd >"$CLVET_QUESTIONS"
read -r answer <&3
[ "$answer" = yes ]
"#;
const BUILT_INS: &str = include_str!("built-ins.h");
/// Each trial has a deadline of its own, and the user one for the whole.
const NO_LIMIT: Duration = Duration::from_secs(1_000_000);

#[derive(Clone, Copy)]
pub enum Depth {
    /// Whole functions and statements, which seldom leads into undefined behaviour.
    Statements,
    /// What lies inside those that are left.
    Expressions,
}

impl Depth {
    fn passes(self) -> io::Result<String> {
        let mut passes: Value = serde_json::from_str(PASSES)?;
        passes[if matches!(self, Self::Statements) { "main" } else { "first" }] = json!([]);
        Ok(passes.to_string())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Unreduced {
    #[error("C-Vise is not installed (Debian's package is cvise)")]
    Absent,
    #[error("C-Vise failed: {0}")]
    Failed(String),
    #[error("C-Vise's files cannot be written: {}", plain(.0))]
    Unwritten(#[from] io::Error),
}

/// `compiler_of` gives Oclgrind as a witness of builds alone. It serves where Oclgrind cannot run the
/// case, since its warnings still tell of a variable that has lost its value.
pub fn reduce<'a>(
    search: &Search<'a>,
    depth: Depth,
    compiler_of: impl FnOnce(&Script) -> Option<Rig<'a>>,
) -> Result<(), Unreduced> {
    if search.best().draft.extent().1 == 0 || search.stop.is_requested() {
        return Ok(());
    }
    tool::ask("cvise", &["--version"]).ok_or(Unreduced::Absent)?;
    let folder = search.trials.faulty.launcher.scratch.temporary("cvise-")?;
    let device = &search.trials.faulty.target.device.info;
    if let Depth::Statements = depth {
        let expanded = source::preprocessed(search.best().draft, device, folder.path());
        expanded.map(|draft| search.offer(draft));
        search.repeat(&mut search.best(), &super::STORES, |_| "one round");
    }
    let original = search.best().draft;
    let lacks_witness = search.trials.oclgrind.is_none();
    let compiler = builds_of(&original).filter(|_| lacks_witness).and_then(|it| compiler_of(&it));
    Session { search, original, depth, compiler, folder: folder.path() }.run()
}

struct Session<'s, 'a> {
    search: &'s Search<'a>,
    original: Draft,
    depth: Depth,
    compiler: Option<Rig<'a>>,
    folder: &'s Path,
}

impl Session<'_, '_> {
    fn run(&self) -> Result<(), Unreduced> {
        let jobs = self.search.threads.current_num_threads();
        let command = self.command(jobs)?;
        let path = self.folder.join("questions");
        mknodat(CWD, &path, FileType::Fifo, Mode::RUSR | Mode::WUSR, 0).map_err(io::Error::from)?;
        let pipe = open_both_ends(&path)?;
        let questions = Mutex::new(BufReader::new(&pipe).lines());
        let next = || lock(&questions).next()?.ok().filter(|folder| !folder.is_empty());
        let mut setting = Setting::default();
        for (name, path) in [("CLVET_QUESTIONS", &*path), ("CVISE_INCLUDE_PATH", self.folder)] {
            setting.variables.insert(name.into(), path.display().to_string());
        }
        let ran = std::thread::scope(|scope| {
            for _ in 0..jobs {
                scope.spawn(|| std::iter::from_fn(next).for_each(|it| self.answer(it.as_ref())));
            }
            // As a worker's command, it and all that it starts end with this process.
            let ran =
                self.search.trials.faulty.launcher.once(&setting, Cache::Cold, &command, NO_LIMIT);
            (&pipe).write_all("\n".repeat(jobs).as_bytes()).map(|()| ran)
        })?;
        if ran.cancelled {
            return Ok(());
        } else if !matches!(ran.discoveries[..], [Discovery::Status(0)]) {
            let last = ran.output.lines().rfind(|line| !line.trim().is_empty());
            return Err(Unreduced::Failed(last.unwrap_or(ran.outcome.headline()).into()));
        }
        // Its last form is laid out to be read, though it may not be the shortest.
        self.read(self.folder).map(|draft| self.search.offer(draft));
        Ok(())
    }

    /// Writes the files that it needs.
    fn command(&self, jobs: usize) -> io::Result<Job> {
        let mut sources = Vec::new();
        self.original.clone().each_source(|_, source| sources.push(source.take()));
        let names = Vec::from_iter((0..sources.len()).map(file_name));
        let texts = sources.iter().map(|source| source.as_str().unwrap_or_default());
        let (passes, header) = (self.depth.passes()?, header(texts.clone()));
        let own = [("passes.json", &*passes), ("test", TEST), ("clc/clc.h", &header)];
        fs::create_dir(self.folder.join("clc"))?;
        for (name, text) in names.iter().map(String::as_str).zip(texts).chain(own) {
            fs::write(self.folder.join(name), text)?;
        }
        fs::set_permissions(self.folder.join("test"), fs::Permissions::from_mode(0o700))?;
        // A standard of C++ means nothing here, but if none is given it tries them all.
        let options = format!(
            "cvise --n {jobs} --timeout {} --tidy --skip-key-off --clang-delta-std c++17 \
             --pass-group-file passes.json ./test",
            NO_LIMIT.as_secs()
        );
        let arguments = options.split(' ').map(String::from).chain(names).collect();
        Ok(Job::Command { arguments, directory: Some(self.folder.into()), stdout: None })
    }

    /// The draft with the sources of a folder. C-Vise removes one whose answer it no longer needs.
    fn read(&self, folder: &Path) -> Option<Draft> {
        let (mut draft, mut texts) = (self.original.clone(), Vec::new());
        draft.each_source(|_, source| {
            let text = fs::read_to_string(folder.join(file_name(texts.len()))).ok();
            texts.push(text.is_some());
            *source = text.into();
        });
        texts.into_iter().all(|is_read| is_read).then_some(draft)
    }

    /// Most of its candidates do not, and Oclgrind tells that many times sooner than a driver.
    fn compiles(&self, draft: &Draft) -> bool {
        let oclgrind = self.search.trials.oclgrind.as_ref().or(self.compiler.as_ref());
        oclgrind.zip(builds_of(draft)).is_none_or(|(rig, script)| rig.quickly(&script).passed())
    }

    fn answer(&self, folder: &Path) {
        let draft = self.read(folder).filter(|draft| self.compiles(draft));
        let candidate = draft.and_then(|draft| self.search.trials.candidate(draft));
        let failing = candidate.and_then(|candidate| self.search.attempt(&candidate));
        let answer = if failing.is_some() { "yes\n" } else { "no\n" };
        {
            let best = &mut *lock(&self.search.best);
            if let Some(failing) = failing.filter(|it| it.size().1 <= best.size().1) {
                *best = failing;
            }
        }
        let pipe = open_both_ends(&folder.join("answer"));
        pipe.and_then(|mut pipe| pipe.write_all(answer.as_bytes())).ok();
    }
}

/// What C-Vise's parser includes in place of the built-in declarations of OpenCL C. It passes over
/// a statement that names something undeclared, and over all that is inside it.
fn header<'t>(sources: impl Iterator<Item = &'t str>) -> String {
    let calls = sources.flat_map(|text| pattern!(r"\b([a-z]\w*)\s*\(").captures_iter(text));
    let is_keyword =
        |name: &str| pattern!("^(if|else|for|do|while|switch|case|return|sizeof)$").is_match(name);
    let is_declared = |name: &str| BUILT_INS.contains(&format!(" {name}("));
    let mut names = BTreeSet::from_iter(calls.map(|call| call[1].to_owned()));
    names.retain(|name| !is_keyword(name) && !is_declared(name));
    names.iter().fold(BUILT_INS.into(), |header, name| header + &format!("ANY_CALL({name})\n"))
}

fn builds_of(draft: &Draft) -> Option<Script> {
    let mut builds = draft.clone();
    builds.keys.retain(|key, _| ["programs", "contexts"].contains(&key.as_str()));
    builds.keys.insert("steps".into(), json!([{"finish": "main"}]));
    builds.script()
}

fn file_name(number: usize) -> String {
    format!("{number}.cl")
}

/// So that opening a named pipe does not wait for another process, and reading it meets no end.
fn open_both_ends(pipe: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(pipe)
}
