"""`repaso stats`."""

from typing import TYPE_CHECKING

from repaso.cli.common import AsJson, workspace
from repaso.cli.terminal import print_json, say

if TYPE_CHECKING:
    from repaso.proposals.workspace import Workspace


def stats(as_json: AsJson = False) -> None:
    """Show whether memory is helping, week by week."""
    from repaso.reports.stats import weeks

    with workspace() as ws:
        if as_json:
            print_json({"weeks": weeks(ws)})
        else:
            show_stats(ws)


def show_stats(ws: "Workspace") -> None:
    from dataclasses import astuple

    from repaso.reports.stats import weeks

    if not (rows := weeks(ws)):
        say("There is nothing to count yet. Start with: repaso run weekly")
        return
    titles = ("Talks", "Repeats", "Corrections", "Start tokens", "New notes", "Archived", "Spent")
    # Rich's tables cut figures short to fit a narrow terminal.
    table = [["Week    ", *titles]]
    table += [[name, *map("{:,}".format, numbers), f"${dollars:.2f}"] for name, *numbers, dollars in map(astuple, rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        say(("  ".join(map(str.rjust, cells, widths)), "bold" if cells is table[0] else ""))
    say(("Repeats: times you said what memory held already. Start tokens: what an agent loads.", "dim"))
