"""Follows a JSON Lines file that an agent appends to, from where the last pass stopped."""

import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import blake2b
from io import BufferedReader
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
from msgspec import Raw, Struct

from repaso.conversations.intake import BadLine, BadLines, Intake
from repaso.conversations.readers.json_text import check_structure, parse
from repaso.conversations.readers.packed import opened
from repaso.conversations.readers.records import PastLimit
from repaso.limits import LONGEST_LINE, MOST_VALUES, TOO_LONG
from repaso.words import readable

Record = TypeVar("Record")
State = TypeVar("State", bound=Struct)

CHECKED_BYTES = 2048


class Bookmark(Struct):
    offset: int = 0
    line: int = 1
    check: bytes = b""
    bad_lines: BadLines = msgspec.field(default_factory=BadLines)
    state: Raw = Raw(b"{}")


class Log(Generic[Record, State]):
    """One pass over one file. A subclass says what its records mean, and keeps in `state` all that it must remember."""

    decoder: ClassVar[msgspec.json.Decoder[Any]]
    state_type: type[State]
    state: State

    def __init__(self, path: Path, intake: Intake) -> None:
        self.path = path
        self.intake = intake

    def take(self, record: Record) -> None:
        raise NotImplementedError

    def matters(self, record: dict[str, Any]) -> bool:
        """Whether something is lost when this record does not have the expected shape."""
        raise NotImplementedError

    def follow(self, bookmark: bytes) -> Iterator[bytes]:
        with opened(self.path) as file:
            mark = self._resume(file, bookmark)
            batch, decode, take = self.intake.batch, self.decoder.decode, self.take
            for line in iter(partial(file.readline, LONGEST_LINE), b""):
                size, ended = len(line), line.endswith(b"\n")
                try:
                    if MOST_VALUES < size < LONGEST_LINE:
                        check_structure(line.decode("latin-1"))
                    take(decode(line))
                except BadLine as problem:
                    mark.bad_lines.add(mark.line, problem)
                except (msgspec.DecodeError, UnicodeError, RecursionError):
                    if size == LONGEST_LINE and not ended:
                        size, ended = _skip_rest(file.readline, size)
                        if not ended:
                            break
                        mark.bad_lines.add(mark.line, TOO_LONG)
                    elif not self._take_with_care(line, mark):
                        break
                mark.offset += size
                mark.line += ended
                if batch.is_full:
                    yield self._bookmark(file, mark)
            yield self._bookmark(file, mark)

    def _take_with_care(self, line: bytes, mark: Bookmark) -> bool:
        """The slow road, for what the fast decoder refuses. False for a last line that is still being written."""
        record = None
        try:
            if line.strip():
                record = parse(line.decode(errors="replace").lstrip("\0"))
                self.take(self.decoder.decode(readable(json.dumps(record, ensure_ascii=False))))
        except BadLine as problem:
            if record is None and not line.endswith(b"\n") and not isinstance(problem, PastLimit):
                return False
            mark.bad_lines.add(mark.line, problem)
        except (msgspec.DecodeError, RecursionError) as error:
            if not isinstance(record, dict) or self.matters(record):
                mark.bad_lines.add(mark.line, f"has an unexpected shape ({error})")
        return True

    def _resume(self, file: BufferedReader, bookmark: bytes) -> Bookmark:
        mark = msgspec.json.decode(bookmark or b"{}", type=Bookmark)
        if not file.seekable() or mark.check != _check(file, mark.offset):
            mark = Bookmark()
        if mark.offset:
            file.seek(mark.offset)
        self.state = msgspec.json.decode(mark.state, type=self.state_type)
        self.intake.bad_lines = mark.bad_lines
        return mark

    def _bookmark(self, file: BufferedReader, mark: Bookmark) -> bytes:
        if not file.seekable():
            return b""
        mark.check, mark.state = _check(file, mark.offset), Raw(msgspec.json.encode(self.state))
        return msgspec.json.encode(mark)


def _check(file: BufferedReader, offset: int) -> bytes:
    """A hash of both ends of what has been read: it changes when the file is cut short or rewritten."""
    size = min(offset, CHECKED_BYTES)
    return blake2b(b"".join(os.pread(file.fileno(), size, at) for at in (0, offset - size)), digest_size=12).digest()


def _skip_rest(readline: Callable[[int], bytes], size: int) -> tuple[int, bool]:
    while rest := readline(1 << 20):
        size += len(rest)
        if rest.endswith(b"\n"):
            return size, True
    return size, False
