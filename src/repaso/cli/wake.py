"""`repaso wake`. It runs at every start of an agent, so it is reached without Typer, and it never fails."""

import gc
import os
import sys
from contextlib import suppress

FLAGS = ("--hook", "--subagent", "--json")


def try_quickly(arguments: list[str]) -> bool:
    """False for anything unusual, such as --help or a mistake, which is left to the whole command line."""
    gc.disable()  # Collecting would take a tenth of the time, in a process that is about to end.
    from repaso.agents import AGENTS

    rest = [argument for argument in arguments if argument not in FLAGS]
    agent = next((name for name in AGENTS if name in rest or f"--agent={name}" in rest), "")
    # A mistake in a hook's command must not cost the agent its memory.
    if rest not in ([], ["--agent", agent]) and ("--hook" not in arguments or {"-h", "--help"} & set(rest)):
        gc.enable()
        return False
    print_wake(agent, *(flag in arguments for flag in FLAGS))
    gc.freeze()
    return True


def print_wake(agent: str, hook: bool, subagent: bool, as_json: bool) -> None:
    import json

    from repaso.injection import AS_MODEL
    from repaso.wake.hook import read_event, reply

    event = read_event() if hook else {}
    try:
        text = "" if AS_MODEL in os.environ else _text(event, agent, subagent)
    except Exception as error:
        # Whatever it is, the agent has to start.
        print(f"repaso wake failed: {error!r}. See what is wrong with: repaso doctor", file=sys.stderr)
        text = ""
    if hook:
        text = reply(event, text, "SubagentStart" if subagent else "SessionStart")
    elif as_json:
        text = json.dumps({"text": text})
    with suppress(OSError):
        sys.stdout.buffer.write(f"{text}\n".encode(errors="replace") if text else b"")
        sys.stdout.flush()


def _text(event: dict[str, object], agent: str, subagent: bool) -> str:
    from datetime import UTC, datetime
    from pathlib import Path

    from repaso.places import find_places
    from repaso.wake.start import Start, wake

    folder, conversation = (str(event.get(name) or "").replace("\0", "") for name in ("cwd", "session_id"))
    with suppress(OSError):
        folder = folder or str(Path.cwd())
    # Claude Code says so when a script, and not a person, has started it.
    attended = not os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    start = Start(Path(folder), agent, conversation[:200], subagent, attended, sys.stdout.isatty())
    return wake(find_places(), start, datetime.now(UTC))
