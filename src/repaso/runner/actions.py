"""What the person asks for outright: to adopt a folder, to apply a proposal, to approve, reject or undo."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress

import msgspec

from repaso.errors import TryLater
from repaso.memory import adoption
from repaso.memory.adopted import Adopted
from repaso.memory.draft import Draft
from repaso.models.material import render
from repaso.proposals import decisions
from repaso.proposals.item import Item, Status
from repaso.proposals.log import Cycle
from repaso.proposals.ticks import read_ticks, stored_ticks
from repaso.proposals.verify import Proposal
from repaso.proposals.watch import watch
from repaso.proposals.workspace import Workspace
from repaso.runner.session import Session
from repaso.state.lock import hold

# A paused proposal is kept as one of its cycle's steps, and goes when they do.
_PROPOSAL = "proposal"


def apply(session: Session, items: list[Item]) -> None:
    """The same proposal again resumes its cycle, if that was paused or interrupted."""
    ws, outcome, backend = session.ws, session.outcome, session.client.backend.name
    digest = hashlib.sha256(repr(msgspec.to_builtins(items)).encode(errors="replace")).hexdigest()
    cycle = next((finished for finished in outcome.cycles if finished.input == digest), None)
    if cycle is None:
        decide(session)
        paused = ws.log.select("phase = 'asking' AND input = ? AND backend = ?", [digest, backend])
        cycle = paused[0] if paused else ws.log.begin("apply", ws.clock, backend, digest)
        _carry(session, cycle, items)
        if cycle.phase == "asking" and outcome.waiting and not paused:
            ws.db.execute("INSERT INTO batches VALUES (NULL, ?, ?, ?)", (cycle.id, _PROPOSAL, render(items)))
    outcome.records = {id: record for id, record in outcome.records.items() if record.cycle == cycle.id}
    outcome.inherited.clear()


def resume_proposals(session: Session) -> None:
    """Goes on with those that were handed off for their second check, without needing them again."""
    ws = session.ws
    for id, body in ws.db.execute("SELECT cycle, body FROM batches WHERE step = ?", (_PROPOSAL,)).fetchall():
        for cycle in ws.log.select("id = ? AND backend = ?", [id, session.client.backend.name]):
            _carry(session, cycle, msgspec.json.decode(body, type=list[Item]))


def _carry(session: Session, cycle: Cycle, items: list[Item]) -> None:
    session.cycle(cycle, lambda ws, questions: Proposal(items), session.ws)


def adopt(ws: Workspace, stores: list[Adopted]) -> list[Adopted]:
    """Returns those that are new. Their private history starts now, or if a run is active, with the next."""
    new = adoption.adopt(stores, ws.settings.paths.state)
    ws.reopen_stores()
    with suppress(TryLater), hold(ws.settings.paths.state):
        watch(ws, Draft(ws.store))
    return new


def approve(session: Session, ids: Sequence[str], edits: Mapping[str, str] | None = None) -> None:
    insist_on(decisions.approve(session.ws, ids, edits), session)


def reject(session: Session, ids: Sequence[str]) -> None:
    insist_on(decisions.reject(session.ws, ids), session)


def undo(session: Session, id: str) -> None:
    insist_on(decisions.undo(session.ws, id), session)


def insist_on(cycle: Cycle, session: Session) -> None:
    """An item that no longer fits is an ordinary outcome of a run, and a failure when the person named it."""
    session.finish(cycle)
    for record in session.ws.ledger.of_cycle(cycle.id):
        if record.status is Status.STALE or (record.status is Status.REJECTED and cycle.kind != "reject"):
            session.outcome.problems.append(f"{record.id} no longer fits, so nothing was changed: {record.verdict}")


def decide(session: Session) -> None:
    """Acts on the boxes that are ticked in the proposal file."""
    read_ticks(session.ws)
    for choice, act in (("reject", decisions.reject), ("approve", decisions.approve)):
        if ids := [id for id, ticked in stored_ticks(session.ws).items() if ticked == choice]:
            session.finish(act(session.ws, ids))
