"""Times commands."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence

from lib.common import die

Command = Sequence[str | Path]


@dataclass(frozen=True, order=True)
class Sample:
    wall: float
    cpu: float
    peak_mib: float  # Of the largest single process.
    output: str


def measure(command: Command, variables: Mapping[str, str] | None = None, stdin: str = "") -> Sample:
    """Runs a command that must succeed."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.perf_counter()
        child = subprocess.Popen(
            command, env={**os.environ, **(variables or {})}, stdin=subprocess.PIPE, stdout=output, stderr=output, text=True
        )
        assert child.stdin
        with child.stdin:
            child.stdin.write(stdin)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    if child.returncode:
        die(f"{' '.join(map(str, command))} exits {child.returncode}:\n{text[-4000:]}")
    return Sample(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, text)


def median(samples: Sequence[Sample]) -> Sample:
    """By wall time; of an even number, the slower of the middle two."""
    return sorted(samples)[len(samples) // 2]
