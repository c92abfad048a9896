"""Takes a life through repaso. The person approves all that is queued, so no wrong line is caught by them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from life import DAYS, FIRST_DAY, Conversation, conversations_of

from repaso import runner
from repaso.clock import Clock, stamp
from repaso.conversations.ingest import ingest
from repaso.demo.transcripts import write_conversation
from repaso.proposals.workspace import Workspace, open_workspace
from repaso.settings import Settings


class Unfinished(Exception):
    """The same command goes on from here."""


def night_of(day: int) -> datetime:
    return FIRST_DAY + timedelta(day, hours=4)


def run_days(every: int) -> list[int]:
    return [*range(every, DAYS, every), DAYS]


@contextmanager
def workspace(settings: Settings, day: int = DAYS) -> Iterator[Workspace]:
    with open_workspace(settings, Clock(UTC, night_of(day))) as ws:
        yield ws


def live(name: str, home: Path, settings: Settings, every: int) -> None:
    talk, reached = conversations_of(name), home / "reached"
    last = int(reached.read_text()) if reached.exists() else 0
    for day in (day for day in run_days(every) if day > last):
        exports = _save([one for one in talk if last <= one.day < day], home)
        is_new_month = night_of(day).month != night_of(last).month
        kind = "monthly" if is_new_month or day == DAYS else "weekly" if day // 7 != last // 7 else "daily"
        with workspace(settings, day) as ws, runner.open_session(ws) as session:
            ingest(ws.db, settings)
            if exports:
                ingest(ws.db, settings, exports)
            runner.run(session, kind)
            if session.outcome.exit_status:
                raise Unfinished(f"day {day}: {' '.join(session.outcome.problems) or session.outcome.postponed}")
            if queue := ws.ledger.queue():
                runner.approve(session, [record.id for record in queue])
        reached.write_text(str(last := day))


def _save(talk: list[Conversation], home: Path) -> list[Path]:
    """Where each agent would. Returns the exports, which lie in no agent's folder."""
    for conversation in (one for one in talk if one.agent != "claude-ai"):
        write_conversation(home, conversation, conversation.start)
    if not (chats := [_exported(one) for one in talk if one.agent == "claude-ai"]):
        return []
    (export := home / "conversations.json").write_text(json.dumps(chats))
    return [export]


def _exported(chat: Conversation) -> dict:
    id = stamp(chat.start)
    messages = [
        {
            "uuid": f"{id}-{number}",
            "parent_message_uuid": f"{id}-{number - 1}",
            "sender": "human" if turn.person else "assistant",
            "created_at": stamp(chat.start + timedelta(minutes=number)),
            "content": [{"type": "text", "text": turn.person or turn.assistant}],
        }
        for number, turn in enumerate(turn for turn in chat.turns if turn.person or turn.assistant)
    ]
    return {"uuid": id, "created_at": id, "chat_messages": messages}
