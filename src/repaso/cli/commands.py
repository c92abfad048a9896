"""The commands, grouped as `--help` shows them."""

from collections.abc import Callable
from typing import Annotated

import typer

from repaso.cli import (
    adopt,
    backup,
    connect,
    conversations,
    cycles,
    daemon,
    decisions,
    demo,
    doctor,
    forget,
    init,
    log,
    manual,
    recall,
    remind,
    review,
    search,
    service,
    start,
    stats,
    status,
    sync,
    uninstall,
    web,
    why,
)

app = typer.Typer(
    cls=manual.Group,
    help="Keeps your AI agents' Markdown memory true and small, from the conversations they saved.",
    epilog="To begin: repaso init. For the manual: repaso help",
    no_args_is_help=True,
    # Typer's own tracebacks print local variables, and those may hold a key.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

# A query may open with a dash, as in "-rf" or "--force push".
_ANY_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
_GROUPS: dict[str, tuple[Callable[..., None], ...]] = {
    "Everyday": (review.review, web.web, status.status, log.log, decisions.undo),
    "Set up": (init.init, demo.demo, doctor.doctor, manual.help, uninstall.uninstall),
    "Look closer": (search.search, why.why, stats.stats, conversations.messages),
    "Change memory": (decisions.approve, decisions.reject, cycles.apply, forget.forget),
    "For your agents": (connect.connect, connect.disconnect, adopt.adopt, start.wake, recall.recall, recall.mcp),
    "Keep it safe": (backup.backup, backup.restore, sync.sync),
    "Cycles": (cycles.run, conversations.ingest, daemon.pause, daemon.resume, daemon.daemon),
}
for group, commands in _GROUPS.items():
    for command in commands:
        takes_any_text = command in (search.search, recall.recall, forget.forget)
        app.command(rich_help_panel=group, context_settings=_ANY_TEXT if takes_any_text else None)(command)
app.add_typer(remind.app, name="remind", cls=manual.Group, rich_help_panel="Change memory")
app.add_typer(service.app, name="service", cls=manual.Group, rich_help_panel="Cycles")
app.command(hidden=True)(decisions.decide)
app.command(hidden=True)(daemon.probe)
for entry in (*app.registered_commands, *remind.app.registered_commands, *service.app.registered_commands):
    entry.cls = manual.Command


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("repaso", version("repaso"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass
