"""How much each note is used: read by an agent, or handed to one. What the cycles read never counts."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from repaso.memory.draft import Draft
from repaso.memory.header import as_date, as_number, fields_of, is_set
from repaso.memory.layout import TOPICS, has_type, is_rule
from repaso.proposals.item import Item, Record, Status
from repaso.proposals.reads import reads_by_path
from repaso.proposals.verify import Aftermath
from repaso.state.database import transaction
from repaso.state.progress import Progress
from repaso.words import readable


class Use(NamedTuple):
    path: str
    last: date  # When it was last read or added to; failing that, when repaso first saw it.
    known: bool  # `last` is a real use.
    reads: int
    salience: int
    project: str
    binding: bool  # A rule, or part of the profile.
    seasonal: bool


def is_seasonal(text: str) -> bool:
    return is_set(fields_of(text).get("seasonal")) or has_type(text, "seasonal")


class _Stated(NamedTuple):
    """What a note says of itself."""

    dates: list[date]
    reads: int
    salience: int
    project: str
    is_rule: bool
    is_seasonal: bool


@lru_cache(maxsize=20_000)
def _stated_in(text: str) -> _Stated:
    fields = fields_of(text)
    dates = [day for name in ("created", "last_accessed", "modified") if (day := as_date(fields.get(name)))]
    reads, salience = as_number(fields.get("access_count")), as_number(fields.get("salience"))
    return _Stated(dates, reads, salience, str(fields.get("project") or ""), is_rule(text), is_seasonal(text))


def _is_written_now(record: Record) -> bool:
    return record.status is Status.DEFERRED and not record.item.bookkeeping


def uses(after: Aftermath) -> list[Use]:
    ws, draft, today = after.ws, after.draft, after.ws.clock.today()
    written = {
        path: (ws.clock.day(time), salience or 0)
        for path, time, salience in ws.db.execute(
            """SELECT path, max(time), max(json_extract(body, '$.item.salience')) FROM items
               JOIN cycles ON cycle = cycles.id
               WHERE items.status = 'applied' AND role IN (SELECT value FROM json_each(?))
               AND (json_extract(body, '$.item.bookkeeping') IS NULL OR json_extract(body, '$.item.kind') = 'use')
               GROUP BY path""",
            [json.dumps(list(TOPICS))],
        )
    } | {record.path: (today, record.item.salience) for record in after.records if _is_written_now(record)}
    first_seen = dict(ws.db.execute("SELECT path, day FROM first_seen").fetchall())
    found, new = [], []
    # Where notes have no counters, the reads on record stand in for them.
    is_uncounted = any(not layout.keeps_counters for layout in (ws.store.home, *ws.store.others))
    on_record = reads_by_path(ws) if is_uncounted else {}
    for path in draft.paths(TOPICS):
        text, layout = draft.text(path), ws.store.layout(path)
        stated, (changed, salience) = _stated_in(text), written.get(path, (None, 0))
        reads = (
            []
            if layout.keeps_counters
            else [read.day for read in (*on_record.get(path, ()), *on_record.get(layout.archive_of(path), ()))]
        )
        dates = [*stated.dates, *reads, changed] if changed else stated.dates + reads
        if not dates and path not in first_seen:
            new.append((readable(path), str(today)))
        found.append(
            Use(
                path,
                max(*(dates or [as_date(first_seen.get(path)) or today]), layout.since or date.min),
                bool(dates),
                stated.reads + len(reads),
                max(stated.salience, salience),
                stated.project,
                stated.is_rule or draft.is_profile(path) or layout.is_kept(text),
                stated.is_seasonal,
            )
        )
    with transaction(ws.db):
        ws.db.executemany("INSERT OR IGNORE INTO first_seen VALUES (?, ?)", new)
    return found


def new_reads(after: Aftermath, stage: str) -> dict[str, list[date]]:
    progress = Progress(after.ws.db, stage)
    reads = reads_by_path(after.ws, progress.open_condition("reads.id"))
    after.questions.deal_with(progress, [read.id for its_reads in reads.values() for read in its_reads])
    return {path: [read.day for read in its_reads] for path, its_reads in reads.items()}


def count_reads(after: Aftermath) -> Iterator[Item]:
    draft, store = after.draft, after.ws.store
    by_note: dict[str, list[date]] = defaultdict(list)
    for path, days in new_reads(after, "usage").items():
        by_note[path if draft.exists(path) else store.live_path(path)] += days
    for path, days in by_note.items():
        layout, text = store.layout(path), draft.text(path)
        if layout.counts_its_own_reads:
            days = [day for day in days if day > (as_date(fields_of(text).get("last_accessed")) or date.min)]
        is_counted = layout.keeps_counters and store.role(path) in TOPICS and not layout.is_kept(text)
        if days and is_counted and draft.exists(path) and not draft.is_profile(path):
            yield Item("stamp", path, fields=_counters(path, days, draft), bookkeeping=True)


def _counters(path: str, days: list[date], draft: Draft) -> dict[str, str | int]:
    fields = fields_of(draft.text(path))
    return {
        **({} if "created" in fields else {"created": str(min(days))}),
        "last_accessed": str(max(*days, as_date(fields.get("last_accessed")) or date.min)),
        "access_count": as_number(fields.get("access_count")) + len(days),
    }
