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

# A line with several screenshots comes to a few MB.
LONGEST_LINE = 32_000_000
TOO_LONG = f"is longer than the limit of {LONGEST_LINE // 1_000_000} MB"
ZSTANDARD = b"\x28\xb5\x2f\xfd"
BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")

# Not strict, as people leave raw tabs in their strings.
_decoder = json.JSONDecoder(strict=False)


class BadFile(Exception):
    """Its text follows the file's name."""


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    with path.open("rb", buffering=1 << 16) as file:
        assert isinstance(file, io.BufferedReader)
        if not file.peek().startswith(ZSTANDARD):
            yield file
            return
        import zstandard

        try:
            stream: Any = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            yield io.BufferedReader(stream, 1 << 16)
        except zstandard.ZstdError as error:
            raise BadFile(f"is damaged ({error}). Restore it from a backup, or remove it.") from None


def is_still_empty(path: Path) -> bool:
    """Nothing but white space, or a first line that is still being written."""
    with _as_text(path) as file:
        text = file.read(LONGEST_LINE).lstrip()
    if text.startswith("{"):
        return "\n" not in text and not text.endswith("}")
    # A compressed file that gives nothing has been cut short.
    return text.rstrip() in ("", "[]") and path.suffix != ".zst"


def values(path: Path) -> Generator[tuple[int, Any], None, None]:
    """Each value with its line. One that cannot be read comes as a `BadLine`; a half-written last line waits."""
    with _as_text(path) as file:
        for number, line in enumerate(lines := iter(partial(file.readline, LONGEST_LINE), ""), 1):
            if start := line.strip():
                if start == "{" or re.match(r"\[\s*(?:\{|$)", start):
                    yield from _document(line + file.read(LONGEST_LINE - len(line)), number)
                else:
                    yield from _lines(chain([line], lines), number)
                return


def parse(line: str) -> Any:
    try:
        return _decoder.decode(line.strip().lstrip("\ufeff").removesuffix(","))
    except (ValueError, RecursionError) as error:
        raise _not_json(error) from None


def _lines(lines: Iterator[str], first: int) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, first):
        if len(line) == LONGEST_LINE and not line.endswith("\n"):
            next((rest for rest in lines if rest.endswith("\n")), None)
            yield number, BadLine(TOO_LONG)
        elif line.strip():
            try:
                yield number, parse(line)
            except BadLine as problem:
                if line.endswith(("\n", "}")):
                    yield number, problem


def _document(text: str, line: int) -> Iterator[tuple[int, Any]]:
    """An array, or objects that are spread over lines."""
    if len(text) == LONGEST_LINE:
        raise BadFile(f"is one JSON document, and {TOO_LONG}. Save it with one message a line.")
    counted = end = 0
    while (gap := BETWEEN_VALUES.match(text, end)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            yield line, BadLine(f"{_not_json(error)}, so the rest of the file waits until that is mended")
            return
        yield line, value


def _not_json(error: Exception) -> BadLine:
    reason = (
        error.msg.removesuffix(" at").lower() if isinstance(error, json.JSONDecodeError) else "too deep or too long"
    )
    return BadLine(f"is not valid JSON ({reason})")


@contextmanager
def _as_text(path: Path) -> Iterator[IO[str]]:
    with opened(path) as file:
        encoding = json.detect_encoding(file.peek()[:4])
        yield io.TextIOWrapper(file, encoding, errors="repaso-windows" if "8" in encoding else "replace")


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    """What is not UTF-8 is nearly always what Windows calls ANSI."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("repaso-windows", _as_windows_text)
