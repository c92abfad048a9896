"""What the speed benchmarks share: running a whole command in a scratch home, and measuring it."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

REPASO = [sys.executable, "-P", "-m", "repaso"]
BARE = [sys.executable, "-c", "pass"]


class Cost(NamedTuple):
    seconds: float
    processor: float  # Seconds, with those of its children.
    megabytes: float  # Of its largest process.


def environment(scratch: Path | str) -> dict[str, str]:
    return {"HOME": str(scratch), "PATH": os.defpath, "LANG": "C.UTF-8", "TZ": "UTC"}


def measure(command: list[str], variables: dict[str, str]) -> tuple[Cost, str]:
    """With what it printed."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, env=variables, cwd=variables["HOME"], stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        printed = output.read()
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{printed}")
    megabytes = usage.ru_maxrss / 1e6 * (1 if sys.platform == "darwin" else 1024)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes), printed


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def agents_in(home: Path) -> dict[str, str]:
    """The variables that lead repaso to the transcripts of another home, which it only reads."""
    return {"CLAUDE_CONFIG_DIR": str(home / ".claude"), "CODEX_HOME": str(home / ".codex")}


def machine() -> str:
    return f"Python {sys.version.split()[0]}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the end"
