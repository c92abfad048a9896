"""The queue as the terminal and the page put it to the person."""

import hashlib

import msgspec

from repaso.proposals.item import Record, units
from repaso.proposals.workspace import Workspace


def changes_waiting(ws: Workspace) -> int:
    """A group counts as one."""
    return len(units(ws.ledger.queue()))


def fingerprint(unit: list[Record]) -> str:
    return hashlib.sha256(msgspec.json.encode([(record.status, record.item) for record in unit])).hexdigest()[:16]


def still_as_shown(ws: Workspace, id: str, shown: str) -> list[Record]:
    """Empty if its fingerprint has changed: an answer holds for what was shown, however long the person took."""
    record = ws.ledger.get(id)
    unit = [one for one in ws.ledger.unit_of(record) if one.status is record.status] if record else []
    return unit if fingerprint(unit) == shown else []
