//! Runs a program under the recording layer, and reads what that wrote. `harness/recorder/log.h`
//! describes the files.

use crate::base::{Error, Result};
use crate::external::DeviceAccess;
use crate::opencl::names;
use std::collections::HashMap;
use std::path::Path;
use std::{env, fs, io};

const LAYER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/recorder.so"));

/// What one process may record.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Of its data.
    pub bytes: u64,
    /// Of all that it allocates.
    pub memory: u64,
    pub commands: u64,
}

/// Why the layer stopped before the process did.
#[derive(Clone, Copy)]
pub enum Cut {
    Bytes,
    Memory,
    Commands,
    Unwritable,
}

/// That of one process.
pub struct Log {
    lines: String,
    data: Vec<u8>,
    pub cut: Option<Cut>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Success,
    Error(i32),
    /// The process ended first.
    Missing,
}

/// A call and its answer.
pub struct Call<'r> {
    pub number: u64,
    pub kind: &'r str,
    pub function: &'r str,
    pub answer: Answer,
    fields: Vec<(&'r str, u64)>,
    data: &'r [u8],
}

/// Lends `run` the device with the layer in front of it. The logs are in the order that their
/// processes began.
pub fn record<T>(
    device: DeviceAccess,
    limits: Limits,
    run: impl FnOnce(DeviceAccess) -> T,
) -> Result<(T, Vec<Log>)> {
    let cannot = |error| Error::cannot("keep a recording", &error);
    let folder = device.launcher.scratch.temporary("recording-").map_err(cannot)?;
    let layer = folder.path().join("libclvet-recorder.so");
    fs::write(&layer, LAYER).map_err(cannot)?;
    // The loader puts the last layer next to the program.
    let others = env::var("OPENCL_LAYERS").ok().filter(|layers| !layers.is_empty());
    let layers = Vec::from_iter(others.into_iter().chain([layer.display().to_string()]));
    let variables = [
        ("OPENCL_LAYERS", layers.join(":")),
        ("CLVET_RECORD", folder.path().display().to_string()),
        ("CLVET_RECORD_BYTES", limits.bytes.to_string()),
        ("CLVET_RECORD_MEMORY", limits.memory.to_string()),
        ("CLVET_RECORD_COMMANDS", limits.commands.to_string()),
        // Its cache would hand the driver a binary in place of the source.
        ("PYOPENCL_NO_CACHE", "1".into()),
    ];
    let mut target = device.target.clone();
    target.setting.variables.extend(variables.map(|(name, value)| (name.into(), value)));
    let result = run(DeviceAccess { target: &target, ..device });
    Ok((result, logs_in(folder.path()).map_err(cannot)?))
}

/// Also returns the bytes of each read that `run` made, in order and however large.
pub fn with_reads<T>(
    device: DeviceAccess,
    run: impl FnOnce(DeviceAccess) -> T,
) -> Result<(T, Vec<Vec<u8>>)> {
    let limits = Limits { bytes: u64::MAX, memory: u64::MAX, commands: u64::MAX };
    let (result, logs) = record(device, limits, run)?;
    let calls = logs.iter().flat_map(|log| log.calls());
    Ok((result, calls.filter_map(|call| call.bytes("seen").map(Vec::from)).collect()))
}

fn logs_in(folder: &Path) -> io::Result<Vec<Log>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let mut logs = Vec::new();
    for path in paths {
        let cut = match path.extension().and_then(|extension| extension.to_str()) {
            Some("calls") => None,
            Some("bytes") => Some(Cut::Bytes),
            Some("memory") => Some(Cut::Memory),
            Some("commands") => Some(Cut::Commands),
            Some("unwritable") => Some(Cut::Unwritable),
            _ => continue,
        };
        let lines = fs::read_to_string(&path)?;
        logs.push(Log { lines, data: fs::read(path.with_extension("data"))?, cut });
    }
    Ok(logs)
}

impl Log {
    /// In an order that one thread can follow: that of the answers, and then those with none.
    pub fn calls(&self) -> Vec<Call<'_>> {
        let mut calls: Vec<(usize, Call)> = Vec::new();
        let mut open = HashMap::new();
        let whole = self.lines.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
        for (place, line) in whole.enumerate() {
            let mut words = line.split(' ');
            let Some(number) = words.next().and_then(|word| word.parse().ok()) else { continue };
            let kind = words.next().unwrap_or_default();
            if kind != "answer" {
                let (function, answer) = (words.next().unwrap_or_default(), Answer::Missing);
                let fields = fields(words).collect();
                let call = Call { number, kind, function, answer, fields, data: &self.data };
                open.insert(number, calls.len());
                // A thread that waits for a user event may wake before the signal's answer.
                calls.push((if kind == "signal" { place } else { usize::MAX }, call));
            } else if let Some((order, call)) = open.remove(&number).map(|at| &mut calls[at]) {
                *order = place.min(*order);
                call.fields.extend(fields(words));
                call.answer = match call.number_of("error") {
                    0 => Answer::Success,
                    negated => Answer::Error((negated as i32).wrapping_neg()),
                };
            }
        }
        calls.sort_by_key(|(order, _)| *order);
        calls.into_iter().map(|(_, call)| call).collect()
    }
}

fn fields<'r>(words: impl Iterator<Item = &'r str>) -> impl Iterator<Item = (&'r str, u64)> {
    words.filter_map(|word| word.split_once('=')).flat_map(|(key, list)| {
        list.split(',').filter_map(move |number| Some((key, number.parse().ok()?)))
    })
}

impl<'r> Call<'r> {
    pub fn numbers(&self, key: &str) -> Vec<u64> {
        self.fields.iter().filter(|(name, _)| *name == key).map(|(_, value)| *value).collect()
    }

    /// 0 where there is none.
    pub fn number_of(&self, key: &str) -> u64 {
        self.numbers(key).first().copied().unwrap_or(0)
    }

    pub fn all_bytes(&self, key: &str) -> Vec<&'r [u8]> {
        let bytes = |place: &[u64]| self.data.get(place[0] as usize..)?.get(..place[1] as usize);
        self.numbers(key).chunks_exact(2).filter_map(bytes).collect()
    }

    pub fn bytes(&self, key: &str) -> Option<&'r [u8]> {
        self.all_bytes(key).first().copied()
    }

    pub fn texts(&self, key: &str) -> Vec<String> {
        self.all_bytes(key).into_iter().map(|bytes| String::from_utf8_lossy(bytes).into()).collect()
    }

    pub fn text(&self, key: &str) -> String {
        self.texts(key).concat()
    }

    /// Its function, and how that went wrong if it did.
    pub fn title(&self) -> String {
        match self.answer {
            Answer::Success => self.function.into(),
            Answer::Missing => format!("{}, which never returned", self.function),
            Answer::Error(code) => {
                let name = names::errors().find(|(_, known)| *known == code);
                let name = name.map_or(code.to_string(), |(name, _)| name.into());
                format!("{}, which failed with {name}", self.function)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_comes_after_the_signal_of_another_thread_and_a_torn_line_is_no_call() {
        let lines = "1 wait clWaitForEvents after=7\n2 finish clFinish\n3 signal clSet of=7\n\
                     1 answer error=0\n3 answer error=30\n4 launch clEnq";
        let log = Log { lines: lines.into(), data: Vec::new(), cut: None };
        assert_eq!(
            Vec::from_iter(log.calls().iter().map(Call::title)),
            [
                "clSet, which failed with CL_INVALID_VALUE",
                "clWaitForEvents",
                "clFinish, which never returned"
            ]
        );
    }
}
