"""How repaso behaves in Git repositories that are not the memory home."""

from collections.abc import Collection
from pathlib import Path

from repaso.memory.layouts.base import Layout
from repaso.memory.repository import GitRepository, Repository
from repaso.state.database import Database


class Guest(GitRepository):
    def __init__(self, root: Path, db: Database) -> None:
        super().__init__(root, db)
        self._began += f" {root}"

    def create(self) -> None:
        return None


class Bystander(Guest):
    """Waits while the repository is busy, and leaves committing to its owner."""

    def changed(self) -> dict[str, bool]:
        return {}

    def commit(self, paths: Collection[str], message: str, when: str) -> None:
        return None


def repository_of(layout: Layout, db: Database) -> Repository:
    if layout.is_home:
        return GitRepository(layout.root, db)
    top = next((folder for folder in (layout.root, *layout.root.parents) if (folder / ".git").exists()), None)
    if top is None or not layout.heeds_git:
        return Repository()
    return Guest(top, db) if layout.commits and top == layout.root else Bystander(top, db)
