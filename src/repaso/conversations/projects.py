"""Which project a working folder belongs to, and what that project is called."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from repaso.places import root_of
from repaso.words import slug

if TYPE_CHECKING:
    from repaso.state.database import Database


class Projects:
    def __init__(self, db: "Database") -> None:
        self._db = db

    def name(self, folder: str | None) -> str:
        """Empty for a conversation that had no project, such as one started in the home folder."""
        if not folder or Path(folder) in (Path.home(), Path("/")):
            return ""
        known = self._db.execute("SELECT name FROM projects WHERE folder = ?", (folder,)).fetchone()
        return str(known[0]) if known else self._register(folder)

    def names(self) -> set[str]:
        return {row[0] for row in self._db.execute("SELECT name FROM projects")}

    def roots(self) -> dict[str, Path]:
        """By name, with no symlink in them."""
        rows = self._db.execute("SELECT DISTINCT name, root FROM projects").fetchall()
        return {name: _real(Path(root)) for name, root in rows}

    def _register(self, folder: str) -> str:
        real = _real(root := root_of(folder))
        name = next((name for name, known in self.roots().items() if known == real), "") or self._free_name(root)
        self._db.execute("INSERT OR IGNORE INTO projects VALUES (?, ?, ?)", (folder, str(root), name))
        return name

    def _free_name(self, root: Path) -> str:
        """Two clients' `web` folders must not share a card, so the second is called after its parent too."""
        taken = self.names() | {"index", "agents", "claude", "gemini"}
        plain = slug(root.name.removesuffix(".git")) or "project"
        choices = [plain, slug(f"{root.parent.name} {plain}"), *(f"{plain}-{n}" for n in range(2, len(taken) + 2))]
        return next(name for name in choices if name not in taken)


def _real(root: Path) -> Path:
    """A folder from another machine, such as C:/shop, stays as it is."""
    return Path(os.path.realpath(root)) if root.is_absolute() and "\0" not in str(root) else root
