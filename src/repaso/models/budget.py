"""The record of calls, and the daily budget that it holds paid backends to.

A call is recorded before it is sent, at the most it could cost, and corrected when its real usage is known.
So a crash can overstate the day's spending, but never hide any.
"""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from repaso.clock import Clock
from repaso.models.backend import Backend, Request, Usage
from repaso.models.prices import dollars, worst_usage
from repaso.state.database import Database, transaction

if TYPE_CHECKING:
    from repaso.settings import Settings


@dataclass(frozen=True)
class Spent:
    tokens: int
    dollars: float


class OverBudget(Exception):
    pass


def spent_on(db: Database, day: date) -> Spent:
    query = "SELECT total(input_tokens + output_tokens), total(dollars) FROM calls WHERE day = ? AND paid"
    tokens, cost = db.execute(query, (day.isoformat(),)).fetchone()
    return Spent(int(tokens), cost)


@dataclass(frozen=True)
class Budget:
    db: Database
    settings: "Settings"
    backend: Backend
    clock: Clock

    def reserve(self, request: Request, cycle: str) -> int:
        """Record a call that is about to be sent and return its id, or raise `OverBudget`."""
        worst = worst_usage(self.settings, request) if self.backend.traits.is_budgeted else Usage()
        cost = self.cost(request, worst)
        with transaction(self.db):
            if self.backend.traits.is_budgeted:
                self._check(Spent(worst.tokens, cost))
            (call,) = self.db.execute(
                "INSERT INTO calls (cycle, task, time, day, backend, model, paid, characters,"
                " input_tokens, output_tokens, dollars) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                (
                    cycle,
                    request.task,
                    self.clock.stamp(),
                    self.clock.today().isoformat(),
                    self.backend.name,
                    self._model(request),
                    self.backend.traits.is_budgeted,
                    request.size,
                    worst.input_tokens,
                    worst.output_tokens,
                    cost,
                ),
            ).fetchone()
        return int(call)

    def settle(self, call: int, request: Request, usage: Usage) -> None:
        self.db.execute(
            "UPDATE calls SET input_tokens = ?, output_tokens = ?, dollars = ?, settled = 1 WHERE id = ?",
            (usage.input_tokens, usage.output_tokens, self.cost(request, usage), call),
        )

    def cancel(self, call: int) -> None:
        self.db.execute("DELETE FROM calls WHERE id = ?", (call,))

    def cost(self, request: Request, usage: Usage) -> float:
        billed = self.backend.traits.costs == "dollars"
        return dollars(self.settings, self._model(request), usage) if billed else 0.0

    def _model(self, request: Request) -> str:
        if self.backend.traits.names_its_model:
            return self.settings.model.name
        return getattr(self.settings.model, request.tier) if self.backend.traits.is_budgeted else ""

    def _check(self, worst: Spent) -> None:
        spent, limits = spent_on(self.db, self.clock.today()), self.settings.budget
        if self.backend.traits.costs == "dollars":
            _within("daily_dollars", limits.daily_dollars, spent.dollars, worst.dollars, "${:,.3f}")
        _within("daily_tokens", limits.daily_tokens, spent.tokens, worst.tokens, "{:,} tokens")


def _within(setting: str, limit: float, spent: float, worst: float, unit: str) -> None:
    if worst > limit:
        raise OverBudget(
            f"One request may take {unit.format(worst)}, more than the whole daily budget of {unit.format(limit)}. "
            f"Raise {setting} under [budget], or lower reply_tokens under [model]."
        )
    if spent + worst > limit:
        raise OverBudget(
            f"Today's budget is spent: {unit.format(spent)} of {unit.format(limit)}, and the next request may take "
            f"{unit.format(worst)}. Wait until tomorrow, or raise {setting} under [budget]."
        )
