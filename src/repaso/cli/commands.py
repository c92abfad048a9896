"""The commands, grouped as `--help` shows them."""

from typing import Annotated

import typer

from repaso.cli import (
    adopt,
    backup,
    connect,
    conversations,
    cycles,
    daemon,
    demo,
    forget,
    init,
    log,
    recall,
    remind,
    reports,
    review,
    search,
    service,
    start,
    sync,
    upkeep,
    web,
)

app = typer.Typer(
    help="Keeps your AI agents' Markdown memory true and small, from the conversations they saved.",
    no_args_is_help=True,
    # Typer's own tracebacks print local variables, and those may hold a key.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

# A query may open with a dash, as in "-rf" or "--force push".
_ANY_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
_GROUPS = {
    "Every week": (cycles.run, review.review, web.web, log.log, cycles.undo, forget.forget, reports.status, sync.sync),
    "Decide by id": (cycles.approve, cycles.reject, cycles.apply),
    "For your agents": (connect.connect, connect.disconnect, adopt.adopt, start.wake, recall.recall, recall.mcp),
    "Look closer": (search.search, reports.why, reports.stats, conversations.messages, conversations.ingest),
    "Keep it safe": (backup.backup, backup.restore),
    "Set up": (demo.demo, init.init, upkeep.doctor, daemon.pause, daemon.resume, daemon.daemon, upkeep.uninstall),
}
for group, commands in _GROUPS.items():
    for command in commands:
        takes_any_text = command in (search.search, recall.recall, forget.forget)
        app.command(rich_help_panel=group, context_settings=_ANY_TEXT if takes_any_text else None)(command)
app.add_typer(remind.app, name="remind", rich_help_panel="Every week")
app.add_typer(service.app, name="service", rich_help_panel="Set up")
app.command(hidden=True)(cycles.decide)
app.command(hidden=True)(daemon.probe)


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
