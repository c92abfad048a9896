"""What the person has already written for their agents: global instruction files, and notes about themselves."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from repaso.agents import AGENTS
from repaso.files import tidy_path
from repaso.memory.layout import has_type
from repaso.memory.store import NOTE_BYTES
from repaso.redaction import redact

IMPORT = re.compile(r"(?<![\w`])@(\S+\.md)\b")


def personal_files(memory: Path, excluded: Iterable[Path]) -> dict[str, str]:
    """Redacted text by path. What lies in the memory home is left out, being the profile already."""
    found: dict[Path, str] = {}
    paths = [path for agent in AGENTS.values() for path in agent.instruction_files()]
    for path in paths:
        if (real := Path(os.path.realpath(path))) not in found and not real.is_relative_to(memory):
            found[real] = read_text(real)
            paths += [real.parent / os.path.expanduser(name) for name in IMPORT.findall(found[real])]  # noqa: PTH111
    notes = {path: read_text(path) for path in _claude_notes(excluded)}
    found |= {path: text for path, text in notes.items() if has_type(text, "user") or has_type(text, "feedback")}
    return {tidy_path(path): redact(text) for path, text in found.items() if text.strip()}


def _claude_notes(excluded: Iterable[Path]) -> Iterator[Path]:
    # Claude Code names a project's folder after its path, in a way that cannot be reversed.
    left_alone = tuple(re.sub("[^A-Za-z0-9]", "-", f"{folder}/") for folder in excluded)
    for path in sorted(AGENTS["claude-code"].folder().glob("projects/*/memory/*.md")):
        if not f"{path.parents[1].name}-".startswith(left_alone):
            yield path


def read_text(path: Path) -> str:
    """Empty for whatever is no text file of a sane size: these are only ever read."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= NOTE_BYTES:
            content = path.read_bytes()
            text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
            return re.sub(r"\r\n?", "\n", text)
    return ""
