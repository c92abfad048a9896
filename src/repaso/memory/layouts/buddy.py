"""An Agentic Buddy or Buddy repository: notes in agent_brain/, days in logs/, and working memory inside AGENTS.md."""

import posixpath
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import ClassVar

from repaso.memory.header import as_date, set_fields, values_of
from repaso.memory.layout import (
    CARDS,
    HEARTBEAT,
    IDENTITY,
    JOURNAL,
    NOTES,
    NOW,
    OBSERVATIONS,
    POINTERS,
    RELATIONSHIP,
    REMINDERS,
    RULES,
    SKILLS,
    SOUL,
    TOOLS,
    TOPICS,
    USER,
    WORKING,
    Role,
    day_of,
)
from repaso.memory.layouts.base import Layout, Listed, Load, NewFile, as_codex_loads, is_dated
from repaso.memory.layouts.own import FILES
from repaso.memory.layouts.signs import is_built
from repaso.words import clip

BRAIN = "agent_brain"
HUB_AT = 3
# A lock that is older than this was left by a cycle that died.
LOCK_SECONDS = 3_600
_FOLDERS = {"identity": Role.PROFILE, "skills": Role.SKILL, "projects": Role.CARD, "archive": Role.ARCHIVE}
_ACTIVE, _SKILLS = "Active context", "Skills"
# Buddy's own cycles keep these sections of AGENTS.md current without asking. The rest is its rules.
_KEPT_CURRENT = f"{_ACTIVE}|Where to find things|{_SKILLS}"
_DAY_SECTIONS = {"decision": "Decisions", "task": "Tasks captured", "idea": "Ideas", "thread": "Open threads"}


def _sections(titles: str) -> re.Pattern[str]:
    return re.compile(rf"(?ms)^## (?:{titles})[ \t\r]*$.*?(?=^##? |\Z)")


class Buddy(Layout):
    name, title = "buddy", "an Agentic Buddy repository"
    places: ClassVar[Mapping[str, str]] = {
        **{name: f"{BRAIN}/identity/{name}" for name in (USER, SOUL, IDENTITY, HEARTBEAT)},
        **{name: f"{BRAIN}/{name.lower()}" for name in (TOOLS, OBSERVATIONS, REMINDERS, RELATIONSHIP, SKILLS, CARDS)},
        NOTES: f"{BRAIN}/concepts/",
        JOURNAL: "logs/",
        WORKING: RULES,
        NOW: "Right now",
        POINTERS: "Files",
    }
    keeps_counters = counts_its_own_reads = True

    @classmethod
    def recognises(cls, root: Path) -> bool:
        return (root / BRAIN / "identity").is_dir() or ((root / BRAIN).is_dir() and not is_built(root))

    def obstacle(self) -> str:
        with suppress(OSError):
            if time.time() - (self.root / ".buddy/maintenance.lock").stat().st_mtime < LOCK_SECONDS:
                return "Buddy is running a cycle of its own"
        return ""

    def _role(self, folders: Sequence[str], file: str) -> Role:
        first, second = [*folders, "", ""][:2]
        if first not in (BRAIN, "logs"):
            return Role.THEIRS if first == "user" else Role.OTHER
        if second == "archive":
            return Role.ARCHIVE
        if file == "index.md" and second != "identity":
            return Role.INDEX
        if first == "logs":
            return Role.STORY if second in ("weeks", "months") else Role.DAY if is_dated(file) else Role.OTHER
        if not second:
            return FILES.get(file, Role.THEIRS) if file != WORKING.lower() else Role.THEIRS
        return Role.DIGEST if file.startswith("_") and second != "identity" else _FOLDERS.get(second, Role.NOTE)

    def role_at(self, path: str, text: str, section: str, current: str) -> Role:
        active = self.part(WORKING, text) if path == self.working else ""
        is_active = current.strip() in active if current.strip() else section == self.section(NOW)
        return Role.WORKING if active and is_active else self.role(path)

    def part(self, standard: str, text: str) -> str:
        title = {WORKING: _ACTIVE, RULES: "Rules"}.get(standard)
        return "".join(_sections(title).findall(text)) if title else text

    def profile_part(self, path: str, text: str) -> str:
        return _sections(_KEPT_CURRENT).sub("", text) if path == self.working else text

    def is_kept(self, text: str) -> bool:
        """Its core skills, which have no counters or still the template's. Commands run them, and nobody reads them."""
        created = values_of(text, "created")
        return not (values_of(text, "access_count") and created and as_date(created[0]))

    def archive_of(self, path: str) -> str:
        top, _, rest = self.inside(path).partition("/")
        month = f"{day:%Y-%m}/" if top == "logs" and (day := day_of(path)) else ""
        return f"{self.prefix}{top}/archive/{month}{rest}"

    def _before_archive(self, name: str) -> str:
        live = re.sub(r"/archive/(\d{4}-\d\d/)?", "/", name, count=1)
        # Buddy itself puts notes straight into the archive.
        is_loose = posixpath.dirname(live) == BRAIN and posixpath.basename(live) not in FILES
        return self.places[NOTES] + posixpath.basename(live) if is_loose else live

    def loads(self, path: str, text: str) -> list[Load]:
        return [as_codex_loads(text)] * (path == self.working)

    def with_frontmatter(self, text: str, new: NewFile) -> str:
        today = str(new.today)
        if (role := self.role(new.path)) is Role.DAY:
            return set_fields(text, {"date": str(day_of(new.path) or today), "last_updated": f"{today}T00:00"})
        if role not in TOPICS:
            return text
        # Buddy requires a summary. Agentic Buddy has none.
        summarised = (self.root / ".buddy").is_dir() or any(values_of(other, "summary") for other in new.siblings)
        summary = {"summary": clip(new.summary, 150)} if summarised else {}
        lasting = {"seasonal": "true"} if new.fields.get("type") == "seasonal" else new.fields
        return set_fields(text, {**summary, "last_accessed": today, "access_count": 0, "created": today, **lasting})

    def journal_section(self, kind: str) -> str:
        return _DAY_SECTIONS.get(kind, "Lessons" if kind in ("lesson", "correction") else "Context")

    def observation(self, day: date, sightings: int) -> tuple[str, str, tuple[str, ...]]:
        return "Concept candidates", f"**{day}:** ", (f"seen: {sightings}",)

    def index_for(self, path: str) -> str:
        """AGENTS.md leads to the folders themselves."""
        if (role := self.role(path)) is Role.SKILL and self._lists_skills():
            return self.working
        return "" if role is Role.INDEX else super().index_for(path)

    def _lists_skills(self) -> bool:
        with suppress(OSError):
            return bool(_sections(_SKILLS).search((self.root / RULES).read_text(errors="replace")))
        return False

    def starts_index(self, notes: int) -> bool:
        return notes >= HUB_AT

    def index_section(self, index: str, text: str, path: str) -> str:
        is_skill = index == self.working and self.role(path) is Role.SKILL
        return _SKILLS if is_skill else super().index_section(index, text, path)

    def index_line(self, note: Listed) -> str:
        return f"- {note.link}" + f" — {clip(note.summary, 120)}" * bool(note.summary)

    def day_listing(self, day: date, projects: Sequence[str]) -> tuple[str, str] | None:
        return f"{self.prefix}logs/index.md", f"- {day}: active" + f" — {', '.join(projects)}" * bool(projects)


LAYOUT = Buddy
