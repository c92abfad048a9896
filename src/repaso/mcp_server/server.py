"""The tools, and what each call needs around it."""

import inspect
import sqlite3
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from repaso.clock import Clock
from repaso.errors import RepasoError
from repaso.injection import marked
from repaso.language import speak
from repaso.logs import configure_logging
from repaso.mcp_server import changes, lookup, thinking
from repaso.proposals.workspace import open_workspace
from repaso.redaction import redact
from repaso.settings import load_settings
from repaso.words import clip, readable

INSTRUCTIONS = """\
The person's memory, shared by all their agents.
- `recall` before you answer or act on anything that earlier work may bear on: a decision, a person, a machine, a trap.
- `search` for an exact word, date or conversation, and `read` for the whole of what it finds.
- `propose` when the person says something that should last, or corrects a note. Give their exact words.
- `pending` shows the changes that wait for the person. Only they decide on those.
- `fetch_request` and `answer_request` only when the person asks you to do repaso's thinking.
Memory tells what was said and done. What the person says now comes first."""

_LOOKS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# Nothing is lost by these: every change can be undone.
_WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
TOOLS: dict[Callable[..., str], ToolAnnotations] = {
    lookup.recall: _LOOKS,
    lookup.search: _LOOKS,
    lookup.read: _LOOKS,
    changes.propose: _WRITES,
    changes.pending: _LOOKS,
    thinking.fetch_request: _WRITES,
    thinking.answer_request: _WRITES,
}


def serve() -> None:
    server = MCPServer("repaso", instructions=INSTRUCTIONS, version=version("repaso"), log_level="ERROR")
    for tool, annotations in TOOLS.items():
        server.add_tool(
            _served(tool), description=inspect.getdoc(tool), annotations=annotations, structured_output=False
        )
    server.run()


def _served(tool: Callable[..., str]) -> Callable[..., str]:
    """Supplies the tool's first argument. Settings are read at each call, so mending them needs no restart."""

    @wraps(tool)
    def call(**arguments: Any) -> str:
        try:
            settings = load_settings()
            configure_logging(settings.paths.state, to_stderr=False)
            with open_workspace(settings, Clock(settings.zone)) as ws:
                speak("en")
                text = readable(tool(ws, **arguments))
        except (ToolError, RepasoError) as error:
            raise ToolError(_fit_to_show(str(error))) from None
        except (OSError, sqlite3.Error) as error:
            cause = _fit_to_show(str(error))
            raise ToolError(f"repaso cannot use its files: {cause}. The person can run `repaso doctor`.") from None
        return text if tool is lookup.recall else marked(text)  # Recall counts its own marks.

    signature = inspect.signature(tool)
    call.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])  # type: ignore[attr-defined]
    return call


def _fit_to_show(problem: str) -> str:
    return clip(redact(readable(problem)), 5_000)
