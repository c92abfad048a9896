"""What the agents' declarations share."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from repaso.agents import AGENTS
from repaso.files import tidy_path
from repaso.language import t
from repaso.places import read_text
from repaso.wiring import jsonc, toml_tables
from repaso.wiring.edits import Draft
from repaso.wiring.pieces import OWN_FILE, File, Hook, OwnFile, Piece
from repaso.wiring.record import Connection

RECALL = ("recall", "--hook", "--budget", "1000")
HOOK_SECONDS = 10


@dataclass
class Wiring:
    pieces: list[Piece]
    block_files: list[Path]  # The first that is no part of the memory gets the block.
    obstacles: list[str] = field(default_factory=list)  # What only the person can clear: cause, then fix.
    notes: list[str] = field(default_factory=list)
    follow_up: Callable[[Draft], None] | None = None  # Edits that depend on all the others.


def setting(file: File, *keys: str) -> Any:
    """None also for a file that does not parse, which is refused when it comes to be edited."""
    with suppress(ValueError, RecursionError):
        return jsonc.get((toml_tables if file.path.suffix == ".toml" else jsonc).loads(read_text(file.path)), keys)


def wake(connection: Connection) -> tuple[str, ...]:
    return "wake", "--hook", "--agent", connection.agent


def hooks(
    connection: Connection, file: File, prompt: str, subagent: str = "", timeout: int = HOOK_SECONDS
) -> list[Hook]:
    """`prompt` and `subagent` are the agent's names for those events."""
    events = {
        "SessionStart": (t("the start hook"), wake(connection)),
        subagent: (t("the subagent hook"), (*wake(connection), "--subagent")),
        prompt * connection.recall: (t("recall on each prompt"), RECALL),
    }
    return [
        Hook(file, ("hooks", event), what, connection.shell_command(*arguments), timeout)
        for event, (what, arguments) in events.items()
        if event
    ]


def server(connection: Connection) -> dict[str, Any]:
    program, *arguments = connection.command("mcp")
    return {"command": program, "args": arguments, "env": connection.variables}


def script(connection: Connection, path: Path, what: str) -> OwnFile:
    """For an agent whose hooks are JavaScript. It speaks to repaso as the other agents' hooks do."""
    wiring = {
        "variables": connection.variables,
        "wake": connection.command(*wake(connection)),
        "recall": connection.command(*RECALL) if connection.recall else None,
        "timeout": HOOK_SECONDS * 1000,
    }
    sources = [
        Path(__file__).with_name(f"{name}.js").read_text(encoding="utf-8") for name in ("common", connection.agent)
    ]
    text = "\n".join([f"// {OWN_FILE}, which overwrites it.\nconst repaso = {json.dumps(wiring)};\n", *sources])
    calls = [wake(connection), *[RECALL] * connection.recall]
    return OwnFile(File(path), what, text, "\n".join(" ".join(connection.command(*call)) for call in calls))


def hooks_off(connection: Connection, file: File, keys: str, off: bool) -> list[str]:
    if setting(file, *keys.split(".")) is not off:
        return []
    title, path = AGENTS[connection.agent].title, tidy_path(file.path)
    return [t("{agent} is set to run no hooks. Remove {setting} from {file}.", agent=title, setting=keys, file=path)]
