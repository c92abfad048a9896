"""Any folder of Markdown notes, such as an Obsidian vault. Its conventions are read off its own files."""

import json
import os
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from repaso.memory.layout import PROFILE, WORKING, Role
from repaso.memory.layouts.base import Layout, Listed, is_dated
from repaso.memory.links import links_in
from repaso.memory.markdown import headings, section_text
from repaso.places import read_text

_NOT_NOTES = {"templates", "_templates", "plantillas", "node_modules", "venv"}
_BOARD_SETTINGS = re.compile(r"%% kanban:settings[^%]*%%\s*\Z")
_COUNTED = re.compile(r"(?m)^(#+ .*\()(\d+)(\)[ \t\r]*\n)((?:(?!#).*\n?)*)")


class Plain(Layout):
    name, title = "plain", "a folder of notes"
    # People read these notes themselves, which leaves no trace in any conversation.
    always_asks_to_fade = links_follow_names = True

    @classmethod
    def recognises(cls, root: Path) -> bool:
        return any(file.lower().endswith(".md") for _, _, files in os.walk(root) for file in files)

    @cached_property
    def _templates(self) -> str:
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            folder = json.loads(read_text(self.root / ".obsidian/templates.json"))["folder"].lower().strip("/")
            return f"{folder}/" * bool(folder)
        return ""

    def _role(self, folders: Sequence[str], file: str) -> Role:
        is_template = self._templates and f"{'/'.join(folders)}/".startswith(self._templates)
        if is_template or _NOT_NOTES.intersection(folders):
            return Role.OTHER
        # Another tool's reports on its dreams, which would come back as facts.
        if file == "dreams.md" or "dreaming" in folders:
            return Role.OTHER
        if file.endswith(".excalidraw.md"):  # A drawing.
            return Role.OTHER
        if top := {"archive": Role.ARCHIVE, "user": Role.THEIRS}.get("".join(folders[:1])):
            return top
        if file in (name.lower() for name in PROFILE):
            return Role.PROFILE
        if file == "index.md":
            return Role.INDEX
        if file in (WORKING.lower(), "readme.md") or file.startswith("_"):
            return Role.DIGEST
        return Role.DAY if is_dated(file) else Role.NOTE

    def objection(self, path: str, before: str, after: str) -> str:
        if _BOARD_SETTINGS.search(before) and not _BOARD_SETTINGS.search(after):
            return "The settings of a Kanban board must stay at the end of its file."
        return ""

    def index_for(self, path: str) -> str:
        """The nearest that is there. A vault without one needs none."""
        indexes = (folder / "index.md" for folder in Path(path).parents if folder.is_relative_to(self.root))
        return next((str(index) for index in indexes if self.role(path) is Role.NOTE and index.is_file()), "")

    def index_section(self, index: str, text: str, path: str) -> str:
        """The one that lists its neighbours."""
        for heading in headings(text):
            listed = links_in(index, section_text(text, heading.title))
            if any(posixpath.dirname(link.target) == posixpath.dirname(path) for link in listed):
                return heading.title
        return ""

    def tidied_index(self, before: str, after: str) -> str:
        """A heading that counts the lines below it keeps counting them."""
        was_right = {found[1] for found in _COUNTED.finditer(before) if int(found[2]) == _entries(found[4])}
        return _COUNTED.sub(
            lambda found: f"{found[1]}{_entries(found[4])}{found[3]}{found[4]}" if found[1] in was_right else found[0],
            after,
        )

    def link(self, note: Listed) -> str:
        settings = read_text(self.root / ".obsidian/app.json")
        uses_names = (self.root / ".obsidian").is_dir() and not re.search(r'"useMarkdownLinks":\s*true', settings)
        return f"[[{PurePosixPath(note.path).stem}]]" if uses_names else note.link


def _entries(text: str) -> int:
    return len(re.findall(r"(?m)^[-*+] ", text))


LAYOUT = Plain
