"""What has been forgotten stays so through a restore, whether the backup knows of it or this computer."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from repaso.setup.backup.cleaning import LARGEST
from repaso.setup.backup.destinations import Destinations
from repaso.setup.backup.entries import Entry
from repaso.state.forgotten import BROUGHT_BACK, FILE, Forgotten, keep_forgotten, load_forgotten, parse


class Hashes:
    def __init__(self) -> None:
        self._in_backup = Forgotten()

    def taken_from(self, entries: Iterable[Entry], destinations: Destinations) -> Iterator[Entry]:
        """Yields the other entries. This one is added to, and never replaces a file."""
        for entry in entries:
            if (entry.part.kind_name, str(entry.name)) == ("state", FILE):
                with entry.content(destinations) as content:
                    self._in_backup = parse(content.read(LARGEST).decode(errors="replace"))
            else:
                yield entry

    def keep(self, state: Path, areas: Collection[str]) -> bool:
        """Ahead of any write. Returns whether the restore may bring back a text that was forgotten since."""
        if set(areas) <= {"settings"}:
            return False
        if is_older := bool(load_forgotten(state).hashes - self._in_backup.hashes):
            (state / BROUGHT_BACK).touch(mode=0o600)
        keep_forgotten(state, self._in_backup)
        return is_older
