"""The lines of reminders.md: `- [ ] 2026-12-30: Pay the rent (every month, shop)`."""

import re
import zlib
from datetime import date
from typing import NamedTuple

from repaso.memory.header import as_date
from repaso.memory.layout import THE_AGENTS
from repaso.memory.recurrence import Recurrence, recurrence_of

_LINE = re.compile(r"[-*+] \[([ xX])\] ([12]\d{3}-\d\d-\d\d:? .*?)\s*")
_LABELS = re.compile(r"(?: \([^()]*\))+$")
_SNOOZE = re.compile(r" \(snoozed until (\d{4}-\d\d-\d\d)\)")


class Reminder(NamedTuple):
    section: str
    mark: str
    text: str  # It opens with the date.

    @property
    def line(self) -> str:
        return f"[{self.mark}] {self.text}"

    @property
    def id(self) -> str:
        """It outlasts snoozing, and a recurring one's moving on."""
        said = _SNOOZE.sub("", self.text)
        return f"{zlib.crc32(said[10 if self.recurrence else 0 :].encode(errors='replace')):08x}"[:6]

    @property
    def is_open(self) -> bool:
        return self.mark == " "

    @property
    def is_the_agents(self) -> bool:
        return self.section == THE_AGENTS

    @property
    def task(self) -> str:
        return _SNOOZE.sub("", self.text)[10:].lstrip(": ")

    @property
    def labels(self) -> list[str]:
        found = _LABELS.search(self.text)
        return [label.strip() for label in re.findall(r"[^(),]+", found[0]) if label.strip()] if found else []

    @property
    def recurrence(self) -> Recurrence | None:
        return next(filter(None, (recurrence_of(label, whole=True) for label in self.labels)), None)

    @property
    def day(self) -> date:
        return as_date(self.text) or date.min

    @property
    def due(self) -> date | None:
        """None once it is done. A ticked box closes only one turn of a recurring task."""
        if not self.is_open:
            return self.recurrence.after(self.day, self.day) if self.recurrence else None
        snoozed = _SNOOZE.search(self.text)
        return (as_date(snoozed[1]) if snoozed else None) or self.day

    def moved_to(self, day: date) -> "Reminder":
        return Reminder(self.section, " ", f"{day}{_SNOOZE.sub('', self.text)[10:]}")

    def snoozed(self, until: date) -> "Reminder":
        """A recurring one keeps its date, from which the later turns are counted."""
        if not self.recurrence:
            return self.moved_to(until)
        return Reminder(self.section, " ", f"{self.moved_to(self.turn).text} (snoozed until {until})")

    def closed(self, today: date) -> "Reminder":
        if not self.recurrence:
            return self._replace(mark="x")
        return self.moved_to(self.recurrence.after(self.day, max(today, self.turn)))

    @property
    def turn(self) -> date:
        """The day of the turn that is open."""
        return self.day if self.is_open else self.due or self.day


def read_reminders(text: str) -> list[Reminder]:
    found, section = [], ""
    for line in text.split("\n"):
        if heading := re.match(r"#+ +(.*\S)", line):
            section = THE_AGENTS if heading[1].lower() == THE_AGENTS.lower() else heading[1]
        elif box := _LINE.fullmatch(line):
            found.append(Reminder(section, box[1], box[2]))
    return found


def due_on(day: date, reminders: list[Reminder]) -> list[Reminder]:
    """Oldest first."""
    return sorted((one for one in reminders if one.due and one.due <= day), key=lambda one: one.due or day)
