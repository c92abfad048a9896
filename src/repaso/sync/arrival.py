"""Works out what a merge means for the working tree, and records that as a cycle before anything is written."""

import os
from collections.abc import Iterable
from contextlib import suppress

import msgspec
from msgspec import Struct

from repaso.files import tidy_path
from repaso.memory.layout import CLOSED, Role
from repaso.memory.steps import Step, net_steps
from repaso.memory.store import Unusable
from repaso.proposals.item import Basis, Item, Record, Status
from repaso.proposals.log import Cycle
from repaso.proposals.workspace import Workspace
from repaso.state.database import transaction
from repaso.sync.cards import CARD, CONFLICT
from repaso.sync.files import merge_file, said
from repaso.sync.graph import Graph, changes
from repaso.sync.lines import Conflict
from repaso.sync.mending import Gone, owe
from repaso.words import readable

SYNC = "sync"
PATHS_SHOWN = 5


class Move(Struct):
    """The cycle's input: the branch goes from one commit to another."""

    old: str
    new: str
    hidden: list[str] = []  # Paths that were not written, and that Git must not take for deleted or changed here.


def begin(ws: Workspace, graph: Graph, move: Move, conflicts: list[Conflict], gone: Gone | None) -> Cycle:
    steps, more, unwritten = _work_out(ws, graph, move)
    with transaction(ws.db):
        cycle = ws.log.begin_decided(SYNC, ws.clock, msgspec.json.encode(move).decode())
        owe(ws, gone)
        for step in net_steps(steps):
            # Adding to a note is a use of it, on whichever machine.
            kind = "use" * bool(step.before and said(step.after or "") - said(step.before))
            item = Item("merge", step.path, reason="It changed on another machine.", kind=kind, bookkeeping=True)
            record = Record(item, Status.DEFERRED, ws.store.role(step.path), basis=Basis.BOOKKEEPING)
            ws.ledger.enter(cycle.id, record)
            ws.history.record(cycle.id, record.id, [step])
        ask(conflicts + more, cycle, ws)
    if unwritten:
        listed = ", ".join(map(readable, unwritten[:PATHS_SHOWN])) + ", …" * (len(unwritten) > PATHS_SHOWN)
        ws.warn(
            f"Sync writes only plain memory files, so it did not change {listed}. To take the remote's version, "
            f"run in {tidy_path(ws.store.root)}: git checkout --ignore-skip-worktree-bits -- PATH"
        )
    return cycle


def _work_out(ws: Workspace, graph: Graph, move: Move) -> tuple[list[Step], list[Conflict], list[str]]:
    """The writes, their conflicts with uncommitted edits, and the paths left unwritten. Fills in `move.hidden`."""
    before = graph.tree(move.old)
    arriving = {
        path: entry for path, entry in changes(before, graph.tree(move.new)).items() if not CARD.fullmatch(path)
    }
    memory = {path for path in arriving if ws.store.role(path) is not Role.OTHER}
    graph.load(entry for path in memory for entry in (before.get(path), arriving[path]))
    apart = _kept_from_git(graph) if arriving else set()
    steps, conflicts, unwritten = list[Step](), list[Conflict](), list[str]()
    for path, entry in arriving.items():
        on_disk = os.path.lexists(ws.store.root / path)
        is_reachable = is_itself(path, ws) and not (on_disk and path in apart)
        if is_reachable and path in memory and graph.is_text(entry):
            with suppress(Unusable):
                base, now, theirs = graph.text(before.get(path)), ws.store.read(path), graph.text(entry)
                text, more = (now, []) if now == theirs else merge_file(path, ws.store.role(path), base, now, theirs)
                steps.append(Step(path, now, text, essential=True, mode=ws.store.mode(path)))
                conflicts += more
                continue
        unwritten += [path] * bool(entry or on_disk)
        if entry and not (is_reachable and os.path.isfile(ws.store.root / path)):  # noqa: PTH113 (Path's raises for a name that is too long)
            move.hidden.append(path)
    return steps, conflicts, unwritten


def is_itself(path: str, ws: Workspace) -> bool:
    """No symlink lies on its way, and no file here differs from it only in letter case."""
    with suppress(Unusable):
        return readable(path) == path and ws.store.locate(path) == path
    return False


def _kept_from_git(graph: Graph) -> set[str]:
    """What is ignored here, or was held back before. Merged into, such a file would be pushed."""
    ignored = graph.ask("ls-files", "-z", "--others", "--ignored", "--exclude-standard").split("\0")
    return {*ignored, *(line[2:] for line in graph.ask("ls-files", "-z", "-t").split("\0") if line.startswith("S"))}


def ask(conflicts: Iterable[Conflict], cycle: Cycle, ws: Workspace) -> None:
    for conflict in conflicts:
        ours, theirs = readable(conflict.ours), readable(conflict.theirs)
        item = Item(
            "replace" if ours and theirs else "add" if theirs else "remove",
            conflict.path,
            ours,
            theirs,
            section=readable(conflict.section) * (not ours),
            reason="This is how another machine has it.",
            question="Both machines changed this line. Approve to take the other's version; reject to keep this one's.",
            kind=CONFLICT,
        )
        if (role := ws.store.role(item.path)) not in CLOSED and all(
            waiting.item != item for waiting in ws.ledger.queue()
        ):
            ws.ledger.enter(cycle.id, Record(item, Status.QUEUED, role, item.question, text=theirs))
