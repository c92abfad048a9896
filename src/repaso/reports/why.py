"""What stands behind each line of a memory file, traced through the recorded writes."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.memory.links import without_links
from repaso.memory.markdown import lines_of, statements, without_bullet
from repaso.memory.pointers import pointer_lines
from repaso.memory.store import Unusable
from repaso.proposals.history import Write
from repaso.proposals.item import Record, Status
from repaso.proposals.workspace import Workspace
from repaso.redaction import redact
from repaso.sync.origin import Elsewhere, written_elsewhere
from repaso.words import count, readable, squash


@dataclass(frozen=True)
class Origin:
    line: int
    text: str
    record: Record | None  # None for a line that repaso did not write.
    bookkeeping: bool = False
    elsewhere: Elsewhere | None = None


def why(ws: Workspace, place: str) -> tuple[str, list[Origin]]:
    """The file's path in the memory home, and the origin of that line or of every line with text."""
    given, number = found.groups() if (found := re.fullmatch(r"(.+):(\d{1,9})", place)) else (place, None)
    path, lines = _read(ws, given)
    if number and not 0 < int(number) <= len(lines):
        raise UsageError(f"{path} has {count(len(lines), 'line')}, so there is no line {number}.")
    wanted = [int(number)] if number else [n for n, line in enumerate(lines, 1) if re.search(r"\w", line)]
    found_in = _trace(ws, path, {_plain(lines[n - 1]) for n in wanted} - {""})
    origins = [
        Origin(n, redact(readable(lines[n - 1].rstrip())), *found_in.get(_plain(lines[n - 1]), (None, False)))
        for n in wanted
    ]
    foreign = written_elsewhere(ws, path, {o.line for o in origins if not o.record or o.record.item.action == "merge"})
    claims = set(statements("".join(lines)))

    def from_elsewhere(origin: Origin, there: Elsewhere) -> Origin:
        """Only that machine has the record, so bookkeeping is told by its look: frontmatter, a heading, a pointer."""
        line = lines[origin.line - 1]
        is_claim = squash(without_bullet(line)) in claims and not pointer_lines(path, line)
        return replace(origin, bookkeeping=bool(there.cycle) and not is_claim, elsewhere=there)

    return path, [from_elsewhere(o, foreign[o.line]) if o.line in foreign else o for o in origins]


def _read(ws: Workspace, given: str) -> tuple[str, list[str]]:
    here = Path(given).expanduser().resolve()
    is_in_a_store = here.is_relative_to(ws.store.root) or ws.store.is_known(str(here))
    try:
        path = ws.store.locate(str(here) if is_in_a_store and here.exists() else given)
        text = ws.store.read(path)
    except Unusable as error:
        raise UsageError(str(error) if str(error).startswith(tidy_path(given)) else f"{given}: {error}") from None
    if text is None:
        raise UsageError(f"There is no {path} in the memory home. Name a file there, such as MEMORY.md.")
    return path, lines_of(text)


def _plain(line: str) -> str:
    """A mended link or a ticked box does not change where a line came from."""
    return squash(without_links(line)).replace("- [x] ", "- [ ] ")


def _trace(ws: Workspace, path: str, wanted: set[str], before: int | None = None) -> dict[str, tuple[Record, bool]]:
    found: dict[str, tuple[Record, bool]] = {}
    for write in ws.history.writes_to(path, before):
        record = ws.ledger.get(write.item)
        added = (_added(write) & wanted) - found.keys()
        if not added or record is None or record.status is not Status.APPLIED:
            continue
        if record.item.action in ("archive", "move", "restore") and write.step.before is None and write.step.essential:
            return _trace(ws, record.path, wanted - found.keys(), write.position) | found
        found |= dict.fromkeys(added, (record, record.item.bookkeeping or not write.step.essential))
        if len(found) == len(wanted):
            break
    return found


def _added(write: Write) -> set[str]:
    before, after = (set(map(_plain, lines_of(text or ""))) for text in (write.step.before, write.step.after))
    return after - before
