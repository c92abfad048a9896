"""Git that is killed leaves its locks behind. repaso removes its own, and nobody else's."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from repaso.files import locked
from repaso.places import read_text
from repaso.state.database import Database, keep_fact, recall_fact

# Git takes this lock as it starts, and a person's `git commit` holds it for as long as their editor is open.
INDEX_SECONDS = 5
# Any other is held for a moment, at any time before the command times out.
OTHER_SECONDS = 120
PATIENCE_SECONDS = 5
_PLACES = ("*.lock", "refs/**/*.lock", "logs/**/*.lock", "reftable/*.lock", "objects/*.lock", "objects/info/**/*.lock")


class OwnLocks:
    def __init__(self, folder: Path, db: Database, fact: str) -> None:
        self._folder, self._db, self._fact = folder, db, fact

    @contextmanager
    def taking(self) -> Iterator[int]:
        """Notes when a command began, until it has ended by itself. It inherits what is yielded, as a sign of life."""
        with locked(self._folder) as alive:
            keep_fact(self._db, self._fact, str(time.time()))
            yield alive

    def given_back(self) -> None:
        keep_fact(self._db, self._fact, None)

    def clear(self) -> None:
        """Not while the command lives, as it may in another run, or after the run that started it was killed."""
        if recall_fact(self._db, self._fact) is None or not self._folder.is_dir():
            return
        with suppress(TimeoutError), locked(self._folder, PATIENCE_SECONDS):
            if began := recall_fact(self._db, self._fact):
                if found := self._made_since(float(began)):
                    time.sleep(1)  # Someone else's Git may have just started, and be about to finish.
                for lock in found & self._made_since(float(began)):
                    lock.unlink(missing_ok=True)
                self.given_back()

    def _made_since(self, began: float) -> set[Path]:
        # A worktree keeps its branches and objects in the main repository.
        folders = {self._folder, (self._folder / read_text(self._folder / "commondir").strip()).resolve()}
        found = set()
        for lock in (lock for folder in folders for place in _PLACES for lock in folder.glob(place)):
            within = INDEX_SECONDS if lock.name == "index.lock" else OTHER_SECONDS
            with suppress(FileNotFoundError):
                if -1 <= lock.stat().st_mtime - began <= within:
                    found.add(lock)
        return found
