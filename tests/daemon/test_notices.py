"""Days of notifications on a scripted clock, shown by a scripted notify-send."""

import os
import shutil
import signal
import threading
import time
from datetime import UTC, timedelta

import httpx2
import pytest
from world import add

from repaso.clock import Clock
from repaso.daemon.desktop import Clickable, send
from repaso.daemon.notices import FAILURES, Notices
from repaso.daemon.page import serve_page
from repaso.schedule import Setback, keep_setback, pause
from repaso.settings import Settings


class Desktop:
    def __init__(self, world, db):
        self.world, self.db, self.bin = world, db, world.home / "bin"
        self.bin.mkdir()
        for name in ("git", "env", "sleep"):
            (self.bin / name).symlink_to(shutil.which(name))
        os.environ["PATH"] = str(self.bin)
        self.install("notify-send")

    def install(self, name, then="exit 0"):
        (self.bin / name).write_text(f"""#!/bin/sh\nprintf '%s\\0' "$@" >> "$HOME/{name}"\n{then}\n""")
        (self.bin / name).chmod(0o755)

    def arguments(self, name="notify-send"):
        (file := self.world.home / name).touch()
        given = file.read_text().split("\0")[:-1]
        file.unlink()
        return given

    def texts(self):
        given = self.arguments()
        return [given[place + 2] for place, argument in enumerate(given) if argument == "--"]

    def queue(self, *rules, **more):
        self.world.apply(*(add("USER.md", f"- {rule}", self.world.say(rule), **more) for rule in rules))

    def live(self, hours, **interface):
        """What was shown, by day and hour. The daemon is restarted every hour."""
        shown = {}
        for _ in range(hours):
            Notices(self.db, Settings(interface=interface)).tick(Clock(UTC, self.world.now))
            shown |= {f"{self.world.now:%d %H}": text for text in self.texts()}
            self.world.wait(hours=1)
        return shown


@pytest.fixture
def desktop(world, db):
    return Desktop(world, db)


def test_a_waiting_change_is_told_once_by_day_and_again_after_a_week(desktop):
    desktop.world.wait(hours=18)
    desktop.queue("Always answer in metric units.")
    text = "1 change waits for your yes or no. See it with: repaso web"
    assert desktop.live(8 * 24) == {"06 08": text, "13 08": text}


def test_a_second_change_waits_for_the_next_day_and_a_group_counts_as_one(desktop):
    desktop.queue("Always answer in metric units.")
    assert list(desktop.live(2)) == ["05 09"]
    desktop.queue("Never use emoji with me.", "I prefer short paragraphs.", group="style")
    assert desktop.live(48) == {"06 08": "2 changes wait for your yes or no. See them with: repaso web"}


def test_failing_is_told_once_it_has_lasted_and_before_the_queue(desktop):
    keep_setback(desktop.db, Setback(FAILURES - 1, "Offline.", ""))
    assert desktop.live(24) == {}
    keep_setback(desktop.db, Setback(FAILURES, "Offline.", ""))
    desktop.queue("Always answer in metric units.")
    assert {time: text[:8] for time, text in desktop.live(72).items()} == {"06 09": "Cycles k", "07 08": "1 change"}


def test_nothing_is_shown_when_switched_off_or_paused(desktop):
    desktop.queue("Always answer in metric units.")
    assert desktop.live(24, notifications=False) == {}
    pause(desktop.db, desktop.world.now, "2d")
    assert list(desktop.live(72)) == ["08 09"]


def test_one_that_could_not_be_shown_is_tried_again_each_hour(desktop):
    desktop.queue("Always answer in metric units.")
    desktop.install("notify-send", "exit 1")
    notices = Notices(desktop.db, Settings())
    for minute in range(90):
        notices.tick(Clock(UTC, desktop.world.now + timedelta(minutes=minute)))
    assert desktop.arguments().count("repaso") == 2


def test_broken_settings_are_told_at_once_and_once_a_day(desktop):
    desktop.queue("Always answer in metric units.")
    desktop.live(14)
    for _ in range(2):
        Notices(desktop.db, Settings()).settings_broke(Clock(UTC, desktop.world.now))
    (text,) = desktop.texts()
    assert "old ones" in text


