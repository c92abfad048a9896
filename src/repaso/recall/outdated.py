"""Tells what was once said from what still holds. A note is corrected in place, but the past keeps the old words."""

from datetime import date
from typing import NamedTuple

from repaso.memory.layout import KNOWLEDGE
from repaso.proposals.item import Record
from repaso.proposals.labels import without_labels
from repaso.proposals.workspace import Workspace
from repaso.recall.holds import repeats, sentences
from repaso.words import is_negated, stems

# So much of a line that was taken back makes another sentence the same claim.
SAME_CLAIM = 0.6


class Correction(NamedTuple):
    day: date
    negated: bool
    old: set[str]
    new: set[str]
    quotes: list[str]  # What the old line rested on, which may be in other words or another language.

    def overturns(self, sentence: str) -> bool:
        words, added = stems(sentence), self.new - self.old
        if added and added <= words:
            return False
        # With no successor, or one that only adds a "not", no single word marks the old claim.
        has_what_went = not added or self.old - self.new <= words
        is_alike = len(self.old & words) >= SAME_CLAIM * len(self.old) and is_negated(sentence) == self.negated
        return has_what_went and is_alike


class Outdated:
    def __init__(self, ws: Workspace) -> None:
        changes = ws.ledger.select(
            f"""status = 'applied' AND dismissed_by IS NOT 'person' AND role IN ({", ".join("?" * len(KNOWLEDGE))})
                AND json_extract(body, '$.item.action') IN ('replace', 'remove', 'archive')
                AND json_extract(body, '$.item.bookkeeping') IS NULL
                AND json_extract(body, '$.item.kind') IS NOT 'twin'""",
            list(KNOWLEDGE),
        )
        told = (change for change in changes if change.said and not change.only_carries)
        self._corrections = [correction for change in told if (correction := _correction(change, ws))]

    def covers(self, text: str, day: date) -> bool:
        later, words = [one for one in self._corrections if one.day >= day], stems(text)
        return any(
            any(repeats(quote, text) for quote in correction.quotes if stems(quote) <= words)
            or (bool(correction.old & words) and any(map(correction.overturns, sentences(text))))
            for correction in later
        )


def _correction(change: Record, ws: Workspace) -> Correction | None:
    """None for a change that only adds to a line."""
    current, proposed = without_labels(change.item.current), change.item.proposed
    old, new = stems(current), stems(proposed)
    if not old or (old <= new and is_negated(current) == is_negated(proposed)):
        return None
    gone = ws.ledger.dismissals("path = ? AND dismissed_by = 'repaso'", [change.path])
    origins = [one.record for one in gone if one.record.said < change.said and old <= stems(one.record.text)]
    origins += [one.record for one in gone if repeats(one.record.item.proposed, current)]
    quotes = {source.quote for origin in origins for source in origin.sources if len(stems(source.quote)) > 1}
    quotes -= {source.quote for source in change.sources}
    return Correction(ws.clock.day(change.said), is_negated(current), old, new, list(quotes))
