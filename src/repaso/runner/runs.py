"""`repaso run`: a cycle, after the shallower ones that have work."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from repaso.clock import stamp
from repaso.cycles import daily, monthly, reflect, weekly
from repaso.cycles.backlog import fix_learning_since
from repaso.proposals.log import Cycle
from repaso.runner.actions import decide
from repaso.runner.session import Propose, Session
from repaso.schedule import record_success
from repaso.state.database import keep_fact, recall_fact
from repaso.state.progress import retry_set_aside

CYCLES: dict[str, Propose] = {
    "reflect": reflect.propose,
    "daily": daily.propose,
    "weekly": weekly.propose,
    "monthly": monthly.propose,
}


def run(session: Session, kind: str, since: date | None = None, retry: bool = False, scheduled: bool = False) -> None:
    ws, outcome = session.ws, session.outcome
    decide(session)
    outcome.too_old = fix_learning_since(ws, since)
    if retry:
        retry_set_aside(ws.db)
    if scheduled:
        ws.idle_since = stamp(ws.clock.now() - timedelta(minutes=ws.settings.schedule.idle_minutes))
    kinds = list(CYCLES)[: list(CYCLES).index(kind) + 1]
    paused = _paused(session, kinds)
    # A transcript's clock may run ahead of ours.
    (latest,) = ws.db.execute("SELECT coalesce(max(time), '') FROM messages").fetchone()
    horizon = min(ws.horizon, max(ws.clock.stamp(), latest))
    if paused and session.client.backend.name == "handoff":
        # The conversation with whoever writes the replies is itself news, so taking in news would never end.
        kinds = kinds[min(map(kinds.index, paused)) :]
        horizon = paused[kinds[0]].input
    for shallowest in kinds:
        _catch_up(session, shallowest, paused.get(shallowest), horizon)
        if not outcome.exit_status:
            covered = min(datetime.fromisoformat(horizon), ws.clock.now())
            record_success(ws.db, ws.settings, shallowest, covered, datetime.now(UTC))


def _paused(session: Session, kinds: list[str]) -> dict[str, Cycle]:
    """Requests that were made for another backend, or under other exclusions, are dropped. Their messages wait."""
    ws, paused = session.ws, {}
    exclusions = ws.exclusions.fingerprint
    outdated = recall_fact(ws.db, "asked-under-exclusions") not in (None, exclusions)
    for cycle in ws.log.select("phase = 'asking'"):
        if outdated or cycle.backend != session.client.backend.name:
            ws.log.discard(cycle)
            session.withdraw_requests()
        elif cycle.kind in kinds:
            paused[cycle.kind] = cycle
    keep_fact(ws.db, "asked-under-exclusions", exclusions)
    return paused


def _catch_up(session: Session, kind: str, paused: Cycle | None, horizon: str) -> None:
    """A long backlog takes several cycles, each of a size that can be read through and undone."""
    ws = session.ws
    while not session.outcome.postponed:
        cycle = paused or ws.log.begin(kind, ws.clock, session.client.backend.name, horizon)
        questions = session.cycle(cycle, CYCLES[kind], replace(ws, horizon=cycle.input))
        if questions.problems or not (questions.asked or paused):
            return
        paused = None
