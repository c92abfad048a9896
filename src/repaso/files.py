"""Writing a file so that no reader, and no crash, ever sees half of it."""

import errno
import fcntl
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

# One fixed name, so that the next write clears what a crash left behind.
TEMPORARY = ".repaso.tmp"


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Replace the file behind `path`, keeping symlinks to it and its mode. `mode` is for a new file."""
    with staged(target := path.resolve(), content, mode) as temporary:
        temporary.replace(target)


@contextmanager
def staged(target: Path, content: bytes | None, mode: int) -> Iterator[Path]:
    """A file beside the target, to take its place. Without content, only the name is held."""
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(TEMPORARY)
    # The daemon, a run and a hook may write in one folder at once, and would rename each other's files.
    with locked(target.parent) as folder:
        temporary.unlink(missing_ok=True)
        try:
            if content is not None:
                with os.fdopen(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
                    with suppress(FileNotFoundError):
                        os.fchmod(file.fileno(), stat.S_IMODE(target.stat().st_mode))
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
            yield temporary
        finally:
            temporary.unlink(missing_ok=True)
        # Or a power cut could take back a write that is on record as made. Not every file system can do this.
        with suppress(OSError):
            os.fsync(folder)


@contextmanager
def locked(folder: Path, patience: float = 60) -> Iterator[int]:
    """Yields the folder's descriptor. If this process is killed, a child that has it keeps the lock until it ends."""
    descriptor, deadline = os.open(folder, os.O_RDONLY), time.monotonic() + patience
    try:
        while not _lock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB):
            if time.monotonic() > deadline:
                raise TimeoutError(errno.ETIMEDOUT, "Another program keeps it locked", str(folder))
            time.sleep(0.01)
        yield descriptor
    finally:
        _lock(descriptor, fcntl.LOCK_UN)
        os.close(descriptor)


def _lock(descriptor: int, operation: int) -> bool:
    try:
        fcntl.flock(descriptor, operation)
    except OSError as error:
        # Some network file systems cannot lock a folder, which is no reason to write nothing there.
        return not isinstance(error, BlockingIOError)
    return True


@cache
def bundled(name: str) -> Path:
    """A top-level folder or file of the project: inside the package in a wheel, beside `src/` in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).exists() else package.parents[1] / name


def tidy_path(path: Path | str) -> str:
    """The path as a person would write it, with `~` for their home."""
    path = Path(path)
    if path.is_absolute() and path.is_relative_to(home := Path.home()):
        return str("~" / path.relative_to(home))
    return str(path)
