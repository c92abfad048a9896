"""The memory home's layout: what each path is for."""

import re
from datetime import date
from enum import StrEnum
from pathlib import PurePosixPath

from repaso.memory.header import is_set, values_of

WORKING = "MEMORY.md"
USER = "USER.md"
RULES = "AGENTS.md"
OBSERVATIONS = "observations.md"
REMINDERS = "reminders.md"
RELATIONSHIP = "relationship.md"
TOOLS, SOUL, IDENTITY, HEARTBEAT = "TOOLS.md", "SOUL.md", "IDENTITY.md", "HEARTBEAT.md"
PROFILE = (USER, SOUL, IDENTITY, RULES, HEARTBEAT)
# What every agent has in every conversation, in the order in which it gets them.
SHARED = (RULES, SOUL, TOOLS, IDENTITY, USER)

# Sections that code looks after.
NOW, POINTERS, WHO_I_AM, STORY, RELATED = "Now", "Notes", "Who I am", "Story", "Related"
THE_PERSONS, THE_AGENTS = "For me", "For the agent"

TITLES = {
    USER: "About me",
    SOUL: "The agent's character",
    IDENTITY: "The agent's identity",
    RULES: "How to work with me",
    HEARTBEAT: "Regular checks",
    WORKING: "Working memory",
    TOOLS: "Tools and machines",
    OBSERVATIONS: "Observations",
    REMINDERS: "Reminders",
    RELATIONSHIP: "How we work together (inferred)",
}
STARTER_FILES = (*PROFILE, WORKING, TOOLS)


class Role(StrEnum):
    PROFILE = "profile"
    WORKING = "working memory"
    TOOLS = "tools"
    NOTE = "note"
    SKILL = "skill"
    CARD = "project card"
    INDEX = "index"
    DAY = "journal"
    STORY = "story"
    OBSERVATIONS = "observations"
    REMINDERS = "reminders"
    RELATIONSHIP = "relationship"
    ARCHIVE = "archive"
    THEIRS = "the person's own"
    OTHER = "other"


# One topic a file: these get frontmatter and an index line, and can be archived.
TOPICS = frozenset({Role.NOTE, Role.SKILL, Role.CARD})
KNOWLEDGE = TOPICS | {Role.PROFILE, Role.TOOLS}
CLOSED = frozenset({Role.ARCHIVE, Role.THEIRS, Role.OTHER})

_FILES = {
    **dict.fromkeys((name.lower() for name in PROFILE), Role.PROFILE),
    WORKING.lower(): Role.WORKING,
    "tools.md": Role.TOOLS,
    OBSERVATIONS: Role.OBSERVATIONS,
    REMINDERS: Role.REMINDERS,
    RELATIONSHIP: Role.RELATIONSHIP,
}
_FOLDERS = {"notes": Role.NOTE, "skills": Role.SKILL, "projects": Role.CARD, "journal": Role.STORY}
# Agents load a file with one of these names as instructions, in whatever folder they find it.
_INSTRUCTIONS = {"agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md"}
USUAL_SPELLING = {name.lower(): name for name in (*TITLES, *_FOLDERS)}


def role_of(path: str) -> Role:
    *folders, name = path.lower().split("/")
    if not name.endswith(".md") or any(part.startswith(".") for part in (*folders, name)):
        return Role.OTHER
    if not folders:
        return Role.PROFILE if name in _INSTRUCTIONS else _FILES.get(name, Role.OTHER)
    role = _FOLDERS.get(folders[0])
    if role is None:
        return {"archive": Role.ARCHIVE, "user": Role.THEIRS}.get(folders[0], Role.OTHER)
    if name in _INSTRUCTIONS:
        return Role.PROFILE
    if name == "index.md":
        return Role.INDEX
    return Role.DAY if role is Role.STORY and day_of(path) else role


def has_type(text: str, wanted: str) -> bool:
    return wanted in (value.lower() for value in values_of(text, "type"))


def is_rule(text: str) -> bool:
    return has_type(text, "rule") or has_type(text, "feedback")


def marks_itself_profile(text: str) -> bool:
    return has_type(text, "user") or any(map(is_set, values_of(text, "pinned")))


def load_overflow(path: str, text: str) -> tuple[int, int]:
    """The (lines, characters) past what an agent loads of this file at its start."""
    # Claude Code counts UTF-16 units, and stops MEMORY.md at 200 lines or 25,000; OpenClaw stops any file at 20,000.
    if role_of(path) not in (Role.WORKING, Role.PROFILE, Role.TOOLS):
        return 0, 0
    units = len(text.encode("utf-16-le", "replace")) // 2
    lines = text.rstrip().count("\n") + 1
    return max(lines - 200, 0) if role_of(path) is Role.WORKING else 0, max(units - 20_000, 0)


def day_of(path: str) -> date | None:
    try:
        return date.fromisoformat(name) if re.fullmatch(r"\d{4}-\d\d-\d\d", name := PurePosixPath(path).stem) else None
    except ValueError:
        return None


def day_file(day: date) -> str:
    return f"journal/{day}.md"


def is_filler(line: str) -> bool:
    """What a day's file says when nothing was worth noting."""
    return bool(re.fullmatch(r"An active day\.|Active in [\w, -]+\.", line))


def week_file(week: str) -> str:
    return f"journal/weeks/{week}.md"


def month_file(month: str) -> str:
    return f"journal/months/{month}.md"


def card_file(project: str) -> str:
    return f"projects/{project}.md"


def index_for(path: str) -> str:
    """The file that lists this one when MEMORY.md does not. No note is ever more than three links down."""
    *folders, name = path.split("/")
    if name == "index.md":
        return f"{folders[0]}/index.md" if len(folders) > 1 else WORKING
    return "/".join([*folders[: 2 if role_of(path) is Role.NOTE else 1], "index.md"])


def default_title(path: str) -> str:
    file = PurePosixPath(path)
    if role_of(path) in (Role.DAY, Role.STORY, Role.CARD):
        return file.stem
    name = re.sub("[-_]+", " ", file.parent.name if file.stem.lower() in ("index", "skill") else file.stem)
    return TITLES.get(path) or name[:1].upper() + name[1:] + " index" * (role_of(path) is Role.INDEX)
