"""Scores messages: each with what was said around it, its conversation, its speaker and its day."""

import json
from collections import defaultdict
from datetime import date, timedelta

from repaso.clock import Clock
from repaso.conversations.exclusions import Exclusions
from repaso.search.hit import Scope
from repaso.search.matching import Bounds, likely_messages
from repaso.search.projects import KnownProjects
from repaso.search.query import Counts, Query
from repaso.search.turns import Turn, turn_of, window
from repaso.state.database import Database

# How many of the index's best matches are looked at closely.
SEEDS = 50
# What a word counts for in the messages around, by their distance. An answer seldom repeats its question's words.
AROUND = {-2: 0.2, -1: 0.3, 0: 1.0, 1: 0.2, 2: 0.2}
CONVERSATION_SHARE = 0.5
# A conversation's first message tells the news, or sets the task.
OPENING = 1.25
NAMED_SPEAKER = 1.5
NAMED_PERIOD = 2.0
# Things are told a little after they happen.
TOLD_WITHIN = timedelta(7)
_EARLIEST, _LATEST = date(1900, 1, 1), date(9000, 1, 1)

Shares = dict[int, float]  # By seq.


class MessageSearch:
    def __init__(
        self, index: Database, query: Query, scope: Scope, clock: Clock, exclusions: Exclusions, projects: KnownProjects
    ) -> None:
        self._index, self._query, self._clock, self._exclusions = index, query, clock, exclusions
        self._is_wanted = scope.within in (None, "conversations")
        folders = tuple(projects.folders_of(scope.project) or [""]) if scope.project else ()
        self._bounds = Bounds(scope.agent, folders, *self._stamps(scope.since, scope.until))
        self._named = self._stamps(query.period[0], query.period[1] + TOLD_WITHIN) if query.period else ("", "")

    def scores(self, limit: int) -> dict[int, float]:
        """By each message's seq."""
        if not self._is_wanted:
            return {}
        turns: dict[int, Turn] = {}
        around: dict[int, Shares] = defaultdict(dict)
        whole: dict[str, Shares] = defaultdict(dict)
        openings = set()
        for near in (window(self._index, seed) for seed in self._all_seeds(limit)):
            if -2 not in near:
                openings.add(near[min(near)].seq)
            for place, turn in near.items():
                turns[turn.seq], whole[turn.conversation][turn.seq] = turn, 1.0
                around[turn.seq] |= {near[place + by].seq: share for by, share in AROUND.items() if place + by in near}
        counts = self._counts(list(turns))
        shares = {name: CONVERSATION_SHARE * self._score(seqs, counts) for name, seqs in whole.items()}
        scores = {}
        for seq, turn in turns.items():
            # Being of the period that the query names counts like one of its words.
            if (own := self._score(around[seq], counts) + self._is_of_period(turn)) and self._admits(turn):
                weight = self.emphasis(turn) * self._query.completeness(counts.get(seq, {}))
                scores[seq] = (own + shares[turn.conversation]) * weight * (OPENING if seq in openings else 1)
        return scores

    def emphasis(self, turn: Turn) -> float:
        weight = NAMED_SPEAKER if turn.name in self._query.speakers else 1.0
        return weight * NAMED_PERIOD if self._is_of_period(turn) else weight

    def admitted(self, seq: int) -> Turn | None:
        turn = turn_of(self._index, seq)
        return turn if turn and self._is_wanted and self._admits(turn) else None

    def _admits(self, turn: Turn) -> bool:
        agent, folders, start, end = self._bounds
        return (
            agent in ("", turn.agent)
            and (not folders or turn.project in folders)
            and start <= turn.time < (end or "9999")
            and not self._exclusions.cover(turn.agent, turn.conversation, turn.project)
        )

    def _stamps(self, since: date | None, until: date | None) -> tuple[str, str]:
        start = self._clock.start_of(min(max(since, _EARLIEST), _LATEST)) if since else ""
        return start, self._clock.start_of(min(max(until, _EARLIEST), _LATEST) + timedelta(1)) if until else ""

    def _is_of_period(self, turn: Turn) -> bool:
        return self._named[0] <= turn.time < self._named[1]

    def _all_seeds(self, limit: int) -> list[Turn]:
        bounds, (start, end) = self._bounds, self._named
        seeds = self._seeds(bounds, max(SEEDS, limit))
        if start:
            narrowed = bounds._replace(start=max(start, bounds.start), end=min(end, bounds.end or end))
            seeds |= self._seeds(narrowed, SEEDS // 2)
        return list(seeds.values())

    def _seeds(self, bounds: Bounds, wanted: int) -> dict[int, Turn]:
        seeds = {}
        for seq in likely_messages(self._index, self._query, bounds, wanted):
            if seq not in seeds and (turn := self.admitted(seq)):
                seeds[seq] = turn
                if len(seeds) == wanted:
                    break
        return seeds

    def _counts(self, seqs: list[int]) -> dict[int, Counts]:
        rows = self._index.execute(
            "SELECT id, terms, length FROM entries WHERE id IN (SELECT value FROM json_each(?))", (json.dumps(seqs),)
        )
        return {seq: counts for seq, terms, length in rows if (counts := self._query.counts(terms, length))}

    def _score(self, shares: Shares, counts: dict[int, Counts]) -> float:
        """Of several messages taken as one text, each with its share."""
        total = Counts()
        for seq in shares.keys() & counts.keys():
            for place, count in counts[seq].items():
                total[place] = total.get(place, 0) + shares[seq] * count
        return self._query.score(total)
