"""Which project a working folder belongs to, and what that project is called."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from repaso.words import slug

if TYPE_CHECKING:
    from repaso.state.database import Database

_WORKTREES = re.compile(r"/(?:\.worktrees|\.claude/worktrees)/.*")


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

    def _register(self, folder: str) -> str:
        root = root_of(folder)
        sibling = self._db.execute("SELECT name FROM projects WHERE root = ?", (str(root),)).fetchone()
        name = sibling[0] if sibling else self._free_name(root)
        self._db.execute("INSERT OR IGNORE INTO projects VALUES (?, ?, ?)", (folder, str(root), name))
        return name

    def _free_name(self, root: Path) -> str:
        """Two clients' `web` folders must not share a card, so the second is called after its parent too."""
        taken, plain = self.names() | {"index", "agents", "claude", "gemini"}, slug(root.name) or "project"
        choices = [plain, slug(f"{root.parent.name} {plain}"), *(f"{plain}-{n}" for n in range(2, len(taken) + 2))]
        return next(name for name in choices if name not in taken)


def root_of(folder: str) -> Path:
    path = Path(_WORKTREES.sub("", folder.replace("\\", "/")))
    for candidate in (path, *path.parents) if path.is_absolute() else ():
        if candidate in (Path.home(), Path("/")):
            break
        try:
            if (marker := candidate / ".git").is_dir():
                return candidate
            if marker.is_file():
                main = re.match(r"gitdir: (.*)/\.git/worktrees/", marker.read_text(errors="replace"))
                return (candidate / main[1]).resolve() if main else candidate
        except OSError:
            break
    return path
