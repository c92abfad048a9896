"""One proposed change, and the record of what became of it."""

from enum import StrEnum
from pathlib import PurePosixPath
from typing import Literal

import msgspec
from msgspec import Struct

from repaso.memory.layout import Role, day_of
from repaso.words import stems

# Models and proposal files can ask for the first four only.
Action = Literal["add", "replace", "remove", "archive", "move", "restore", "stamp", "arrange", "recover", "merge"]


class Status(StrEnum):
    DEFERRED = "deferred"  # Passed the checks, and is not written yet.
    APPLIED = "applied"
    QUEUED = "queued"
    REJECTED = "rejected"
    STALE = "stale"
    UNDONE = "undone"


class Basis(StrEnum):
    """What a claim rests on, weakest first."""

    REPORTED = "reported"  # The assistant's account of its own work.
    OBSERVED = "observed"  # What the person did, not what they said they want.
    CARRIED = "carried"  # Text that was in a file already.
    AGREED = "agreed"
    TOLD = "told"
    BOOKKEEPING = "bookkeeping"

    @property
    def inferred(self) -> bool:
        return self in (Basis.REPORTED, Basis.OBSERVED)

    @property
    def word(self) -> str:
        return "inferred" if self.inferred else self.value


class Evidence(Struct, frozen=True, omit_defaults=True):
    quote: str
    message: str = ""
    file: str = ""


class Item(Struct, frozen=True, omit_defaults=True):
    action: Action
    path: str
    current: str = ""
    proposed: str = ""
    section: str = ""
    group: str = ""
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()

    # The rest is set by a cycle's code, and has no place in a proposal file or a model's reply.
    bookkeeping: bool = False
    malformed: str = ""  # Why the entry that this stands for could not be read.
    observed: bool = False
    question: str = ""  # Why only the person can settle it.
    title: str = ""  # Of the file, if it has to be made.
    fields: dict[str, str | int | bool] = {}  # Frontmatter: of a new file, or to stamp.
    placement: dict[str, str] = {}  # For "arrange": the index that is to list each note.
    kind: str = ""  # Of a journal entry; or story, repeat, done, contradiction or typed.
    project: str = ""
    salience: int = 0
    cues: str = ""  # Other words by which a journal entry may be asked for. They are in no file.
    show_basis: bool = False
    lead: str = ""  # Written between the bullet and the text.
    labels: tuple[str, ...] = ()  # Written in brackets after the text.
    comment: str = ""  # Written after those, unseen when rendered.
    related: tuple[str, ...] = ()
    withdraws: str = ""  # A queued addition that the person has since spoken against.
    version: str = ""  # For "recover": the file as it was, in the private history.


class Source(Struct, frozen=True, omit_defaults=True):
    """A quote that code has found, and where."""

    quote: str
    start: int
    end: int
    message: str = ""
    file: str = ""
    speaker: str = ""
    agent: str = ""
    conversation: str = ""
    project: str = ""
    time: str = ""
    inherited: bool = False  # It stood behind a line that the item cites.

    @property
    def key(self) -> str:
        return self.message or self.file

    def overlaps(self, other: "Source") -> bool:
        if self.file:
            return self.file == other.file and (self.quote in other.quote or other.quote in self.quote)
        return self.message == other.message and self.start < other.end and other.start < self.end


class Record(Struct, omit_defaults=True):
    item: Item
    status: Status
    role: Role = Role.OTHER
    verdict: str = ""
    basis: Basis = Basis.CARRIED
    sources: tuple[Source, ...] = ()
    text: str = ""  # What is written: the proposed text with its labels.
    id: str = ""
    cycle: str = ""
    approved: bool = False
    known: bool = False  # Rejected because memory has it already.
    found: bool = False  # Its text stood in the file, so taking that out by hand is a no to this item too.
    supersedes: tuple[str, ...] = ()  # Queued items that this one takes the place of.
    lost: int = 0  # Characters that it takes away and that survive nowhere else.
    file_size: tuple[int, int] = (0, 0)  # The (lines, characters) that it takes them from.

    @property
    def path(self) -> str:
        return self.item.path

    @property
    def alive(self) -> bool:
        return self.status in (Status.DEFERRED, Status.QUEUED)

    @property
    def waits_already(self) -> bool:
        """Rejected only because the queue has the same change. Told by the verdict, which the log keeps per cycle."""
        return self.verdict.startswith("The same change is already waiting")

    @property
    def said(self) -> str:
        """The time of the latest message behind it."""
        return max((source.time for source in self.sources), default="")

    @property
    def asserted(self) -> str:
        """The time of the latest message that speaks of it. Citing any later one must not make old words new."""
        times = [source.time for source in self.sources if source.message]
        about = [source.time for source in self.sources if source.message and self.is_about(source)]
        return max(about) if about else min(times, default="")

    def is_about(self, source: Source) -> bool:
        name = PurePosixPath(self.path).stem if self.item.action == "archive" else ""
        return bool(stems(f"{self.item.proposed or self.item.current} {name}") & stems(source.quote))

    @property
    def only_carries(self) -> bool:
        """It moves or merges what memory holds, and claims nothing new."""
        cited = [source for source in self.sources if not source.inherited]
        return bool(cited) and all(source.file and not day_of(source.file) for source in cited)

    def settle(self, status: Status, verdict: str = "") -> None:
        self.status, self.verdict = status, verdict

    def amend(self, **changes: object) -> None:
        self.item = msgspec.structs.replace(self.item, **changes)


class Refusal(Exception):
    """Why an item cannot go on. The text is shown to the person."""

    def __init__(self, verdict: str, status: Status = Status.REJECTED, known: bool = False) -> None:
        super().__init__(verdict)
        self.status = status
        self.known = known


def units(records: list[Record]) -> list[list[Record]]:
    """The records in the lots that stand or fall together, in order."""
    lots: dict[object, list[Record]] = {}
    for position, record in enumerate(records):
        lots.setdefault((record.cycle, record.item.group) if record.item.group else position, []).append(record)
    return list(lots.values())
