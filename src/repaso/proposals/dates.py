"""Dates in new text, and whether they follow from what was said and when."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

_MONTHS = [
    "jan(?:uary)?|enero?|ene",
    "feb(?:ruary|rero)?",
    "mar(?:ch|zo)?",
    "apr(?:il)?|abr(?:il)?",
    "mayo?",
    "jun(?:e|io)?",
    "jul(?:y|io)?",
    "aug(?:ust)?|ago(?:sto)?",
    "sept?(?:ember|iembre)?",
    "oct(?:ober|ubre)?",
    "nov(?:ember|iembre)?",
    "dec(?:ember)?|dic(?:iembre)?",
]
_WEEKDAYS = [
    "monday|lunes",
    "tuesday|martes",
    "wednesday|miercoles",
    "thursday|jueves",
    "friday|viernes",
    "saturday|sabado",
    "sunday|domingo",
]
_MONTH, _DAY, _YEAR = f"(?P<month>{'|'.join(_MONTHS)})", r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>20\d\d)"
_FORMS = [
    re.compile(rf"\b{form}\b")
    for form in (
        rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)",
        rf"{_DAY} (?:of |de )?{_MONTH}(?:,? (?:del? )?{_YEAR})?",
        rf"{_MONTH} {_DAY}(?:,? {_YEAR})?",
    )
]
_MONTH_ALONE = re.compile(rf"\b(?:(?:in|since|until|en|desde|hasta) |(?=\w+ (?:del? )?20\d\d\b)){_MONTH}\b(?<!\bmar)")
# What each expression may mean, as a range of days from the message's own.
_RELATIVE = {
    r"yesterday|last night|ayer|anoche": (-1, -1),
    r"before yesterday|anteayer|antier|antes de ayer": (-2, -2),
    r"tomorrow|manana": (1, 1),
    r"after tomorrow|pasado manana": (2, 2),
    r"weekend|fin de semana|(this|of the) week|esta semana": (-7, 7),
    r"last week|semana pasada": (-13, -1),
    r"next week|(proxima|siguiente) semana|semana (que viene|proxima)": (1, 13),
    r"(last|this|next|of|of the) month|(fin de|final de|este|proximo) mes|mes (pasado|que viene)": (-62, 62),
}
_UNITS = {r"days?|dias?": (1, 0), r"weeks?|semanas?": (7, 0), r"months?|mes(?:es)?": (30, 3)}


def _month(written: str) -> int:
    return int(written) if written.isdigit() else min(months_named(written))


def dates_in(text: str, near: date) -> Iterator[tuple[str, set[date]]]:
    """Each date as written in folded text, with the days it may mean: a date with no year has three."""
    for form in _FORMS:
        for match in form.finditer(text):
            days = set()
            for year in [int(match["year"])] if match["year"] else range(near.year - 1, near.year + 2):
                with suppress(ValueError):
                    days.add(date(year, _month(match["month"]), int(match["day"])))
            yield match[0], days
        text = form.sub(" ", text)


def months_in(text: str) -> Iterator[tuple[str, int]]:
    """Each month that folded text dates something by, as in "since March" or "marzo de 2026", with its number."""
    for match in _MONTH_ALONE.finditer(text):
        yield match["month"], _month(match["month"])


def months_named(text: str) -> set[int]:
    return {number for number, names in enumerate(_MONTHS, 1) if re.search(rf"\b(?:{names})\b", text)}


def days_meant(said: str, on: date) -> set[date]:
    """The days that folded text, with numbers in digits, may refer to when it is said on that day."""
    offsets = {0}
    for pattern, (first, last) in _RELATIVE.items():
        if re.search(rf"\b(?:{pattern})\b", said):
            offsets.update(range(first, last + 1))
    for weekday, name in enumerate(_WEEKDAYS):
        if re.search(rf"\b(?:{name})s?\b", said):
            offsets.update((weekday - on.weekday()) % 7 + weeks * 7 for weeks in (-1, 0, 1))
    for unit, (length, slack) in _UNITS.items():
        for amount in re.findall(rf"\b(\d{{1,3}}|an?|una?) (?:{unit})\b", said):
            span = length * (int(amount) if amount.isdigit() else 1)
            offsets.update(sign * span + off for sign in (1, -1) for off in range(-slack, slack + 1))
    days = {on + timedelta(offset) for offset in offsets}
    # "the 15th", "el 15", 15/3 and 3/15
    numbered = {int(n) for n in re.findall(r"\b(?:the|el|dia) (\d\d?)(?:st|nd|rd|th)?\b", said)}
    pairs = {frozenset(map(int, pair)) for pair in re.findall(r"\b(\d\d?)/(\d\d?)\b", said)}
    for day in (on + timedelta(offset) for offset in range(-366, 367)) if numbered or pairs else ():
        if (day.day in numbered and abs((day - on).days) <= 62) or frozenset((day.day, day.month)) in pairs:
            days.add(day)
    return days.union(*(meant for _, meant in dates_in(said, on)))
