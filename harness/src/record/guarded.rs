//! A directory in which clvet replaces and removes only what it wrote itself.
//!
//! Each path goes into a manifest before it is made, so that the next writer knows what to clear
//! away, even after SIGKILL. The manifest also carries the lock.

use super::folder::{is_plain_path, split};
use super::Folder;
use crate::base::hash::fnv1a;
use crate::base::input::plain;
use crate::base::sync::lock;
use crate::base::{Error, Result};
use indexmap::IndexMap;
use rustix::fs::{flock, FlockOperation, OFlags};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const HEADER: &str = "# What clvet wrote here, and will remove before it writes here again.\n";
const NOT_OURS: &str =
    "clvet did not write it, so will not replace it; move it or use another --out";

/// Paths in the order that they were made, each with the digest that it was sealed with.
pub type Manifest = IndexMap<String, Option<u64>>;

#[derive(Debug)]
pub struct GuardedDir {
    path: PathBuf,
    root: Folder,
    manifest: File,
    manifest_name: &'static str,
    /// The files that [`Self::write_with`] has made, and so may replace.
    replaceable: Mutex<HashSet<String>>,
}

impl GuardedDir {
    /// Creates the directory and locks it. Nothing is removed yet.
    pub fn lock(path: &Path, manifest_name: &'static str) -> Result<Self> {
        let unusable = |error: io::Error| {
            Error::Output(format!(
                "cannot write to the output directory {}: {}",
                path.display(),
                plain(&error)
            ))
        };
        let root = fs::create_dir_all(path).and_then(|()| Folder::open(path)).map_err(unusable)?;
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::APPEND;
        let manifest = root.file(manifest_name, flags).map_err(unusable)?;
        // Any other error means a file system without locks, which is no reason not to run.
        let locked = flock(&manifest, FlockOperation::NonBlockingLockExclusive);
        if locked == Err(rustix::io::Errno::WOULDBLOCK) {
            return Err(Error::Output(format!(
                "another clvet is writing to {}; use another --out",
                path.display()
            )));
        }
        Ok(Self { path: path.into(), root, manifest, manifest_name, replaceable: Mutex::default() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(&self) -> &Folder {
        &self.root
    }

    /// What earlier writers left.
    pub fn earlier(&self) -> Result<Manifest> {
        let name = self.manifest_name;
        let bytes = self.root.read(name, u64::MAX).map_err(|error| self.error(name, &error))?;
        let text = String::from_utf8_lossy(&bytes);
        let entry = |line: &str| {
            let (path, digest) = line.split_once('\t')?;
            Some((path.to_owned(), digest.parse().ok()))
        };
        let mut manifest: Manifest = match text.starts_with(HEADER) || HEADER.starts_with(&*text) {
            true => text.lines().filter_map(entry).collect(),
            // A reproducer of 0.1.0 has its digests as JSON.
            false => serde_json::from_slice(&bytes).map_err(|_| self.not_ours(name))?,
        };
        manifest.retain(|path, _| is_plain_path(path));
        Ok(manifest)
    }

    /// What `clvet COMMAND` left earlier. It fails if somebody has edited a sealed file, or put one at `wanted`.
    pub fn earlier_unedited(&self, command: &str, wanted: &str) -> Result<Manifest> {
        let earlier = self.earlier()?;
        let sealed = earlier.iter().filter_map(|(name, digest)| digest.and(Some(name.as_str())));
        if let Some(name) = sealed.chain([wanted]).find(|name| !self.is_untouched(name, &earlier)) {
            return Err(Error::Output(format!(
                "{} is not as `clvet {command}` wrote it, so will not be replaced; move it or use another --out",
                self.path.join(name).display()
            )));
        }
        Ok(earlier)
    }

    /// Removes these, and starts a new manifest.
    pub fn clear(&self, earlier: &Manifest) -> Result<()> {
        for path in earlier.keys().rev() {
            let (folder, name) = split(path);
            match self.root.below(folder).and_then(|folder| folder.remove(name)) {
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    return Err(self.error(path, &error));
                }
                // It is gone already, or the user has put something in it or in its place.
                _ => {}
            }
        }
        let emptied = self.manifest.set_len(0);
        (emptied.and_then(|()| (&self.manifest).write_all(HEADER.as_bytes())))
            .map_err(|error| self.error(self.manifest_name, &error))
    }

    /// Writes a file that the user may go on to edit, and records what it held.
    pub fn write_sealed(&self, relative: &str, bytes: &[u8]) -> Result<()> {
        self.write_with(relative, |file| file.write_all(bytes))?;
        let entry = format!("\n{relative}\t{}", fnv1a(bytes.iter().copied()));
        (&self.manifest)
            .write_all(entry.as_bytes())
            .map_err(|error| self.error(self.manifest_name, &error))
    }

    /// Whether there is nothing at a path, or just what it was sealed with.
    pub fn is_untouched(&self, relative: &str, earlier: &Manifest) -> bool {
        let (parent, name) = split(relative);
        match self.root.below(parent).and_then(|folder| folder.read(name, u64::MAX)) {
            Ok(bytes) => earlier.get(relative) == Some(&Some(fnv1a(bytes))),
            Err(error) => error.kind() == ErrorKind::NotFound,
        }
    }

    pub(super) fn not_ours(&self, relative: &str) -> Error {
        self.error(relative, &io::Error::other(NOT_OURS))
    }

    pub(super) fn error(&self, relative: &str, error: &io::Error) -> Error {
        Error::Output(format!(
            "cannot write {}: {}",
            self.path.join(relative).display(),
            plain(error)
        ))
    }

    /// The tab marks an entry as whole: a full disk could cut one down to another file's name.
    pub(super) fn declare(&self, paths: &[impl AsRef<str>]) -> io::Result<()> {
        if !paths.iter().all(|path| is_plain_path(path.as_ref())) {
            return Err(io::Error::other("the path leaves the output directory"));
        }
        let entries = paths.iter().flat_map(|path| ["\n", path.as_ref(), "\t"]);
        (&self.manifest).write_all(entries.collect::<String>().as_bytes())
    }

    /// Opens a folder, and makes it first where it is missing.
    pub(super) fn make(&self, path: &str) -> io::Result<Folder> {
        match self.root.below(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let (parent, name) = split(path);
                let parent = self.make(parent)?;
                self.declare(&[path])?;
                // Another thread may have made it meanwhile.
                let made = parent.create_folder(name);
                parent.below(name).map_err(|error| made.err().unwrap_or(error))
            }
            opened => opened,
        }
    }

    /// Writes a file in one step: a reader sees the old one or the new one, whole.
    pub fn write_with(
        &self,
        relative: &str,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<()> {
        let write = || {
            let mut replaceable = lock(&self.replaceable);
            let (parent, name) = split(relative);
            let folder = self.make(parent)?;
            let partial = format!("{relative}.clvet-partial");
            let partial_name = split(&partial).1;
            if !replaceable.contains(relative) {
                if folder.has(name) || folder.has(partial_name) {
                    return Err(io::Error::other(NOT_OURS));
                }
                self.declare(&[relative, &partial])?;
                replaceable.insert(relative.into());
            }
            let mut file = BufWriter::with_capacity(1 << 16, folder.create_file(partial_name)?);
            let written = fill(&mut file).and_then(|()| file.flush());
            (written.and_then(|()| folder.rename(partial_name, name)))
                .inspect_err(|_| drop(folder.remove(partial_name)))
        };
        write().map_err(|error| self.error(relative, &error))
    }
}