def test_text_stays_text_on_either_desktop_and_none_is_no_error(desktop):
    title, text = "-t", '<b>" & (do shell script "x") \\n'
    assert send(title, text)
    assert desktop.arguments()[1:] == ["--", title, '&lt;b&gt;" &amp; (do shell script "x") \\\\n']
    (desktop.bin / "notify-send").unlink()
    assert not send(title, text)
    desktop.install("osascript")
    assert send(title, text)
    _, script, *rest = desktop.arguments("osascript")
    assert rest == ["--", title, text] and "shell" not in script


def test_the_persons_reminders_are_shown_once_a_day_until_they_are_closed(desktop):
    lines = "## For me\n- [{}] 2026-01-06: Call the dentist\n## For the agent\n- [ ] 2026-01-05: Rotate the logs\n"
    desktop.world.write("reminders.md", lines.format(" "))
    assert desktop.live(2 * 24) == {"06 08": "Call the dentist", "07 08": "Call the dentist"}
    desktop.world.write("reminders.md", lines.format("x"))
    assert desktop.live(24) == {}


@pytest.mark.parametrize(
    ("then", "shown", "attempts"),
    [
        ("""case $1 in --action*) echo "Unknown option $1" >&2; exit 1; esac""", True, 2),
        ("echo 7; echo Actions are not supported >&2; exit 1", True, 1),
        ("echo 0; exit 1", False, 1),
    ],
)
def test_where_nothing_can_be_clicked_it_is_shown_once_all_the_same(desktop, then, shown, attempts):
    desktop.install("notify-send", then)
    assert Clickable(pytest.fail).send("repaso", "Look.", "Review") == shown
    assert desktop.texts() == ["Look."] * attempts


def test_a_click_is_awaited_in_the_background(desktop, home, monkeypatch):
    monkeypatch.setattr("repaso.daemon.desktop.FAILS_WITHIN_SECONDS", 0.1)
    desktop.install("notify-send", 'until [ -e "$HOME/click" ]; do sleep 0.05; done; echo 7; echo default')
    clicked = threading.Event()
    assert Clickable(clicked.set).send("repaso", "Look.", "Review") and not clicked.is_set()
    (home / "click").touch()
    assert clicked.wait(60)


def test_it_is_taken_away_once_nothing_waits(desktop, home):
    desktop.queue("Always answer in metric units.")
    desktop.install("notify-send", 'echo $$ > "$HOME/pid"; exec sleep 60')
    notices, clock = Notices(desktop.db, Settings()), Clock(UTC, desktop.world.now)
    notices.tick(clock)
    os.kill(sender := int((home / "pid").read_text()), 0)
    desktop.world.reject(desktop.world.queue()[0].id)
    notices.tick(clock)
    with pytest.raises(ProcessLookupError):
        os.kill(sender, 0)


def test_a_click_opens_the_page_outside_the_service_and_shows_its_token_nowhere(desktop, home, capfd):
    os.environ["NOTIFY_SOCKET"] = str(home / "systemd")
    desktop.install("systemd-run", 'echo $PPID > "$HOME/pid"')
    (page := threading.Thread(target=serve_page)).start()
    while page.is_alive() and not ((home / "pid").exists() and (home / "pid").read_text()):
        time.sleep(0.05)
    try:
        *_, opener, address = desktop.arguments("systemd-run")
        opened = httpx2.get(address, follow_redirects=True, timeout=60)
    finally:
        os.kill(int((home / "pid").read_text()), signal.SIGTERM)
    page.join()
    assert opener == "xdg-open" and "Nothing waits for you." in opened.text
    assert opened.url.params["token"] not in address + "".join(capfd.readouterr())


def test_one_that_fails_late_is_tried_again_after_an_hour(desktop, home, monkeypatch):
    monkeypatch.setattr("repaso.daemon.desktop.FAILS_WITHIN_SECONDS", 0.1)
    desktop.queue("Always answer in metric units.")
    desktop.install("notify-send", 'until [ -e "$HOME/fail" ]; do sleep 0.05; done; exit 1')
    notices, others = Notices(desktop.db, Settings()), set(threading.enumerate())
    notices.tick(Clock(UTC, desktop.world.now))
    (home / "fail").touch()
    for waiting in set(threading.enumerate()) - others:
        waiting.join(60)
    desktop.install("notify-send")
    for minutes in (1, 30, 62, 90):
        notices.tick(Clock(UTC, desktop.world.now + timedelta(minutes=minutes)))
    assert len(desktop.texts()) == 2
