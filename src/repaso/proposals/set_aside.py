"""Tells the person what the cycles have given up on."""

from repaso.proposals.workspace import Workspace
from repaso.state.progress import set_aside
from repaso.words import count

_SUBJECTS = {"reflect": "message", "weekly": "message"}


def set_aside_notices(ws: Workspace) -> list[str]:
    return [
        f"{stage} has set aside {count(number, _SUBJECTS.get(stage, 'item'))} after three failed runs: {problem} "
        "To try again, add --retry to repaso run."
        for stage, number, problem in set_aside(ws.db)
    ]
