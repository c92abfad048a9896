"""Reads a time however it is spelt, as long as it can mean only one thing."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone

from repaso.conversations.intake import BadLine, shown

MONTHS = {
    name: number
    for names in ("jan feb mar apr may jun jul aug sep oct nov dec", "ene feb mar abr may jun jul ago sep oct nov dic")
    for number, name in enumerate(names.split(), 1)
}
WEEKDAY = re.compile(r"\A(?:mon|tue|wed|thu|fri|sat|sun|lun|martes|mi[eé]|jue|vie|s[aá]b|dom)\w*\.?")
FILLER = re.compile(r"\b(?:de|del|of|at|a las?)\b|(?<=\d)(?:st|nd|rd|th|t)\b")
CLOCK = re.compile(
    r"(?<!\d)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?\s*(?:(?P<half>[ap])\.? ?m\b\.?)?"
    r"\s*(?P<utc>z\b|utc|gmt)?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?: ?\(.*\)| utc)?)?"
)
FIX = "write it like 2026-12-20T09:14:00Z"


class Ambiguous(ValueError):
    pass


def parse_time(value: object) -> datetime:
    """Without a zone if the value has none."""
    try:
        moment = _parse(str(value).strip())
        if 1970 < moment.year < 2200:
            return moment
    except Ambiguous:
        raise BadLine(f"has the timestamp {shown(value)}, in which either number could be the month: {FIX}") from None
    except (ValueError, OverflowError):
        pass
    raise BadLine(f"has the timestamp {shown(value)}, which cannot be read as one date and time: {FIX}")


def _parse(text: str) -> datetime:
    if re.fullmatch(r"\d{9,10}(?:\d{3}){0,3}(?:\.\d+)?", text):
        seconds = float(text)
        while seconds >= 1e10:  # from milliseconds, or finer
            seconds /= 1000
        return datetime.fromtimestamp(seconds, UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        text = text.lower()
    clock = CLOCK.search(text)
    return datetime.combine(_date(CLOCK.sub(" ", text, count=1)), _time(clock) if clock else time())


def _date(text: str) -> date:
    text = FILLER.sub(" ", WEEKDAY.sub("", text))
    words, numbers = re.findall(r"[^\W\d]+", text), re.findall(r"\d+", text)
    if len(words) == 1 and words[0][:3] in MONTHS:
        day, year = sorted(numbers, key=len)
        return date(int(year), MONTHS[words[0][:3]], int(day))
    if words:
        raise ValueError(text)
    first, second, third = map(int, numbers)
    if len(numbers[0]) == 4:
        return date(first, second, third)
    if first != second and max(first, second) <= 12:
        raise Ambiguous(text)
    return date(third, min(first, second), max(first, second))


def _time(clock: re.Match[str]) -> time:
    hour, seconds = int(clock["hour"]), float((clock["second"] or "0").replace(",", "."))
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
    zone = timezone(-offset if clock["sign"] == "-" else offset) if clock["sign"] or clock["utc"] else None
    return time(hour, int(clock["minute"]), int(seconds), round(seconds % 1 * 1e6) % 10**6, zone)
