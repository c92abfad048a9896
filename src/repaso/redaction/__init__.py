"""Finds secrets in text and blanks them: tokens by their shape, anything else by the words that lead up to it."""

from repaso.redaction.cues import by_cue
from repaso.redaction.nearby import near_a_key, near_a_password
from repaso.redaction.numbers import by_check_digits
from repaso.redaction.shapes import by_shape, long_words
from repaso.redaction.values import MARKER

__all__ = ["MARKER", "find_secrets", "redact"]

Span = tuple[int, int]


def find_secrets(text: str) -> list[str]:
    return [text[start:end] for start, end in _spans(text)]


def redact(text: str) -> str:
    """The text with MARKER for each secret. What comes out holds none, so redacting again changes nothing."""
    while spans := _spans(text):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        text = MARKER.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return text


def _spans(text: str) -> list[Span]:
    # One byte for each character, so that places in the copy are places in the text.
    folded = text.encode("ascii", "replace").lower()
    found = [*by_cue(text, folded), *near_a_password(text, folded), *by_check_digits(text, folded)]
    for word in long_words(folded):
        found += [*by_shape(text, *word), *near_a_key(text, folded, *word)]
    merged: list[Span] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
