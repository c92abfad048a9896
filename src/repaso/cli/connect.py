"""`connect` and `disconnect`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from repaso.agents import AGENTS
from repaso.cli.common import AgentName, AsJson
from repaso.cli.terminal import field, print_json, say
from repaso.files import tidy_path
from repaso.language import speak, t

if TYPE_CHECKING:
    from repaso.wiring.connections import Plan

Agent = Annotated[AgentName, typer.Argument(metavar="AGENT", help=f"One of {', '.join(AGENTS)}.")]
Preview = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")]
Recall = Annotated[
    bool | None,
    typer.Option(
        "--recall/--no-recall", help="Add related memories to each prompt. Off at first, then as last chosen."
    ),
]


def connect(
    agent: Agent,
    recall: Recall = None,
    dry_run: Preview = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    as_json: AsJson = False,
) -> None:
    """Give an agent the memory: profile, start hook, MCP server and skills."""
    from repaso.cli.asking import Dialogue
    from repaso.settings import load_settings
    from repaso.wiring import connections

    speak((settings := load_settings()).interface.language)
    plan, title = connections.plan(agent, settings.places, recall), AGENTS[agent].title
    if not as_json:
        show_changes(plan, in_full=True)
    asks = (plan.changes or plan.stores) and not (yes or as_json) and sys.stdin.isatty()
    goes_ahead = not dry_run and Dialogue(not asks).confirm(t("Connect {agent}?", agent=title), "--dry-run", True)
    if goes_ahead:
        plan.changes = connections.connect(plan, settings.places)
    if as_json:
        _print_json(plan, dry_run, recall=plan.recall, stores=plan.stores)
    elif not (plan.changes or plan.stores):
        _close(plan, t("{agent} is connected already.", agent=title))
    elif goes_ahead:
        done = t(
            "{agent} has the memory from its next start. To take that back: repaso disconnect {name}",
            agent=title,
            name=agent,
        )
        _close(plan, done)
    else:
        _close(plan, t("Nothing was changed."), with_notes=dry_run)


def disconnect(agent: Agent, dry_run: Preview = False, as_json: AsJson = False) -> None:
    """Take out all that connect put into an agent's files."""
    from repaso.places import find_places
    from repaso.wiring import connections

    # Without validating the settings: the way out has to be open when they are broken.
    plan, title = connections.removal(agent, places := find_places()), AGENTS[agent].title
    if not dry_run:
        connections.disconnect(agent, places)
    if as_json:
        _print_json(plan, dry_run)
    elif not plan.changes:
        say(t("{agent} is not connected.", agent=title))
    else:
        say(t("This would be taken out:") if dry_run else t("Taken out:"), "\n")
        show_changes(plan)
        _close(
            plan,
            t("Nothing was changed.") if dry_run else t("{agent} is disconnected. Your memory stays.", agent=title),
        )


def show_changes(plan: "Plan", in_full: bool = False) -> None:
    """Only repaso's own text is shown, never a diff: the lines around it may hold the person's keys."""
    for change in plan.changes:
        state = t(" (new)") if change.before is None else t(" (deleted)") if change.after is None else ""
        say((tidy_path(change.path), "bold"), (state, "dim"), f": {change.what}")
        for line in filter(None, change.details if in_full else ()):
            field(("+", "green"), (line, "dim"), width=2)
    for root in plan.stores:
        say((tidy_path(root), "bold"), ": ", t("its own memory, looked after where it lies"))
    if plan.changes or plan.stores:
        say()


def _close(plan: "Plan", result: str, with_notes: bool = True) -> None:
    say((result, "bold"))
    for note in plan.notes if with_notes else ():
        field(("!", "yellow"), note, indent=0, width=2)


def _print_json(plan: "Plan", dry_run: bool, **more: object) -> None:
    changes = [
        {
            "path": change.path,
            "action": "create" if change.before is None else "delete" if change.after is None else "edit",
            "what": change.what,
            "adds": change.details,
        }
        for change in plan.changes
    ]
    print_json({"agent": plan.agent, "dry_run": dry_run, **more, "changes": changes, "notes": plan.notes})
