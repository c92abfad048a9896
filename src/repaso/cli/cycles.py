"""The commands that may change memory."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from repaso.cli.common import AsJson, DryRun, as_id, past_day, workspace
from repaso.cli.conversations import where_to_find_conversations
from repaso.cli.terminal import console, note, print_json

if TYPE_CHECKING:
    from repaso.proposals.workspace import Workspace
    from repaso.runner import Session

Kind = Literal["reflect", "daily", "weekly", "monthly"]
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="As `repaso review` and the proposal file show them.")]


def run(
    kind: Annotated[Kind, typer.Argument(metavar="CYCLE", show_choices=False, help=", ".join(get_args(Kind)))],
    dry_run: DryRun = False,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Learn from conversations back to then.")] = None,
    as_of: Annotated[str | None, typer.Option(metavar="TIME", help="Act as if it were that ISO time.")] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Try again what was set aside after failing.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask about the cost of --since.")] = False,
    scheduled: Annotated[bool, typer.Option("--scheduled", help="Leave conversations that are not idle.")] = False,
    as_json: AsJson = False,
) -> None:
    """Read new conversations and run a cycle, after the shallower ones."""
    from repaso import runner
    from repaso.conversations.ingest import ingest

    with workspace(as_of) as ws:
        first_day = None if since is None else past_day(since, "--since", ws.clock)
        ingested = ingest(ws.db, ws.settings)
        ws.warnings += ingested.warnings
        if not as_json and (hint := where_to_find_conversations(ws.db)):
            ws.warn(hint)
        if first_day and not dry_run and ws.settings.model.backend != "rules":
            _estimate(ws, kind, first_day, ask=not yes and sys.stdin.isatty())
        with reported(ws, as_json, dry_run) as session:
            session.outcome.ingested = ingested
            runner.run(session, kind, first_day, retry, scheduled)
            if not as_json and session.outcome.cycles and not session.client.backend.judges:
                ws.warn("No model is set up, so only explicit statements such as “remember that …” were taken.")


def _estimate(ws: "Workspace", kind: str, since: date, ask: bool) -> None:
    from repaso import runner
    from repaso.cli.outcomes import cost

    # Replies are on their way, so it has been shown before.
    if ws.settings.model.backend == "handoff" and ws.log.select("phase = 'asking' AND backend = 'handoff'"):
        return
    with runner.open_session(ws, dry_run=True) as trial:
        runner.run(trial, kind, since)
    if estimate := trial.outcome.unsent:
        note(f"Learning from {since} on takes {cost(estimate)}.")
        if ask and trial.client.backend.paid:
            budget = ws.settings.budget.daily_dollars
            typer.confirm(f"At most ${budget:,.2f} is spent in a day. Go on?", abort=True, err=True)


def apply(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A proposal in JSON.")],
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Check and apply a proposal that anyone wrote."""
    from repaso import runner
    from repaso.proposals.submitted import read_proposal

    items = read_proposal(file)
    with workspace() as ws, reported(ws, as_json, dry_run) as session:
        runner.apply(session, items)


def approve(ids: Ids, as_json: AsJson = False) -> None:
    """Say yes to waiting changes."""
    from repaso import runner

    with workspace() as ws, reported(ws, as_json) as session:
        runner.approve(session, [as_id(id) for id in ids])


def reject(ids: Ids, as_json: AsJson = False) -> None:
    """Say no to waiting changes. They stay gone until you say them anew."""
    from repaso import runner

    with workspace() as ws, reported(ws, as_json) as session:
        runner.reject(session, [as_id(id) for id in ids])


def undo(
    id: Annotated[str, typer.Argument(metavar="ID", help="A cycle or an item, as `repaso log` shows them.")],
    as_json: AsJson = False,
) -> None:
    """Take back a cycle or one item, keeping later edits."""
    from repaso import runner

    with workspace() as ws, reported(ws, as_json) as session:
        runner.undo(session, as_id(id))


def decide(as_json: AsJson = False) -> None:
    """Act on the ticked boxes in the proposal file, and on nothing else. For the daemon."""
    from repaso import runner

    with workspace() as ws, reported(ws, as_json) as session:
        runner.decide(session)


@contextmanager
def reported(ws: "Workspace", as_json: bool, dry_run: bool = False) -> Iterator["Session"]:
    """A session whose outcome is printed, and gives the exit status."""
    from repaso.cli import outcomes
    from repaso.logs import configure_logging
    from repaso.runner import open_session

    configure_logging(ws.settings.paths.state, to_stderr=False)
    spinner = console(stderr=True).status("Starting") if sys.stderr.isatty() else None
    with spinner or nullcontext(), open_session(ws, dry_run) as session:
        if spinner:
            session.announce = lambda kind: spinner.update(f"Running {kind}")
        yield session
    if as_json:
        print_json(outcomes.as_json(session.outcome))
    else:
        outcomes.show(session.outcome, ws)
    outcomes.show_trouble(session.outcome)
    raise typer.Exit(session.outcome.exit_status)
