//! Takes on the drivers that keep a reduction honest: the reference, and Oclgrind.

use super::rig::{self, Rig};
use super::start::Refusal;
use super::symptom::describe;
use crate::base::{Error, Result};
use crate::process::{Launcher, TestDevice};
use crate::record::OutcomeKind;
use crate::script::Script;
use std::path::PathBuf;
use std::time::Duration;

/// What Oclgrind includes before a source. It heeds no `-W`, and it cannot run what LLVM leaves
/// where it has inlined a function that returns a struct or has `restrict` pointers.
const PRELUDE: &str = r#"
#pragma clang diagnostic warning "-Wuninitialized"
#define always_inline noinline
"#;

/// What it takes to make the rig of any device.
pub struct Rigging<'a> {
    launcher: &'a Launcher,
    seed: u64,
    prelude: PathBuf,
}

/// Why Oclgrind is no witness of a case.
#[derive(Debug, thiserror::Error)]
pub enum NoOclgrind {
    #[error("Oclgrind is not installed, or is the driver under test")]
    Absent,
    #[error("Oclgrind takes over {} s for the case", .0.as_secs())]
    TooSlow(Duration),
    #[error("the case is not clean under Oclgrind, so its kernel may be at fault: {0}")]
    Unclean(String),
}

impl<'a> Rigging<'a> {
    pub fn new(launcher: &'a Launcher, seed: u64) -> Result<Self> {
        let write = || {
            let header = launcher.scratch.directory("oclgrind-")?.join("prelude.h");
            std::fs::write(&header, PRELUDE).map(|()| header)
        };
        let prelude = write().map_err(|error| Error::cannot("write a scratch file", &error))?;
        Ok(Self { launcher, seed, prelude })
    }

    pub fn rig(&self, target: &TestDevice, limit: Duration) -> Rig<'a> {
        Rig::new(self.launcher, target.clone(), self.seed, limit)
    }

    pub fn reference(
        &self,
        target: &TestDevice,
        limit: Duration,
        script: &Script,
    ) -> Result<Rig<'a>, Refusal> {
        let mut rig = self.rig(target, limit);
        let transcript = rig.quickly(script);
        if !transcript.passed() {
            let why = describe(&transcript.outcome_with_log());
            return Err(Refusal::ReferenceFails(rig.label().clone(), why));
        }
        rig.has_taken(transcript.seconds);
        Ok(rig)
    }

    /// Oclgrind, as strict as this script allows. Its search for uninitialised values makes false
    /// reports, and real kernels draw warnings.
    pub fn oclgrind(
        &self,
        target: &TestDevice,
        limit: Duration,
        script: &Script,
    ) -> Result<Rig<'a>, NoOclgrind> {
        // It gets some optimised code wrong. Unoptimised, it also sees every access of the source.
        let options = format!("-cl-opt-disable -include \"{}\"", self.prelude.display());
        let mut why = NoOclgrind::Absent;
        for tracks_values in ["1", "0"] {
            let mut rig = self.rig(target, limit);
            let variables = &mut rig.target.setting.variables;
            variables.insert("OCLGRIND_BUILD_OPTIONS".into(), options.clone());
            variables.insert("OCLGRIND_UNINITIALIZED".into(), tracks_values.into());
            let transcript = rig.quickly(script);
            why = match transcript.outcome.kind {
                OutcomeKind::Pass => {
                    rig.has_taken(transcript.seconds);
                    rig.warnings = Some(rig::warnings(&transcript));
                    return Ok(rig);
                }
                OutcomeKind::Timeout => return Err(NoOclgrind::TooSlow(limit)),
                _ => NoOclgrind::Unclean(describe(&transcript.outcome_with_log())),
            };
        }
        Err(why)
    }
}
