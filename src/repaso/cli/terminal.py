"""Printing. Text from conversations stays text: it is never read as markup, and never steers the terminal."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from repaso.words import visible

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

Part = str | tuple[str, str]  # Text, or text and its style.

COLOURS = {"applied": "green", "queued": "yellow", "rejected": "red", "stale": "red", "failed": "red bold"}


@cache
def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, highlight=False, markup=False, emoji=False, soft_wrap=True)


def styled(parts: Iterable[Part]) -> "Text":
    from rich.text import Text

    return Text.assemble(*(visible(part) if isinstance(part, str) else (visible(part[0]), part[1]) for part in parts))


def say(*parts: Part) -> None:
    console().print(styled(parts))


def field(label: Part, *parts: Part, indent: int = 2, width: int = 10) -> None:
    """A label, and text that wraps beside it."""
    text, margin = styled(parts), " " * (indent + width)
    lines = text.wrap(console(), max(console().width - len(margin), 30)) if sys.stdout.isatty() else text.split()
    opening = styled([" " * indent, (label, "dim") if isinstance(label, str) else label])
    opening.pad_right(len(margin) - len(opening))
    for number, line in enumerate(lines):
        line.rstrip()
        console().print(margin if number else opening, line, sep="")


def note(text: str) -> None:
    console(stderr=True).print(styled([(text, "yellow")]))


def complain(text: str) -> None:
    console(stderr=True).print(styled([(text, "red")]))


@contextmanager
def working(doing: str) -> Iterator[Callable[[str], None]]:
    """On a terminal, shows what is going on and for how long. Yields the way to change the text."""
    if not sys.stderr.isatty():
        yield lambda doing: None
        return
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(doing, total=None)
        yield lambda doing: progress.update(task, description=doing, refresh=True)


def print_json(value: object) -> None:
    import msgspec

    print(json.dumps(msgspec.to_builtins(value, enc_hook=str)), flush=True)
