"""Which messages and entries each stage has dealt with. It advances on any valid answer, and never on a failure."""

import json
from collections.abc import Collection, Iterable

from repaso.state.database import Database

FAILED_RUNS = 3


class Progress:
    def __init__(self, db: Database, stage: str) -> None:
        self._db = db
        self.stage = stage

    def open_condition(self, column: str) -> str:
        """SQL that holds for the subjects that are neither answered nor set aside."""
        return f"NOT EXISTS (SELECT 1 FROM progress WHERE stage = '{self.stage}' AND subject = {column} AND settled)"

    def still_open(self, subjects: Collection[str]) -> list[str]:
        query = f"SELECT value FROM json_each(?) WHERE {self.open_condition('value')}"
        return [row[0] for row in self._db.execute(query, (json.dumps(list(subjects)),))]

    def advance(self, subjects: Collection[str]) -> None:
        self._db.executemany(
            "INSERT OR REPLACE INTO progress (stage, subject, settled) VALUES (?, ?, 1)",
            [(self.stage, subject) for subject in subjects],
        )

    def fail(self, subjects: Collection[str], problem: str) -> None:
        self._db.executemany(
            f"""INSERT INTO progress (stage, subject, failures, problem) VALUES (?, ?, 1, ?) ON CONFLICT DO UPDATE
                SET failures = failures + 1, settled = failures + 1 >= {FAILED_RUNS}, problem = excluded.problem""",
            [(self.stage, subject, problem) for subject in set(subjects)],
        )

    def has_failed_on(self, subjects: Iterable[str]) -> bool:
        query = "SELECT 1 FROM progress WHERE stage = ? AND failures AND subject IN (SELECT value FROM json_each(?))"
        return bool(self._db.execute(query, (self.stage, json.dumps(list(subjects)))).fetchone())

    def all_set_aside(self, subjects: Collection[str]) -> bool:
        (aside,) = self._db.execute(
            """SELECT count(*) FROM progress
               WHERE stage = ? AND settled AND failures AND subject IN (SELECT value FROM json_each(?))""",
            (self.stage, json.dumps(list(subjects))),
        ).fetchone()
        return 0 < int(aside) == len(set(subjects))


def set_aside(db: Database) -> list[tuple[str, int, str]]:
    """(stage, how many, the last problem) for what kept failing."""
    rows = db.execute("SELECT stage, count(*), max(problem) FROM progress WHERE settled AND failures GROUP BY stage")
    return [tuple(row) for row in rows]


def retry_set_aside(db: Database) -> None:
    db.execute("DELETE FROM progress WHERE settled AND failures")
