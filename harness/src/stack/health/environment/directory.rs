//! Why a driver could not work in a directory, found without writing to it.

use crate::process::mount_defect;
use rustix::fs::{access, Access};
use rustix::io::Errno;
use std::path::Path;

/// One that is not there is sound if it can be made.
pub fn defect(directory: &Path) -> Option<String> {
    let directory = std::path::absolute(directory).ok()?;
    let nearest = directory.ancestors().find(|path| path.symlink_metadata().is_ok())?;
    let defect = match access(nearest, Access::WRITE_OK | Access::EXEC_OK) {
        _ if !nearest.is_dir() => "is not a directory",
        Err(Errno::ROFS) => "is read-only",
        Err(_) => "may not be written by this user",
        Ok(()) => mount_defect(nearest)?,
    };
    let defect = format!("{} {defect}", nearest.display());
    match directory.ancestors().take_while(|path| *path != nearest).last() {
        Some(absent) if nearest.is_dir() => {
            Some(format!("{} does not exist, and {defect}", absent.display()))
        }
        _ => Some(defect),
    }
}
