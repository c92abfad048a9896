"""The real command in a forked process, with a hook ahead of each step that leaves a trace."""

import ctypes
import json
import os
import re
import signal
import sqlite3
import sys
import tempfile
import traceback
from pathlib import Path

import git  # noqa: F401

from repaso.cli import commands, outcomes  # noqa: F401 (or each child would import them anew)
from repaso.cli.entry import run_command
from repaso.files import TEMPORARY
from repaso.memory import swapping
from repaso.runner import session

NEW_USER, NEW_MOUNTS = 0x10000000, 0x20000
_CHANGE = re.compile(r"\s*(?:INSERT|UPDATE|DELETE|REPLACE)\b(?: OR \w+)?(?: INTO| FROM)? ?(\w*)", re.IGNORECASE)
_LOOKING = {"status", "show", "rev-parse", "version"}


class Child:
    """Calls `work` in a process group of its own, and collects what it prints."""

    def __init__(self, work):
        self._output, output = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            os._exit(self._live(work, output))
        os.close(output)
        os.setpgid(self.pid, self.pid)

    @staticmethod
    def _live(work, output):
        try:
            for number in (1, 2):
                os.dup2(output, number)
            sys.stdin, sys.stdout, sys.stderr = None, *(os.fdopen(n, "w", 1, closefd=False) for n in (1, 2))
            work()
        except SystemExit as leaving:
            return leaving.code or 0
        except BaseException:
            traceback.print_exc()
            return 70
        return 0

    def send(self, number, to_group=False):
        (os.killpg if to_group else os.kill)(self.pid, number)
        return self

    def wait(self):
        with os.fdopen(self._output) as output:
            self.printed = output.read()
        self.status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        assert "Traceback" not in self.printed, self.printed
        return self


def start(arguments, model, prepare=lambda: None):
    def work():
        if model:
            session.make_backend = lambda settings: model
        sys.argv = ["repaso", *arguments]
        prepare()
        run_command()

    return Child(work)


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def before_each_step(observe):
    """Each change to a file, Git command and commit to a database. It cannot be taken back, so it is for a Child."""
    home, busy = os.environ["HOME"], []

    def step(*words):
        if not busy:
            busy.append(True)
            observe(" ".join(map(str, words)).replace(f"{home}/", ""))
            busy.clear()

    def audit(event, arguments):
        path = str(arguments[event in ("os.rename", "os.symlink")]) if event.startswith(("os.", "open")) else ""
        if event == "subprocess.Popen":
            command = arguments[1][arguments[1].index("git") + 1 :]
            verb = next(word for word in command if word != "-c" and "=" not in word)
            if verb not in _LOOKING:
                step("git", verb, arguments[2])
        elif path.startswith(home) and (
            event in ("os.rename", "os.symlink")
            or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
            or (event == "os.remove" and os.path.lexists(path))
            or (event == "os.mkdir" and not os.path.lexists(path))
        ):
            step(event.removeprefix("os."), path)

    def connect(*arguments, real=sqlite3.connect, **options):
        db, tables = real(*arguments, **options), []

        def trace(statement):
            if change := _CHANGE.match(statement):
                tables.append(change[1])
            if tables and (statement.startswith("COMMIT") or not db.in_transaction):
                step("store", *dict.fromkeys(tables))
                tables.clear()

        db.set_trace_callback(trace)
        return db

    def rename(source, destination, way, real=swapping._rename):
        step("swap", source if destination.name == TEMPORARY else destination)
        return real(source, destination, way)

    sqlite3.connect, swapping._rename = connect, rename
    sys.addaudithook(lambda event, arguments: arguments and audit(event, arguments))


def at_step(number, act):
    """What a Child is prepared with, to act once, ahead of that step."""
    steps = iter(range(sys.maxsize))
    return lambda: before_each_step(lambda name: next(steps) == number and act())


def steps_of(run):
    """`run` takes what to prepare its Child with."""
    with tempfile.TemporaryFile("w+", buffering=1) as names:
        run(lambda: before_each_step(lambda name: print(json.dumps(name), file=names)))
        names.seek(0)
        return [json.loads(name) for name in names]


def unshare(kinds):
    """Whether this system allows it. With NEW_USER alone, even root has to heed permissions."""
    user, group = os.getuid(), os.getgid()
    if sys.platform != "linux" or ctypes.CDLL(None).unshare(kinds):
        return False
    if kinds & NEW_MOUNTS:
        for name, text in (("setgroups", "deny"), ("uid_map", f"0 {user} 1"), ("gid_map", f"0 {group} 1")):
            Path("/proc/self", name).write_text(text)
    return True
