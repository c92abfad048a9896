"""The machines that share the memory home: what each tells the others, and how the last sync went."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from repaso.files import write_atomically
from repaso.state.database import Database, keep_fact, recall_fact

FACT, COPY = "sync", "machines.json"
NAME = r"\A\w[\w.-]{0,39}\Z"
Stamp = Annotated[str, Meta(pattern=r"\A2\d{3}-(0[1-9]|1[0-2])-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\d\.\d{3}Z\Z")]


class Machine(Struct, frozen=True, omit_defaults=True):
    """Each writes only its own, so these never conflict. None holds a word of memory or of a conversation."""

    id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}\Z")]
    name: Annotated[str, Meta(pattern=NAME)]
    layout: str = ""
    claim: Annotated[int, Meta(ge=0, lt=2**53)] = 0  # The machine with the highest runs weekly and monthly.
    ran: dict[str, Stamp] = {}  # When it last did.
    conflicts: list[str] = []  # The files about which one waits in its queue.
    forgotten: list[str] = []  # Lines of `state.forgotten`.
    declined: dict[str, Stamp] = {}  # Hashes of what the person turned down there, and when.
    withheld: list[str] = []  # Fingerprints of the journal lines that agents are not given.
    unapproved: list[str] = []  # Of those that are behind a change which waits or was refused.


class Standing(Struct, omit_defaults=True):
    me: Machine | None = None
    others: list[Machine] = []
    # Where the last sync that went through left off.
    address: str = ""
    branch: str = ""
    commit: str = ""
    synced: str = ""
    joined: str = ""  # The first one.
    # The last attempt.
    tried: str = ""
    result: Literal["", "synced", "offline", "failed"] = ""
    problem: str = ""

    @property
    def main(self) -> Machine | None:
        claimants = [machine for machine in (self.me, *self.others) if machine and machine.claim]
        return max(claimants, key=lambda machine: (machine.claim, machine.id), default=None)

    @property
    def main_elsewhere(self) -> Machine | None:
        return None if self.main is self.me else self.main


def standing(db: Database) -> Standing:
    return msgspec.json.decode(recall_fact(db, FACT) or "{}", type=Standing)


def keep_standing(db: Database, standing: Standing) -> None:
    keep_fact(db, FACT, msgspec.json.encode(standing).decode())


def keep_copy(state: Path, standing: Standing) -> None:
    """Or with a new database this machine would pass for another, and leave the weekly cycle to its former self."""
    with suppress(OSError):
        write_atomically(state / COPY, msgspec.json.encode(standing), 0o600)


def take_up_copy(state: Path, db: Database) -> None:
    with suppress(OSError, msgspec.DecodeError):
        keep_standing(db, msgspec.json.decode((state / COPY).read_bytes(), type=Standing))
