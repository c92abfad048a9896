"""How much a line is worth to the question: by relevance, salience and recency, and by the goal and project."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from repaso.recall.pieces import Piece
from repaso.words import stems

HALF_LIFE_DAYS = 30
# Relevance has to stay in charge: the answer to a question is often old, and no crisis.
OLDEST, PER_SALIENCE = 0.7, 0.1
ON_GOAL, THIS_PROJECT, OTHER_PROJECT = 2, 1.3, 0.7

# The words that name a kind of work, and the kinds of journal entry that serve it.
_DEBUGGING = "debug debugging fix bug error failure crash troubleshoot diagnose depurar depurando arreglar fallo"
_PLANNING = "plan planning design roadmap decide prioritise planear planificar diseñar decidir"
_WORK = {_DEBUGGING: ("lesson", "correction", "outcome"), _PLANNING: ("decision", "idea", "task", "thread")}


@dataclass(frozen=True)
class Steering:
    today: date
    goal: str = ""
    project: str = ""

    def worth(self, piece: Piece) -> float:
        worth = piece.relevance * (1 + PER_SALIENCE * (min(piece.salience, 5) - 3)) * self._freshness(piece)
        if self.project and piece.project:
            worth *= THIS_PROJECT if piece.project == self.project else OTHER_PROJECT
        return worth * (ON_GOAL if self._serves_goal(piece) else 1)

    def _freshness(self, piece: Piece) -> float:
        """A note is kept true, so it does not age as an event does."""
        if not (piece.is_history and piece.when):
            return 1
        age = max((self.today - piece.when[1]).days, 0)
        return float(OLDEST + (1 - OLDEST) * 0.5 ** (age / HALF_LIFE_DAYS))

    def _serves_goal(self, piece: Piece) -> bool:
        return bool(self._goal) and (piece.kind in self._kinds or bool(self._goal & stems(piece.text)))

    @cached_property
    def _goal(self) -> set[str]:
        return stems(self.goal)

    @cached_property
    def _kinds(self) -> set[str]:
        return {kind for words, its_kinds in _WORK.items() if self._goal & stems(words) for kind in its_kinds}
