"""A message among those before and after it."""

from collections.abc import Mapping
from typing import Any

from starlette.exceptions import HTTPException

from repaso.proposals.workspace import Workspace
from repaso.reports.talk import around

REACH = 15


def conversation(ws: Workspace, query: Mapping[str, str]) -> dict[str, Any]:
    if (talk := around(ws, query.get("message", ""), REACH + 1)) is None:
        raise HTTPException(404)
    return {
        "message": talk.message,
        "project": ws.projects.name(talk.message.project),
        "messages": [*talk.before[-REACH:], talk.message, *talk.after[:REACH]],
        "earlier": talk.before[0] if len(talk.before) > REACH else None,
        "later": talk.after[-1] if len(talk.after) > REACH else None,
    }
