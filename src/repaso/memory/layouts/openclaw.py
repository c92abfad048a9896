"""An OpenClaw workspace, in today's form or the older one of seven files. Its notes have no frontmatter."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from repaso.memory.header import set_fields
from repaso.memory.layout import CARDS, JOURNAL, NOTES, SKILLS, STARTER_FILES, TOOLS, TOPICS, USER, WORKING, Role
from repaso.memory.layouts.base import Layout, Load, NewFile, Span, is_dated, units
from repaso.memory.layouts.own import FILES
from repaso.memory.layouts.signs import has_any, is_built
from repaso.places import expanded, read_text

USER_CHARACTERS, FILE_CHARACTERS, ALL_CHARACTERS = 4_000, 20_000, 60_000
_FOLDERS = {"projects": Role.CARD, "skills": Role.SKILL, "weeks": Role.STORY, "months": Role.STORY}
# Its dream reports, and the copies that it takes of other agents' memory.
_GENERATED = ("dreaming", "imports")
_MARK_ABOVE = re.compile(r"(?m)^<!-- (?:observed:|openclaw-memory-promotion:)[^\n]*-->\r?\n(?:[-*] )*\Z")
_PROMOTIONS = re.compile(r"(?ms)^## Promoted From Short-Term Memory.*?(?=^##? |\Z)")


class OpenClaw(Layout):
    name, title = "openclaw", "an OpenClaw workspace"
    # Its own search covers memory/. What is only inferred stays outside, and installed skills are not touched.
    places: ClassVar[Mapping[str, str]] = {
        NOTES: "memory/notes/",
        SKILLS: "memory/skills/",
        CARDS: "memory/projects/",
        JOURNAL: "memory/",
    }

    @classmethod
    def recognises(cls, root: Path) -> bool:
        files = sum((root / name).is_file() for name in STARTER_FILES)
        return ((root / "SOUL.md").is_file() and files >= 3) or cls.can_be_home(root)

    @classmethod
    def can_be_home(cls, root: Path) -> bool:
        """The seven files alone are what repaso starts its own home with."""
        if root.name.startswith("workspace") and root.parent.name.startswith(".openclaw"):
            return True
        # A program may have a module of that name.
        has_memory = has_any(root, "memory") and (not is_built(root) or any(root.glob("memory/*.md")))
        return (root / "SOUL.md").is_file() and (has_memory or has_any(root, ".openclaw", "BOOTSTRAP.md"))

    @classmethod
    def folders_of_agent(cls, folder: Path) -> list[Path]:
        named = re.findall(
            r"""(?m)^(?:(?!//).)*?\bworkspace["']?\s*:\s*["']([^"'\n]+)""", read_text(folder / "openclaw.json")
        )
        found = [*folder.glob("workspace*"), *(folder / expanded(name) for name in named)]
        return [path for path in found if path.is_dir() and cls.recognises(path)]

    def _role(self, folders: Sequence[str], file: str) -> Role:
        if not folders:
            role = Role.DIGEST if file == WORKING.lower() else FILES.get(file, Role.OTHER)
            return role if self.is_home or role in (Role.DIGEST, Role.PROFILE, Role.TOOLS) else Role.OTHER
        first, second = [*folders, ""][:2]
        if first != "memory" or second in _GENERATED:
            return {"archive": Role.ARCHIVE, "user": Role.THEIRS}.get(first, Role.OTHER)
        if second == "archive":
            return Role.ARCHIVE
        if file.startswith("_"):
            return Role.THEIRS
        named = {"index.md": Role.INDEX, WORKING.lower(): Role.DIGEST, TOOLS.lower(): Role.TOOLS}
        return named.get(file) or (Role.DAY if is_dated(file) else _FOLDERS.get(second, Role.NOTE))

    def place(self, standard: str) -> str:
        # Today's OpenClaw no longer loads a TOOLS.md, so none is started.
        is_retired = standard == TOOLS and not (self.root / TOOLS).exists()
        return f"{self.prefix}memory/tools.md" if is_retired else super().place(standard)

    def archive_of(self, path: str) -> str:
        """Old days stay where OpenClaw's search finds them. A note that was put away does not."""
        if self.role(path) is Role.DAY:
            return f"{self.prefix}memory/archive/{self.inside(path).removeprefix('memory/')}"
        return super().archive_of(path)

    def _before_archive(self, name: str) -> str:
        return re.sub("^(memory/)?archive/", r"\1", name)

    def loads(self, path: str, text: str) -> list[Load]:
        if (name := self.inside(path)) not in STARTER_FILES:
            return []
        others = sum(min(units(read_text(self.root / file)), FILE_CHARACTERS) for file in STARTER_FILES if file != name)
        limit = min(USER_CHARACTERS if name == USER else FILE_CHARACTERS, ALL_CHARACTERS - others)
        return [Load("openclaw", units(text), limit, "characters")]

    def objection(self, path: str, before: str, after: str) -> str:
        if _out_of_shape(after) > _out_of_shape(before):
            return "OpenClaw compacts the memories that it has promoted only while they keep their shape."
        return ""

    def whole_entry(self, text: str, span: Span) -> Span:
        above = _MARK_ABOVE.search(text, max(span[0] - 1_000, 0), span[0])
        return (above.start(), span[1]) if above and not text[span[1] :].partition("\n")[0].strip() else span

    def with_frontmatter(self, text: str, new: NewFile) -> str:
        """Only for what must not fade."""
        lasts = self.role(new.path) in TOPICS and "type" in new.fields
        return set_fields(text, {"type": new.fields["type"]}) if lasts else text


def _out_of_shape(text: str) -> int:
    """The lines among the promoted memories that are not a heading, or a mark with its one bullet."""
    entries = r"(?m)^#.*|^<!-- openclaw-memory-promotion:.*\n- .*"
    return sum(len(re.findall(r"\S.*", re.sub(entries, "", block))) for block in _PROMOTIONS.findall(text))


LAYOUT = OpenClaw
