"""`repaso sync`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from repaso.cli.common import AsJson, workspace
from repaso.cli.sessions import watched
from repaso.cli.terminal import field, print_json, say
from repaso.errors import UsageError

if TYPE_CHECKING:
    from repaso.proposals.workspace import Workspace
    from repaso.runner import Outcome

PATHS_SHOWN = 8


def sync(
    address: Annotated[
        str | None, typer.Argument(metavar="ADDRESS", help="The first time: a private Git repository.")
    ] = None,
    enable: Annotated[bool, typer.Option("--enable", help="From now on, also sync around each cycle.")] = False,
    disable: Annotated[bool, typer.Option("--disable", help="Stop that, and do not sync now.")] = False,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="What this machine is called.")] = None,
    main: Annotated[bool, typer.Option("--main", help="Run the weekly and monthly cycles on this machine.")] = False,
    rejoin: Annotated[bool, typer.Option("--rejoin", help="Go on from a remote whose history was rewritten.")] = False,
    as_json: AsJson = False,
) -> None:
    """Share the memory home with your other machines, through a Git remote."""
    from repaso import runner
    from repaso.cli import outcomes
    from repaso.setup.config_file import save_settings
    from repaso.state.machines import standing
    from repaso.sync import cards

    if disable and (enable or address or rejoin):
        raise UsageError("--disable syncs nothing, so it goes with neither an address, --enable nor --rejoin.")
    with workspace() as ws:
        with watched(ws) as session:
            if name is not None:
                cards.rename(ws, name)
            if main:
                cards.take_over(ws)
            if not disable:
                runner.decide(session)
            synced = None if disable else runner.sync(session, address, rejoin)
        if enable or disable:
            save_settings({("sync", "automatic"): enable})
        known = standing(ws.db)
        result = {
            "status": "disabled" if synced is None else "offline" if synced.offline else "synced",
            "offline": synced and (synced.offline or None),
            "remote": synced and synced.remote,
            "received": synced.received if synced else [],
            "sent": synced.sent if synced else [],
            "machine": known.me and known.me.name,
            "others": [other.name for other in known.others],
            "main": known.main and known.main.name,
            "automatic": enable or (ws.settings.sync.automatic and not disable),
        }
        if as_json:
            print_json(outcomes.as_json(session.outcome) | result)
        else:
            _show(result, session.outcome, ws)
    outcomes.show_trouble(session.outcome)
    raise typer.Exit(session.outcome.exit_status)


def _show(result: dict[str, Any], outcome: "Outcome", ws: "Workspace") -> None:
    from repaso.cli import items, outcomes

    def listed(paths: list[str]) -> str:
        more = f", and {len(paths) - PATHS_SHOWN:,} more" * (len(paths) > PATHS_SHOWN)
        return ", ".join(paths[:PATHS_SHOWN]) + more if paths else "nothing"

    if result["status"] == "offline":
        say((result["offline"], "yellow"), " Nothing is lost; the next sync catches up.")
    elif result["status"] == "synced":
        say("In step with ", (result["remote"], "bold"), ".")
        field("Received", listed(result["received"]), indent=0)
        field("Sent", listed(result["sent"]), indent=0)
    if result["main"]:
        field("Machines", ", ".join([f"{result['machine']} (this one)", *result["others"]]), indent=0)
        field("Weekly", f"and monthly run on {result['main']}", indent=0)
    field(
        "Syncs",
        "around each cycle" if result["automatic"] else "by hand only. To change that: repaso sync --enable",
        indent=0,
    )
    for record in outcome.records.values():
        if not record.item.bookkeeping:
            items.show_briefly(record)
    outcomes.show_waiting(ws)
