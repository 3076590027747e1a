//! Suffixes that select part of a value: `.x`, `.s3`, `.lo`, `.real` and the like.

use crate::reference::error::bail;
use crate::reference::functions::{imaginary_part, real_part};
use crate::reference::{Array, Error, Result, Scope};

/// The lanes that a suffix names in a vector of `lanes`.
fn places(suffix: &str, lanes: usize) -> Option<Vec<usize>> {
    match suffix {
        "lo" => Some((0..lanes.div_ceil(2)).collect()),
        "hi" => Some((lanes.div_ceil(2)..lanes).collect()),
        "even" => Some((0..lanes).step_by(2).collect()),
        "odd" => Some((1..lanes).step_by(2).collect()),
        _ => match suffix.strip_prefix(['s', 'S']).filter(|digits| !digits.is_empty()) {
            Some(digits) => digits.chars().map(|c| Some(c.to_digit(16)? as usize)).collect(),
            None => suffix.chars().map(|letter| "xyzw".find(letter)).collect(),
        },
    }
}

pub fn check(suffix: &str) -> Result<()> {
    if !matches!(suffix, "real" | "imag") && places(suffix, 0).is_none() {
        bail!("`.{suffix}` names no lanes; there are x, y, z, w, s0 to sf, lo, hi, even, odd, real and imag");
    }
    Ok(())
}

pub fn select(array: &Array, suffix: &str) -> Result<Array> {
    match suffix {
        "real" => return real_part(array),
        "imag" => return imaginary_part(array),
        _ => {}
    }
    let lanes = array.shape().last().copied().filter(|lanes| (2..=16).contains(lanes));
    let places =
        lanes.and_then(|lanes| places(suffix, lanes).filter(|p| p.iter().all(|&p| p < lanes)));
    match places.as_deref() {
        Some(places @ [_]) => array.take(array.rank() - 1, places, &[]),
        Some(places) => array.take(array.rank() - 1, places, &[places.len()]),
        None => bail!(
            "shape {:?} has no lanes `.{suffix}`; name only lanes that its last axis has",
            array.shape()
        ),
    }
}

/// A name, and then what is left of it as each lane suffix is taken off.
fn stems(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| {
        name.rsplit_once('.').filter(|(_, suffix)| check(suffix).is_ok()).map(|(stem, _)| stem)
    })
}

/// Whether a name from `Expr::names` can be found in a scope that has the `known` names.
pub fn name_is_known(name: &str, known: impl Fn(&str) -> bool) -> bool {
    stems(name).any(known)
}

pub fn look_up(name: &str, scope: &dyn Scope) -> Result<Array> {
    for stem in stems(name) {
        if let Some(array) = scope.get(stem)? {
            let mut suffixes = name[stem.len()..].split('.').skip(1);
            return suffixes.try_fold(array, |array, suffix| select(&array, suffix));
        }
    }
    Err(Error::new(format!("unknown name `{name}`")))
}
