"""Backend calls in flight, a few at a time."""

from dataclasses import dataclass
from queue import SimpleQueue
from threading import Thread

from repaso.models.backend import Answer, Awaited, Backend, Request, Unavailable

AT_ONCE = 4

Outcome = Answer | Awaited | Unavailable


@dataclass(frozen=True)
class Call:
    request: Request
    attempt: int
    reservation: int | None


class InFlight:
    """Uses daemon threads, because the interpreter waits for a thread pool at exit and a call can take minutes."""

    def __init__(self, backend: Backend) -> None:
        self.count = 0
        # A plan or a machine is shared with the person's own work, and two clients could race to renew one login.
        self.limit = 1 if backend.traits.client or backend.traits.is_local else AT_ONCE
        self._backend = backend
        self._arrivals: SimpleQueue[tuple[Call, Outcome | BaseException]] = SimpleQueue()

    def start(self, call: Call) -> None:
        self.count += 1
        Thread(target=self._run, args=(call,), daemon=True).start()

    def wait(self) -> tuple[Call, Outcome]:
        """The next call to end. A bug in the backend is raised here, on the caller's thread."""
        call, outcome = self._arrivals.get()
        self.count -= 1
        if not isinstance(outcome, Outcome):
            raise outcome
        return call, outcome

    def _run(self, call: Call) -> None:
        try:
            self._arrivals.put((call, self._backend.answer(call.request)))
        except BaseException as error:
            self._arrivals.put((call, error))
