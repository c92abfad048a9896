import os
import shutil

import pytest
from machines import Machine, bare

STARTED = []


@pytest.fixture
def remote(home):
    return home / "remote.git"


@pytest.fixture
def pair(home, remote, tmp_path_factory):
    """A laptop and a desktop that are in step, with one note. Made once, and copied for each test."""
    if not STARTED:
        STARTED.append(first := tmp_path_factory.mktemp("pair"))
        laptop, desktop = Machine(first / "laptop"), Machine(first / "desktop")
        laptop.learn("notes/deploys.md", "Deploys go out on Thursdays.")
        laptop.learn("notes/deploys.md", "Staging is reset at night.")
        laptop.join(bare(first / "remote.git")), desktop.join(first / "remote.git"), laptop.sync()
    shutil.copytree(STARTED[0], home, symlinks=True, dirs_exist_ok=True)
    machines = Machine(home / "laptop"), Machine(home / "desktop")
    for number, machine in enumerate(machines, 1):
        config = machine.memory / ".git/config"
        config.write_text(config.read_text().replace(os.fspath(STARTED[0]), os.fspath(home)))
        with machine.workspace() as ws:
            ws.db.execute("UPDATE facts SET value = replace(value, ?, ?)", (str(STARTED[0]), str(home)))
        machine._said = 100 * number
        machine.wait(hours=1)
    return machines
