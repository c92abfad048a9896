"""What the person does: approve, reject and undo. Each is a cycle of its own, and takes the same road."""

from collections.abc import Mapping, Sequence

from repaso.errors import RepasoError, TryLater, UsageError
from repaso.memory.draft import Draft
from repaso.memory.store import Unusable
from repaso.proposals.apply import obstacle_outside
from repaso.proposals.form import check_text
from repaso.proposals.item import Basis, Item, Record, Refusal, Status
from repaso.proposals.labels import labelled
from repaso.proposals.log import Cycle
from repaso.proposals.reversal import reverse
from repaso.proposals.workspace import Workspace
from repaso.state.database import transaction
from repaso.state.forgotten import VERDICT


def approve(ws: Workspace, ids: Sequence[str], edits: Mapping[str, str] | None = None) -> Cycle:
    """`edits` has the person's own wording for some of the items. A change of mind after a no is welcome."""
    records = _with_groups(ws, ids)
    for record in records:
        if record.status in (Status.APPLIED, Status.DEFERRED):
            raise RepasoError(f"{record.id} is applied already. To take it back: repaso undo {record.id}")
        if not ws.ledger.was_queued(record.id):
            raise RepasoError(f"{record.id} is not waiting for approval; it is {record.status}. {record.verdict}")
        if edits and record.id in edits:
            _reword(record, edits[record.id])
        record.approved = True
        record.settle(Status.DEFERRED)
    with transaction(ws.db):
        cycle = ws.log.begin_decided("approve", ws.clock)
        for record in records:
            ws.ledger.save(cycle.id, record)
    return cycle


def _reword(record: Record, text: str) -> None:
    if record.item.action not in ("add", "replace"):
        raise UsageError(f"{record.id} has no new text to reword, and still waits.")
    try:
        check_text(text)
    except Refusal as refusal:
        raise UsageError(f"That wording cannot be used, and {record.id} still waits. {refusal}") from None
    if not text.strip():
        raise UsageError(
            f"The new wording is empty, and {record.id} still waits. To drop it: repaso reject {record.id}"
        )
    record.amend(proposed=text)
    record.basis = Basis.TOLD
    record.text = labelled(record)


def reject(ws: Workspace, ids: Sequence[str]) -> Cycle:
    records = _with_groups(ws, ids)
    for record in records:
        if record.status is Status.APPLIED:
            raise RepasoError(f"{record.id} is applied already. To take it back: repaso undo {record.id}")
        # One that is held up by a folder that is to stay read-only would otherwise wait for ever.
        is_held = record.status is Status.DEFERRED and not ws.history.last_write(record.id)[0]
        if record.status is not Status.QUEUED and not is_held:
            raise RepasoError(f"{record.id} is not waiting for you; it is {record.status}. See: repaso review")
    with transaction(ws.db):
        cycle = ws.log.begin_decided("reject", ws.clock)
        for record in records:
            record.settle(Status.REJECTED, "You rejected it.")
            ws.ledger.save(cycle.id, record)
            ws.ledger.dismiss(record.id, ws.clock.stamp())
            held = "SELECT cycle FROM events WHERE item = ? AND status = 'deferred'"
            for (holding,) in ws.db.execute(held, (record.id,)).fetchall():
                ws.ledger.note_event(holding, record.id, record.status, record.verdict)
    return cycle


def order(ws: Workspace, kind: str, item: Item, approved: bool = False) -> Cycle:
    """A change that the person asked for outright, which is its own evidence. `approved` makes it their yes too."""
    record = Record(item, Status.DEFERRED, basis=Basis.TOLD, text=item.proposed, approved=approved)
    record.amend(path=ws.store.locate(item.path))
    record.role = ws.store.role(record.path)
    try:
        check_text(item.proposed)
    except Refusal as refusal:
        raise UsageError(f"That text cannot be used, and nothing was changed. {refusal}") from None
    with transaction(ws.db):
        cycle = ws.log.begin_decided(kind, ws.clock)
        ws.ledger.enter(cycle.id, record)
    return cycle


def undo(ws: Workspace, id: str) -> Cycle:
    """Takes back a cycle or an item. Undoing an undo brings its items back."""
    if cycle := ws.log.get(id):
        if cycle.kind == "forget":
            raise RepasoError(f"{id} cannot be undone: what is forgotten is gone for good.")
        if not (records := ws.ledger.left_to_undo(id)):
            then = [record for record in ws.ledger.of_cycle(id) if record.status in (Status.APPLIED, Status.UNDONE)]
            is_forgotten = any((now := ws.ledger.get(one.id)) and now.verdict == VERDICT for one in then)
            why = "you had its text forgotten" if is_forgotten else "it is undone already"
            raise RepasoError(f"{id} has nothing to undo: {why if then else 'it changed no file'}.")
    else:
        records = _with_groups(ws, [id])
        if (status := records[0].status) is not Status.APPLIED:
            advice = f" To turn it down: repaso reject {id}" if status is Status.QUEUED else ""
            raise RepasoError(f"{id} has nothing to undo: it is {status}.{advice}")
    if obstacle := ws.store.obstacle(ws.store.home) or obstacle_outside(records, ws):
        raise TryLater(f"{id} was not undone. {obstacle.partition(' They are made ')[0]}")
    try:
        reverse(records, id, Draft(ws.store), ws)
    except (Refusal, Unusable) as refusal:
        raise RepasoError(
            f"{id} was not undone, and nothing was changed: {refusal}\n"
            f"Undo the later change first, or edit the file by hand. See what this one did with: repaso log {id}"
        ) from None
    with transaction(ws.db):
        cycle = ws.log.begin_decided("undo", ws.clock, id)
        for record in records:
            ws.ledger.note_event(cycle.id, record.id, Status.DEFERRED)
    return cycle


def _with_groups(ws: Workspace, ids: Sequence[str]) -> list[Record]:
    records: dict[str, Record] = {}
    for id in ids:
        record = ws.ledger.get(id.strip().lower())
        if record is None:
            raise UsageError(
                f"Nothing has the id {id}. Waiting items are listed by repaso review, others by repaso log."
            )
        records |= {member.id: member for member in ws.ledger.unit_of(record)}
    return list(records.values())
