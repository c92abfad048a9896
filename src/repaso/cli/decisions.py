"""`approve`, `reject` and `undo`, and the same by ticked boxes."""

from typing import TYPE_CHECKING, Annotated

import typer

from repaso.cli.common import AsJson, as_id, workspace
from repaso.cli.completion import cycle_ids, waiting_ids
from repaso.cli.sessions import reported

if TYPE_CHECKING:
    pass

Ids = Annotated[
    list[str],
    typer.Argument(
        metavar="ID", help="As `repaso review` and the proposal file show them.", autocompletion=waiting_ids
    ),
]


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
    id: Annotated[
        str,
        typer.Argument(metavar="ID", help="A cycle or an item, as `repaso log` shows them.", autocompletion=cycle_ids),
    ],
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
