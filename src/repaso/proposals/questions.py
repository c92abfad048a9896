"""A cycle's questions to the model. They are stored when first put, so that a paused cycle resumes unchanged."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

import msgspec

from repaso.conversations.private import without_private
from repaso.models.backend import Awaited, Request
from repaso.models.client import Client, Result
from repaso.models.material import with_prose_changed
from repaso.models.replies import BadEntry, T
from repaso.proposals.log import Cycle
from repaso.proposals.workspace import Workspace
from repaso.state.database import transaction
from repaso.state.forgotten import Forgotten, load_forgotten
from repaso.state.progress import Progress

Piece = TypeVar("Piece")


class Batch(msgspec.Struct, frozen=True):
    request: Request
    subjects: tuple[str, ...]  # The messages, entries or items that an answer deals with.
    about: str = ""  # The project, week or month.


@dataclass(frozen=True)
class Answered(Generic[T]):
    batch: Batch
    reply: T
    bad: list[BadEntry]


@dataclass(eq=False)
class Paused(Exception):
    reason: str
    awaited: list[Awaited] = field(default_factory=list)
    failed: bool = False


def pack(pieces: Iterable[Piece], size: Callable[[Piece], int], room: int) -> Iterator[list[Piece]]:
    """The pieces, in order, in lots that fit."""
    lot: list[Piece] = []
    used = 0
    for piece in pieces:
        needed = size(piece)
        if lot and used + needed > room:
            yield lot
            lot, used = [], 0
        lot.append(piece)
        used += needed
    if lot:
        yield lot


def _discreet(batch: Batch, forgotten: Forgotten) -> Batch:
    """Unlike the archive, files keep what is marked private, and some keep what was forgotten."""
    material = with_prose_changed(batch.request.material, lambda text: forgotten.mask(without_private(text)))
    return msgspec.structs.replace(batch, request=replace(batch.request, material=material))


class Questions:
    def __init__(self, ws: Workspace, client: Client, cycle: Cycle, unsent: list[Request] | None = None) -> None:
        """With `unsent`, no model is called: what would be sent is added to that list and taken as answered."""
        self._ws, self._client, self._unsent = ws, client, unsent
        self.cycle = cycle
        self.judged = client.backend.traits.judges
        self.asked = 0
        self.problems: list[str] = []
        self._dealt_with: list[tuple[Progress, Collection[str]]] = []
        self._pauses: list[Paused] | None = None

    def progress(self, stage: str) -> Progress:
        """The rules backend keeps its own, so that a model chosen later can learn from the same conversations."""
        return Progress(self._ws.db, stage if self.judged else f"rules:{stage}")

    def batches(self, step: str, prepare: Callable[[], Iterable[Batch]]) -> list[Batch]:
        db, key = self._ws.db, (self.cycle.id, step)
        if stored := db.execute("SELECT body FROM batches WHERE cycle = ? AND step = ?", key).fetchone():
            return msgspec.json.decode(stored[0], type=list[Batch])
        forgotten = load_forgotten(self._ws.settings.paths.state)
        batches = [_discreet(batch, forgotten) for batch in prepare()]
        db.execute("INSERT INTO batches VALUES (NULL, ?, ?, ?)", (*key, msgspec.json.encode(batches).decode()))
        return batches

    def ask(self, stage: str, reply: type[T], prepare: Callable[[], Iterable[Batch]]) -> list[Answered[T]]:
        """The batches that got a valid answer. Those that failed come up again in a later cycle."""
        batches = self.batches(stage, prepare)
        try:
            answers = self.answer(stage, reply, batches)
        except Paused as pause:
            if self._pauses is None:
                raise
            self._pauses.append(pause)
            return []
        answered = [answer.batch for answer in answers]
        failed = [batch for batch in batches if batch not in answered and self._unsent is None]
        subjects = {subject for batch in batches for subject in batch.subjects}
        self.deal_with(self.progress(stage), subjects - {subject for batch in failed for subject in batch.subjects})
        return answers

    @contextmanager
    def together(self) -> Iterator[None]:
        """Questions that do not depend on each other are all put before the cycle pauses."""
        pauses = self._pauses = []
        try:
            yield
        finally:
            self._pauses = None
        if pauses:
            raise Paused(pauses[0].reason, [files for pause in pauses for files in pause.awaited])

    def deal_with(self, progress: Progress, subjects: Collection[str]) -> None:
        """They count as done once the cycle's items are stored."""
        self._dealt_with.append((progress, subjects))

    def answer(self, stage: str, reply: type[T], batches: list[Batch]) -> list[Answered[T]]:
        """Raises Paused if any reply is still to come."""
        progress = self.progress(stage)
        batches = [batch for batch in batches if not progress.all_set_aside(batch.subjects)]
        results = list(zip(batches, self._results([batch.request for batch in batches], reply), strict=True))
        self.asked += len(batches)
        errors = {subject: result.error for batch, result in results if result.error for subject in batch.subjects}
        with transaction(self._ws.db):
            for subject, error in errors.items():
                progress.fail([subject], error)
        self.problems += [result.error for _, result in results if result.error]
        late = [result for batch, result in results if result.postponed and not progress.all_set_aside(batch.subjects)]
        if late:
            raise Paused(late[0].postponed, list(dict.fromkeys(result.awaited for result in late if result.awaited)))
        return [Answered(batch, result.reply, result.bad) for batch, result in results if result.reply is not None]

    def _results(self, requests: list[Request], reply: type[T]) -> list[Result[T]]:
        if self._unsent is None or not self.judged:
            return self._client.ask(requests, reply, self.cycle.id)
        saved = [self._client.saved(request, reply) for request in requests]
        self._unsent += [request for request, found in zip(requests, saved, strict=True) if found is None]
        return [Result(found) for found in saved]

    def advance(self) -> None:
        """Call in the transaction that stores the cycle's items, so that each message counts exactly once."""
        for progress, subjects in self._dealt_with:
            progress.advance(subjects)
        self._ws.db.execute("DELETE FROM batches WHERE cycle = ?", (self.cycle.id,))
        self._ws.db.execute("DELETE FROM progress WHERE stage = 'check' AND subject LIKE ?", (f"{self.cycle.id}:%",))
