"""The agents that repaso knows, and where each keeps its files."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple


class Agent(NamedTuple):
    title: str
    command: str
    root: str
    variable: str  # Moves the root.
    instructions: tuple[str, ...]  # Patterns for the files that it loads in every project.

    def folder(self) -> Path:
        return Path(os.environ.get(self.variable) or self.root).expanduser()

    def is_installed(self) -> bool:
        return os.path.isdir(self.folder()) or bool(shutil.which(self.command))  # noqa: PTH112 (Path's raises if denied)

    def instruction_files(self) -> list[Path]:
        return [path for pattern in self.instructions for path in sorted(self.folder().glob(pattern))]


AGENTS = {
    "claude-code": Agent("Claude Code", "claude", "~/.claude", "CLAUDE_CONFIG_DIR", ("CLAUDE.md", "rules/**/*.md")),
    "codex": Agent("Codex", "codex", "~/.codex", "CODEX_HOME", ("AGENTS.override.md", "AGENTS.md")),
    "gemini-cli": Agent("Gemini CLI", "gemini", "~/.gemini", "", ("GEMINI.md",)),
    "opencode": Agent("OpenCode", "opencode", "~/.config/opencode", "OPENCODE_CONFIG_DIR", ("AGENTS.md",)),
    "openclaw": Agent("OpenClaw", "openclaw", "~/.openclaw", "OPENCLAW_STATE_DIR", ("workspace/USER.md",)),
}
