"""Reminders that the person adds, closes or snoozes outright. Each is a cycle, so it is logged and can be undone."""

import re
from contextlib import suppress
from datetime import date, timedelta

from repaso.errors import UsageError
from repaso.memory.layout import REMINDERS, THE_AGENTS, THE_PERSONS
from repaso.memory.recurrence import as_label, recurrence_of
from repaso.memory.reminders import Reminder, due_on, read_reminders
from repaso.proposals import decisions
from repaso.proposals.item import Item, Status
from repaso.proposals.workspace import Workspace
from repaso.runner.session import Session
from repaso.words import fold

_NAMED_DAYS = {"today": 0, "hoy": 0, "tomorrow": 1, "manana": 1}


def open_reminders(ws: Workspace) -> list[Reminder]:
    return due_on(date.max, read_reminders(ws.store.home.read(REMINDERS)))


def add(session: Session, task: str, on: str | None, every: str, for_agent: bool, project: str) -> Reminder:
    ws, today = session.ws, session.ws.clock.today()
    if not (task := " ".join(task.split())):
        raise UsageError('The task is empty. Write it like: repaso remind add "Pay the rent"')
    if not (period := as_label(every)) and every:
        raise UsageError(f'--every cannot read “{every}”. Write day, week, month, year, a weekday, or "2 weeks".')
    if project and project not in (names := ws.projects.names()):
        raise UsageError(f"No project is called {project}. There are: {', '.join(sorted(names)) or 'none yet'}.")
    day = today if on is None else _day(on, "--on", today)
    if (recurrence := recurrence_of(period)) and recurrence.weekday is not None:
        day = recurrence.after(day, day - timedelta(1))
    labels = ", ".join(filter(None, (period, project)))
    reminder = Reminder(THE_AGENTS if for_agent else THE_PERSONS, " ", f"{day}: {task}" + f" ({labels})" * bool(labels))
    if not (same := next((known for known in open_reminders(ws) if known.id == reminder.id), None)):
        _order(
            session,
            Item("add", REMINDERS, "", f"- {reminder.line}", reminder.section, reason="You added it.", kind="typed"),
        )
    return same or reminder


def close(session: Session, id: str) -> Reminder:
    reminder = _find(id, session.ws)
    return _replace(session, reminder, reminder.closed(session.ws.clock.today()), "You closed it.")


def snooze(session: Session, id: str, until: str) -> Reminder:
    reminder = _find(id, session.ws)
    day = _day(until, "--until", session.ws.clock.today())
    if reminder.due and day <= reminder.due:
        raise UsageError(f"{id} is not due before {reminder.due}. To put it off, give --until a later day.")
    return _replace(session, reminder, reminder.snoozed(day), "You put it off.")


def _find(id: str, ws: Workspace) -> Reminder:
    if reminder := next((known for known in open_reminders(ws) if known.id == id), None):
        return reminder
    raise UsageError(f"No open reminder has the id {id}. They are listed by: repaso remind")


def _replace(session: Session, old: Reminder, new: Reminder, reason: str) -> Reminder:
    _order(session, Item("replace", REMINDERS, old.line, new.line, old.section, reason=reason))
    return new


def _order(session: Session, item: Item) -> None:
    session.finish(cycle := decisions.order(session.ws, "remind", item))
    for record in session.ws.ledger.of_cycle(cycle.id):
        if record.status in (Status.STALE, Status.REJECTED):
            session.outcome.problems.append(f"Nothing was changed. {record.verdict} Edit {REMINDERS} by hand.")


def _day(given: str, option: str, today: date) -> date:
    text, day = fold(given).strip(), None
    if text in _NAMED_DAYS:
        return today + timedelta(_NAMED_DAYS[text])
    if span := re.fullmatch(r"(\d{1,4}) ?([dw])", text):
        return today + timedelta(int(span[1]) * (7 if span[2] == "w" else 1))
    if (weekly := recurrence_of(f"every {text}")) and weekly.weekday is not None:
        return weekly.after(today, today)
    with suppress(ValueError):
        day = date.fromisoformat(text)
    if day is None or day.year >= 3000:
        raise UsageError(f"{option} cannot read “{given}”. Write it like {today}, tomorrow, friday, 3d or 2w.")
    if day < today:
        raise UsageError(f"{option} {day} is in the past. Name a day from {today} on.")
    return day
