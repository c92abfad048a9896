"""What is not given back as memory, in whichever form it was kept: a journal line, a story, or the words themselves."""

import re
from functools import cached_property

from repaso.conversations.message import Message
from repaso.proposals.evidence import typed
from repaso.proposals.item import Record
from repaso.proposals.precedent import same_quotes
from repaso.proposals.workspace import Workspace
from repaso.recall.withheld import entries_behind, unapproved_changes, withheld_lines
from repaso.search.wording import sentences, wording
from repaso.state.machines import standing
from repaso.wake.prepared import fingerprint
from repaso.words import squash, stems

# Fewer words than this, such as "yes, do that", say something else in another message.
TELLING_STEMS = 2


class Holds:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    @cached_property
    def _lines(self) -> set[str]:
        return set(withheld_lines(self._ws))

    @cached_property
    def _changes(self) -> list[Record]:
        return unapproved_changes(self._ws)

    @cached_property
    def unapproved_here(self) -> set[str]:
        return {fingerprint(entry.text) for entry in entries_behind(self._changes, self._ws)}

    @cached_property
    def _unapproved_lines(self) -> set[str]:
        return self.unapproved_here.union(*(other.unapproved for other in standing(self._ws.db).others))

    @cached_property
    def _quotes(self) -> set[str]:
        return {source.quote for record in self._changes for source in record.sources if source.speaker == "human"}

    @cached_property
    def _retellings(self) -> list[str]:
        """A story may have been told before the person said no."""
        return [
            story.item.proposed
            for record in self._changes
            for story in self._ws.ledger.citing(source.message for source in record.sources if source.message)
            if story.item.kind == "story" and same_quotes(story, record)
        ]

    def cover_entry(self, line: str) -> bool:
        return fingerprint(line) in self._lines

    def is_unapproved(self, line: str) -> bool:
        """Whether this journal line is behind a change that waits or was refused. Others are withheld too."""
        return fingerprint(line) in self._unapproved_lines

    def cover_story(self, sentence: str) -> bool:
        own = wording(sentence)
        return any(own in told or told in own for told in map(wording, self._retellings))

    def cover_message(self, message: Message) -> bool:
        return message.speaker == "human" and self.words_left(message) != squash(typed(message))

    def words_left(self, message: Message) -> str:
        """What the person typed, without each sentence that such a change quotes, from this message or another."""
        text = squash(typed(message))
        cited = {source.quote for record in self._changes for source in record.sources if source.message == message.id}
        spans = [
            found.span()
            for quote in self._quotes
            if quote.lower() in text.lower() and (quote in cited or len(stems(quote)) >= TELLING_STEMS)
            for found in re.finditer(re.escape(quote), text, re.IGNORECASE)
        ]
        kept, end = [], 0
        for sentence in sentences(text) if spans else [text]:
            start = text.index(sentence, end)
            end = start + len(sentence)
            kept += [sentence] * (not any(start < last and first < end for first, last in spans))
        return " ".join(kept)
