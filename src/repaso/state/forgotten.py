"""What the person had repaso forget, kept as salted hashes that can still find it in any text.

A text is known by its words in their order, whatever their case and accents and whatever stands between them.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from repaso.errors import RepasoError
from repaso.files import tidy_path, write_atomically
from repaso.words import all_words, word_spans

MARK = "[forgotten]"
VERDICT = "You had it forgotten."
FILE = "forgotten.txt"
BROUGHT_BACK = "forget-again"  # Stands from a restore of older files until they have been purged.

_LINE = re.compile(r"1 ([0-9a-f]{32}) ([1-9]\d{0,5}) (\d{1,6}) ([0-9a-f]{2}) ([0-9a-f]{64})")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt\\])")
_DATE = re.compile(r"\b(?:19|20)\d\d-(?:W\d\d|(?:0\d|1[0-2])(?:-\d\d)?)(?!\d)")
_WORDS_CACHED = 200_000

Span = tuple[int, int]


class Hash(NamedTuple):
    salt: bytes
    length: int  # in words
    # One byte of the hash of the word at `anchor`. It spares hashing 255 of 256 places, and gives away little.
    anchor: int
    hint: bytes
    digest: bytes

    @classmethod
    def of(cls, text: str) -> "Hash":
        """`text` must have a word in it."""
        salt, words = os.urandom(16), all_words(text)
        longest = max(words, key=len)
        return cls(salt, len(words), words.index(longest), _digest(salt, [longest])[:1], _digest(salt, words))

    def line(self) -> str:
        return f"1 {self.salt.hex()} {self.length} {self.anchor} {self.hint.hex()} {self.digest.hex()}\n"


class Forgotten:
    """False while nothing has been forgotten."""

    def __init__(self, hashes: Iterable[Hash] = (), folders: Sequence[Path] = ()) -> None:
        """The paths of the home folder and of `folders` are spared: without them, no file could be found again."""
        self.hashes = frozenset(hashes)
        self._spared = {str(Path.home()), *map(str, folders), *map(tidy_path, folders)} if self.hashes else set()
        self._seen: set[str] = set()
        self._anchors: dict[str, list[Hash]] = {}

    def __bool__(self) -> bool:
        return bool(self.hashes)

    def export(self) -> str:
        """One line a hash, in a fixed order. The union of two machines' lines is their merge."""
        return "".join(sorted(hash.line() for hash in self.hashes))

    def found_in(self, text: str) -> bool:
        return bool(self.spans(text))

    def mask(self, text: str, mark: str = MARK) -> str:
        kept, position = [], 0
        for start, end in self.spans(text):
            kept += [text[position:start], mark]
            position = end
        return "".join(kept) + text[position:]

    def spans(self, text: str) -> list[Span]:
        """Where forgotten text stands, in order and without overlap."""
        if not self.hashes:
            return []
        found = list(self._find(text))
        if "\\" in text and _ESCAPE.search(text):
            # Pasted JSON or code, where "\nAna" is no longer the word "Ana".
            plain = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", text)
            found += [(_escaped(text, start), _escaped(text, end)) for start, end in self._find(plain)]
        spared = [
            at.span() for path in self._spared if found for at in re.finditer(re.escape(path) + r"(?![\w-])", text)
        ]
        # Whoever forgets the PIN 2026 does not mean that year's journal.
        spared += [at.span() for at in _DATE.finditer(text) if at.span() not in found] if found else []
        merged: list[Span] = []
        for start, end in sorted(found):
            if any(first <= start and end <= last for first, last in spared):
                continue
            if merged and start < merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        return merged

    def _find(self, text: str) -> Iterator[Span]:
        words = all_words(text)
        self._meet(distinct := set(words))
        if self._anchors.keys().isdisjoint(distinct):
            return
        places: list[Span] = []
        for at, word in enumerate(words):
            for hash in self._anchors.get(word, ()):
                first = at - hash.anchor
                if first >= 0 and _digest(hash.salt, words[first : first + hash.length]) == hash.digest:
                    places = places or word_spans(text)
                    yield places[first][0], places[first + hash.length - 1][1]

    def _meet(self, words: set[str]) -> None:
        if len(self._seen) > _WORDS_CACHED:
            self._seen, self._anchors = set(), {}
        for word in words - self._seen:
            if hashes := [hash for hash in self.hashes if _digest(hash.salt, [word])[:1] == hash.hint]:
                self._anchors[word] = hashes
        self._seen |= words


def parse(exported: str) -> Forgotten:
    """Passes over any line that is no hash, such as a conflict marker."""
    lines = filter(None, (_LINE.fullmatch(line.strip()) for line in exported.splitlines()))
    unhex = bytes.fromhex
    return Forgotten(Hash(unhex(m[1]), int(m[2]), int(m[3]), unhex(m[4]), unhex(m[5])) for m in lines)


def load_forgotten(state: Path) -> Forgotten:
    try:
        return parse((state / FILE).read_text(encoding="utf-8-sig", errors="replace"))
    except (FileNotFoundError, NotADirectoryError):
        return Forgotten()
    except OSError as error:
        # To go on without it would let the forgotten text back in.
        raise RepasoError(
            f"{tidy_path(state / FILE)} cannot be read: {error.strerror}. Check its permissions."
        ) from None


def keep_forgotten(state: Path, more: Forgotten) -> int:
    """Adds to this machine's hashes, and returns how many were new. The caller holds the lock."""
    known = load_forgotten(state).hashes
    if new := more.hashes - known:
        write_atomically(state / FILE, Forgotten(known | new).export().encode(), 0o600)
    return len(new)


def _digest(salt: bytes, words: Sequence[str]) -> bytes:
    return blake2b(" ".join(words).encode(), salt=salt, digest_size=32).digest()


def _escaped(text: str, position: int) -> int:
    """The place in `text` of a place in its unescaped form."""
    for escape in _ESCAPE.finditer(text):
        if escape.start() >= position:
            break
        position += len(escape[0]) - 1
    return position
