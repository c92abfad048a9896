"""Runs a repaso command in a process of its own, and reads how it went."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Literal

from pydantic import SecretStr

from repaso.errors import TryLater
from repaso.files import tidy_path
from repaso.places import SETTINGS_ON_STDIN
from repaso.redaction import redact
from repaso.settings import Settings
from repaso.state.lock import BUSY
from repaso.words import clip, squash

REPASO = [sys.executable, "-P", "-m", "repaso"]  # -P: the daemon's working folder is no place to import from.
TIMEOUT_SECONDS = 2 * 3600
GRACE_SECONDS = 5
PULSE_SECONDS = 0.5

Ending = Literal["done", "busy", "waiting", "postponed", "failed"]


@dataclass(frozen=True)
class Result:
    ending: Ending
    problem: str = ""
    outcome: dict[str, Any] = field(default_factory=dict)


def run_repaso(arguments: Sequence[str], pulse: Callable[[], None], old_settings: Settings | None = None) -> Result:
    """Calls `pulse` while it waits. Whatever that raises, no process is left behind.

    `old_settings` stand in for a broken file.
    """
    try:
        with _as_input(old_settings) as stdin:
            child = subprocess.Popen(
                [*REPASO, *arguments, "--json"],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=variables_for_a_child() | ({SETTINGS_ON_STDIN: "1"} if old_settings else {}),
                start_new_session=True,
            )
    except OSError as error:
        return Result("failed", f"The run could not be started: {error}.")
    deadline = time.monotonic() + TIMEOUT_SECONDS
    with child:
        try:
            while time.monotonic() < deadline:
                pulse()
                with suppress(subprocess.TimeoutExpired):
                    stdout, stderr = child.communicate(timeout=PULSE_SECONDS)
                    return _result(child.returncode, _outcome(stdout), stderr.decode(errors="replace"))
        finally:
            if child.returncode is None:
                _end_group(child)
    return Result("failed", f"The run was stopped after {TIMEOUT_SECONDS // 60} minutes. The next one takes it up.")


def variables_for_a_child() -> dict[str, str]:
    """Only the daemon itself reports to systemd."""
    return {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}


@contextmanager
def _as_input(settings: Settings | None) -> Iterator[IO[bytes] | int]:
    """They may hold a key, so they go in a private file without a name, and never on a command line."""
    if settings is None:
        yield subprocess.DEVNULL
        return
    with tempfile.TemporaryFile(dir=settings.paths.state) as file:
        file.write(json.dumps(settings.model_dump(), default=_as_text).encode())
        file.seek(0)
        yield file


def _as_text(value: object) -> str:
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)


def _end_group(child: subprocess.Popen[bytes]) -> None:
    # SIGTERM first, on which Git removes its locks. macOS reports an empty group as a PermissionError.
    for number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
            os.killpg(child.pid, number)
            child.communicate(timeout=GRACE_SECONDS)


def _outcome(stdout: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(stdout))
    except (ValueError, TypeError):
        return {}


def _result(status: int, outcome: dict[str, Any], stderr: str) -> Result:
    if status == 0:
        return Result("done", outcome=outcome)
    if "Traceback (most recent call last)" in stderr:
        stderr = stderr.strip().splitlines()[-1]
    problem = clip(squash(redact(" ".join(outcome.get("problems", [])) or stderr)), 500)
    if status != TryLater.exit_status:
        how = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
        return Result("failed", problem or f"The run {how}.", outcome)
    if waiting := outcome.get("waiting"):
        return Result("waiting", f"Replies are awaited in {tidy_path(Path(waiting[0]['reply']).parent)}.", outcome)
    return Result("busy" if BUSY["run"] in problem else "postponed", problem, outcome)
