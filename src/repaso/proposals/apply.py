"""The one writer. Each write is recorded before it is made, so that a killed run is finished by the next."""

from contextlib import suppress

from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.memory.draft import Draft, Step
from repaso.memory.patches import already_made, carry_over
from repaso.memory.store import Unusable
from repaso.proposals.commits import Committer
from repaso.proposals.fit import Writes, fit, refuse
from repaso.proposals.history import net_steps
from repaso.proposals.item import Record, Refusal, Status, units
from repaso.proposals.log import Cycle
from repaso.proposals.precedent import track_effect
from repaso.proposals.reversal import reverse
from repaso.proposals.weekly_file import publish
from repaso.proposals.workspace import Workspace
from repaso.state.database import transaction

ATTEMPTS = 3


def carry_out(cycle: Cycle, ws: Workspace) -> str:
    """Writes and commits the cycle's deferred items. Returns why all of that has to wait, if it does."""
    publish(ws, cycle.week)
    if obstacle := ws.store.obstacle(ws.store.home):
        return obstacle
    committer = Committer(ws, cycle)
    deferred = [record for record in ws.ledger.of_cycle(cycle.id) if record.status is Status.DEFERRED]
    draft, held = Draft(ws.store), ""
    try:
        for unit in [deferred] if cycle.kind == "undo" and deferred else units(deferred):
            if obstacle := obstacle_outside(unit, ws):
                held = obstacle
            else:
                draft = _apply(unit, cycle, ws, draft, committer)
        held = committer.commit() or held
    except (OSError, RepasoError) as error:
        if obstacle := ws.store.obstacle(ws.store.home):
            return obstacle
        raise RepasoError(
            f"{cycle.id} could not be finished: {error}\nNothing is lost; the next run completes it."
        ) from error
    # A rebase in one project may last for days, and must not stop all other learning.
    if held:
        ws.warn(held)
    else:
        ws.log.update(cycle, "closed", "failed" if cycle.problem else "done", cycle.problem)
    publish(ws, cycle.week)
    return ""


def obstacle_outside(unit: list[Record], ws: Workspace) -> str:
    if away := [one for one in ws.store.away for record in unit if record.path.startswith(one.prefix)]:
        return f"Changes to {tidy_path(away[0].root)} are on hold: it is not there. They are made once it is back."
    stores = {ws.store.layout(record.path) for record in unit if ws.store.is_known(record.path)} - {ws.store.home}
    return next(filter(None, map(ws.store.obstacle, stores)), "")


def _apply(unit: list[Record], cycle: Cycle, ws: Workspace, draft: Draft, committer: Committer) -> Draft:
    """Returns the draft to go on with: a fresh one if the files turned out to differ from this one."""
    for _ in range(ATTEMPTS):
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
        try:
            written = _write(net_steps(steps), ws, interrupted)
        except Unusable as error:
            with transaction(ws.db):
                _forget_writes(unit, cycle, ws)
                refuse(unit, unit[0], Refusal(str(error)))
                _save_refused(unit, cycle, ws)
            return Draft(ws.store)
        if interrupted or not written:
            draft = Draft(ws.store)
        with transaction(ws.db):
            if written:
                _mark_done(unit, cycle, ws)
                track_effect(ws, draft, {step.path for step in steps}, ws.clock.stamp(), by_person=False)
                return draft
            _forget_writes(unit, cycle, ws)
    raise RepasoError(f"another program keeps changing {unit[0].path}.")


def _forget_writes(unit: list[Record], cycle: Cycle, ws: Workspace) -> None:
    for record in unit:
        ws.history.forget(cycle.id, record.id)


def _in_written_order(unit: list[Record], ws: Workspace) -> list[Record]:
    return sorted(unit, key=lambda record: ws.history.last_write(record.id))


def _work_out(unit: list[Record], cycle: Cycle, ws: Workspace, draft: Draft) -> Writes | None:
    """The writes; or None, with the reason stored, if the unit no longer fits the files."""
    try:
        writes = reverse(unit, draft, ws) if cycle.kind == "undo" else fit(unit, draft, ws)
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


def _write(steps: list[Step], ws: Workspace, interrupted: bool) -> bool:
    """False, with the files as they were, if someone else has changed one: their edit wins."""
    for position, step in enumerate(steps):
        maybe_written = steps if interrupted else steps[:position]
        try:
            if ws.store.locate(step.path) != step.path:
                raise Unusable(f"{step.path} now leads somewhere else.")
            if (now := ws.store.read(step.path)) == step.before:
                ws.store.write(step.path, step.after, step.mode)
            elif not (interrupted and _was_written(step, now)):
                _roll_back(maybe_written, ws)
                return False
        except Unusable:
            _roll_back(maybe_written, ws)
            raise
    return True


def _roll_back(steps: list[Step], ws: Workspace) -> None:
    for step in reversed(steps):
        with suppress(Unusable):
            if (now := ws.store.read(step.path)) == step.after:
                ws.store.write(step.path, step.before, step.mode)
            elif now and step.before and step.after and now != step.before and _was_written(step, now):
                ws.store.write(step.path, carry_over(step.after, step.before, now) or now)


def _was_written(step: Step, now: str | None) -> bool:
    if now is None or step.after is None:
        return now == step.after
    return already_made(step.before or "", step.after, now)


def _mark_done(unit: list[Record], cycle: Cycle, ws: Workspace) -> None:
    for record in unit:
        stored = ws.ledger.get(record.id)
        undone = cycle.kind == "undo" and stored is not None and stored.status is Status.APPLIED
        record.settle(Status.UNDONE if undone else Status.APPLIED, "You undid it." if undone else "")
        ws.ledger.save(cycle.id, record)
        ws.ledger.dismiss(record.id, ws.clock.stamp() if undone else None)
