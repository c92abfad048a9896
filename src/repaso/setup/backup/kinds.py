"""What goes into a backup, by kind of folder. A restore holds each entry to the same lists."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase, translate
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from repaso.agents import AGENTS
from repaso.conversations.readers import roots
from repaso.files import TEMPORARY
from repaso.places import default_memory, default_state, settings_file, xdg
from repaso.state import damage, forgotten


class Kind(NamedTuple):
    """In a pattern, `*` stands within one name, and `**` for any folders."""

    area: str  # As `restore --only` names it.
    title: str
    usual_folder: Callable[[], Path] | None
    files: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()  # Their credentials are blanked, and their paths follow a move.
    with_paths: tuple[str, ...] = ()  # Only the latter.
    databases: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()  # Those that keep their rows.

    @property
    def patterns(self) -> tuple[str, ...]:
        return self.files + self.settings + self.with_paths + self.databases

    def takes(self, path: PurePosixPath, folder: bool = False) -> bool:
        for position, name in enumerate(path.parts):
            if name.lower() == ".git":
                head, inside = PurePosixPath(*path.parts[:position], name, "HEAD"), path.parts[position + 1 :]
                is_wanted = matches(PurePosixPath(*inside), _OF_GIT, folder) and path.suffix != ".lock"
                return is_wanted and matches(head, self.patterns)
            if _is_named(name, _REBUILT) or holds_credentials(PurePosixPath(name)):
                return False
        return matches(path, self.patterns, folder)

    def cleans(self, path: PurePosixPath) -> bool:
        return matches(path, self.settings) or is_git_config(path)


def _agent(name: str, files: str, settings: str, with_paths: str = "", databases: str = "", tables: str = "") -> Kind:
    lists = (tuple(words.split()) for words in (f"{files} skills/**", settings, with_paths, databases, tables))
    return Kind("agents", AGENTS[name].title, AGENTS[name].folder, *lists)


KINDS = {
    "settings": Kind("settings", "Settings", lambda: settings_file().parent, settings=("config.toml",)),
    "prompts": Kind("settings", "Settings", lambda: settings_file().with_name("prompts"), ("**/*.md",)),
    "database": Kind("database", "Database", default_state, databases=(damage.NAME,)),
    "state": Kind(
        "state",
        "State",
        default_state,
        (forgotten.FILE, "handoff/*", "wake/**"),
        settings=("wiring.json",),
        with_paths=("stores.json", "wake/prepared.json"),
    ),
    "memory": Kind("memory", "Memory", default_memory, ("**",)),
    "store": Kind("stores", "Store", None, ("**/*.md", ".obsidian/app.json", ".obsidian/templates.json")),
    "project": Kind("stores", "Project", None, ("**/*.md",)),
    "claude-code": _agent(
        "claude-code",
        "*.md history.jsonl keybindings.json projects/** agent-memory/** rules/** agents/** commands/** hooks/** "
        "output-styles/** plans/*.md",
        settings="settings.json settings.local.json .claude.json",
    ),
    "claude-code-home": Kind("agents", "Claude Code", Path.home, settings=(".claude.json",)),
    "codex": _agent(
        "codex",
        "*.md history.jsonl session_index.jsonl sessions/** archived_sessions/** memories/**/*.md "
        "memories_v2/**/*.md prompts/** rules/**",
        settings="config.toml *.config.toml hooks.json",
    ),
    "gemini-cli": _agent(
        "gemini-cli",
        "*.md tmp/*/chats/** commands/** policies/** agents/**",
        settings="settings.json",
        with_paths="projects.json trustedFolders.json tmp/*/.project_root",
    ),
    "opencode": _agent(
        "opencode",
        "*.md agent/** agents/** command/** commands/** skill/** plugins/repaso.js",
        settings="opencode.json opencode.jsonc tui.json",
    ),
    "opencode-data": Kind(
        "agents",
        "OpenCode",
        lambda: xdg("XDG_DATA_HOME", ".local/share").with_name("opencode"),
        ("storage/project/**", "storage/session/**", "storage/message/**", "storage/part/**"),
        databases=("opencode.db", "opencode-*.db"),
        tables=(
            *("project", "project_directory", "session", "session_v2", "session_message", "message", "part", "todo"),
            *("migration", "data_migration", "__drizzle_migrations"),
        ),
    ),
    "openclaw": _agent(
        "openclaw",
        "workspace*/**/*.md agents/*/sessions/**/*.jsonl* agents/*/sessions/sessions.json hooks/repaso/*",
        settings="openclaw.json",
        databases="agents/*/agent/openclaw-agent.sqlite",
        tables="schema_meta sessions session_entries session_nodes session_windows session_transcript_archives "
        "session_transcript_cold_archives session_transcript_active_events transcript_events "
        "transcript_event_identities transcript_rewrite_watermarks",
    ),
    "pi": Kind(
        "agents",
        "pi",
        lambda: roots.pi()[0].parent,
        ("*.md", "sessions/**", "skills/**", "prompts/**"),
        settings=("settings.json", "models.json"),
    ),
    "pi-sessions": Kind("agents", "pi", None, ("**/*.jsonl",)),
    "cursor": Kind(
        "agents",
        "Cursor",
        lambda: roots.cursor()[0].parent,
        ("projects/*/agent-transcripts/**", "rules/**", "commands/**", "skills/**"),
        settings=("mcp.json", "hooks.json"),
    ),
    "antigravity": Kind(
        "agents",
        "Antigravity",
        lambda: roots.antigravity()[0].parents[1],
        ("antigravity*/brain/*/*.md", "antigravity*/brain/*/.system_generated/logs/transcript*.jsonl"),
        with_paths=("antigravity*/history.jsonl",),
    ),
}

# A second fence, for the folders that go in whole.
_CREDENTIALS = (
    *(".env", ".env.*", "*.env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".git-credentials", ".ssh", ".aws", ".gnupg"),
    *("*.pem", "*.key", "*.p12", "id_rsa", "id_ecdsa", "id_ed25519", "anthropic-key", ".secrets"),
    *("auth.json", "auth-profiles.json", "token.json", "*credentials*.json", "*_creds.json", "*secret*.json"),
)
_REBUILT = ("node_modules", ".venv", "__pycache__", TEMPORARY, ".repaso-*.partial")
# Not hooks, nor anything else that leads Git to a program or to another repository.
_OF_GIT = (
    *("HEAD", "config", "index", "sharedindex.*", "packed-refs", "shallow", "info/exclude"),
    *("objects/??/*", "objects/pack/*", "refs/**", "reftable/*", "logs/**", "lfs/objects/**"),
)


def matches(path: PurePosixPath, patterns: Sequence[str], folder: bool = False) -> bool:
    """For a folder: whether anything in it could."""
    return any(_matches(path.parts, pattern.split("/"), folder) for pattern in patterns)


def holds_credentials(path: PurePosixPath) -> bool:
    return path.suffix != ".md" and _is_named(path.name, _CREDENTIALS)


def is_in_git(path: PurePosixPath) -> bool:
    return ".git" in map(str.lower, path.parts)


def is_git_config(path: PurePosixPath) -> bool:
    return path.name == "config" and path.parent.name.lower() == ".git"


def _matches(names: Sequence[str], pattern: Sequence[str], folder: bool) -> bool:
    if not (names and pattern):
        return bool(pattern) == folder and not names
    if pattern[0] == "**":
        return folder or fnmatchcase(names[-1], pattern[-1])
    return fnmatchcase(names[0], pattern[0]) and _matches(names[1:], pattern[1:], folder)


def _is_named(name: str, patterns: tuple[str, ...]) -> bool:
    return bool(_any_of(patterns).match(name.lower()))


@cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)))
