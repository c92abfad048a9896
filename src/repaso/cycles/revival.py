"""Brings back from the archive what is wanted again."""

from collections.abc import Iterator
from datetime import date, timedelta

from repaso.conversations.message import Message
from repaso.cycles.usage import new_reads
from repaso.memory.draft import Draft
from repaso.memory.layout import TOPICS, Role, card_file
from repaso.proposals.item import Item
from repaso.proposals.verify import Aftermath
from repaso.proposals.workspace import Workspace


def bring_back(messages: list[Message], after: Aftermath) -> Iterator[Item]:
    """An archived note that an agent has read, and the faded card of a project that is worked on again."""
    ws, draft, store = after.ws, after.draft, after.ws.store
    recently = ws.clock.today() - timedelta(ws.settings.memory.fade_days)
    used = {path: (max(days), "An agent read it.") for path, days in new_reads(after, "revival").items()}
    for project, time in {ws.projects.name(message.project): message.time for message in messages}.items():
        if _has_faded(card := store.place(card_file(project)), ws):
            used[store.archive_of(card)] = (ws.clock.day(time), "Its project is active again.")
    for path, (day, reason) in used.items():
        if (
            store.role(path) is Role.ARCHIVE
            and store.live_role(path) in TOPICS
            and day >= recently
            and draft.exists(path)
        ):
            yield _restore(path, day, reason, ws)


def with_revivals(items: list[Item], ws: Workspace, draft: Draft) -> list[Item]:
    """News on the subject of a faded note brings that note back, instead of starting its twin."""
    homes = dict.fromkeys(item.path for item in items if item.action == "add" and not item.malformed)
    faded = filter(draft.exists, (ws.store.archive_of(path) for path in homes if _has_faded(path, ws)))
    return [_restore(path, ws.clock.today(), "Its subject came up again.", ws) for path in faded] + items


def _has_faded(path: str, ws: Workspace) -> bool:
    records = ws.ledger.in_effect(path) if ws.store.role(path) in TOPICS else []
    return any(record.item.action == "archive" and record.item.bookkeeping for record in records)


def _restore(path: str, day: date, reason: str, ws: Workspace) -> Item:
    fields: dict[str, str | int] = {"last_accessed": str(day)}
    return Item("restore", path, proposed=ws.store.live_path(path), reason=reason, fields=fields, bookkeeping=True)
