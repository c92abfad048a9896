"""Consistent copies of SQLite databases, in files that have no name and so cannot be left behind."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO, NamedTuple

from repaso.state.damage import read_only

_JOURNAL_KIND = 18  # Where the header says whether there is a write-ahead log, for which a file needs a name.


class Scratch(NamedTuple):
    db: sqlite3.Connection
    file: IO[bytes]

    def load(self, content: IO[bytes]) -> None:
        shutil.copyfileobj(content, self.file)
        self.do_without_log()

    def do_without_log(self) -> None:
        self.file.flush()
        os.pwrite(self.file.fileno(), b"\1\1", _JOURNAL_KIND)


@contextmanager
def scratch_database(near: Path) -> Iterator[Scratch]:
    """Not in the system's temporary folder, which may be held in memory."""
    handle, name = tempfile.mkstemp(dir=next(folder for folder in (near, *near.parents) if folder.is_dir()))
    with os.fdopen(handle, "r+b") as file, closing(sqlite3.connect(name, isolation_level=None)) as db:
        try:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        finally:
            Path(name).unlink()
        if sqlite3.sqlite_version_info < (3, 43):  # OpenClaw brings a newer SQLite, and its schema calls this.
            db.create_function("octet_length", 1, _octet_length, deterministic=True)
        yield Scratch(db, file)


def _octet_length(value: object) -> int | None:
    return None if value is None else len(value if isinstance(value, bytes) else str(value).encode())


def copy_whole(source: Path, scratch: Scratch) -> None:
    with closing(read_only(source)) as db:
        db.backup(scratch.db)
    scratch.do_without_log()


def copy_tables(source: Path, scratch: Scratch, wanted: Sequence[str]) -> None:
    """The other tables come empty. Rows are copied one by one, so no page that held a credential comes along."""
    copy = scratch.db
    with closing(read_only(source)) as db:
        db.execute("BEGIN")
        copy.execute("BEGIN")
        for pragma in ("user_version", "application_id"):
            copy.execute(f"PRAGMA {pragma} = {db.execute(f'PRAGMA {pragma}').fetchone()[0]}")
        schema = "SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY type != 'table', rowid"
        for kind, name, statement in db.execute(schema).fetchall():
            if kind == "table" and any(fnmatchcase(name, pattern) for pattern in wanted):
                copy.execute(statement)
                columns = columns_of(db, name)
                rows = db.execute(f"SELECT {', '.join(map(quoted, columns))} FROM {quoted(name)}")
                copy.executemany(f"INSERT INTO {quoted(name)} VALUES ({', '.join('?' * len(columns))})", rows)
            else:
                # It may be SQLite's own, or need an extension of the agent's.
                with suppress(sqlite3.OperationalError):
                    copy.execute(statement)
        copy.execute("COMMIT")


def columns_of(db: sqlite3.Connection, table: str) -> list[str]:
    return [row[0] for row in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
