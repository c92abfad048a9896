"""The folders in which each agent saves its conversations, whether or not they exist."""

import json
import os
from pathlib import Path

from repaso.agents import AGENTS
from repaso.places import read_text

# All that move a folder which one of the functions here finds.
VARIABLES = (
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "OPENCLAW_HOME",
    "OPENCLAW_PROFILE",
    "OPENCLAW_STATE_DIR",
    "OPENCODE_DB",
    "PI_CODING_AGENT_DIR",
    "PI_CODING_AGENT_SESSION_DIR",
    "XDG_DATA_HOME",
)


class Under:
    """For an agent with one folder, which a variable may move. It needs no function here."""

    def __init__(self, usual: str, within: str, variable: str = "") -> None:
        self.usual, self.within, self.variable = usual, within, variable

    def __call__(self) -> list[Path]:
        return [_folder(self.variable, self.usual) / self.within]


def claude_code() -> list[Path]:
    return [AGENTS["claude-code"].folder() / "projects"]


def codex() -> list[Path]:
    return [AGENTS["codex"].folder() / name for name in ("sessions", "archived_sessions")]


def openclaw() -> list[Path]:
    if os.environ.get("OPENCLAW_STATE_DIR"):
        return [AGENTS["openclaw"].folder() / "agents"]
    profile = os.environ.get("OPENCLAW_PROFILE", "")
    names = [".openclaw", ".clawdbot", ".moltbot"] if profile in ("", "default") else [f".openclaw-{profile}"]
    return [_folder("OPENCLAW_HOME", "~") / name / "agents" for name in names]


def pi() -> list[Path]:
    root = _folder("PI_CODING_AGENT_DIR", "~/.pi/agent")
    try:
        chosen = json.loads(read_text(root / "settings.json"))["sessionDir"]
    except (ValueError, LookupError, TypeError, RecursionError):
        chosen = ""
    # A relative one lies in whichever project pi was started in.
    usual = chosen if isinstance(chosen, str) and chosen.startswith(("/", "~/")) and "\0" not in chosen else ""
    return list(dict.fromkeys([root / "sessions", _folder("PI_CODING_AGENT_SESSION_DIR", usual or root / "sessions")]))


def gemini_cli() -> list[Path]:
    return [AGENTS["gemini-cli"].folder() / "tmp"]


def antigravity() -> list[Path]:
    return [Path.home() / f".gemini/antigravity{kind}/brain" for kind in ("", "-cli", "-acp", "-ide")]


def opencode() -> list[Path]:
    """The second is a file."""
    root, database = _folder("XDG_DATA_HOME", "~/.local/share") / "opencode", os.environ.get("OPENCODE_DB")
    return [root, root / database] if database else [root]


cursor = Under("~/.cursor", "projects", "CURSOR_CONFIG_DIR")


def _folder(variable: str, usual: str | Path) -> Path:
    return Path(os.path.expanduser(os.environ.get(variable) or usual))  # noqa: PTH111 (Path's raises for an unknown user)
