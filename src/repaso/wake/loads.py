"""What each agent loads as it starts, against the most that it takes."""

import json

from repaso.agents import AGENTS
from repaso.clock import week_of
from repaso.memory.draft import Draft
from repaso.memory.layout import Role
from repaso.memory.layouts.base import Load
from repaso.proposals.workspace import Workspace
from repaso.state.database import keep_fact, recall_fact
from repaso.wake.briefing import size
from repaso.wake.hook import HOOK_BYTES
from repaso.wake.start import Start, wake

_LOADED = (Role.WORKING, Role.PROFILE, Role.TOOLS, Role.DIGEST, Role.GUIDE)
_FACT = "fullness-by-week"

Loads = dict[str, list[tuple[str, Load]]]


def loads(ws: Workspace) -> Loads:
    """For each agent in use: its start hook's text, which has no path, and each store's file nearest to its limit."""
    draft, places = Draft(ws.store), ws.settings.places
    texts = {path: draft.text(path) for path in draft.paths(_LOADED)}
    files = [(path, load) for path, text in texts.items() for load in ws.store.layout(path).loads(path, text)]
    files.sort(key=lambda file: share(file[1]))
    fullest = {(load.agent, ws.store.layout(path)): (path, load) for path, load in files}
    heard = {agent for (agent,) in ws.db.execute("SELECT DISTINCT agent FROM messages")}
    found = {}
    for agent in (name for name in AGENTS if name in heard or AGENTS[name].is_installed()):
        # The state folder stands for a start outside any project.
        briefing = wake(places, Start(places.state, agent, preview=True), ws.clock.now())
        its_files = [file for file in reversed(fullest.values()) if file[1].agent == agent]
        found[agent] = [("", Load(agent, size(briefing), HOOK_BYTES, "bytes")), *its_files]
    return found


def share(load: Load) -> float:
    return load.size / max(load.limit, 1)


def fullness_by_week(ws: Workspace, now: Loads) -> dict[str, dict[str, float]]:
    """For each week that was measured, and this one: how much each agent took of the limit that it was nearest to."""
    shares = {agent: round(max(share(load) for _, load in its), 4) for agent, its in now.items()}
    return {**json.loads(recall_fact(ws.db, _FACT) or "{}"), week_of(ws.clock.today()): shares}


def keep_fullness(ws: Workspace) -> None:
    """What a start hook was given in a past week cannot be worked out later."""
    keep_fact(ws.db, _FACT, json.dumps(fullness_by_week(ws, loads(ws))))
