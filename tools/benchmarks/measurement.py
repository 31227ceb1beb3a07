"""Measure the time of a function call, and the time and memory of a process with its children."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from statistics import median
from tempfile import gettempdir
from typing import NamedTuple

SVW = (sys.executable, "-m", "svw")
_DEVNULL = Path(os.devnull)
# A child's peak memory starts from its parent's, so a small launcher process spawns the command.
_LAUNCHER = """
import os, sys, time
start_time = time.perf_counter()
actions = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=actions), 0)
wall_seconds = time.perf_counter() - start_time
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, wall_seconds, usage.ru_maxrss)
"""


class ResourceUsage(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float  # Of the largest process.


def compute_median_usage(usages: Iterable[ResourceUsage]) -> ResourceUsage:
    return ResourceUsage(*map(median, zip(*usages, strict=True)))


def time_call(function: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """Return the seconds that `function()` takes, by default in CPU time."""
    start_time = clock()
    function()
    return clock() - start_time


def measure_process(
    command: Sequence[str | Path], cwd: Path | None = None, exit_codes: Collection[int] = (0,), stdin: Path = _DEVNULL
) -> ResourceUsage:
    """Run `command` once and discard its output. Python caches bytecode, as it does for an installed package."""
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONPYCACHEPREFIX": f"{gettempdir()}/svw-bytecode"}
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        environment.pop(name, None)
    with stdin.open("rb") as stream:
        launcher = [sys.executable, "-S", "-c", _LAUNCHER, *command]
        process = subprocess.run(launcher, cwd=cwd, env=environment, stdin=stream, capture_output=True, text=True)
    fields = process.stdout.split()
    if not fields or int(fields[0]) not in exit_codes:
        raise RuntimeError(f"{command[0]} failed: {process.stdout}{process.stderr}")
    rss_units_per_megabyte = 1e6 if sys.platform == "darwin" else 1e3
    return ResourceUsage(float(fields[1]), float(fields[2]), int(fields[3]) / rss_units_per_megabyte)
