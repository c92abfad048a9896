"""The doctor's checks on the agents, and on the folders that repaso has to reach."""

import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from repaso.agents import AGENTS, installed_agents
from repaso.conversations.ingest import ingest
from repaso.conversations.readers import agents_folders, agents_that_save
from repaso.files import tidy_path
from repaso.places import read_text
from repaso.proposals.workspace import Workspace
from repaso.setup.findings import Finding, advice, explained, problem
from repaso.wiring import connections
from repaso.wiring.clients import WIRINGS
from repaso.wiring.discovery import from_here
from repaso.wiring.json_settings import dotted
from repaso.wiring.retention import USUAL_DAYS, Retention, days_in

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
    for name in installed_agents():
        for piece in WIRINGS[name](from_here(name, ws.settings.places)).pieces:
            if isinstance(piece, Retention):
                yield from _deletion(name, piece)


def _deletion(agent: str, setting: Retention) -> Iterator[Finding]:
    title, file, key = AGENTS[agent].title, setting.file.path, dotted(setting.keys)
    fix = f'Set "{key}": {json.dumps(setting.value)} in {tidy_path(file)}.'
    try:
        document = setting.open(read_text(file), {})
    except (ValueError, RecursionError) as error:
        yield problem(f"{tidy_path(file)} cannot be used: {error}.", f"Correct it; {title} cannot use it either.")
        return
    source = document.source(setting.keys)
    if isinstance(setting.value, int) and source and not re.fullmatch(r"[1-9]\d*", source):
        yield problem(f"{key} is not a whole number above 0, so {title} ignores all its settings.", fix)
    elif (days := days_in(source)) <= USUAL_DAYS:
        yield advice(f"{title} deletes conversations after {days:g} days, whether or not repaso has read them.", fix)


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
