"""What the Python scripts under ci/ share."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, NoReturn, Sequence

PROJECT = Path(__file__).resolve().parents[2]
CACHE = Path(
    os.environ.get("CLVET_CI_CACHE") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clvet"
).resolve()

OWN_DRIVERS = {
    "pocl": ["--icd=pocl"],
    "rusticl": ["--icd=rusticl"],
    "oclgrind": ["--icd=oclgrind", "--variant=oclgrind"],
    "nvidia": ["--icd=nvidia"],
}

Result = dict[str, Any]


def die(message: str) -> NoReturn:
    print(f"{Path(sys.argv[0]).name}: {message}", file=sys.stderr)
    sys.exit(2)


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clvet", type=Path, metavar="PATH", help="the binary (default: build a release one)")
    return parser


def clvet_binary(given: Path | None) -> Path:
    if given:
        return given.resolve() if os.access(given, os.X_OK) else die(f"{given} is not a program")
    build = ["cargo", "build", "--release", "--locked", "--bin=clvet", "--message-format=json-render-diagnostics"]
    messages = subprocess.run(build, cwd=PROJECT, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return next(Path(path) for line in messages if (path := json.loads(line).get("executable")))


def on_stack(stack: str, command: Sequence[str | Path], *binds: Path) -> list[str | Path]:
    """Turns a clvet command into one that runs on a driver of this machine, or in a stack of ci/stacks."""
    if stack in OWN_DRIVERS:
        return [*command, *OWN_DRIVERS[stack]]
    subprocess.run([PROJECT / "ci/stacks", "setup", stack], check=True, stdout=sys.stderr)
    seen = [word for path in binds for word in ("--bind", str(path))]
    return [PROJECT / "ci/stacks", "run", stack, *seen, "--", *command]


def build_icds(directory: Path, *targets: str | Path) -> None:
    subprocess.run(["make", "-sC", PROJECT / "fixtures/fault-icd", f"OUT={directory}", "all", *targets], check=True)


def read_results(out: Path) -> list[Result]:
    return list(json.loads((out / "results.json").read_text())["results"])


def table_row(cells: Sequence[object]) -> str:
    """A row of a Markdown table."""
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"


def print_row(cells: Sequence[object]) -> None:
    print(table_row(cells), flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(cells)
    print_row(["---"] * len(cells))
