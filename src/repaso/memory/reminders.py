"""The lines of reminders.md: `- [ ] 2026-12-30: Pay the rent (every month, shop)`."""

import re
import zlib
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from repaso.memory.entries import without_comments
from repaso.memory.header import as_date
from repaso.memory.layout import THE_AGENTS, THE_PERSONS
from repaso.memory.recurrence import A_MONDAY_AND_A_FIRST, Recurrence, recurrence_of

_LINE = re.compile(r"\s*[-*+] \[([ xX])\] ([12]\d{3}-\d\d-\d\d:? .*?)\s*")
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
        rhythm = self.recurrence.after(self.day, A_MONDAY_AND_A_FIRST) if self.recurrence else self.day
        return f"{zlib.crc32(f'{self.is_the_agents} {rhythm} {self.task}'.encode(errors='replace')):08x}"[:6]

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
        return next(filter(None, map(recurrence_of, self.labels)), None)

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
        """It keeps its date, from which any later turns are counted."""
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
    return [reminder for _, reminder in _list_lines(text) if reminder]


def misread_lines(text: str) -> list[str]:
    """What the person meant as a reminder, and does not work as one. Each with its fix."""
    found = []
    for line, reminder in _list_lines(text):
        if reminder is None and re.match(r"[-*+] +(\[ ?\]|\d)", line.strip()):
            found.append(f"“{line.strip()}” is never shown. Write it like: - [ ] 2026-12-30: Pay the rent")
        elif reminder and not reminder.recurrence and any(re.match("(?i)every|cada", x) for x in reminder.labels):
            found.append(f"“{line.strip()}” does not recur. Write its period like: (every 2 weeks)")
    return found


def _list_lines(text: str) -> Iterator[tuple[str, Reminder | None]]:
    section = ""
    for line in without_comments(text).replace("\u00a0", " ").split("\n"):
        if heading := re.match(r"(#+) +(.*\S)", line):
            if heading[2].lower() in (THE_AGENTS.lower(), "para el agente"):
                section = THE_AGENTS
            elif len(heading[1]) <= 2 or heading[2].lower() == THE_PERSONS.lower():
                section = heading[2]
        elif line.strip():
            box = _LINE.fullmatch(line)
            yield line, Reminder(section, box[1], box[2]) if box and as_date(box[2]) else None


def due_on(day: date, reminders: list[Reminder]) -> list[Reminder]:
    """Oldest first."""
    return sorted((one for one in reminders if one.due and one.due <= day), key=lambda one: one.due or day)
