"""The index's own database. It is apart from the archive, so that no search waits for a run, and can be thrown away."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path

from repaso.search.terms import index_terms
from repaso.state.database import Database

# In the file's name, so that two versions of repaso never read each other's index.
VERSION = 1
WAIT_SECONDS = 2


def index_file(state: Path) -> Path:
    return state / f"search-{VERSION}.db"


def drop_index(state: Path) -> None:
    """Leaves no word of it behind. The next search makes a new one."""
    for file in state.glob("search-*.db*"):
        file.unlink(missing_ok=True)


def open_index(archive: Path) -> Database:
    """With the archive's tables attached, to be read only. What a run has not committed is not seen."""
    path = index_file(archive.parent)
    if not path.exists():
        path.touch(mode=0o600)
    index = sqlite3.connect(path.as_uri(), uri=True, timeout=WAIT_SECONDS, isolation_level=None)
    index.row_factory = sqlite3.Row
    try:
        index.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
        if not _has_tables(index):
            _make_tables(index)
        index.execute("ATTACH ? AS archive", (f"{archive.as_uri()}?mode=ro",))
    except BaseException:
        index.close()
        raise
    return index


def _has_tables(index: Database) -> bool:
    return bool(index.execute("PRAGMA user_version").fetchone()[0])


def _make_tables(index: Database) -> None:
    schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
    try:
        index.executescript(f"PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {schema} PRAGMA user_version = 1; COMMIT")
    except sqlite3.OperationalError:
        # Another process may have just made them.
        index.rollback()
        if not _has_tables(index):
            raise


def is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def add_entries(index: Database, texts: Iterable[tuple[int, str]]) -> None:
    rows = [(id, *index_terms(text)) for id, text in texts]
    index.executemany("INSERT INTO entries (id, terms, length) VALUES (?, ?, ?)", rows)
    index.executemany("INSERT INTO words (rowid, terms) VALUES (?, ?)", (row[:2] for row in rows))
    _count(index, len(rows), sum(row[2] for row in rows))


def remove_entries(index: Database, ids: Iterable[int]) -> None:
    for id in ids:
        terms, length = index.execute("SELECT terms, length FROM entries WHERE id = ?", (id,)).fetchone()
        index.execute("INSERT INTO words (words, rowid, terms) VALUES ('delete', ?, ?)", (id, terms))
        index.execute("DELETE FROM entries WHERE id = ?", (id,))
        index.execute("DELETE FROM vectors WHERE id = ?", (id,))
        _count(index, -1, -length)


def _count(index: Database, entries: int, length: int) -> None:
    index.execute("UPDATE totals SET entries = entries + ?, length = length + ?", (entries, length))
