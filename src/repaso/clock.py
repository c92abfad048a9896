"""Time as it is stored (UTC text that sorts) and as it is lived (local days and weeks)."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from typing import Literal

from repaso.errors import UsageError

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


def zone_named(name: str) -> tzinfo:
    """Without a name, the machine's own."""
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    import tzlocal

    try:
        return ZoneInfo(name) if name else tzlocal.get_localzone()
    except (ZoneInfoNotFoundError, ValueError):
        raise UsageError(
            "The local time zone has no name that repaso knows. Set TZ, or timezone under [schedule], "
            'to a name such as "Europe/Madrid".'
        ) from None


def stamp(moment: datetime) -> str:
    """`2026-12-20T09:14:00.000Z`: always this wide, so that stamps compare as text."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def week_of(day: date) -> str:
    year, week, _ = day.isocalendar()
    return f"{year}-W{week:02}"


@dataclass(frozen=True)
class Clock:
    zone: tzinfo
    fixed: datetime | None = None

    def now(self) -> datetime:
        return (self.fixed or datetime.now(UTC)).astimezone(self.zone)

    def stamp(self) -> str:
        return stamp(self.now())

    def today(self) -> date:
        return self.now().date()

    def local(self, stamped: str) -> datetime:
        return datetime.fromisoformat(stamped).astimezone(self.zone)

    def day(self, stamped: str) -> date:
        return self.local(stamped).date()

    def start_of(self, day: date) -> str:
        return stamp(datetime(day.year, day.month, day.day, tzinfo=self.zone))

    def at(self, stamped: str) -> "Clock":
        return Clock(self.zone, datetime.fromisoformat(stamped))
