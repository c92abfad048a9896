"""Codex: a copy of the profile in AGENTS.md, hooks in hooks.json, and the server in config.toml."""

import re
from functools import partial

from repaso.language import t
from repaso.places import read_text
from repaso.wiring import jsonc, toml_tables
from repaso.wiring.clients.common import Wiring, hooks, hooks_off, server, setting
from repaso.wiring.edits import Draft, real
from repaso.wiring.pieces import OUR_COMMAND, File, hooks_by_position
from repaso.wiring.record import Connection
from repaso.wiring.servers import FREE_TOOLS, TomlServer

# Codex files its trust in a hook under the hook's file, event and position.
_TRUST = ("hooks", "state")
_EVENTS = {"SessionStart": "session_start", "SubagentStart": "subagent_start", "UserPromptSubmit": "user_prompt_submit"}


def wiring(connection: Connection) -> Wiring:
    folder = connection.folder
    hooks_file, config = File(folder / "hooks.json"), File(folder / "config.toml")
    ours = hooks(connection, hooks_file, prompt="UserPromptSubmit", subagent="SubagentStart")
    entry = server(connection) | {"tools": {tool: {"approval_mode": "approve"} for tool in FREE_TOOLS}}
    usual, override = folder / "AGENTS.md", folder / "AGENTS.override.md"
    obstacles = hooks_off(connection, config, "features.hooks", False)
    if not _trusted_commands(hooks_file, config) >= {hook.command for hook in ours}:
        obstacles.append(
            t(
                "Codex skips repaso's hooks until you trust them. Start codex and trust them when it asks, "
                "or with /hooks."
            )
        )
    return Wiring(
        [*ours, TomlServer(config, ("mcp_servers", "repaso"), entry)],
        [override, usual] if read_text(override).strip() else [usual],
        obstacles,
        follow_up=partial(_move_trust, hooks_file, config),
    )


def _hooks(events: object) -> dict[str, dict[str, object]]:
    """By the end of their key in the table of trust."""
    return {
        f":{label}:{group}:{number}": hook
        for event, label in _EVENTS.items()
        for (group, number), hook in hooks_by_position(jsonc.get(events, [event])).items()
    }


def _trust_keys(hooks_file: File, table: object) -> dict[str, str]:
    keys = (re.fullmatch(r"(/.*)(:\w+:\d+:\d+)", key) for key in (table if isinstance(table, dict) else ()))
    return {key[0]: key[2] for key in keys if key and real(key[1]) == real(hooks_file.path)}


def _trusted_commands(hooks_file: File, config: File) -> set[str]:
    table, present = setting(config, *_TRUST), _hooks(setting(hooks_file, "hooks"))
    trusted = (at for key, at in _trust_keys(hooks_file, table).items() if jsonc.get(table, [key, "trusted_hash"]))
    return {str(present[at].get("command")) for at in trusted if at in present}


def _move_trust(hooks_file: File, config: File, draft: Draft) -> None:
    """The trust in a hook of ours goes with it, and the person's hooks that move up take theirs along."""
    change = draft.file(hooks_file.path)
    if change.before == change.after:
        return
    before, after = (_hooks(jsonc.loads(text or "").get("hooks")) for text in (change.before, change.after))
    moves: dict[str, str] = {}
    for old, hook in before.items():
        same = (new for new in after if after[new] == hook and new.split(":")[1] == old.split(":")[1])
        moves[old] = next((new for new in same if new not in moves.values()), "")

    def moved(text: str) -> str:
        keys = _trust_keys(hooks_file, jsonc.get(toml_tables.loads(text), _TRUST))
        changed = {key: at for old in moves for key, at in keys.items() if at == old != moves[old]}
        for key, at in changed.items():
            if moves[at]:
                text = toml_tables.remove(text, (*_TRUST, new := key.removesuffix(at) + moves[at])).replace(key, new)
            elif OUR_COMMAND.search(str(before[at])):
                text = toml_tables.remove(text, (*_TRUST, key))
        is_emptied = changed and jsonc.get(toml_tables.loads(text), _TRUST) == {}
        return toml_tables.remove(text, _TRUST) if is_emptied else text

    draft.edit(config.path, moved, t("Codex's trust in the hooks that go or change"))
