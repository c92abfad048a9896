"""Finds the files that may hold conversations. Lists and stats them; opens none."""

import fnmatch
import marshal
import os
import stat
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from repaso.conversations.file_names import SUFFIXES, companion, fuller_twin, is_transcript, may_hold_transcripts
from repaso.conversations.readers import READERS
from repaso.errors import UsageError
from repaso.files import tidy_path

SOURCES_PER_PACK = 200


class Source(NamedTuple):
    modified: int
    path: str
    size: int
    signature: str
    named: bool  # by the person, rather than found in an agent's own folder
    given: bool  # by its own name, rather than by its folder's

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]


class SourceList:
    """Kept packed while they are read, so that ten years of files take hardly more memory than one."""

    def __init__(self, sources: Iterable[Source]) -> None:
        rows = map(tuple, sources)
        self._packs: list[bytes] = []
        self._count = 0
        while some := list(islice(rows, SOURCES_PER_PACK)):
            self._packs.append(zlib.compress(marshal.dumps(some), zlib.Z_BEST_SPEED))
            self._count += len(some)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Source]:
        return (Source(*row) for pack in self._packs for row in marshal.loads(zlib.decompress(pack)))


def find_sources(paths: Sequence[Path], folders: Sequence[Path], warnings: list[str]) -> list[Source]:
    """The given paths, or else the agents' folders and `folders`. Oldest first, as agents delete those first."""
    if missing := [path for path in paths if _is_missing(path)]:
        raise UsageError(f"{tidy_path(missing[0])} does not exist. Name a saved conversation, or a folder of them.")
    walk = _Walk(warnings)
    found = [] if paths else list(walk.agents())
    for path in paths or folders:
        found += walk.named(os.path.realpath(path))
    sources = {source.path: source for source in found}
    return sorted(source for source in sources.values() if fuller_twin(source.path) not in sources)


def unreadable(path: str, error: OSError) -> str:
    fix = "Check its permissions" if isinstance(error, PermissionError) else "Check the path and its disk"
    return f"{tidy_path(path)} cannot be read: {error.strerror}. {fix}."


def _is_missing(path: Path) -> bool:
    try:
        return not path.exists()
    except OSError:
        return False  # It may well exist; the walk says why it cannot be read.


class _Walk:
    def __init__(self, warnings: list[str]) -> None:
        self._warnings = warnings

    def agents(self) -> Iterator[Source]:
        for agent in READERS.values():
            for folder in (os.path.realpath(folder) for folder in agent.folders() if not _is_missing(folder)):
                for pattern in [""] if os.path.isfile(folder) else agent.patterns:  # noqa: PTH113
                    for path in self._matches(folder, pattern):
                        yield from self._visit(path, agent.suffixes, named=False)

    def named(self, path: str) -> list[Source]:
        warned = len(self._warnings)
        sources = list(self._visit(path, SUFFIXES, named=True))
        if not sources and len(self._warnings) == warned:
            self._warnings.append(f"{tidy_path(path)} holds no file that ends in {', '.join(SUFFIXES)}.")
        return sources

    def _matches(self, path: str, pattern: str) -> list[str]:
        """Not glob, which says nothing of a folder that it may not read."""
        part, _, rest = pattern.partition("/")
        if not part:
            return [path]
        try:
            names = fnmatch.filter(os.listdir(path), part) if "*" in part else [part]  # noqa: PTH208
        except OSError as error:
            self._warn(path, error, is_expected=False)
            return []
        return [found for name in names for found in self._matches(f"{path}/{name}", rest)]

    def _visit(
        self, path: str, suffixes: tuple[str, ...], named: bool, above: tuple[object, ...] = ()
    ) -> Iterator[Source]:
        """`above` identifies the folders that lead here, so that a symlink cannot lead round in a circle."""
        try:
            status = os.stat(path)  # noqa: PTH116 (a Path for each file would double the time of an idle ingest)
            if stat.S_ISREG(status.st_mode):
                yield _source(path, status, named, given=not above)
            elif stat.S_ISDIR(status.st_mode) and (folder := (status.st_dev, status.st_ino)) not in above:
                for child in _children(path, suffixes):
                    yield from self._visit(child, suffixes, named, (*above, folder))
        except OSError as error:
            self._warn(path, error, is_expected=named and not above)

    def _warn(self, path: str, error: OSError, is_expected: bool) -> None:
        is_absent = isinstance(error, FileNotFoundError | NotADirectoryError)
        if (is_expected or not is_absent) and (warning := unreadable(path, error)) not in self._warnings:
            self._warnings.append(warning)


def _source(path: str, status: os.stat_result, named: bool, given: bool) -> Source:
    modified, signature = status.st_mtime_ns, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    if beside := companion(path):
        with suppress(OSError):
            # SQLite keeps its log beside the real file. Not the ctime, which a reader that runs as root changes.
            grown = os.stat(companion(os.path.realpath(path)) or beside)  # noqa: PTH116
            modified, signature = max(modified, grown.st_mtime_ns), f"{signature} {grown.st_size} {grown.st_mtime_ns}"
    return Source(modified, path, status.st_size, signature, named, given)


def _children(folder: str, suffixes: tuple[str, ...]) -> list[str]:
    with os.scandir(folder) as entries:
        return [
            entry.path
            for entry in entries
            if (
                may_hold_transcripts(entry.path)
                if entry.is_dir()
                else entry.name[0] != "." and is_transcript(entry.path, suffixes)
            )
        ]
