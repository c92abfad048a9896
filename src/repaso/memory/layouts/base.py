"""What a layout has to say about its folder, with the answers that hold for most."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

from repaso.memory.layout import INSTRUCTIONS, POINTERS, TITLES, WORKING, Role
from repaso.places import read_text

Span = tuple[int, int]
# Codex reads no more of an AGENTS.md.
CODEX_BYTES = 32 * 1024


class NewFile(NamedTuple):
    path: str
    summary: str  # Its first line.
    fields: Mapping[str, str | int]
    today: date
    siblings: Iterable[str]  # The texts of the files that it should look like.


class Listed(NamedTuple):
    """A file as an index or another note may name it."""

    path: str
    title: str
    summary: str
    link: str  # A Markdown link to it.
    name: str  # From its frontmatter.


class Load(NamedTuple):
    """How much of a file an agent would have to load at its start, and how much it does."""

    agent: str
    size: int
    limit: int
    unit: Literal["lines", "characters", "bytes"]


class Layout:
    """One store. Its paths are relative in the memory home and absolute anywhere else; a "name" is from its root."""

    name: ClassVar[str]
    title: ClassVar[str]
    # Its own names for standard files, folders and sections.
    places: ClassVar[Mapping[str, str]] = {}
    is_shared: ClassVar[bool] = True  # Another program writes there too, in blocks and conventions of its own.
    is_wiki: ClassVar[bool] = False  # A project's own files, which every agent loads there, and not memory.
    starter_files: ClassVar[Sequence[str]] = ()  # Made in a new home. Another program's folder has what that needs.
    keeps_counters: ClassVar[bool] = False  # Of use, in each note's frontmatter.
    counts_its_own_reads: ClassVar[bool] = False
    commits: ClassVar[bool] = True  # Where the folder is the top of a Git repository.
    heeds_git: ClassVar[bool] = True  # Waits while that repository is busy.
    is_watched: ClassVar[bool] = True  # What another program takes away is offered back.
    is_made_on_demand: ClassVar[bool] = False  # So a folder that is gone was emptied, and is on no absent disk.
    always_asks_to_fade: ClassVar[bool] = False
    needs_index_lines: ClassVar[bool] = False  # Its agent does not find a note without one.
    links_follow_names: ClassVar[bool] = False  # A [[wikilink]] finds its note in any folder.

    def __init__(self, root: Path, is_home: bool = False, since: date | None = None) -> None:
        self.root, self.is_home, self.since = root, is_home, since
        self.prefix = "" if is_home else f"{root}/"

    @classmethod
    def recognises(cls, root: Path) -> bool:
        raise NotImplementedError

    @classmethod
    def can_be_home(cls, root: Path) -> bool:
        return cls.recognises(root)

    @classmethod
    def folders_of_agent(cls, folder: Path) -> list[Path]:
        """The stores of the agent of this name, given the folder of its settings."""
        return []

    # Whose it is.

    @property
    def is_general(self) -> bool:
        """Not one project's."""
        return True

    def serves(self, project: str) -> bool:
        """Whether it is the store of the project with this root folder."""
        return False

    def lies_under(self, folder: str) -> bool:
        """Whether excluding that folder excludes it."""
        return self.root.is_relative_to(folder)

    @property
    def is_public(self) -> bool:
        """Its files are shared with a project's repository."""
        return False

    def obstacle(self) -> str:
        """Why its owner needs it left alone just now, if anything."""
        return ""

    # What each path is for.

    def inside(self, path: str) -> str:
        return path.removeprefix(self.prefix)

    def role(self, path: str) -> Role:
        *folders, file = (name := self.inside(path).lower()).split("/")
        if not file.endswith(".md") or "/." in f"/{name}":
            return Role.OTHER
        role = self._role(folders, file)
        is_loaded = file in INSTRUCTIONS and (not folders or role not in (Role.ARCHIVE, Role.THEIRS, Role.OTHER))
        return Role.PROFILE if is_loaded else role

    def _role(self, folders: Sequence[str], file: str) -> Role:
        """Both are in lower case."""
        raise NotImplementedError

    def role_at(self, path: str, text: str, section: str, current: str) -> Role:
        """The role of the part of a file that an edit is aimed at."""
        return self.role(path)

    @property
    def places_to_write(self) -> list[str]:
        """Where only a few of its paths are ever written, those."""
        return []

    def enters(self, folder: str) -> bool:
        return self.role(f"{folder}/any.md") is not Role.OTHER

    def place(self, standard: str) -> str:
        """The path of a file or folder, from its standard name."""
        folder = standard.partition("/")[0] + "/"
        moved = self.places[folder] + standard.removeprefix(folder) if folder in self.places else standard
        return self.prefix + self.places.get(standard, moved)

    def destination(self, path: str) -> str:
        """Where an addition that is aimed at this path goes."""
        return path

    def section(self, standard: str) -> str:
        return self.places.get(standard, standard)

    def part(self, standard: str, text: str) -> str:
        """What of a file's text is the standard file, where one file stands for several."""
        return text

    def read(self, standard: str) -> str:
        return self.part(standard, read_text(self.root / self.place(standard)))

    def profile_part(self, path: str, text: str) -> str:
        """What of a profile file's text needs the person's yes."""
        return text

    def counts_as_profile(self, path: str) -> bool:
        """Although its role is another."""
        return False

    def is_kept(self, text: str) -> bool:
        """Whether a note stays however little it is used."""
        return False

    def archive_of(self, path: str) -> str:
        return f"{self.prefix}archive/{self.inside(path)}"

    def _before_archive(self, name: str) -> str:
        return name.removeprefix("archive/")

    def live_path(self, path: str) -> str:
        """Where an archived file came from. Any other path stays as it is."""
        if self.role(path) is not Role.ARCHIVE:
            return path
        return self.prefix + re.sub(r"~\d+\.md$", ".md", self._before_archive(self.inside(path)))

    # Its conventions.

    def loads(self, path: str, text: str) -> list[Load]:
        return []

    def overflow(self, path: str, text: str) -> tuple[int, int]:
        """The (lines, characters) past what an agent loads of this file at its start."""
        past = {load.unit: max(load.size - load.limit, 0) for load in self.loads(path, text)}
        return past.pop("lines", 0), max(past.values(), default=0)

    def objection(self, path: str, before: str, after: str) -> str:
        """Why the file may not be changed so, if anything."""
        return ""

    def whole_entry(self, text: str, span: Span) -> Span:
        """With whatever has to go when this text is removed."""
        return span

    def memo(self, path: str, current: str, proposed: str, time: str) -> tuple[str, str]:
        """The path and text of a note that has the file's owner make the change."""
        raise NotImplementedError

    def default_title(self, path: str) -> str:
        folder, _, file = path.rpartition("/")
        stem, role = posixpath.splitext(file)[0], self.role(path)
        if role in (Role.DAY, Role.STORY, Role.CARD):
            return stem
        name = re.sub("[-_]+", " ", posixpath.basename(folder) if stem.lower() in ("index", "skill") else stem)
        return self._standard_titles.get(path) or name[:1].upper() + name[1:] + " index" * (role is Role.INDEX)

    @cached_property
    def _standard_titles(self) -> dict[str, str]:
        """Where one file stands for several, it has the title of the first."""
        return {self.place(name): title for name, title in reversed(TITLES.items())}

    def with_frontmatter(self, text: str, new: NewFile) -> str:
        """The opening of a file that is being made."""
        return text

    def journal_section(self, kind: str) -> str:
        return ""

    def observation(self, day: date, sightings: int) -> tuple[str, str, tuple[str, ...]]:
        """(section, what opens the line, its labels)."""
        return "", "", ("seen once" if sightings == 1 else f"seen {sightings} times", str(day))

    @property
    def working(self) -> str:
        """The index that is loaded at the start."""
        return self.place(WORKING)

    def index_for(self, path: str) -> str:
        """The file that lists this one when the first index does not. Empty if it needs none."""
        folder, file = posixpath.split(path)
        return self.working if file == "index.md" else f"{folder}/index.md"

    def starts_index(self, notes: int) -> bool:
        """Whether an index that is not there is made for so many notes."""
        return True

    def index_section(self, index: str, text: str, path: str) -> str:
        """The heading under which a pointer goes. Empty for the end of the file."""
        return self.section(POINTERS) * (index == self.working)

    def index_line(self, note: Listed) -> str:
        return f"- {note.link}"

    def tidied_index(self, before: str, after: str) -> str:
        return after

    def link(self, note: Listed) -> str:
        """From one note to another."""
        return note.link

    def day_listing(self, day: date, projects: Sequence[str]) -> tuple[str, str] | None:
        """The index of the journal, with the line for a new day."""
        return None


def units(text: str) -> int:
    """Agents that are written in JavaScript count UTF-16 units."""
    return len(text.encode("utf-16-le", "replace")) // 2


def as_codex_loads(instructions: str) -> Load:
    return Load("codex", len(instructions.encode(errors="replace")), CODEX_BYTES, "bytes")


def is_dated(file: str) -> bool:
    return bool(re.match(r"[12]\d{3}-[01]\d-[0-3]\d(?:[-_ .]|$)", file))
