"""Vendors the locked crates, less what a Debian build does not compile."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

# Debian's release architectures.
TARGETS = [
    "aarch64-unknown-linux-gnu",
    "armv5te-unknown-linux-gnueabi",
    "armv7-unknown-linux-gnueabihf",
    "i686-unknown-linux-gnu",
    "loongarch64-unknown-linux-gnu",
    "powerpc64le-unknown-linux-gnu",
    "riscv64gc-unknown-linux-gnu",
    "s390x-unknown-linux-gnu",
    "x86_64-unknown-linux-gnu",
]
# They hold fuzzer output and other files that have no source, and no build reads them.
UNBUILT_FOLDERS = ["tests", "benches", "testdata", ".github"]


@dataclass(frozen=True)
class Crate:
    name: str
    version: str
    licence: str
    authors: list[str]
    directory: Path
    is_built: bool


def cargo(tree: Path, *arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--quiet"]
    return subprocess.run(command, cwd=tree, check=True, stdout=subprocess.PIPE, text=True).stdout


def built_crates(tree: Path) -> set[tuple[str, str]]:
    listing = cargo(tree, "tree", "--edges=normal,build", "--prefix=none", *(f"--target={target}" for target in TARGETS))
    return set(re.findall(r"^(\S+) v(\S+)", listing, re.MULTILINE))


def hollow_out(directory: Path) -> None:
    """Cargo reads the manifest of every locked crate, even one for Windows or for tests, so that stays."""
    manifest = (directory / "Cargo.toml").read_bytes()
    shutil.rmtree(directory)
    (directory / "src").mkdir(parents=True)
    (directory / "src/lib.rs").touch()
    (directory / "Cargo.toml").write_bytes(manifest)


def trim(crate: Crate) -> None:
    checksums = crate.directory / ".cargo-checksum.json"
    package = json.loads(checksums.read_text())["package"]
    if not crate.is_built:
        hollow_out(crate.directory)
    for name in UNBUILT_FOLDERS:
        shutil.rmtree(crate.directory / name, ignore_errors=True)
    # dh_clean would delete it.
    (crate.directory / "Cargo.toml.orig").unlink(missing_ok=True)
    checksums.write_text(json.dumps({"files": {}, "package": package}))


def vendor_crates(tree: Path) -> list[Crate]:
    built = built_crates(tree)
    cargo(tree, "vendor", "--versioned-dirs", "vendor")
    crates = []
    for package in json.loads(cargo(tree, "metadata", "--format-version=1"))["packages"]:
        if package["source"]:
            name, version = package["name"], package["version"]
            directory = tree / "vendor" / f"{name}-{version}"
            crates.append(Crate(name, version, package["license"] or "", package["authors"], directory, (name, version) in built))
    for crate in crates:
        trim(crate)
    return sorted(crates, key=lambda crate: crate.directory)
