"""What makes two lines the same line, and what becomes of one that both machines changed."""

import re
from dataclasses import dataclass
from datetime import date

from repaso.memory.entries import gist
from repaso.memory.header import as_date, as_number
from repaso.memory.labels import without_labels
from repaso.memory.layout import BELIEVED, Role
from repaso.memory.links import without_links
from repaso.memory.pointers import pointer_lines
from repaso.memory.reminders import Reminder, read_reminders
from repaso.sync.blocks import Block

_FIELD = re.compile(r"(\s*([\w-]+)\s*:\s*)(.*)")
_SIGHTINGS = re.compile(r" \(seen: \d+\)")


def plain(text: str) -> str:
    """Mending a link or changing a bullet does not change what a line says."""
    return "\n".join(gist(without_links(text)))


@dataclass(frozen=True)
class BodyRules:
    path: str
    role: Role

    @property
    def asks(self) -> bool:
        """Whether two rewordings of a line are a question for the person. In a journal or a list, both stay."""
        return self.role in BELIEVED

    def identity(self, block: Block) -> str:
        if block.is_heading:
            return f"# {block.section.lower()}"
        if reminder := self._reminder(block.text):
            return f"reminder {reminder.id}"
        if "[" in block.text and (pointer := pointer_lines(self.path, block.text)):
            return f"pointer {min(pointer)}"
        if "\n" in block.text or self.role is Role.DAY:
            return block.text
        return plain(_SIGHTINGS.sub("", without_labels(block.text))) or block.text

    def can_be_reworded(self, block: Block) -> bool:
        return self.asks and not self.identity(block).startswith("pointer ")

    def settle(self, base: str | None, ours: str, theirs: str) -> str | None:
        """None where only the person can say."""
        if (mine := self._reminder(ours)) and (other := self._reminder(theirs)):
            return theirs if _progress(other) > _progress(mine) else ours
        if base is None or not (self.asks or self.role is Role.INDEX):
            return max(ours, theirs, key=len)
        if plain(without_labels(theirs)) in (plain(without_labels(text)) for text in (ours, base)):
            return ours
        return theirs if plain(without_labels(ours)) == plain(without_labels(base)) else None

    def _reminder(self, line: str) -> Reminder | None:
        return next(iter(read_reminders(line)), None) if self.role is Role.REMINDERS else None


def _progress(reminder: Reminder) -> tuple[date, bool]:
    """Done is further on than snoozed, and that than untouched."""
    return reminder.due or date.max, reminder.is_open


@dataclass(frozen=True)
class HeaderRules:
    # Without a common past, one note may be a copy of the other, and its reads would count twice.
    has_base: bool

    def identity(self, block: Block) -> str:
        return field[1].rstrip() if (field := _FIELD.match(block.text)) else block.text

    def can_be_reworded(self, block: Block) -> bool:
        return False

    def settle(self, base: str | None, ours: str, theirs: str) -> str | None:
        if not (field := _FIELD.match(ours)):
            return ours
        old, mine, other = (text.partition(":")[2].strip("\"' ") for text in (base or "", ours, theirs))
        if field[2] in ("access_count", "salience"):
            reads = as_number(mine) + as_number(other) - as_number(old)
            adds_up = field[2] == "access_count" and self.has_base
            return f"{field[1]}{max(as_number(mine), as_number(other), reads * adds_up)}"
        if dated := {value: line for value, line in ((mine, ours), (other, theirs)) if as_date(value)}:
            return dated[min(dated) if field[2] == "created" else max(dated)]
        # Each machine describes a new note by its own first line, and both lines stay.
        return ours if mine == other or (base is None and field[2] not in ("type", "pinned")) else None


Rules = BodyRules | HeaderRules
