"""English or Spanish. The code holds the English text, and `catalogue.toml` gives the Spanish for each."""

import os
import tomllib
from functools import cache
from pathlib import Path

CATALOGUE = Path(__file__).with_name("catalogue.toml")

_chosen = ""


def speak(language: str) -> None:
    """For the rest of the process. Empty means: as the locale has it."""
    global _chosen
    _chosen = language


def language() -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return _chosen or ("es" if locale[:3].rstrip("_.@-") == "es" else "en")


def t(english: str, /, **values: object) -> str:
    """Give the text as a literal, so that the tests find it. `values` fill its {places}."""
    return (_spanish().get(english, english) if language() == "es" else english).format(**values)


def tn(one: str, many: str, number: int, /, **values: object) -> str:
    """The form for that number, which fills {n}."""
    return t(one if number == 1 else many, n=f"{number:,}", **values)


@cache
def _spanish() -> dict[str, str]:
    return tomllib.loads(CATALOGUE.read_text(encoding="utf-8"))
