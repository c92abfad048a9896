"""A memory folder of Claude Code or of one of its subagents: MEMORY.md as the index, and one note a file."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from repaso.memory.entries import without_comments
from repaso.memory.header import body_of, newline_of, split_header, values_of
from repaso.memory.layout import WORKING, Role
from repaso.memory.layouts.base import Layout, Listed, Load, NewFile, units
from repaso.memory.layouts.signs import has_any, is_built
from repaso.places import expanded, read_text
from repaso.words import clip

INDEX_LINES, INDEX_CHARACTERS, INDEX_LINE = 200, 25_000, 150
# A longer folder name is cut here, and given a hash.
_NAME_CHARACTERS = 200
_IN_A_PROJECT = re.compile(r"(.+)/\.claude/(?:memory|agent-memory(-local)?/[^/]+)")
# People keep their own work in a folder called projects too.
_IN_ITS_FOLDER = re.compile(r"/(?:\.claude[^/]*/projects/|projects/(?:[A-Z]-)?-)[^/]*/memory$")
_TYPES = ("user", "feedback", "project", "reference")
_TYPE = re.compile(f"({'|'.join(_TYPES)})_")


def folder_name(project: str) -> str:
    """What Claude Code calls a project. It cannot be reversed."""
    return re.sub("[^A-Za-z0-9]", "-", project)


class ClaudeCode(Layout):
    name, title = "claude-code", "Claude Code's memory"
    commits = False
    is_made_on_demand = needs_index_lines = True

    @classmethod
    def recognises(cls, root: Path) -> bool:
        if _IN_A_PROJECT.fullmatch(str(root)) or _IN_ITS_FOLDER.search(str(root)):
            return True
        if is_built(root) or has_any(root, "SOUL.md", ".obsidian"):
            return False
        # A copy, or a folder that autoMemoryDirectory names, has notes in Claude Code's form.
        texts = map(read_text, root.glob("*.md"))
        is_typed = any(values_of(text, "description") and set(values_of(text, "type")) & {*_TYPES} for text in texts)
        return is_typed or root.parent.name == "agent-memory"

    @classmethod
    def folders_of_agent(cls, folder: Path) -> list[Path]:
        found = [*folder.glob("projects/*/memory"), *folder.glob("agent-memory*/*"), folder / "memory"]
        with suppress(ValueError, KeyError, TypeError):
            found.append(expanded(json.loads(read_text(folder / "settings.json"))["autoMemoryDirectory"]))
        return [path for path in found if path.is_absolute() and path.is_dir()]

    @property
    def _project_name(self) -> str:
        """As Claude Code writes it. Empty if these notes are for any project."""
        if within := _IN_A_PROJECT.fullmatch(str(self.root)):
            name = folder_name(within[1])
        else:
            name = self.root.parent.name * (self.root.parent.parent.name == "projects")
        return name[:_NAME_CHARACTERS] * (name != folder_name(str(Path.home())))

    @property
    def is_general(self) -> bool:
        return not self._project_name

    def serves(self, project: str) -> bool:
        return self._project_name == folder_name(project)[:_NAME_CHARACTERS]

    def lies_under(self, folder: str) -> bool:
        return f"{self._project_name}-".startswith(folder_name(f"{folder}/")) or super().lies_under(folder)

    @property
    def is_public(self) -> bool:
        within = _IN_A_PROJECT.fullmatch(str(self.root))
        return bool(within and not within[2] and not self.is_general)

    def _role(self, folders: Sequence[str], file: str) -> Role:
        if folders[:1] == ["archive"]:
            return Role.ARCHIVE
        return Role.DIGEST if file == WORKING.lower() else Role.NOTE

    def counts_as_profile(self, path: str) -> bool:
        """Where a note has no type, its name says that it is about the person."""
        is_named_so = path.rpartition("/")[2].lower().startswith("user_") and self.role(path) is Role.NOTE
        return is_named_so and not values_of(read_text(Path(path)), "type")

    def loads(self, path: str, text: str) -> list[Load]:
        if path != self.working:
            return []
        loaded = without_comments(body_of(text)).strip()
        return [
            Load("claude-code", loaded.count("\n") + 1, INDEX_LINES, "lines"),
            Load("claude-code", units(loaded), INDEX_CHARACTERS, "characters"),
        ]

    def default_title(self, path: str) -> str:
        file = PurePosixPath(path)
        return "Memory" if path == self.working else super().default_title(str(file.with_name(_untyped(file.name))))

    def with_frontmatter(self, text: str, new: NewFile) -> str:
        """In the shape that most of the folder's notes have."""
        if self.role(new.path) is not Role.NOTE or split_header(text)[0]:
            return text
        shapes = Counter(_shape(split_header(other)[0].removeprefix("\ufeff")) for other in new.siblings)
        shape, stem = max(shapes, key=shapes.__getitem__, default="nested"), PurePosixPath(new.path).stem
        named = _TYPE.match(stem)
        kind = named[1] if named else "feedback" if new.fields.get("type") == "rule" else "project"
        lines = [
            "---",
            f"name: {_scalar(_untyped(stem).replace('_', '-'))}",
            f"description: {_scalar(clip(new.summary, INDEX_LINE))}",
            *([f"type: {kind}"] if shape == "flat" else ["metadata:", f"  type: {kind}"]),
            "---\n\n",
        ]
        return text if shape == "none" else "\n".join(lines).replace("\n", newline_of(text)) + text

    def index_for(self, path: str) -> str:
        return self.working

    def index_section(self, index: str, text: str, path: str) -> str:
        return ""

    def index_line(self, note: Listed) -> str:
        line = f"- {note.link} — "
        return line + clip(note.summary, max(INDEX_LINE - len(line), 40)) if note.summary else f"- {note.link}"

    def link(self, note: Listed) -> str:
        return f"[[{note.name if re.fullmatch(r'[a-z0-9_-]+', note.name) else PurePosixPath(note.path).stem}]]"


def _untyped(name: str) -> str:
    return _TYPE.sub("", name, count=1) if _TYPE.match(name) else name


def _shape(header: str) -> str:
    return "none" if not header else "nested" if re.search(r"(?m)^metadata:", header) else "flat"


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z][\w ,./'()-]{5,}", text) else json.dumps(text, ensure_ascii=False)


LAYOUT = ClaudeCode
