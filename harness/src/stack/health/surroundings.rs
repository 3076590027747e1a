//! What a failed check says of the process's surroundings.

use super::Stack;
use crate::base::excerpt::shorten;
use crate::process::Transcript;
use crate::record::{Machine, Outcome};
use crate::stack::discover::Registration;
use rustix::process::{getrlimit, Resource};
use std::collections::BTreeMap;

const ADDED_LOG_BYTES: usize = 8 << 10;

/// A limit, its option of `ulimit`, that option's unit, and the value from which it is no suspect.
const LIMITS: [(Resource, char, u64, u64); 7] = [
    (Resource::As, 'v', 1024, u64::MAX),
    (Resource::Data, 'd', 1024, u64::MAX),
    (Resource::Stack, 's', 1024, 4096),
    (Resource::Fsize, 'f', 1024, 1 << 20),
    (Resource::Nofile, 'n', 1, 256),
    (Resource::Nproc, 'u', 1, 256),
    (Resource::Cpu, 't', 1, 60),
];

/// `A=1 B=2`
pub fn assignments<'a>(variables: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    Vec::from_iter(variables.into_iter().map(|(name, value)| format!("{name}={value}"))).join(" ")
}

/// Adds to what a failed process printed, in its log file and in the record alike.
pub fn add_to_log(failed: &mut Transcript, text: &str) {
    let log = failed.outcome_with_log().log;
    let separator = if log.is_empty() || log.ends_with('\n') { "" } else { "\n" };
    failed.outcome.log = format!("{log}{separator}{}", shorten(text, ADDED_LOG_BYTES));
    failed.output += text;
}

pub fn add_facts(outcome: &mut Outcome, machine: &Machine) {
    let low = LIMITS.iter().filter_map(|&(resource, option, unit, enough)| {
        let limit = getrlimit(resource).current? / unit;
        (limit < enough).then(|| format!("ulimit -{option} {limit}"))
    });
    let facts = [
        ("limits", Vec::from_iter(low).join("; ")),
        ("variables", assignments(&machine.environment)),
    ];
    for (name, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
        outcome.add_fact(name, value);
    }
}

/// For a stack with no device, in which nothing is broken.
pub fn why_no_device(stack: &Stack, icds: &[Registration], machine: &Machine) -> String {
    let redirects = |name: &&String| name.starts_with("OCL_ICD_") || *name == "OPENCL_VENDOR_PATH";
    let variables: BTreeMap<_, _> =
        machine.environment.iter().filter(|(name, _)| redirects(name)).collect();
    match (&stack.loader, stack.checks.first()) {
        (None, Some(check)) => check.transcript.outcome.message.clone(),
        _ if !stack.icds.is_empty() => "no ICD has a device".into(),
        _ if !icds.is_empty() => "every ICD was passed over".into(),
        _ if variables.is_empty() => "no ICD is installed".into(),
        _ => format!("no ICD is installed where {} points", assignments(variables)),
    }
}
