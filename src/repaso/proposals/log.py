"""The cycles: when each ran, and how far it came."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from repaso.clock import Clock, week_of
from repaso.state.database import Database, keep_fact, recall_fact

Phase = Literal["asking", "applying", "closed"]
CycleStatus = Literal["waiting", "done", "failed"]


@dataclass
class Cycle:
    id: str
    kind: str
    time: str
    week: str
    phase: Phase
    status: CycleStatus
    backend: str
    input: str
    problem: str


class Log:
    def __init__(self, db: Database) -> None:
        self._db = db

    def begin(self, kind: str, clock: Clock, backend: str = "", input: str = "") -> Cycle:
        while self.get(name := f"{kind}-{clock.today():%Y%m%d}-{secrets.token_hex(2)}"):
            pass
        cycle = Cycle(name, kind, clock.stamp(), week_of(clock.today()), "asking", "waiting", backend, input, "")
        self._db.execute(
            "INSERT INTO cycles VALUES (NULL, :id, :kind, :time, :week, :phase, :status, :backend, :input, :problem)",
            vars(cycle),
        )
        return cycle

    def begin_decided(self, kind: str, clock: Clock, input: str = "") -> Cycle:
        """One with nothing to ask. Store its items in the same transaction: the next run would finish it."""
        cycle = self.begin(kind, clock, input=input)
        self.update(cycle, "applying", "waiting")
        return cycle

    def update(self, cycle: Cycle, phase: Phase, status: CycleStatus, problem: str = "") -> None:
        cycle.phase, cycle.status, cycle.problem = phase, status, problem
        self._db.execute(
            "UPDATE cycles SET phase = :phase, status = :status, problem = :problem, week = :week WHERE id = :id",
            vars(cycle),
        )

    def hold(self, cycle: Cycle, why: str) -> None:
        """Why some of its writes or commits wait. Empty once none does."""
        keep_fact(self._db, f"held {cycle.id}", why or None)

    def why_held(self, cycle: Cycle) -> str:
        return recall_fact(self._db, f"held {cycle.id}") or ""

    def discard(self, cycle: Cycle) -> None:
        """For a cycle that turned out to have nothing to do."""
        self._db.execute("DELETE FROM cycles WHERE id = ?", (cycle.id,))

    def keep_start_size(self, week: str, characters: int) -> None:
        self._db.execute("INSERT OR REPLACE INTO start_sizes VALUES (?, ?)", (week, characters))

    def start_sizes(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT week, characters FROM start_sizes").fetchall())

    def get(self, id: str) -> Cycle | None:
        return next(iter(self.select("id = ?", [id])), None)

    def select(self, where: str = "1", parameters: Sequence[object] = ()) -> list[Cycle]:
        """Oldest first."""
        rows = self._db.execute(f"SELECT * FROM cycles WHERE {where} ORDER BY seq", parameters)
        return [Cycle(*row[1:]) for row in rows]
