//! An open directory, below which no link is followed.

use rustix::fs::{self, AtFlags, Mode, OFlags};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::Path;

const DIRECTORY: OFlags = OFlags::RDONLY.union(OFlags::DIRECTORY).union(OFlags::CLOEXEC);

#[derive(Debug)]
pub struct Folder(OwnedFd);

/// Whether a path is relative, and only goes down.
pub(super) fn is_plain_path(path: &str) -> bool {
    !path.contains(char::is_control) && path.split('/').all(|name| !matches!(name, "" | "." | ".."))
}

/// A path's folder, empty at the top, and its last name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(fs::open(path, DIRECTORY, Mode::empty())?))
    }

    /// The folder at a relative path; this one again for an empty path.
    pub fn below(&self, path: &str) -> io::Result<Self> {
        if path.is_empty() {
            return self.0.try_clone().map(Self);
        }
        if !is_plain_path(path) {
            return Err(io::Error::other("the path leaves the directory"));
        }
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let child = Self(fs::openat(&self.0, first, DIRECTORY | OFlags::NOFOLLOW, Mode::empty())?);
        if rest.is_empty() {
            Ok(child)
        } else {
            child.below(rest)
        }
    }

    pub fn has(&self, name: &str) -> bool {
        fs::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW).is_ok()
    }

    /// The entries, in order of name, whose names are plain.
    pub fn names(&self) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in fs::Dir::read_from(&self.0)? {
            let entry = entry?;
            let name = entry.file_name().to_str().ok().filter(|name| is_plain_path(name));
            names.extend(name.map(String::from));
        }
        names.sort();
        Ok(names)
    }

    /// The start of a regular file.
    pub fn read(&self, name: &str, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file(name, OFlags::RDONLY)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(super) fn file(&self, name: &str, flags: OFlags) -> io::Result<File> {
        // Without NONBLOCK, opening a named pipe would wait for ever.
        let flags = flags | OFlags::NOFOLLOW | OFlags::CLOEXEC | OFlags::NONBLOCK;
        let file = File::from(fs::openat(&self.0, name, flags, Mode::from_raw_mode(0o666))?);
        match file.metadata()?.is_file() {
            true => Ok(file),
            false => Err(io::Error::other("it is not a regular file")),
        }
    }

    pub(super) fn create_file(&self, name: &str) -> io::Result<File> {
        self.file(name, OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL)
    }

    pub(super) fn create_folder(&self, name: &str) -> io::Result<()> {
        Ok(fs::mkdirat(&self.0, name, Mode::from_raw_mode(0o777))?)
    }

    pub(super) fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        Ok(fs::renameat(&self.0, from, &self.0, to)?)
    }

    /// Removes a regular file or an empty folder, and nothing else.
    pub(super) fn remove(&self, name: &str) -> io::Result<()> {
        let mode = fs::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW)?.st_mode;
        match fs::FileType::from_raw_mode(mode) {
            fs::FileType::RegularFile => Ok(fs::unlinkat(&self.0, name, AtFlags::empty())?),
            _ => Ok(fs::unlinkat(&self.0, name, AtFlags::REMOVEDIR)?),
        }
    }
}
