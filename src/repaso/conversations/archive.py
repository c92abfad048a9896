"""Reads the archive: every message that was ingested, in the order in which it was said."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence

from repaso.conversations.exclusions import Exclusions
from repaso.conversations.message import Message
from repaso.state.database import Database

SELECT = "SELECT id, source_id, agent, conversation, project, time, speaker, text, name, withdrawn FROM messages"
# To find the days with messages. Every time zone's offset is a whole number of these, so one message stands for each.
QUARTER_HOUR = "substr(time, 1, 13), substr(time, 15, 2) / 15"


class Archive:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, id: str) -> Message | None:
        """The only way to a withdrawn message."""
        row = self._db.execute(f"{SELECT} WHERE id = ?", (id,)).fetchone()
        return _message(row) if row else None

    def messages(self, conversation: str | None = None) -> Iterator[Message]:
        return self.select("1") if conversation is None else self.select("conversation = ?", (conversation,))

    def select(self, where: str, parameters: Sequence[object] | Mapping[str, object] = ()) -> Iterator[Message]:
        """`where` is a SQL condition on the table `messages`."""
        return map(
            _message, self._db.execute(f"{SELECT} WHERE NOT withdrawn AND ({where}) ORDER BY time, seq", parameters)
        )

    def previous(self, message: Message) -> Message | None:
        row = self._db.execute(
            f"{SELECT} WHERE NOT withdrawn AND conversation = ?"
            " AND (time, seq) < (SELECT time, seq FROM messages WHERE id = ?) ORDER BY time DESC, seq DESC LIMIT 1",
            (message.conversation, message.id),
        ).fetchone()
        return _message(row) if row else None


def is_excluded(message: Message, exclusions: Exclusions) -> bool:
    """For messages that were archived before the exclusion was set."""
    return exclusions.cover(message.agent, message.conversation, message.project)


def _message(row: sqlite3.Row) -> Message:
    *fields, withdrawn = row
    return Message(*fields, withdrawn=bool(withdrawn))  # type: ignore[misc]
