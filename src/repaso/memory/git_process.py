"""The one place that runs Git: with no hooks, none of the caller's variables, and a time limit."""

import os
import signal
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from typing import Any

from repaso.errors import RepasoError
from repaso.files import tidy_path

TIMEOUT_SECONDS = 60
REMOTE_SECONDS = 120
GRACE_SECONDS = 5
# Nobody is there to type a signing passphrase, and a background gc would outlive the run.
_CONFIG = (
    "core.hooksPath=/dev/null",
    "commit.gpgsign=false",
    "gc.autoDetach=false",
    "core.fsmonitor=false",
    "core.safecrlf=false",
    # By default Git flushes no new object, and a power cut can leave the branch at an empty one.
    "core.fsync=added,reference",
)
_ENVIRONMENT = {
    "GIT_AUTHOR_NAME": "repaso",
    "GIT_AUTHOR_EMAIL": "repaso@localhost",
    "GIT_COMMITTER_NAME": "repaso",
    "GIT_COMMITTER_EMAIL": "repaso@localhost",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
}
_NO_GIT = "repaso needs Git and did not find it on PATH. Install Git, then run again."


class GitFailed(RepasoError):
    def __init__(self, command: str, root: Path, status: int, said: str) -> None:
        super().__init__(f"git {command} failed in {tidy_path(root)}: {said}")
        self.status, self.said = status, said


def run_git(
    root: Path,
    *arguments: str,
    config: tuple[str, ...] = (),
    feed: bytes = b"",
    environment: Mapping[str, str] | None = None,
    detached: bool = False,
    inheriting: tuple[int, ...] = (),
) -> bytes:
    try:
        import git
    except ImportError:
        raise RepasoError(_NO_GIT) from None
    variables = {**_ENVIRONMENT, **(environment or {})}
    # GIT_DIR and its kin, inherited from a hook, would point these commands at another repository.
    inherited = {name for name in os.environ if name.startswith("GIT_") and name != "GIT_EXEC_PATH"}
    unset = [part for name in inherited - variables.keys() for part in ("-u", name)]
    options = [part for setting in (*_CONFIG, *config) for part in ("-c", setting)]
    command, patience = (
        [*(["env", *unset] if unset else []), "git", *options, *arguments],
        REMOTE_SECONDS if detached else TIMEOUT_SECONDS,
    )
    try:
        running: Any = git.Git(root).execute(
            command, istream=PIPE, as_process=True, env=variables, start_new_session=detached, pass_fds=inheriting
        )
    except git.GitCommandNotFound:
        raise RepasoError(_NO_GIT) from None
    with running.proc as process:
        try:
            output, errors = process.communicate(feed, patience)
        except TimeoutExpired:
            output, errors = b"", f"timed out after {patience} seconds".encode()
        finally:
            if process.returncode is None:
                _stop(process, with_children=detached)
    if process.returncode:
        said = errors.decode(errors="replace").strip() or f"it ended with status {process.returncode}"
        raise GitFailed(arguments[0], root, process.returncode, said)
    return bytes(output)


def _stop(process: Popen[bytes], with_children: bool) -> None:
    # SIGTERM first, on which Git removes its locks.
    for number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError, TimeoutExpired):
            os.killpg(process.pid, number) if with_children else process.send_signal(number)
            process.wait(GRACE_SECONDS)
