"""What an earlier release stored opens whole.

Each archive here is a made-up home as that release left it: a note applied, and of three rules one approved, one
rejected and one waiting. They are never made again.
"""

import sqlite3
import tarfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from repaso.reports.why import why
from repaso.search.finder import Finder

NOTE = "notes/kiln-fired-fridays.md"


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda file: file.name, autouse=True)
def released_home(request, world):
    with tarfile.open(request.param) as archive:
        archive.extractall(world.home, filter="tar")
    with closing(sqlite3.connect(world.home / ".local/share/repaso/repaso.db")) as db, db:
        db.execute("UPDATE facts SET value = ? WHERE name = 'memory-home'", [str(world.memory)])
    world.now = datetime(2026, 12, 26, tzinfo=UTC)


def test_nothing_is_learned_twice_and_what_was_rejected_stays_gone(world):
    before = world.files()
    assert [record for record in world.run("weekly").records.values() if not record.item.bookkeeping] == []
    assert world.files()["AGENTS.md"] == before["AGENTS.md"] and world.read(NOTE).count("is fired on Fridays") == 1
    assert [record.item.proposed for record in world.queue()] == ["- Answer in metric units."]


def test_what_waited_can_be_approved_and_what_was_applied_can_be_undone(world):
    world.approve(world.queue()[0].id)
    with world.workspace() as ws:
        records = ws.ledger.select("status = 'applied' AND path NOT LIKE 'journal/%'")
    applied = {record.item.proposed: record.id for record in records}
    world.undo(applied["- Show me the diff first."])
    world.undo(applied["- The kiln is fired on Fridays."])
    assert "metric" in world.read("AGENTS.md") and "diff" not in world.read("AGENTS.md") and not world.read(NOTE)


def test_the_words_behind_a_line_are_still_found(world):
    with world.workspace() as ws:
        assert "Remember that the kiln is fired on Fridays." in str(why(ws, NOTE))
        assert Finder(ws.db, ws.settings, ws.clock).search("French", within="conversations")
