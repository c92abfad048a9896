"""Forgetting: a note that nobody uses goes to the archive, from where a single read brings it back."""

from collections import defaultdict
from collections.abc import Iterator

from repaso.cycles.activity import Activity
from repaso.cycles.usage import Use, uses
from repaso.memory.layout import Role
from repaso.memory.layouts.base import Layout
from repaso.proposals.item import Item
from repaso.proposals.reads import Read, Reader, reads_by_path
from repaso.proposals.verify import Aftermath
from repaso.proposals.workspace import Workspace
from repaso.settings import MemorySettings
from repaso.words import count

# How many times longer a note lasts for each of these.
WELL_READ, ACTIVE_PROJECT, BY_SALIENCE = 12, 2, {4: 2, 5: 4}
# So that one month's sweep stays small enough to read through and undo.
NOTES_PER_CYCLE, NOTES_TO_ASK_ABOUT = 200, 20


def decay(note: Use, is_card: bool, activity: Activity, limits: MemorySettings) -> float:
    """The note's age in active days, as a share of its life. It fades at 1."""
    if note.binding or note.seasonal:
        return 0
    project_day = activity.projects.get(note.project) if note.project else None
    in_active_project = project_day is not None and activity.since(project_day) < limits.fade_days
    if in_active_project and is_card:
        return 0
    life = limits.fade_days * BY_SALIENCE.get(min(note.salience, 5), 1) * (ACTIVE_PROJECT if in_active_project else 1)
    return activity.since(note.last) / life / max(1, WELL_READ * (note.reads // limits.fade_reads))


def reads_are_seen(reads: list[Read], activity: Activity, limits: MemorySettings) -> bool:
    """Unread means something only while an agent that is known to read this store is in use."""
    readers = {read.reader for read in reads}
    days = [day for agent, day in activity.agents.items() if agent in readers]
    # A hook or an MCP client has no conversations under that name, so it is in use for as long as it reads.
    days += [read.day for read in reads if read.reader == Reader.AGENT]
    return any(activity.since(day) <= limits.warm_days for day in days)


def fade(after: Aftermath) -> Iterator[Item]:
    ws, store = after.ws, after.ws.store
    reads, notes = defaultdict[Layout, list[Read]](list), defaultdict[Layout, list[Use]](list)
    for path, its_reads in reads_by_path(ws).items():
        reads[store.layout(path)] += its_reads
    waiting = {record.path for record in (*ws.ledger.queue(), *after.records)}
    for note in uses(after) if reads else ():
        notes[store.layout(note.path)] += [note] * (note.path not in waiting)
    for layout, its_notes in notes.items():
        # A project's notes are not unused for the project's being paused.
        activity, limits = Activity(ws, ws.project_of(layout.working)), ws.settings.memory
        if not reads_are_seen(reads[layout], activity, limits):
            continue
        scores = {note: decay(note, store.role(note.path) is Role.CARD, activity, limits) for note in its_notes}
        faded = sorted((note for note, score in scores.items() if score >= 1), key=lambda note: -scores[note])
        question = _question(layout, ws)
        for note in faded[: NOTES_TO_ASK_ABOUT if question else NOTES_PER_CYCLE]:
            age, times = count(activity.since(note.last), "active day"), count(note.reads, "read")
            reason = f"Unused for {age}, with {times} in all."
            yield Item("archive", note.path, reason=reason, question=question, bookkeeping=True)


def _question(layout: Layout, ws: Workspace) -> str:
    if layout.is_home:
        return ""
    if layout.always_asks_to_fade:
        return "repaso cannot see which of these notes you read yourself."
    allowed = ws.ledger.select(
        """status = 'applied' AND instr(path, ?) = 1 AND json_extract(body, '$.item.action') = 'archive'
           AND json_extract(body, '$.item.bookkeeping')""",
        [layout.prefix],
    )
    return "" if allowed else "It is the first sweep in this folder. After a yes, later ones need none."
