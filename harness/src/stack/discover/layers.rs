//! Finds the layers that a loader puts in front of every driver.

use super::icds::{anchored, files_in, variable};
use std::fs;

const DEFAULT_LAYERS: &str = "/etc/OpenCL/layers";

/// The library of each: those of the `.lay` files, then those of `OPENCL_LAYERS`.
pub fn layers() -> Vec<String> {
    let directory = variable("OPENCL_LAYER_PATH").unwrap_or(DEFAULT_LAYERS.into());
    let files = files_in(directory.as_ref(), "lay");
    let texts = Vec::from_iter(files.iter().filter_map(|file| fs::read_to_string(file).ok()));
    let listed = variable("OPENCL_LAYERS").unwrap_or_default();
    let libraries = texts.iter().filter_map(|text| text.lines().next()).chain(listed.split(':'));
    libraries.filter(|library| !library.is_empty()).map(anchored).collect()
}
