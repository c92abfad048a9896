"""Finds the folders and files that go into a backup."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from repaso.agents import AGENTS
from repaso.conversations.readers import READERS, roots
from repaso.files import tidy_path
from repaso.memory.layout import Role
from repaso.memory.paths import Paths
from repaso.places import settings_file
from repaso.settings import Settings
from repaso.setup.backup.kinds import KINDS, holds_credentials, is_in_git
from repaso.setup.backup.manifest import Part, link_stays_within
from repaso.wiring.discovery import known


class Found(NamedTuple):
    name: PurePosixPath  # Within its part.
    path: Path
    type: Literal["file", "folder", "link"]


def find_parts(settings: Settings, stores: Paths) -> list[Part]:
    """In the order of the archive. The agents come last, as no run has to wait while they are read."""
    paths, seen, parts = settings.paths, Counter[str](), []
    own = {"settings": settings_file().parent, "prompts": paths.prompts, "database": paths.state, "state": paths.state}
    agents = [*_agents_folders(settings), *_folders_only_read(settings)]
    for kind, root in dict.fromkeys([*own.items(), ("memory", paths.memory), *_adopted(stores, agents), *agents]):
        seen[kind] += 1
        name, usual = kind + f"-{seen[kind]}" * (seen[kind] > 1), KINDS[kind].usual_folder
        parts.append(Part(name, kind, os.path.normpath(root), str(root.resolve()), bool(usual and usual() == root)))
    return parts


def _adopted(stores: Paths, agents: list[tuple[str, Path]]) -> Iterator[tuple[str, Path]]:
    """But for those that go in with their agent's folder."""
    folders = [(KINDS[kind], folder.resolve()) for kind, folder in agents]
    for layout in stores.others:
        note = layout.root / "any.md"
        if not any(note.is_relative_to(at) and kind.takes(PurePosixPath(note.relative_to(at))) for kind, at in folders):
            yield "project" if layout.is_wiki else "store", layout.root


def _agents_folders(settings: Settings) -> Iterator[tuple[str, Path]]:
    for agent in AGENTS:
        for connection in known(agent, settings.places):
            yield agent, connection.folder
            beside = {"opencode": "opencode-data", "claude-code": "" if connection.whereabouts else "claude-code-home"}
            if (kind := beside.get(agent)) and (usual := KINDS[kind].usual_folder):
                yield kind, usual()
            if agent == "openclaw":  # A profile's folder, or one of a former name.
                yield from ((agent, folder.parent) for folder in roots.openclaw() if os.path.isdir(folder))  # noqa: PTH112


def _folders_only_read(settings: Settings) -> Iterator[tuple[str, Path]]:
    """Of the agents that there is no `connect` for."""
    for agent in sorted(READERS.keys() & KINDS.keys() - {*AGENTS, *settings.conversations.exclude_agents}):
        if any(map(os.path.isdir, READERS[agent].folders())) and (usual := KINDS[agent].usual_folder):
            yield agent, usual()
            if agent == "pi":
                yield from (("pi-sessions", folder) for folder in roots.pi()[1:])


class Walk:
    """A folder that lies inside another part's belongs to its own part alone."""

    def __init__(self, parts: list[Part], stores: Paths, but: list[Path], warnings: list[str]) -> None:
        self._stores = stores
        self._folders = [(Path(root), part.kind) for part in parts for root in {part.root, part.real_root}]
        self._elsewhere = {*(Path(part.real_root) for part in parts), *(path.resolve() for path in but)}
        self._warnings = warnings

    def of(self, part: Part) -> Iterator[Found]:
        root = Path(part.real_root)
        if root.is_dir():
            yield from self._folder(part, PurePosixPath(), (root,))

    def _folder(self, part: Part, folder: PurePosixPath, trail: tuple[Path, ...]) -> Iterator[Found]:
        """`trail` has the real folders that lead here, so that a link cannot lead round in a circle."""
        is_memory = part.kind_name == "memory"
        try:
            paths = sorted(trail[-1].iterdir())
        except OSError as error:
            self.unreadable(part, trail[-1], error)
            return
        for path in paths:
            name, is_link = folder / path.name, path.is_symlink()
            is_folder, real = os.path.isdir(path), Path(os.path.realpath(path)) if is_link else path  # noqa: PTH112
            if not part.kind.takes(name, is_folder):
                if is_memory and holds_credentials(name):
                    self.leave(path, "it is named like a file of credentials")
                elif is_memory and path.name == ".git":
                    self.leave(path, "it only points to a repository, so the history is missing")
            elif part.kind_name == "project" and not self._is_looked_after(Path(part.real_root, name), is_folder):
                continue
            elif is_link and not is_in_git(name) and self._stays(part, name, path):
                yield Found(name, path, "link")
            elif is_link and ((is_memory and name.suffix != ".md") or holds_credentials(PurePosixPath(real))):
                self.leave(path, f"it is a link to {tidy_path(real)}")
            elif real in self._elsewhere or real in trail:
                continue
            elif is_folder:
                if is_memory or is_in_git(name):  # Git needs its folders even when they are empty.
                    yield Found(name, real, "folder")
                yield from self._folder(part, name, (*trail, real))
            elif os.path.isfile(real):  # noqa: PTH113 (Path's raises if denied)
                yield Found(name, real, "file")

    def unreadable(self, part: Part, path: Path, error: OSError) -> None:
        """A backup without all of the memory is none. One without a transcript still is."""
        if isinstance(error, FileNotFoundError):
            return
        if part.kind.area not in ("agents", "stores"):
            raise error
        self.leave(path, f"it cannot be read ({error.strerror})")

    def leave(self, path: Path, why: str) -> None:
        self._warnings.append(f"{tidy_path(path)} is not in the backup: {why}.")

    def _is_looked_after(self, path: Path, is_folder: bool) -> bool:
        """The rest of a project is its own repository's to keep."""
        layout = self._stores.layout(str(path))
        return layout.enters(str(path)) if is_folder else layout.role(str(path)) is not Role.OTHER

    def _stays(self, part: Part, name: PurePosixPath, link: Path) -> bool:
        return link_stays_within(Path(part.root, name), str(link.readlink()), self._folders)
