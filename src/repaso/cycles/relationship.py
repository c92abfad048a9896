"""Five lines on how the person and their agents get on. They describe, and never instruct."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from repaso.memory.draft import Draft
from repaso.memory.layout import RELATIONSHIP, Role
from repaso.proposals.item import Evidence, Item, Record
from repaso.proposals.verify import Aftermath
from repaso.proposals.workspace import Workspace
from repaso.words import clip, stems

LINE_CHARACTERS = 160
ENTRIES_CITED = 5
_COUNT = re.compile(r"- Conversations so far: .*")
_NAMES = ("Trust", "Last interaction", "Its tone", "Next likely need")
_SUMMARY = re.compile(rf"(?:- (?:{'|'.join(_NAMES)}): .*\n?)+")


class Rapport(Struct):
    trust: str
    last_interaction: str
    tone: str
    next_need: str


def shown_summary(draft: Draft) -> str:
    found = _SUMMARY.search(draft.standard(RELATIONSHIP))
    return clip(found[0].strip(), LINE_CHARACTERS * 5) if found else ""


def keep_current(rapport: dict[str, Rapport], after: Aftermath) -> Iterator[Item]:
    """`rapport` has, for each message, what the reply to its request said. The latest journal entry decides."""
    ws, text = after.ws, after.draft.standard(RELATIONSHIP)
    path = ws.store.place(RELATIONSHIP)
    if not ws.settings.memory.relationship:
        if text and ws.history.was_created_here(path):
            yield Item("archive", RELATIONSHIP, reason="The summary is switched off in the settings.", bookkeeping=True)
        return
    entries = [record for record in after.records if record.role is Role.DAY and record.item.kind]
    latest = max(entries, key=lambda record: record.said, default=None)
    said = latest and next((rapport[source.message] for source in latest.sources if source.message in rapport), None)
    # No second check reads the summary, so it has at least to speak of what happened.
    happened = stems(" ".join(f"{record.item.proposed} {record.item.project}" for record in entries))
    said = said if said and stems(said.last_interaction) & happened else None
    is_news = latest and all(record.said <= latest.said for record in ws.ledger.in_effect(path))
    if (said and is_news) or _COUNT.search(text):
        yield from _renewed(_COUNT, text, Item("add", RELATIONSHIP, proposed=_count(ws), bookkeeping=True))
    if latest and said and is_news:
        yield from _renewed(_SUMMARY, text, _summary(said, entries, latest, ws))


def _count(ws: Workspace) -> str:
    query = """SELECT count(DISTINCT conversation) FROM messages
               WHERE speaker = 'human' AND time <= ? AND (NOT withdrawn OR text = '')"""
    return f"- Conversations so far: {ws.db.execute(query, (ws.horizon,)).fetchone()[0]}"


def _summary(said: Rapport, entries: list[Record], latest: Record, ws: Workspace) -> Item:
    last = f"{ws.clock.day(latest.said)}, {said.last_interaction}"
    lines = zip(_NAMES, (said.trust, last, said.tone, said.next_need), strict=True)
    same_project = sorted((r for r in entries if r.item.project == latest.item.project), key=lambda record: record.said)
    return Item(
        "add",
        RELATIONSHIP,
        proposed="\n".join(
            f"- {name}: {clip(' '.join(line.split()), LINE_CHARACTERS) or 'unknown'}" for name, line in lines
        ),
        reason="Inferred from the latest journal entries.",
        evidence=tuple(Evidence(record.item.proposed, file=record.path) for record in same_project[-ENTRIES_CITED:]),
        observed=True,
        kind="summary",
    )


def _renewed(pattern: re.Pattern[str], text: str, item: Item) -> Iterator[Item]:
    current = found[0].strip() if (found := pattern.search(text)) else ""
    if current != item.proposed:
        yield replace(item, action="replace" if current else "add", current=current)
