"""Gemini CLI: a copy of the profile in GEMINI.md, as imports cannot leave its folder; the rest in settings.json."""

import json

from repaso.language import t
from repaso.wiring.clients.common import HOOK_SECONDS, Wiring, hooks, hooks_off, server, setting
from repaso.wiring.pieces import OWN_FILE, File, OwnFile, Piece
from repaso.wiring.record import Connection
from repaso.wiring.retention import DAYS, Retention
from repaso.wiring.servers import FREE_TOOLS, Server

# The lowest priority, so that any rule of the person's wins.
_RULE = f'[[rule]]\nmcpName = "repaso"\ntoolName = {json.dumps(FREE_TOOLS)}\ndecision = "allow"\npriority = 0\n'
_RETENTION = ("general", "sessionRetention")


def wiring(connection: Connection) -> Wiring:
    folder = connection.folder
    settings, policy = File(folder / "settings.json", strict=False), File(folder / "policies/repaso.toml")
    # Notes are read through the server: naming their folder in includeDirectories would open it to edits too.
    pieces: list[Piece] = [
        *hooks(connection, settings, prompt="BeforeAgent", timeout=HOOK_SECONDS * 1000),
        Server(settings, ("mcpServers", "repaso"), server(connection)),
        OwnFile(
            policy, t("reading and proposing without a prompt"), f"# {OWN_FILE}, which overwrites it.\n{_RULE}", _RULE
        ),
    ]
    if setting(settings, *_RETENTION, "enabled") is not False:
        pieces.append(Retention(settings, (*_RETENTION, "maxAge"), f"{DAYS}d", "tmp/*/chats/*"))
    return Wiring(pieces, [folder / "GEMINI.md"], hooks_off(connection, settings, "hooksConfig.enabled", False))
