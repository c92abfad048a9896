"""The real `repaso daemon`, with real runs and Git."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid

import pytest
from world import save_chat

DAEMON = [sys.executable, "-m", "repaso", "daemon"]
SETTINGS = '[conversations]\nfolders = ["~/chats"]\n[schedule]\ntick_seconds = 1\nidle_minutes = 0\n'


class Daemon:
    def __init__(self, home):
        self.home, self.memory, self.process = home, home / "agent-memory", None
        self.settings = home / ".config/repaso/config.toml"
        self.settings.parent.mkdir(parents=True)
        self.settings.write_text(SETTINGS)
        (home / "chats").mkdir(exist_ok=True)
        # In place of the real desktop's.
        (home / "notify-send").write_text('#!/bin/sh\necho "$@" >> "$HOME/shown"\n')
        (home / "notify-send").chmod(0o755)
        os.environ["PATH"] = f"{home}:{os.environ['PATH']}"

    def start(self, **variables):
        with (self.home / "stderr").open("w") as stderr:
            self.process = subprocess.Popen(DAEMON, stdout=subprocess.PIPE, stderr=stderr, env=os.environ | variables)

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        stdout, _ = self.process.communicate(timeout=60)
        return self.process.returncode, stdout

    def hear(self, words):
        save_chat(self.home / "chats", words)

    def log(self):
        return (self.home / "stderr").read_text()

    def committed(self, words, path="."):
        search = ["git", "-C", self.memory, "grep", "--quiet", words, "HEAD", "--", path]
        return subprocess.run(search, capture_output=True).returncode == 0

    def until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert self.process.poll() is None and time.monotonic() < deadline, self.log()
            time.sleep(0.1)


@pytest.fixture
def daemon(home):
    yield (daemon := Daemon(home))
    if daemon.process and daemon.process.returncode is None:
        daemon.stop()


def test_a_cycle_lands_and_a_ticked_box_is_applied(daemon, repaso):
    daemon.hear("Remember that deploys go out on Fridays. From now on, answer me in metric units.")
    daemon.start()
    daemon.until(lambda: "Ran " in daemon.log())
    assert daemon.committed("go out on Fridays", "notes")
    assert not daemon.committed("metric units", ":(glob)*.md")

    assert "already running" in repaso("daemon", status=75).stderr

    latest = daemon.memory / "proposals/latest.md"
    latest.write_text(re.sub(r"(?m)^- \[ \] Approve", "- [x] Approve", latest.read_text()))
    daemon.until(lambda: daemon.committed("metric units", ":(glob)*.md"))

    daemon.hear("Remember that the staging server is called brezo.")
    daemon.until(lambda: daemon.committed("brezo"))

    assert daemon.stop() == (0, b"")
    lines = (daemon.home / ".local/share/repaso/logs/repaso.jsonl").read_text().splitlines()
    events = [json.loads(line)["event"] for line in lines]
    assert (events[0], events[-1]) == ("Started", "Stopped") and "cycle" in events


def test_on_broken_settings_the_runs_go_on_with_the_old_ones(daemon):
    daemon.start()
    daemon.until(lambda: "Started" in daemon.log())
    daemon.settings.write_text('[schedule]\ndayly = "05:10"\n')
    daemon.until(lambda: 'Did you mean "daily"?' in daemon.log())
    daemon.hear("Remember that deploys go out on Fridays.")
    daemon.until(lambda: daemon.committed("go out on Fridays"))
    daemon.settings.write_text(SETTINGS + 'daily = "05:10"\n')
    daemon.until(lambda: re.search("Settings reloaded.*05:10", daemon.log()))
    assert daemon.log().count("go on with the old ones") == (daemon.home / "shown").read_text().count("old ones") == 1


def test_broken_settings_at_the_start_are_named(daemon, repaso):
    daemon.settings.write_text("[shedule]\n")
    assert 'Did you mean "schedule"?' in repaso("daemon", status=2).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="abstract sockets are Linux's")
def test_systemd_hears_that_it_is_ready_and_alive(daemon):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("\0" + (name := f"repaso-test-{uuid.uuid4()}"))
        manager.settimeout(120)
        daemon.start(NOTIFY_SOCKET="@" + name, WATCHDOG_USEC="2000000")
        assert [manager.recv(64), manager.recv(64)] == [b"READY=1", b"WATCHDOG=1"]


def test_the_daemon_loads_nothing_that_only_a_run_needs():
    script = "import sys, repaso.cli.commands, repaso.daemon.process; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"anthropic", "git", "repaso.models", "repaso.cycles", "repaso.proposals", "repaso.runner"} & set(loaded)
