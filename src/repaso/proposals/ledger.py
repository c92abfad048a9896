"""Every item ever proposed, with what each cycle did to it."""

import json
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec

from repaso.proposals.item import Record, Status
from repaso.state.database import Database

_DECODER = msgspec.json.Decoder(Record)


@dataclass(frozen=True)
class Dismissal:
    """An item that is no longer in effect, since when, and whether that was the person's doing."""

    record: Record
    time: str
    by_person: bool


class Ledger:
    def __init__(self, db: Database) -> None:
        self._db = db

    def enter(self, cycle: str, record: Record) -> None:
        while self.get(id := secrets.token_hex(3)):
            pass
        record.id, record.cycle = id, cycle
        self._db.execute(
            "INSERT INTO items (id, cycle, path, role, status, body) VALUES (?, ?, ?, ?, '', '')",
            (id, cycle, record.path, record.role),
        )
        self._db.executemany("INSERT OR IGNORE INTO citations VALUES (?, ?)", [(id, s.key) for s in record.sources])
        self.save(cycle, record)
        for earlier in map(self.get, record.supersedes if record.alive else ()):
            for member in self.unit_of(earlier) if earlier and earlier.status is Status.QUEUED else ():
                member.settle(Status.STALE, f"You have since said otherwise; see {id}.")
                self.save(cycle, member)

    def save(self, cycle: str, record: Record) -> None:
        """Stores the record as it now stands, as the doing of this cycle."""
        self._db.execute(
            "UPDATE items SET path = ?, status = ?, body = ?, tick = NULL WHERE id = ?",
            (record.path, record.status, msgspec.json.encode(record).decode(), record.id),
        )
        self.note_event(cycle, record.id, record.status, record.verdict)

    def note_event(self, cycle: str, item: str, status: Status, verdict: str = "") -> None:
        self._db.execute(
            """INSERT INTO events (cycle, item, status, verdict) VALUES (?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET status = excluded.status, verdict = excluded.verdict""",
            (cycle, item, status, verdict),
        )

    def dismiss(self, item: str, time: str | None, by_person: bool = True) -> None:
        """With no time, the item is in effect again."""
        by = time and ("person" if by_person else "repaso")
        self._db.execute("UPDATE items SET dismissed = ?, dismissed_by = ? WHERE id = ?", (time, by, item))

    def get(self, id: str) -> Record | None:
        return next(iter(self.select("id = ?", [id])), None)

    def select(self, where: str, parameters: Sequence[object] = ()) -> list[Record]:
        rows = self._db.execute(f"SELECT body FROM items WHERE {where} ORDER BY seq", parameters)
        return [_DECODER.decode(row[0]) for row in rows]

    def queue(self) -> list[Record]:
        return self.select("status = 'queued'")

    def in_effect(self, path: str) -> list[Record]:
        return self.select("path = ? AND +status = 'applied' AND dismissed IS NULL", [path])

    def citing(self, sources: Iterable[str]) -> list[Record]:
        return self.select(
            "id IN (SELECT item FROM citations WHERE source IN (SELECT value FROM json_each(?)))",
            [json.dumps(list(sources))],
        )

    def dismissals(self, where: str, parameters: Sequence[object] = ()) -> list[Dismissal]:
        rows = self._db.execute(
            f"SELECT body, dismissed, dismissed_by FROM items WHERE dismissed IS NOT NULL AND {where}", parameters
        )
        return [Dismissal(_DECODER.decode(body), time, by == "person") for body, time, by in rows]

    def of_cycle(self, cycle: str) -> list[Record]:
        """Its items, each with the status that this cycle gave it."""
        records = []
        for body, status, verdict in self._db.execute(
            """SELECT body, events.status, verdict FROM events JOIN items ON item = id
               WHERE events.cycle = ? ORDER BY events.seq""",
            (cycle,),
        ):
            records.append(record := _DECODER.decode(body))
            record.settle(Status(status), verdict)
        return records

    def left_to_undo(self, cycle: str) -> list[Record]:
        """What the cycle applied or undid, and has stayed so."""
        then = (record for record in self.of_cycle(cycle) if record.status in (Status.APPLIED, Status.UNDONE))
        return [record for record in then if (now := self.get(record.id)) and now.status is record.status]

    def unit_of(self, record: Record) -> list[Record]:
        """The record with the rest of its group."""
        if not record.item.group:
            return [record]
        return [other for other in self.select("cycle = ?", [record.cycle]) if other.item.group == record.item.group]

    def was_queued(self, item: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM events WHERE item = ? AND status = 'queued'", (item,)).fetchone())
