"""How repaso behaves in Git repositories that are not the memory home."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from repaso.memory.git_process import GitFailed
from repaso.memory.layouts.base import Layout
from repaso.memory.repository import GitRepository, Repository
from repaso.state.database import Database


class Guest(GitRepository):
    def __init__(self, root: Path, db: Database) -> None:
        super().__init__(root, db)
        self._began += f" {root}"

    def create(self) -> None:
        return None

    def is_on_a_branch(self) -> bool:
        with suppress(GitFailed):
            return bool(self.run("symbolic-ref", "--quiet", "HEAD"))
        return False


class Bystander(Guest):
    """Waits while the repository is busy, and leaves committing to its owner."""

    def changed(self) -> dict[str, bool]:
        return {}

    def commit(self, paths: Collection[str], message: str, when: str) -> None:
        return None


def repository_of(layout: Layout, db: Database, commits_in_projects: bool = False) -> Repository:
    if layout.is_home:
        return GitRepository(layout.root, db)
    top = next((folder for folder in (layout.root, *layout.root.parents) if (folder / ".git").exists()), None)
    if top is None or not layout.heeds_git:
        return Repository()
    guest = Guest(top, db)
    # A commit on no branch, as during a bisection, would be left behind.
    is_asked = commits_in_projects and layout.is_public and guest.is_on_a_branch()
    return guest if (layout.commits or is_asked) and top == layout.root else Bystander(top, db)
