//! Narrows a failed check to one wrong value, so that what computes the others can go.

use super::unused;
use crate::record::Difference;
use crate::reduce::draft::{text, Mapping};
use crate::reduce::search::Search;
use crate::reduce::trials::Failing;

/// The loosest limit that OpenCL has for any function. No rounding explains a greater error.
const GROSS_ULP: f64 = 8192.0;
/// Where terms cancel, rounding leaves an error that is tiny, and yet of very many ULP.
const GROSS_ERROR: f64 = 1e-3;

/// Returns whether the check is now of one value, and one that is grossly wrong.
pub fn to_one_value(search: &Search) -> bool {
    let Failing { draft, failure } = search.best();
    let Some((mismatch, site)) = failure.mismatch.zip(failure.site) else { return false };
    let offer = |wrong: &Difference, is_widened: bool| {
        let mut pinned = draft.clone();
        pinned.at(site.line, |check| {
            pin(check, wrong);
            if is_widened {
                widen(check, wrong);
            }
        });
        unused::sweep(&mut pinned, &draft);
        search.offer(pinned)
    };
    let is_gross = [&mismatch.first, &mismatch.worst].into_iter().any(|it| offer(it, true));
    // A small error is a matter of the case's own tolerance, and of the very function that it has.
    if !is_gross {
        offer(&mismatch.first, false);
    }
    is_gross
}

fn pin(check: &mut Mapping, wrong: &Difference) {
    check.shift_remove("where");
    let lane = wrong.lane.map(|lane| ("where", format!("arange(lanes()) == {lane}")));
    let keys = [
        ("equals", wrong.expected.clone()),
        ("offset", wrong.index.to_string()),
        ("count", "1".into()),
    ];
    check.extend(keys.into_iter().chain(lane).map(|(key, value)| (key.into(), value.into())));
}

/// Lets rounding pass, so that the failure cannot turn into a difference that OpenCL allows.
fn widen(check: &mut Mapping, wrong: &Difference) {
    let bound = |key| text(check, key).and_then(|it| it.parse::<f64>().ok()).unwrap_or(0.0);
    let (ulp, abs) = (bound("ulp"), bound("abs"));
    if wrong.ulp_error.is_some() {
        let [got, expected] =
            [&wrong.got, &wrong.expected].map(|it| it.parse().unwrap_or(f64::NAN));
        let least = ((got - expected).abs() / 2.0).min(GROSS_ERROR);
        check.insert("ulp".into(), GROSS_ULP.max(ulp).to_string().into());
        check.insert("abs".into(), format!("{:e}", least.max(abs)).into());
    }
}
