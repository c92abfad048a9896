"""`repaso log`: the cycles, and what each really changed."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from repaso.cli.common import AsJson, as_id, workspace
from repaso.cli.completion import cycle_ids
from repaso.cli.terminal import COLOURS, print_json, say
from repaso.errors import UsageError
from repaso.language import dollars
from repaso.words import count

if TYPE_CHECKING:
    from repaso.proposals.item import Record
    from repaso.proposals.log import Cycle
    from repaso.proposals.workspace import Workspace

LINES_SHOWN = 30
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "dim"}


def log(
    id: Annotated[
        str | None,
        typer.Argument(metavar="ID", help="A cycle or an item, to see its diff.", autocompletion=cycle_ids),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every cycle, each on a line of its own.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the cycles, newest first, or show what one changed."""
    with workspace(quick=True) as ws:
        if id is not None:
            _show_one(ws, as_id(id), as_json)
        elif as_json:
            print_json(
                {"cycles": [_as_json(cycle, ws.ledger.of_cycle(cycle.id), ws) for cycle in ws.log.select()[::-1]]}
            )
        else:
            show_cycles(ws, None if everything else LINES_SHOWN)


def show_cycles(ws: "Workspace", most: int | None) -> None:
    from repaso.cli.items import tally
    from repaso.reports.log import folded

    lines = folded(ws) if most else [[cycle] for cycle in reversed(ws.log.select())]
    for cycles in lines[:most]:
        latest, records = cycles[0], [record for cycle in cycles for record in ws.ledger.of_cycle(cycle.id)]
        name = latest.id if len(cycles) == 1 else f"reflect, {len(cycles)} runs"
        trouble = f"{latest.status}: {latest.problem or 'not finished'}" * (latest.status != "done")
        summary = " " * bool(trouble) + tally(records) if records or not trouble else ""
        summary = "a text, for good" if latest.kind == "forget" else summary
        when = f"{ws.clock.local(latest.time):%a %Y-%m-%d %H:%M}  "
        say((when, "dim"), (f"{name:23}", "cyan"), (trouble, COLOURS.get(latest.status, "yellow")), summary)
    if most and len(lines) > most:
        say((f"And {count(len(lines) - most, 'earlier line')}. To see every cycle: repaso log --all", "dim"))
    elif any(len(cycles) > 1 for cycles in lines):
        say(("To see every cycle with its id: repaso log --all", "dim"))
    if not lines:
        say("No cycle has had anything to do yet. To run one: repaso run weekly")


def _show_one(ws: "Workspace", id: str, as_json: bool) -> None:
    from repaso.cli import items
    from repaso.proposals.diffs import by_file
    from repaso.reports.log import cost

    record = ws.ledger.get(id)
    cycle = ws.log.get((ws.history.last_write(id)[1] or record.cycle) if record else id)
    if cycle is None:
        raise UsageError(f"No cycle and no item has the id {id}. They are listed by: repaso log --all")
    records = [record] if record else ws.ledger.of_cycle(id)
    diff = [line for lines in by_file(ws, cycle.id, id if record else None).values() for line in lines]
    if as_json:
        print_json({"cycles": [_as_json(cycle, records, ws) | {"diff": "\n".join(diff)}]})
        return
    say(
        (cycle.id, "cyan"), f", {ws.clock.local(cycle.time):%a %Y-%m-%d %H:%M}, {cycle.status}: {items.tally(records)}."
    )
    if cycle.problem:
        say((cycle.problem, "red"))
    if (spent := cost(cycle, ws)).requests:
        say(f"{count(spent.requests, 'request')}, {spent.characters:,} characters, {dollars(spent.dollars)}")
    for shown in records:
        items.show_fully(shown, ws.clock) if record else items.show_briefly(shown)
    for line in diff:
        is_file = line.startswith(("--- a/", "--- /dev/null"))
        say("\n" * is_file, (line, "bold" if is_file or line.startswith("+++ ") else _DIFF_COLOURS.get(line[:1], "")))


def _as_json(cycle: "Cycle", records: list["Record"], ws: "Workspace") -> dict[str, Any]:
    from repaso.cli import items
    from repaso.reports.log import cost

    head = {name: getattr(cycle, name) for name in ("id", "kind", "status", "time", "problem")}
    return head | cost(cycle, ws)._asdict() | {"items": [items.as_json(record) for record in records]}
