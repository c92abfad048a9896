"""Killed at any instant of a cycle over three stores, the next run ends as if nothing had happened."""

import os
import random
import re
import signal

import pytest
from crashes import mishaps
from crashes.desk import FERRY, Desk
from crashes.processes import at_step, die

from repaso.memory import git_locks


def one_of_each_kind(steps):
    """The first write and commit in each store, each step of progress, and the last write. The benchmark takes all."""
    kinds = [re.sub(r"/.*", "", name) for name in steps]
    wanted = re.compile(r"swap|git commit|remove (vault|\.claude)|store (replies|.*progress)")
    last_write = len(kinds) - 1 - kinds[::-1].index("rename agent-memory")
    return sorted({kinds.index(kind) for kind in kinds if wanted.match(kind)} | {last_write})


def test_killed_at_each_kind_of_step(desk):
    steps = one_of_each_kind(desk.steps)
    assert len(steps) >= 10
    for step in steps:
        mishaps.kill_at(desk, step)


@pytest.mark.parametrize("command", ["approve", "undo"])
def test_killed_with_a_group_half_written_across_stores(home, command):
    desk = Desk(home, home.parent, command)
    writes = [step for step, name in enumerate(desk.steps) if name.startswith("swap")]
    mishaps.kill_at(desk, writes[len(writes) // 2])


def test_killed_at_random(desk):
    dice, killed = random.Random(0), 0
    while killed < 4:
        killed += mishaps.kill_after(desk, dice.uniform(0, desk.seconds), with_git=bool(killed)) is not None


def test_every_kind_of_lock_that_a_killed_git_leaves_is_cleared(desk):
    branch = desk.vault.git("symbolic-ref", "HEAD").strip()

    def die_inside_git():
        for name in ("index", "next-index-7", "HEAD", branch, "objects/maintenance", "objects/info/commit-graph"):
            desk.vault.write(f".git/{name}.lock", "")
        die()

    assert desk.run(at_step(desk.steps.index("git commit vault"), die_inside_git)).status == -signal.SIGKILL
    desk.make_good()


def once_inside_git(desk, command):
    """Has the vault's Git run a command while it holds the lock of its index."""
    (once := desk.home / "once").touch()
    script = f"if [ -e .git/index.lock ] && rm {once} 2>/dev/null; then {command}; fi; cat"
    desk.vault.write(".git/info/attributes", "Porto.md filter=stop\n")
    desk.vault.git("config", "filter.stop.clean", script)


def test_git_alone_is_killed(desk):
    once_inside_git(desk, "kill -9 $PPID")
    assert "on hold" in desk.run().printed and not desk.leftovers()
    desk.make_good()


def test_git_keeps_its_lock_for_as_long_as_it_outlives_the_run(desk, monkeypatch):
    monkeypatch.setattr(git_locks, "PATIENCE_SECONDS", 0)
    for name in ("reached", "released"):
        os.mkfifo(desk.home / name)
    once_inside_git(desk, f"echo > {desk.home}/reached; read line < {desk.home}/released")
    child = desk.start()
    (desk.home / "reached").read_text()
    child.send(signal.SIGKILL).wait()
    try:
        assert "Git is busy" in desk.run().printed and desk.leftovers() == [desk.vault.root / ".git/index.lock"]
    finally:
        (desk.home / "released").write_text("\n")
    monkeypatch.undo()
    desk.make_good()
    assert FERRY in desk.vault.git("show", "HEAD:places/Porto.md")
