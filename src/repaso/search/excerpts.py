"""The part of a hit that a person wants to see, and which of its words matched."""

import re

from repaso.memory.labels import uncommented
from repaso.search.terms import as_word, query_words, words_of
from repaso.words import squash

_PIECE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
READ_CHARACTERS = 200_000


def highlighted(text: str, query: str, size: int) -> list[tuple[str, bool]]:
    """About `size` characters from where the query's words gather, in pieces that are marked if they match."""
    text = "\n".join(filter(None, map(squash, uncommented(text[:READ_CHARACTERS]).splitlines())))
    wanted = {term for word in query_words(query) for term in word}
    matches = [(found.span(), terms) for found in _PIECE.finditer(text) if (terms := wanted & _terms(found[0]))]
    start = _best_start(matches, size) if len(text) > size else 0
    start = _word_start(text, max(0, min(start, len(text) - size)))
    end = len(text) if start + size >= len(text) - 20 else _word_start(text, start + size)
    pieces, at = [("…" * (start > 0), False)], start
    for (first, last), _ in matches:
        if start <= first and last <= end:
            pieces += [(text[at:first], False), (text[first:last], True)]
            at = last
    return [*pieces, (text[at:end].rstrip() + "…" * (end < len(text)), False)]


def _terms(piece: str) -> set[str]:
    return {term for word in words_of(piece) for term in as_word(word)}


def _best_start(matches: list[tuple[tuple[int, int], set[str]]], size: int) -> int:
    lead = size // 4

    def variety(position: int) -> int:
        reach = matches[position][0][0] + size - lead
        return len({term for (_, end), terms in matches[position : position + 20] if end <= reach for term in terms})

    return matches[max(range(len(matches)), key=variety)][0][0] - lead if matches else 0


def _word_start(text: str, at: int) -> int:
    return text.rfind(" ", max(0, at - 20), at) + 1 or at
