"""How far each file has been read."""

import os
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from repaso.state.database import Database
from repaso.state.forgotten import Forgotten, load_forgotten


class Cursor(NamedTuple):
    path: bytes
    signature: str = ""
    exclusions: str = ""
    warning: str = ""
    agent: str = ""
    bookmark: bytes = b""

    def without(self, forgotten: Forgotten) -> "Cursor":
        """A reader may keep words in its bookmark, and can always do without one."""
        bookmark = b"" if forgotten.found_in(self.bookmark.decode(errors="replace")) else self.bookmark
        path, warning = cursor_key(self.path, forgotten), forgotten.mask(self.warning)
        return self._replace(path=path, warning=warning, bookmark=bookmark)


def cursor_key(path: bytes, forgotten: Forgotten) -> bytes:
    """Agents name their folders after projects, so a path can hold what was forgotten."""
    hidden = forgotten and forgotten.found_in(os.fsdecode(path))
    return blake2b(path, digest_size=16).hexdigest().encode() if hidden else path


def forgotten_beside(db: Database) -> Forgotten:
    file = db.execute("PRAGMA database_list").fetchone()[2]
    return load_forgotten(Path(file).parent) if file else Forgotten()
