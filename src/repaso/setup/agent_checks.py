"""The doctor's checks on the agents, and on the folders that repaso has to reach."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from repaso.agents import AGENTS
from repaso.conversations.ingest import ingest
from repaso.conversations.readers import agents_folders, agents_that_save
from repaso.files import tidy_path
from repaso.places import read_text
from repaso.proposals.workspace import Workspace
from repaso.setup.findings import Finding, advice, explained, problem
from repaso.wiring import connections

CLAUDE_KEEPS_DAYS = 30
# A background service is denied these even where a terminal may read them.
GUARDED_BY_MACOS = ("Desktop", "Documents", "Downloads")


def conversations(ws: Workspace) -> Iterator[Finding]:
    yield from map(explained, ingest(ws.db, ws.settings).warnings)
    if not ws.db.execute("SELECT 1 FROM messages").fetchone():
        yield advice(
            "No saved conversation was found.",
            f"Talk to one of {', '.join(agents_that_save())}, or name other folders as folders under [conversations].",
        )


def wiring(ws: Workspace) -> Iterator[Finding]:
    places = ws.settings.places
    connected = connections.connected(places)
    for name, agent in AGENTS.items():
        if name in connected:
            yield from map(explained, connections.problems(name, places))
            if waiting := connections.stores_left_out(name, places):
                yield advice(
                    f"{agent.title} has memory of its own that repaso does not look after, in {tidy_path(waiting[0])}.",
                    f"To have it do so, run: repaso connect {name}",
                )
        elif agent.is_installed():
            yield advice(f"{agent.title} is not connected to the memory.", f"Run: repaso connect {name}")


def retention(ws: Workspace) -> Iterator[Finding]:
    if not (claude := AGENTS["claude-code"]).is_installed():
        return
    file = claude.folder() / "settings.json"
    fix = f'Set "cleanupPeriodDays": 3650 in {tidy_path(file)}.'
    try:
        days = dict(json.loads(read_text(file).strip() or "{}")).get("cleanupPeriodDays", CLAUDE_KEEPS_DAYS)
    except (ValueError, TypeError) as error:
        yield problem(f"{tidy_path(file)} is not a JSON object ({error}).", "Correct it; Claude Code cannot use it.")
        return
    if type(days) is not int or days < 1:
        yield problem("cleanupPeriodDays is not a whole number above 0, so Claude Code ignores all its settings.", fix)
    elif days <= CLAUDE_KEEPS_DAYS:
        yield advice(f"Claude Code deletes conversations after {days} days, whether or not repaso has read them.", fix)


def folders(ws: Workspace) -> Iterator[Finding]:
    settings = ws.settings
    written = [settings.paths.memory, settings.paths.state]
    read = [*settings.conversations.folders, *agents_folders()]
    guarded = [Path.home() / name for name in GUARDED_BY_MACOS] if sys.platform == "darwin" else []
    for store in ws.store.others:
        if len(roots := sorted(map(tidy_path, ws.projects_of(store).values()))) > 1:
            yield problem(
                f"{' and '.join(roots)} share {tidy_path(store.root)}, so each loads the other's notes. "
                "repaso adds nothing there from either.",
                "Rename one of the projects' folders, so that they differ in a letter or a digit.",
            )
    for folder in (*written, *read):
        if any(Path(os.path.realpath(folder)).is_relative_to(place) for place in guarded):
            yield advice(
                f"macOS may deny the service {tidy_path(folder)}, often without asking you.",
                f"Move it out of {', '.join(GUARDED_BY_MACOS)}, and name its new place in the settings.",
            )
        if folder in written and os.path.lexists(folder) and not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
            yield problem(f"{tidy_path(folder)} cannot be written.", "Check its owner and permissions.")
