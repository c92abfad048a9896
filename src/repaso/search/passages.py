"""Scores the passages of files."""

import sqlite3
from datetime import date

from repaso.conversations.archive import Archive, is_excluded
from repaso.conversations.exclusions import Exclusions
from repaso.memory.labels import messages_behind
from repaso.search.hit import Scope
from repaso.search.messages import NAMED_PERIOD, SEEDS
from repaso.search.projects import KnownProjects
from repaso.search.query import Query, any_of
from repaso.state.database import Database

# A message gains from its neighbours and its conversation. A passage has neither, and was thought worth keeping.
WEIGHT = 2.0


class PassageSearch:
    def __init__(
        self, index: Database, query: Query, scope: Scope, exclusions: Exclusions, projects: KnownProjects
    ) -> None:
        self._index, self._query, self._scope = index, query, scope
        self._exclusions, self._projects = exclusions, projects

    def scores(self, limit: int) -> dict[int, float]:
        """By each passage's id."""
        scores: dict[int, float] = {}
        if self._scope.within == "conversations":
            return scores
        for ids in (self._matching(), self._of_period()):
            room = len(scores) + max(SEEDS, limit)
            for id in ids:
                if len(scores) < room and (row := self.admitted(id)):
                    counts = self._query.counts(row["terms"], row["length"])
                    weight = WEIGHT * self.emphasis(row) * self._query.completeness(counts)
                    scores[id] = (self._query.score(counts) + self._is_of_period(row)) * weight
        return scores

    def admitted(self, id: int) -> sqlite3.Row | None:
        row = self._index.execute("SELECT * FROM passages JOIN entries USING (id) WHERE id = ?", (id,)).fetchone()
        return row if row and self._is_in_scope(row) and self._may_be_shown(row) else None

    def emphasis(self, row: sqlite3.Row) -> float:
        return NAMED_PERIOD if self._is_of_period(row) else 1.0

    def _matching(self) -> list[int]:
        if not self._query.words:
            return []
        query = "SELECT rowid FROM words WHERE words MATCH ? AND rowid < 0 ORDER BY bm25(words)"
        return [row[0] for row in self._index.execute(query, (any_of(self._query.words),))]

    def _of_period(self) -> list[int]:
        if not self._query.period:
            return []
        query = "SELECT id FROM passages WHERE day BETWEEN ? AND ? ORDER BY day, line"
        return [row[0] for row in self._index.execute(query, [*map(str, self._query.period)])]

    def _is_of_period(self, row: sqlite3.Row) -> bool:
        period = self._query.period
        return period is not None and str(period[0]) <= (row["day"] or "") <= str(period[1])

    def _is_in_scope(self, row: sqlite3.Row) -> bool:
        scope = self._scope
        first, last = str(scope.since or date.min), str(scope.until or date.max)
        return (
            scope.within in (None, row["area"])
            and scope.project in ("", row["project"])
            and (not (scope.since or scope.until) or first <= (row["day"] or "") <= last)
        )

    def _may_be_shown(self, row: sqlite3.Row) -> bool:
        """A journal line goes with the messages behind it: their agent is its agent, and their exclusion its own."""
        behind = list(filter(None, map(Archive(self._index).get, messages_behind(row["text"]))))
        return (
            row["project"] not in self._projects.excluded
            and not any(is_excluded(message, self._exclusions) for message in behind)
            and self._scope.agent in ("", *(message.agent for message in behind))
        )
