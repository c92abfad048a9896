"""The memory home as repaso lays it out."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from repaso.memory.header import set_fields
from repaso.memory.layout import (
    OBSERVATIONS,
    PROFILE,
    RELATIONSHIP,
    REMINDERS,
    STARTER_FILES,
    TOOLS,
    TOPICS,
    WORKING,
    Role,
    day_of,
    marks_itself_profile,
)
from repaso.memory.layouts.base import Layout, Load, NewFile, units

FILES = {
    **dict.fromkeys((name.lower() for name in PROFILE), Role.PROFILE),
    WORKING.lower(): Role.WORKING,
    TOOLS.lower(): Role.TOOLS,
    OBSERVATIONS: Role.OBSERVATIONS,
    REMINDERS: Role.REMINDERS,
    RELATIONSHIP: Role.RELATIONSHIP,
}
_FOLDERS = {"notes": Role.NOTE, "skills": Role.SKILL, "projects": Role.CARD, "journal": Role.STORY}


class Own(Layout):
    name, title = "own", "repaso"
    starter_files = STARTER_FILES
    keeps_counters = True
    is_shared = is_watched = False  # Only the person and repaso write here, and Git has every version.

    def _role(self, folders: Sequence[str], file: str) -> Role:
        if not folders:
            return FILES.get(file, Role.OTHER)
        role = _FOLDERS.get(folders[0])
        if role is None:
            return {"archive": Role.ARCHIVE, "user": Role.THEIRS}.get(folders[0], Role.OTHER)
        if file == "index.md":
            return Role.INDEX
        return Role.DAY if role is Role.STORY and day_of(file) else role

    def loads(self, path: str, text: str) -> list[Load]:
        # Claude Code stops MEMORY.md at 200 lines or 25,000 characters, and OpenClaw any file at 20,000.
        if (role := self.role(path)) not in (Role.WORKING, Role.PROFILE, Role.TOOLS):
            return []
        lines = Load("claude-code", text.rstrip().count("\n") + 1, 200, "lines")
        return [Load("openclaw", units(text), 20_000, "characters")] + [lines] * (role is Role.WORKING)

    def with_frontmatter(self, text: str, new: NewFile) -> str:
        if (role := self.role(new.path)) not in TOPICS or marks_itself_profile(text):
            return text
        owner = {"project": PurePosixPath(new.path).stem} if role is Role.CARD else {}
        today = str(new.today)
        return set_fields(text, {"created": today, "last_accessed": today, "access_count": 0, **owner, **new.fields})

    def index_for(self, path: str) -> str:
        """No note is ever more than three links down."""
        *folders, file = path.split("/")
        if file == "index.md":
            return f"{folders[0]}/index.md" if len(folders) > 1 else WORKING
        return "/".join([*folders[: 2 if self.role(path) is Role.NOTE else 1], "index.md"])


LAYOUT = Own
