//! What a crash's frames say.

use crate::base::lines::pattern;
use crate::record::{Frame, Outcome, OutcomeKind, Record, Run};
use crate::stack::packages::Packages;

/// Where a crash happened. A hang is caught wherever it happens to be, so it has no such place.
pub fn top(outcome: &Outcome) -> Option<&Frame> {
    outcome.backtrace.first().filter(|_| outcome.kind == OutcomeKind::Crash)?.top()
}

/// Whether a crash happened in one of the loader's layers.
pub fn is_in_layer(outcome: &Outcome, run: &Run) -> bool {
    let Some(crashed) = top(outcome).and_then(Frame::library_name) else { return false };
    let layers = run.loader.iter().flat_map(|loader| &loader.layers);
    // A layer may be named by a link, such as `libx.so` for `libx.so.1`.
    layers.filter_map(|layer| layer.rsplit('/').next()).any(|layer| crashed.starts_with(layer))
}

pub fn name_packages(record: &mut Record, packages: &Packages) {
    for result in &mut record.results {
        let earlier = result.earlier_attempts.iter_mut().map(|attempt| &mut attempt.outcome);
        let mut outcomes: Vec<&mut Outcome> = earlier.chain([&mut result.outcome]).collect();
        while let Some(Outcome { backtrace, further, .. }) = outcomes.pop() {
            outcomes.extend(further);
            let frames = backtrace.iter_mut().flat_map(|thread| &mut thread.frames);
            for frame in frames.filter(|frame| frame.package.is_none()) {
                frame.package = packages.owners(frame.library.as_slice()).pop().flatten();
            }
        }
    }
}

/// Two libraries on the crashed stack that were not made for each other: two versions of LLVM, or
/// a driver of the system and an LLVM from elsewhere.
pub fn clash(outcome: &Outcome) -> Option<[&str; 2]> {
    let frames = &outcome.backtrace.first()?.frames;
    let libraries = || frames.iter().filter_map(|frame| frame.library.as_deref());
    let version = |path| {
        Some(pattern!(r"lib(?:LLVM|clang)[^/0-9]*([0-9]+)[^/]*$").captures(path)?.get(1)?.as_str())
    };
    let is_system = |path: &str| path.starts_with("/lib") || path.starts_with("/usr/lib");
    let llvm = libraries().find(|path| version(path).is_some())?;
    let other = libraries().find(|path| match version(path) {
        Some(other) => Some(other) != version(llvm),
        None => {
            pattern!(r"lib(pocl|\w+OpenCL)").is_match(path) && is_system(path) && !is_system(llvm)
        }
    })?;
    Some([other, llvm])
}
