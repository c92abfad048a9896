"""What waits for the person's yes or no."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from repaso.memory.markdown import section_text, statements
from repaso.memory.store import Unusable
from repaso.proposals.item import Record, units
from repaso.proposals.workspace import Workspace
from repaso.reports.notes import screen
from repaso.web.pages.changes import Change, change
from repaso.web.pages.paging import paged

CHANGES_A_PAGE, NEIGHBOURS = 25, 2


def review(ws: Workspace, query: Mapping[str, str]) -> dict[str, Any]:
    page = paged(units(ws.ledger.queue()), query, CHANGES_A_PAGE)
    lots = [[_in_its_place(record, ws) for record in unit] for unit in page.entries]
    return {"page": page, "lots": lots, "has_run": bool(ws.log.select())}


def _in_its_place(record: Record, ws: Workspace) -> Change:
    item, text = record.item, ""
    with suppress(Unusable):
        text = screen(ws)(ws.store.read(item.path) or "") if item.action == "add" else ""
    lines = statements(section_text(text, item.section) if item.section else text)
    return replace(change(record, ws), neighbours=["…"] * (len(lines) > NEIGHBOURS) + lines[-NEIGHBOURS:])
