"""One memory file, and why a line is in it."""

from collections.abc import Mapping
from typing import Any

from starlette.exceptions import HTTPException

from repaso.memory.draft import Draft
from repaso.memory.header import as_number
from repaso.memory.layout import Role
from repaso.memory.links import Link, rewrite_links
from repaso.memory.store import Unusable
from repaso.proposals.workspace import Workspace
from repaso.reports import notes
from repaso.reports.why import Origin, why
from repaso.runner.curating import can_bring_back, can_pin
from repaso.web.pages.changes import Change, change
from repaso.web.prose import note_link


def note(ws: Workspace, query: Mapping[str, str]) -> dict[str, Any]:
    draft, store = Draft(ws.store), ws.store
    files = dict.fromkeys(draft.paths(notes.READABLE))
    try:
        path = store.locate(query.get("path", ""))
    except Unusable:
        raise HTTPException(404) from None
    if path not in files:
        raise HTTPException(404)

    def followed(link: Link) -> str:
        target = notes.target_of(link, draft, files)
        return note_link(link.label, target) if target else link.label

    first, last = (as_number(query.get(end, "")[:9]) for end in ("line", "to"))
    return {
        "note": notes.note(draft, path),
        "screen": notes.screen(ws),
        "text": rewrite_links(path, notes.shown_text(path, ws), followed),
        "line": first,
        "origins": _origins(path, range(first, max(first, last) + 1), ws) if first else [],
        "linking": notes.linking_to(draft, path),
        "archived": store.role(path) is Role.ARCHIVE,
        "can_pin": can_pin(path, store),
        "can_bring_back": can_bring_back(path, store),
    }


def _origins(path: str, lines: range, ws: Workspace) -> list[tuple[Origin, Change | None]]:
    """One for each item that wrote some of these lines."""
    origins = [origin for origin in why(ws, str(ws.store.root / path))[1] if origin.line in lines]
    distinct = {origin.record and origin.record.id: origin for origin in origins}.values()
    return [(origin, change(origin.record, ws) if origin.record else None) for origin in distinct]
