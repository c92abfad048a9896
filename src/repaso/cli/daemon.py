"""The commands that start and hold the daemon."""

from typing import Annotated

import typer

from repaso.cli.common import AsJson
from repaso.cli.terminal import print_json, say


def daemon() -> None:
    """Run the cycles on their schedule, in the foreground."""
    from repaso.daemon import serve

    serve()


def pause(
    length: Annotated[
        str | None, typer.Option("--for", metavar="TIME", help="Such as 90m, 2h, 3d or 1w. Otherwise until resume.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Hold the scheduled cycles. Runs by hand and ticked boxes still work."""
    from contextlib import closing

    from repaso import schedule
    from repaso.clock import Clock
    from repaso.settings import load_settings
    from repaso.state.database import open_database

    settings = load_settings()
    clock = Clock(settings.zone)
    with closing(open_database(settings.paths.state)) as db:
        until = schedule.pause(db, clock.now(), length)
    if as_json:
        print_json({"paused_until": until})
    elif until == schedule.FOR_EVER:
        say("Paused. No cycle runs by itself until: repaso resume")
    else:
        say(f"Paused until {clock.local(until):%a %d %b %H:%M}. To go on sooner: repaso resume")


def resume(as_json: AsJson = False) -> None:
    """End a pause. What fell due meanwhile is caught up."""
    from contextlib import closing

    from repaso import schedule
    from repaso.clock import Clock
    from repaso.settings import load_settings
    from repaso.state.database import open_database
    from repaso.state.lock import is_held

    settings = load_settings()
    with closing(open_database(settings.paths.state)) as db:
        was_paused = bool(schedule.paused_until(db, Clock(settings.zone).now()))
        schedule.resume(db)
    if as_json:
        print_json({"was_paused": was_paused})
    elif not was_paused:
        say("The cycles were not paused.")
    elif is_held(settings.paths.state, "daemon"):
        say("Resumed. What fell due meanwhile is caught up.")
    else:
        say("Resumed, but no daemon is running. Start one with: repaso service install")


def probe(as_json: AsJson = False) -> None:
    """Try the backend and the folders. The daemon runs this to see them as the service does."""
