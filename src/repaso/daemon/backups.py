"""The scheduled backup. It needs no model and changes no memory, so neither a pause nor failing cycles hold it up."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import structlog

from repaso.clock import Clock, stamp
from repaso.daemon.child import Result
from repaso.settings import Settings
from repaso.state.backups import keep_backups, load_backups
from repaso.state.lock import is_held

RETRY_AFTER = timedelta(hours=1)

log = structlog.get_logger()


class BackupDuty:
    def __init__(self, settings: Settings, run: Callable[[Sequence[str]], Result]) -> None:
        self._settings, self._run = settings, run
        self._failed_at = ""  # Not from the record: new settings, which may be the fix, are tried at once.

    def tick(self, clock: Clock) -> None:
        state, wanted = self._settings.paths.state, self._settings.backup
        if not wanted.folder or stamp(clock.now() - RETRY_AFTER) < self._failed_at <= clock.stamp():
            return
        last = load_backups(state)
        # By days, so that the hour does not creep. A last one in the future comes from a clock since set back.
        is_recent = (
            last.scheduled_time and 0 <= (clock.today() - clock.day(last.scheduled_time)).days < wanted.every_days
        )
        is_there = last.scheduled and Path(last.scheduled[-1]).parent == wanted.folder.resolve()
        if (is_recent and is_there) or is_held(state, "run"):
            return
        result = self._run(["backup"])
        if result.ending == "done":
            log.info("Backed up", file=result.outcome.get("file"), bytes=result.outcome.get("bytes"))
            for warning in result.outcome.get("warnings", []):
                log.warning(warning)
        elif result.ending == "failed":
            self._failed_at = clock.stamp()
            log.error(f"The backup failed. {result.problem}")
            with suppress(OSError):  # The disk may be full.
                keep_backups(state, problem=result.problem, failed_at=self._failed_at)
