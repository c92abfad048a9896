"""Holds back a removal that is small, and that the person still has not plainly asked for."""

from collections.abc import Iterator
from datetime import timedelta

from repaso.clock import stamp
from repaso.memory.layout import BELIEVED
from repaso.proposals.item import Record, Status
from repaso.proposals.reads import reads_by_path
from repaso.proposals.workspace import Workspace
from repaso.words import stems

IN_USE = timedelta(days=7)


def doubtful_removals(records: list[Record], ws: Workspace) -> Iterator[tuple[Record, str]]:
    """Of those about to be applied, each with the reason."""
    for record in records:
        item = record.item
        if record.status is not Status.DEFERRED or item.bookkeeping or item.action not in ("remove", "archive"):
            continue
        if _is_half_a_correction(record, records):
            yield record, "The text that was to take its place was not written."
        elif item.action == "archive" and not _is_asked_for(record) and _is_in_use(record.path, ws):
            yield record, "An agent has read it in the past week, and your words do not name it."


def _is_half_a_correction(removal: Record, records: list[Record]) -> bool:
    """A model may take out the old fact and add the new one without making a group of the two."""
    cited = {evidence.message for evidence in removal.item.evidence} - {""}
    successors = [
        record
        for record in records
        if record.item.action in ("add", "replace")
        and record.role in BELIEVED
        and cited.intersection(evidence.message for evidence in record.item.evidence)
        and stems(record.item.proposed) & stems(removal.item.current)
    ]
    return bool(successors) and not any(record.known or record.status is Status.DEFERRED for record in successors)


def _is_asked_for(record: Record) -> bool:
    """A merge needs no asking, as long as it loses nothing."""
    return record.only_carries or any(
        source.speaker == "human" and record.is_about(source) for source in record.sources
    )


def _is_in_use(path: str, ws: Workspace) -> bool:
    return path in reads_by_path(ws, f"time >= '{stamp(ws.clock.now() - IN_USE)}'")
