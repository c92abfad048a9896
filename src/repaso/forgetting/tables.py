"""Sweeps every table of the database, whatever a later schema adds, and leaves no deleted byte behind."""

import re
import sqlite3
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from repaso.conversations.cursors import Cursor, forgotten_beside
from repaso.forgetting.prose import scrubbed
from repaso.forgetting.values import is_structure, masked, renamed
from repaso.memory.store import to_bytes, to_text
from repaso.state import machines
from repaso.state.database import Database, keep_fact
from repaso.state.forgotten import Forgotten

# Their rows are made again when they are needed, and a masked one would be wrong.
CACHES = ("replies", "projects")
# These have a treatment of their own.
_APART = ("versions", "cursors")
_DIGEST = re.compile(r"\b[0-9a-f]{32}\b")


def sweep(db: Database, forgotten: Forgotten, successors: Mapping[str, str]) -> None:
    """`successors` has the new digests of versions, for wherever an old one is named."""

    def change(value: str | bytes) -> str | bytes:
        if isinstance(value, bytes):
            return _in_blob(value, forgotten)
        return masked(
            _DIGEST.sub(lambda old: successors.get(old[0], old[0]), value) if successors else value, forgotten
        )

    for table in _tables(db):
        if table not in _APART:
            _sweep_table(db, table, change)
    # By the hashes alone, as an ingest will look them up.
    known = forgotten_beside(db)
    for old in map(Cursor._make, db.execute("SELECT * FROM cursors").fetchall()):
        if (new := old.without(known)) != old:
            db.execute("DELETE FROM cursors WHERE path = ?", (old.path,))
            db.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?, ?, ?, ?)", new)


def clear_standing(db: Database, state: Path, forgotten: Forgotten) -> None:
    """The machines' names and the remote's address stay: sync goes by them."""
    if (known := machines.standing(db)) != machines.Standing():
        known.problem = forgotten.mask(known.problem)
        known.others = [
            replace(other, conflicts=[renamed(path, forgotten) for path in other.conflicts]) for other in known.others
        ]
        machines.keep_standing(db, known)
        machines.keep_copy(state, known)


def _tables(db: Database) -> list[str]:
    """Not the tables in which a full-text index keeps its data."""
    rows = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'").fetchall()
    virtual = tuple(name for name, sql in rows if sql.upper().startswith("CREATE VIRTUAL"))
    shadows = {f"{name}{part}" for name in virtual for part in ("", "_data", "_idx", "_content", "_docsize", "_config")}
    return [name for name, _ in rows if name not in shadows]


def _sweep_table(db: Database, table: str, change: Callable[[str | bytes], str | bytes]) -> None:
    keys = [row[0] for row in db.execute("SELECT name FROM pragma_table_info(?) WHERE pk", (table,))] or ["rowid"]
    where = " AND ".join(f"[{key}] IS ?" for key in keys)
    changed = []
    for row in db.execute(f"SELECT {', '.join(f'[{key}]' for key in keys)}, * FROM [{table}]"):
        cells = list(zip(row.keys(), row, strict=True))[len(keys) :]
        worded = ((name, value) for name, value in cells if isinstance(value, str | bytes))
        if table == "facts" and row["name"] == machines.FACT:
            continue
        new = {name: to for name, value in worded if not _stays(table, name, value) and (to := change(value)) != value}
        changed += [(row[: len(keys)], new)] * bool(new)
    for key, new in changed:
        if table in CACHES:
            db.execute(f"DELETE FROM [{table}] WHERE {where}", key)
        else:
            columns = ", ".join(f"[{name}] = ?" for name in new)
            db.execute(f"UPDATE OR REPLACE [{table}] SET {columns} WHERE {where}", (*new.values(), *key))


def _stays(table: str, column: str, value: str | bytes) -> bool:
    is_digest = isinstance(value, str) and bool(_DIGEST.fullmatch(value))
    return (table, column) == ("facts", "name") or (is_structure(column, value) and not is_digest)


def _in_blob(blob: bytes, forgotten: Forgotten) -> bytes:
    with suppress(zlib.error):
        text = to_text(zlib.decompress(blob))
        return zlib.compress(to_bytes(scrubbed(text, forgotten))) if forgotten.found_in(text) else blob
    return to_bytes(masked(to_text(blob), forgotten))


def empty_indexes(db: Database) -> None:
    """A full-text index keeps the stem of a deleted word. These two are filled again when they are next used."""
    db.execute("INSERT INTO typed_words (typed_words) VALUES ('delete-all')")
    keep_fact(db, "typed-words-indexed", None)
    db.execute("DELETE FROM indexed_files")
    db.execute("DELETE FROM file_words")
    db.execute("INSERT INTO file_words (file_words) VALUES ('rebuild')")


def compact(db: Database) -> bool:
    """Rewrites the file without its free pages, and empties the write-ahead log. False if a reader is in the way."""
    try:
        db.execute("VACUUM")
        return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            return False
        raise
