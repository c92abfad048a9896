"""An item on the terminal, in one line, in full or in a tally, and as JSON.

Only `review` speaks the person's language. The other commands are in English throughout, their items too.
"""

from typing import Any

from repaso.cli.terminal import COLOURS, Part, field, say
from repaso.clock import Clock
from repaso.files import tidy_path
from repaso.language import speaking, t, translated
from repaso.proposals.item import Record, Status
from repaso.proposals.wording import (
    bare,
    changed_words,
    proposed_text,
    reason,
    shown_quote,
    shown_sources,
    verb,
    who_and_when,
)
from repaso.reports import log
from repaso.words import clip, squash


def as_json(record: Record) -> dict[str, Any]:
    item = record.item
    return {
        "id": record.id,
        "path": item.path,
        "status": record.status,
        "reason": record.verdict or item.reason,
        "action": item.action,
        "section": item.section,
        "group": item.group or None,
        "current": item.current,
        "proposed": item.proposed,
        "basis": record.basis.word,
        "cycle": record.cycle,
        "evidence": [
            {"message": source.message, "conversation": source.conversation, "agent": source.agent}
            | {"time": source.time, "quote": source.quote, "purged": not source.quote}
            if source.message
            else {"file": source.file, "quote": source.quote}
            for source in record.sources
        ],
    }


@speaking("en")
def tally(records: list[Record]) -> str:
    return log.tally(records)


@speaking("en")
def show_briefly(record: Record) -> None:
    gist = (record.item.reason if record.item.bookkeeping else "") or proposed_text(record) or record.item.reason
    status = (word := log.shown_status(record), COLOURS.get(word, ""))
    field(status, (record.id, "cyan"), f" {verb(record)} ", (clip(tidy_path(record.path), 120), "bold"))
    if gist:
        field("", clip(squash(gist), 200))
    if record.status in (Status.REJECTED, Status.STALE):
        field("", (record.verdict, "dim"))


@speaking("en")
def show_fully(record: Record, clock: Clock) -> None:
    show_for_review(record, clock)


@speaking("en")
def show_sources(record: Record, clock: Clock, with_ids: bool = False) -> None:
    _show_sources(record, clock, with_ids)


def show_for_review(record: Record, clock: Clock) -> None:
    item = record.item
    place = tidy_path(item.path)
    say((f"{verb(record)} {place}" + f" › {item.section}" * bool(item.section), "bold"), "  ", (record.id, "cyan"))
    current, proposed = _marked(bare(item.current), proposed_text(record))
    field(t("Current"), *current or [(item.path if item.action == "move" else t("nothing yet"), "dim")])
    field(
        t("Proposed"), *proposed or [(t("moved to the archive") if item.action == "archive" else t("removed"), "dim")]
    )
    if item.reason:
        field(t("Reason"), reason(record))
    _show_sources(record, clock)
    if record.verdict:
        field(t("Waits") if record.status is Status.QUEUED else t("Outcome"), translated(record.verdict))


def _show_sources(record: Record, clock: Clock, with_ids: bool = False) -> None:
    for number, source in enumerate(shown_sources(record)):
        who, where = who_and_when(source, clock)
        conversation = f", conversation {source.conversation}" * (with_ids and bool(source.conversation))
        field(t("Evidence") * (number == 0), shown_quote(source), (f"\n{who} {where}{conversation}", "dim"))


def _marked(current: str, proposed: str) -> tuple[list[Part], list[Part]]:
    """Both texts in colour, with the words that differ standing out."""
    old, new = (
        [(text, colour + " bold underline" * differs) for text, differs in pieces]
        for pieces, colour in zip(changed_words(current, proposed), ("red", "green"), strict=True)
    )
    return [*old], [*new]
