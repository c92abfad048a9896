"""Dated tasks, as tick-boxes in reminders.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from msgspec import Struct

from repaso.cycles.activity import Activity
from repaso.cycles.changes import Quote, evidence_of
from repaso.memory.draft import Draft
from repaso.memory.header import as_date
from repaso.memory.layout import REMINDERS, THE_AGENTS, THE_PERSONS
from repaso.memory.markdown import section_text
from repaso.proposals.item import Item
from repaso.proposals.verify import Aftermath
from repaso.words import alike

DONE_ARE_KEPT = timedelta(days=30)
_LINE = re.compile(r"^[-*] \[([ xX])\] (\d{4}-\d\d-\d\d:? .*?)[ \r]*$", re.MULTILINE)


class Done(Struct):
    reminder: str
    evidence: list[Quote]


@dataclass(frozen=True)
class Reminder:
    section: str
    mark: str
    text: str  # It opens with the date.

    @property
    def is_open(self) -> bool:
        return self.mark == " "

    def is_about(self, task: str) -> bool:
        """By its words alone: two tasks are not one for sharing a day and a project."""
        return alike(_task_of(self.text), _task_of(task))


def _task_of(text: str) -> str:
    return re.sub(r"^\W*\d{4}-\d\d-\d\d|(?: \([\w-]+\))+$", "", text)


def read_reminders(draft: Draft) -> list[Reminder]:
    return [
        Reminder(section, mark, text)
        for section in (THE_PERSONS, THE_AGENTS)
        for mark, text in _LINE.findall(section_text(draft.text(REMINDERS), section))
    ]


def shown_reminders(draft: Draft) -> list[Any]:
    return sorted(reminder.text for reminder in read_reminders(draft) if reminder.is_open)


def reminder_item(entry: Item, task: str, due: str, owner: str, draft: Draft) -> Item:
    text = f"{due}: {' '.join(task.split())}"
    twins = (known.text for known in read_reminders(draft) if known.text[:10] == due and known.is_about(task))
    return Item(
        "add",
        REMINDERS,
        proposed=f"- [ ] {next(twins, text)}",
        section=THE_AGENTS if owner == "agent" else THE_PERSONS,
        reason="A task with a date.",
        evidence=entry.evidence,
        malformed="" if str(as_date(due)) == due else f"“{due}” is not a date.",
        project=entry.project,
        labels=(entry.project,) * bool(entry.project),
    )


def closings(done: list[Done], draft: Draft) -> Iterator[Item]:
    open_ones = sorted((known for known in read_reminders(draft) if known.is_open), key=lambda known: known.text)
    for task in done:
        due = as_date(task.reminder.lstrip("-*[] "))
        meant = [known for known in open_ones if known.is_about(task.reminder) and due in (None, as_date(known.text))]
        if reminder := max(meant, key=lambda known: known.text in task.reminder, default=None):
            yield Item(
                "replace",
                REMINDERS,
                f"[ ] {reminder.text}",
                f"[x] {reminder.text}",
                reminder.section,
                reason="A conversation shows that it is done, or called off.",
                evidence=evidence_of(task.evidence),
                kind="done",
            )


def clear_done(after: Aftermath) -> Iterator[Item]:
    done = [reminder for reminder in read_reminders(after.draft) if not reminder.is_open]
    just_now = " ".join(record.text for record in after.records if record.item.kind == "done")
    last_day = Activity(after.ws).last_day if done else date.min
    for reminder in done:
        if (due := as_date(reminder.text)) and last_day - due > DONE_ARE_KEPT and reminder.text not in just_now:
            line = f"[{reminder.mark}] {reminder.text}"
            yield Item("remove", REMINDERS, line, reason="It is done, and was due over a month ago.", bookkeeping=True)
