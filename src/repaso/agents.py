"""The agents that repaso knows, and where each keeps its files."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from repaso.places import read_text

IMPORT = re.compile(r"(?<![\w`])@((?:\\ |\S)+\.md)\b")


class Agent(NamedTuple):
    title: str
    command: str
    root: str
    variables: dict[str, str]  # Those that move its files, each with the root that it leads to, if any.
    instructions: tuple[str, ...]  # Patterns for the files that it loads in every project.
    project_file: str = "AGENTS.md"
    follows_imports: bool = False
    profile_by: Literal["import", "settings", "copy"] = "copy"

    def folder(self, environment: Mapping[str, str] = os.environ) -> Path:
        moved = (root.format(environment[name]) for name, root in self.variables.items() if environment.get(name))
        return Path(next(filter(None, moved), self.root)).expanduser()

    def is_installed(self) -> bool:
        import shutil

        return os.path.isdir(self.folder()) or bool(shutil.which(self.command))  # noqa: PTH112 (Path's raises if denied)

    def instruction_files(self) -> list[Path]:
        files = [path for pattern in self.instructions for path in sorted(self.folder().glob(pattern))]
        return files + (_listed_instructions(self.folder()) if self.profile_by == "settings" else [])

    def loaded_text(self, folder: Path) -> str:
        """What it reads by itself when it starts in that folder."""
        files = self.instruction_files()
        if any(file.name == "AGENTS.override.md" and read_text(file).strip() for file in files):
            files = files[:1]
        own = with_imports(files).values() if self.follows_imports else map(read_text, files)
        return "\n".join([*own, read_text(folder / self.project_file)])


def _listed_instructions(folder: Path) -> list[Path]:
    """The Markdown files that OpenCode's settings name by an absolute path."""
    settings = read_text(folder / "opencode.json") + read_text(folder / "opencode.jsonc")
    plain = re.sub(r'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', r"\1", settings)
    lists = "".join(re.findall(r'"instructions"\s*:\s*\[([^\]]*)', plain))
    return [Path(name) for name in re.findall(r'"(/[^"]*\.md)"', lists)]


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
        "Claude Code",
        "claude",
        "~/.claude",
        {"CLAUDE_CONFIG_DIR": "{}"},
        ("CLAUDE.md", "rules/**/*.md"),
        "CLAUDE.md",
        follows_imports=True,
        profile_by="import",
    ),
    "codex": Agent("Codex", "codex", "~/.codex", {"CODEX_HOME": "{}"}, ("AGENTS.override.md", "AGENTS.md")),
    "gemini-cli": Agent(
        "Gemini CLI", "gemini", "~/.gemini", {"GEMINI_CLI_HOME": "{}/.gemini"}, ("GEMINI.md",), "GEMINI.md", True
    ),
    "opencode": Agent(
        "OpenCode",
        "opencode",
        "~/.config/opencode",
        {"OPENCODE_CONFIG_DIR": "{}", "XDG_CONFIG_HOME": "{}/opencode"},
        ("AGENTS.md",),
        profile_by="settings",
    ),
    "openclaw": Agent(
        "OpenClaw",
        "openclaw",
        "~/.openclaw",
        {"OPENCLAW_STATE_DIR": "{}", "OPENCLAW_CONFIG_PATH": "", "OPENCLAW_WORKSPACE_DIR": ""},
        ("workspace/USER.md",),
    ),
}


def installed_agents() -> list[str]:
    return [name for name, agent in AGENTS.items() if agent.is_installed()]
