"""The one writer. Each write is recorded before it is made, so that a killed run is finished by the next."""

import sqlite3
from contextlib import suppress

from repaso.errors import RepasoError
from repaso.memory.draft import Draft
from repaso.memory.steps import net_steps
from repaso.memory.store import Blocked, Changed, Unusable, on_hold
from repaso.proposals.commits import Committer
from repaso.proposals.effect import track_effect
from repaso.proposals.fit import Writes, fit, refuse
from repaso.proposals.item import Record, Refusal, Status, units
from repaso.proposals.log import Cycle
from repaso.proposals.reversal import reverse
from repaso.proposals.weekly_file import publish
from repaso.proposals.workspace import Workspace
from repaso.proposals.writing import ATTEMPTS, Writer
from repaso.state.database import transaction


def carry_out(cycle: Cycle, ws: Workspace) -> str:
    """Writes and commits the cycle's deferred items. Returns why all of that has to wait, if it does."""
    try:
        publish(ws, cycle.week)
        if obstacle := ws.store.obstacle(ws.store.home):
            return obstacle
        # A rebase or a full disk in one store may last for days, and must not stop all other learning.
        holds = _write_and_commit(cycle, ws)
        for hold in holds:
            ws.warn(hold)
        ws.log.hold(cycle, " ".join(holds))
        if not holds:
            ws.log.update(cycle, "applying", "failed" if cycle.problem else "done", cycle.problem)
        # It is closed only once the proposal file tells of it, or a kill would leave that file out of date.
        publish(ws, cycle.week)
    except (OSError, RepasoError) as error:
        return wait_or_fail(cycle, error, ws)
    if not holds:
        ws.log.update(cycle, "closed", cycle.status, cycle.problem)
    return ""


def wait_or_fail(cycle: Cycle, error: Exception, ws: Workspace) -> str:
    """Returns why the cycle has to wait, if the home has become busy. Else raises, with the cause kept for `status`."""
    if obstacle := ws.store.obstacle(ws.store.home):
        return obstacle
    with suppress(sqlite3.Error):  # The disk that is full may be the database's too.
        ws.log.hold(cycle, " ".join(str(error).split()))
    raise RepasoError(
        f"{cycle.id} could not be finished: {error}\nNothing is lost; the next run completes it."
    ) from error


def _write_and_commit(cycle: Cycle, ws: Workspace) -> list[str]:
    """Returns why parts of that have to wait."""
    committer, draft, holds = Committer(ws, cycle), Draft(ws.store), []
    deferred = [record for record in ws.ledger.of_cycle(cycle.id) if record.status is Status.DEFERRED]
    for unit in [deferred] if cycle.kind == "undo" and deferred else units(deferred):
        if obstacle := obstacle_outside(unit, ws):
            holds.append(obstacle)
            continue
        try:
            draft = _apply(unit, cycle, ws, draft, committer)
        except Blocked as blocked:
            holds.append(on_hold(ws.store.layout(blocked.path), blocked))
            draft = Draft(ws.store)
    return list(dict.fromkeys(holds + committer.commit(is_last=not holds)))


def obstacle_outside(unit: list[Record], ws: Workspace) -> str:
    return ws.store.obstacle_outside([record.path for record in unit])


def _apply(unit: list[Record], cycle: Cycle, ws: Workspace, draft: Draft, committer: Committer) -> Draft:
    """Returns the draft to go on with: a fresh one if the files turned out to differ from this one."""
    for _ in range(ATTEMPTS - 1):
        try:
            return _attempt(unit, cycle, ws, draft, committer)
        except Changed:
            draft = Draft(ws.store)
    return _attempt(unit, cycle, ws, draft, committer)


def _attempt(unit: list[Record], cycle: Cycle, ws: Workspace, draft: Draft, committer: Committer) -> Draft:
    steps = [step for record in _in_written_order(unit, ws) for step in ws.history.steps(cycle.id, record.id)]
    interrupted = bool(steps)
    if not interrupted:
        draft.steps.clear()
        writes = _work_out(unit, cycle, ws, draft)
        if writes is None:
            return draft
        steps = [step for _, its_steps in writes for step in its_steps]
        committer.commit_others_first({step.path for step in steps})
        with transaction(ws.db):
            for record, its_steps in writes:
                ws.history.record(cycle.id, record.id, its_steps)
    writer = Writer(net_steps(steps), ws.store, interrupted)
    try:
        writer.write()
    except Blocked:
        _withdraw(writer, unit, cycle, ws)
        raise
    except Unusable as error:
        _withdraw(writer, unit, cycle, ws)
        refuse(unit, unit[0], Refusal(str(error)))
        _save_refused(unit, cycle, ws)
        return Draft(ws.store)
    if interrupted:
        draft = Draft(ws.store)
    with transaction(ws.db):
        _mark_done(unit, cycle, ws)
        track_effect(ws, draft, {step.path for step in steps}, ws.clock.stamp(), by_person=False)
    return draft


def _withdraw(writer: Writer, unit: list[Record], cycle: Cycle, ws: Workspace) -> None:
    """If even this is blocked, the writes stay on record, and a later run goes on with them."""
    writer.roll_back()
    with transaction(ws.db):
        for record in unit:
            ws.history.forget(cycle.id, record.id)


def _in_written_order(unit: list[Record], ws: Workspace) -> list[Record]:
    return sorted(unit, key=lambda record: ws.history.last_write(record.id))


def _work_out(unit: list[Record], cycle: Cycle, ws: Workspace, draft: Draft) -> Writes | None:
    """The writes; or None, with the reason stored, if the unit no longer fits the files."""
    try:
        writes = reverse(unit, cycle.input, draft, ws) if cycle.kind == "undo" else fit(unit, draft, ws)
    except (Refusal, Unusable) as refusal:
        writes = None
        for record in unit:
            record.settle(Status.STALE, str(refusal))
    if writes is None:
        _save_refused(unit, cycle, ws)
    return writes


def _save_refused(unit: list[Record], cycle: Cycle, ws: Workspace) -> None:
    """What the person asked for is stale, never rejected. An undo that fails leaves its items as they were."""
    with transaction(ws.db):
        for record in unit:
            if cycle.kind == "undo":
                ws.ledger.note_event(cycle.id, record.id, Status.STALE, record.verdict)
                continue
            if record.approved:
                record.status, record.approved = Status.STALE, False
            ws.ledger.save(cycle.id, record)


def _mark_done(unit: list[Record], cycle: Cycle, ws: Workspace) -> None:
    for record in unit:
        stored = ws.ledger.get(record.id)
        undone = cycle.kind == "undo" and stored is not None and stored.status is Status.APPLIED
        record.settle(Status.UNDONE if undone else Status.APPLIED, "You undid it." if undone else "")
        ws.ledger.save(cycle.id, record)
        ws.ledger.dismiss(record.id, ws.clock.stamp() if undone else None)
