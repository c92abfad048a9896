"""The commands that are typed most, reached without the whole command line.

Typer imports pydantic to parse any parameter, which alone takes half of the time that these commands may have.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module

import typer

MODULES = {"ingest": "conversations", "log": "log", "review": "review", "search": "search", "status": "reports"}


def quick_app(arguments: list[str]) -> Callable[[], None] | None:
    """None for any option but --json, and for any argument but a search's words."""
    name, *rest = arguments or [""]
    words = [word for word in rest if word != "--json"]
    if name not in MODULES or any(name != "search" or word.startswith("-") for word in words):
        return None
    command = getattr(import_module(f"repaso.cli.{MODULES[name]}"), name)
    # Still through Typer, for what it makes of Ctrl-C, a closed pipe and an exit status.
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command(name, add_help_option=False)(lambda: command(*[words] * bool(words), as_json="--json" in rest))
    return partial(app, [], prog_name="repaso")
