"""Finds the files that may hold conversations. Lists and stats them; opens none."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from repaso.conversations.readers import READERS
from repaso.errors import UsageError
from repaso.files import tidy_path

SUFFIXES = (".jsonl", ".jsonl.zst", ".ndjson", ".json")
# What Claude Code keeps among its transcripts, and is none.
SIDE_FILES = (".meta.json", "/sessions-index.json")


class Source(NamedTuple):
    modified: int
    path: str
    size: int
    signature: str
    named: bool  # by the person, rather than found in an agent's own folder


def find_sources(paths: Sequence[Path], folders: Sequence[Path], warnings: list[str]) -> list[Source]:
    """The given paths, or else the agents' folders and `folders`. Oldest first, as agents delete those first."""
    if missing := [path for path in paths if _is_missing(path)]:
        raise UsageError(f"{tidy_path(missing[0])} does not exist. Name a saved conversation, or a folder of them.")
    walk = _Walk(warnings)
    found = [] if paths else list(walk.agents())
    for path in paths or folders:
        found += walk.named(os.path.realpath(path))
    sources = {source.path: source for source in found}
    # While Codex compresses a file both forms exist, and the plain one is the whole one.
    return sorted(s for s in sources.values() if not (s.path.endswith(".zst") and s.path[:-4] in sources))


def unreadable(path: str, error: OSError) -> str:
    fix = "Check its permissions" if isinstance(error, PermissionError) else "Check the path and its disk"
    return f"{tidy_path(path)} cannot be read: {error.strerror}. {fix}."


def _is_missing(path: Path) -> bool:
    try:
        return not path.exists()
    except OSError:
        return False  # It may well exist; the walk says why it cannot be read.


def _is_transcript(path: str, suffixes: tuple[str, ...]) -> bool:
    workflow_log = path.endswith("/journal.jsonl") and "/subagents/workflows/" in path
    return path.lower().endswith(suffixes) and not path.endswith(SIDE_FILES) and not workflow_log


class _Walk:
    def __init__(self, warnings: list[str]) -> None:
        self._warnings = warnings

    def agents(self) -> Iterator[Source]:
        for agent in READERS.values():
            for folder in agent.folders():
                if not _is_missing(folder):
                    yield from self._visit(os.path.realpath(folder), agent.suffixes, named=False)

    def named(self, path: str) -> list[Source]:
        warned = len(self._warnings)
        sources = list(self._visit(path, SUFFIXES, named=True))
        if not sources and len(self._warnings) == warned:
            self._warnings.append(f"{tidy_path(path)} holds no file that ends in {', '.join(SUFFIXES)}.")
        return sources

    def _visit(
        self, path: str, suffixes: tuple[str, ...], named: bool, above: tuple[object, ...] = ()
    ) -> Iterator[Source]:
        """`above` identifies the folders that lead here, so that a symlink cannot lead round in a circle."""
        try:
            status = os.stat(path)  # noqa: PTH116 (a Path for each file would double the time of an idle ingest)
            if stat.S_ISREG(status.st_mode):
                signature = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                yield Source(status.st_mtime_ns, path, status.st_size, signature, named)
            elif stat.S_ISDIR(status.st_mode) and (folder := (status.st_dev, status.st_ino)) not in above:
                for child in _children(path, suffixes):
                    yield from self._visit(child, suffixes, named, (*above, folder))
        except OSError as error:
            if not (above and isinstance(error, FileNotFoundError)):
                self._warnings.append(unreadable(path, error))


def _children(folder: str, suffixes: tuple[str, ...]) -> list[str]:
    with os.scandir(folder) as entries:
        return [
            entry.path
            for entry in entries
            if (
                entry.name != ".git"
                if entry.is_dir()
                else entry.name[0] != "." and _is_transcript(entry.path, suffixes)
            )
        ]
