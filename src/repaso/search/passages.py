"""Finds passages of files."""

import re
import sqlite3
from datetime import date

from repaso.conversations.archive import Archive, is_excluded
from repaso.conversations.exclusions import Exclusions
from repaso.search.hit import Hit, Scope
from repaso.search.messages import NAMED_PERIOD, SEEDS
from repaso.search.projects import KnownProjects
from repaso.search.query import Query, any_of
from repaso.state.database import Database

# A message gains from its neighbours and its conversation. A passage has neither, and was thought worth keeping.
WEIGHT = 2.0

_SELECT = "SELECT * FROM passages JOIN entries USING (id)"
_COMMENT = re.compile(r"<!--([^>]*)-->")


def messages_behind(text: str) -> list[str]:
    """The ids that a journal line carries in its comment."""
    return re.findall(r"\bm[0-9a-f]{14}\b", " ".join(_COMMENT.findall(text)))


class PassageSearch:
    def __init__(
        self, index: Database, query: Query, scope: Scope, exclusions: Exclusions, projects: KnownProjects
    ) -> None:
        self._index, self._query, self._scope = index, query, scope
        self._exclusions, self._projects = exclusions, projects

    def scores(self, limit: int) -> dict[int, float]:
        """By each passage's id."""
        scores: dict[int, float] = {}
        if not self._query.words or not self._index.execute("SELECT 1 FROM passages").fetchone():
            return scores
        matches = self._index.execute(
            "SELECT rowid FROM words WHERE words MATCH ? AND rowid < 0 ORDER BY bm25(words)",
            (any_of(self._query.words),),
        )
        for (id,) in matches.fetchall():
            if (row := self.row(id)) and self.admits(row):
                scores[id] = (
                    WEIGHT * self._query.score(self._query.counts(row["terms"], row["length"])) * self.emphasis(row)
                )
                if len(scores) >= max(SEEDS, limit):
                    break
        return scores

    def row(self, id: int) -> sqlite3.Row | None:
        row: sqlite3.Row | None = self._index.execute(f"{_SELECT} WHERE id = ?", (id,)).fetchone()
        return row

    def emphasis(self, row: sqlite3.Row) -> float:
        period = self._query.period
        return NAMED_PERIOD if period and str(period[0]) <= (row["day"] or "") <= str(period[1]) else 1.0

    def admits(self, row: sqlite3.Row) -> bool:
        scope, day = self._scope, row["day"]
        if scope.within not in (None, row["area"]) or scope.project not in ("", row["project"]):
            return False
        if (scope.since or scope.until) and not str(scope.since or date.min) <= (day or "") <= str(
            scope.until or date.max
        ):
            return False
        behind = list(filter(None, map(Archive(self._index).get, messages_behind(row["text"]))))
        return (
            row["project"] not in self._projects.excluded
            and not any(is_excluded(message, self._exclusions) for message in behind)
            and (not scope.agent or any(message.agent == scope.agent for message in behind))
        )


def passage_hit(row: sqlite3.Row, score: float) -> Hit:
    day = date.fromisoformat(row["day"]) if row["day"] else None
    place = {name: row[name] for name in ("project", "path", "line", "section")}
    return Hit("file", row["text"], score, day, superseded=bool(row["superseded"]), **place)
