"""What the exports of chat services share: a zip, a list of conversations or a single one, each a tree of messages."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping
from pathlib import Path
from typing import Any

from repaso.conversations.intake import BadLine, Intake, Place, shown
from repaso.conversations.readers.json_files import values, values_in
from repaso.conversations.readers.packed import is_zip, members, unzipping
from repaso.conversations.readers.records import BadFile, read_whole
from repaso.limits import LARGEST_EXPORT, TOO_LARGE


def holds(record: dict[str, Any], field: str) -> bool:
    """Whether this is a conversation with that field, or wraps a list of them."""
    return any(isinstance(value, dict) and field in value for value in _unwrapped(record)[:1])


def read_export(path: Path, intake: Intake, take: Callable[[object, Intake], None]) -> Iterator[bytes]:
    """Always whole: each export repeats all that came before."""
    if path.stat().st_size > LARGEST_EXPORT and not is_zip(path):
        raise BadFile(f"{TOO_LARGE}. Split it into several lists of conversations.")
    return read_whole(conversations(path), lambda conversation: take(conversation, intake), intake)


def conversations(path: Path) -> Generator[tuple[str, Any], None, None]:
    if not is_zip(path):
        yield from _numbered(values(path), "")
        return
    for name, content in members(path):
        if isinstance(content, BadLine):
            yield shown(name), content
        else:
            with unzipping():
                yield from _numbered(values_in(content), f" of {shown(name)}")


def _numbered(found: Iterator[tuple[int, Any]], within: str) -> Iterator[tuple[str, Any]]:
    for number, value in enumerate((one for _, outer in found for one in _unwrapped(outer)), 1):
        yield f"conversation {number}{within}", value


def _unwrapped(value: Any) -> list[Any]:
    wrapped = value.get("conversations") if isinstance(value, dict) else None
    return wrapped if isinstance(wrapped, list) else [value]


def branches(parents: Mapping[str, str | None], last: str | None) -> tuple[list[str], list[str]]:
    """The messages that stand, in their order, and those that an edit or a retry has left behind."""
    line: dict[str, None] = {}
    while last is not None and last in parents and last not in line:
        line[last], last = None, parents[last]
    children = defaultdict(list)
    for id, parent in parents.items():
        if parent is not None and id not in line:
            children[parent].append(id)
    left = [sibling for id in line for sibling in children.pop(parents[id] or "", ())]
    for id in left:
        left += children.pop(id, ())
    # What is not linked to the rest was not shown to be given up.
    placed = {*line, *left}
    return [*(id for id in parents if id not in placed), *reversed(line)], left


def settle(intake: Intake, place: Place, standing: list[str], left: list[str]) -> None:
    """An earlier export may have shown another branch. These are ids in the archive."""
    if left:
        intake.withdraw(place, left)
        intake.restore(place, standing)
