"""`repaso why`."""

from typing import TYPE_CHECKING, Annotated

import typer

from repaso.cli.common import AsJson, workspace
from repaso.cli.terminal import field, print_json, say

if TYPE_CHECKING:
    from repaso.proposals.workspace import Workspace
    from repaso.reports.why import Origin


def why(
    place: Annotated[str, typer.Argument(metavar="PATH[:LINE]", help="A memory file, or one line of it.")],
    as_json: AsJson = False,
) -> None:
    """Show the words, conversation and cycle behind a line."""
    from repaso.cli import items
    from repaso.reports.why import why

    with workspace() as ws:
        path, origins = why(ws, place)
        if as_json:
            lines = [
                {"line": o.line, "text": o.text, "bookkeeping": o.bookkeeping}
                | {"item": o.record and items.as_json(o.record), "elsewhere": o.elsewhere}
                for o in origins
            ]
            print_json({"path": path, "lines": lines})
        else:
            _show(path, [origin for origin in origins if not origin.bookkeeping] or origins, ws)


def _show(path: str, origins: list["Origin"], ws: "Workspace") -> None:
    from repaso.cli import items

    for origin in origins:
        say((f"{path}:{origin.line}", "dim"), " ", (origin.text, "bold"))
        if there := origin.elsewhere:
            field(
                "Written",
                "on ",
                (there.machine, "bold"),
                *([", by ", (there.cycle, "cyan")] if there.cycle else [", by hand"]),
            )
            if there.cycle and not origin.bookkeeping:
                field("Evidence", f"stays on {there.machine}. To see it, run repaso why there.")
            continue
        if (record := origin.record) is None:
            field("Written", "not by a cycle" if origin.text else "a blank line")
            continue
        if not origin.bookkeeping:
            items.show_sources(record, ws.clock, with_ids=True)
            field("Basis", record.basis.word + ", and approved by you" * record.approved)
        as_what = "as bookkeeping " * origin.bookkeeping
        field("Written", f"{as_what}by ", (record.cycle, "cyan"), ", item ", (record.id, "cyan"))
    if not origins:
        say(f"{path} is empty.")
