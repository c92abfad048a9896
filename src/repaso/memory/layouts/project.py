"""A project's repository. Only its instruction file and its decision records are repaso's to write."""

from collections.abc import Sequence
from pathlib import Path

from repaso.memory.layout import Role
from repaso.memory.layouts.base import Layout

_SIGNS = ("AGENTS.md", "CLAUDE.md", "pyproject.toml", "package.json", "Cargo.toml", "go.mod", "Makefile", "docs", "src")


class Project(Layout):
    name, title = "project", "a project"
    commits = is_watched = False

    @classmethod
    def recognises(cls, root: Path) -> bool:
        return not (root / ".obsidian").is_dir() and any((root / sign).exists() for sign in _SIGNS)

    @property
    def is_general(self) -> bool:
        return False

    def serves(self, project: str) -> bool:
        return str(self.root) == project

    @property
    def is_public(self) -> bool:
        return True

    def role(self, path: str) -> Role:
        return Role.OTHER

    def _role(self, folders: Sequence[str], file: str) -> Role:
        return Role.OTHER


LAYOUT = Project
