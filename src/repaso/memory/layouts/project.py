"""A project's repository. Only its instruction file and its decision records are repaso's to write."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from repaso.memory.layout import Role
from repaso.memory.layouts.base import Layout, Load, as_codex_loads
from repaso.memory.layouts.signs import has_any, has_code, is_built, is_mostly_notes
from repaso.memory.wiki.instructions import NAMES, SHARED_NAME, instruction_files
from repaso.memory.wiki.listing import INDEXES
from repaso.memory.wiki.records import find_folder, is_unsettled, name_of, names_records, without_status
from repaso.places import file_names, root_of

_SIGNS = (*NAMES, ".claude", "docs", "src")


class Project(Layout):
    name, title = "project", "a project"
    commits = is_watched = False
    is_wiki = True

    @classmethod
    def recognises(cls, root: Path) -> bool:
        # People open their repositories in Obsidian, and start their agents in folders of notes.
        if has_any(root, ".obsidian"):
            return is_built(root) and not is_mostly_notes(root)
        if is_built(root) or has_any(root, ".adr-dir") or (has_any(root, ".git") and has_any(root, *_SIGNS)):
            return True
        return (has_any(root, ".git", *_SIGNS) or has_code(root)) and not is_mostly_notes(root)

    @property
    def is_general(self) -> bool:
        return False

    @cached_property
    def repository(self) -> str:
        """One package of a repository may be adopted, or one of its worktrees."""
        return os.path.realpath(root_of(str(self.root)))

    def serves(self, project: str) -> bool:
        return project.startswith("/") and "\0" not in project and os.path.realpath(project) == self.repository

    @property
    def is_public(self) -> bool:
        return True

    @cached_property
    def guides(self) -> dict[str, str]:
        """By the name that an agent looks for, the file in which it finds its instructions."""
        return {name: str(file) for name, file in instruction_files(self.root).items()}

    @cached_property
    def records(self) -> str:
        """The folder of its decision records, which need not be there yet."""
        return os.path.realpath(find_folder(self.root))

    @property
    def new_record(self) -> str:
        """Stands for the next record, until that has its number."""
        return f"{self.records}/0-new.md"

    @property
    def places_to_write(self) -> list[str]:
        return [path for path in dict.fromkeys((*self.guides.values(), self.records)) if path.startswith(self.prefix)]

    def role(self, path: str) -> Role:
        folder, _, file = path.rpartition("/")
        if path in self.guides.values() or self.inside(path) in NAMES:
            return Role.GUIDE
        if folder != self.records or not file.endswith(".md"):
            return Role.OTHER
        return Role.INDEX if file.lower() in INDEXES else Role.DECISION if name_of(file) else Role.OTHER

    def _role(self, folders: Sequence[str], file: str) -> Role:
        return self.role(self.prefix + "/".join((*folders, file)))

    def enters(self, folder: str) -> bool:
        return any(path.startswith(f"{folder}/") for path in (*self.guides.values(), self.new_record))

    def destination(self, path: str) -> str:
        """A record's number and folder are not for its author to say."""
        if (name := self.inside(path)) in NAMES:
            guide = self.guides.get(name, path)
            # An agents.md stands in the way of a new AGENTS.md, and the refusal has to name it.
            present = [self.prefix + file for file in file_names(self.root)]
            return next((one for one in present if guide not in present and one.lower() == guide.lower()), guide)
        folder = path.rpartition("/")[0] if path.endswith(".md") else path
        is_new = not os.path.isfile(path) and path.rpartition("/")[2].lower() not in INDEXES  # noqa: PTH113
        is_for_records = folder == self.records or (folder != str(self.root) and names_records(Path(folder).name))
        return self.new_record if is_new and is_for_records else path

    def loads(self, path: str, text: str) -> list[Load]:
        is_read_by_codex = path == os.path.realpath(self.root / SHARED_NAME)
        return [as_codex_loads(text)] * is_read_by_codex

    def objection(self, path: str, before: str, after: str) -> str:
        is_settled = self.role(path) is Role.DECISION and not is_unsettled(before)
        if is_settled and without_status(before) != without_status(after):
            return "A record that has been decided on is never rewritten. A new one can supersede it."
        return ""

    def default_title(self, path: str) -> str:
        return self.root.name

    def index_for(self, path: str) -> str:
        return ""


LAYOUT = Project
