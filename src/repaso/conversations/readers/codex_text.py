"""Picks the person's own words out of what Codex saves as theirs."""

import re

from repaso.conversations.message import Speaker
from repaso.conversations.readers.codex_records import Item

# Prompts that a command, a button or another agent sends in the person's name.
CANNED = (
    "Generate a file named AGENTS.md",
    "PLEASE IMPLEMENT THIS PLAN",
    "A previous agent produced the plan",
    "<heartbeat>",
    "<codex_delegation>",
    "<realtime_delegation>",
    "<send_user_message_question_reply>",
    "<environment_context>",
    "<user_instructions>",
    "# AGENTS.md instructions",
)
# What the model is sent also holds context. New kinds keep coming, nearly all as a tag with an underscore in its name.
CONTEXT = re.compile(
    r"</?(?:[a-z]+_[a-z_]*|skill|image|permissions)\b|Warning: apply_patch was requested|Another language model started"
)
REQUEST_HEADING = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
WORKING_FOLDER = re.compile(r"<environment_context>\s*(?:<cwd>|Current working directory: )([^<\n]+)")


def author_of(session: Item) -> Speaker | None:
    """Who wrote this session's prompts. None if a model did."""
    if isinstance(session.source, dict) or session.thread_source in ("subagent", "memory_consolidation"):
        return None
    interactive = session.source in (None, "cli", "vscode") and session.originator != "codex_exec"
    return "human" if interactive and session.thread_source != "automation" else "scripted"


def typed_words(parts: list[str]) -> str:
    # An editor puts open files, selections and review findings above the heading.
    text = REQUEST_HEADING.split("\n\n".join(parts))[-1].strip()
    return "" if text.startswith(CANNED) or text == "Implement the plan." else text


def without_context(parts: list[str]) -> list[str]:
    return [part for part in parts if not CONTEXT.match(start := part.lstrip()) and not start.startswith(CANNED)]


def working_folder(parts: list[str]) -> str | None:
    """The oldest files name it nowhere else."""
    return next((match[1].strip() for part in parts if (match := WORKING_FOLDER.match(part))), None)
