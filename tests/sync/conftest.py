import pytest
from machines import Machine, bare
from snapshots import once


@pytest.fixture
def remote(home):
    return home / "remote.git"


@pytest.fixture
@once
def pair(home, remote):
    """A laptop and a desktop that are in step, with one note."""
    laptop, desktop = Machine(home / "laptop"), Machine(home / "desktop")
    laptop.learn("notes/deploys.md", "Deploys go out on Thursdays.")
    laptop.learn("notes/deploys.md", "Staging is reset at night.")
    laptop.join(bare(remote)), desktop.join(remote), laptop.sync()
    for number, machine in enumerate((laptop, desktop), 1):
        machine._said = 100 * number
        machine.wait(hours=1)
    return laptop, desktop
