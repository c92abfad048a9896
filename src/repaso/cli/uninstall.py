"""`repaso uninstall`. It works when the settings do not."""

from pathlib import Path

import typer

from repaso.agents import AGENTS
from repaso.cli.common import AsJson
from repaso.cli.terminal import complain, field, note, print_json, say
from repaso.errors import RepasoError
from repaso.files import tidy_path


def uninstall(as_json: AsJson = False) -> None:
    """Remove the service and all wiring. Your memory stays."""
    from repaso.places import find_places, settings_file
    from repaso.setup import service
    from repaso.state.lock import is_held
    from repaso.wiring import connections

    paths, unwired, notes, problems = find_places(), [], [], []
    for agent in connections.connected(paths):
        try:
            notes += connections.removal(agent, paths).notes
            connections.disconnect(agent, paths)
            unwired.append(agent)
        except RepasoError as error:
            problems.append(f"{error} Then run repaso uninstall again.")
    removed = service.uninstall()
    places = {
        paths.memory: "your memory: plain Markdown in Git, which needs no repaso",
        paths.state: "the archive of conversations, the queue and the log",
        settings_file().parent: "your settings, and your API key if you gave one",
    }
    kept = {path: what for path, what in places.items() if path.exists()}
    if as_json:
        print_json({"removed": removed, "disconnected": unwired, "kept": list(kept), "problems": problems})
    else:
        _show_removal([*map(tidy_path, removed), *(f"the wiring of {AGENTS[agent].title}" for agent in unwired)], kept)
    if paths.state in kept and is_held(paths.state, "daemon"):
        notes.append("A daemon that was started by hand is still running. Stop it with Ctrl-C in its terminal.")
    for text in notes:
        note(text)
    for problem in problems:
        complain(problem)
    raise typer.Exit(RepasoError.exit_status if problems else 0)


def _show_removal(removed: list[str], kept: dict[Path, str]) -> None:
    for what in removed:
        field("Removed", what, indent=0)
    if not removed:
        say("Nothing was removed.")
    for path, what in kept.items():
        field("Kept", (tidy_path(path), "bold"), f": {what}", indent=0)
    say("To remove the program too: pipx uninstall repaso, or uv tool uninstall repaso")
