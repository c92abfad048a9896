"""The commands that start and hold the daemon, and those that only the daemon runs."""

from typing import Annotated

import typer

from repaso.cli.common import AsJson, workspace
from repaso.cli.terminal import print_json, say


def daemon() -> None:
    """Run the cycles on their schedule, in the foreground."""
    from repaso.daemon.process import serve

    serve()


def pause(
    length: Annotated[
        str | None, typer.Option("--for", metavar="TIME", help="Such as 90m, 2h, 3d or 1w. Otherwise until resume.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Hold the scheduled cycles. Runs by hand and ticked boxes still work."""
    from repaso import schedule
    from repaso.state.lock import is_held

    with workspace() as ws:
        until = schedule.pause(ws.db, ws.clock.now(), length)
    if as_json:
        print_json({"paused_until": until})
        return
    if until == schedule.FOR_EVER:
        say("Paused. No cycle starts by itself until you run: repaso resume")
    else:
        say(f"Paused until {ws.clock.local(until):%a %d %b %H:%M}. To go on sooner: repaso resume")
    if is_held(ws.settings.paths.state, "run"):
        say("The run that is active now will finish.")


def resume(as_json: AsJson = False) -> None:
    """End a pause. What fell due meanwhile is caught up."""
    from repaso import schedule
    from repaso.state.lock import is_held

    with workspace() as ws:
        was_paused = bool(schedule.paused_until(ws.db, ws.clock.now()))
        schedule.resume(ws.db)
    if as_json:
        print_json({"was_paused": was_paused})
    elif not was_paused:
        say("The cycles were not paused.")
    elif is_held(ws.settings.paths.state, "daemon"):
        say("Resumed. What fell due meanwhile is caught up.")
    else:
        say("Resumed, but no daemon is running. Start one with: repaso service install")


def probe(as_json: AsJson = False) -> None:
    """Try the backend and the folders. For the daemon, which so sees them from inside the service."""
    from repaso.daemon.probe import denied_folders
    from repaso.models.probe import try_backend

    with workspace() as ws:
        print_json({"problem": try_backend(ws.db, ws.settings), "denied": denied_folders(ws.settings)})
