"""Tests against programs that other people wrote. `make test-real` installs those, and runs this folder."""

import ctypes
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from world import save_chat

INSTALLED = Path(__file__).resolve().parents[2] / ".venv/real"
CLONE_NEWNET = 0x40000000


@pytest.fixture
def installed():
    def installed(path, needs):
        if not (INSTALLED / path).exists():
            pytest.skip(f".venv/real/{path} is missing. `make test-real` installs it, and for that needs {needs}")
        return INSTALLED / path

    return installed


@pytest.fixture
def loopback_only():
    """The test, and all that it starts, has a network of its own with nothing on it."""
    libc = ctypes.CDLL(None)
    if sys.platform != "linux" or os.geteuid():
        pytest.skip("a network namespace takes Linux and root")
    with Path("/proc/thread-self/ns/net").open() as outside:
        if libc.unshare(CLONE_NEWNET):
            pytest.skip("this machine allows no network namespace")
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], env={"PATH": "/usr/sbin:/sbin:/usr/bin:/bin"}, check=True)
            yield
        finally:
            assert libc.setns(outside.fileno(), CLONE_NEWNET) == 0


class Person:
    """Has conversations, and types `repaso` commands."""

    def __init__(self, home):
        self.home, self.memory = home, home / "agent-memory"
        (home / "chats").mkdir()
        os.environ["REPASO_CONVERSATIONS__FOLDERS"] = '["~/chats"]'

    def chooses(self, **model):
        os.environ.update({f"REPASO_MODEL__{name.upper()}": str(value) for name, value in model.items()})

    def says(self, words):
        save_chat(self.home / "chats", words)

    def runs(self, *arguments, status=(0,)):
        command = [sys.executable, "-m", "repaso", *arguments, "--json"]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=1200)
        assert done.returncode in status and "Traceback" not in done.stderr, done.stdout + done.stderr
        return json.loads(done.stdout)


@pytest.fixture
def person(home, loopback_only):
    return Person(home)
