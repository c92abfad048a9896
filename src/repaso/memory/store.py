"""A folder of memory files, read and written without changing a byte in passing."""

import errno
import os
import re
import stat
import unicodedata
from pathlib import Path

from repaso.errors import RepasoError
from repaso.files import tidy_path, write_atomically
from repaso.memory.layout import USUAL_SPELLING, Role, role_of
from repaso.memory.repository import Repository
from repaso.words import readable

NOTE_BYTES = 2_000_000
_NAME_BYTES = 255
# Unlike a full disk, these come from the one path and will not pass with time.
_PATH_ERRORS = (errno.EACCES, errno.EPERM, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.EILSEQ)


class Unusable(RepasoError):
    """A path that repaso will not read or write, and why."""


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def to_text(content: bytes) -> str:
    return content.decode("utf-8", "surrogateescape")


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Store:
    """Paths are relative to the root, with `/`."""

    def __init__(self, root: Path, repository: Repository) -> None:
        self.root = root.resolve()
        self.repository = repository

    def locate(self, given: str) -> str:
        """The real path behind `..`, symlinks and letter case."""
        sizes = [len(part) for part in given.encode(errors="replace").split(b"/")]
        if not given.strip() or re.search(r"[\x00-\x1f\\]", given) or max(sizes) > _NAME_BYTES or sum(sizes) > 1000:
            raise Unusable("That is not a usable file name.")
        try:
            real = self._match_case((self.root / Path(given).expanduser()).resolve()).resolve()
            if real.is_relative_to(self.root):
                return real.relative_to(self.root).as_posix()
        except (OSError, RuntimeError) as error:
            raise Unusable(f"The path cannot be followed: {error}.") from None
        raise Unusable(f"It leads outside the memory home, to {tidy_path(real)}.")

    def _match_case(self, path: Path) -> Path:
        # macOS takes user.md for USER.md. Doing so everywhere means that no spelling slips past a layer.
        if not path.is_relative_to(self.root):
            return path
        here = self.root
        for part in path.relative_to(self.root).parts:
            names = os.listdir(here) if here.is_dir() else []  # noqa: PTH208 (only names are wanted)
            if part not in names:
                usual = USUAL_SPELLING.get(_caseless(part), part) if here == self.root else part
                part = next((name for name in names if _caseless(name) == _caseless(part)), usual)
            here /= part
        return here

    def read(self, path: str) -> str | None:
        file = self.root / path
        try:
            status = file.stat()
            if not stat.S_ISREG(status.st_mode):
                raise Unusable(f"{path} is not a file.")
            if status.st_size > NOTE_BYTES:
                raise Unusable(f"{path} is larger than {NOTE_BYTES:,} bytes. Split it.")
            content = file.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise Unusable(f"{path} cannot be read: {error.strerror}.") from None
        if b"\0" in content:
            raise Unusable(f"{path} is not UTF-8 text. Save it again as UTF-8.")
        return to_text(content)

    def exists(self, path: str) -> bool:
        # Unlike Path.exists, this does not raise for a name that is too long, which any link may hold.
        return os.path.exists(self.root / path)  # noqa: PTH110

    def mode(self, path: str) -> int | None:
        file = self.root / path
        return stat.S_IMODE(file.stat().st_mode) if file.exists() else None

    def write(self, path: str, text: str | None, mode: int | None = None) -> None:
        """None deletes the file. `mode` is for a file that is not there yet."""
        file = self.root / path
        try:
            if text is None:
                file.unlink(missing_ok=True)
            else:
                write_atomically(file, to_bytes(text), mode or 0o666)
        except OSError as error:
            if error.errno not in _PATH_ERRORS:
                raise
            raise Unusable(f"{path} cannot be written: {error.strerror}.") from None

    def link(self, path: str, target: str) -> None:
        temporary = (self.root / path).with_name(".repaso.link")
        temporary.unlink(missing_ok=True)
        temporary.symlink_to(target)
        temporary.replace(self.root / path)

    def survey(self) -> tuple[set[str], dict[str, str]]:
        """The Markdown files of the layout, and the symlinks among them with where each leads."""
        files, symlinks = set(), {}
        folders = [""] if self.root.is_dir() else []
        for folder in folders:
            with os.scandir(self.root / folder) as entries:
                for entry in entries:
                    path = folder + entry.name
                    if readable(path) != path:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        if role_of(f"{path}/any.md") is not Role.OTHER and os.access(entry, os.R_OK | os.X_OK):
                            folders.append(path + "/")
                    elif role_of(path) is Role.OTHER:
                        continue
                    elif entry.is_symlink():
                        symlinks[path] = os.path.relpath(os.path.realpath(entry), self.root)
                    else:
                        files.add(path)
        return files, symlinks


class Rehearsal(Store):
    """A store for dry runs: what is written stays in memory."""

    def __init__(self, root: Path, repository: Repository) -> None:
        super().__init__(root, repository)
        self._written: dict[str, str | None] = {}

    def read(self, path: str) -> str | None:
        return self._written[path] if path in self._written else super().read(path)

    def exists(self, path: str) -> bool:
        return self._written[path] is not None if path in self._written else super().exists(path)

    def write(self, path: str, text: str | None, mode: int | None = None) -> None:
        self._written[path] = text

    def link(self, path: str, target: str) -> None:
        self._written[path] = None

    def survey(self) -> tuple[set[str], dict[str, str]]:
        files, symlinks = super().survey()
        files |= {path for path in self._written if role_of(path) is not Role.OTHER}
        return {path for path in files if self._written.get(path, "") is not None}, symlinks
