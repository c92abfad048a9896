from pathlib import Path

import pytest
from backup.computer import Computer
from snapshots import once

from repaso.setup.backup import passphrase


@pytest.fixture(autouse=True)
def cheap_passphrases(monkeypatch):
    monkeypatch.setattr(passphrase, "WORK", 4)


@pytest.fixture
def key(tmp_path):
    (file := tmp_path / "key.txt").write_text(str(Computer.identity))
    return file


@pytest.fixture
def old(home, key):
    return Computer(home, key)


@pytest.fixture
def new(tmp_path, key):
    return Computer(Path(tmp_path.resolve(), "Users/josé b"), key)


@pytest.fixture
@once
def lived(old):
    """A note that was learned, a rule that waits, and a connected Claude Code."""
    old.talk("Remember that the staging database listens on port 5433.")
    old.talk("From now on, answer me in metric units.")
    old.note = next(item for item in old.learn()["items"] if item["path"].startswith("notes/"))
    old("connect", "claude-code", "--yes")
    return old
