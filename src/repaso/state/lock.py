"""One run at a time. Not with the filelock package: `status` asks too, and has no time to import it."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from repaso.errors import TryLater
from repaso.state.database import make_private

BUSY = {
    "backup": "Another backup is being made. Try again when it has finished.",
    "run": "Another repaso run is active. Nothing was changed; try again when it has finished.",
    "daemon": "A repaso daemon is already running for this memory. See it with: repaso status",
}


@contextmanager
def hold(state: Path, name: str = "run", wait_seconds: float = 2) -> Iterator[None]:
    """The kernel holds the lock for the process, so a crash cannot leave it behind."""
    make_private(state)
    deadline = time.monotonic() + wait_seconds
    with (state / f"{name}.lock").open("ab") as lock:
        while not _take(lock):
            if time.monotonic() >= deadline:
                raise TryLater(BUSY[name])
            time.sleep(0.05)
        yield


@contextmanager
def turn_at(state: Path, name: str) -> Iterator[None]:
    """For a small file in the state folder. Unlike `hold`, it waits for as long as it takes."""
    state.mkdir(parents=True, exist_ok=True, mode=0o700)
    with (state / f"{name}.lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _take(lock: BinaryIO) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_held(state: Path, name: str) -> bool:
    try:
        with hold(state, name, wait_seconds=0):
            return False
    except TryLater:
        return True
