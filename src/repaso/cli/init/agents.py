"""The part of `init` that connects agents. Their files are written only after a yes, or when a flag names them."""

from repaso.agents import AGENTS, installed_agents
from repaso.cli.asking import Dialogue
from repaso.errors import RepasoError, UsageError
from repaso.files import tidy_path
from repaso.language import t, tn
from repaso.proposals.workspace import Workspace
from repaso.wiring import connections
from repaso.wiring.connections import Plan


def named_agents(given: str) -> list[str]:
    names = given.lower().replace(",", " ").split()
    if names == ["all"]:
        return installed_agents()
    if names != ["none"] and not (names and AGENTS.keys() >= set(names)):
        raise UsageError(t("--connect takes all, none, or some of: {agents}.", agents=", ".join(AGENTS)))
    return [name for name in names if name in AGENTS]


def choose_connections(agents: list[str], ws: Workspace, dialogue: Dialogue, asks: bool) -> list[Plan]:
    plans, connected = [], connections.connected(ws.settings.places)
    for name in agents:
        if asks and (dialogue.takes_defaults or name in connected):
            continue
        try:
            plan = connections.plan(name, ws.settings.places)
        except UsageError as error:
            if not asks:
                raise
            ws.warn(str(error))
            continue
        title = AGENTS[name].title
        if plan.changes:
            dialogue.tell("\n", t("To give {agent} the memory, repaso adds:", agent=title))
        for change in plan.changes:
            dialogue.tell(tidy_path(change.path), (f": {change.what}", "dim"), indent=2)
        if plan.stores:
            folders = tn(
                "Its own memory folder is looked after too.",
                "Its {n} memory folders are looked after too.",
                len(plan.stores),
            )
            dialogue.tell(folders, indent=2)
        if not asks or dialogue.confirm(t("Connect {agent}?", agent=title), "--connect", default=True):
            plans.append(plan)
    return plans


def make_connections(plans: list[Plan], ws: Workspace) -> list[str]:
    """Returns what went wrong. One agent's trouble does not keep the others from the memory."""
    problems = []
    for plan in plans:
        try:
            connections.connect(plan, ws.settings.places)
            ws.warnings += plan.notes
        except RepasoError as error:
            problems.append(str(error))
    return problems
