"""One run at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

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
    lock = FileLock(state / f"{name}.lock")
    try:
        lock.acquire(timeout=wait_seconds)
    except Timeout:
        raise TryLater(BUSY[name]) from None
    try:
        yield
    finally:
        lock.release()


def is_held(state: Path, name: str) -> bool:
    try:
        with hold(state, name, wait_seconds=0):
            return False
    except TryLater:
        return True
