"""Forgetting: a note that nobody uses goes to the archive, from where a single read brings it back."""

from collections.abc import Iterator

from repaso.cycles.activity import Activity
from repaso.cycles.usage import IN_MEMORY_HOME, Use, memory_home, uses
from repaso.memory.layout import Role, role_of
from repaso.proposals.item import Item
from repaso.proposals.verify import Aftermath
from repaso.proposals.workspace import Workspace
from repaso.settings import MemorySettings
from repaso.words import count

# How many times longer a note lasts for each of these.
WELL_READ, ACTIVE_PROJECT, BY_SALIENCE = 12, 2, {4: 2, 5: 4}
# So that one month's sweep stays small enough to read through and undo.
NOTES_PER_CYCLE = 200
# The reader that `recall.counting` records for a hook or an MCP client. A person at a terminal is not one.
THROUGH_REPASO = "repaso:agent"


def decay(note: Use, activity: Activity, limits: MemorySettings) -> float:
    """The note's age in active days, as a share of its life. It fades at 1."""
    if note.binding or note.seasonal:
        return 0
    project_day = activity.projects.get(note.project) if note.project else None
    in_active_project = project_day is not None and activity.since(project_day) < limits.fade_days
    if in_active_project and role_of(note.path) is Role.CARD:
        return 0
    life = limits.fade_days * BY_SALIENCE.get(min(note.salience, 5), 1) * (ACTIVE_PROJECT if in_active_project else 1)
    return activity.since(note.last) / life / max(1, WELL_READ * (note.reads // limits.fade_reads))


def reads_are_seen(ws: Workspace, activity: Activity) -> bool:
    """Unread means something only while an agent that is known to read this memory is in use."""
    query = f"SELECT agent, max(time) FROM reads WHERE {IN_MEMORY_HOME} AND time <= :horizon GROUP BY agent"
    last_reads = dict(ws.db.execute(query, {**memory_home(ws), "horizon": ws.horizon}).fetchall())
    days = [day for agent, day in activity.agents.items() if agent in last_reads]
    # A hook or an MCP client has no conversations under that name, so it is in use for as long as it reads.
    days += [ws.clock.day(time) for reader, time in last_reads.items() if reader == THROUGH_REPASO]
    return any(activity.since(day) <= ws.settings.memory.warm_days for day in days)


def fade(after: Aftermath) -> Iterator[Item]:
    ws, activity = after.ws, Activity(after.ws)
    if not reads_are_seen(ws, activity):
        return
    scores = {note: decay(note, activity, ws.settings.memory) for note in uses(after)}
    faded = sorted((note for note, score in scores.items() if score >= 1), key=lambda note: -scores[note])
    waiting = {record.path for record in (*ws.ledger.queue(), *after.records)}
    for note in [note for note in faded if note.path not in waiting][:NOTES_PER_CYCLE]:
        age, reads = count(activity.since(note.last), "active day"), count(note.reads, "read")
        yield Item("archive", note.path, reason=f"Unused for {age}, with {reads} in all.", bookkeeping=True)
