"""OpenCode: one SQLite file for all sessions, in two schemas; formerly a tree of JSON files; or an exported session."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from repaso.conversations.intake import BadLine, Intake
from repaso.conversations.readers.databases import Guest, is_database, read_changed, table_names, visiting
from repaso.conversations.readers.json_files import document
from repaso.conversations.readers.json_text import parse
from repaso.conversations.readers.opencode_sessions import Session, take
from repaso.conversations.readers.records import noting, shaped

TABLES = ("session", "message", "part", "session_v2", "session_message")
Fields = dict[str, Any]


class Export(Struct):
    info: Session
    messages: list[Any]


class Exported(Struct):
    info: Fields
    parts: list[Any]


def recognises(path: Path, record: Fields) -> bool:
    if not record:
        return {"session", "message", "part"} <= (tables := table_names(path)) or "session_v2" in tables
    is_export = isinstance(record.get("info"), dict) and "messages" in record
    return is_export or (_storage(path) is not None and {"id", "time"} <= record.keys())


def read(path: Path, bookmark: bytes, intake: Intake) -> Iterator[bytes]:
    if is_database(path):
        with visiting(path, TABLES) as db:
            store = Store(db, intake)
            yield from read_changed(store.states(), store.read, bookmark, intake)
        return
    with noting(intake, 1):
        if storage := _storage(path):
            take(shaped(document(path), Session), _in_tree(storage, path.stem), intake)
        else:
            export = shaped(document(path), Export)
            take(export.info, map(_exported, export.messages), intake)
    yield b""


def _storage(path: Path) -> Path | None:
    return path.parents[2] if path.match("storage/session/*/*.json") else None


def _in_tree(storage: Path, session: str) -> Iterator[object]:
    """Names sort by the time of their making."""
    for file in sorted((storage / "message" / session).glob("*.json")):
        message, parts = document(file), sorted((storage / "part" / file.stem).glob("*.json"))
        yield message | {"parts": [*map(document, parts)]} if isinstance(message, dict) else message


def _exported(value: object) -> object:
    try:
        message = shaped(value, Exported)
    except BadLine as problem:
        return problem
    return message.info | {"parts": message.parts}


class Store:
    def __init__(self, db: Guest, intake: Intake) -> None:
        self._db, self._intake = db, intake
        wanted = "id parent_id directory permission revert"
        rows = (row for table in ("session", "session_v2") for row in db.rows(table, wanted, "ORDER BY time_created"))
        self._sessions: dict[Any, Fields] = {}
        for row in rows:
            self._sessions.setdefault(row.get("id"), {}).update(row)

    def states(self) -> dict[Any, object]:
        """A session's own time lags behind its rows. Parts are only counted, which their index can do."""
        changes = "count(*), max(time_updated), total(time_updated % 1000000)"
        measures = {"message": changes, "session_message": changes, "part": "count(*)"}
        summaries = [self._db.summary(table, measure) for table, measure in measures.items()]
        return {id: [row, *(summary.get(id) for summary in summaries)] for id, row in self._sessions.items()}

    def read(self, id: Any) -> None:
        row = self._sessions[id]
        encoded = {name: parse(str(row[name])) for name in ("permission", "revert") if row.get(name)}
        session = shaped(row | encoded | {"parentID": row.get("parent_id")}, Session)
        # Both schemas can be in one file, and the old one has the new table too, for other kinds of row.
        turns = "WHERE session_id = ? AND type IN ('user', 'assistant') ORDER BY seq"
        newer = self._db.rows("session_message", "id type time_created", turns, id)
        older = [] if newer else self._db.rows("message", "id", "WHERE session_id = ? ORDER BY time_created, id", id)
        take(session, map(self._message, newer or older), self._intake, is_live=True)

    def _message(self, row: Fields) -> object:
        id = row.get("id")
        try:
            if "type" not in row:
                parts = self._db.rows("part", "id", "WHERE message_id = ? ORDER BY id", id)
                return self._data("message", id) | row | {"parts": [self._data("part", p.get("id")) for p in parts]}
            data = self._data("session_message", id)
        except BadLine as problem:
            return problem
        typed = [{"type": "text", "text": data.get("text", "")}]
        message = {"id": id, "role": row["type"], "parts": typed if row["type"] == "user" else data.get("content", [])}
        return {"time": {"created": row.get("time_created")}} | data | message

    def _data(self, table: str, id: object) -> Fields:
        """A row at a time, so that one past the limit costs only its message."""
        rows = self._db.rows(table, "data", "WHERE id = ?", id)
        return shaped(parse(str(rows[0].get("data"))), Fields) if rows else {}
