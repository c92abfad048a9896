"""Writes to the archive: what was read and how far, together or not at all."""

from functools import cache
from typing import Any, NamedTuple

from repaso.conversations.cursors import Cursor, cursor_key, forgotten_beside
from repaso.conversations.message import Message
from repaso.state.database import Database, transaction

__all__ = ["Batch", "Cursor", "Read"]

# Roughly the bytes held before they are saved. Bounds the memory, and the time for which others wait to write.
FULL = 4_000_000
ROW = 500

# A fork can stamp its copies with its own time. When the original turns up, it takes the row back; never the text.
# A row without text has been purged, and stays withdrawn.
ADD_MESSAGE = """
    INSERT INTO messages (id, source_id, agent, conversation, project, time, speaker, text, name, ordinal)
    VALUES (:id, :source_id, :agent, :conversation, :project, :time, :speaker, :text, :name, :ordinal)
    ON CONFLICT (id) DO UPDATE
    SET conversation = excluded.conversation, project = excluded.project, time = excluded.time,
        ordinal = excluded.ordinal, withdrawn = 0
    WHERE excluded.time < time AND excluded.conversation != conversation AND text != ''
"""
ADD_READ = """
    INSERT INTO reads (id, agent, conversation, time, path) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET conversation = excluded.conversation, time = excluded.time WHERE excluded.time < time
"""
WITHDRAW = "UPDATE messages SET withdrawn = ? WHERE withdrawn != ? AND id = ? AND conversation = ? AND text != ''"
APPLY_REVERTS = """
    UPDATE messages SET withdrawn = 1 WHERE seq IN (
        SELECT seq FROM reverts CROSS JOIN messages USING (conversation)
        WHERE messages.ordinal >= reverts.ordinal AND messages.time < reverts.time AND NOT withdrawn
    )
"""
COUNT_NEW = """
    SELECT total(added), total(NOT EXISTS (SELECT 1 FROM messages WHERE conversation = grown AND +seq <= :before))
    FROM (SELECT conversation AS grown, count(*) AS added FROM messages WHERE seq > :before GROUP BY +conversation)
"""


class Read(NamedTuple):
    id: str
    agent: str
    conversation: str
    time: str
    path: str


class Batch:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.forgotten = forgotten_beside(db)
        self.new_conversations = self.new_messages = 0
        self._empty()

    def cursor(self, path: bytes) -> Cursor:
        row = self._db.execute("SELECT * FROM cursors WHERE path = ?", (cursor_key(path, self.forgotten),)).fetchone()
        return Cursor(path, *row[1:]) if row else Cursor(path)

    def text_of(self, id: str) -> str | None:
        row = self._db.execute("SELECT text FROM messages WHERE id = ?", (id,)).fetchone()
        return row[0] if row else self._texts.get(id)

    def ids_between(self, conversation: str, first: str, last: str) -> list[str]:
        query = "SELECT id FROM messages WHERE conversation = ? AND time BETWEEN ? AND ?"
        return [row[0] for row in self._db.execute(query, (conversation, first, last))]

    def add_message(self, m: Message, ordinal: int | None) -> None:
        self._messages.append({name: getattr(m, name) for name in m.__slots__} | {"ordinal": ordinal})
        self._texts.setdefault(m.id, m.text)
        self._grow(ROW + len(m.text))

    def add_read(self, read: Read) -> None:
        self._reads.append(read)
        self._grow(ROW)

    def withdraw(self, conversation: str, ids: list[str], withdrawn: bool = True) -> None:
        """Only within that conversation: a fork that rewinds takes nothing back from its parent."""
        self._withdrawn += [(withdrawn, withdrawn, id, conversation) for id in ids]

    def revert(self, conversation: str, ordinal: int, time: str) -> None:
        self._reverts.append((conversation, ordinal, time))

    def advance(self, cursor: Cursor) -> None:
        self._cursors[cursor.path] = cursor
        self._grow(len(cursor.bookmark))
        if self.is_full:
            self.save()

    def save(self) -> None:
        if not self._cursors and not self._size:
            return
        db = self._db
        with transaction(db):
            self._leave_out_forgotten()
            (before,) = db.execute("SELECT coalesce(max(seq), 0) FROM messages").fetchone()
            db.executemany(ADD_MESSAGE, self._messages)
            db.executemany(ADD_READ, self._reads)
            db.executemany(WITHDRAW, self._withdrawn)
            db.executemany("INSERT OR IGNORE INTO reverts VALUES (?, ?, ?)", self._reverts)
            db.execute(APPLY_REVERTS)
            db.executemany("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?, ?, ?, ?)", self._cursors.values())
            messages, conversations = db.execute(COUNT_NEW, {"before": before}).fetchone()
        self.new_messages += int(messages)
        self.new_conversations += int(conversations)
        self._empty()

    def _grow(self, size: int) -> None:
        self._size += size
        self.is_full = self._size >= FULL

    def _empty(self) -> None:
        self._messages: list[dict[str, Any]] = []
        self._texts: dict[str, str] = {}
        self._reads: list[Read] = []
        self._withdrawn: list[tuple[bool, bool, str, str]] = []
        self._reverts: list[tuple[str, int, str]] = []
        self._cursors: dict[bytes, Cursor] = {}
        self._size = 0
        self.is_full = False  # Not a property: readers ask after every line.

    def _leave_out_forgotten(self) -> None:
        """Under the write lock, since a `forget` may have come and gone while these were being read."""
        if (latest := forgotten_beside(self._db)).hashes != self.forgotten.hashes:
            self.forgotten = latest
        if not self.forgotten:
            return
        mask = cache(self.forgotten.mask)
        for row in self._messages:
            row.update({name: mask(row[name]) for name in ("text", "project", "name", "source_id") if row[name]})
        self._reads = [read._replace(path=mask(read.path)) for read in self._reads]
        self._cursors = {path: cursor.without(self.forgotten) for path, cursor in self._cursors.items()}
