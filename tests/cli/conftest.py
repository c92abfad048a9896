"""The real command in a real process: through pipes, or on a terminal."""

import fcntl
import json
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import termios
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest

REPASO = [sys.executable, "-m", "repaso"]
PATIENCE = 120


def take_the_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    # Tests started in the background would pass on that they ignore Ctrl-C.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal:
    def __init__(self, arguments, columns, variables):
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        self.process = subprocess.Popen(
            [*REPASO, *arguments],
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
            env=os.environ | {"TERM": "xterm-256color"} | variables,
            start_new_session=True,
            preexec_fn=take_the_terminal,
        )
        os.close(theirs)
        self._received = b""

    @property
    def raw(self):
        return self._received.decode(errors="replace")

    @property
    def text(self):
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\r", "", self.raw)

    def answer(self, prompt, keys):
        start = len(self.text)
        while prompt not in self.text[start:]:
            assert self._receive(), self.text
        os.write(self._ours, keys.encode())
        return self

    def finish(self):
        while self._receive():
            pass
        assert "Traceback" not in self.text
        return self.process.wait(PATIENCE)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)

    def _receive(self):
        assert select.select([self._ours], [], [], PATIENCE)[0], self.text
        chunk = b""
        with suppress(OSError):  # how Linux says that the other side has closed
            chunk = os.read(self._ours, 65536)
        self._received += chunk
        return chunk


class Repaso:
    command = REPASO

    def __init__(self, home):
        self.home, self.terminals = home, []
        (home / "chats").mkdir()

    def __call__(self, *arguments, status=0, before=(), **variables):
        done = subprocess.run(
            [*before, *REPASO, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            env=os.environ | variables,
            cwd=self.home,
            timeout=PATIENCE,
        )
        assert done.returncode == status and "Traceback" not in done.stderr, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def terminal(self, *arguments, columns=100, **variables):
        self.terminals.append(Terminal(arguments, columns, variables))
        return self.terminals[-1]

    def hear(self, words, days_ago=0, **more):
        """Saves a conversation where the next ingest finds it."""
        os.environ["REPASO_CONVERSATIONS__FOLDERS"] = '["~/chats"]'
        name = f"chat-{len(list((self.home / 'chats').iterdir()))}"
        time = (datetime.now(UTC) - timedelta(days=days_ago, hours=1)).isoformat()
        message = {"conversation": name, "id": "1", "role": "user", "timestamp": time, "content": words, **more}
        (self.home / f"chats/{name}.jsonl").write_text(json.dumps(message) + "\n")


@pytest.fixture
def repaso(home):
    yield (repaso := Repaso(home))
    for terminal in repaso.terminals:
        terminal.close()


@pytest.fixture
def week(world):
    """A fact that was applied, and a rule that waits. Returns their records."""
    world.say("Remember that the staging database listens on port 5433.", project="shop")
    world.say("From now on, answer me in metric units.")
    records = world.run("weekly").records.values()
    return next(r for r in records if r.path.startswith("notes/")), world.queue()[0]
