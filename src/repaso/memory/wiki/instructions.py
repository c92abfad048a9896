"""Which file of a repository each agent really loads, through symlinks and imports."""

import os
import re
from pathlib import Path

from repaso.agents import IMPORT, with_imports
from repaso.memory.entries import without_comments
from repaso.memory.markdown import statements
from repaso.places import read_text

SHARED_NAME = "AGENTS.md"
# Claude Code reads AGENTS.md only where there is no CLAUDE.md. Every other agent here is taken to read it.
OWN_NAMES = {"claude-code": "CLAUDE.md", "gemini-cli": "GEMINI.md"}
NAMES = (SHARED_NAME, *OWN_NAMES.values())
_POINTER_WORDS, _POINTER_CHARACTERS = 16, 1_000
_FOR_PEOPLE = re.compile(r"(?i)readme|contributing")


def instruction_files(root: Path) -> dict[str, Path]:
    """For each of the usual names, the real file that an agent which looks for that name is to find its rules in.

    The file need not be there yet. A name that leads out of the repository, or to no Markdown file, is left out.
    """
    present = {name: [root / name] for name in NAMES if os.path.lexists(root / name)}
    # Claude Code reads this one as well. It is never written, being in a dotfolder.
    if os.path.lexists(hidden := root / ".claude/CLAUDE.md"):
        present.setdefault("CLAUDE.md", []).append(hidden)
    shared = _followed(root / next((name for name in NAMES if name in present), SHARED_NAME))
    found = {
        name: shared if name not in present or shared in with_imports(present[name]) else _followed(root / name)
        for name in NAMES
    }
    return {name: file for name, file in found.items() if _may_be_written(file, root)}


def _followed(file: Path) -> Path:
    follows_imports, seen = file.name != SHARED_NAME, list[Path]()
    while (file := Path(os.path.realpath(file))) not in seen:
        seen.append(file)
        name = _only_points_to(read_text(file))
        if (name in NAMES or (name and follows_imports)) and os.path.isfile(target := file.parent / name):  # noqa: PTH113
            file = target
    return file


def _only_points_to(text: str) -> str:
    """`@AGENTS.md`, "See AGENTS.md", or a symlink that Git checked out as text."""
    said = " ".join(statements(without_comments(text)))
    if len(said) > _POINTER_CHARACTERS:
        return ""
    if len(imports := IMPORT.findall(said)) == 1 and not IMPORT.sub("", said).strip():
        name = str(imports[0]).replace("\\ ", " ").removeprefix("./")
        return "" if _FOR_PEOPLE.search(name) else name
    named = set(re.findall(r"[\w/-]+\.md\b", said.replace("./", "")))
    return named.pop() if len(named) == 1 and named <= set(NAMES) and len(said.split()) <= _POINTER_WORDS else ""


def _may_be_written(file: Path, root: Path) -> bool:
    if not file.is_relative_to(root) or file.suffix.lower() != ".md" or os.path.islink(file):  # noqa: PTH114
        return False
    return not any(part.startswith(".") or part == "node_modules" for part in file.relative_to(root).parts)
