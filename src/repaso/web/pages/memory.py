"""The memory's files by what they are for, and the search."""

from collections.abc import Mapping
from typing import Any, get_args

from repaso.memory.draft import Draft
from repaso.memory.layout import WIKI, Role
from repaso.proposals.workspace import Workspace
from repaso.reports.notes import READABLE, note, screen
from repaso.search.excerpts import highlighted
from repaso.search.finder import Area, Finder
from repaso.web.pages.paging import paged

NOTES_A_PAGE, HITS, EXCERPT_CHARACTERS = 50, 30, 280

_SHELVES = {
    "notes": {Role.NOTE, Role.SKILL, Role.DIGEST, Role.REWRITTEN},
    "profile": {Role.PROFILE, Role.WORKING, Role.TOOLS, Role.RELATIONSHIP},
    "projects": {Role.CARD, *WIKI},
    "journal": {Role.DAY, Role.STORY},
    "archive": {Role.ARCHIVE},
}
SHELVES = _SHELVES | {"other": set(READABLE).difference(*_SHELVES.values())}


def memory(ws: Workspace, query: Mapping[str, str]) -> dict[str, Any]:
    draft, shelf = Draft(ws.store), query.get("shelf", "")
    shelves = {name: draft.paths(roles) for name, roles in SHELVES.items()}
    shelf = shelf if shelf in shelves else "notes"
    paths = shelves[shelf]
    if shelf == "journal":
        paths = sorted(paths, key=lambda path: (ws.store.role(path) is Role.DAY, path), reverse=True)
    elif shelf == "archive":
        paths = sorted(paths, key=lambda path: ws.store.live_role(path) in SHELVES["journal"])
    page = paged(paths, query, NOTES_A_PAGE)
    counts = {name: len(its_paths) for name, its_paths in shelves.items()}
    notes = [note(draft, path) for path in page.entries]
    return {"shelf": shelf, "counts": counts, "page": page, "notes": notes, "screen": screen(ws)}


def search(ws: Workspace, query: Mapping[str, str]) -> dict[str, Any]:
    text, finder = query.get("q", "").strip(), Finder(ws.db, ws.settings, ws.clock)
    within = next((area for area in get_args(Area) if area == query.get("in")), None)
    found = finder.search(text, HITS, within=within) if text else []
    hits = [(hit, highlighted(hit.text, text, EXCERPT_CHARACTERS)) for hit in found]
    return {"text": text, "within": within, "hits": hits, "warnings": finder.warnings, "root": f"{ws.store.root}/"}
