"""The days that a query names, as in "on 7 May 2026", "en mayo", "2026-05-07" or "last week"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from repaso.words import fold

Period = tuple[date, date]

_NAMES = """january enero february febrero march marzo april abril may mayo june junio july julio august agosto
september septiembre october octubre november noviembre december diciembre"""
_MONTHS = {name: position // 2 + 1 for position, name in enumerate(_NAMES.split())}
_ISO = re.compile(r"\b(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)(?:-(?P<day>\d\d))?\b")
_WRITTEN = re.compile(
    rf"""\b(?:(?:in|during|of|last|early|late|en|de|durante)\ )?
    (?:(?P<day>\d\d?)(?:st|nd|rd|th)?\ (?:of\ |de\ )?)? (?P<month>{"|".join(_MONTHS)})\b
    (?:\ (?P<late_day>\d\d?)(?:st|nd|rd|th)?\b)? (?:,?\ ?(?:of\ |del?\ )?(?P<year>(?:19|20)\d\d)\b)?""",
    re.VERBOSE,
)
_YEAR = re.compile(r"\b(?:in|during|of|en|de|durante) ((?:19|20)\d\d)\b")


def period_named(query: str, today: date, latest: date) -> tuple[Period | None, str]:
    """The period, and the rest of the query. A month without a year is the last one up to `latest`."""
    text = fold(query)
    for found, period in _candidates(text, today, latest):
        return period, f"{text[: found.start()]} {text[found.end() :]}"
    return None, query


def _candidates(text: str, today: date, latest: date) -> Iterator[tuple[re.Match[str], Period]]:
    for found in _ISO.finditer(text):
        with suppress(ValueError):
            yield found, _period(int(found["year"]), int(found["month"]), found["day"])
    for found in _WRITTEN.finditer(text):
        month, day = _MONTHS[found["month"]], found["day"] or found["late_day"]
        # Alone, it may be a verb or somebody's name.
        if found[0] != found["month"]:
            with suppress(ValueError):
                yield found, _period(int(found["year"] or latest.year - (month > latest.month)), month, day)
    for found in _YEAR.finditer(text):
        yield found, (date(int(found[1]), 1, 1), date(int(found[1]), 12, 31))
    monday, yesterday = today - timedelta(today.weekday()), today - timedelta(1)
    last_month = today - timedelta(today.day)
    recent = {
        "today|hoy": (today, today),
        "yesterday|ayer": (yesterday, yesterday),
        "this week|esta semana": (monday, today),
        "last week|semana pasada": (monday - timedelta(7), monday - timedelta(1)),
        "this month|este mes": _period(today.year, today.month, None),
        "last month|mes pasado": (last_month.replace(day=1), last_month),
    }
    for pattern, period in recent.items():
        yield from ((found, period) for found in re.finditer(rf"\b(?:{pattern})\b", text))


def _period(year: int, month: int, day: str | None) -> Period:
    first = date(year, month, int(day or 1))
    return first, first if day else date(year + month // 12, month % 12 + 1, 1) - timedelta(1)
