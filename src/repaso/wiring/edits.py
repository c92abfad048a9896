"""Edits to other programs' files: tried on a draft, then written all together or not at all."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from repaso.errors import TryLater, UsageError
from repaso.files import tidy_path, write_atomically


@dataclass
class Change:
    path: Path
    # None for no file. These may hold the person's secrets: show `details`, which is repaso's own text.
    before: str | None = field(repr=False)
    after: str | None = field(repr=False)
    parts: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)

    @property
    def what(self) -> str:
        return ", ".join(dict.fromkeys(self.parts))


class Draft:
    def __init__(self) -> None:
        self._files: dict[Path, Change] = {}

    def file(self, path: Path) -> Change:
        if (key := real(path)) not in self._files:
            self._files[key] = Change(path, text := exact_text(path), text)
        return self._files[key]

    def edit(self, path: Path, editor: Callable[[str], str], part: str, details: str = "") -> None:
        """`editor` raises ValueError for a text that it cannot use."""
        change = self.file(path)
        try:
            text = editor(change.after or "")
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{tidy_path(path)} cannot be used: {error}. Correct it and try again.") from None
        if text != (change.after or ""):
            change.after = text
            change.parts.append(part)
            change.details += details.splitlines()

    def changes(self) -> list[Change]:
        return [change for change in self._files.values() if change.after != change.before]


def real(path: Path | str) -> Path:
    return Path(os.path.realpath(path))


def exact_text(path: Path) -> str | None:
    """Gives the same bytes again when it is written, valid UTF-8 or not."""
    if not os.path.exists(path):  # noqa: PTH110 (Path's raises if denied)
        return None
    try:
        if not path.is_file():
            raise UsageError(f"{tidy_path(path)} is not a file. Move it away and try again.")
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{tidy_path(path)} cannot be read: {error.strerror}. Check its permissions.") from None
    if b"\0" in content:
        raise UsageError(f"{tidy_path(path)} is not UTF-8 text. Save it as UTF-8 and try again.")
    return content.decode(errors="surrogateescape")


def absent(paths: Iterable[Path]) -> list[str]:
    """The files and folders that writing these would make."""
    return [str(place) for path in map(real, paths) for place in (path, *path.parents) if not os.path.lexists(place)]


def remove_empty(folders: Iterable[Path | str]) -> None:
    for folder in sorted(map(Path, folders), reverse=True):
        with suppress(OSError):
            folder.rmdir()


def check_writable(changes: list[Change]) -> None:
    for change in changes:
        file = real(change.path)
        folder = next(filter(os.path.exists, file.parents))
        if not (folder.is_dir() and all(os.access(path, os.W_OK) for path in (folder, file) if os.path.lexists(path))):
            raise UsageError(f"{tidy_path(file)} cannot be written. Make it and its folder writable and try again.")


def write_all(changes: list[Change]) -> None:
    done, new = [], absent(change.path for change in changes)
    try:
        for change in changes:
            if exact_text(change.path) != change.before:
                raise TryLater(f"{tidy_path(change.path)} was written by another program just now. Try again.")
            done.append(change)
            _write(change.path, change.after)
    except BaseException:
        for change in done:
            with suppress(OSError, UsageError):
                if exact_text(change.path) == change.after:
                    _write(change.path, change.before)
        remove_empty(new)
        raise


def _write(path: Path, text: str | None) -> None:
    if text is None:
        real(path).unlink()
    else:
        write_atomically(path, text.encode(errors="surrogateescape"), 0o600)
