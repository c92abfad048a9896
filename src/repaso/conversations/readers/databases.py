"""Looks into an agent's SQLite file: read-only, and at its conversations alone, as other tables hold credentials."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct, json

from repaso.conversations.intake import Intake, shown
from repaso.conversations.message import digest
from repaso.conversations.readers.packed import first_bytes
from repaso.conversations.readers.records import BadFile, PastLimit, noting
from repaso.limits import LONGEST_LINE, TOO_LONG

BUSY_SECONDS = 2
HARMLESS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION)


def is_database(path: Path) -> bool:
    return first_bytes(path).startswith(b"SQLite format 3\0")


def table_names(path: Path) -> set[str]:
    """Empty for what is not a database."""
    if not is_database(path):
        return set()
    with visiting(path, ()) as db:
        return db.tables


@contextmanager
def visiting(path: Path, allowed: Collection[str]) -> Iterator["Guest"]:
    # Even read-only, SQLite would make a write-ahead log and its index, and leave them there. Where there is no log,
    # nobody has the file open and it is complete, so it is read as immutable, and watched in case a writer comes.
    at_rest = first_bytes(path)[18:19] == b"\2" and not Path(f"{path}-wal").exists()
    address, signature = f"{path.absolute().as_uri()}?mode=ro{'&immutable=1' * at_rest}", _signature(path)
    with _explained():
        connection = sqlite3.connect(address, timeout=BUSY_SECONDS, uri=True, isolation_level=None)
    with closing(connection):
        yield Guest(connection, allowed, lambda: at_rest and _signature(path) != signature)


class Guest:
    """Each query is a transaction of its own, so the agent never waits for long."""

    def __init__(self, connection: sqlite3.Connection, allowed: Collection[str], is_stale: Callable[[], bool]) -> None:
        self._connection, self._allowed, self._is_stale = connection, {"sqlite_master", *allowed}, is_stale
        connection.text_factory = lambda text: text.decode(errors="replace")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_LINE)
        connection.set_authorizer(self._authorize)
        self.tables = {str(name) for (name,) in self.query("SELECT name FROM sqlite_master WHERE type = 'table'")}
        self._columns = {
            table: {row[1] for row in self.query(f"PRAGMA table_info({table})")} for table in self.tables & {*allowed}
        }

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with _explained():
            rows = self._connection.execute(sql, parameters).fetchall()
        if self._is_stale():
            raise BadFile("changed while it was being read. The next ingest reads the rest.")
        return rows

    def rows(self, table: str, wanted: str, clause: str = "", *parameters: object) -> list[dict[str, Any]]:
        """Schemas change often, so a missing table has no rows, and a missing column is left out like an empty one."""
        if not (columns := [name for name in wanted.split() if name in self._columns.get(table, ())]):
            return []
        found = self.query(f"SELECT {', '.join(columns)} FROM {table} {clause}", *parameters)
        return [{name: cell for name, cell in zip(columns, row, strict=True) if cell is not None} for row in found]

    def summary(self, table: str, measures: str) -> dict[Any, list[Any]]:
        query = f"SELECT session_id, {measures} FROM {table} GROUP BY session_id"
        return {session: rest for session, *rest in self.query(query)} if table in self._columns else {}

    def _authorize(self, action: int, subject: str | None, *_: str | None) -> int:
        reads = action == sqlite3.SQLITE_READ and subject in self._allowed
        describes = action == sqlite3.SQLITE_PRAGMA and subject == "table_info"
        return sqlite3.SQLITE_OK if reads or describes or action in HARMLESS else sqlite3.SQLITE_DENY


class Bookmark(Struct):
    read: set[str] = set()


def read_changed(
    states: Mapping[Any, object], read_session: Callable[[Any], None], bookmark: bytes, intake: Intake
) -> Iterator[bytes]:
    """Reads, whole, each session whose state is not as it was at the last pass."""
    marks = {digest(session, state): session for session, state in states.items()}
    done = Bookmark(json.decode(bookmark or b"{}", type=Bookmark).read & marks.keys())
    for mark, session in marks.items():
        if mark not in done.read:
            with noting(intake, f"session {shown(session)}"):
                read_session(session)
            done.read.add(mark)
            if intake.batch.is_full:
                yield json.encode(done)
    yield json.encode(done)


def _signature(path: Path) -> tuple[int, int]:
    return (status := path.stat()).st_size, status.st_mtime_ns


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.DataError:
        raise PastLimit(TOO_LONG) from None
    except (sqlite3.Error, UnicodeError) as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_READONLY")):
            raise BadFile("is in the middle of a write by its agent. The next ingest tries again.") from None
        fix = "If its agent can still use it, upgrade repaso"
        raise BadFile(f"is a database that cannot be read ({error}). {fix}.") from None
