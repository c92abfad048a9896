"""OpenCode: the profile's files among its `instructions`, the server beside those, and a plugin for the hooks."""

from pathlib import Path

from repaso.language import t
from repaso.places import read_text
from repaso.wiring.block import whole_files
from repaso.wiring.clients.common import Wiring, script
from repaso.wiring.pieces import OUR_COMMAND, Entry, File
from repaso.wiring.record import Connection
from repaso.wiring.servers import Server


def wiring(connection: Connection) -> Wiring:
    folder = connection.folder
    present = [path for path in (folder / "opencode.jsonc", folder / "opencode.json") if path.exists()]
    wired = [path for path in present if OUR_COMMAND.search(read_text(path))]
    config = File([*wired, *present, folder / "opencode.json"][0], strict=False)
    # Not AGENTS.md: once that exists, OpenCode stops reading the person's ~/.claude/CLAUDE.md.
    teaching = folder / "repaso.md"
    files = [teaching, *whole_files(Path(connection.memory))]
    entry = {"type": "local", "command": connection.command("mcp"), "environment": connection.variables}
    return Wiring(
        [
            *(Entry(config, ("instructions",), t("your profile"), str(file)) for file in files),
            Server(config, ("mcp", "repaso"), entry),
            script(connection, folder / "plugins/repaso.js", t("a plugin in place of hooks")),
        ],
        [teaching],
    )
