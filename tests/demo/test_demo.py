"""The demo tells its story on any date, in any zone, and stays in its folder."""

import os
import re
import subprocess
import sys
from datetime import date, timedelta

import pytest
from demo.beginning import begins_to_learn

from repaso.demo.life import DAYS, first_monday, live
from repaso.settings import Settings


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
def test_it_learns_forgets_brings_back_and_leaves_something_waiting(world, monday, zone):
    world.settings = {"schedule": {"timezone": zone}}
    with world.workspace():
        days = live(world.home, Settings(**world.settings), monday)
        applied = [r for _, outcome in days for r in outcome.records.values() if r.status == "applied"]
    camera = [r.item.action for r in applied if "camera" in r.path and r.item.action != "stamp"]
    assert camera == ["add", "archive", "restore"]
    assert world.queue() and "- [ ] Approve" in world.read("proposals/latest.md")


def test_it_can_be_run_again_and_touches_nothing_outside_its_folder(home):
    (scratch := home.parent / "scratch").mkdir()
    (own := home / ".config/repaso/config.toml").parent.mkdir(parents=True)
    own.write_text("not even TOML")
    before = set(home.rglob("*"))
    mine = dict.fromkeys(
        ("XDG_DATA_HOME", "REPASO_PATHS__MEMORY", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GIT_DIR"), "mine"
    )
    variables = os.environ | {name: str(home / value) for name, value in mine.items()} | {"TMPDIR": str(scratch)}
    command = [sys.executable, "-m", "repaso", "demo"]
    shown = subprocess.run(command, cwd=home, env=variables, capture_output=True, text=True, check=True).stdout
    assert re.search(r"(?s)learned.*archived.*restored.*- \[ \] Approve.*repaso log", shown)
    assert begins_to_learn(*command, cwd=home, env=variables)
    (offered,) = (line for line in shown.splitlines() if line.endswith("repaso review") and "env -i" in line)
    next_step = subprocess.run(offered, shell=True, env=variables, capture_output=True, text=True)
    assert "Waiting for you" in next_step.stdout
    assert set(home.rglob("*")) == before and len(list(scratch.iterdir())) == 2
