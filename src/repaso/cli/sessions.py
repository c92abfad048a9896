"""How a command that may change memory shows its progress and its outcome."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from repaso.cli.terminal import print_json, working
from repaso.language import t

if TYPE_CHECKING:
    from repaso.proposals.workspace import Workspace
    from repaso.runner import Session


@contextmanager
def watched(ws: "Workspace", dry_run: bool = False) -> Iterator["Session"]:
    """A session that shows its progress."""
    from repaso.logs import configure_logging
    from repaso.runner import open_session

    configure_logging(ws.settings.paths.state, to_stderr=False)
    with working(t("Starting")) as show, open_session(ws, dry_run) as session:
        session.announce = lambda kind: show(t("Running {cycle}", cycle=kind))
        session.client.report = lambda task, answered, asked: show(
            t("Asking the model ({task}): {answered} of {asked} answered", task=task, answered=answered, asked=asked)
        )
        yield session


@contextmanager
def reported(ws: "Workspace", as_json: bool, dry_run: bool = False, verbose: bool = False) -> Iterator["Session"]:
    """A session whose outcome is printed, and gives the exit status."""
    from repaso.cli import outcomes

    with watched(ws, dry_run) as session:
        yield session
    if as_json:
        print_json(outcomes.as_json(session.outcome))
    else:
        outcomes.show(session.outcome, ws, verbose)
    outcomes.show_trouble(session.outcome)
    raise typer.Exit(session.outcome.exit_status)
