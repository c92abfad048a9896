"""OpenClaw: pi's entries, in one SQLite file for each agent, or in older versions one file a session."""

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from repaso.conversations.intake import BadLine, Intake, shown
from repaso.conversations.readers import pi_entries
from repaso.conversations.readers.databases import Guest, is_database, read_changed, table_names, visiting
from repaso.conversations.readers.json_files import document, values, values_in
from repaso.conversations.readers.json_text import parse
from repaso.conversations.readers.packed import unpacked
from repaso.conversations.readers.records import BadFile, PastLimit, noting, shaped
from repaso.limits import LONGEST_LINE, TOO_LONG

DATABASE = "openclaw-agent.sqlite"
EVENTS, REWRITES = "transcript_events", "transcript_rewrite_watermarks"
ARCHIVES, COLD = "session_transcript_archives", "session_transcript_cold_archives"
TABLES = (EVENTS, REWRITES, ARCHIVES, COLD, "session_windows", "session_nodes", "sessions")
IN_ITS_FOLDER = re.compile(r"/agents/[^/]+/sessions/[^/]+$|/session-sqlite-import-archive/")
ITS_WORKSPACE = re.compile(r"/\.(?:openclaw|clawdbot|moltbot)\b")
# Of a session's key, without the leading `agent:<name>:`.
UNATTENDED = re.compile(r"(?:^|:)(?:cron|hook|subagent|heartbeat|acp)(?::|$)|dreaming-narrative|model-run-")
SHARED = re.compile(r"(?:^|:)(?:group|channel|room)(?::|$)")


class Kind(Struct, frozen=True):
    """What the agent's own index says of a session."""

    session_key: str = ""
    chat_type: str = ""
    created_via: str = ""
    spawned_by: str = ""
    hook_external_content_source: str = ""

    def describe(self, state: pi_entries.State) -> None:
        key = re.sub(r"^agent:[^:]*:", "", self.session_key)
        by_program = self.spawned_by or self.hook_external_content_source
        state.unattended = bool(
            by_program or UNATTENDED.search(key) or self.created_via in ("spawn", "cron", "internal")
        )
        state.shared = bool(SHARED.search(key) or self.chat_type not in ("", "direct", "dm"))


class Listed(Struct, rename="camel"):
    session_id: str = ""
    chat_type: str | None = None
    spawned_by: str | None = None


def recognises(path: Path, record: dict[str, Any]) -> bool:
    if not record:
        return EVENTS in table_names(path) or (path.name == DATABASE and is_database(path))
    is_its_own = IN_ITS_FOLDER.search(str(path)) or ITS_WORKSPACE.search(str(record.get("cwd")))
    return pi_entries.is_entry(record) and bool(is_its_own)


def read(path: Path, bookmark: bytes, intake: Intake) -> Iterator[bytes]:
    if not is_database(path):
        yield from SessionFile(path, intake).follow(bookmark)
        return
    with visiting(path, TABLES) as db:
        # The file is older than its conversations. Without any such table, they are still in the files.
        if EVENTS not in db.tables and any("transcript" in name for name in db.tables):
            raise BadFile("keeps its conversations in tables that this repaso does not know. Upgrade repaso.")
        store = Store(path, db, intake)
        yield from read_changed(store.states(), store.read, bookmark, intake)


class SessionFile(pi_entries.Session):
    def begin(self, session: str) -> None:
        super().begin(session)
        for index in (self.path.with_name("sessions.json"), self.path.parent.parent / "agent" / DATABASE):
            if index.is_file() and (kind := _index(index, self.intake.batch).get(session)):
                kind.describe(self.state)


@lru_cache(maxsize=2)
def _index(path: Path, this_ingest: object) -> dict[str, Kind]:
    try:
        if path.name == DATABASE:
            with visiting(path, TABLES) as db:
                return _kinds(db)
        listed = shaped(document(path), dict[str, Listed])
    except (BadLine, BadFile) as problem:
        raise BadFile(f"waits, as only {path.name} can tell whose words it holds, and that {problem}") from None
    return {one.session_id: Kind(key, one.chat_type or "", "", one.spawned_by or "") for key, one in listed.items()}


