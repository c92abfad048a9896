"""How often something comes round, as people write it: "every 2 weeks", "every Monday", "monthly", "cada día"."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from repaso.words import fold

_WEEKDAYS = (
    "monday tuesday wednesday thursday friday saturday sunday lunes martes miercoles jueves viernes sabado domingo"
)
# (days, months)
_UNITS = {
    (1, 0): "day days morning dia dias manana",
    (7, 0): "week weeks semana semanas",
    (0, 1): "month months mes meses",
    (0, 12): "year years ano anos",
}
_ADVERBS = {
    (1, 0): "daily diario diaria diariamente",
    (7, 0): "weekly semanal semanalmente",
    (0, 1): "monthly mensual mensualmente",
    (0, 12): "yearly annually anual anualmente",
}
_PHRASE = r"(?:every|each|cada|tod[ao]s l[ao]s|once an?|una vez al?(?: la)?) (?:([1-9]\d{0,2}) )?([a-z]+)"


class Recurrence(NamedTuple):
    days: int = 0
    months: int = 0
    weekday: int | None = None

    def after(self, start: date, day: date) -> date:
        """The first turn after `day`, counted from `start`."""
        if self.weekday is not None:
            return day + timedelta((self.weekday - day.weekday() - 1) % 7 + 1)
        if self.days:
            return start + timedelta(((day - start).days // self.days + 1) * self.days)
        turns = ((day.year - start.year) * 12 + day.month - start.month) // self.months
        return next(turn for n in (turns, turns + 1) if (turn := _months_on(start, n * self.months)) > day)


def _months_on(start: date, months: int) -> date:
    year, month = divmod(start.year * 12 + start.month + months, 12)
    last = date(year, month + 1, 1) - timedelta(1)
    return last.replace(day=min(start.day, last.day))


def recurrence_of(text: str, whole: bool = False) -> Recurrence | None:
    """With `whole`, the text must say that and nothing else."""
    text, weekdays = fold(text).strip(), _WEEKDAYS.split()
    for found in filter(None, [re.fullmatch(_PHRASE, text)]) if whole else re.finditer(rf"\b{_PHRASE}", text):
        times, unit = int(found[1] or 1), found[2]
        if day := next((day for day in weekdays if unit in (day, f"{day}s")), ""):
            return Recurrence(7, 0, weekdays.index(day) % 7) if times == 1 else None
        for (days, months), names in _UNITS.items():
            if unit in names.split():
                return Recurrence(days * times, months * times)
    words = {text} if whole else set(re.findall("[a-z]+", text))
    return next((Recurrence(*unit) for unit, names in _ADVERBS.items() if words & set(names.split())), None)
