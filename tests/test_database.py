"""The schema's version, and the way from one to the next."""

import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from repaso.errors import RepasoError
from repaso.state.database import MIGRATIONS, keep_fact, open_database, recall_fact, transaction

CURRENT = len(list(MIGRATIONS.glob("[0-9]*")))


@pytest.fixture
def state(home, db):
    keep_fact(db, "kept", "yes")
    return home / ".local/share/repaso"


def with_migration(home, script):
    shutil.copytree(MIGRATIONS, home / "migrations")
    (step := home / f"migrations/{CURRENT + 1:03}").mkdir()
    (step / "next.sql").write_text(script)
    return step.parent


def version(db):
    return db.execute("PRAGMA user_version").fetchone()[0]


def test_a_migration_runs_once_and_keeps_the_data(home, state, db):
    assert version(db) == CURRENT
    script = (
        "-- One; two.\nALTER TABLE facts ADD COLUMN note TEXT; UPDATE facts SET note = 'a;b';\nCREATE TABLE more (x)"
    )
    later = with_migration(home, script)
    for _ in range(2):
        open_database(state, later).close()
    assert version(db) == CURRENT + 1 and db.execute("SELECT * FROM more").fetchall() == []
    assert tuple(db.execute("SELECT * FROM facts").fetchone()) == ("kept", "yes", "a;b")


def test_a_failing_migration_rolls_back(home, state, db):
    with pytest.raises(sqlite3.OperationalError):
        open_database(state, with_migration(home, "DROP TABLE facts;\nSELECT * FROM missing;\n"))
    assert (version(db), recall_fact(db, "kept")) == (CURRENT, "yes")


def test_a_newer_schema_is_refused(home, state, db):
    open_database(state, with_migration(home, "CREATE TABLE more (x);\n")).close()
    with pytest.raises(RepasoError, match="newer repaso"):
        open_database(state)
    assert version(db) == CURRENT + 1


def test_only_the_owner_can_read_the_state(home):
    (state := home / "state").mkdir(mode=0o755)
    with closing(open_database(state)):
        assert {stat.S_IMODE(file.stat().st_mode) for file in state.iterdir()} == {0o600}
    assert stat.S_IMODE(state.stat().st_mode) == 0o700


def test_an_inner_transaction_falls_with_the_outer(db):
    with pytest.raises(KeyboardInterrupt), transaction(db):
        with transaction(db):
            keep_fact(db, "kept", "yes")
        raise KeyboardInterrupt
    assert recall_fact(db, "kept") is None
