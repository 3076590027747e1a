//! The claims of a device that the `stack` suite does not put to the test.

use crate::process::TestDevice;
use crate::record::{DeviceInfo, STACK_SUITE};
use crate::script::Script;
use crate::suite::{Body, Catalog};

/// A note for each plain device that has any. There is none where the suite is not loaded.
pub fn unchecked_claims(catalog: &Catalog, targets: &[TestDevice]) -> Vec<String> {
    let cases = catalog.cases.iter().filter(|case| case.suite() == STACK_SUITE);
    let scripts: Vec<Box<Script>> = (cases.filter_map(|case| match case.body() {
        Ok(Body::Steps(script)) => Some(script),
        _ => None,
    }))
    .collect();
    let plain = targets.iter().filter(|row| row.blocked.is_none() && row.device.variant.is_none());
    let note = |row: &TestDevice| {
        let (label, claims) = (&row.device.label, unchecked(&scripts, &row.device.info).join(", "));
        (!claims.is_empty()).then(|| {
            format!("{label} claims features that no case of the suite `stack` tests: {claims}")
        })
    };
    plain.filter(|_| !scripts.is_empty()).filter_map(note).collect()
}

/// A claim is checked by a case that runs on the device, and would be skipped without the claim.
fn unchecked(scripts: &[Box<Script>], device: &DeviceInfo) -> Vec<String> {
    let running: Vec<_> = scripts.iter().filter(|script| script.unmet(device).is_none()).collect();
    let is_unchecked = |claim: &&String| {
        let mut without = device.clone();
        for list in [&mut without.extensions, &mut without.features, &mut without.c_versions] {
            list.retain(|other| other != *claim);
        }
        running.iter().all(|script| script.unmet(&without).is_none())
    };
    let versions = device.c_versions.iter().filter(is_unchecked).map(|v| format!("OpenCL C {v}"));
    let named = device.extensions.iter().chain(&device.features).filter(is_unchecked).cloned();
    versions.chain(named).collect()
}
