"""`repaso wake` as Typer knows it, for --help, completion and mistakes."""

from typing import Annotated

import typer

from repaso.cli.common import AgentName, AsJson
from repaso.cli.wake import print_wake


def wake(
    agent: Annotated[
        AgentName | None, typer.Option(metavar="AGENT", help="Leave out what this agent loads by itself.")
    ] = None,
    subagent: Annotated[bool, typer.Option("--subagent", help="Only the rules and the tools.")] = False,
    hook: Annotated[bool, typer.Option("--hook", help="Read a hook's event on stdin, and answer in its form.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print what an agent reads as it starts."""
    print_wake(agent or "", hook, subagent, as_json)
