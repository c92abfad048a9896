"""Finds messages. The index picks the likely ones, and each is then scored with what was said around it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import islice

from repaso.clock import Clock
from repaso.conversations.exclusions import Exclusions
from repaso.search.hit import Scope
from repaso.search.projects import KnownProjects
from repaso.search.query import Query, any_of
from repaso.state.database import Database

# How many matches the index ranks, and how many of the best are looked at closely. These bound a search's time.
POOL = 4_000
SEEDS = 100
# What a word counts for in the messages around, by their distance. An answer seldom repeats its question's words.
AROUND = {-2: 0.25, -1: 0.5, 0: 1.0, 1: 0.25, 2: 0.125}
CONVERSATION_SHARE = 0.5
NAMED_SPEAKER = 1.5
NAMED_PERIOD = 2.0
# Things are told a little after they happen.
TOLD_WITHIN = timedelta(7)

_FIELDS = "seq, agent, conversation, project, time, name"
_NEIGHBOURS = """
    SELECT seq, agent, conversation, project, time, name FROM messages
    WHERE conversation = ? AND (time, seq) {} (?, ?) AND NOT withdrawn ORDER BY time {order}, seq {order} LIMIT 2
"""


@dataclass(frozen=True, slots=True)
class Turn:
    seq: int
    agent: str
    conversation: str
    project: str | None
    time: str
    name: str | None


class MessageSearch:
    def __init__(
        self, index: Database, query: Query, scope: Scope, clock: Clock, exclusions: Exclusions, projects: KnownProjects
    ) -> None:
        self._index, self._query, self._scope, self._clock = index, query, scope, clock
        self._exclusions, self._projects = exclusions, projects

    def scores(self, limit: int) -> dict[int, float]:
        """By each message's seq."""
        query, scope, wanted = self._query, self._scope, max(SEEDS, limit)
        seeds = self._seeds(scope, wanted)
        if query.period and len(seeds) >= wanted:
            since, until = max(query.period[0], scope.since or date.min), query.period[1] + TOLD_WITHIN
            seeds |= self._seeds(replace(scope, since=since, until=min(until, scope.until or until)), SEEDS // 2)
        windows = [self._window(seed) for seed in seeds.values()]
        turns = {turn.seq: turn for window in windows for turn in window.values()}
        counts = self._counts(list(turns))
        context: dict[int, dict[int, int]] = defaultdict(dict)
        for window in windows:
            for place, turn in window.items():
                context[turn.seq] |= {
                    other - place: near.seq for other, near in window.items() if other - place in AROUND
                }
        whole = self._conversation_scores(turns, counts)
        return {
            seq: (query.score(_weighed(context[seq], counts)) + CONVERSATION_SHARE * whole[turn.conversation])
            * self.emphasis(turn)
            for seq, turn in turns.items()
            if self.admits(turn)
        }

    def emphasis(self, turn: Turn) -> float:
        weight = NAMED_SPEAKER if turn.name in self._query.speakers else 1.0
        period = self._query.period
        in_period = period and period[0] <= self._clock.day(turn.time) <= period[1] + TOLD_WITHIN
        return weight * NAMED_PERIOD if in_period else weight

    def admits(self, turn: Turn) -> bool:
        scope = self._scope
        return (
            not self._exclusions.cover(turn.agent, turn.conversation, turn.project)
            and scope.agent in ("", turn.agent)
            and scope.project in ("", self._projects.by_folder.get(turn.project or ""))
            and (scope.since or date.min) <= self._clock.day(turn.time) <= (scope.until or date.max)
        )

    def turn(self, seq: int) -> Turn | None:
        row = self._index.execute(f"SELECT {_FIELDS} FROM messages WHERE seq = ? AND NOT withdrawn", (seq,)).fetchone()
        return Turn(*row) if row else None

    def _seeds(self, scope: Scope, wanted: int) -> dict[int, Turn]:
        seeds: dict[int, Turn] = {}
        for expression in self._expressions():
            turns = (self.turn(seq) for seq in self._matches(expression, scope, max(POOL, wanted)) if seq not in seeds)
            seeds |= {
                turn.seq: turn for turn in islice((t for t in turns if t and self.admits(t)), wanted - len(seeds))
            }
            if len(seeds) >= wanted:
                break
        return seeds

    def _expressions(self) -> Iterator[str]:
        """From narrow to wide. Ranking every message that has some common word would take too long."""
        words, frequencies = self._query.words, self._query.frequencies
        rare = sum(sum(frequencies[: n + 1]) <= POOL for n in range(len(words)))
        if 0 < rare < len(words):
            yield f"{any_of(words[:rare])} AND {any_of(words)}"
        elif not rare and len(words) > 1:
            yield f"{any_of(words[:1])} AND {any_of(words[1:])}"
        if words:
            yield any_of(words)

    def _matches(self, expression: str, scope: Scope, pool: int) -> list[int]:
        """The best of the latest matches."""
        conditions = {
            "agent = ?": scope.agent,
            "project IN (SELECT value FROM json_each(?))": scope.project
            and json.dumps(self._projects.folders_of(scope.project)),
            "time >= ?": scope.since and str(max(scope.since, date(1900, 1, 1)) - timedelta(1)),
            "time < ?": scope.until and str(min(scope.until, date(9000, 1, 1)) + timedelta(2)),
        }
        given = {condition: value for condition, value in conditions.items() if value}
        rows = self._index.execute(
            f"""SELECT id FROM (
                    SELECT words.rowid AS id, bm25(words) AS rank FROM words
                    {"CROSS JOIN messages ON seq = words.rowid" * bool(given)}
                    WHERE {" AND ".join(["words MATCH ? AND words.rowid > 0", *given])} ORDER BY words.rowid DESC LIMIT ?
                ) ORDER BY rank, id DESC""",
            (expression, *given.values(), pool),
        )
        return [row[0] for row in rows]

    def _window(self, seed: Turn) -> dict[int, Turn]:
        window, place = {0: seed}, (seed.conversation, seed.time, seed.seq)
        for step, sql in ((-1, _NEIGHBOURS.format("<", order="DESC")), (1, _NEIGHBOURS.format(">", order="ASC"))):
            window |= {step * n: Turn(*row) for n, row in enumerate(self._index.execute(sql, place), 1)}
        return window

    def _counts(self, seqs: list[int]) -> dict[int, list[float]]:
        rows = self._index.execute(
            "SELECT id, terms, length FROM entries WHERE id IN (SELECT value FROM json_each(?))", (json.dumps(seqs),)
        )
        counts = {seq: self._query.counts(terms, length) for seq, terms, length in rows}
        return defaultdict(lambda: [0.0] * len(self._query.words), counts)

    def _conversation_scores(self, turns: dict[int, Turn], counts: dict[int, list[float]]) -> dict[str, float]:
        grouped = defaultdict(list)
        for seq, turn in turns.items():
            grouped[turn.conversation].append(counts[seq])
        return {name: self._query.score([*map(sum, zip(*rows, strict=True))]) for name, rows in grouped.items()}


def _weighed(context: dict[int, int], counts: dict[int, list[float]]) -> list[float]:
    rows = ([AROUND[distance] * count for count in counts[seq]] for distance, seq in context.items())
    return [*map(sum, zip(*rows, strict=True))]
