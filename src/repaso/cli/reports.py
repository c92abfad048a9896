"""`status`, `why` and `stats`."""

from typing import TYPE_CHECKING, Annotated

import typer

from repaso.cli.common import AsJson, workspace
from repaso.cli.terminal import field, print_json, say
from repaso.files import tidy_path
from repaso.words import count

if TYPE_CHECKING:
    from repaso.proposals.workspace import Workspace
    from repaso.reports.status import Status
    from repaso.reports.why import Origin

GAPS_SHOWN = 5


def status(as_json: AsJson = False) -> None:
    """Show what ran, what is next and what waits."""
    from repaso.reports.status import status

    with workspace() as ws:
        if as_json:
            print_json(status(ws))
        else:
            _show_status(status(ws), ws)


def _show_status(status: "Status", ws: "Workspace") -> None:
    def when(time: str) -> str:
        moment = ws.clock.local(time)
        return f"{moment:%a %d %b %H:%M}" if abs(moment - ws.clock.now()).days < 300 else f"{moment:%a %d %b %Y}"

    def line(label: str, text: str, style: str = "") -> None:
        field(label, (text, style), indent=0)

    spent, budget = status.spent_today.dollars, ws.settings.budget.daily_dollars
    remarks = {"rules": ": no model, explicit statements only", "anthropic": f": ${spent:.2f} of ${budget:.2f} today"}
    line("Memory", tidy_path(status.memory))
    line("Backend", status.backend + remarks.get(status.backend, ""))
    line("Daemon", "running" if status.daemon else "not running. Start it with: repaso daemon")
    if status.running:
        line("Now", "a run is active")
    unread = f"; {status.unread_messages:,} not yet learned from" * bool(status.unread_messages)
    line("Archive", count(status.messages, "message") + unread)
    for kind, timing in status.cycles.items():
        coming = "due now" if timing.due else f"next {when(timing.next)}" if timing.next else "nothing waits"
        line(kind.title(), (f"last {when(timing.last)}" if timing.last else "never run").ljust(23) + coming)
    if status.queued:
        line("For you", f"{count(status.queued, 'change')} to decide on: repaso review", "yellow")
    else:
        line("For you", "nothing to decide")
    if status.proposal:
        line("Proposal", tidy_path(status.proposal))
    if gaps := status.journal_gaps:
        days = "…, " * (len(gaps) > GAPS_SHOWN) + ", ".join(map(str, gaps[-GAPS_SHOWN:]))
        line("Journal", f"no file for {count(len(gaps), 'active day')}: {days}", "yellow")
    if setback := status.setback if status.daemon else None:
        line("Held up", f"{setback.problem} The daemon tries again {when(setback.retry_at)}.", "yellow")
    for problem in status.problems:
        if not (setback and problem.endswith(setback.problem)):
            line("Problem", problem, "red")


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
                | {"item": o.record and items.as_json(o.record)}
                for o in origins
            ]
            print_json({"path": path, "lines": lines})
        else:
            show_origins(path, [origin for origin in origins if not origin.bookkeeping] or origins, ws)


def show_origins(path: str, origins: list["Origin"], ws: "Workspace") -> None:
    from repaso.cli import items

    for origin in origins:
        say((f"{path}:{origin.line}", "dim"), " ", (origin.text, "bold"))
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
