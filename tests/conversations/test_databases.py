"""Another program's database is only read, only in its conversations, and while that program has it open."""

import sqlite3
from contextlib import closing

import pytest
from conversations import formats
from conversations.formats import OPENCLAW_DB, OPENCLAW_SCHEMA, OPENCODE_DB, entry, events, header, insert

from repaso.conversations.readers import databases, openclaw, opencode
from repaso.conversations.readers.records import BadFile
from repaso.limits import LONGEST_LINE


@pytest.fixture
def agent(disk):
    """OpenClaw's own connection."""
    with closing(sqlite3.connect(disk.write(OPENCLAW_DB), isolation_level=None)) as db:
        db.executescript(f"PRAGMA synchronous = OFF; {OPENCLAW_SCHEMA}")
        yield db


def say(agent, *texts):
    prompts = (entry(n, "user", text) for n, text in enumerate(texts, 1))
    insert(agent, transcript_events=events("one", [header(), *prompts]))


@pytest.mark.parametrize(
    ("files", "name", "tables", "secrets"),
    [
        (formats.openclaw_database, OPENCLAW_DB, openclaw.TABLES, "auth_profile_store"),
        (formats.opencode_database, OPENCODE_DB, opencode.TABLES, "credential"),
    ],
)
def test_a_reader_can_neither_see_credentials_nor_write(disk, files, name, tables, secrets):
    path = disk.write(name, content := files([("Rye.", "Noted.")], "/w")[name])
    with databases.visiting(path, tables) as db:
        assert db.query(f"SELECT * FROM {tables[0]}")
        for sql in (f"SELECT * FROM {secrets}", f"DELETE FROM {tables[0]}", "PRAGMA user_version = 7"):
            with pytest.raises(BadFile, match=r"prohibited|not authorized"):
                db.query(sql)
    assert path.read_bytes() == content


def test_rows_in_the_write_ahead_log_are_read_once_they_are_committed(disk, agent):
    agent.execute("PRAGMA journal_mode = WAL")
    say(agent, "Rye.")
    agent.execute("BEGIN")
    say(agent, "Rye.", "Oats.")
    assert (disk.ingest().warnings, disk.said()) == ([], ["Rye."])
    agent.execute("COMMIT")
    assert (disk.ingest().warnings, disk.said()) == ([], ["Rye.", "Oats."])


def test_nothing_is_left_beside_a_database_that_is_closed(disk, agent):
    agent.execute("PRAGMA journal_mode = WAL")
    say(agent, "Rye.")
    agent.close()
    assert disk.ingest().messages == 1
    assert list((path := disk.home / OPENCLAW_DB).parent.iterdir()) == [path]


def test_a_locked_database_is_named_and_read_next_time(disk, agent, monkeypatch):
    monkeypatch.setattr(databases, "BUSY_SECONDS", 0)
    say(agent, "Rye.")
    agent.execute("BEGIN EXCLUSIVE")
    (warning,) = disk.ingest().warnings
    assert "is in the middle of a write" in warning
    agent.execute("ROLLBACK")
    assert disk.ingest().messages == 1


def test_a_row_past_the_limit_costs_only_itself(disk, agent):
    say(agent, "Rye.", "x" * LONGEST_LINE, "Oats.")
    (warning,) = disk.ingest().warnings
    assert "entry 2 of session 'one' is longer than the limit of 32 MB" in warning and disk.said() == ["Rye.", "Oats."]


def test_tables_of_a_later_version_are_never_nothing_new(disk, agent):
    agent.execute("ALTER TABLE transcript_events RENAME TO transcript_rows")
    (warning,) = disk.ingest().warnings
    assert "Upgrade repaso" in warning
