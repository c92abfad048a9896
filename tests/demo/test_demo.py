"""The demo tells its story on any date, in any zone, and stays in its folder."""

import os
import re
import subprocess
import tempfile
import time
from datetime import date, timedelta

import pytest
from commands import REPASO
from crashes.processes import start
from demo.beginning import begins_to_learn
from world import put

from repaso.demo import life
from repaso.demo.life import DAYS, first_monday
from repaso.proposals.ledger import Ledger
from repaso.state.database import using_database


def test_the_last_day_is_the_latest_sunday_before_today():
    for today in (date(2027, 1, 4), date(2027, 1, 10)):
        assert first_monday(today) + timedelta(DAYS - 1) == date(2027, 1, 3)


@pytest.mark.parametrize(
    ("monday", "zone"),
    [
        # Forgetting is monthly, so what matters is where the 1st falls: on days 53 and 84, and on days 55 and 86.
        (date(2025, 6, 9), "Pacific/Kiritimati"),
        (date(2024, 10, 7), "America/Los_Angeles"),
    ],
)
def test_it_learns_forgets_brings_back_and_leaves_something_waiting(home, monday, zone, monkeypatch):
    (scratch := home.parent / "scratch").mkdir()
    put(home / ".config/repaso/config.toml", "not even TOML")
    before = set(home.rglob("*"))
    mine = ("XDG_DATA_HOME", "REPASO_PATHS__MEMORY", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GIT_DIR")
    os.environ.update(dict.fromkeys(mine, str(home / "mine")), TMPDIR=str(scratch), TZ=zone)
    time.tzset()
    monkeypatch.chdir(home)
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.setattr(life, "first_monday", lambda today: monday)

    demo = start(["demo"], None).wait()
    assert demo.status == 0 and re.search(r"(?s)learned.*archived.*restored.*- \[ \] Approve.*repaso log", demo.printed)
    (folder,) = scratch.iterdir()
    with using_database(folder / ".local/share/repaso") as db:
        camera = Ledger(db).select("status = 'applied' AND path LIKE '%camera%'")
    assert [record.item.action for record in camera if record.item.action != "stamp"] == ["add", "archive", "restore"]

    (offered,) = (line for line in demo.printed.splitlines() if line.endswith("repaso review") and "env -i" in line)
    assert "Waiting for you" in subprocess.run(offered, shell=True, capture_output=True, text=True).stdout
    assert begins_to_learn(*REPASO, "demo"), "it can be run again, and on today's date"
    assert set(home.rglob("*")) == before and len(list(scratch.iterdir())) == 2
