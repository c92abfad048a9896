"""Has FTS5 pick the messages worth a closer look, in a time that hardly grows with the archive."""

import json
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from repaso.search.query import Query, any_of
from repaso.state.database import Database

# The most matches that are ranked. Beyond it, the latest are.
POOL = 2_000
# FTS5 reads all of a word's entries in order to weigh it, so the commonest words wait for the closer look.
WEIGHED = 50_000


class Bounds(NamedTuple):
    """Empty fields bound nothing. The times are stamps."""

    agent: str = ""
    folders: tuple[str, ...] = ()
    start: str = ""
    end: str = ""


def likely_messages(index: Database, query: Query, bounds: Bounds, limit: int) -> Iterator[int]:
    """Their seqs, best first. One may come twice."""
    given = {
        "agent = :agent": bounds.agent,
        "project IN (SELECT value FROM json_each(:folders))": bounds.folders,
        "time >= :start": bounds.start,
        "time < :end": bounds.end,
    }
    where = "".join(f" AND {condition}" for condition, value in given.items() if value)
    # A query that names a period is run twice, within it and beyond.
    pool = POOL // 2 if query.period else POOL
    values = {**bounds._asdict(), "folders": json.dumps(bounds.folders), "pool": max(pool, limit)}
    values["first"], values["last"] = _span(index, bounds)
    for expression in _expressions(query):
        rows = index.execute(
            f"""SELECT id FROM (
                    SELECT words.rowid AS id, bm25(words) AS rank
                    FROM words {"CROSS JOIN messages ON seq = words.rowid" * bool(where)}
                    WHERE words MATCH :expression AND words.rowid BETWEEN :first AND :last {where}
                    ORDER BY words.rowid DESC LIMIT :pool
                ) ORDER BY rank, id DESC""",
            {**values, "expression": expression},
        )
        yield from (row[0] for row in rows.fetchall())
    # "What did we do yesterday?" need share no word with its answer.
    if query.period and bounds.start:
        rows = index.execute(f"SELECT seq FROM messages WHERE 1 {where} ORDER BY time LIMIT :pool", values)
        yield from (row[0] for row in rows.fetchall())


def _span(index: Database, bounds: Bounds) -> tuple[int, int]:
    if not (bounds.start and bounds.end):
        return 1, 2**62
    # Messages arrive roughly in the order of time, so this lets FTS5 skip most of those outside the period.
    query = "SELECT min(seq), max(seq) FROM messages WHERE time >= ? AND time < ?"
    first, last = index.execute(query, (bounds.start, bounds.end)).fetchone()
    return first or 1, last or 0


def _expressions(query: Query) -> Iterator[str]:
    """From narrow to wide: a later one is only run if the earlier ones found too little."""
    words, totals = query.words, list(accumulate(query.frequencies))
    rare = sum(total <= POOL for total in totals)
    weighed = words[: max(2, sum(total <= WEIGHED for total in totals))]
    if 0 < rare < len(words):
        yield f"{any_of(words[:rare])} AND {any_of(weighed)}"
    elif not rare and len(words) > 1:
        yield f"{any_of(words[:1])} AND {any_of(weighed[1:])}"
    if words:
        yield any_of(words)
