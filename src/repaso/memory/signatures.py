"""Tells that a file has changed, without reading it."""

import os
import time
from pathlib import Path

# Some file systems keep times no finer, so that a second change could leave them as they were.
SETTLING_SECONDS = 2


def is_at_rest(status: os.stat_result) -> bool:
    return abs(time.time() - status.st_ctime) > SETTLING_SECONDS


def signature_of(path: Path | str) -> str:
    """Stays the same only while the file does. Empty if there is none."""
    try:
        status = os.stat(path)  # noqa: PTH116 (every run and search does this for every file)
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns if is_at_rest(status) else time.time()}"
