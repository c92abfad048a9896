"""Holds back changes that would take too much away, at once or a little at a time."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from functools import cache

from repaso.clock import stamp
from repaso.files import tidy_path
from repaso.memory.draft import Draft
from repaso.memory.header import body_of
from repaso.memory.labels import without_labels
from repaso.memory.layout import BELIEVED, LISTINGS, NOW, RELATED, TOPICS, Role
from repaso.memory.layouts.base import Layout
from repaso.memory.markdown import occurrences, section_text, statements
from repaso.memory.patches import REWORDED_SHARE
from repaso.memory.pointers import pointer_lines
from repaso.proposals.item import Record
from repaso.proposals.workspace import Workspace
from repaso.words import clip, count, covered, is_negated, stems

WINDOW = timedelta(days=30)
FILE_SHARE, FILE_LINES = 1 / 4, 10
STORE_SHARE, STORE_NOTES = 1 / 5, 5
SPOKEN_OF = 1 / 2

Standing = Callable[[str], list[tuple[str, set[str]]]]  # The statements of a file, each with its stems.


def too_much_lost(records: list[Record], ws: Workspace, before: Draft, after: Draft) -> list[tuple[Record, str]]:
    """The records, of those about to be applied, that need the person, each with the reason."""
    takers = [record for record in records if _takes_text(record, before)]
    held = []
    standing = cache(lambda path: [(line, stems(line)) for line in statements(after.text(path))])
    for record in takers:
        lost = _lost_lines(record, records, after, standing)
        if dropped := lost if record.only_carries else _dropped_in_a_merge(record, lost):
            held.append((record, f"This would survive nowhere else: “{clip(dropped[0], 200)}”"))
        elif record.only_carries and _leaves_its_store(record, records, ws):
            held.append((record, "It would then stand only in another store, which other agents load."))
        if record.item.action != "archive":
            body = body_of(before.text(record.path))
            record.lost = round(sum(len(line) * (1 - covered(line, record.text)) for line in lost))
            record.file_size = (len(body.strip().splitlines()), sum(map(len, statements(body))))
    if not takers:
        return []
    recent = _recently_applied(ws)
    stores = {ws.store.layout(record.path) for record in takers}
    return held + _drains(takers, recent) + [one for store in stores for one in _sweeps(takers, recent, before, store)]


def _takes_text(record: Record, before: Draft) -> bool:
    item = record.item
    if item.bookkeeping or item.action not in ("replace", "remove", "archive"):
        return False
    home = before.store.home
    if item.path == home.working and occurrences(section_text(before.text(item.path), home.section(NOW)), item.current):
        return False
    return record.role not in (Role.RELATIONSHIP, Role.OBSERVATIONS) or not item.kind


def _dropped_in_a_merge(record: Record, lost: list[str]) -> list[str]:
    """Citing a message beside the text that is merged excuses only the lines that the message speaks of."""
    is_merged = record.item.group and any(source.file == record.path for source in record.sources)
    said = " ".join(source.quote for source in record.sources if source.message and not source.inherited)
    return [line for line in lost if covered(line, said) < SPOKEN_OF] if is_merged else []


def _leaves_its_store(record: Record, records: list[Record], ws: Workspace) -> bool:
    """Each agent starts with its own notes, so a copy elsewhere is not the same to it. A project's files all load."""
    mates = [other for other in records if other.item.group and other.item.group == record.item.group]
    places = [other.path for other in mates if other.text] or [source.file for source in record.sources if source.file]
    elsewhere = {ws.store.layout(path) for path in places} - {ws.store.layout(record.path)}
    return any(not layout.is_wiki for layout in elsewhere)


def _lost_lines(record: Record, records: list[Record], after: Draft, standing: Standing) -> list[str]:
    keepers = [other for other in records if other.role in BELIEVED | {record.role}]
    places = {other.path for other in keepers} | {source.file for source in record.sources if source.file}
    # A quote counts as the surviving copy only if it is still in its file when all is done.
    cited = [
        source.quote for source in record.sources if source.file and covered(source.quote, after.text(source.file)) == 1
    ]
    reworded = [other.text for other in keepers] + [quote for quote in cited if covered(quote, record.item.current) < 1]

    def survives(line: str) -> bool:
        numbers = " ".join(re.findall(r"\d+", line))
        wanted = stems(line)
        copies = [other for path in places for other, has in standing(path) if wanted <= has]
        copies += [
            other for other in reworded if covered(line, other) >= REWORDED_SHARE and covered(numbers, other) == 1
        ]
        return any(not _is_opposite(line, other) for other in copies)

    taken = record.item.current
    for generated in pointer_lines(record.path, taken).values() if record.role in LISTINGS else ():
        taken = taken.replace(generated, "")
    for generated in pointer_lines(record.path, section_text(taken, RELATED)).values():
        taken = taken.replace(generated, "")
    return [line for line in statements(without_labels(taken)) if not survives(line)]


def _is_opposite(line: str, other: str) -> bool:
    """The same words with a "never" are no copy. In a longer text, the "never" may belong to another clause."""
    clauses = re.split(r"[.,;:] |\n", without_labels(other))
    its_own = [clause for clause in clauses if covered(line, clause) >= REWORDED_SHARE or covered(clause, line) == 1]
    return is_negated(line) != is_negated(" ".join(its_own) or other)


def _recently_applied(ws: Workspace) -> list[Record]:
    records = ws.ledger.select(
        "status = 'applied' AND role != ? AND cycle IN (SELECT id FROM cycles WHERE time >= ?)",
        [Role.DAY, stamp(ws.clock.now() - WINDOW)],
    )
    return [record for record in records if not record.approved and not record.item.bookkeeping]


def _drains(takers: list[Record], recent: list[Record]) -> list[tuple[Record, str]]:
    by_file = defaultdict(list)
    for record in takers:
        if record.lost:
            by_file[record.path].append(record)
    held = []
    for path, now in by_file.items():
        earlier = [record for record in recent if record.path == path and record.lost]
        lines, size = (max(record.file_size[n] for record in now + earlier) for n in (0, 1))
        share = sum(record.lost for record in now + earlier) / max(size, 1)
        if lines >= FILE_LINES and share > FILE_SHARE:
            when = "With the last 30 days' changes, this" if earlier else "This cycle"
            held += [(record, f"{when} would take away {min(share, 1):.0%} of {tidy_path(path)}.") for record in now]
    return held


def _sweeps(takers: list[Record], recent: list[Record], before: Draft, store: Layout) -> list[tuple[Record, str]]:
    def is_here(path: str) -> bool:
        return before.store.layout(path) is store

    now, earlier = ([r for r in lot if r.item.action == "archive" and is_here(r.path)] for lot in (takers, recent))
    archived, notes = len(now) + len(earlier), sum(map(is_here, before.paths(TOPICS))) + len(earlier)
    if archived <= max(STORE_NOTES, notes * STORE_SHARE):
        return []
    return [
        (record, f"That would make {archived} of {count(notes, 'note')} archived within 30 days.") for record in now
    ]
