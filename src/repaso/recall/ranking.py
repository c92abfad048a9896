"""Puts the lines in the order in which they get room, and gives each thing once."""

import re
from typing import NamedTuple

from repaso.recall.budget import Block
from repaso.recall.pieces import Piece
from repaso.recall.steering import Steering
from repaso.search.wording import repeats
from repaso.words import all_words, covered

MOST_LINES, MOST_BACKGROUND = 600, 30
RETOLD_SHARE = 0.5
# A share of the closest match. The best few lines stay, as search may have found them by their meaning.
FAINT, NEVER_FAINT = 0.7, 5
_CUE = re.compile(r"(?i)^\W*(?:please )?(?:remember|recuerda) (?:that|que) ")


class Ranked(NamedTuple):
    piece: Piece
    is_spare: bool  # It gets only the room that the others leave.


def ranked(pieces: list[Piece], steering: Steering, is_close: bool) -> list[Ranked]:
    """Best first. A thing is told by its note, else the journal, else the person's words."""
    worths = sorted(((steering.worth(piece), piece) for piece in pieces), key=lambda pair: -pair[0])[:MOST_LINES]
    kept = _without_copies(sorted(worths, key=lambda pair: _remoteness(pair[1])))
    last = _retellings(kept) | (set() if is_close else _faint_quotes(kept))
    places = {piece: (piece.superseded, piece in last, piece.block is Block.BACKGROUND) for piece in kept}
    order = sorted(kept, key=lambda piece: (places[piece], -kept[piece]))
    surplus = set([piece for piece in order if piece.block is Block.BACKGROUND][MOST_BACKGROUND:])
    return [Ranked(piece, is_spare=any(places[piece])) for piece in order if piece not in surplus]


def _retellings(worths: dict[Piece, float]) -> set[Piece]:
    """Each leaves its worth to the line that tells the thing first."""
    firsts, retellings = list[Piece](), set()
    for piece in worths:
        if piece.is_history and (first := next((one for one in firsts if _retells(piece, one)), None)):
            worths[first] = max(worths[first], worths[piece])
            retellings.add(piece)
        elif piece.block is not Block.BACKGROUND:
            firsts.append(piece)
    return retellings


def _faint_quotes(worths: dict[Piece, float]) -> set[Piece]:
    """Some chatter shares a word with any question. A note's line is shorter, and was thought worth keeping."""
    closest = max((piece.match for piece in worths), default=0)
    rest = sorted(worths, key=lambda piece: -worths[piece])[NEVER_FAINT:]
    return {piece for piece in rest if not piece.path and piece.match < FAINT * closest}


def _remoteness(piece: Piece) -> tuple[bool, ...]:
    return piece.block is Block.BACKGROUND, piece.is_history, not piece.path


def _without_copies(worths: list[tuple[float, Piece]]) -> dict[Piece, float]:
    """A line whose very words an earlier one has goes, and leaves that one its worth."""
    kept: dict[Piece, float] = {}
    holding: dict[str, list[Piece]] = {}
    for worth, piece in worths:
        words = all_words(said := _CUE.sub("", piece.text))
        rivals = min((holding.get(word, []) for word in words), key=len, default=[])
        twin = next((other for other in rivals if _stands_for(other, piece) and repeats(said, other.text)), piece)
        kept[twin] = max(kept.get(twin, 0), worth)
        for word in set(words) if twin is piece else ():
            holding.setdefault(word, []).append(piece)
    return kept


def _stands_for(one: Piece, other: Piece) -> bool:
    """A story does not stand for its episodes, which have their days; nor one project's words for another's."""
    same_project = one.project == other.project or not (one.project and other.project)
    return same_project and (one.block is Block.SUMMARIES) == (other.block is Block.SUMMARIES)


def _retells(piece: Piece, first: Piece) -> bool:
    """Whether it tells the same in other words."""
    if piece.superseded != first.superseded or piece.messages.isdisjoint(first.messages):
        return False
    # A message may hold several things, and the one that is asked for may not have been kept.
    return covered(piece.text, first.text) >= RETOLD_SHARE if piece.path else piece.match <= first.match
