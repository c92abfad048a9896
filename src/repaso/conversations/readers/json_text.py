"""Parses JSON within the limits, and cuts a document of any size into its objects."""

import json
import re
from collections.abc import Iterator
from typing import Any

from repaso.conversations.intake import BadLine
from repaso.conversations.readers.records import PastLimit
from repaso.limits import INSIDE_STRING, LONGEST_LINE, TOO_LONG, excess_of_json

REST_OF_STRING = re.compile(INSIDE_STRING, re.DOTALL)
TO_BRACKETS = re.compile(rf'(?:[^"\[\]{{}}]++|"{INSIDE_STRING}")*+(?:([\[{{]+)|([\]}}]+)|("))?', re.DOTALL)
BEFORE_VALUE, AFTER_VALUE = re.compile(r"[\s\ufeff]*"), re.compile(r"\s*+,?\s*")
BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\ufeff`]*")

# Not strict, as people leave raw tabs in their strings.
_decoder = json.JSONDecoder(strict=False)


def parse(text: str) -> Any:
    check_structure(text)
    try:
        # In place: with one emoji in it, each copy of a line takes four bytes a character.
        value, end = _decoder.raw_decode(text, _end(BEFORE_VALUE, text, 0))
        if not AFTER_VALUE.fullmatch(text, end):
            raise BadLine("is not valid JSON (extra data)")
        return value
    except ValueError as error:
        reason = error.msg.removesuffix(" at").lower() if isinstance(error, json.JSONDecodeError) else "a huge number"
        raise BadLine(f"is not valid JSON ({reason})") from None


def check_structure(text: str) -> None:
    if excess := excess_of_json(text):
        raise PastLimit(excess)


def objects(pieces: Iterator[str], line: int) -> Iterator[tuple[int, Any]]:
    """Those of an array, or those that follow one another, each with its line. A bad one comes as a `BadLine`."""
    current = None
    for piece in _without_split_escapes(pieces):
        at = 0
        while at < len(piece):
            if current:
                end = current.take(piece, at)
            elif piece[at] == "{":
                current, end = _Object(line), at
            elif (end := _end(BETWEEN_OBJECTS, piece, at)) == at:
                yield line, BadLine("is not a JSON object")
                end = piece.find("{", at) % (len(piece) + 1)
            line, at = line + piece.count("\n", at, end), end
            if current and current.is_whole:
                yield current.line, current.value()
                current = None
    if current:
        unfinished = BadLine("is not valid JSON (it never ends), so the rest of the file waits until that is mended")
        yield current.line, PastLimit(TOO_LONG) if current.size > LONGEST_LINE else unfinished


class _Object:
    """Follows an object to its end without parsing it, so that one past a limit can be stepped over."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.size = self._depth = 0
        self.is_whole = self._in_string = False
        self._parts: list[str] = []

    def take(self, piece: str, start: int) -> int:
        """Returns how far the piece belongs to this object."""
        at = start
        while at < len(piece) and not self.is_whole:
            if self._in_string:
                # An embedded picture fills many pieces, and a search is far quicker than the pattern.
                at = (_end(REST_OF_STRING, piece, at) if piece.find('"', at) >= 0 else len(piece)) + 1
                self._in_string = at > len(piece)
            elif found := TO_BRACKETS.match(piece, at):
                opening, closing, quote = found.groups("")
                self._depth += len(opening) - len(closing)
                self._in_string, self.is_whole = bool(quote), self._depth <= 0
                at = found.end() + min(self._depth, 0)
        self.size += (at := min(at, len(piece))) - start
        if self.size <= LONGEST_LINE:
            self._parts.append(piece[start:at])
        return at

    def value(self) -> Any:
        try:
            return parse("".join(self._parts)) if self.size <= LONGEST_LINE else PastLimit(TOO_LONG)
        except BadLine as problem:
            return problem


def _without_split_escapes(pieces: Iterator[str]) -> Iterator[str]:
    held = ""
    for piece in pieces:
        piece = held + piece
        held = "\\" * ((len(piece) - len(piece.rstrip("\\"))) % 2)
        yield piece.removesuffix(held)


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := pattern.match(text, start)) else start
