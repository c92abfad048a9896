"""`repaso run`: a cycle, after the shallower ones that have work."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial

from repaso.clock import stamp
from repaso.cycles import daily, first_profile, monthly, reflect, weekly
from repaso.cycles.backlog import (
    RELEARN,
    choose_relearning,
    fix_learning_since,
    is_relearning,
    read_by_rules_alone,
    relearning_offer,
)
from repaso.models.client import Estimate
from repaso.proposals.log import Cycle
from repaso.proposals.questions import Questions
from repaso.proposals.verify import Proposal
from repaso.proposals.workspace import Workspace
from repaso.runner.actions import decide
from repaso.runner.forgetting import purge_old
from repaso.runner.session import Propose, Session, open_session
from repaso.runner.syncing import sync_if_automatic
from repaso.schedule import record_success
from repaso.state.database import keep_fact, recall_fact
from repaso.state.machines import standing
from repaso.state.progress import retry_set_aside
from repaso.wake.loads import keep_fullness

CYCLES: dict[str, Propose] = {
    "reflect": reflect.propose,
    "daily": daily.propose,
    "weekly": weekly.propose,
    "monthly": monthly.propose,
}


def run(session: Session, kind: str, since: date | None = None, retry: bool = False, scheduled: bool = False) -> None:
    ws, outcome = session.ws, session.outcome
    decide(session)
    sync_if_automatic(session)
    if kind in ("weekly", "monthly") and (main := standing(ws.db).main_elsewhere):
        ws.warn(f"The {kind} cycle runs on {main.name}, so only daily ran here. To move it here: repaso sync --main")
        kind = "daily"
    finished = len(outcome.cycles)
    outcome.too_old = fix_learning_since(ws, since)
    _settle_relearning(session, asked=since is not None, scheduled=scheduled)
    if retry:
        retry_set_aside(ws.db)
    if scheduled:
        ws.idle_since = stamp(ws.clock.now() - timedelta(minutes=ws.settings.schedule.idle_minutes))
    kinds = list(CYCLES)[: list(CYCLES).index(kind) + 1]
    if _paused(session, [first_profile.KIND]):
        draft_profile(session)
    paused = _paused(session, kinds)
    # A transcript's clock may run ahead of ours.
    (latest,) = ws.db.execute("SELECT coalesce(max(time), '') FROM messages").fetchone()
    horizon = min(ws.horizon, max(ws.clock.stamp(), latest))
    if paused and session.client.backend.traits.hands_off:
        # The conversation with whoever writes the replies is itself news, so taking in news would never end.
        kinds = kinds[min(map(kinds.index, paused)) :]
        horizon = paused[kinds[0]].input
    for shallowest in kinds:
        _catch_up(session, shallowest, paused.get(shallowest), horizon)
        if not (outcome.problems or outcome.postponed):
            if shallowest == "monthly" and not outcome.dry_run:
                purge_old(session)
            covered = min(datetime.fromisoformat(horizon), ws.clock.now())
            record_success(ws.db, ws.settings, shallowest, covered, datetime.now(UTC))
    if outcome.cycles[finished:]:
        sync_if_automatic(session)
    if not outcome.dry_run and any(cycle.kind != "reflect" for cycle in outcome.cycles[finished:]):
        keep_fullness(ws)


def rehearse(
    ws: Workspace, kind: str, since: date | None = None, before: Callable[[Session], None] | None = None
) -> Estimate | None:
    """What a run by hand would send at first, if anything; with what is done `before` it."""
    with open_session(ws, dry_run=True) as trial:
        if before:
            before(trial)
        run(trial, kind, since)
    return trial.outcome.unsent


def draft_profile(session: Session) -> None:
    ws, kind = first_profile.with_personal_files(session.ws), first_profile.KIND
    paused = _paused(session, [kind]).get(kind)
    session.cycle(paused or ws.log.begin(kind, ws.clock, session.client.backend.name), first_profile.propose, ws)


def _settle_relearning(session: Session, asked: bool, scheduled: bool) -> None:
    """Reading the past again can cost much, so the daemon never starts on it unasked."""
    ws = session.ws
    if not session.client.backend.traits.judges:
        choose_relearning(ws, None)
    elif asked or not (scheduled or recall_fact(ws.db, RELEARN)):
        choose_relearning(ws, True)
    elif messages := read_by_rules_alone(ws):
        ws.warn(relearning_offer(messages))
    ws.relearns = is_relearning(ws)


def _paused(session: Session, kinds: list[str]) -> dict[str, Cycle]:
    _drop_outdated(session)
    return {cycle.kind: cycle for cycle in session.ws.log.select("phase = 'asking'") if cycle.kind in kinds}


def _drop_outdated(session: Session) -> None:
    """Requests that were made for another backend, or under other exclusions or sizes, are made anew."""
    ws = session.ws
    terms = {
        "asked-under-exclusions": ws.exclusions.fingerprint,
        "asked-under-size": str(ws.settings.model.request_characters),
    }
    outdated = any(recall_fact(ws.db, name) not in (None, value) for name, value in terms.items())
    for cycle in ws.log.select("phase = 'asking'"):
        if outdated or cycle.backend != session.client.backend.name:
            ws.log.discard(cycle)
            session.withdraw_requests()
    for name, value in terms.items():
        keep_fact(ws.db, name, value)


def _catch_up(session: Session, kind: str, paused: Cycle | None, horizon: str) -> None:
    """A long backlog takes several cycles, each of a size that can be read through and undone."""
    ws, propose = session.ws, CYCLES[kind]
    while not session.outcome.postponed:
        cycle = paused or ws.log.begin(kind, ws.clock, session.client.backend.name, horizon)
        questions = session.cycle(cycle, propose, replace(ws, horizon=cycle.input))
        if questions.problems or not (questions.asked or paused):
            return
        paused, propose = None, partial(_what_is_left, CYCLES[kind])


def _what_is_left(propose: Propose, ws: Workspace, questions: Questions) -> Proposal:
    """If nothing is, the housekeeping of a moment ago need not go through every note again."""
    proposal = propose(ws, questions)
    if questions.asked or proposal.items:
        return proposal
    return replace(proposal, upkeep=[step for step in proposal.upkeep if step not in daily.HOUSEKEEPING])
