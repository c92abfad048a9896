"""On a subscription, cycles draw on the same allowance as the person's own work, so they wait for a break in it."""

from datetime import datetime, timedelta

import structlog

from repaso.clock import stamp
from repaso.daemon import watch
from repaso.schedule import giving_way_since, keep_giving_way
from repaso.settings import Settings
from repaso.state.database import Database

# Some agents never rest.
PATIENCE = timedelta(hours=12)


class Courtesy:
    def __init__(self, db: Database, settings: Settings) -> None:
        self._db, self._settings = db, settings
        self._idle = timedelta(minutes=settings.schedule.idle_minutes)
        self._changed: datetime | None = None

    def gives_way(self, now: datetime) -> bool:
        """To be asked when a run is called for."""
        if not self._settings.traits.client:
            return False
        # The folders are walked again only once the last change that was seen has grown old.
        if not self._is_recent(now):
            self._changed = watch.last_change(self._settings, now)
        if not self._is_recent(now):
            return False
        since = giving_way_since(self._db)
        if since is None or since > stamp(now):
            keep_giving_way(self._db, since := stamp(now))
            structlog.get_logger().info("Cycles wait until you have stopped working")
        return stamp(now - PATIENCE) < since

    def _is_recent(self, now: datetime) -> bool:
        return self._changed is not None and self._changed <= now < self._changed + self._idle
