"""Small steps that the readers share, from a parsed value to a message."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TypeVar

import msgspec

from repaso.conversations.intake import BadLine, Intake, within_limit
from repaso.conversations.message import digest
from repaso.conversations.text import clean

Shape = TypeVar("Shape")


class BadFile(Exception):
    """Its text follows the file's name."""


class PastLimit(BadLine):
    pass


@contextmanager
def noting(intake: Intake, where: int | str) -> Iterator[None]:
    """A bad record is reported, and costs nothing but itself."""
    try:
        yield
    except BadLine as problem:
        intake.bad_lines.add(where, problem)


def read_whole(
    found: Iterable[tuple[int | str, object]], take: Callable[[object], None], intake: Intake
) -> Iterator[bytes]:
    """A reader's `read`, for a file that is always read from its start. Each value comes with where it stands."""
    for where, value in found:
        with noting(intake, where):
            take(value)
        if intake.batch.is_full:
            yield b""
    yield b""


def shaped(value: object, shape: type[Shape]) -> Shape:
    if isinstance(value, BadLine):
        raise value
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadLine(f"has an unexpected shape ({error})") from None


def time_at(seconds: float) -> str:
    """What is no time stays as it is, for the intake to report."""
    try:
        return datetime.fromtimestamp(seconds, UTC).isoformat()
    except (ValueError, OverflowError, OSError):
        return str(seconds)


def between(text: str, opening: str, closing: str) -> str:
    """From the first opening to the last closing, as people quote such tags. An end that was cut off is forgiven."""
    inside = text.partition(opening)[2]
    return inside.rpartition(closing)[0] if closing in inside else inside


def without_elements(text: str, opening: str, closing: str) -> str:
    """An element that is never closed takes the rest with it."""
    kept, *rest = text.split(opening)
    return kept + "".join(part.partition(closing)[2] for part in rest)


def key_by_words(repeats: dict[str, int], text: str, *scope: object) -> str:
    """For a message that has no id, or another in each copy. Counted, as people do say "yes" twice."""
    said = digest(*scope, clean(within_limit(text)))
    repeats[said] = repeats.get(said, 0) + 1
    return f"{said} {repeats[said]}"
