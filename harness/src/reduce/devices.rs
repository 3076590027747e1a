//! The devices that have a part in a reduction.

use super::ReduceOptions;
use crate::base::yaml::unknown;
use crate::base::{Error, Result};
use crate::process::TestDevice;
use crate::run::{CommonOptions, ExaminedStack, RunInputs};

/// The name of both the ICD and its variant that reports races.
pub const OCLGRIND: &str = "oclgrind";

pub struct Devices<'a> {
    pub faulty: &'a TestDevice,
    pub reference: Option<&'a TestDevice>,
    pub oclgrind: Option<&'a TestDevice>,
}

/// What to examine the stack by: the ICDs that were named, and Oclgrind where it is installed.
pub fn inputs(options: &ReduceOptions) -> Result<(CommonOptions, RunInputs)> {
    let mut named = options.common.clone();
    named.stack.icd.extend(options.reference.clone());
    let mut all = named.clone();
    if !all.stack.variant.iter().any(|name| name == OCLGRIND) {
        all.stack.variant.push(OCLGRIND.into());
    }
    match RunInputs::load(&all) {
        Ok(inputs) if options.icd() != OCLGRIND => Ok((all, inputs)),
        _ => RunInputs::load(&named).map(|inputs| (named, inputs)),
    }
}

impl<'a> Devices<'a> {
    pub fn choose(examined: &'a ExaminedStack, options: &ReduceOptions) -> Result<Self> {
        let (own, variant) = (rows(examined, options.icd())?, options.common.stack.variant.first());
        let faulty = match options.device.as_deref() {
            Some(label) => own.iter().find(|row| row.device.label == label).ok_or_else(|| {
                Error::Usage(unknown("device", label, own.iter().map(|row| &row.device.label)))
            })?,
            None => {
                own.iter().find(|row| row.device.variant.as_ref() == variant).unwrap_or(&own[0])
            }
        };
        let is_other = |row: &&TestDevice| row.device.label != faulty.device.label;
        let reference = options.reference.as_deref().map(|name| {
            rows(examined, name)?.into_iter().find(is_other).ok_or_else(|| {
                Error::Usage(format!(
                    "--reference names {}, which is the one under test; name a driver on which the case passes",
                    faulty.device.label
                ))
            })
        });
        let is_oclgrind = |row: &&TestDevice| row.device.variant.as_deref() == Some(OCLGRIND);
        Ok(Self {
            faulty,
            reference: reference.transpose()?.filter(|row| !is_oclgrind(row)),
            oclgrind: examined.stack.targets.iter().filter(is_other).find(is_oclgrind),
        })
    }
}

/// The devices of the ICD that an option names. There is at least one.
fn rows<'a>(examined: &'a ExaminedStack, selector: &str) -> Result<Vec<&'a TestDevice>> {
    let stem = selector.strip_suffix(".icd").unwrap_or(selector);
    let icd = examined.stack.icds.iter().find(|icd| [selector, stem].contains(&&*icd.selector));
    let usable = examined.stack.targets.iter().filter(|row| row.blocked.is_none());
    let rows = Vec::from_iter(usable.filter(|row| icd.is_some_and(|it| it.name == row.device.icd)));
    let why = examined.launcher.stop.reason().map_or_else(
        || format!("{selector} gives no device of its own; `clvet doctor` says why"),
        String::from,
    );
    Some(rows).filter(|rows| !rows.is_empty()).ok_or(Error::Harness(why))
}
