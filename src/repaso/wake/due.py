"""What has come due, and has not been handed to a conversation yet: reminders and heartbeat checks."""

from collections.abc import Collection, Iterator
from datetime import date, timedelta

from repaso.memory.entries import Entry, entries_of, gist
from repaso.memory.layout import HEARTBEAT, TITLES
from repaso.memory.recurrence import A_MONDAY_AND_A_FIRST, Recurrence, recurrence_in
from repaso.memory.reminders import Reminder, due_on
from repaso.wake.once import Once

# So many at a time, so that a backlog is spread over conversations and cannot crowd out the memory.
AT_A_TIME = 8


def due_checks(heartbeat: str, today: date, once: Once) -> Iterator[Entry]:
    """A check is due once in each of its periods. Its own words or its heading give the period; by default a day."""
    for entry in entries_of(heartbeat, lambda name: name == TITLES[HEARTBEAT]):
        every = recurrence_in(entry.text, entry.heading) or Recurrence(days=1)
        if once.take(key := f"check {every.after(A_MONDAY_AND_A_FIRST, today)} {gist(entry.text)}", str(today)):
            yield entry._replace(once=key)


def persons_reminders(reminders: list[Reminder], today: date, once: Once) -> Iterator[Entry]:
    """Theirs, and the agent's that a conversation took days ago and left open."""
    for reminder in due_on(today, reminders):
        taken = once.day(_key(reminder))
        dropped = "" < taken < str(today - timedelta(days=1))
        if (dropped or not reminder.is_the_agents) and once.take(key := f"{_key(reminder)} {today}", str(today)):
            remark = f" An agent was given this on {taken}, and it is still open." * dropped
            yield Entry(_line(reminder) + remark, once=key)


def agents_reminders(
    reminders: list[Reminder], today: date, once: Once, project: str, projects: Collection[str]
) -> Iterator[Entry]:
    for reminder in due_on(today, reminders):
        its_projects = set(reminder.labels) & set(projects)
        is_here = project in its_projects or not its_projects
        if reminder.is_the_agents and is_here and once.take(key := _key(reminder), str(today)):
            yield Entry(_line(reminder), once=key)


def _key(reminder: Reminder) -> str:
    return f"reminder {reminder.id} {reminder.due}"


def _line(reminder: Reminder) -> str:
    return f"- {reminder.due}: {reminder.task} [{reminder.id}]"
