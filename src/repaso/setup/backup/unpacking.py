"""The second of a restore's two readings, which writes. Run again after an interruption, it writes the rest."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO

from repaso.files import TEMPORARY
from repaso.setup.backup.aside import Aside
from repaso.setup.backup.destinations import Destinations
from repaso.setup.backup.entries import Entry
from repaso.setup.backup.manifest import Part
from repaso.setup.backup.plan import Step, is_reachable
from repaso.setup.backup.sealing import BLOCK
from repaso.state.damage import RESTORING


class Unpacker:
    def __init__(self, destinations: Destinations, steps: Mapping[str, Step], but: Path) -> None:
        self._destinations, self._steps, self._backup = destinations, steps, but
        self._state = destinations.places.state
        self._aside = Aside(self._state)

    def unpack(self, entries: Iterable[Entry], taken: Mapping[Part, Path]) -> Path | None:
        """Returns the folder that has what was replaced, if anything was."""
        if any(part.kind_name in ("memory", "database") for part in self._destinations.roots):
            (self._state / RESTORING).touch(mode=0o600)
        for part, root in taken.items():
            if part.kind_name == "memory":
                others = [folder for other, folder in self._destinations.roots.items() if other != part]
                self._aside.put_contents(root.resolve(), part.name, but=[self._backup, *others])
        links = []
        for entry in entries:
            step = self._steps.get(entry.member.name)
            if step and step.standing in ("new", "replaces"):
                if step.link:
                    links.append((entry.member.name, step))
                else:
                    self._write(entry, step)
        # Last, so that nothing is ever written through one.
        for name, step in links:
            if self._make_way(name, step):
                step.target.symlink_to(step.link)
        (self._state / RESTORING).unlink(missing_ok=True)
        return self._aside.folder

    def _write(self, entry: Entry, step: Step) -> None:
        with entry.content(self._destinations) as content:
            if (step.is_folder and step.target.is_dir()) or not self._make_way(entry.member.name, step):
                return
            if step.is_folder:
                step.target.mkdir(mode=entry.member.mode & 0o755 | 0o700)
            else:
                _write_file(step.target, content, entry)

    def _make_way(self, name: str, step: Step) -> bool:
        """Looks again, as an agent may have written since the plan was made."""
        if not is_reachable(step.target):
            step.standing = "blocked"
            return False
        if step.part.kind_name == "database":
            self._aside.put_database()
        elif os.path.lexists(step.target):
            if step.standing != "replaces":
                step.standing = "differs"
                return False
            self._aside.put(step.target, name)
        if step.part.kind.databases:
            for log in filter(os.path.lexists, (f"{step.target}-{ending}" for ending in ("wal", "shm", "journal"))):
                self._aside.put(Path(log), name + log.removeprefix(str(step.target)))
        for folder in reversed([folder for folder in step.target.parents if not folder.is_dir()]):
            folder.mkdir(mode=0o700)
        return True


def _write_file(target: Path, content: IO[bytes], entry: Entry) -> None:
    temporary, mode = target.with_name(TEMPORARY), entry.member.mode & 0o755 | 0o400
    temporary.unlink(missing_ok=True)
    try:
        with os.fdopen(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            shutil.copyfileobj(content, file, BLOCK)
            if entry.is_database:
                file.flush()
                os.fsync(file.fileno())
        # Agents sort and delete their conversations by this time.
        os.utime(temporary, (entry.member.mtime,) * 2)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
