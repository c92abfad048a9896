"""The daemon from start to stop."""

from contextlib import closing, suppress
from functools import partial

import structlog

from repaso.clock import Clock
from repaso.daemon.alarm import Alarm, Stopped
from repaso.daemon.child import run_repaso
from repaso.daemon.duties import Duties
from repaso.daemon.systemd import notify
from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.logs import configure_logging
from repaso.schedule import KINDS, keep_setback, next_time
from repaso.settings import Settings, load_settings
from repaso.state.database import open_database
from repaso.state.lock import hold

log = structlog.get_logger()


def serve() -> None:
    """Returns on SIGTERM or SIGINT."""
    with closing(Alarm()) as alarm, suppress(Stopped):
        settings, greeting = _usable_settings(), "Started"
        while True:
            settings, greeting = _serve_until_changed(settings, alarm, greeting), "Settings reloaded"
    notify("STOPPING=1")
    log.info("Stopped")


def _serve_until_changed(settings: Settings, alarm: Alarm, greeting: str) -> Settings:
    """All is set up anew for new settings, as even the state folder may be another."""
    state, clock = settings.paths.state, Clock(settings.zone)
    with hold(state, "daemon"), closing(open_database(state)) as db:
        configure_logging(state, to_stderr=True)
        upcoming = {kind: f"{next_time(settings, kind, clock.now()):%a %d %b %H:%M}" for kind in KINDS}
        log.info(greeting, memory=tidy_path(settings.paths.memory), backend=settings.model.backend, **upcoming)
        alarm.set(settings)
        notify("READY=1")
        duties = Duties(db, settings, partial(run_repaso, pulse=alarm.pulse))
        while True:
            duties.tick(clock)
            alarm.wait()
            if (latest := _await_usable_settings(alarm)) != settings:
                # The change may be the very fix, such as a key or a larger budget.
                keep_setback(db, None)
                return latest


def _await_usable_settings(alarm: Alarm) -> Settings:
    """No run starts meanwhile: the broken edit may be an exclusion, which the old settings would go against."""
    reported = ""
    while True:
        try:
            settings = _usable_settings()
        except UsageError as error:
            if str(error) != reported:
                log.error(f"Nothing runs until the settings are mended. {error}")
            reported = str(error)
            alarm.wait()
        else:
            if reported:
                log.info("The settings are mended")
            return settings


def _usable_settings() -> Settings:
    settings = load_settings()
    _ = settings.zone  # The one setting that is checked only on use.
    return settings
