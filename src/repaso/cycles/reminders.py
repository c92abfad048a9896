"""Dated tasks, as tick-boxes in reminders.md."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from msgspec import Struct

from repaso.cycles.activity import Activity
from repaso.cycles.changes import Quote, evidence_of
from repaso.memory.draft import Draft
from repaso.memory.header import as_date
from repaso.memory.layout import REMINDERS, THE_AGENTS, THE_PERSONS
from repaso.memory.recurrence import as_label
from repaso.memory.reminders import Reminder, read_reminders
from repaso.proposals.item import Item
from repaso.proposals.verify import Aftermath
from repaso.words import alike

DONE_ARE_KEPT = timedelta(days=30)


class Done(Struct):
    reminder: str
    evidence: list[Quote]


def _is_about(reminder: Reminder, task: str) -> bool:
    """By its words alone: two tasks are not one for sharing a day and a project."""
    return alike(_task_of(reminder.text), _task_of(task))


def _task_of(text: str) -> str:
    return re.sub(r"^\W*\d{4}-\d\d-\d\d|(?: \((?:[\w-]+|(?:every|cada|snoozed) [^()]*)\))+$", "", text)


def _reminders(draft: Draft) -> list[Reminder]:
    return read_reminders(draft.standard(REMINDERS))


def shown_reminders(draft: Draft) -> list[Any]:
    return sorted(reminder.text for reminder in _reminders(draft) if reminder.is_open)


def reminder_item(entry: Item, task: str, due: str, owner: str, every: str, draft: Draft) -> Item:
    text = f"{due}: {' '.join(task.split())}"
    twins = (known.text for known in _reminders(draft) if known.text[:10] == due and _is_about(known, task))
    return Item(
        "add",
        REMINDERS,
        proposed=f"- [ ] {next(twins, text)}",
        section=THE_AGENTS if owner == "agent" else THE_PERSONS,
        reason="A task with a date.",
        evidence=entry.evidence,
        malformed="" if str(as_date(due)) == due else f"“{due}” is not a date.",
        project=entry.project,
        labels=tuple(filter(None, (as_label(every), entry.project))),
    )


def closings(done: list[Done], draft: Draft) -> Iterator[Item]:
    open_ones = sorted((known for known in _reminders(draft) if known.is_open), key=lambda known: known.text)
    for task in done:
        due = as_date(task.reminder.lstrip("-*[] "))
        meant = [known for known in open_ones if _is_about(known, task.reminder) and due in (None, as_date(known.text))]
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
    done = [reminder for reminder in _reminders(after.draft) if not reminder.is_open]
    just_now = " ".join(record.text for record in after.records if record.item.kind == "done")
    last_day = Activity(after.ws).last_day if done else date.min
    for reminder in done:
        if reminder.recurrence:
            again = reminder.moved_to(reminder.turn).line
            yield Item("replace", REMINDERS, reminder.line, again, reason="It comes round again.", bookkeeping=True)
        elif (due := as_date(reminder.text)) and last_day - due > DONE_ARE_KEPT and reminder.text not in just_now:
            yield Item(
                "remove", REMINDERS, reminder.line, reason="It is done, and was due over a month ago.", bookkeeping=True
            )
