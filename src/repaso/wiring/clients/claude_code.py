"""Claude Code: imports in CLAUDE.md, hooks and permissions in settings.json, and the server in .claude.json."""

import re
from pathlib import Path

from repaso.agents import AGENTS, with_imports
from repaso.language import t
from repaso.wiring.clients.common import Wiring, hooks, hooks_off, server
from repaso.wiring.edits import real
from repaso.wiring.pieces import Entry, File
from repaso.wiring.record import Connection
from repaso.wiring.retention import DAYS, Retention
from repaso.wiring.servers import FREE_TOOLS, Server


def wiring(connection: Connection) -> Wiring:
    folder = connection.folder
    settings = File(folder / "settings.json")
    state = File((folder if connection.whereabouts else Path.home()) / ".claude.json")
    # A rule is a pattern as in .gitignore, and two slashes start an absolute one. A link needs both of its ends.
    memory = dict.fromkeys(
        re.sub(r"[\\*?\[\]()]", r"\\\g<0>", str(p)) for p in (connection.memory, real(connection.memory))
    )
    rules = [*(f"Read(/{path}/**)" for path in memory), *(f"mcp__repaso__{tool}" for tool in FREE_TOOLS)]
    # Where CLAUDE.md imports another agent's file, they share a block there, or the profile would come twice.
    imported = with_imports([folder / "CLAUDE.md"]).keys() - {real(folder / "CLAUDE.md")}
    shared = [
        file
        for file in (AGENTS["codex"].folder() / "AGENTS.md", AGENTS["gemini-cli"].folder() / "GEMINI.md")
        if real(file) in imported
    ]
    return Wiring(
        [
            *hooks(connection, settings, prompt="UserPromptSubmit", subagent="SubagentStart"),
            *(
                Entry(settings, ("permissions", "allow"), t("reading and proposing without a prompt"), rule)
                for rule in rules
            ),
            Retention(settings, ("cleanupPeriodDays",), DAYS, "projects/*/*.jsonl"),
            Server(state, ("mcpServers", "repaso"), {"type": "stdio", **server(connection)}),
        ],
        [*shared, folder / "CLAUDE.md", folder / "rules/repaso.md"],
        hooks_off(connection, settings, "disableAllHooks", True),
    )
