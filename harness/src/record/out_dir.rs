//! The output directory. It may hold the user's files too, and those are never touched.
//!
//! Each path goes into a manifest before it is made, so that the next run knows what to clear
//! away, even after SIGKILL. The manifest also carries the lock.

use super::folder::{is_plain_path, split};
use super::{Folder, HTML_FILE, JUNIT_FILE, RESULTS_FILE};
use crate::input::plain;
use crate::util::lock;
use rustix::fs::{flock, FlockOperation, OFlags};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const MANIFEST: &str = ".clvet-manifest";
const HEADER: &str = "# What clvet wrote here, and will remove before it writes here again.\n";
const LOGS: &str = "logs";
const NOT_OURS: &str =
    "clvet did not write it, so will not replace it; move it or use another --out";

#[derive(Debug)]
pub struct OutDir {
    path: PathBuf,
    root: Folder,
    manifest: File,
    /// The files that [`Self::write_with`] has made, and so may replace.
    replaceable: Mutex<HashSet<String>>,
}

impl OutDir {
    /// Creates the directory, locks it, and clears away what an earlier clvet wrote there.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, String> {
        let path = path.as_ref();
        let unusable = |error: io::Error| {
            format!("cannot write to the output directory {}: {}", path.display(), plain(&error))
        };
        let root = fs::create_dir_all(path).and_then(|()| Folder::open(path)).map_err(unusable)?;
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::APPEND;
        let manifest = root.file(MANIFEST, flags).map_err(unusable)?;
        // Any other error means a file system without locks, which is no reason not to run.
        let locked = flock(&manifest, FlockOperation::NonBlockingLockExclusive);
        if locked == Err(rustix::io::Errno::WOULDBLOCK) {
            return Err(format!(
                "another clvet is writing to {}; use another --out",
                path.display()
            ));
        }
        let out = Self { path: path.into(), root, manifest, replaceable: Mutex::default() };
        out.clear()?;
        Ok(out)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For reading back what was written.
    pub fn folder(&self) -> &Folder {
        &self.root
    }

