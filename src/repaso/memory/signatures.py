"""Tells that a file has changed, without reading it."""

import os
import time
from pathlib import Path

# Some file systems keep times no finer, so that a second change could leave them as they were.
SETTLING_SECONDS = 2

Signature = tuple[int, ...] | None


def is_at_rest(status: os.stat_result) -> bool:
    return abs(time.time() - status.st_ctime) > SETTLING_SECONDS


def lasting_signature(status: os.stat_result) -> Signature:
    """None for a file that has only just changed, and could do so again unseen."""
    return (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns) if is_at_rest(status) else None


def signature_of(path: Path | str) -> str:
    """Stays the same only while the file does. Empty if there is none."""
    try:
        status = os.stat(path)  # noqa: PTH116 (every run and search does this for every file)
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns if is_at_rest(status) else time.time()}"
