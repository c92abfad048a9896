"""The days that a query names, as in "on 7 May 2026", "en mayo", "2026-05-07" or "last week"."""

import re
from contextlib import suppress
from datetime import date, timedelta

from repaso.words import fold

Period = tuple[date, date]

_NAMES = """january enero february febrero march marzo april abril may mayo june junio july julio august agosto
september septiembre october octubre november noviembre december diciembre"""
_MONTHS = {name: position // 2 + 1 for position, name in enumerate(_NAMES.split())}
_ISO = re.compile(r"\b(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)(?:-(?P<day>\d\d))?\b")
_WRITTEN = re.compile(
    rf"""\b(?P<lead>(?:in|during|of|last|early|late)\ )?
    (?:(?P<day>\d\d?)(?:st|nd|rd|th)?\ (?:of\ |de\ )?)? (?P<month>{"|".join(_MONTHS)})\b
    (?:\ (?P<late_day>\d\d?)(?:st|nd|rd|th)?\b)? (?:,?\ ?(?:of\ |del?\ )?(?P<year>(?:19|20)\d\d)\b)?""",
    re.VERBOSE,
)
_YEAR = re.compile(r"\b(?:in|during|of|en|de|durante) ((?:19|20)\d\d)\b")
# How many days back each starts and ends.
_RECENT = {"today|hoy": (0, 0), "yesterday|ayer": (1, 1), "(?:last|this) week|semana pasada|esta semana": (13, 0)}


def period_named(query: str, today: date) -> Period | None:
    text = fold(query)
    for found in _ISO.finditer(text):
        with suppress(ValueError):
            return _period(int(found["year"]), int(found["month"]), found["day"])
    for found in _WRITTEN.finditer(text):
        month, day = _MONTHS[found["month"]], found["day"] or found["late_day"]
        if found[0] not in ("may", "march"):  # Alone, these are more often verbs.
            with suppress(ValueError):
                return _period(int(found["year"] or today.year - (month > today.month)), month, day)
    if year := _YEAR.search(text):
        return date(int(year[1]), 1, 1), date(int(year[1]), 12, 31)
    for pattern, (first, last) in _RECENT.items():
        if re.search(rf"\b(?:{pattern})\b", text):
            return today - timedelta(first), today - timedelta(last)
    return None


def _period(year: int, month: int, day: str | None) -> Period:
    first = date(year, month, int(day or 1))
    return first, first if day else date(year + month // 12, month % 12 + 1, 1) - timedelta(1)
