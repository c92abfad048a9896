"""Tells what was once said from what still holds. A note is corrected in place, but the past keeps the old words."""

from collections.abc import Iterator
from dataclasses import replace

from repaso.proposals.workspace import Workspace
from repaso.recall.pieces import Piece
from repaso.recall.shelf import Shelf
from repaso.search.corrections import FEWEST_WORDS, Correction, all_corrections
from repaso.search.terms import stems_of
from repaso.search.wording import repeats, sentences


def brought_up_to_date(pieces: list[Piece], ws: Workspace, shelf: Shelf) -> Iterator[Piece]:
    """What is no longer true says so, and comes with its successor, which the question's words may have missed."""
    corrections = [(ws.clock.day(correction.time), correction) for correction in all_corrections(ws.db)]
    for piece in pieces:
        since = (one for day, one in corrections if piece.is_history and piece.when and day >= piece.when[0])
        if correction := next((one for one in since if _overturns(one, piece)), None):
            yield replace(piece, superseded=True)
            successors = (line for line in shelf.pieces(correction.path) if correction.is_followed_by(line.text))
            yield from (replace(line, relevance=piece.relevance) for line in successors)
        else:
            yield piece


def _overturns(correction: Correction, piece: Piece) -> bool:
    if not correction.later.isdisjoint(piece.messages):
        return False
    if piece.path and not correction.earlier.isdisjoint(piece.messages) and correction.is_subject_of(piece.text):
        return True
    held = stems_of(piece.text)
    quotes = (quote for quote in correction.quotes if len(its := stems_of(quote)) >= FEWEST_WORDS and its <= held)
    if any(repeats(quote, piece.text) for quote in quotes):
        return True
    return not held.isdisjoint(stems_of(correction.old)) and any(map(correction.is_ignored_by, sentences(piece.text)))
