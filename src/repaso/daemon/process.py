"""The daemon from start to stop."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

import structlog

from repaso.clock import Clock
from repaso.daemon.alarm import Alarm, Stopped
from repaso.daemon.backups import BackupDuty
from repaso.daemon.child import Result, run_repaso
from repaso.daemon.desktop import send
from repaso.daemon.duties import Duties
from repaso.daemon.notices import Notices
from repaso.daemon.secrets import load_secrets
from repaso.daemon.systemd import notify
from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.language import speak, t
from repaso.logs import configure_logging
from repaso.places import DAMAGE_MARK
from repaso.schedule import KINDS, keep_setback, next_time
from repaso.settings import Settings, load_settings
from repaso.state.damage import Damaged, check_quickly
from repaso.state.database import using_database
from repaso.state.lock import hold

log = structlog.get_logger()


def serve() -> None:
    """Returns on SIGTERM or SIGINT."""
    load_secrets()
    with closing(Alarm()) as alarm, suppress(Stopped):
        settings, greeting = _usable_settings(), "Started"
        while True:
            settings, greeting = _serve_until_changed(settings, alarm, greeting), "Settings reloaded"
    notify("STOPPING=1")
    log.info("Stopped")


def _serve_until_changed(settings: Settings, alarm: Alarm, greeting: str) -> Settings:
    """All is set up anew for new settings, as even the state folder may be another."""
    state, clock = settings.paths.state, Clock(settings.zone)
    with (
        hold(state, "daemon"),
        _telling_of_damage(settings),
        using_database(state) as db,
        closing(Notices(db, settings)) as notices,
    ):
        configure_logging(state, to_stderr=True)
        speak(settings.interface.language)
        upcoming = {kind: f"{next_time(settings, kind, clock.now()):%a %d %b %H:%M}" for kind in KINDS}
        log.info(greeting, memory=tidy_path(settings.paths.memory), backend=settings.model.backend, **upcoming)
        alarm.set(settings)
        notify("READY=1")
        mistake = ""

        def run(command: Sequence[str]) -> Result:
            result = run_repaso(command, alarm.pulse, settings if mistake else None)
            check_quickly(state)  # Before anything is written down about a run that has come upon damage.
            return result

        duties, backups = Duties(db, settings, run), BackupDuty(settings, run)
        while True:
            check_quickly(state)
            duties.tick(clock)
            backups.tick(clock)
            notices.tick(clock)
            alarm.wait()
            try:
                latest = _usable_settings()
            except UsageError as error:
                # Loudly, as the edit may have been an exclusion or a change of backend, which the old settings ignore.
                if str(error) != mistake:
                    log.error(f"The settings have a mistake, so cycles go on with the old ones. {error}")
                    notices.settings_broke(clock)
                if not mistake:
                    keep_setback(db, None)  # A run that was just starting may have failed on the file.
                mistake = str(error)
                continue
            if mistake:
                log.info("The settings are mended")
            mistake = ""
            if latest != settings:
                # The change may be the very fix, such as a key or a larger budget.
                keep_setback(db, None)
                return latest


@contextmanager
def _telling_of_damage(settings: Settings) -> Iterator[None]:
    """Once, however often a service manager starts the daemon again."""
    try:
        yield
    except Damaged as damage:
        with suppress(OSError):
            if not (mark := settings.paths.state / DAMAGE_MARK).read_text():
                configure_logging(settings.paths.state, to_stderr=False)
                log.error(damage.finding)
                speak(settings.interface.language)
                text = t("repaso has stopped, as its database is damaged. See the way back with: repaso doctor")
                if not settings.interface.notifications or send("repaso", text):
                    mark.write_text("The person has been told.\n")
        raise


def _usable_settings() -> Settings:
    settings = load_settings()
    _ = settings.zone  # The one setting that is checked only on use.
    return settings
