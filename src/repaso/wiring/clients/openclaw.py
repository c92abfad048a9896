"""OpenClaw: a copy of the profile in its workspace's AGENTS.md, the server in openclaw.json, and a hook of its kind."""

from dataclasses import replace
from pathlib import Path

from repaso.language import t
from repaso.places import expanded
from repaso.wiring import jsonc
from repaso.wiring.clients.common import Wiring, hooks_off, script, server, setting
from repaso.wiring.pieces import OWN_FILE, File, OwnFile, Piece, Switch
from repaso.wiring.record import Connection
from repaso.wiring.servers import Server

_HOOK = f"""\
---
name: repaso
description: "Gives the main conversation the person's memory"
metadata: {{ "openclaw": {{ "events": ["agent:bootstrap"] }} }}
---

{OWN_FILE}, which overwrites it.
"""
_INTERNAL = ("hooks", "internal")


def wiring(connection: Connection) -> Wiring:
    folder, moved = connection.folder, connection.whereabouts
    config = File(expanded(moved.get("OPENCLAW_CONFIG_PATH") or folder / "openclaw.json"), strict=False)
    named = setting(config, "agents", "defaults", "workspace") or moved.get("OPENCLAW_WORKSPACE_DIR")
    workspace = folder / expanded(named if isinstance(named, str) else Path("workspace"))
    pieces: list[Piece] = [
        Server(config, ("mcp", "servers", "repaso"), server(connection)),
        OwnFile(File(folder / "hooks/repaso/HOOK.md"), t("the start hook"), _HOOK, ""),
        script(replace(connection, recall=False), folder / "hooks/repaso/handler.js", t("the start hook")),
    ]
    # Switched on with no hook named, it runs all that it finds, and naming ours would stop the others.
    entries = entries if isinstance(entries := setting(config, *_INTERNAL, "entries"), dict) else {}
    names_some = any(jsonc.get(entry, ["enabled"]) is not False for entry in entries.values())
    if names_some or setting(config, *_INTERNAL, "enabled") is not True:
        pieces.append(Switch(config, (*_INTERNAL, "entries", "repaso", "enabled"), t("the start hook")))
    notes = [
        t("Restart OpenClaw's gateway, so that it loads the hook."),
        t("OpenClaw loads AGENTS.md, and with it your profile, in group conversations too."),
    ]
    if connection.recall:
        notes.append(t("OpenClaw has no hook for recall on each prompt. It has the recall tool."))
    return Wiring(
        pieces, [workspace / "AGENTS.md"], hooks_off(connection, config, "hooks.internal.enabled", False), notes
    )
