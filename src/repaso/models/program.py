"""Runs an agent's client in an empty folder, without the person's API keys, and leaves no process behind."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from repaso.injection import AS_MODEL
from repaso.models.backend import Unavailable, quotable

QUICK_SECONDS = 30

# What a login, a keyring and a company's network need. Keys, gateways and whatever else changes who bills stay out.
_PASSED_ON = re.compile(
    "HOME|USER|LOGNAME|PATH|TMPDIR|TZ|LANG|LC_.*|XDG_.*|DBUS_SESSION_BUS_ADDRESS"
    "|(?i:(https?|all|no)_proxy)|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS"
)
# In a process group of its own, the client misses the signals that end repaso. So a shell waits beside it, on a pipe
# that closes however repaso ends, and then clears the folder and the group.
_GUARDED = '(read _ </dev/fd/{lifeline}; command -p rm -rf -- "$0"; kill -KILL 0) >/dev/null 2>&1 & exec "$@"'


@dataclass(frozen=True)
class Ran:
    status: int
    stdout: str
    stderr: str

    @property
    def complaint(self) -> str:
        lines = self.stderr.strip().splitlines() or [f"exit status {self.status}"]
        return quotable(next((line for line in lines if line.lower().startswith("error")), lines[-1]))


@dataclass(frozen=True)
class Program:
    title: str
    command: str
    package: str
    own_variables: tuple[str, ...]

    def run(
        self,
        arguments: Sequence[str],
        stdin: str = "",
        files: Mapping[str, str] | None = None,
        variables: Mapping[str, str] | None = None,
        seconds: int | None = None,
    ) -> Ran:
        """The client finds each of `files` as `../NAME`. Only a call to the model is given `seconds`."""
        if not (path := shutil.which(self.command)):
            raise Unavailable(
                f"{self.title} is not installed: there is no `{self.command}` on PATH. "
                f"Install it (`npm install -g {self.package}`), or choose another backend with `repaso init`."
            )
        kept = {name: text for name, text in os.environ.items() if self._passes_on(name)}
        with TemporaryDirectory(prefix="repaso-") as folder, TemporaryFile() as stdout, TemporaryFile() as stderr:
            for name, text in (files or {}).items():
                Path(folder, name).write_text(text, encoding="utf-8")
            command = [str(Path(path).absolute()), *arguments]
            environment = {**kept, **(variables or {}), AS_MODEL: "1"}
            try:
                status = _run(command, environment, Path(folder), stdin, stdout, stderr, seconds or QUICK_SECONDS)
            except subprocess.TimeoutExpired:
                raise self._too_slow(seconds) from None
            return Ran(status, _text(stdout), _text(stderr))

    def not_isolated(self, cause: str) -> Unavailable:
        return Unavailable(
            f"This version of {self.title} cannot be kept from your tools and files ({cause}), so it is not used. "
            f"Update {self.title} and repaso, or choose another backend with `repaso init`."
        )

    def _passes_on(self, variable: str) -> bool:
        return variable in self.own_variables or bool(_PASSED_ON.fullmatch(variable))

    def _too_slow(self, seconds: int | None) -> Unavailable:
        if seconds is None:
            return Unavailable(f"{self.title} hangs as it starts. Run `{self.command}` yourself to see why.")
        fix = "Check the network, or raise timeout_seconds under [model]."
        return Unavailable(f"{self.title} did not answer within {seconds} s. {fix}", "interrupted")


def _run(
    command: list[str],
    environment: dict[str, str],
    folder: Path,
    stdin: str,
    stdout: IO[bytes],
    stderr: IO[bytes],
    seconds: int,
) -> int:
    """Output goes to files, because a helper that outlived the client would hold a pipe open."""
    (empty := folder / "empty").mkdir()
    lifeline, held = os.pipe()
    with (
        os.fdopen(lifeline, "rb"),
        os.fdopen(held, "wb"),
        subprocess.Popen(
            ["/bin/sh", "-c", _GUARDED.format(lifeline=lifeline), folder, *command],
            cwd=empty,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=stderr,
            pass_fds=[lifeline],
            start_new_session=True,
        ) as child,
    ):
        try:
            child.communicate(stdin.encode(), seconds)
        finally:
            # macOS reports an empty group as a PermissionError.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
    return child.returncode


def _text(output: IO[bytes]) -> str:
    output.seek(0)
    return output.read().decode(errors="replace")
