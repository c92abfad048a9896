"""Wakes the daemon: at each tick, at each cycle's time, and when it is told to stop.

APScheduler never runs the work itself. It drops or doubles jobs across sleep and clock changes, which does no harm to
a wake-up: what is due is decided from the stored successes.
"""

import signal
from contextlib import suppress
from datetime import time
from queue import Empty, SimpleQueue
from time import monotonic

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.cron import CronTrigger
from apscheduler.triggers.interval import IntervalTrigger

from repaso.daemon.systemd import notify, watchdog_seconds
from repaso.settings import Settings


class Stopped(Exception):
    """The daemon has been told to stop."""


def triggers(settings: Settings) -> list[IntervalTrigger | CronTrigger]:
    schedule = settings.schedule
    days: list[tuple[time, dict[str, object]]] = [
        (schedule.daily, {}),
        (schedule.weekly, {"day_of_week": schedule.weekly_day[:3]}),
        (schedule.monthly, {"day": schedule.monthly_day}),
    ]
    return [
        IntervalTrigger(seconds=schedule.tick_seconds, timezone="UTC"),
        *(
            CronTrigger(hour=at.hour, minute=at.minute, second=at.second, timezone=settings.zone, **day)
            for at, day in days
        ),
    ]


class Alarm:
    def __init__(self) -> None:
        # Unlike an Event, a SimpleQueue may be used from a signal handler.
        self._rings: SimpleQueue[None] = SimpleQueue()
        self._stopping = False
        self._longest_wait = 0
        self._scheduler = BackgroundScheduler(timezone="UTC", job_defaults={"misfire_grace_time": None})
        self._scheduler.start()
        # A closed terminal stops the daemon too, unless nohup has said otherwise.
        hangup = [signal.SIGHUP] if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN else []
        self._replaced = {each: signal.signal(each, self._stop) for each in (signal.SIGTERM, signal.SIGINT, *hangup)}

    def set(self, settings: Settings) -> None:
        self._scheduler.remove_all_jobs()
        for trigger in triggers(settings):
            self._scheduler.add_job(self._ring, trigger)
        # After the clock is set back, APScheduler is silent until it has caught up.
        self._longest_wait = 2 * settings.schedule.tick_seconds

    def wait(self) -> None:
        deadline = monotonic() + self._longest_wait
        while (left := deadline - monotonic()) > 0:
            self.pulse()
            with suppress(Empty):
                self._rings.get(timeout=min(left, watchdog_seconds() / 2))
                break
        while not self._rings.empty():
            self._rings.get()
        self.pulse()

    def pulse(self) -> None:
        """To be called often while busy. Tells systemd that all is well, and raises `Stopped` after a signal."""
        if self._stopping:
            raise Stopped
        notify("WATCHDOG=1")

    def close(self) -> None:
        self._scheduler.shutdown()
        for number, handler in self._replaced.items():
            signal.signal(number, handler)

    def _ring(self) -> None:
        self._rings.put(None)

    def _stop(self, _number: int, _frame: object) -> None:
        self._stopping = True
        self._ring()
