"""Redaction for wake. Compiling its patterns can take as long as all the rest, so lines that passed are remembered."""

import zlib
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from repaso.places import read_text

FILE = "wake/screened"
LINES_KEPT = 3_000


def without_secrets(text: str, state: Path) -> str:
    # An upgrade may bring new patterns.
    patterns = str(max(file.stat().st_mtime_ns for file in Path(__file__).parents[1].glob("redaction/*.py")))
    installed, *passed = read_text(state / FILE).split() or [""]
    passed = passed if installed == patterns else []
    if set(_checksums(text)).issubset(passed):
        return text
    from repaso.redaction import redact

    text = redact(text)
    latest = list(dict.fromkeys([*_checksums(text), *passed]))[:LINES_KEPT]
    # Not atomically: a damaged list only costs time.
    with suppress(OSError):
        (state / FILE).write_text(" ".join([patterns, *latest]))
    return text


def _checksums(text: str) -> list[str]:
    """Of each line with the one before, where its cue may stand."""
    pairs = pairwise(["", *filter(str.strip, text.split("\n"))])
    return [f"{zlib.crc32(repr(pair).encode()):08x}" for pair in pairs]
