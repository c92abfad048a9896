"""What is due, and when. Due means that a cycle has not yet succeeded in its current period.

A period is named by the local date of the scheduled time that opens it, so it keeps its name when the clock or the
time zone changes.
"""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import TYPE_CHECKING, get_args

from repaso.clock import Weekday, stamp
from repaso.errors import UsageError
from repaso.state.database import Database, keep_fact, recall_fact, transaction
from repaso.state.machines import standing

if TYPE_CHECKING:
    from repaso.settings import Settings

KINDS = ("daily", "weekly", "monthly")
DAY = timedelta(days=1)
FOR_EVER = "9999-01-01T00:00:00.000Z"  # The end of a pause that only `resume` ends.

_UNIT_MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
_LENGTH = re.compile(r"(\d{1,4}(?:\.\d+)?) *(m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?) *")


@dataclass(frozen=True)
class Setback:
    """Why the daemon holds back, and until when. `failures` is 0 while it only waits for replies."""

    failures: int
    problem: str
    retry_at: str


def record_success(
    db: Database, settings: "Settings", kind: str, moment: datetime, now: datetime | None = None
) -> None:
    """Any success also ends the daemon's back-off, and its wait for a break. Reflect has no periods.

    `now` is for a run that acted at another time: it neither covers periods to come nor voids later successes.
    """
    now = now or moment
    moment = min(moment, now)
    with transaction(db):
        keep_setback(db, None)
        keep_giving_way(db, None)
        if kind in KINDS:
            # Left by a clock that was far ahead. They would pass for the real thing when their day came.
            db.execute("DELETE FROM successes WHERE kind = ? AND time > ?", (kind, stamp(now + DAY)))
            period = _period_start(settings, kind, moment).date().isoformat()
            db.execute("INSERT OR REPLACE INTO successes VALUES (?, ?, ?)", (kind, period, stamp(moment)))


def due(db: Database, settings: "Settings", now: datetime) -> list[str]:
    """Shallowest first. With `weekly_only`, what falls due during the week waits for the next sitting."""
    moment = _period_start(settings, "weekly", now) if settings.schedule.weekly_only else now
    kinds = KINDS[:1] if standing(db).main_elsewhere else KINDS
    return [kind for kind in kinds if not _has_succeeded(db, kind, _period_start(settings, kind, moment), now)]


def next_time(settings: "Settings", kind: str, now: datetime) -> datetime:
    if settings.schedule.weekly_only:
        following = _period_start(settings, "weekly", now)
        falls_due = _next_start(settings, kind, following)
        while following < falls_due:
            following += 7 * DAY
    else:
        following = _next_start(settings, kind, now)
    # By way of UTC, to turn a time that the clocks skip into one that exists.
    return following.astimezone(UTC).astimezone(settings.zone)


def last_success(db: Database, kind: str) -> str | None:
    latest: str | None = db.execute("SELECT max(time) FROM successes WHERE kind = ?", (kind,)).fetchone()[0]
    return latest


def setback(db: Database) -> Setback | None:
    kept = recall_fact(db, "setback")
    return Setback(**json.loads(kept)) if kept else None


def keep_setback(db: Database, setback: Setback | None) -> None:
    keep_fact(db, "setback", json.dumps(vars(setback)) if setback else None)


def giving_way_since(db: Database) -> str | None:
    """Since when a run has been called for, and has waited for the person to stop working."""
    return recall_fact(db, "giving-way-since")


def keep_giving_way(db: Database, since: str | None) -> None:
    keep_fact(db, "giving-way-since", since)


def pause(db: Database, now: datetime, length: str | None = None) -> str:
    """Returns when the pause ends. It takes the place of any earlier one."""
    until = FOR_EVER if length is None else stamp(now.astimezone(UTC) + _duration(length))
    keep_fact(db, "paused-until", until)
    keep_giving_way(db, None)  # Or the pause would use up the daemon's patience.
    return until


def resume(db: Database) -> None:
    keep_fact(db, "paused-until", None)


def paused_until(db: Database, now: datetime) -> str | None:
    """None when not paused, and FOR_EVER for a pause without an end."""
    until = recall_fact(db, "paused-until")
    return until if until and stamp(now) < until else None


def _duration(length: str) -> timedelta:
    text = length.strip().lower()
    minutes = sum(float(number) * _UNIT_MINUTES[unit[0]] for number, unit in _LENGTH.findall(text))
    if _LENGTH.sub("", text) or minutes < 1:
        raise UsageError(f"--for cannot read “{length}”. Write it like 90m, 2h, 3d or 1w.")
    return timedelta(minutes=minutes)


def _has_succeeded(db: Database, kind: str, start: datetime, now: datetime) -> bool:
    # A success since the start counts under any name: a clock set back can return to a period that was slept through.
    query = "SELECT 1 FROM successes WHERE kind = ? AND (period = ? OR time BETWEEN ? AND ?)"
    return bool(db.execute(query, (kind, start.date().isoformat(), stamp(start), stamp(now + DAY))).fetchone())


def _period_start(settings: "Settings", kind: str, moment: datetime) -> datetime:
    local = moment.astimezone(settings.zone)
    at: time = getattr(settings.schedule, kind)
    latest = datetime.combine(local.date() if at <= local.time() else local.date() - DAY, at, settings.zone)
    return _scheduled(settings, kind, latest, step=-DAY)


def _next_start(settings: "Settings", kind: str, moment: datetime) -> datetime:
    return _scheduled(settings, kind, _period_start(settings, kind, moment) + DAY, step=DAY)


def _scheduled(settings: "Settings", kind: str, moment: datetime, step: timedelta) -> datetime:
    """The same time of day, on the nearest day in that direction on which the cycle runs."""
    weekday, day = get_args(Weekday).index(settings.schedule.weekly_day), settings.schedule.monthly_day
    while (kind == "weekly" and moment.weekday() != weekday) or (kind == "monthly" and moment.day != day):
        moment += step
    return moment
