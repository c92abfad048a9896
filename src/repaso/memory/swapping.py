"""Reading and replacing a file while other programs may be writing it and take no lock."""

import errno
import fcntl
import io
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from repaso.files import staged

# For Linux's renameat2.
_HERE, _IF_FREE, _EXCHANGE = -100, 1, 2
SAVING_SECONDS = 2


def read_once_saved(name: str) -> bytes:
    """Many programs empty a file before they write it. Caught between the two, a note would pass for deleted."""
    with io.FileIO(name) as opened:
        if content := opened.readall():
            return content
    file = Path(name)
    while not (content := file.read_bytes()):
        if not (abs(time.time() - file.stat().st_mtime) < SAVING_SECONDS and _is_open_for_writing(file)):
            return file.read_bytes()
        time.sleep(0.01)
    return content


def swap(file: Path, expected: bytes | None, content: bytes | None, mode: int = 0o666) -> bool:
    """False, with the file as they have it, if someone else has changed it or is writing it. None is no file."""
    with staged(target := file.resolve(), content, mode) as temporary:
        if _content(target) != expected:
            return False
        # Someone may write right after that look, so the old file is taken out whole and looked at again.
        if content is None:
            source, destination, way = target, temporary, _IF_FREE
        else:
            source, destination, way = temporary, target, _IF_FREE if expected is None else _EXCHANGE
        try:
            if not _rename(source, destination, way):
                source.replace(destination)
            elif expected is not None and (_is_open_for_writing(temporary) or _content(temporary) != expected):
                _put_back(temporary, target, way, content)
                return False
        except (FileExistsError, FileNotFoundError):
            return False
        return True


def _put_back(theirs: Path, target: Path, way: int, ours: bytes | None) -> None:
    """If they have saved once more meanwhile, over repaso's version, each of their two may hold something new."""
    with suppress(FileExistsError):
        _rename(theirs, target, way)
    if theirs.exists() and (_is_open_for_writing(theirs) or _content(theirs) != ours):
        copy = theirs.rename(target.with_name(f"{target.stem[:40]}.conflict-{os.urandom(4).hex()}"))
        raise OSError(errno.EBUSY, f"another program saved it twice just then, and one version is kept as {copy.name}")


def _content(file: Path) -> bytes | None:
    with suppress(FileNotFoundError):
        return file.read_bytes()
    return None


def _rename(source: Path, destination: Path, way: int) -> bool:
    """False where the system or the file system has no such way."""
    import ctypes  # Late, as most commands write nothing.

    rename = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)
    if rename and not rename(_HERE, bytes(source), _HERE, bytes(destination), way):
        return True
    if not rename or (number := ctypes.get_errno()) in (errno.EINVAL, errno.ENOSYS, errno.EOPNOTSUPP):
        return False
    raise OSError(number, os.strerror(number), str(destination))


def _is_open_for_writing(file: Path) -> bool:
    """Linux grants no read lease on such a file."""
    if sys.platform == "linux":
        with file.open("rb") as opened:
            # The holder of a lease gets a signal when someone opens the file, by default a fatal one.
            fcntl.fcntl(opened, fcntl.F_SETSIG, signal.SIGURG)
            try:
                fcntl.fcntl(opened, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            except OSError as error:
                return error.errno == errno.EAGAIN
    return False
