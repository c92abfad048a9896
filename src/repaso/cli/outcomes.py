"""Tells what a command did."""

import json
from typing import Any

from repaso.cli import items
from repaso.cli.items import tally
from repaso.cli.terminal import complain, field, note, say
from repaso.files import tidy_path
from repaso.language import dollars, figure, speaking, t, tn
from repaso.models.backend import Backend
from repaso.models.client import Estimate
from repaso.proposals.item import Status
from repaso.proposals.workspace import Workspace
from repaso.reports.log import is_routine
from repaso.reports.queue import changes_waiting
from repaso.runner import Outcome
from repaso.settings import Settings
from repaso.words import count

ITEMS_SHOWN = 25


def as_json(outcome: Outcome) -> dict[str, Any]:
    # The sync after a cycle is not what a script means to undo.
    cycles = [cycle for cycle in outcome.cycles if cycle.kind not in ("sync", "mend")] or outcome.cycles
    return {
        "cycle": cycles[-1].id if cycles else None,
        "proposal": outcome.proposal,
        "items": [items.as_json(record) for record in outcome.records.values()],
        "waiting": outcome.waiting,
        "cycles": [{"id": cycle.id, "kind": cycle.kind, "status": cycle.status} for cycle in outcome.cycles],
        "problems": outcome.problems + [outcome.postponed] * bool(outcome.postponed),
        "warnings": outcome.warnings,
        "dry_run": outcome.dry_run,
        "unsent": outcome.unsent,
        "requests": [
            {"task": request.task, "instructions": request.instructions, "material": json.loads(request.material)}
            | {"characters": estimate.characters, "tokens": estimate.tokens, "dollars": estimate.dollars}
            for request, estimate in outcome.requests
        ],
    }


def size(estimate: Estimate) -> str:
    figures = {"characters": figure(estimate.characters), "tokens": figure(estimate.tokens)}
    price = f", {dollars(estimate.dollars)}" if estimate.dollars else ""
    return t("{characters} characters, about {tokens} tokens", **figures) + price


def cost(estimate: Estimate) -> str:
    requests = tn("{n} request", "{n} requests", estimate.requests)
    return t("{requests} ({size}), and more that depend on the replies", requests=requests, size=size(estimate))


def daily_limit(backend: Backend, settings: Settings) -> str:
    """Empty where asking costs neither money nor a plan's allowance."""
    if backend.traits.costs == "plan":
        return t("At most {tokens} tokens of your plan are used in a day.", tokens=figure(settings.budget.daily_tokens))
    if backend.traits.costs == "dollars":
        return t("At most ${dollars} is spent in a day.", dollars=f"{settings.budget.daily_dollars:,.2f}")
    return ""


def _show_requests(outcome: Outcome, verbose: bool) -> None:
    for request, estimate in outcome.requests:
        project = json.loads(request.material).get("project")
        field(("request", "blue"), (request.task, "bold"), f" for {project}" * bool(project), f": {size(estimate)}")
        if verbose:
            say((request.instructions, "dim"), "\n\n", request.material, "\n")


@speaking("en")
def show(outcome: Outcome, ws: Workspace, verbose: bool = False) -> None:
    records, read = list(outcome.records.values()), outcome.ingested
    if read.messages:
        say(f"Read {count(read.messages, 'new message')}.")
    if outcome.too_old:
        older = count(outcome.too_old, "older conversation")
        say(f"Archived {older} without learning from them. To do so, add --since with a date.")
    # What waits for the person comes last, next to the prompt.
    notable = [record for record in records if not is_routine(record) or outcome.cycles[-1].kind == "apply"]
    notable.sort(key=lambda record: record.status is Status.QUEUED)
    for record in notable if outcome.dry_run else notable[-ITEMS_SHOWN:]:
        items.show_briefly(record)
    if outcome.dry_run:
        _show_requests(outcome, verbose)
        if outcome.unsent:
            say(f"A model would get {cost(outcome.unsent)}.", "" if verbose else " To read them, add --verbose.")
        else:
            say(f"In all: {tally(records)}.")
        say(("This was a dry run: memory is unchanged.", "bold"))
    elif closed := [cycle.id for cycle in outcome.cycles if cycle.phase == "closed"]:
        say(
            (closed[-1], "cyan"),
            f" and {count(len(closed) - 1, 'cycle')} before it" * (len(closed) > 1),
            f": {tally(records)}.",
        )
    elif records:
        say(f"So far: {tally(records)}.")
    elif not outcome.exit_status:
        say("Nothing new in what could be read." if read.warnings else "Nothing new.")
    if outcome.proposal:
        say("Proposal file: ", (tidy_path(outcome.proposal), "bold"))
    show_waiting(ws)
    if outcome.waiting:
        say(f"Have a model answer {count(len(outcome.waiting), 'request')}, then run the same command again:")
        for files in outcome.waiting:
            say(f"  {tidy_path(files.request)}")


def show_waiting(ws: Workspace) -> None:
    if waiting := changes_waiting(ws):
        say((f"Waiting for you: {count(waiting, 'change')}.", "yellow"), " Decide with: repaso review")


def show_trouble(outcome: Outcome) -> None:
    for warning in outcome.warnings:
        note(warning)
    for problem in outcome.problems:
        complain(problem)
    if outcome.postponed and not outcome.waiting and outcome.postponed not in outcome.problems:
        note(outcome.postponed)
