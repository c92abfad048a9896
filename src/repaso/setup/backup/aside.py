"""What a restore replaces is moved into the private state, and never deleted."""

import shutil
import tempfile
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from repaso.places import DAMAGE_MARK, SET_ASIDE
from repaso.search.storage import drop_index
from repaso.state.damage import NAME
from repaso.state.database import make_private


class Aside:
    def __init__(self, state: Path) -> None:
        self._state = state
        self.folder: Path | None = None  # Until something is put there.

    def put(self, path: Path, name: str) -> None:
        if not self.folder:
            make_private(self._state / SET_ASIDE)
            day = f"{datetime.now().astimezone():%Y-%m-%d}-"
            self.folder = Path(tempfile.mkdtemp(prefix=day, dir=self._state / SET_ASIDE))
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, self.folder / name)

    def put_contents(self, folder: Path, name: str, but: Iterable[Path]) -> None:
        """The folder itself stays, as it may be a mount point or someone's working folder."""
        staying = [path.resolve() for path in (self._state, *but)]
        for path in sorted(folder.iterdir()):
            if not any(other.is_relative_to(path) for other in staying):
                self.put(path, f"{name}/{path.name}")

    def put_database(self) -> None:
        """With its write-ahead log, which has its latest rows and would damage any other database."""
        for file in sorted(self._state.glob(f"{NAME}*")):
            if file.name in (NAME, f"{NAME}-wal", f"{NAME}-shm"):
                self.put(file, f"database/{file.name}")
        (self._state / DAMAGE_MARK).unlink(missing_ok=True)
        drop_index(self._state)
