"""English or Spanish. The code holds the English text, and `catalogue.toml` gives the Spanish for each."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

CATALOGUE = Path(__file__).with_name("catalogue.toml")
LANGUAGES = ("en", "es")
# No text of repaso's own is longer, and matching a model's endless one would be slow.
_STORED_CHARACTERS = 2_000
_PLACES = {"n": r"\d[\d,]*", "path": r".+?\.md"}

_chosen = ""


def speak(language: str) -> None:
    """For the rest of the process. Empty means: as the locale has it."""
    global _chosen
    _chosen = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = _chosen
    speak(language)
    try:
        yield
    finally:
        speak(before)


def language() -> str:
    if _chosen:
        return _chosen
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "es" if locale[:3].rstrip("_.@-") == "es" else "en"


def t(english: str, /, **values: object) -> str:
    """Give the text as a literal, so that the tests find it. `values` fill its {places}."""
    return (_catalogue()["shown"].get(english, english) if language() == "es" else english).format(**values)


def tn(one: str, many: str, number: int, /, **values: object) -> str:
    """The form for that number, which fills {n}."""
    return t(one if number == 1 else many, n=figure(number), **values)


def figure(number: int) -> str:
    """Spanish would read a comma in it as a decimal point."""
    return str(number) if language() == "es" else f"{number:,}"


def dollars(amount: float) -> str:
    return "< $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


def translated(stored: str) -> str:
    """A verdict, reason or notice in the person's language; a text that the catalogue does not know, as it is.

    These are made and stored in English, because models and programs read them too, and whoever is shown one later
    may speak another language than the run that made it.
    """
    if language() == "en" or not 0 < len(stored) <= _STORED_CHARACTERS:
        return stored
    for opening, pattern, spanish in _patterns():
        # Only those that may fit are compiled: all of them would take a tenth of a second.
        if stored.startswith(opening) and (found := re.fullmatch(pattern, stored, re.DOTALL)):
            values = found.groupdict()
            inner = {"n": values.get("n", "").replace(",", ""), "why": translated(values.get("why", ""))}
            return spanish.format(**values | inner)
    return stored


@cache
def _catalogue() -> dict[str, dict[str, str]]:
    return tomllib.loads(CATALOGUE.read_text(encoding="utf-8"))


@cache
def _patterns() -> list[tuple[str, str, str]]:
    def precision(english: str) -> tuple[int, int]:
        """A text must not be taken for one that it quotes, nor for a more general form of itself."""
        fixed = re.split(r"{\w+}", english)
        return len(fixed[0]), sum(map(len, fixed))

    def place(found: re.Match[str]) -> str:
        return f"(?P<{found[1]}>{_PLACES.get(found[1], '.+?')})"

    stored = _catalogue()["stored"]
    return [
        (english.partition("{")[0], re.sub(r"\\{(\w+)\\}", place, re.escape(english)), stored[english])
        for english in sorted(stored, key=precision, reverse=True)
    ]
