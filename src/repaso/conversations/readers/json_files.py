"""Reads JSON as programs and people save it: compressed or not, in any usual encoding, by lines or as one document."""

import codecs
import io
import json
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from repaso.conversations.intake import BadLine
from repaso.conversations.readers.json_text import objects, parse
from repaso.conversations.readers.packed import opened
from repaso.conversations.readers.records import PastLimit
from repaso.limits import LONGEST_LINE, TOO_LONG

PIECE = 1 << 18
# An array of objects, or an object that is spread over lines.
DOCUMENT = re.compile(r"\s*(?:\{\s*$|\[\s*(?:[{\]]|$))")
# A blank line, a comment, or the fence of a block that was copied from a chat.
NOTHING = re.compile(r"\s*+(?:\Z|//|#|```)")


def is_still_empty(path: Path) -> bool:
    """Nothing but white space, or a first line that is still being written."""
    with as_text(path) as file:
        text = file.read(LONGEST_LINE).lstrip()
    if text.startswith("{"):
        return "\n" not in text and not text.endswith("}") and len(text) < LONGEST_LINE
    # A compressed file that gives nothing has been cut short.
    return text.rstrip() in ("", "[]") and path.suffix != ".zst"


def values(path: Path) -> Generator[tuple[int, Any], None, None]:
    """Each value with its line. One that cannot be read comes as a `BadLine`; a half-written last line waits."""
    with opened(path) as file:
        yield from values_in(file)


def values_in(content: io.BufferedReader) -> Iterator[tuple[int, Any]]:
    file, number = _decoded(content), 1
    while (start := file.readline(PIECE)).isspace() or (NOTHING.match(start) and start.endswith("\n")):
        number += start.endswith("\n")
    if DOCUMENT.match(start):
        yield from objects(chain([start], iter(partial(file.read, PIECE), "")), number)
        return
    for at, line in lines(file, start, number):
        try:
            if isinstance(line, BadLine) or not NOTHING.match(line):
                yield at, parse(line) if isinstance(line, str) else line
        except BadLine as problem:
            if isinstance(problem, PastLimit) or str(line).endswith(("\n", "}")):
                yield at, problem.with_traceback(None)
        del line  # It may be large, and must be gone before the next is read.


def lines(file: IO[str], line: str = "", number: int = 1) -> Iterator[tuple[int, str | PastLimit]]:
    """`line` is what has been read of the first."""
    line += "" if line.endswith("\n") else file.readline(LONGEST_LINE - len(line))
    while line:
        if len(line) == LONGEST_LINE and not line.endswith("\n"):
            next((rest for rest in iter(partial(file.readline, PIECE), "") if rest.endswith("\n")), None)
            yield number, PastLimit(TOO_LONG)
        else:
            yield number, line
        del line
        line, number = file.readline(LONGEST_LINE), number + 1


def document(path: Path) -> Any:
    """The value of a file that holds just one, or a `BadLine`."""
    return next((value for _, value in values(path)), BadLine("is empty or unfinished"))


@contextmanager
def as_text(path: Path) -> Iterator[IO[str]]:
    with opened(path) as file:
        yield _decoded(file)


def _decoded(file: io.BufferedReader) -> IO[str]:
    encoding = json.detect_encoding(file.peek()[:4])
    return io.TextIOWrapper(file, encoding, errors="repaso-windows" if "8" in encoding else "replace")


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    """What is not UTF-8 is nearly always what Windows calls ANSI."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("repaso-windows", _as_windows_text)
