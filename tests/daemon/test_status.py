"""What `pause`, `resume` and `status` say about the daemon's schedule."""

import json
import re

import pytest
from typer.testing import CliRunner

from repaso.cli.commands import app
from repaso.errors import UsageError
from repaso.reports.status import status
from repaso.schedule import keep_giving_way
from repaso.settings import Settings
from repaso.setup.config_file import save_settings
from repaso.state.lock import hold


def repaso(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_a_pause_shows_until_it_is_ended():
    assert "until you run: repaso resume" in repaso("pause")
    assert re.search("(?s)Paused +until you run.*Weekly +never run +after the pause", repaso("status"))
    until = json.loads(repaso("pause", "--for", "2h", "--json"))["paused_until"]
    assert json.loads(repaso("status", "--json"))["paused_until"] == until and f" {until[11:16]}." in repaso("status")
    assert "repaso service install" in repaso("resume")
    assert "Paused" not in repaso("status") and "not paused" in repaso("resume")


def test_waiting_for_a_break_shows_while_a_daemon_runs(db):
    save_settings({("model", "backend"): "claude-cli"})
    keep_giving_way(db, "2026-01-05T09:00:00.000Z")
    assert "Waiting" not in repaso("status")
    with hold(Settings().paths.state, "daemon"):
        assert re.search("(?s)on your subscription.*no conversation has changed for 30 minutes", repaso("status"))


def test_with_one_sitting_a_week_nothing_is_promised_in_between(world):
    world.settings = {"schedule": {"weekly_only": True}}
    world.wait(days=-3)  # Friday 2 January
    world.run("monthly")
    world.wait(days=1)
    world.say("Something new.")
    with world.workspace() as ws:
        cycles = status(ws).cycles
    assert not any(timing.due for timing in cycles.values())
    assert [timing.next[5:16] for timing in cycles.values()] == ["01-04T03:30"] * 3 + ["02-08T03:30"]


def test_broken_settings_say_what_the_daemon_does_meanwhile():
    save_settings({("schedule", "dayly"): "05:10"})
    with pytest.raises(UsageError, match=r'(?s)Did you mean "daily".*old settings'):
        repaso("status")
