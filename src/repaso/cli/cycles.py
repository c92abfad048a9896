"""`run` and `apply`."""

import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from repaso.cli.common import AsJson, DryRun, past_day, workspace
from repaso.cli.conversations import where_to_find_conversations
from repaso.cli.sessions import reported
from repaso.cli.terminal import note, working
from repaso.language import speaking

if TYPE_CHECKING:
    from repaso.proposals.workspace import Workspace

Kind = Literal["reflect", "daily", "weekly", "monthly"]
Verbose = Annotated[bool, typer.Option("--verbose", help="With --dry-run, print each request whole.")]


def run(
    kind: Annotated[Kind, typer.Argument(metavar="CYCLE", show_choices=False, help=", ".join(get_args(Kind)))],
    dry_run: DryRun = False,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Learn from conversations back to then.")] = None,
    as_of: Annotated[str | None, typer.Option(metavar="TIME", help="Act as if it were that ISO time.")] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Try again what was set aside after failing.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask about the cost of learning from the past.")] = False,
    scheduled: Annotated[bool, typer.Option("--scheduled", help="Leave conversations that are not idle.")] = False,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Read new conversations and run a cycle, after the shallower ones."""
    from repaso import runner
    from repaso.conversations.ingest import ingest
    from repaso.search.finder import Finder

    with workspace(as_of) as ws:
        first_day = None if since is None else past_day(since, "--since", ws.clock)
        with working("Reading conversations"):
            ingested = ingest(ws.db, ws.settings)
        ws.warnings += ingested.warnings
        if not as_json and (hint := where_to_find_conversations(ws.db)):
            ws.warn(hint)
        if not (dry_run or scheduled) and ws.settings.traits.judges:
            _offer_the_past(ws, kind, first_day, ask=not yes and sys.stdin.isatty())
        with reported(ws, as_json, dry_run, verbose) as session:
            session.outcome.ingested = ingested
            runner.run(session, kind, first_day, retry, scheduled)
            if not dry_run:
                session.announce("search index")
                Finder(ws.db, ws.settings, ws.clock).refresh()
            if not as_json and session.outcome.cycles and not session.client.backend.traits.judges:
                ws.warn("No model is set up, so only explicit statements such as “remember that …” were taken.")


@speaking("en")
def _offer_the_past(ws: "Workspace", kind: str, since: date | None, ask: bool) -> None:
    """Back to that day, or else what only the rules backend has read: first its cost, then the question."""
    from repaso import runner
    from repaso.cli.outcomes import cost, daily_limit
    from repaso.cycles.backlog import choose_relearning, read_by_rules_alone
    from repaso.models.backends import make_backend

    # Replies are on their way, so it has been shown before.
    asking = ws.log.select("phase = 'asking' AND backend = ?", [ws.settings.model.backend])
    shown = ws.settings.traits.hands_off and asking
    if shown or not (since or read_by_rules_alone(ws)):
        return
    with working("Working out the cost"):
        estimate = runner.rehearse(ws, kind, since)
    if estimate:
        what = f"Learning from {since} on" if since else "Learning again from what was read without a model"
        note(f"{what} takes {cost(estimate)}.")
        if ask and (limit := daily_limit(make_backend(ws.settings), ws.settings)):
            if since:
                typer.confirm(f"{limit} Go on?", abort=True, err=True)
            else:
                choose_relearning(ws, typer.confirm(f"{limit} Learn from them again?", err=True))


def apply(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A proposal in JSON.")],
    dry_run: DryRun = False,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Check and apply a proposal that anyone wrote."""
    from repaso import runner
    from repaso.proposals.submitted import read_proposal

    items = read_proposal(file)
    with workspace() as ws, reported(ws, as_json, dry_run, verbose) as session:
        runner.apply(session, items)
