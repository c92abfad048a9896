"""Plays the person and the daemon: saves each conversation at its time, and runs what is due."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from pathlib import Path

from repaso import runner
from repaso.clock import Clock
from repaso.conversations.ingest import ingest
from repaso.demo.script import load_script
from repaso.demo.transcripts import write_conversation
from repaso.errors import RepasoError
from repaso.proposals.workspace import open_workspace
from repaso.schedule import due
from repaso.settings import Settings

DAYS = 91
_KEPT_VARIABLES = ("PATH", "TZ", "LANG", "LC_ALL", "LC_CTYPE", "TERM", "COLORTERM", "NO_COLOR", "COLUMNS")
_NIGHT, _SUNDAY_MORNING = time(4, 30), time(10, 0)


@contextmanager
def isolated(home: Path) -> Iterator[None]:
    """Nothing of the person's own is within reach: no agent folder, no settings, no key."""
    outside = dict(os.environ)
    os.environ.clear()
    os.environ.update({name: outside[name] for name in _KEPT_VARIABLES if name in outside}, HOME=str(home))
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(outside)


def first_monday(today: date) -> date:
    """So that the last day is the latest Sunday before today."""
    return today - timedelta(today.weekday() + DAYS)


def live(home: Path, settings: Settings, monday: date) -> Iterator[tuple[int, runner.Outcome]]:
    """Yields the number of each day with what its night's run did. The last week's changes are left waiting."""
    script = load_script()
    for number in range(DAYS):
        day = monday + timedelta(number)
        yield number, _night(settings, datetime.combine(day, _NIGHT, settings.zone))
        if day.weekday() == 6 and number < DAYS - 1:
            _approve_all(settings, datetime.combine(day, _SUNDAY_MORNING, settings.zone))
        for conversation in (conversation for conversation in script if conversation.day == number):
            write_conversation(home, conversation, datetime.combine(day, conversation.at, settings.zone))


def _night(settings: Settings, now: datetime) -> runner.Outcome:
    with open_workspace(settings, Clock(settings.zone, now)) as ws, runner.open_session(ws) as session:
        session.outcome.ingested = ingest(ws.db, settings)
        runner.run(session, due(ws.db, settings, now)[-1])
    if session.outcome.exit_status:
        raise RepasoError(" ".join(session.outcome.problems) or session.outcome.postponed)
    return session.outcome


def _approve_all(settings: Settings, now: datetime) -> None:
    with open_workspace(settings, Clock(settings.zone, now)) as ws, runner.open_session(ws) as session:
        if queue := ws.ledger.queue():
            runner.approve(session, [record.id for record in queue])
