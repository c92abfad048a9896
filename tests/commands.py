"""The real command in a real process: through pipes, or on a terminal."""

import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
from contextlib import suppress
from datetime import timedelta

from world import save_chat

REPASO = [sys.executable, "-m", "repaso"]
PATIENCE = 120


class Terminal:
    def __init__(self, forks, arguments, columns, variables):
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        self.process = forks.start(arguments, [theirs] * 3, {"TERM": "xterm-256color"} | variables)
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

    def __init__(self, home, forks):
        self.home, self.forks, self.terminals = home, forks, []
        (home / "chats").mkdir(exist_ok=True)

    def __call__(self, *arguments, status=0, before=None, input="", cwd=None, **variables):
        """With `before`, even an empty one, a new Python is started, by way of that command."""
        if before is None:
            done = self.forks.run(*arguments, input=input, variables=variables, cwd=cwd or self.home)
        else:
            done = subprocess.run(
                [*before, *REPASO, *arguments],
                input=input,
                capture_output=True,
                text=True,
                env=os.environ | variables,
                cwd=cwd or self.home,
                timeout=PATIENCE,
            )
        assert done.returncode == status and "Traceback" not in done.stderr, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def terminal(self, *arguments, columns=100, **variables):
        self.terminals.append(Terminal(self.forks, arguments, columns, variables))
        return self.terminals[-1]

    def hear(self, words, days_ago=0, **more):
        """Saves a conversation where the next ingest finds it."""
        os.environ["REPASO_CONVERSATIONS__FOLDERS"] = '["~/chats"]'
        save_chat(self.home / "chats", words, timedelta(days=days_ago, hours=1), **more)
