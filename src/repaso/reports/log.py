"""What each cycle did and cost."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from repaso.language import t, tn
from repaso.memory.layout import Role
from repaso.proposals.item import Record, Status
from repaso.proposals.log import Cycle
from repaso.proposals.workspace import Workspace


class Cost(NamedTuple):
    requests: int
    characters: int
    dollars: float


def cost(cycle: Cycle, ws: Workspace) -> Cost:
    query = "SELECT count(*), coalesce(sum(characters), 0), total(dollars) FROM calls WHERE cycle = ?"
    return Cost(*ws.db.execute(query, (cycle.id,)).fetchone())


def folded(ws: Workspace) -> list[list[Cycle]]:
    """Newest first. A day's routine reflect runs share a line. One that failed or waits is not routine."""
    lines = []
    for _, cycles in groupby(reversed(ws.log.select()), key=lambda cycle: ws.clock.day(cycle.time)):
        routine: list[Cycle] = []
        for cycle in cycles:
            line = routine if (cycle.kind, cycle.status) == ("reflect", "done") else []
            if not line:
                lines.append(line)
            line.append(cycle)
    return lines


def is_routine(record: Record) -> bool:
    retold = record.item.kind == "story" or record.role in (Role.DAY, Role.RELATIONSHIP)
    return record.status is Status.APPLIED and (retold or record.item.bookkeeping)


def tally(records: list[Record]) -> str:
    counts = Counter(map(_heap, sorted(records, key=is_routine)))
    return ", ".join(_counted(heap, number) for heap, number in counts.items()) or t("nothing to change")


def shown_status(record: Record) -> str:
    """To call it rejected would mislead, where memory or the queue has the change already."""
    return "waiting" if record.waits_already else "known" if record.known else str(record.status)


def _heap(record: Record) -> str:
    if not is_routine(record):
        return shown_status(record)
    if record.item.action == "merge":
        return "received"
    if record.item.bookkeeping and record.item.action == "archive":
        return "archived"
    if record.item.bookkeeping or record.role is Role.RELATIONSHIP:
        return "chores"
    return "journal" if record.role is Role.DAY else "story"


def _counted(heap: str, number: int) -> str:
    return {
        "deferred": tn("{n} deferred", "{n} deferred", number),
        "applied": tn("1 applied", "{n} applied", number),
        "queued": tn("{n} queued", "{n} queued", number),
        "rejected": tn("1 rejected", "{n} rejected", number),
        "stale": tn("1 stale", "{n} stale", number),
        "undone": tn("1 undone", "{n} undone", number),
        "known": tn("1 known already", "{n} known already", number),
        "waiting": tn("{n} waiting already", "{n} waiting already", number),
        "received": tn("{n} file received", "{n} files received", number),
        "archived": tn("1 archived", "{n} archived", number),
        "chores": tn("{n} chore", "{n} chores", number),
        "journal": tn("{n} journal entry", "{n} journal entries", number),
        "story": tn("{n} story sentence", "{n} story sentences", number),
    }[heap]
