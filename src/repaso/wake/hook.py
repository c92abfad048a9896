"""Speaks to an agent's hook. Claude Code, Codex and Gemini CLI all take this one form."""

import json
import os
import select
from contextlib import suppress
from typing import Any

# Claude Code shows about 10,000 characters of a hook's text, and Codex about as many bytes.
HOOK_BYTES = 9_500
_WAIT_SECONDS = 0.2
_EVENT_BYTES = 4_000_000


def read_event() -> dict[str, Any]:
    """What the client sent on stdin. It may send nothing, or never close the stream, and is not waited for."""
    received = b""
    with suppress(OSError):
        while len(received) < _EVENT_BYTES and select.select([0], [], [], _WAIT_SECONDS)[0]:
            received += (chunk := os.read(0, _EVENT_BYTES))
            with suppress(ValueError, TypeError, RecursionError):
                return dict(json.loads(received))
            if not chunk:
                break
    return {}


def reply(event: dict[str, Any], text: str, usual_name: str) -> str:
    name = event.get("hook_event_name") or usual_name
    return json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}} if text else {})
