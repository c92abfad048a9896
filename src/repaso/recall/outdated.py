"""Tells what was once said from what still holds. A note is corrected in place, but the past keeps the old words."""

from datetime import date
from typing import NamedTuple

from repaso.memory.labels import without_labels
from repaso.memory.layout import KNOWLEDGE, Role
from repaso.proposals.item import Record
from repaso.proposals.precedent import same_change
from repaso.proposals.workspace import Workspace
from repaso.recall.holds import repeats, sentences
from repaso.search.terms import query_words
from repaso.words import is_negated

# So much of a line that was taken back makes another sentence the same claim.
SAME_CLAIM = 0.6


def terms(text: str) -> set[str]:
    """Search's stems, which unlike the crude ones take "deploy goes" and "deploys go" for the same."""
    return {word[0] for word in query_words(text)}


class Correction(NamedTuple):
    path: str
    day: date
    negated: bool
    old: set[str]
    new: set[str]
    quotes: dict[str, set[str]]  # What the old line rested on, perhaps in another language, with its terms.

    def overturns(self, sentence: str) -> bool:
        words, added = terms(sentence), self.new - self.old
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

    def correction_of(self, text: str, day: date) -> Correction | None:
        """What has overturned the text since that day."""
        words = terms(text)
        for correction in (one for one in self._corrections if one.day >= day):
            is_quoted = any(its <= words and repeats(quote, text) for quote, its in correction.quotes.items())
            if is_quoted or (correction.old & words and any(map(correction.overturns, sentences(text)))):
                return correction
        return None


def _correction(change: Record, ws: Workspace) -> Correction | None:
    """None for a change that only adds to a line."""
    current, proposed = without_labels(change.item.current), change.item.proposed
    old, new = terms(current), terms(proposed)
    if not old or (old <= new and is_negated(current) == is_negated(proposed)):
        return None
    gone = ws.ledger.dismissals("path = ? AND dismissed_by = 'repaso'", [change.path])
    origins = [one.record for one in gone if one.record.said < change.said and old <= terms(one.record.text)]
    origins += [one.record for one in gone if repeats(one.record.item.proposed, current)]
    quotes = {source.quote for origin in origins for source in origin.sources if len(terms(source.quote)) > 1}
    entries = ws.ledger.citing(source.message for origin in origins for source in origin.sources if source.message)
    quotes |= {e.item.proposed for e in entries if e.role is Role.DAY and any(same_change(e, one) for one in origins)}
    quotes -= {source.quote for source in change.sources}
    return Correction(
        change.path, ws.clock.day(change.said), is_negated(current), old, new, {quote: terms(quote) for quote in quotes}
    )
