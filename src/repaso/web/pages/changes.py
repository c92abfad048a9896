"""A change and the words behind it, as the review, the log and a note show them."""

from dataclasses import dataclass, field

from repaso.proposals.item import Record, Source
from repaso.proposals.page import QUOTES_SHOWN
from repaso.proposals.wording import Pieces, bare, changed_words, proposed_text, shown_sources
from repaso.proposals.workspace import Workspace
from repaso.reports.talk import Stretch, around, with_quote

MARGIN_CHARACTERS = 160


@dataclass(frozen=True)
class Quote:
    source: Source
    pieces: Pieces
    talk: Stretch | None


@dataclass(frozen=True)
class Change:
    record: Record
    current: Pieces
    proposed: Pieces
    quotes: list[Quote]
    earlier_quotes: int
    has_file: bool
    neighbours: list[str] = field(default_factory=list)  # The lines that an addition will follow.


def change(record: Record, ws: Workspace) -> Change:
    item, sources = record.item, shown_sources(record)
    current = item.path if item.action in ("move", "restore") else bare(item.current)
    quotes = [_quote(source, ws) for source in sources[-QUOTES_SHOWN:]]
    marked = changed_words(current, proposed_text(record))
    return Change(record, *marked, quotes, len(sources) - len(quotes), ws.store.exists(record.path))


def _quote(source: Source, ws: Workspace) -> Quote:
    talk = around(ws, source.message, reach=1) if source.message and source.quote else None
    return Quote(source, with_quote(talk.message.text if talk else "", source.quote, MARGIN_CHARACTERS), talk)
