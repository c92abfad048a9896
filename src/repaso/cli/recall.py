"""`recall` and `mcp`."""

import os
import sys
from contextlib import suppress
from typing import Annotated, Any

import typer

from repaso.cli.common import AsJson, workspace
from repaso.cli.terminal import note, print_json
from repaso.errors import UsageError
from repaso.words import visible

# A prompt waits for its hook. Past this, it goes on without memory.
HOOK_SECONDS = 4


def recall(
    words: Annotated[list[str] | None, typer.Argument(metavar="QUERY", help="The question, in any words.")] = None,
    budget: Annotated[int, typer.Option(metavar="TOKENS", help="The most that it may take.")] = 8_000,
    goal: Annotated[str, typer.Option(metavar="TEXT", help="What it is for, such as debugging or planning.")] = "",
    project: Annotated[str, typer.Option(metavar="NAME", help="Favour this project over the working folder's.")] = "",
    hook: Annotated[bool, typer.Option("--hook", help="Take the prompt from a hook's event on stdin.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print context for a question, within a budget."""
    if hook:
        _answer_hook(budget, goal, project)
        return
    if not (query := " ".join(words or ())).strip():
        raise UsageError('The question is missing. Write it like: repaso recall "when do deploys go out?"')
    if budget < 1:
        raise UsageError(f"--budget {budget} leaves no room. Give a number of tokens from 1 up.")
    from repaso.proposals.reads import Reader
    from repaso.recall.context import recall
    from repaso.recall.projects import project_named, project_of
    from repaso.recall.question import Question

    with workspace() as ws:
        question = Question(query, goal, project_named(ws, project) if project else project_of(ws))
        context = recall(ws, question, budget, Reader.COMMAND)
    if as_json:
        print_json(context)
    elif context.text:
        print(context.text)
    else:
        note(context.why_empty)


def _answer_hook(budget: int, goal: str, project: str) -> None:
    from threading import Thread

    from repaso.wake.hook import read_event, reply

    event, found = read_event(), [""]

    def look() -> None:
        try:
            found.append(_for_prompt(event, budget, goal, project))
        except Exception as error:
            # Whatever it is, the prompt has to go on.
            print(f"repaso recall failed: {visible(str(error))} See what is wrong with: repaso doctor", file=sys.stderr)

    (thread := Thread(target=look, daemon=True)).start()
    thread.join(HOOK_SECONDS)
    with suppress(OSError):
        print(reply(event, found[-1], "UserPromptSubmit"), flush=True)
    if thread.is_alive():
        # It may be waiting inside SQLite, where the interpreter's own exit cannot stop it cleanly.
        os._exit(0)


def _for_prompt(event: dict[str, Any], budget: int, goal: str, project: str) -> str:
    from repaso.injection import AS_MODEL, without_injected
    from repaso.proposals.reads import Reader
    from repaso.recall.budget import MOST_BYTES_PER_TOKEN
    from repaso.recall.context import recall
    from repaso.recall.projects import project_of
    from repaso.recall.question import Question
    from repaso.wake.hook import HOOK_BYTES

    if AS_MODEL in os.environ or not (prompt := without_injected(str(event.get("prompt") or "")).strip()):
        return ""
    with workspace() as ws:
        project = project or project_of(ws, str(event.get("cwd") or ""))
        question = Question(prompt, goal, project, unasked=True, session=str(event.get("session_id") or ""))
        return recall(ws, question, min(budget, HOOK_BYTES // MOST_BYTES_PER_TOKEN), Reader.AGENT).text


def mcp() -> None:
    """Serve the memory to an MCP client, on stdin and stdout."""
    from repaso.mcp_server.server import serve

    if sys.stdin.isatty():
        note("This waits for an MCP client; Ctrl-D ends it. To have an agent start it: repaso connect AGENT")
    serve()
