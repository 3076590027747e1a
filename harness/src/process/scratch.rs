//! A run's temporary files.

use crate::base::input::plain;
use crate::base::{Error, Result};
use rustix::fs::{statvfs, StatVfsMountFlags};
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use tempfile::TempDir;

const LEAST_FREE_BYTES: u64 = 16 << 20;

pub struct Scratch {
    root: TempDir,
    /// What the user should know about the choice of directory.
    pub notes: Vec<String>,
}

impl Scratch {
    /// `spare` is a directory to use where the usual ones will not do.
    pub fn new(spare: Option<&Path>) -> Result<Self> {
        let usual = [env::temp_dir(), "/tmp".into(), "/var/tmp".into(), "/dev/shm".into()];
        let mut notes = Vec::new();
        for parent in usual.iter().map(PathBuf::as_path).chain(spare) {
            match executable_directory(parent) {
                Ok(root) => return Ok(Self { root, notes }),
                Err(why) => notes.push(format!(
                    "{} cannot hold scratch files: {}",
                    parent.display(),
                    plain(&why)
                )),
            }
            notes.dedup();
        }
        Err(Error::Harness(format!("{}; set TMPDIR to a directory that can", notes.join("; "))))
    }

    /// A new directory that goes when it is dropped.
    pub fn temporary(&self, prefix: &str) -> io::Result<TempDir> {
        tempfile::Builder::new().prefix(prefix).tempdir_in(&self.root)
    }

    /// A new directory that lasts as long as the run.
    pub fn directory(&self, prefix: &str) -> io::Result<PathBuf> {
        self.temporary(prefix).map(TempDir::keep)
    }

    /// A directory that registers these libraries with a loader, and nothing else.
    pub fn vendors(&self, libraries: &[&str]) -> io::Result<PathBuf> {
        let directory = self.directory("vendors-")?;
        for (index, library) in libraries.iter().enumerate() {
            fs::write(directory.join(format!("{index:02}.icd")), format!("{library}\n"))?;
        }
        Ok(directory)
    }

    /// Ends what may still write there, and removes it all. Dropping it does the same.
    pub fn remove(&self) {
        super::orphans::kill();
        if fs::remove_dir_all(&self.root).is_err() {
            open_up(self.root.path());
            fs::remove_dir_all(&self.root).ok();
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.remove();
    }
}

/// A test may leave directories that their own user cannot read or change.
fn open_up(directory: &Path) {
    fs::set_permissions(directory, Permissions::from_mode(0o700)).ok();
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            open_up(&entry.path());
        }
    }
}

/// Makes a cache that outlasts the run, if a driver could use it.
pub fn lasting_cache(cache: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(cache)?;
    executable_directory(cache)?;
    std::path::absolute(cache)
}

fn executable_directory(parent: &Path) -> io::Result<TempDir> {
    let parent = std::path::absolute(parent)?;
    if let Some(defect) = mount_defect(&parent) {
        return Err(io::Error::other(format!("it {defect}")));
    }
    let made = tempfile::Builder::new().prefix("clvet-").tempdir_in(parent);
    made.map_err(|error| error.kind().into())
}

/// Why a directory's file system cannot hold a cache, from which CPU drivers load compiled kernels.
pub fn mount_defect(directory: &Path) -> Option<&'static str> {
    let mount = statvfs(directory).ok()?;
    if mount.f_flag.contains(StatVfsMountFlags::NOEXEC) {
        return Some("is mounted noexec");
    }
    // A file system that states no size has no blocks at all.
    let free = mount.f_bavail.saturating_mul(mount.f_frsize);
    (mount.f_blocks > 0 && free < LEAST_FREE_BYTES).then_some("is full")
}
