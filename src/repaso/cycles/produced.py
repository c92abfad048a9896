"""What has been proposed already, so that a model neither repeats it nor argues with the person's no."""

from collections.abc import Collection
from typing import Any

from repaso.cycles.view import within
from repaso.files import tidy_path
from repaso.memory.layout import BELIEVED, Role
from repaso.proposals.item import Record, Status
from repaso.proposals.workspace import Workspace
from repaso.words import clip


def shown_produced(sources: Collection[str], ws: Workspace, room: int) -> list[Any]:
    """What waits for the profile, and what came of these messages or files, with its fate."""
    waiting = [record for record in ws.ledger.queue() if record.role is Role.PROFILE]
    produced = sorted(ws.ledger.citing(sources), key=lambda record: record.status is Status.APPLIED)
    records = {record.id: record for record in (*waiting, *produced) if _is_knowledge(record)}
    return within(map(_shown, records.values()), room)


def _is_knowledge(record: Record) -> bool:
    item = record.item
    return record.role in BELIEVED and not (item.bookkeeping or record.known or item.kind == "story")


def _shown(record: Record) -> dict[str, str]:
    item = record.item
    fate = f"{record.status}: {clip(record.verdict, 240)}" if record.status is Status.REJECTED else str(record.status)
    return {
        "action": item.action,
        "path": tidy_path(record.path),
        "text": clip(item.proposed or item.current, 240),
        "fate": fate,
    }
