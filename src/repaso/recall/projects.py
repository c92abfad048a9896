"""The project that a question is asked in. Search knows them before any cycle has run, and without a write."""

from contextlib import suppress

from repaso.errors import UsageError
from repaso.proposals.workspace import Workspace
from repaso.search.finder import Finder
from repaso.words import clip


def known_projects(ws: Workspace) -> dict[str, str]:
    """Names, by folder."""
    return Finder(ws.db, ws.settings, ws.clock).projects()


def project_of(ws: Workspace, given: str = "") -> str:
    """From a name or a folder; by default the working folder's. Empty if there is no such project."""
    finder = Finder(ws.db, ws.settings, ws.clock)
    with suppress(OSError, ValueError):
        return name if (name := finder.project_of(given or ".")) in finder.projects().values() else ""
    return ""


def project_named(ws: Workspace, given: str) -> str:
    if not (name := project_of(ws, given)):
        choices = clip(", ".join(sorted(set(known_projects(ws).values()))), 500) or "none yet"
        raise UsageError(f"No project is called “{clip(given, 80)}”. There are: {choices}.")
    return name
