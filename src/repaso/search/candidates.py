"""One search's view of the index: messages and passages alike, each under its entry's id, and only those in scope."""

from datetime import date

from repaso.clock import Clock
from repaso.conversations.archive import Archive
from repaso.conversations.exclusions import Exclusions
from repaso.search.hit import Hit, Scope
from repaso.search.messages import MessageSearch
from repaso.search.passages import PassageSearch
from repaso.search.projects import KnownProjects
from repaso.search.query import Query
from repaso.state.database import Database

Scores = dict[int, float]


def best(scores: Scores, limit: int) -> Scores:
    """In order. Among equals, the later message comes first."""
    return {id: scores[id] for id in sorted(scores, key=lambda id: (scores[id], id), reverse=True)[:limit]}


class Candidates:
    def __init__(self, index: Database, query: Query, scope: Scope, clock: Clock, exclusions: Exclusions) -> None:
        self.index, self.query, self._clock = index, query, clock
        self._projects = KnownProjects(index, exclusions)
        self._passages = PassageSearch(index, query, scope, exclusions, self._projects)
        self._messages = MessageSearch(index, query, scope, clock, exclusions, self._projects)

    def by_words(self, limit: int) -> Scores:
        return self._passages.scores(limit) | self._messages.scores(limit)

    def emphasis(self, id: int) -> float:
        """What its speaker and its day do to an entry's score. Zero if it is out of scope."""
        if id < 0:
            return self._passages.emphasis(row) if (row := self._passages.admitted(id)) else 0
        return self._messages.emphasis(turn) if (turn := self._messages.admitted(id)) else 0

    def hit(self, id: int, score: float) -> Hit | None:
        if id < 0 and (row := self._passages.admitted(id)):
            day = date.fromisoformat(row["day"]) if row["day"] else None
            place = {name: row[name] for name in ("project", "path", "line", "section")}
            return Hit("file", row["text"], score, day, superseded=bool(row["superseded"]), **place)
        if id > 0 and self._messages.admitted(id):
            (message,) = Archive(self.index).select("seq = ?", (id,))
            project = self._projects.by_folder.get(message.project or "", "")
            return Hit("message", message.text, score, self._clock.day(message.time), project, message)
        return None
