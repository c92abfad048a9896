"""Opens the database and brings its schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from repaso.errors import RepasoError
from repaso.files import locked, tidy_path
from repaso.state.damage import NAME, Damaged, check_quickly, check_restore_is_over, check_wholly, is_damage, read_only

Database = sqlite3.Connection

# One numbered folder of SQL files per schema version. A released folder is never edited.
MIGRATIONS = Path(__file__).with_name("migrations")


def make_private(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)


def open_database(state: Path, migrations: Path = MIGRATIONS) -> Database:
    """A connection in autocommit mode, with rows readable by name. Group writes with `transaction`."""
    make_private(state)
    check_restore_is_over(state)
    path = state / NAME
    if not path.exists():
        _create(path)
    check_quickly(state)
    db = sqlite3.connect(path, timeout=30, isolation_level=None)
    db.row_factory = sqlite3.Row
    try:
        with _noticing_damage(db, state):
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA foreign_keys = ON")
            _migrate(db, path, schema_steps(migrations))
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def using_database(state: Path) -> Iterator[Database]:
    """Opens and closes it. A bad page that a query comes upon meanwhile ends as `Damaged`."""
    with closing(open_database(state)) as db, _noticing_damage(db, state):
        yield db


def schema_steps(migrations: Path = MIGRATIONS) -> list[Path]:
    return sorted(step for step in migrations.iterdir() if step.name.isdigit())


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """All or nothing. Inside another transaction it simply joins that one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def recall_fact(db: Database, name: str) -> str | None:
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def keep_fact(db: Database, name: str, value: str | None) -> None:
    if value is None:
        db.execute("DELETE FROM facts WHERE name = ?", (name,))
    else:
        db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))


def _create(path: Path) -> None:
    """It gets its name only once it has a first page, so that an empty file is always a damaged one."""
    new = path.with_name(f"{NAME}.new")
    with locked(path.parent):
        if path.exists():
            return
        # The log of a database that was deleted by hand would be played into this one.
        for stale in (*path.parent.glob(f"{new.name}*"), *path.parent.glob(f"{NAME}-*")):
            stale.unlink()
        new.touch(mode=0o600)
        with closing(sqlite3.connect(new)) as db:
            db.execute("PRAGMA journal_mode = WAL")
        new.replace(path.resolve())


@contextmanager
def _noticing_damage(db: Database, state: Path) -> Iterator[None]:
    try:
        try:
            yield
        except sqlite3.Error as error:
            if is_damage(error):
                check_wholly(state)  # The error may have come from another database, such as the search index.
            raise
    except Damaged:
        # The last connection to close copies the write-ahead log into the file, unless it is one that only reads.
        with suppress(sqlite3.Error), closing(read_only(state / NAME)) as last:
            _version(last)
            db.close()
        raise


def _version(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: Database, path: Path, steps: list[Path]) -> None:
    if _version(db) > len(steps):
        raise RepasoError(
            f"{tidy_path(path)} was written by a newer repaso (schema {_version(db)}; this one knows {len(steps)}). "
            "It has not been changed. Upgrade repaso."
        )
    if _version(db) == len(steps):
        return
    with transaction(db):
        # Read again under the write lock: another process may have just migrated.
        for step in steps[_version(db) :]:
            for script in sorted(step.glob("*.sql")):
                for statement in _statements(script.read_text(encoding="utf-8")):
                    db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(steps)}")


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit first, and a half-made migration must roll back."""
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
