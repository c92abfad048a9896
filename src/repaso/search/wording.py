"""Compares texts by their very words."""

import re

from repaso.memory.labels import without_labels
from repaso.memory.links import without_links
from repaso.words import all_words, is_negated, squash


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+(?=[^a-z(])|(?<=[。！？])(?=.)|(?<=\(inferred\))\s+", squash(text))


def wording(text: str) -> str:
    """Its bare words, in a form in which `in` compares whole ones."""
    return f" {' '.join(all_words(without_labels(without_links(text))))} "


def repeats(text: str, other: str) -> bool:
    """Whether the other text has these very words, in this order."""
    return wording(text) in wording(other) and is_negated(text) == is_negated(other)
