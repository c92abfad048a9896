"""Which store a path lies in, and what it is for there."""

import os
import re
import time
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.memory.layout import CARDS, JOURNAL, NOTES, SKILLS, TITLES, Role
from repaso.memory.layouts.base import Layout
from repaso.memory.signatures import lasting_signature
from repaso.words import readable

_NAME_BYTES = 255
_USUAL_SPELLING = {name.lower(): name for name in (*TITLES, *(f[:-1] for f in (NOTES, SKILLS, CARDS, JOURNAL)))}


class Unusable(RepasoError):
    """A path that repaso will not read or write, and why."""


class _Nowhere(Layout):
    name, title = "", "no store"

    def role(self, path: str) -> Role:
        return Role.OTHER


_NOWHERE = _Nowhere(Path("/"))


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Paths:
    """A path is relative in the memory home, and absolute in any other store."""

    def __init__(self, home: Layout, others: Sequence[Layout] = ()) -> None:
        self.home, self.root = home, home.root
        apart = [other for other in others if not other.root.is_relative_to(home.root)]
        # A disk may not be mounted. Going on there would count every note as deleted.
        self.away = [other for other in apart if not (other.is_made_on_demand or os.path.isdir(other.root))]  # noqa: PTH112 (Path's raises if denied)
        self.others = [other for other in apart if other not in self.away]
        self._by_root = {str(other.root): other for other in self.others}
        self._roles: dict[str, Role] = {}
        self._surveyed: set[str] = set()

    def layout(self, path: str) -> Layout:
        """One store may lie in another, as an agent's notes do in a project. The inner one has the say."""
        if not path.startswith("/"):
            return self.home
        while path := path.rpartition("/")[0]:
            if path in self._by_root:
                return self._by_root[path]
        return _NOWHERE

    def is_known(self, path: str) -> bool:
        return self.layout(path) is not _NOWHERE

    def role(self, path: str) -> Role:
        if path not in self._roles:
            self._roles[path] = self.layout(path).role(path)
        return self._roles[path]

    def having(self, roles: Collection[Role], paths: Iterable[str]) -> list[str]:
        return [path for path in paths if (self._roles.get(path) or self.role(path)) in roles]

    def live_path(self, path: str) -> str:
        return self.layout(path).live_path(path)

    def live_role(self, path: str) -> Role:
        """For an archived file, the role that it had."""
        return self.role(self.live_path(path))

    def archive_of(self, path: str) -> str:
        return self.layout(path).archive_of(path)

    def place(self, standard: str) -> str:
        return self.home.place(standard)

    def locate(self, given: str) -> str:
        """The real path behind `..`, symlinks and letter case. A standard name leads to the home's own for it."""
        path = self._follow(given)
        if (
            self.layout(path) is self.home
            and (own := self.place(path)) != path
            and not os.path.lexists(self.root / path)
        ):
            return self._follow(own)
        return path

    def _follow(self, given: str) -> str:
        sizes = [len(part) for part in given.encode(errors="replace").split(b"/")]
        if not given.strip() or re.search(r"[\x00-\x1f\\]", given) or max(sizes) > _NAME_BYTES or sum(sizes) > 1000:
            raise Unusable("That is not a usable file name.")
        try:
            real = (self.root / Path(given).expanduser()).resolve()
            if (respelled := self._match_case(real)) != real:
                real = respelled.resolve()
        except (OSError, RuntimeError) as error:
            raise Unusable(f"The path cannot be followed: {error}.") from None
        if self.is_known(path := self._path_of(real)):
            return path
        if away := next((other for other in self.away if real.is_relative_to(other.root)), None):
            raise Unusable(f"{tidy_path(away.root)} is not there just now.")
        raise Unusable(f"It leads outside the memory home and all adopted folders, to {tidy_path(real)}.")

    def _path_of(self, file: Path) -> str:
        depth = len(self.root.parts)
        return ("/".join(file.parts[depth:]) or ".") if file.parts[:depth] == self.root.parts else str(file)

    def _match_case(self, file: Path) -> Path:
        # macOS takes user.md for USER.md. Doing so everywhere means that no spelling slips past a layer.
        if not self.is_known(path := self._path_of(file)):
            return file
        here = root = self.layout(path).root
        for part in file.parts[len(root.parts) :]:
            if not _is_spelled_so(here, part):
                usual = _USUAL_SPELLING.get(_caseless(part), part) if here == root else part
                part = _spelling_in(here, part) or usual
            here /= part
        return here

    def survey(self) -> tuple[set[str], dict[str, str]]:
        """The Markdown files of every layout, and the symlinks among them with where each leads."""
        files, symlinks = set(), {}
        folders = [(layout, layout.prefix) for layout in (self.home, *self.others) if _can_list(layout.root)]
        for layout, folder in folders:
            with os.scandir(self.root / folder) as entries:
                for entry in entries:
                    path = folder + entry.name
                    if path in self._surveyed and entry.is_file(follow_symlinks=False):
                        files.add(path)
                    elif readable(path) != path:
                        continue
                    elif entry.is_dir(follow_symlinks=False):
                        is_another_store = entry.path in self._by_root or entry.path == str(self.root)
                        if layout.enters(path) and not is_another_store and _can_list(entry.path):
                            folders.append((layout, path + "/"))
                    elif self.role(path) is Role.OTHER:
                        continue
                    elif entry.is_symlink():
                        symlinks[path] = self._path_of(Path(os.path.realpath(entry)))
                    else:
                        files.add(path)
        self._surveyed |= files
        return files, symlinks


def _is_spelled_so(folder: Path, name: str) -> bool:
    """Spares listing a folder of thousands of notes, where the file system tells letter case apart."""
    return os.path.lexists(f"{folder}/{name}") and not os.path.lexists(f"{folder}/{name.swapcase()}")


def _spelling_in(folder: Path, name: str) -> str:
    """Of the file that has this name in any letter case. Empty if there is none."""
    if not folder.is_dir():
        return ""
    # Each new note asks several times, so a folder that is at rest is listed once.
    names, caseless = _listing(folder, lasting_signature(folder.stat()) or time.perf_counter_ns())
    if _caseless(name) not in caseless:
        return ""
    return name if name in names else names[caseless.index(_caseless(name))]


@lru_cache(maxsize=8)
def _listing(folder: Path, signature: object) -> tuple[list[str], list[str]]:
    names = os.listdir(folder)  # noqa: PTH208 (only names are wanted)
    return names, _caseless("/".join(names)).split("/")


def _can_list(folder: Path | str) -> bool:
    return os.path.isdir(folder) and os.access(folder, os.R_OK | os.X_OK)  # noqa: PTH112 (Path's raises if denied)
