"""The one place that runs Git. repaso is a guest here: it names its paths, and runs no hooks."""

import os
import signal
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from typing import Any

from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.memory.git_locks import OwnLocks
from repaso.state.database import Database

TIMEOUT_SECONDS = 60
REMOTE_SECONDS = 120
GRACE_SECONDS = 5
_IN_PROGRESS = {
    "index.lock": "Git is busy there (.git/index.lock). If no Git program is running, delete that file",
    "rebase-merge": "a rebase is in progress there. Finish or abort it",
    "rebase-apply": "a rebase is in progress there. Finish or abort it",
    "MERGE_HEAD": "a merge is in progress there. Finish or abort it",
    "CHERRY_PICK_HEAD": "a cherry-pick is in progress there. Finish or abort it",
    "REVERT_HEAD": "a revert is in progress there. Finish or abort it",
}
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


class Repository:
    """A folder with no history, as in a dry run."""

    def create(self) -> None:
        return None

    def obstacle(self) -> str:
        """Why nothing may be written just now, if anything."""
        return ""

    def changed(self) -> dict[str, bool]:
        """Each path that differs from the last commit, and whether someone has staged it. Ignored files are not."""
        return {}

    def committed_text(self, path: str) -> str:
        return ""

    def commit(self, paths: Collection[str], message: str, when: str) -> None:
        return None


class GitRepository(Repository):
    def __init__(self, root: Path, db: Database) -> None:
        self._root = root
        self._db = db
        self._began = "git-began"

    def create(self) -> None:
        self._root.mkdir(parents=True, exist_ok=True, mode=0o700)
        # An interrupted `git init` leaves a folder without `objects`, and is safe to repeat.
        if not (self._root / ".git").is_file() and not (self._root / ".git/objects").is_dir():
            self.git_folder().mkdir(exist_ok=True)
            self._own_locks().clear()
            self.change("init", "--quiet", config=("init.defaultBranch=main",))

    def obstacle(self) -> str:
        self._own_locks().clear()
        folder = self.git_folder()
        found = next((why for name, why in _IN_PROGRESS.items() if (folder / name).exists()), "")
        return found and f"Changes to {tidy_path(self._root)} are on hold: {found}. They are made by the next run."

    def changed(self) -> dict[str, bool]:
        entries = self._git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all").split("\0")
        return {entry[3:]: entry[0] not in " ?" for entry in entries if entry}

    def committed_text(self, path: str) -> str:
        try:
            return self._git("show", f"HEAD:{path}")
        except RepasoError:
            return ""

    def commit(self, paths: Collection[str], message: str, when: str) -> None:
        names = sorted(paths)
        if not names:
            return
        self.change("update-index", "--add", "--remove", "-z", "--stdin", feed=_listing(names))
        try:
            self._commit_only(names, message, when)
        except GitFailed as failure:
            # A file that was staged and then changed back has only now turned out to hold nothing to commit.
            if failure.status != 1 or (left := sorted(self.changed().keys() & names)) == names:
                raise
            self._commit_only(left, message, when)

    def _commit_only(self, names: list[str], message: str, when: str) -> None:
        if names:
            options = ("--quiet", "--only", f"--date={when}", "--pathspec-from-file=-", "--pathspec-file-nul")
            self.change("commit", *options, "--message", message, feed=_listing(names))

    def git_folder(self) -> Path:
        usual = self._root / ".git"
        return Path(self._git("rev-parse", "--absolute-git-dir")) if usual.is_file() else usual

    def _own_locks(self) -> OwnLocks:
        return OwnLocks(self.git_folder(), self._db, self._began)

    def _git(self, *arguments: str) -> str:
        return os.fsdecode(self.run(*arguments)).removesuffix("\n")

    def change(self, *arguments: str, **options: Any) -> None:
        """For a command that takes locks."""
        locks = self._own_locks()
        try:
            with locks.taking() as alive:
                # What a remote's command starts, such as a cache of credentials, may live on for hours.
                self.run(*arguments, inheriting=() if options.get("detached") else (alive,), **options)
        except GitFailed as failure:
            locks.clear() if failure.status < 0 else locks.given_back()
            raise
        locks.given_back()

    def reach(self, *arguments: str, config: tuple[str, ...], environment: Mapping[str, str]) -> None:
        """For a command that talks to a remote. It gets no terminal, so that ssh cannot ask anything."""
        self.change(*arguments, config=config, environment=environment, detached=True)

    def run(
        self,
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
            running: Any = git.Git(self._root).execute(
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
            raise GitFailed(arguments[0], self._root, process.returncode, said)
        return bytes(output)


def _listing(names: list[str]) -> bytes:
    return b"".join(os.fsencode(name) + b"\0" for name in names)


def _stop(process: Popen[bytes], with_children: bool) -> None:
    # SIGTERM first, on which Git removes its locks.
    for number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError, TimeoutExpired):
            os.killpg(process.pid, number) if with_children else process.send_signal(number)
            process.wait(GRACE_SECONDS)
