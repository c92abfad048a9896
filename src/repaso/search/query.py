"""A query as the index understands it: its words with their rarity, and whom and when it asks about."""

import math
from dataclasses import dataclass

from repaso.clock import Clock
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
LENGTH_WEIGHT = 0.25
# For an entry that has every word of the query itself.
COMPLETE = 1.25

Counts = dict[int, float]  # By the word's place in the query.


@dataclass(frozen=True)
class Query:
    text: str
    subject: str  # The text without the names of those it asks about.
    words: list[Word]  # Rarest first.
    frequencies: list[int]  # How many entries hold each.
    rarities: list[float]
    usual_length: float
    speakers: frozenset[str]
    period: Period | None
    asked: dict[Word, float]  # The rarity of every word, be it in no entry.

    def counts(self, terms: str, length: int) -> Counts:
        """How often an entry holds each word, less for a long entry and more for a short one."""
        counts, size = Counts(), 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length / self.usual_length
        for place, word in enumerate(self.words):
            for term in word:
                if held := terms.count(f" {term} "):
                    counts[place] = held / size
                    break
        return counts

    def score(self, counts: Counts) -> float:
        return sum(self.rarities[place] * n / (n + SATURATION) for place, n in counts.items())

    def completeness(self, counts: Counts) -> float:
        return COMPLETE if counts and len(counts) == len(self.words) else 1.0


def understand(index: Database, text: str, clock: Clock) -> Query:
    text = readable(text[:READ_CHARACTERS])
    (last,) = index.execute("SELECT max(time) FROM messages").fetchone()
    period, rest = period_named(text, clock.today(), min(clock.today(), clock.day(last or clock.stamp())))
    words = query_words(rest, or_stop_words=not period)[:READ_WORDS]
    names = {name: set(query_words(name)) for (name,) in index.execute("SELECT name FROM speakers")}
    speakers = frozenset(name for name, parts in names.items() if parts.intersection(words))
    # People are asked about by name, but do not say their own.
    subject = [word for word in words if not any(word in names[name] for name in speakers)]
    looked_up = dict(_look_up(index, word) for word in subject or words)
    found = {word: frequency for word, frequency in looked_up.items() if frequency}
    kept = sorted(found, key=found.__getitem__)[:KEPT_WORDS]
    entries, length = index.execute("SELECT entries, length FROM totals").fetchone()
    asked = {word: math.log(1 + (entries - n + 0.5) / (n + 0.5)) for word, n in looked_up.items()}
    named = {word for name in speakers for word in names[name]} if subject else set()
    return Query(
        text,
        " ".join(piece for piece in text.split() if named.isdisjoint(query_words(piece))) if named else text,
        kept,
        [found[word] for word in kept],
        [asked[word] for word in kept],
        (length + 1) / (entries + 1),
        speakers if subject else frozenset(),
        period,
        asked,
    )


def _look_up(index: Database, word: Word) -> tuple[Word, int]:
    """The word's terms that the index has, and how many entries hold the commonest."""
    rows = (index.execute("SELECT term, doc FROM vocabulary WHERE term = ?", (term,)).fetchone() for term in word)
    held = dict(filter(None, rows))
    return (tuple(held), max(held.values())) if held else (word, 0)


def any_of(words: list[Word]) -> str:
    """Each term is quoted, so no text can be taken for query syntax."""
    return "(" + " OR ".join(f'"{term}"' for word in words for term in word) + ")"
