"""One cycle from end to end, and what must come before any: the lock, the memory home, and unfinished work."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

import structlog

from repaso.clock import Clock, week_of
from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.forgetting.due import is_due
from repaso.forgetting.purge import Purged, purge
from repaso.memory.adoption import take_on_new
from repaso.memory.draft import Draft
from repaso.memory.layout import STARTER_FILES
from repaso.models.backend import Backend, Request
from repaso.models.backends import make_backend
from repaso.models.client import Client
from repaso.models.handoff import Handoff, withdraw_requests
from repaso.proposals.apply import carry_out
from repaso.proposals.effect import notice_hand_edits
from repaso.proposals.home import ensure_home
from repaso.proposals.item import units
from repaso.proposals.log import Cycle
from repaso.proposals.questions import Paused, Questions
from repaso.proposals.ticks import week_path
from repaso.proposals.verify import Proposal, verify
from repaso.proposals.watch import watch
from repaso.proposals.workspace import Workspace, rehearsal
from repaso.recall.withheld import withheld_lines
from repaso.runner.outcome import Outcome
from repaso.state.damage import check_before_a_run
from repaso.state.database import transaction
from repaso.state.lock import hold
from repaso.sync.arrival import SYNC
from repaso.sync.landing import land
from repaso.wake.preparation import prepare
from repaso.wake.project_edits import uncommitted_edits
from repaso.wiring.refresh import refresh

Propose = Callable[[Workspace, Questions], Proposal]


@dataclass
class Session:
    ws: Workspace
    client: Client
    outcome: Outcome
    unsent: list[Request] | None  # Only in a dry run.
    announce: Callable[[str], None] = field(default=lambda kind: None)

    def cycle(self, cycle: Cycle, propose: Propose, ws: Workspace) -> Questions:
        """A model proposes, code checks, code writes."""
        self.announce(cycle.kind)
        questions = Questions(ws, self.client, cycle, self.unsent)
        try:
            records = verify(propose(ws, questions), ws, questions)
        except Paused as pause:
            self._pause(cycle, pause, questions.problems)
            return questions
        except RepasoError as error:
            ws.log.update(cycle, "asking", "failed", str(error))
            raise
        with transaction(ws.db):
            for record in records:
                ws.ledger.enter(cycle.id, record)
            questions.advance()
            if not records and not questions.asked:
                ws.log.discard(cycle)
                return questions
            ws.log.update(cycle, "applying", "waiting", " ".join(dict.fromkeys(questions.problems)))
        self.outcome.problems += dict.fromkeys(questions.problems)
        self.finish(cycle)
        return questions

    def finish(self, cycle: Cycle) -> None:
        """Writes and commits what has been decided, and shows it in this week's proposal file."""
        ws, outcome = self.ws, self.outcome
        cycle.week = week_of(ws.clock.today())
        ws.log.update(cycle, cycle.phase, cycle.status, cycle.problem)
        self.prepare_wake()  # Ahead of the writes, so that no line is ever given back for want of being listed.
        outcome.postponed = (land if cycle.kind == SYNC else carry_out)(cycle, ws) or outcome.postponed
        if not ws.log.get(cycle.id):
            return  # A sync that brought nothing.
        outcome.proposal = None if outcome.dry_run else ws.store.root / week_path(cycle.week)
        draft = Draft(ws.store)
        ws.log.keep_start_size(cycle.week, sum(len(draft.standard(name)) for name in STARTER_FILES))
        self._report(cycle)

    def purge(self) -> Purged:
        purged = purge(self.ws)
        for why in purged.held:
            self.ws.warn(f"Forgetting is not finished. {why}")
        return purged

    def prepare_wake(self) -> None:
        ws = self.ws
        if not self.outcome.dry_run:
            queued, edits = len(units(ws.ledger.queue())), uncommitted_edits(ws)
            prepare(ws.db, ws.settings, ws.clock, withheld=withheld_lines(ws), queued=queued, uncommitted=edits)

    def withdraw_requests(self) -> None:
        """A handoff request that is still wanted is written again when its cycle resumes."""
        if not self.outcome.dry_run:
            withdraw_requests(self.ws.settings.paths.state)

    def _pause(self, cycle: Cycle, pause: Paused, problems: list[str]) -> None:
        reason = (
            f"Replies are awaited in {tidy_path(pause.awaited[0].reply.parent)}." if pause.awaited else pause.reason
        )
        self.ws.log.update(cycle, "asking", "failed" if pause.failed else "waiting", reason)
        self.outcome.problems += [pause.reason] if pause.failed else dict.fromkeys(problems)
        self.outcome.postponed, self.outcome.waiting = reason, pause.awaited
        self._report(cycle)

    def _report(self, cycle: Cycle) -> None:
        records = self.ws.ledger.of_cycle(cycle.id)
        self.outcome.cycles.append(cycle)
        self.outcome.records |= {record.id: record for record in records}
        if not self.outcome.dry_run:
            counts = Counter(str(record.status) for record in records)
            structlog.get_logger().info("cycle", id=cycle.id, status=cycle.status, problem=cycle.problem, **counts)


@contextmanager
def open_session(real: Workspace, dry_run: bool = False, backend: Backend | None = None) -> Iterator[Session]:
    settings = real.settings
    # The budget goes by the real day, whatever time a run acts at.
    client = Client(real.db, settings, backend or make_backend(settings), Clock(real.clock.zone))
    if not dry_run and take_on_new(settings.places, real.clock.today()):
        real.reopen_stores()
    with hold(settings.paths.state), rehearsal(real) if dry_run else nullcontext(real) as ws:
        session = Session(ws, client, Outcome(dry_run, warnings=ws.warnings), [] if dry_run else None)
        _get_ready(session)
        try:
            yield session
        finally:
            session.prepare_wake()
        _wind_up(session)


def _get_ready(session: Session) -> None:
    """Finishes what earlier runs left, and learns what others have done to the files since."""
    ws = session.ws
    check_before_a_run(ws.settings.paths.state)
    ensure_home(ws)
    for unfinished in ws.log.select("phase = 'applying'"):
        session.finish(unfinished)
    session.outcome.inherited = set(session.outcome.records)
    if not session.outcome.dry_run and is_due(ws):
        session.purge()
    # In the middle of a rebase, the files are not as the person means them to be.
    if not ws.store.repository.obstacle():
        notice_hand_edits(ws, draft := Draft(ws.store))
        watch(ws, draft)
    for away in (tidy_path(layout.root) for layout in ws.store.away):
        ws.warn(f"{away} is not there, and was left out. If it is gone for good: repaso adopt --release {away}")


def _wind_up(session: Session) -> None:
    ws, outcome = session.ws, session.outcome
    for warning in () if outcome.dry_run else refresh(ws.settings.places):
        ws.warn(warning)
    if session.unsent:
        outcome.unsent = session.client.estimate(session.unsent)
        distinct = {request.key: request for request in session.unsent}.values()
        outcome.requests = [(request, session.client.estimate([request])) for request in distinct]
    if not ws.log.select("phase = 'asking' AND backend = ?", [Handoff.name]):
        session.withdraw_requests()
