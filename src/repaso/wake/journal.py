"""The journal's lines as they may be given back. They get no second check, so guesses and open questions stay out."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from repaso.memory.entries import entries_of
from repaso.memory.labels import is_inferred, journal_line
from repaso.memory.layout import JOURNAL, day_file, day_of, is_filler
from repaso.memory.layouts.base import Layout
from repaso.wake.prepared import fingerprint


class Line(NamedTuple):
    day: date
    text: str  # With its bullet, and without labels.
    kind: str
    project: str
    salience: int


def journal_days(home: Layout, until: date) -> list[date]:
    """Newest first."""
    with suppress(OSError):
        days = (day_of(name) for name in os.listdir(home.root / home.place(JOURNAL)) if name.endswith(".md"))  # noqa: PTH208
        return sorted((day for day in days if day and day <= until), reverse=True)
    return []


def standing_lines(home: Layout, day: date, withheld: set[str] | None) -> Iterator[Line]:
    """Where it is not known what to withhold, only what was written by hand."""
    for entry in entries_of(home.read(day_file(day))):
        line = journal_line(entry.text)
        if is_filler(entry.text) or is_inferred(entry.text):
            continue
        if bool(line.basis) if withheld is None else fingerprint(entry.text) in withheld:
            continue
        yield Line(day, line.text, line.kind, line.project, line.salience)
