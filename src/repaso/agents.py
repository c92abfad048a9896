"""The agents that repaso knows, and where each keeps its files."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from repaso.places import read_text

IMPORT = re.compile(r"(?<![\w`])@((?:\\ |\S)+\.md)\b")


class Agent(NamedTuple):
    title: str
    command: str
    root: str
    variable: str  # Moves the root.
    instructions: tuple[str, ...]  # Patterns for the files that it loads in every project.
    project_file: str = "AGENTS.md"
    follows_imports: bool = False

    def folder(self) -> Path:
        return Path(os.environ.get(self.variable) or self.root).expanduser()

    def is_installed(self) -> bool:
        import shutil

        return os.path.isdir(self.folder()) or bool(shutil.which(self.command))  # noqa: PTH112 (Path's raises if denied)

    def instruction_files(self) -> list[Path]:
        return [path for pattern in self.instructions for path in sorted(self.folder().glob(pattern))]

    def loaded_text(self, folder: Path) -> str:
        """What it reads by itself when it starts in that folder."""
        files = self.instruction_files()
        if any(file.name == "AGENTS.override.md" and read_text(file).strip() for file in files):
            files = files[:1]
        own = with_imports(files).values() if self.follows_imports else map(read_text, files)
        return "\n".join([*own, read_text(folder / self.project_file)])


def with_imports(files: list[Path], but_not_in: Path | None = None) -> dict[Path, str]:
    """The text of these files and of all that they `@import`, by real path."""
    found: dict[Path, str] = {}
    for file in (waiting := list(files)):
        real = Path(os.path.realpath(file))
        if real not in found and not (but_not_in and real.is_relative_to(but_not_in)):
            found[real] = read_text(real)
            names = IMPORT.findall(re.sub(r"(?s)```.*?```|`[^`\n]*`|<!--.*?-->", "", found[real]))
            waiting += [real.parent / os.path.expanduser(name.replace("\\ ", " ")) for name in names]  # noqa: PTH111
    return found


AGENTS = {
    "claude-code": Agent(
        "Claude Code", "claude", "~/.claude", "CLAUDE_CONFIG_DIR", ("CLAUDE.md", "rules/**/*.md"), "CLAUDE.md", True
    ),
    "codex": Agent("Codex", "codex", "~/.codex", "CODEX_HOME", ("AGENTS.override.md", "AGENTS.md")),
    "gemini-cli": Agent("Gemini CLI", "gemini", "~/.gemini", "", ("GEMINI.md",), "GEMINI.md", True),
    "opencode": Agent("OpenCode", "opencode", "~/.config/opencode", "OPENCODE_CONFIG_DIR", ("AGENTS.md",)),
    "openclaw": Agent("OpenClaw", "openclaw", "~/.openclaw", "OPENCLAW_STATE_DIR", ("workspace/USER.md",)),
}