def _kinds(db: Guest) -> dict[str, Kind]:
    nodes = {row.get("session_key"): row for row in db.rows("session_nodes", "session_key created_via spawned_by")}
    wanted = "session_id session_key chat_type spawned_by hook_external_content_source"
    kinds = {}
    for table in (ARCHIVES, "sessions", "session_windows"):
        for row in db.rows(table, wanted):
            cells = nodes.get(row.get("session_key"), {}) | row
            session = str(cells.pop("session_id", None))
            kinds[session] = Kind(**{name: str(cell) for name, cell in cells.items()})
    return kinds


class Store:
    def __init__(self, path: Path, db: Guest, intake: Intake) -> None:
        self._path, self._db, self._intake = path, db, intake
        self._kinds = _kinds(db)

    def states(self) -> dict[Any, object]:
        measures = {EVENTS: "count(*), max(seq)", REWRITES: "max(generation)", ARCHIVES: "count(*)", COLD: "count(*)"}
        summaries = [self._db.summary(table, measure) for table, measure in measures.items()]
        # The index comes first for its order, in which a session precedes its forks.
        sessions = [*self._kinds, *(session for summary in summaries for session in summary)]
        return {session: [summary.get(session) for summary in summaries] for session in sessions}

    def read(self, id: Any) -> None:
        for entries in (*self._archives(id), self._events(id)):
            session = pi_entries.Session(self._path, self._intake)
            session.begin(str(id))
            self._kinds.get(id, Kind()).describe(session.state)
            for number, entry in entries:
                with noting(self._intake, f"entry {number} of session {shown(id)}"):
                    if not isinstance(entry, dict) or session.matters(entry):
                        session.take(shaped(entry, pi_entries.Entry))
                    else:
                        links = {name: entry.get(name) for name in ("type", "id", "parentId", "targetId")}
                        session.take(shaped(links, pi_entries.Entry))

    def _events(self, id: Any) -> Iterator[tuple[object, Any]]:
        for (seq,) in self._db.query(f"SELECT seq FROM {EVENTS} WHERE session_id = ? ORDER BY seq", id):
            try:
                for row in self._db.rows(EVENTS, "event_json event_zstd", "WHERE session_id = ? AND seq = ?", id, seq):
                    yield seq, parse(str(row.get("event_json") or _unpacked_text(row.get("event_zstd"))))
            except BadLine as problem:
                yield seq, problem

    def _archives(self, id: Any) -> Iterator[Iterator[tuple[object, Any]]]:
        """What a reset or old age has put away. What the person deleted stays unread."""
        for row in self._db.rows(ARCHIVES, "archive_blob", "WHERE session_id = ? AND reason = 'reset'", id):
            yield _lines_in(row.get("archive_blob"))
        for row in self._db.rows(COLD, "archive_name archive_blob", "WHERE session_id = ?", id):
            file = self._path.parent.parent / "sessions/cold" / Path(str(row.get("archive_name"))).name
            if "archive_blob" in row or file.is_file():
                yield _thawed(_lines_in(row["archive_blob"]) if "archive_blob" in row else values(file))


def _stream(blob: object) -> Any:
    content = blob if isinstance(blob, bytes) else str(blob or "").encode()
    file: Any = io.BytesIO(content)
    return unpacked(io.BufferedReader(file), len(content))


def _unpacked_text(blob: object) -> str:
    try:
        with _stream(blob) as file:
            content: bytes = file.read(LONGEST_LINE + 1)
    except BadFile as problem:
        raise BadLine(str(problem).partition(". ")[0]) from None
    if len(content) > LONGEST_LINE:
        raise PastLimit(TOO_LONG)
    return content.decode(errors="replace")


def _lines_in(blob: object) -> Iterator[tuple[int, Any]]:
    try:
        with _stream(blob) as file:
            yield from values_in(file)
    except BadFile as problem:
        yield 1, BadLine(str(problem).partition(". ")[0])


def _thawed(lines: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    for number, line in lines:
        try:
            if shaped(line, dict[str, Any]).get("kind") == "event":
                yield number, parse(str(shaped(line.get("row"), dict[str, Any]).get("event_json")))
        except BadLine as problem:
            yield number, problem