    fn clear(&self) -> Result<(), String> {
        let mut bytes = Vec::new();
        (&self.manifest).read_to_end(&mut bytes).map_err(|error| self.error(MANIFEST, &error))?;
        let text = String::from_utf8_lossy(&bytes);
        let refuse = |name| Err(self.error(name, &io::Error::other(NOT_OURS)));
        if !text.starts_with(HEADER) && !HEADER.starts_with(&*text) {
            return refuse(MANIFEST);
        }
        let entries = text.lines().filter_map(|line| line.strip_suffix('\t'));
        let ours: Vec<&str> = entries.filter(|path| is_plain_path(path)).collect();
        // Refuse now what would otherwise fail after the cases have run.
        for name in [RESULTS_FILE, JUNIT_FILE, HTML_FILE] {
            let is_ours = ours.contains(&name) && self.root.read(name, 0).is_ok();
            if self.root.has(name) && !is_ours {
                return refuse(name);
            }
        }
        if self.root.has(LOGS) && self.root.below(LOGS).is_err() {
            return refuse(LOGS);
        }
        for path in ours.into_iter().rev() {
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
            .map_err(|error| self.error(MANIFEST, &error))
    }

    fn error(&self, relative: &str, error: &io::Error) -> String {
        format!("cannot write {}: {}", self.path.join(relative).display(), plain(error))
    }

    /// The tab marks an entry as whole: a full disk could cut one down to another file's name.
    fn declare(&self, paths: &[impl AsRef<str>]) -> io::Result<()> {
        if !paths.iter().all(|path| is_plain_path(path.as_ref())) {
            return Err(io::Error::other("the path leaves the output directory"));
        }
        let entries = paths.iter().flat_map(|path| ["\n", path.as_ref(), "\t"]);
        (&self.manifest).write_all(entries.collect::<String>().as_bytes())
    }

    /// Opens a folder, and makes it first where it is missing.
    fn make(&self, path: &str) -> io::Result<Folder> {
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
    ) -> Result<(), String> {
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

    /// Puts a case's files, empty ones aside, into a new folder. Returns its relative path.
    pub fn write_logs(
        &self,
        device: &str,
        case: &str,
        files: &[(&str, &[u8])],
    ) -> Result<String, String> {
        let parent = format!("{LOGS}/{}", file_name(device));
        let stem = format!("{}-{:06x}", file_name(case), digest(device, case) >> 8);
        let write = || {
            let device_folder = self.make(&parent)?;
            let (mut name, mut copy) = (stem.clone(), 1);
            while let Err(error) = device_folder.create_folder(&name) {
                if error.kind() != ErrorKind::AlreadyExists {
                    return Err(error);
                }
                copy += 1;
                name = format!("{stem}-{copy}");
            }
            let path = format!("{parent}/{name}");
            let files = files.iter().filter(|(_, bytes)| !bytes.is_empty());
            let mut paths = vec![path.clone()];
            paths.extend(files.clone().map(|(file, _)| format!("{path}/{file}")));
            self.declare(&paths)?;
            let folder = device_folder.below(&name)?;
            for (file, bytes) in files {
                folder.create_file(file)?.write_all(bytes)?;
            }
            Ok(path)
        };
        write().map_err(|error| self.error(&format!("{parent}/{stem}"), &error))
    }
}

/// A name that shells, URLs, Windows and CI artifact stores all take as it is.
fn file_name(text: &str) -> String {
    const MAX_LENGTH: usize = 100;
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "_=,+.".contains(c);
    let words: Vec<&str> = text.split(|c| !is_safe(c)).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(MAX_LENGTH).collect();
    match name.trim_matches(['.', '-']) {
        "" => "_".into(),
        name => name.into(),
    }
}

/// FNV-1a, so that ids with one readable form still keep their own folder from run to run.
fn digest(device: &str, case: &str) -> u32 {
    let bytes = device.bytes().chain([0]).chain(case.bytes()).chain([0]);
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    const LOG: &[(&str, &[u8])] = &[("build.log", b"text"), ("empty.log", b"")];

    fn write(out: &OutDir, relative: &str, bytes: &[u8]) -> Result<(), String> {
        out.write_with(relative, |file| file.write_all(bytes))
    }

    #[test]
    fn a_second_run_removes_only_what_the_first_wrote() {
        let dir = tempfile::tempdir().unwrap();
        let at = |path: &str| dir.path().join(path);
        let out = OutDir::open(dir.path()).unwrap();
        let [kept, gone] = ["s::a", "s::b"].map(|id| out.write_logs("pocl/0", id, LOG).unwrap());
        write(&out, RESULTS_FILE, b"1").and_then(|()| write(&out, RESULTS_FILE, b"2")).unwrap();
        assert_eq!(fs::read(at(RESULTS_FILE)).unwrap(), b"2");
        for mine in ["mine", &format!("{kept}/mine")] {
            fs::write(at(mine), "mine").unwrap();
        }
        assert!(write(&out, "mine", b"x").unwrap_err().contains("did not write it"));
        assert!(OutDir::open(dir.path()).unwrap_err().contains("another clvet"));
        drop(out);

        OutDir::open(dir.path()).unwrap();
        assert!(at("mine").exists() && at(&kept).join("mine").exists());
        assert!(!at(RESULTS_FILE).exists() && !at(&gone).exists());
        assert!(!at(&kept).join("build.log").exists());
    }

    #[test]
    fn a_foreign_report_or_a_link_is_refused() {
        let (dir, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::write(dir.path().join(JUNIT_FILE), "mine").unwrap();
        assert!(OutDir::open(dir.path()).unwrap_err().contains("junit.xml: clvet did not write"));
        fs::remove_file(dir.path().join(JUNIT_FILE)).unwrap();

        let out = OutDir::open(dir.path()).unwrap();
        let logs = dir.path().join(out.write_logs("d", "s::a", LOG).unwrap());
        fs::rename(&logs, outside.path().join("moved")).unwrap();
        symlink(outside.path().join("moved"), &logs).unwrap();
        symlink(outside.path(), dir.path().join("link")).unwrap();
        assert!(write(&out, "link/x", b"x").is_err() && write(&out, "../x", b"x").is_err());
        drop(out);
        OutDir::open(dir.path()).unwrap();
        assert!(outside.path().join("moved/build.log").exists());
    }

    #[test]
    fn folders_are_safe_readable_and_distinct() {
        let dir = tempfile::tempdir().unwrap();
        let out = OutDir::open(dir.path()).unwrap();
        let long = "é/x".repeat(500);
        let ids = ["s::a[T=float,n=1]", "../../x", "..", "a b", "a/b", "a/b", "", "\n", &long];
        let folders = ids.map(|id| out.write_logs("../0", id, LOG).unwrap());
        assert!(folders[0].starts_with("logs/0/s-a-T=float,n=1-"), "{}", folders[0]);
        assert_eq!(folders.iter().collect::<HashSet<_>>().len(), ids.len());
        for folder in folders {
            assert!(folder.len() < 130 && folder.split('/').count() == 3, "{folder}");
            assert_eq!(fs::read_dir(dir.path().join(folder)).unwrap().count(), 1);
        }
    }
}
