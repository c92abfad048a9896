"""How often something comes round, as people write it: "every 2 weeks", "on Mondays", "monthly", "cada día"."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from repaso.words import fold

# Where periods are counted from, when nothing gives them a start.
A_MONDAY_AND_A_FIRST = date(2001, 1, 1)

_WEEKDAYS = (
    "monday tuesday wednesday thursday friday saturday sunday lunes martes miercoles jueves viernes sabado domingo"
)
_NUMBERS = "one un,two other second dos,three third tres,four cuatro,five cinco,six seis"
# By (days, months): the nouns, and the words that say it alone.
_UNITS = {
    (1, 0): ("day morning evening night dia manana noche", "daily nightly diario diaria diariamente"),
    (7, 0): ("week semana", "weekly semanal semanalmente"),
    (14, 0): ("fortnight quincena", "fortnightly quincenal quincenalmente"),
    (0, 1): ("month mes", "monthly mensual mensualmente"),
    (0, 3): ("quarter trimestre", "quarterly trimestral trimestralmente"),
    (0, 12): ("year ano", "yearly annually anual anualmente"),
}
_OPENING = r"(every|each|cada|tod[ao]s l[ao]s|once an?|una vez al?(?: la)?|on|los)"
_PHRASE = rf"{_OPENING} (?:([1-9]\d{{0,2}}|{re.sub('[ ,]', '|', _NUMBERS)}) )?([a-z]+)"


class Recurrence(NamedTuple):
    days: int = 0
    months: int = 0
    weekday: int | None = None

    def after(self, start: date, day: date) -> date:
        """The first turn after `day`, counted from `start`."""
        if self.weekday is not None:
            start += timedelta((self.weekday - start.weekday()) % 7)
        if self.days:
            return start + timedelta(((day - start).days // self.days + 1) * self.days)
        turns = ((day.year - start.year) * 12 + day.month - start.month) // self.months
        return next(turn for n in (turns, turns + 1) if (turn := _months_on(start, n * self.months)) > day)


def _months_on(start: date, months: int) -> date:
    year, month = divmod(start.year * 12 + start.month + months, 12)
    last = date(year, month + 1, 1) - timedelta(1)
    return last.replace(day=min(start.day, last.day))


def recurrence_of(text: str) -> Recurrence | None:
    """For a text that says how often, and nothing else."""
    text = fold(text).strip()
    return _phrase(found) if (found := re.fullmatch(_PHRASE, text)) else _adverb({text})


def recurrence_in(text: str, heading: str) -> Recurrence | None:
    """A word such as "daily" may describe something else, as in "the daily backup", so a heading goes before it."""
    for words in map(fold, (text, heading)):
        if stated := next(filter(None, map(_phrase, re.finditer(rf"\b{_PHRASE}", words))), None):
            return stated
    return next(filter(None, (_adverb(set(re.findall("[a-z]+", fold(words)))) for words in (heading, text))), None)


def _phrase(found: re.Match[str]) -> Recurrence | None:
    opening, number, unit = found[1], found[2] or "1", found[3]
    spelt = (n for n, words in enumerate(_NUMBERS.split(","), 1) if number in words.split())
    times, forms = next(spelt, 0) or int(number), {unit, unit.removesuffix("s"), unit.removesuffix("es")}
    if opening == "on" and not unit.endswith("s"):
        return None
    for position, weekday in enumerate(_WEEKDAYS.split()):
        if weekday in forms:
            return Recurrence(7 * times, 0, position % 7)
    units = (key for key, (nouns, _) in _UNITS.items() if forms & set(nouns.split()) and opening not in ("on", "los"))
    return next((Recurrence(days * times, months * times) for days, months in units), None)


def _adverb(words: set[str]) -> Recurrence | None:
    return next((Recurrence(*key) for key, (_, adverbs) in _UNITS.items() if words & set(adverbs.split())), None)


def as_label(period: str) -> str:
    """For "month" as for "cada mes". Empty if it says no period."""
    period = " ".join(period.lower().split())
    return next((label for label in (period, f"every {period}") if recurrence_of(label)), "")
