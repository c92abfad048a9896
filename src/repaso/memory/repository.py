"""A store's Git repository. repaso is a guest there: it names its paths, and waits while Git is busy."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.memory.git_locks import OwnLocks
from repaso.memory.git_process import GitFailed, run_git
from repaso.state.database import Database

_IN_PROGRESS = {
    "index.lock": "Git is busy there (.git/index.lock). If no Git program is running, delete that file",
    "rebase-merge": "a rebase is in progress there. Finish or abort it",
    "rebase-apply": "a rebase is in progress there. Finish or abort it",
    "MERGE_HEAD": "a merge is in progress there. Finish or abort it",
    "CHERRY_PICK_HEAD": "a cherry-pick is in progress there. Finish or abort it",
    "REVERT_HEAD": "a revert is in progress there. Finish or abort it",
}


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

    def run(self, *arguments: str, **options: Any) -> bytes:
        return run_git(self._root, *arguments, **options)


def _listing(names: list[str]) -> bytes:
    return b"".join(os.fsencode(name) + b"\0" for name in names)
