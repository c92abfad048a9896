"""Days of the daemon's life on a scripted clock. The runs are scripted too; test_process.py has real ones."""

import os
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from structlog.testing import capture_logs
from world import put

from repaso.clock import Clock
from repaso.daemon.child import Result
from repaso.daemon.duties import Duties
from repaso.daemon.probe import ask_for_probe, last_probe
from repaso.schedule import KINDS, pause, record_success, setback
from repaso.settings import Settings
from repaso.state.lock import hold


class Life:
    def __init__(self, db):
        self.db = db
        self.now = datetime.fromisoformat("2026-12-28T12:00Z")
        self.result = Result("done")
        self.restart()
        self.live(60)

    def restart(self, **settings):
        self.settings = Settings(**settings)
        self.duties = Duties(self.db, self.settings, self._run)

    def live(self, minutes):
        """The runs that were started, each with its minute."""
        self.runs = []
        with capture_logs() as self.logged:
            for self.minute in range(minutes):
                self.duties.tick(Clock(UTC, self.now))
                self.now += timedelta(minutes=1)
        return self.runs

    def _run(self, arguments):
        name = arguments[1] if arguments[0] == "run" else arguments[0]
        self.runs.append((self.minute, name))
        if self.result.ending == "done" and name in KINDS:
            for kind in KINDS[: KINDS.index(name) + 1]:
                record_success(self.db, self.settings, kind, self.now)
        return self.result


@pytest.fixture
def life(db):
    return Life(db)


def gaps(runs):
    return [later - earlier for (earlier, _), (later, _) in pairwise(runs)]


def test_an_idle_day_has_one_run_and_one_line(life):
    assert life.live(24 * 60) == [(14 * 60, "daily")]
    assert [line["event"] for line in life.logged] == ["Due: daily"]


def test_reflect_runs_until_a_changed_conversation_has_gone_idle(life, home):
    put(home / ".claude/projects/shop/a.jsonl", "{}")
    assert life.live(120) == [(minute, "reflect") for minute in range(0, 31, 5)]


def test_waking_offline_after_nine_days_catches_up_once_online(life):
    life.now += timedelta(days=9)
    life.result = Result("postponed", "Offline.")
    assert gaps(life.live(100)) == [1, 2, 4, 8, 16, 30, 30]
    assert [line["event"] for line in life.logged] == ["Due: daily, weekly, monthly", "Offline."]
    life.result = Result("done")
    assert [name for _, name in life.live(120)] == ["monthly"]
    assert setback(life.db) is None


def test_failures_back_off_up_to_four_hours_and_across_a_restart(life):
    life.now += timedelta(days=1)
    life.result = Result("failed", "The commit failed.")
    assert gaps(life.live(800)) == [1, 2, 4, 8, 16, 32, 64, 128, 240, 240]
    life.restart()
    assert life.live(60) == []
    assert (setback(life.db).failures, setback(life.db).problem) == (11, "The commit failed.")


def test_a_clock_set_back_does_not_stretch_the_back_off(life):
    life.now += timedelta(days=400)
    life.result = Result("failed", "The commit failed.")
    life.live(1)
    life.now -= timedelta(days=399)
    assert life.live(1) == [(0, "daily")]


def test_awaited_replies_are_looked_for_each_minute_and_are_no_failure(life):
    life.now += timedelta(days=1)
    life.result = Result("waiting", "Replies are awaited.")
    assert gaps(life.live(5)) == [1, 1, 1, 1]
    assert setback(life.db).failures == 0


def test_a_run_by_hand_is_waited_for_and_is_no_failure(life):
    life.now += timedelta(days=1)
    with hold(life.settings.paths.state):
        assert life.live(2) == []
    life.result = Result("busy")
    assert life.live(2) == [(0, "daily"), (1, "daily")]
    assert setback(life.db) is None


def test_a_run_that_leaves_its_cycle_due_is_not_repeated_at_every_tick(life):
    life.now += timedelta(days=1)
    Duties(life.db, life.settings, lambda _: Result("done")).tick(Clock(UTC, life.now))
    assert setback(life.db).problem == "The daily cycle has not run yet."


def test_a_new_tick_is_acted_on_once_even_during_a_back_off(life, home):
    life.now += timedelta(days=1)
    life.result = Result("failed", "Refused.")
    life.live(70)
    put(latest := home / "agent-memory/proposals/latest.md", "- [ ] Approve a1b2c3\n")
    assert life.live(3) == []
    put(latest, "- [x] Approve a1b2c3\n")
    assert life.live(3) == [(0, "decide")]


def test_a_warning_is_logged_once(life, home):
    put(home / ".claude/projects/shop/a.jsonl", "{}")
    life.result = Result("done", outcome={"warnings": ["a.jsonl is in no known format."]})
    assert len(life.live(30)) > 1
    assert [line["event"] for line in life.logged] == ["a.jsonl is in no known format."]


def test_a_pause_outlasts_a_restart_and_holds_all_but_ticked_boxes(life, home):
    pause(life.db, life.now, "1d")
    life.restart()
    put(home / ".claude/projects/shop/a.jsonl", "{}")
    put(home / "agent-memory/proposals/latest.md", "- [x] Approve a1b2c3\n")
    assert life.live(24 * 60 + 1) == [(0, "decide"), (24 * 60, "daily")]
    assert [line["event"] for line in life.logged] == ["Paused", "Resumed", "Due: daily"]


def test_weekly_only_starts_nothing_before_the_sitting(life, home):
    life.restart(schedule={"weekly_only": True})
    put(home / ".claude/projects/shop/a.jsonl", "{}")
    life.now = datetime.fromisoformat("2027-01-03T02:30Z")
    assert life.live(120) == [(60, "monthly")]


def work(life, file, minutes):
    """A conversation changes every ten minutes, and the daemon is restarted as often."""
    runs = []
    for start in range(0, minutes, 10):
        put(file, "{}")
        os.utime(file, (life.now.timestamp(),) * 2)
        life.restart(model={"backend": "claude-cli"})
        runs += [(start + minute, name) for minute, name in life.live(10)]
    return runs


def test_on_a_subscription_cycles_wait_until_the_person_has_stopped(life, home):
    life.now += timedelta(days=1)
    assert work(life, home / ".claude/projects/shop/a.jsonl", 120) == []
    assert life.live(21) == [(20, "daily")]


def test_they_do_not_wait_for_ever_nor_for_a_file_dated_ahead(life, home):
    life.now += timedelta(days=1)
    assert work(life, home / ".claude/projects/shop/a.jsonl", 13 * 60) == [(12 * 60, "daily")]
    life.now += timedelta(days=1)
    os.utime(home / ".claude/projects/shop/a.jsonl", (life.now.timestamp() + 86400,) * 2)
    assert life.live(1) == [(0, "daily")]


def test_a_probe_comes_first_and_is_repeated_when_it_may_be_out_of_date(life):
    life.now += timedelta(days=1)
    ask_for_probe(life.db)
    life.result = Result("failed", "Not logged in.")
    assert life.live(1) == [(0, "probe"), (0, "daily")]
    assert last_probe(life.db).problem == "Not logged in."
    life.result = Result("done")
    assert life.live(4) == [(0, "daily"), (1, "probe")]
    assert last_probe(life.db).problem == ""
    life.restart(model={"backend": "local"})
    assert [name for _, name in life.live(5)].count("probe") == 1


def test_an_idle_machine_syncs_every_half_hour_once_that_is_enabled(life):
    assert life.live(70) == []
    life.restart(sync={"automatic": True})
    assert [minute for minute, name in life.live(70) if name == "sync"] == [0, 30, 60]
