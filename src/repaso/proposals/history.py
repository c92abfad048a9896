"""The bytes before and after every write."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from repaso.memory.steps import Step, net_steps
from repaso.memory.store import to_bytes, to_text
from repaso.state.database import Database


@dataclass(frozen=True)
class Write:
    position: int
    item: str
    step: Step


class History:
    def __init__(self, db: Database) -> None:
        self._db = db

    def record(self, cycle: str, item: str, steps: Iterable[Step]) -> None:
        self._db.executemany(
            "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [(cycle, item, s.path, self.keep(s.before), self.keep(s.after), s.essential, s.mode) for s in steps],
        )

    def steps(self, cycle: str, item: str | None = None) -> list[Step]:
        if item is None:
            return self._select("cycle = ?", [cycle])
        return self._select("item = ? AND +cycle = ?", [item, cycle])

    def writes_to(self, path: str, before: int | None = None) -> Iterator[Write]:
        """Latest first; with `before`, only those ahead of that position."""
        query = "SELECT * FROM changes WHERE path = ? AND coalesce(seq < ?, 1) ORDER BY seq DESC"
        for row in self._db.execute(query, (path, before)).fetchall():
            yield Write(row["seq"], row["item"], self._step(row))

    def writes_made(self, cycle: str) -> dict[int, str]:
        """The path of each, by its position. Without those that are only on record so far."""
        query = """SELECT changes.seq, changes.path FROM changes JOIN events USING (cycle, item)
                   WHERE cycle = ? AND status != 'deferred' ORDER BY changes.seq"""
        return dict(self._db.execute(query, (cycle,)).fetchall())

    def net_of(self, positions: Sequence[int]) -> list[Step]:
        """Only each file's first and last write is unpacked: an index has a version for every note that was added."""
        among = "FROM changes WHERE seq IN (SELECT value FROM json_each(?1)) GROUP BY path"
        ends = f"seq IN (SELECT min(seq) {among} UNION SELECT max(seq) {among})"
        return net_steps(self._select(ends, [json.dumps(positions)]))

    def paths(self, cycle: str) -> set[str]:
        return {row[0] for row in self._db.execute("SELECT path FROM changes WHERE cycle = ?", (cycle,))}

    def last_write(self, item: str) -> tuple[int, str]:
        """The position and the cycle of the latest write made for an item."""
        seq, cycle = self._db.execute("SELECT max(seq), cycle FROM changes WHERE item = ?", (item,)).fetchone()
        return seq or 0, cycle or ""

    def write_to_undo(self, item: str, asked: str) -> tuple[int, str]:
        """The one in the cycle `asked`, if only undos have come since: they have cancelled out. Else the latest."""
        query = """SELECT max(changes.seq), cycle FROM changes JOIN cycles ON cycles.id = cycle
                   WHERE item = ? AND (cycle = ? OR kind != 'undo')"""
        seq, cycle = self._db.execute(query, (item, asked)).fetchone()
        return (seq, cycle) if cycle == asked else self.last_write(item)

    def was_created_here(self, path: str) -> bool:
        made = "SELECT 1 FROM changes WHERE path = ? AND before IS NULL AND NOT essential"
        return bool(self._db.execute(made, (path,)).fetchone())

    def forget(self, cycle: str, item: str) -> None:
        """For writes that were recorded and then not made."""
        self._db.execute("DELETE FROM changes WHERE cycle = ? AND item = ?", (cycle, item))

    def drop_if_unused(self, digest: str) -> None:
        self._db.execute(
            """DELETE FROM versions WHERE digest = ?1 AND NOT EXISTS (SELECT 1 FROM changes WHERE ?1 IN (before, after))
               AND ?1 NOT IN (SELECT digest FROM watched UNION ALL SELECT digest FROM losses)""",
            (digest,),
        )

    def _select(self, where: str, parameters: Sequence[object]) -> list[Step]:
        rows = self._db.execute(f"SELECT * FROM changes WHERE {where} ORDER BY seq", parameters).fetchall()
        return list(map(self._step, rows))

    def _step(self, row: sqlite3.Row) -> Step:
        return Step(
            row["path"], self.version(row["before"]), self.version(row["after"]), bool(row["essential"]), row["mode"]
        )

    def keep(self, text: str | None) -> str | None:
        if text is None:
            return None
        content = to_bytes(text)
        digest = hashlib.sha256(content).hexdigest()[:32]
        if not self._db.execute("SELECT 1 FROM versions WHERE digest = ?", (digest,)).fetchone():
            self._db.execute("INSERT INTO versions VALUES (?, ?)", (digest, zlib.compress(content, zlib.Z_BEST_SPEED)))
        return digest

    def version(self, digest: str | None) -> str | None:
        row = self._db.execute("SELECT zlib FROM versions WHERE digest = ?", (digest,)).fetchone()
        return row and to_text(zlib.decompress(row[0]))
