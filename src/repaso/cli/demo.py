"""`repaso demo`: three sample months in a scratch folder, and what came of them."""

import os
import shlex
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from repaso.cli.common import workspace
from repaso.cli.terminal import console, field, say
from repaso.errors import UsageError
from repaso.words import count

if TYPE_CHECKING:
    from repaso.proposals.item import Record
    from repaso.proposals.workspace import Workspace

LOG_LINES = 8


def demo(
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="A new or empty folder to work in.")] = None,
) -> None:
    """Live three made-up months in a scratch folder. Needs no key and no agent."""
    from repaso.demo.life import isolated

    home = Path(os.path.realpath(folder or tempfile.mkdtemp(prefix="repaso-demo-")))
    if home.exists() and (not home.is_dir() or any(home.iterdir())):
        raise UsageError(f"{home} is not an empty folder, and the demo overwrites nothing. Name a new one.")
    home.mkdir(parents=True, exist_ok=True)
    with isolated(home), workspace() as ws:
        say("Three months of made-up conversations with Claude Code and Codex go through the real pipeline.")
        say("No model is used: the rules backend takes explicit statements such as “remember that …” word for word.")
        _heading("Learning and forgetting")
        _live(home, ws)
        _show_results(ws)
    _heading("Look around")
    kept = " ".join(f'{name}="${name}"' for name in ("PATH", "TERM", "TZ") if name in os.environ)
    command = f"env -i HOME={shlex.quote(str(home))} {kept} {shlex.quote(sys.executable)} -m repaso"
    say(f"The memory is in {home / 'agent-memory'}. To decide on what waits, or to try log, why and undo:")
    say((f"  {command} review", "bold"))
    say("With web in place of review, it prints the address of a page for your browser.")


def _live(home: Path, ws: "Workspace") -> None:
    from repaso.demo.life import first_monday, live
    from repaso.logs import configure_logging
    from repaso.words import clip

    configure_logging(ws.settings.paths.state, to_stderr=False)
    messages = 0
    for day, outcome in live(home, ws.settings, first_monday(ws.clock.today())):
        messages += outcome.ingested.messages
        for record in outcome.records.values():
            if event := _event(record):
                what, colour, text = event
                field((f"day {day + 1:<4}{what}", colour), clip(text, max(console().width - 22, 60)), width=18)
    say(f"\n{count(messages, 'message')} in all. Each Sunday but the last, the made-up person approved what waited.")


def _event(record: "Record") -> tuple[str, str, str] | None:
    from repaso.memory.layout import TOPICS
    from repaso.proposals.wording import proposed_text

    item = record.item
    if item.action == "archive":
        return "archived", "magenta", f"{item.path}. {item.reason}"
    if item.action == "restore":
        return "restored", "cyan", f"{item.proposed}. {item.reason}"
    if record.status == "queued":
        return "asked", "yellow", proposed_text(record)
    if record.role in TOPICS and record.known:
        return "knew", "dim", proposed_text(record)
    if record.role in TOPICS and record.status == "applied" and not item.bookkeeping:
        return "learned", "green", proposed_text(record)
    return None


def _show_results(ws: "Workspace") -> None:
    from repaso.cli.log import show_cycles
    from repaso.cli.stats import show_stats
    from repaso.proposals.ticks import LATEST

    _heading("Week by week (repaso stats)")
    show_stats(ws)
    _heading(f"The last week's proposal file ({LATEST})")
    for line in (ws.store.read(LATEST) or "").splitlines():
        say((line, "bold" if line.startswith("#") else ""))
    _heading("The log (repaso log)")
    show_cycles(ws, LOG_LINES)


def _heading(title: str) -> None:
    say("\n", (f"── {title} ".ljust(min(console().width, 100), "─"), "bold blue"), "\n")
