"""An item on the terminal, in one line, in full or in a tally, and as JSON.

Only `review` speaks the person's language. The other commands are in English throughout, their items too.
"""

import re
from collections import Counter
from difflib import SequenceMatcher
from typing import Any

from repaso.cli.terminal import COLOURS, Part, field, say
from repaso.clock import Clock
from repaso.files import tidy_path
from repaso.language import speaking, t, translated
from repaso.memory.layout import Role
from repaso.proposals.item import Record, Status
from repaso.proposals.wording import bare, proposed_text, reason, shown_quote, shown_sources, verb, who_and_when
from repaso.words import clip, count, squash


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


def is_routine(record: Record) -> bool:
    retold = record.item.kind == "story" or record.role in (Role.DAY, Role.RELATIONSHIP)
    return record.status is Status.APPLIED and (retold or record.item.bookkeeping)


def tally(records: list[Record]) -> str:
    def label(record: Record) -> tuple[str, str]:
        if not is_routine(record):
            return ("known already",) * 2 if record.known else (str(record.status),) * 2
        if record.item.action == "merge":
            return "file received", "files received"
        if record.item.bookkeeping and record.item.action == "archive":
            return "archived", "archived"
        if record.item.bookkeeping or record.role is Role.RELATIONSHIP:
            return "chore", ""
        return ("journal entry", "journal entries") if record.role is Role.DAY else ("story sentence", "")

    counts = Counter(map(label, sorted(records, key=is_routine)))
    return ", ".join(count(number, *names) for names, number in counts.items()) or "nothing to change"


@speaking("en")
def show_briefly(record: Record) -> None:
    gist = (record.item.reason if record.item.bookkeeping else "") or proposed_text(record) or record.item.reason
    status = (str(record.status), COLOURS.get(record.status, ""))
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
    before, after = (re.findall(r"\w+|\W", text) for text in (current, proposed))
    old: list[Part] = []
    new: list[Part] = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        emphasis = " bold underline" * (tag != "equal" and bool(before and after))
        old += [("".join(before[start:end]), "red" + emphasis)] * (start < end)
        new += [("".join(after[new_start:new_end]), "green" + emphasis)] * (new_start < new_end)
    return old, new
