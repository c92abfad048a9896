"""What a path can be for, and the standard names of the memory's files. A layout may have its own names for them."""

import re
from datetime import date
from enum import StrEnum
from functools import lru_cache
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
NOTES, SKILLS, CARDS, JOURNAL, MONTHS = "notes/", "skills/", "projects/", "journal/", "journal/months/"
# Agents load a file with one of these names as instructions, in whatever folder they find it.
INSTRUCTIONS = {"agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md"}

# Sections that code looks after.
NOW, POINTERS, WHO_I_AM, STORY, RELATED = "Now", "Notes", "Who I am", "Story", "Related"
MAP = "Map"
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
    GUIDE = "project instructions"
    DECISION = "decision record"
    DIGEST = "digest"  # Another program's file of many facts, such as its MEMORY.md. It may be an index too.
    REWRITTEN = "rewritten"  # Its owner writes it anew, so it is corrected by a memo.
    MEMO = "memo"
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
# An adopted project's own files.
WIKI = frozenset({Role.GUIDE, Role.DECISION})
KNOWLEDGE = TOPICS | WIKI | {Role.PROFILE, Role.TOOLS, Role.DIGEST, Role.REWRITTEN}
# What an agent takes as true now.
BELIEVED = KNOWLEDGE | {Role.WORKING}
CLOSED = frozenset({Role.ARCHIVE, Role.THEIRS, Role.MEMO, Role.OTHER})
# Where an account or a single sighting may stand, since these only say what happened.
CHRONICLES = frozenset({Role.DAY, Role.STORY, Role.OBSERVATIONS, Role.RELATIONSHIP})
# These say again, in other words, what stands elsewhere.
RETELLINGS = (Role.STORY, Role.RELATIONSHIP)
# A line in these that opens with a link is a pointer, and goes when its note does.
LISTINGS = frozenset({Role.WORKING, Role.INDEX, Role.DIGEST})


def has_type(text: str, wanted: str) -> bool:
    return wanted in (value.lower() for value in values_of(text, "type"))


def is_rule(text: str) -> bool:
    return has_type(text, "rule") or has_type(text, "feedback")


def is_pinned(text: str) -> bool:
    return any(map(is_set, values_of(text, "pinned")))


@lru_cache(maxsize=20_000)
def marks_itself_profile(text: str) -> bool:
    return has_type(text, "user") or is_pinned(text)


def day_of(path: str) -> date | None:
    try:
        return date.fromisoformat(name) if re.fullmatch(r"\d{4}-\d\d-\d\d", name := PurePosixPath(path).stem) else None
    except ValueError:
        return None


def day_file(day: date) -> str:
    return f"{JOURNAL}{day}.md"


def is_filler(line: str) -> bool:
    """What a day's file says when nothing was worth noting."""
    return bool(re.fullmatch(r"An active day\.|Active in [\w, -]+\.", line))


def week_file(week: str) -> str:
    return f"{JOURNAL}weeks/{week}.md"


def month_file(month: str) -> str:
    return f"{MONTHS}{month}.md"


def card_file(project: str) -> str:
    return f"{CARDS}{project}.md"
