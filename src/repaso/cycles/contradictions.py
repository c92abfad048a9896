"""A model finds lines that disagree. Which is newer is a matter of record, so code settles that, or asks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from repaso.cycles.view import View
from repaso.files import tidy_path
from repaso.memory.header import as_date
from repaso.memory.labels import is_inferred, labels_at, without_labels
from repaso.memory.layout import Role
from repaso.memory.markdown import occurrences, without_bullet
from repaso.proposals.evidence import records_behind
from repaso.proposals.item import Evidence, Item
from repaso.proposals.workspace import Workspace
from repaso.words import all_words, is_negated, stems

_AS_OF = re.compile(r"\bas of (\d{4}-\d\d-\d\d)", re.IGNORECASE)


class Line(Struct):
    path: str
    line: str


class Contradiction(Struct):
    reason: str
    likelier: Line
    other: Line
    amended: str = ""


@dataclass(frozen=True)
class _Side:
    path: str
    line: str  # With its labels, without its bullet.
    time: str  # When it was said; empty if that is not known.
    words: tuple[Evidence, ...]
    inferred: bool


def resolve_all(pairs: list[Contradiction], view: View, ws: Workspace) -> Iterator[Item]:
    """Requests overlap, so a pair may be found twice. A line that gives way takes part in no other pair."""
    gone: set[_Side] = set()
    for number, found in enumerate(pairs):
        kept, dropped = _side(found.likelier, view, ws), _side(found.other, view, ws)
        if kept is None or dropped is None or kept == dropped:
            yield Item(
                "replace", found.other.path, found.other.line, malformed="It does not quote two lines of memory."
            )
        elif not gone & {kept, dropped}:
            amended = _amended(found, kept, dropped)
            # What another model wrote anew from conversations is no evidence.
            if (kept.time and dropped.time > kept.time) or ws.store.role(kept.path) is Role.REWRITTEN:
                kept, dropped, amended = dropped, kept, ""
            gone.add(dropped)
            yield from _resolve(kept, dropped, amended, found.reason, f"conflict-{number}", ws)


def _amended(found: Contradiction, *sides: _Side) -> str:
    """Empty where it only repeats a side: that would change nothing, or leave a line standing twice."""
    text = without_labels(without_bullet(found.amended.strip()))
    return "" if any(all_words(text) == all_words(without_labels(side.line)) for side in sides) else text


def _resolve(kept: _Side, dropped: _Side, amended: str, reason: str, group: str, ws: Workspace) -> Iterator[Item]:
    settled = bool(dropped.time) and kept.time > dropped.time and not kept.inferred
    rival = tidy_path(kept.path) if kept.path != dropped.path else "another line there"
    question = f"It disagrees with {rival}, and nothing on record shows which is right. Reject to keep both."
    item = Item(
        "replace",
        dropped.path,
        dropped.line,
        without_labels(kept.line),
        group=group,
        reason=reason,
        evidence=(*kept.words, Evidence(kept.line, file=kept.path)),
        question="" if settled else question,
        kind="contradiction",
        show_basis=ws.store.role(dropped.path) is Role.PROFILE,
        labels=(f"as of {ws.clock.day(kept.time)}",) if kept.time else (),
    )
    # The other line's own words may not fit here. A model's wording is safe where the person reads it first.
    is_read = not settled or item.show_basis
    if amended and (is_read or _keeps_the_rest(amended, kept, dropped)):
        yield replace(item, proposed=amended)
    elif kept.path != dropped.path:
        yield item
    elif settled:
        # The surviving line takes the other's place with its date, so it must not be left standing twice.
        yield replace(item, action="remove", current=kept.line, proposed="", kind="twin")
        yield item
    else:
        yield replace(item, action="remove", proposed="", show_basis=False, labels=())


def _keeps_the_rest(amended: str, kept: _Side, dropped: _Side) -> bool:
    """The older line says more than what is disputed, and the amendment keeps that, in the two lines' own words."""
    new, newer, older = (stems(without_labels(text)) for text in (amended, kept.line, dropped.line))
    is_corrected = bool(new - older) and bool(older - new)
    # Stems leave out "not". One that the older line has may belong to the part that stays.
    is_turned = is_negated(amended) not in (is_negated(kept.line), is_negated(kept.line) or is_negated(dropped.line))
    return is_corrected and not is_turned and new <= newer | older and len(new - newer) > 1


def _side(quoted: Line, view: View, ws: Workspace) -> _Side | None:
    path = view.path(quoted.path)
    text, line = view.draft.text(path), quoted.line.strip()
    places = occurrences(text, without_bullet(line)) if line else []
    if len(places) != 1:
        return None
    start, end = places[0]
    line = text[start:end] + labels_at(text, end)
    origin = max(records_behind(line, path, ws), key=lambda record: record.said, default=None)
    if origin and origin.said:
        words = tuple(Evidence(source.quote, source.message) for source in origin.sources if source.message)
        return _Side(path, line, origin.said, words, origin.basis.inferred)
    dated = as_date(found[1]) if (found := _AS_OF.search(line)) else None
    return _Side(path, line, ws.clock.start_of(dated) if dated else "", (), is_inferred(line))
