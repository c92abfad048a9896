"""All that one command did."""

from dataclasses import dataclass, field
from pathlib import Path

from repaso.conversations.ingested import Ingested
from repaso.errors import RepasoError, TryLater
from repaso.models.backend import Awaited, Request
from repaso.models.client import Estimate
from repaso.proposals.item import Record, Status
from repaso.proposals.log import Cycle


@dataclass
class Outcome:
    dry_run: bool = False
    ingested: Ingested = field(default_factory=Ingested)
    cycles: list[Cycle] = field(default_factory=list)
    records: dict[str, Record] = field(default_factory=dict)  # By id, each as the command left it.
    proposal: Path | None = None
    problems: list[str] = field(default_factory=list)
    postponed: str = ""
    waiting: list[Awaited] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unsent: Estimate | None = None  # What a dry run would have asked a model.
    requests: list[tuple[Request, Estimate]] = field(default_factory=list)  # The same, one by one.
    too_old: int = 0  # Conversations that the first run left out.
    inherited: set[str] = field(default_factory=set)  # The records that earlier commands had left unfinished.

    @property
    def _is_held(self) -> bool:
        """An earlier command has told of its own deferred items, which may wait for days."""
        own = (record for id, record in self.records.items() if id not in self.inherited)
        return any(record.status is Status.DEFERRED and not record.item.bookkeeping for record in own)

    @property
    def exit_status(self) -> int:
        if self.problems:
            return RepasoError.exit_status
        return TryLater.exit_status if self.postponed or self._is_held else 0
