"""A query as the index understands it: its words with their rarity, and whom and when it asks about."""

import math
from dataclasses import dataclass
from datetime import date

from repaso.search.periods import Period, period_named
from repaso.search.terms import Word, query_words
from repaso.state.database import Database
from repaso.words import readable

# A pasted page is searched by the rarest of its first words.
READ_CHARACTERS = 10_000
READ_WORDS = 200
KEPT_WORDS = 16
# BM25's k1 and b.
SATURATION = 1.0
LENGTH_WEIGHT = 0.5


@dataclass(frozen=True)
class Query:
    text: str
    words: list[Word]  # Rarest first.
    frequencies: list[int]  # How many entries hold each.
    rarities: list[float]
    usual_length: float
    speakers: frozenset[str]
    period: Period | None

    def counts(self, terms: str, length: int) -> list[float]:
        """How often an entry holds each word, less for a long entry and more for a short one."""
        held, size = terms.split(), 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length / self.usual_length
        return [max(map(held.count, word)) / size for word in self.words]

    def score(self, counts: list[float]) -> float:
        return sum(rarity * n / (n + SATURATION) for rarity, n in zip(self.rarities, counts, strict=True))


def understand(index: Database, text: str, today: date) -> Query:
    text = readable(text[:READ_CHARACTERS])
    words = query_words(text)[:READ_WORDS]
    names = {name: set(query_words(name)) for (name,) in index.execute("SELECT name FROM speakers")}
    speakers = frozenset(name for name, parts in names.items() if parts.intersection(words))
    entries, length = index.execute("SELECT entries, length FROM totals").fetchone()
    found = {word: frequency for word in words if (frequency := max(_frequency(index, term) for term in word))}
    # People are asked about by name, but do not say their own.
    subject = [word for word in found if not any(word in names[name] for name in speakers)]
    kept = sorted(subject or found, key=found.__getitem__)[:KEPT_WORDS]
    return Query(
        text,
        kept,
        [found[word] for word in kept],
        [math.log(1 + (entries - found[word] + 0.5) / (found[word] + 0.5)) for word in kept],
        (length + 1) / (entries + 1),
        speakers if subject else frozenset(),
        period_named(text, today),
    )


def _frequency(index: Database, term: str) -> int:
    row = index.execute("SELECT doc FROM vocabulary WHERE term = ?", (term,)).fetchone()
    return int(row[0]) if row else 0


def any_of(words: list[Word]) -> str:
    """Each term is quoted, so no text can be taken for query syntax."""
    return "(" + " OR ".join(f'"{term}"' for word in words for term in word) + ")"
