"""Puts requests to a backend: within the budget, validated, and never paid for twice."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic

from repaso.clock import Clock
from repaso.files import tidy_path
from repaso.models.backend import Answer, Awaited, Backend, Request, Unavailable, Usage
from repaso.models.budget import Budget, OverBudget
from repaso.models.calls import Call, InFlight, Outcome
from repaso.models.material import with_prose_changed
from repaso.models.prices import likely_usage
from repaso.models.replies import BadEntry, InvalidReply, T, read_reply, redact_reply
from repaso.models.saved import keep_failure, save_reply, saved_reply
from repaso.redaction import redact
from repaso.settings import Settings
from repaso.state.database import Database
from repaso.state.forgotten import load_forgotten

ATTEMPTS = 2


@dataclass(frozen=True)
class Result(Generic[T]):
    """Without a reply, at least one of `error` and `postponed` says why."""

    reply: T | None = None
    bad: list[BadEntry] = field(default_factory=list)
    error: str = ""  # counts against the request's batch
    postponed: str = ""  # counts against nothing
    awaited: Awaited | None = None


@dataclass(frozen=True)
class Estimate:
    requests: int
    characters: int
    tokens: int
    dollars: float


class Client:
    def __init__(self, db: Database, settings: Settings, backend: Backend, clock: Clock) -> None:
        self.backend = backend
        self.report: Callable[[str, int, int], None] = lambda task, answered, asked: None
        self._db = db
        self._settings = settings
        self._clock = clock
        self._budget = Budget(db, settings, backend, clock)

    def ask(self, requests: Sequence[Request], reply: type[T], cycle: str) -> list[Result[T]]:
        """One result per request, in order. Call it outside a transaction: each reply is committed as it arrives."""
        results = {request.key: self._without_asking(request, reply) for request in requests}
        waiting = deque((request, 1) for request in _distinct(requests) if results[request.key] == Result())
        asked = [request.key for request, _ in waiting]
        if waiting:
            self.report(waiting[0][0].task, 0, len(asked))
        for call, outcome in self._send(waiting, cycle):
            request = call.request
            if isinstance(outcome, Unavailable):
                results[request.key] = replace(results[request.key], postponed=str(outcome))
            elif isinstance(outcome, Awaited):
                results[request.key] = _awaiting(outcome)
            else:
                results[request.key] = self._accept(request, outcome, reply)
                if results[request.key].error and self._worth_retrying(call, outcome):
                    waiting.append((request, call.attempt + 1))
            self.report(request.task, sum(results[key].reply is not None for key in asked), len(asked))
        return [results[request.key] for request in requests]

    def saved(self, request: Request, reply: type[T]) -> T | None:
        return self._saved(request, reply).reply

    def estimate(self, requests: Sequence[Request]) -> Estimate:
        """The likely cost of those requests that have no saved reply."""
        new = [request for request in _distinct(requests) if not saved_reply(self._db, self.backend.name, request)]
        usages = [likely_usage(self._settings, request) for request in new]
        return Estimate(
            requests=len(new),
            characters=sum(request.size for request in new),
            tokens=sum(usage.tokens for usage in usages),
            dollars=sum(map(self._budget.cost, new, usages), 0.0),
        )

    def _without_asking(self, request: Request, reply: type[T]) -> Result[T]:
        saved, limit = self._saved(request, reply), self._settings.model.request_characters
        if saved.reply is None and request.size > limit:
            return Result(
                error=f"The {request.task} request was not sent: it has {request.size:,} characters, and the limit "
                f"is {limit:,}. Raise request_characters under [model]."
            )
        return saved

    def _saved(self, request: Request, reply: type[T]) -> Result[T]:
        try:
            return Result(*read_reply(saved_reply(self._db, self.backend.name, request) or "", reply))
        except InvalidReply:
            return Result()

    def _send(self, waiting: deque[tuple[Request, int]], cycle: str) -> Iterator[tuple[Call, Outcome]]:
        """Yields one outcome for each entry of `waiting`, which may grow meanwhile."""
        in_flight = InFlight(self.backend)
        outage: Unavailable | None = None
        while waiting or in_flight.count:
            if waiting and in_flight.count < in_flight.limit:
                request, _ = waiting[0]
                admitted = outage or self._reserve(request, cycle)
                if not isinstance(admitted, Unavailable):
                    in_flight.start(Call(*waiting.popleft(), admitted))
                    continue
                # Calls in flight hold their worst case, so there may be room once they have settled.
                if not in_flight.count:
                    yield Call(*waiting.popleft(), None), admitted
                    continue
            call, outcome = in_flight.wait()
            self._settle(call, outcome)
            if isinstance(outcome, Unavailable):
                outage = outcome
            yield call, outcome

    def _reserve(self, request: Request, cycle: str) -> int | Unavailable | None:
        try:
            return self._budget.reserve(request, cycle) if self.backend.traits.judges else None
        except OverBudget as error:
            return Unavailable(str(error))

    def _settle(self, call: Call, outcome: Outcome) -> None:
        if call.reservation is None:
            return
        if isinstance(outcome, Answer):
            self._budget.settle(call.reservation, call.request, outcome.usage)
        elif isinstance(outcome, Awaited) or outcome.fate == "unsent":
            self._budget.cancel(call.reservation)
        elif outcome.fate == "refused":
            self._budget.settle(call.reservation, call.request, Usage())

    def _accept(self, request: Request, answer: Answer, reply: type[T]) -> Result[T]:
        if answer.problem:
            return self._fail(request, answer, answer.problem)
        try:
            # Whoever writes a handoff reply may know what repaso has forgotten.
            redacted = with_prose_changed(redact_reply(answer.text), load_forgotten(self._settings.paths.state).mask)
            result = Result(*read_reply(redacted, reply))
        except InvalidReply as error:
            return self._fail(request, answer, str(error))
        if self.backend.traits.judges:
            save_reply(self._db, self.backend.name, request, redacted, self._clock.stamp())
        if answer.files:
            answer.files.request.unlink(missing_ok=True)
            answer.files.reply.unlink(missing_ok=True)
        return result

    def _fail(self, request: Request, answer: Answer, problem: str) -> Result[T]:
        error = redact(problem)
        if answer.text.strip():
            error += f" It is kept in {tidy_path(keep_failure(self._settings.paths.state, request, answer.text))}"
        if not answer.files:
            return Result(error=error)
        answer.files.reply.unlink(missing_ok=True)
        return _awaiting(answer.files, error)

    def _worth_retrying(self, call: Call, answer: Answer) -> bool:
        return self.backend.traits.judges and call.attempt < ATTEMPTS and not answer.problem and not answer.files


def _distinct(requests: Sequence[Request]) -> list[Request]:
    return list({request.key: request for request in requests}.values())


def _awaiting(files: Awaited, error: str = "") -> Result[T]:
    postponed = f"Have a model answer {tidy_path(files.request)}, save that as {files.reply.name} beside it, and rerun."
    return Result(error=error, postponed=postponed, awaited=files)
