"""The memory's files, in every store, read and written without changing a byte in passing."""

import errno
import os
import stat
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import EllipsisType
from typing import TYPE_CHECKING

from repaso.errors import RepasoError
from repaso.files import TEMPORARY, tidy_path, write_atomically
from repaso.limits import LARGEST_NOTE, NOTE_TOO_LARGE
from repaso.memory import adopted
from repaso.memory.git_process import GitFailed
from repaso.memory.layout import Role
from repaso.memory.layouts import home_layout
from repaso.memory.layouts.base import Layout
from repaso.memory.paths import Paths, Unusable
from repaso.memory.repository import Repository
from repaso.memory.signatures import Signature, lasting_signature
from repaso.memory.swapping import read_once_saved, swap
from repaso.words import squash

if TYPE_CHECKING:
    from repaso.settings import Settings

__all__ = ["Blocked", "Changed", "OutOfReach", "Rehearsal", "Store", "Unusable", "open_store", "to_bytes", "to_text"]

# Unlike a full disk or a read-only folder, these come from the one path and will not pass with time.
_PATH_ERRORS = (errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.EILSEQ)
Expected = str | EllipsisType | None


class Blocked(RepasoError):
    """A write that cannot be made just now, through no fault of the change."""

    def __init__(self, path: str, why: str) -> None:
        super().__init__(why)
        self.path = path


class Changed(Blocked):
    def __init__(self, path: str) -> None:
        super().__init__(path, f"another program keeps changing {tidy_path(path)}, or has it open for writing")


class OutOfReach(Unusable):
    """There is no telling what the file holds."""


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def to_text(content: bytes) -> str:
    return content.decode("utf-8", "surrogateescape")


def on_hold(layout: Layout, why: object) -> str:
    cause = squash(str(why)).removesuffix(".")
    return f"Changes to {tidy_path(layout.root)} are on hold: {cause}. They are made by the next run."


class Store(Paths):
    def __init__(
        self,
        home: Layout,
        others: Sequence[Layout] = (),
        repository_of: Callable[[Layout], Repository] = lambda layout: Repository(),
    ) -> None:
        super().__init__(home, others)
        self.repository_of = repository_of
        self.repository = repository_of(home)
        # A run goes through every note many times. Writing never relies on this: `swap` compares the bytes.
        self._last_read: dict[str, tuple[Signature, str]] = {}

    def obstacle(self, layout: Layout) -> str:
        """Why nothing may be written there just now, if anything."""
        try:
            why = layout.obstacle()
            return on_hold(layout, why) if why else self.repository_of(layout).obstacle()
        except (OSError, GitFailed) as error:
            if layout.is_home:
                raise
            return on_hold(layout, error)

    def obstacle_outside(self, paths: Sequence[str]) -> str:
        """The same for the stores of these paths, other than the memory home."""
        if away := [one for one in self.away for path in paths if path.startswith(one.prefix)]:
            return f"Changes to {tidy_path(away[0].root)} are on hold: it is not there. They are made once it is back."
        stores = {self.layout(path) for path in paths if self.is_known(path)} - {self.home}
        return next(filter(None, map(self.obstacle, stores)), "")

    def read(self, path: str) -> str | None:
        if not self.is_known(path):
            raise OutOfReach(f"{tidy_path(path)} is in no folder that repaso looks after just now.")
        file = self._file(path)
        try:
            status = os.stat(file)  # noqa: PTH116
            signature = lasting_signature(status)
            if signature and path in self._last_read and self._last_read[path][0] == signature:
                return self._last_read[path][1]
            if not stat.S_ISREG(status.st_mode):
                raise Unusable(f"{tidy_path(path)} is not a file.")
            if status.st_size > LARGEST_NOTE:
                raise Unusable(f"{tidy_path(path)} {NOTE_TOO_LARGE}. Split it.")
            content = read_once_saved(file)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise OutOfReach(f"{tidy_path(path)} cannot be read: {error.strerror}.") from None
        if b"\0" in content:
            raise Unusable(f"{tidy_path(path)} is not UTF-8 text. Save it again as UTF-8.")
        self._last_read[path] = signature, (text := to_text(content))
        return text

    def _file(self, path: str) -> str:
        """A Path would double the time, for thousands of notes."""
        return path if path.startswith("/") else f"{self.root}/{path}"

    def exists(self, path: str) -> bool:
        # Unlike Path.exists, this does not raise for a name that is too long, which any link may hold.
        return os.path.exists(self._file(path))  # noqa: PTH110

    def mode(self, path: str) -> int | None:
        file = self.root / path
        return stat.S_IMODE(file.stat().st_mode) if file.exists() else None

    def write(self, path: str, text: str | None, mode: int | None = None, over: Expected = ...) -> None:
        """None is no file. `mode` is for a new one. With `over`, it raises Changed unless the file holds that."""
        file, content = self.root / path, None if text is None else to_bytes(text)
        self._last_read.pop(path, None)
        try:
            if not isinstance(over, EllipsisType):
                if not swap(file, None if over is None else to_bytes(over), content, mode or 0o666):
                    raise Changed(path)
            elif content is None:
                file.unlink(missing_ok=True)
            else:
                write_atomically(file, content, mode or 0o666)
        except OSError as error:
            if error.errno in _PATH_ERRORS:
                raise Unusable(f"{tidy_path(path)} cannot be written: {error.strerror}.") from None
            raise Blocked(path, f"{tidy_path(path)} cannot be written: {error.strerror}.") from None

    def sweep(self, path: str) -> None:
        """Removes what an interrupted write has left beside it."""
        with suppress(OSError):
            (self.root / path).with_name(TEMPORARY).unlink()

    def link(self, path: str, target: str) -> None:
        temporary = (self.root / path).with_name(".repaso.link")
        temporary.unlink(missing_ok=True)
        temporary.symlink_to(target)
        temporary.replace(self.root / path)


class Rehearsal(Store):
    """A store for dry runs: what is written stays in memory."""

    def __init__(self, real: Store) -> None:
        super().__init__(real.home, [*real.others, *real.away])
        self._written: dict[str, str | None] = {}

    def read(self, path: str) -> str | None:
        return self._written[path] if path in self._written else super().read(path)

    def exists(self, path: str) -> bool:
        return self._written[path] is not None if path in self._written else super().exists(path)

    def write(self, path: str, text: str | None, mode: int | None = None, over: Expected = ...) -> None:
        self._written[path] = text

    def sweep(self, path: str) -> None:
        return None

    def link(self, path: str, target: str) -> None:
        self._written[path] = None

    def survey(self) -> tuple[set[str], dict[str, str]]:
        files, symlinks = super().survey()
        files |= {path for path in self._written if self.role(path) is not Role.OTHER}
        return {path for path in files if self._written.get(path, "") is not None}, symlinks


def open_store(
    settings: "Settings", repository_of: Callable[[Layout], Repository] = lambda layout: Repository()
) -> Store:
    others = adopted.layouts_of(adopted.load(settings.paths.state).stores, settings.conversations.exclude_projects)
    return Store(home_layout(settings.paths.memory.resolve()), others, repository_of)
