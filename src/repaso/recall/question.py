"""What recall is asked, and how much of it a text speaks of."""

import re
from dataclasses import dataclass

from repaso.search.terms import Word, index_terms
from repaso.words import content_words

_LIGHT_VERBS = re.compile(r"(?i)\b(?:go(?:es)?|(?:use|make|take|need|want|know|think|put|say)s?|us(?:ar?|o)|hacer?)\b")


@dataclass(frozen=True)
class Question:
    text: str
    goal: str = ""
    project: str = ""
    unasked: bool = False  # A hook runs on every prompt, and most prompts call for no memory.
    session: str = ""  # Its messages are before the agent already.


def without_light_verbs(query: str) -> str:
    return rest if content_words(rest := _LIGHT_VERBS.sub("", query)) else query


@dataclass(frozen=True)
class Subject:
    rarities: dict[Word, float]

    def shared(self, text: str) -> int:
        """How many of its words the text has."""
        return len(self._held(text))

    def share(self, text: str) -> float:
        """From 0 to 1. A rare word counts for more."""
        return sum(self._held(text)) / (sum(self.rarities.values()) or 1)

    def _held(self, text: str) -> list[float]:
        terms = set(index_terms(text)[0].split())
        return [rarity for word, rarity in self.rarities.items() if not terms.isdisjoint(word)]
