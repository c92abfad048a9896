"""The cycles on a timeline, and one cycle with its diff."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from starlette.exceptions import HTTPException

from repaso.proposals.diffs import by_file
from repaso.proposals.item import Record, Status
from repaso.proposals.log import Cycle
from repaso.proposals.workspace import Workspace
from repaso.reports.log import Cost, cost, folded, is_routine, tally
from repaso.web.pages.changes import change
from repaso.web.pages.paging import paged

DAYS_A_PAGE = 10


@dataclass(frozen=True)
class Entry:
    cycle: Cycle
    records: list[Record]
    cost: Cost
    undoable: set[str]
    has_diff: bool

    @property
    def tally(self) -> str:
        return tally(self.records)

    @property
    def notable(self) -> list[Record]:
        return [record for record in self.records if not is_routine(record) or record.item.action == "archive"]


def log(ws: Workspace, query: Mapping[str, str]) -> dict[str, Any]:
    by_day = groupby(folded(ws), key=lambda cycles: ws.clock.day(cycles[0].time))
    page = paged([(day, list(lines)) for day, lines in by_day], query, DAYS_A_PAGE)
    days = [(day, [[_entry(one, ws) for one in line] for line in lines]) for day, lines in page.entries]
    return {"page": page, "days": days, "tally": tally}


def cycle(ws: Workspace, query: Mapping[str, str]) -> dict[str, Any]:
    if (found := ws.log.get(query.get("id", ""))) is None:
        raise HTTPException(404)
    entry = _entry(found, ws)
    changes = [change(record, ws) for record in entry.notable]
    changes.sort(key=lambda one: one.record.status in (Status.REJECTED, Status.STALE))
    now = {record.id: (ws.ledger.get(record.id) or record).status for record in entry.notable}
    return {"entry": entry, "changes": changes, "now": now, "diffs": by_file(ws, found.id), "exists": ws.store.exists}


def _entry(cycle: Cycle, ws: Workspace) -> Entry:
    undoable = {record.id for record in ws.ledger.left_to_undo(cycle.id)}
    return Entry(cycle, ws.ledger.of_cycle(cycle.id), cost(cycle, ws), undoable, bool(ws.history.paths(cycle.id)))
