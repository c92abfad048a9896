"""What the person turned down, as hashes by which another machine can tell the same change."""

from hashlib import blake2b
from typing import NamedTuple

from repaso.memory.labels import without_labels
from repaso.memory.layout import RETELLINGS
from repaso.proposals.item import Record
from repaso.proposals.workspace import Workspace
from repaso.state.machines import Machine
from repaso.words import all_words, is_negated, stems


class Declined(NamedTuple):
    time: str
    machine: str

    @property
    def verdict(self) -> str:
        return f"You turned this down on {self.machine}, and have not said it since."


def _words(text: str) -> str:
    """The same for two texts that `precedent.same_words` takes for one."""
    return " ".join(sorted(stems(text))) + " not" * (is_negated(text) and bool(stems(text)))


def line_keys(path: str, text: str) -> list[str]:
    return [f"line {path} {words}"] if (words := _words(without_labels(text))) else []


def keys_of(record: Record) -> list[str]:
    item, keys = record.item, []
    if item.action in ("add", "replace") and (words := _words(item.proposed)):
        keys += [f"words {record.only_carries} {words}", *line_keys(item.path, item.proposed)]
    if item.action in ("replace", "remove"):
        keys.append(f"current {item.path} {' '.join(all_words(item.current))}")
    return keys + [f"{item.action} {item.path}"] * (item.action in ("archive", "move"))


def _hash(key: str, machine: Machine) -> str:
    return blake2b(key.encode(errors="replace"), salt=machine.id.encode(), digest_size=12).hexdigest()


def declined_here(ws: Workspace, me: Machine) -> dict[str, str]:
    """Rewording a story by hand says nothing against the fact behind it."""
    hashes: dict[str, str] = {}
    for dismissal in ws.ledger.dismissals("dismissed_by = 'person' AND role NOT IN (?, ?)", RETELLINGS):
        item = dismissal.record.item
        if not (item.bookkeeping or item.kind == "story" or item.path.startswith("/")):
            for hashed in (_hash(key, me) for key in keys_of(dismissal.record)):
                hashes[hashed] = max(dismissal.time, hashes.get(hashed, ""))
    return dict(sorted(hashes.items()))


def declined_on(machines: list[Machine], keys: list[str]) -> Declined | None:
    """The last time that the person turned it down."""
    times = ((m.declined.get(_hash(key, m)), m.name) for m in machines if m.declined for key in keys)
    return max((Declined(time, name) for time, name in times if time), default=None)
