"""The days that a story covers, and questions that ask about a time and nothing else."""

from contextlib import suppress
from datetime import date, timedelta
from pathlib import PurePosixPath

from repaso.search.periods import Period, period_named
from repaso.words import content_words

_VAGUE = """happen happened happening going work worked working summary summarise summarize recap tell
paso hice hicimos hecho trabaje trabajado trabajando trabajamos pasado resume resumen cuentame"""


def only_period(query: str, today: date, projects: set[str]) -> Period | None:
    """As in "what happened in the shop last week?", which shares no word with its answer."""
    period, rest = period_named(query, today, today)
    return period if set(content_words(rest)) <= {*_VAGUE.split(), *content_words(" ".join(projects))} else None


def period_of_story(path: str, today: date) -> Period | None:
    name = PurePosixPath(path).stem
    with suppress(ValueError):
        return (monday := date.fromisoformat(f"{name}-1")), monday + timedelta(6)
    return period_named(name, today, today)[0]
