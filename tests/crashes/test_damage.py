"""Damage is noticed before a cycle writes, wherever it lies. The ways back are tested with the backups."""

import os
import sqlite3
from contextlib import closing

import pytest

from repaso.state import damage
from repaso.state.damage import CHECKED, DAY_SECONDS, Damaged


def spoil(state, table):
    with closing(sqlite3.connect(file := state / "repaso.db")) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(b"\xff" * 4096)
    return file.read_bytes()


@pytest.mark.parametrize("table", ["start_sizes", "replies"])
def test_a_bad_page_that_a_run_would_meet_late_or_never(world, table):
    world.apply()
    world.say("Remember that the kiln is fired on Sundays.")
    files, content = world.files(), spoil(state := world.home / ".local/share/repaso", table)
    with pytest.raises(Damaged, match="repaso restore --afresh"):
        world.run("daily")
    assert (world.files(), (state / "repaso.db").read_bytes()) == (files, content)


def test_a_large_database_is_read_through_once_a_day(world, monkeypatch):
    monkeypatch.setattr(damage, "QUICKLY_READ_BYTES", 0)
    world.apply()
    spoil(state := world.home / ".local/share/repaso", "replies")
    world.apply()
    os.utime(state / CHECKED, ((state / CHECKED).stat().st_mtime - DAY_SECONDS,) * 2)
    with pytest.raises(Damaged):
        world.apply()
