//! Chooses where the shipped suites come from, and compiles the layer that records a program's
//! calls: see "Building" in docs/architecture.md.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let (root, copy) = (folder("CARGO_MANIFEST_DIR"), folder("OUT_DIR").join("suites"));
    // Embedding a copy keeps the compiler from watching the files themselves.
    fs::remove_dir_all(&copy).ok();
    copy_tree(&root.join("suites"), &copy)?;
    let is_development =
        env::var("PROFILE").is_ok_and(|profile| profile == "debug") && root.join(".git").exists();
    if is_development {
        println!("cargo:rustc-env=CLVET_LIVE_SUITES={}", root.join("suites").display());
        println!("cargo:rerun-if-changed=harness/src");
    } else {
        println!("cargo:rerun-if-changed=suites");
    }
    compile_recorder(&root.join("harness/recorder"), &folder("OUT_DIR").join("recorder.so"))
}

/// With the target's C compiler, which Rust needs anyway, as its linker.
fn compile_recorder(sources: &Path, library: &Path) -> io::Result<()> {
    println!("cargo:rerun-if-changed=harness/recorder");
    println!("cargo:rerun-if-env-changed=LDFLAGS");
    let paths = fs::read_dir(sources)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
    paths.sort();
    let mut command = cc::Build::new().pic(true).opt_level(1).get_compiler().to_command();
    command.args(["-shared", "-s", "-pthread", "-fvisibility=hidden", "-Wl,-z,nodelete"]);
    command.args(["-D_GNU_SOURCE", "-D_FILE_OFFSET_BITS=64"]);
    command.args(env::var("LDFLAGS").unwrap_or_default().split_whitespace());
    match command.args(paths).arg("-o").arg(library).status()?.success() {
        true => Ok(()),
        false => Err(io::Error::other(format!("{command:?} failed"))),
    }
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        match entry.path().is_dir() {
            true => copy_tree(&entry.path(), &to.join(entry.file_name()))?,
            false => fs::write(to.join(entry.file_name()), fs::read(entry.path())?)?,
        }
    }
    Ok(())
}
