"""Decides for a whole proposal what is to be applied, what waits for the person, and what does not fit."""

from repaso.memory.draft import Draft
from repaso.memory.layout import BELIEVED
from repaso.proposals.fit import fit, refuse
from repaso.proposals.item import Record, Refusal, Status, units
from repaso.proposals.loss import too_much_lost
from repaso.proposals.precedent import same_change, same_quotes, same_words
from repaso.proposals.removals import doubtful_removals
from repaso.proposals.workspace import Workspace
from repaso.words import covered


def plan(records: list[Record], ws: Workspace) -> Draft:
    """Leaves each record deferred (to be applied), queued, stale or rejected, and returns the store as it would be."""
    before, after = Draft(ws.store), Draft(ws.store)
    waiting = ws.ledger.queue()
    while True:
        after.rewind(0)
        queue = list(waiting)
        for unit in units(records):
            place(unit, queue, after, ws)
        held = too_much_lost([record for record in records if record.status is Status.DEFERRED], ws, before, after)
        if not (held := held or list(doubtful_removals(records, ws))):
            return after
        # Holding one item back can change what the others find, so the plan is made again.
        for record, why in held:
            record.amend(question=why)


def place(unit: list[Record], queue: list[Record], draft: Draft, ws: Workspace) -> None:
    if failed := next((record for record in unit if not record.alive), None):
        refuse(unit, failed, Refusal(failed.verdict, failed.status, failed.known))
        return
    for record in unit:
        record.settle(Status.DEFERRED)
    mark = len(draft.steps)
    fit(unit, draft, ws)
    for record in unit:
        twins = [other for other in queue if record.alive and _is_twin(record, other)]
        if twins and all(_updates(record, twin) for twin in twins):
            record.supersedes = tuple(twin.id for twin in twins)
        elif twins:
            draft.rewind(mark)
            name = f" as {twins[0].id}" if twins[0].id else ""
            refuse(unit, record, Refusal(f"The same change is already waiting for you{name}."))
    queue += [record for record in unit if record.status is Status.QUEUED]


def _is_twin(record: Record, queued: Record) -> bool:
    if record.item.withdraws and record.item.withdraws == queued.id:
        return True
    if record.status is Status.QUEUED:
        return same_change(record, queued)
    # Nor may a change that waits for the person take effect by way of a note.
    similar = same_words(record, queued) or covered(queued.item.proposed, record.item.proposed) > 0.5
    adds = record.item.action == "add" and bool(queued.item.proposed)
    return adds and record.role in BELIEVED and record.item.kind != "story" and similar and same_quotes(record, queued)


def _updates(record: Record, queued: Record) -> bool:
    """The person has since said something else about the same text."""
    later = bool(queued.id) and record.asserted > queued.asserted
    same_text = record.item.action == queued.item.action == "replace" or record.item.withdraws == queued.id
    return later and same_text and not same_words(record, queued)
