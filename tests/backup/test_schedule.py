"""The daemon's backups, and the daemon with a damaged database."""

import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from repaso.clock import Clock
from repaso.daemon.backups import BackupDuty
from repaso.daemon.child import Result
from repaso.settings import load_settings
from repaso.state.backups import load_backups


@pytest.fixture
def folder(old):
    settings = f'[backup]\nfolder = "~/backups"\nkeep = 2\nrecipient = "{old.identity.to_public()}"\n'
    old.put(".config/repaso/config.toml", settings + "[schedule]\ntick_seconds = 1\n")
    (old.home / "backups").mkdir()
    return old.home / "backups"


def test_the_last_few_are_kept_and_no_other_file_is_ever_deleted(old, folder):
    others = {old.put(f"backups/{name}", "Not ours.") for name in ("repaso-2020-01-01-0300-abcd.tar.gz.age", "tax.pdf")}
    others.add(folder / old.json("backup", folder)["file"])  # By hand, under a name of the person's choosing.
    made = [folder / old.json("backup")["file"] for _ in range(4)]
    assert set(folder.iterdir()) == others | set(made[-2:])


def test_one_is_made_when_due_and_a_failure_is_shown_until_one_succeeds(old, folder):
    runs, now = [], datetime.now(UTC)

    def run(command):
        runs.append(outcome := old.json(*command, status=0 if folder.exists() else 2))
        return Result("failed" if "error" in outcome else "done", outcome.get("error", ""), outcome)

    def tick(**later):
        duty.tick(Clock(UTC, now + timedelta(**later)))
        return len(runs)

    duty = BackupDuty(load_settings(), run)
    assert [tick(), tick()] == [1, 1] and old.json("status")["backup"]["file"] == runs[0]["file"]
    folder.rename(old.home / "detached")
    assert [tick(days=1), tick(days=1, minutes=59), tick(days=1, minutes=61)] == [2, 2, 3]
    assert "attach its disk" in old("status").out and "attach its disk" in old("doctor", status=1).out
    (old.home / "detached").rename(folder)
    assert tick(days=2) == 4 and old.json("status")["problems"] == []


def test_a_memory_that_is_gone_does_not_push_out_the_backups_that_have_it(old, folder):
    old.learn()
    old.memory.rename(old.home / "unmounted")
    assert "is gone" in old("backup", status=1).err and not list(folder.iterdir())


def test_the_real_daemon_backs_up_and_stops_at_damage_telling_the_person_once(old, folder):
    old.put("bin/notify-send", '#!/bin/sh\necho "$@" >> "$HOME/shown"\n').chmod(0o755)
    os.environ["PATH"] = f"{old.home}/bin:{os.environ['PATH']}"
    old("pause")
    command = [sys.executable, "-m", "repaso", "daemon"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as daemon:
        try:
            assert "Backed up" in next(line for line in daemon.stderr if "ack" in line and "Started" not in line)
            (old.state / "repaso.db").write_bytes(b"")
            assert "repaso restore " + load_backups(old.state).file in daemon.communicate(timeout=60)[1]
        finally:
            daemon.kill()
    assert daemon.returncode == subprocess.run(command, capture_output=True, timeout=60).returncode == 1
    assert (old.home / "shown").read_text().count("damaged") == 1 and (old.state / "repaso.db").read_bytes() == b""
