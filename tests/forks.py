"""`python -m repaso` in a process of its own, without the second that it spends on imports.

This file is also a program, which imports the modules once, runs nothing of them, and forks for each command. A fork
takes on the arguments, variables, folder and streams that it is given, and ends as Python does, but that it leaves
its modules standing: to take them apart would cost more than most commands.
"""

import atexit
import fcntl
import gc
import importlib
import json
import os
import pkgutil
import runpy
import signal
import socket
import struct
import subprocess
import sys
import termios
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

PATIENCE = 120
NUMBER = struct.Struct("i")
LEFT_OUT = ("repaso.__main__", "repaso.mcp_server", "repaso.search.encoder")
# Those that repaso imports only on first use.
LIBRARIES = ("anthropic", "frontmatter", "git", "jinja2", "markdown_it", "rich.progress", "yaml")


class Forks:
    def __init__(self, variables):
        self._orders, theirs = socket.socketpair()
        with theirs:
            self._server = subprocess.Popen([sys.executable, "-P", __file__], stdin=theirs, env=variables)

    def start(self, arguments, streams, variables=None, cwd=None):
        """`streams` are the descriptors of stdin, stdout and stderr. A terminal as stdin becomes its own.

        The arguments are those of repaso; or `-c`, code and its arguments, as for Python.
        """
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._orders, [b"."], [theirs.fileno(), *streams])
        order = [list(map(str, arguments)), os.environ | (variables or {}), str(cwd or Path.cwd())]
        ours.sendall(json.dumps(order).encode() + b"\n")
        return Fork(ours)

    def run(self, *arguments, input="", variables=None, cwd=None):
        """As `subprocess.run`, with the output captured as text."""
        with TemporaryFile("w+") as given, TemporaryFile("w+") as out, TemporaryFile("w+") as err:
            given.write(input)
            given.seek(0)
            fork = self.start(arguments, [stream.fileno() for stream in (given, out, err)], variables, cwd)
            try:
                fork.wait()
            finally:
                fork.kill()
            out.seek(0)
            err.seek(0)
            return subprocess.CompletedProcess(arguments, fork.returncode, out.read(), err.read())

    def close(self):
        self._orders.close()
        self._server.wait(PATIENCE)


class Fork:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, line):
        self._line, self.returncode = line, None
        self.pid = self._number()

    def wait(self, timeout=PATIENCE):
        if self.returncode is None:
            self.returncode = self._number(timeout)
            self._line.close()
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)
        self.wait()

    def _number(self, timeout=PATIENCE):
        self._line.settimeout(timeout)
        return NUMBER.unpack(self._line.recv(NUMBER.size))[0]


def load_modules():
    gc.disable()
    import repaso

    own = (module.name for module in pkgutil.walk_packages(repaso.__path__, "repaso."))
    for name in (*own, *LIBRARIES):
        if not name.startswith(LEFT_OUT):
            importlib.import_module(name)
    gc.freeze()
    gc.enable()


def serve():
    """Returns only in a fork that is to run a command, with its order and its streams."""
    orders, lines = socket.socket(fileno=os.dup(0)), {}

    def tell_of_ends(*_):
        """Only its parent can learn how a process ended."""
        while lines and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            with lines.pop(ended[0]) as line, suppress(BrokenPipeError):
                line.sendall(NUMBER.pack(os.waitstatus_to_exitcode(ended[1])))

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGCHLD, tell_of_ends)
    while descriptors := socket.recv_fds(orders, 1, 4)[1]:
        line, streams = socket.socket(fileno=descriptors[0]), descriptors[1:]
        with line.makefile() as text:
            order = json.loads(text.readline())
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
        if not (pid := os.fork()):
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
            for each in (orders, line, *lines.values()):
                each.close()
            return *order, streams
        for stream in streams:
            os.close(stream)
        lines[pid] = line
        line.sendall(NUMBER.pack(pid))
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
    os._exit(0)


def become(arguments, variables, cwd, streams):
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    if os.isatty(0):
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    sys.stdin = sys.__stdin__ = os.fdopen(0, closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(variables)
    time.tzset()
    sys.argv[1:] = arguments


def run_repaso():
    try:
        if sys.argv[1:2] == ["-c"]:
            del sys.argv[0]
            exec(sys.argv.pop(1), {})
        else:
            runpy.run_module("repaso", run_name="__main__", alter_sys=True)
    except SystemExit as leaving:
        if not isinstance(leaving.code, int | None):
            raise
        return leaving.code or 0
    return 0


def leave(status):
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    load_modules()
    become(*serve())
    leave(run_repaso())
