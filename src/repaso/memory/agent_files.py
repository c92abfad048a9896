"""What the person has already written for their agents: global instruction files, and notes about themselves."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from repaso.agents import AGENTS, with_imports
from repaso.files import tidy_path
from repaso.injection import without_injected
from repaso.memory.entries import without_comments
from repaso.memory.layout import has_type
from repaso.memory.layouts.claude_code import folder_name
from repaso.places import read_text
from repaso.redaction import redact


def personal_files(memory: Path, excluded: Iterable[Path], excluded_agents: Collection[str] = ()) -> dict[str, str]:
    """Redacted text by path. What lies in the memory home is left out, being the profile already."""
    agents = [agent for name, agent in AGENTS.items() if name not in excluded_agents]
    own = with_imports([path for agent in agents for path in agent.instruction_files()], but_not_in=memory)
    found = {path: without_injected(text) for path, text in own.items()}
    notes = {path: read_text(path) for path in _claude_notes(excluded) if AGENTS["claude-code"] in agents}
    found |= {path: text for path, text in notes.items() if has_type(text, "user") or has_type(text, "feedback")}
    return {tidy_path(path): redact(without_comments(text)) for path, text in found.items() if text.strip()}


def _claude_notes(excluded: Iterable[Path]) -> Iterator[Path]:
    left_alone = tuple(folder_name(f"{folder}/") for folder in excluded)
    for path in sorted(AGENTS["claude-code"].folder().glob("projects/*/memory/*.md")):
        if not f"{path.parents[1].name}-".startswith(left_alone):
            yield path
