"""The benchmark's own requests, for the rival and for the judge. They go the way that repaso's go."""

import json
from datetime import UTC
from pathlib import Path
from typing import TypeVar

from life import Conversation
from living import Unfinished
from msgspec import Struct

from repaso.clock import Clock
from repaso.models.backend import Request
from repaso.models.backends import make_backend
from repaso.models.client import Client
from repaso.models.schema import schema_of
from repaso.proposals.workspace import Workspace

T = TypeVar("T", bound=Struct)
# A judge reads whole months.
REQUEST_CHARACTERS = 200_000


def ask(ws: Workspace, task: str, materials: list[dict], reply: type[T]) -> list[T]:
    """Replies are saved, so asking again costs nothing."""
    instructions = Path(__file__).with_name(f"{task}.md").read_text(encoding="utf-8")
    texts = (json.dumps(material, ensure_ascii=False, indent=1) for material in materials)
    requests = [Request(task, instructions, text, schema_of(reply), "strong") for text in texts]
    results = Client(ws.db, ws.settings, make_backend(ws.settings), Clock(UTC)).ask(requests, reply, task)
    if missing := [result for result in results if result.reply is None]:
        raise Unfinished(missing[0].error or missing[0].postponed)
    return [result.reply for result in results]


def shown(conversation: Conversation) -> dict:
    turns = [
        {"person": t.person} if t.person else {"assistant": t.assistant}
        for t in conversation.turns
        if t.person or t.assistant
    ]
    return {"date": f"{conversation.start:%Y-%m-%d %A}", "project": conversation.project, "turns": turns}
