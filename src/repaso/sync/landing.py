"""Carries out a recorded sync: first the files, then Git's index, last the branch. Each step is safe to repeat."""

from contextlib import suppress
from dataclasses import replace

import msgspec

from repaso.errors import RepasoError
from repaso.files import tidy_path
from repaso.memory.git_process import GitFailed
from repaso.memory.layout import Role
from repaso.memory.patches import already_made
from repaso.memory.repository import GitRepository
from repaso.memory.steps import Step
from repaso.memory.store import Unusable
from repaso.proposals.apply import wait_or_fail
from repaso.proposals.item import Record, Status
from repaso.proposals.log import Cycle
from repaso.proposals.weekly_file import publish
from repaso.proposals.workspace import Workspace
from repaso.state.database import transaction
from repaso.sync.arrival import Move, ask, is_itself
from repaso.sync.cards import CARD
from repaso.sync.consequences import draw_consequences
from repaso.sync.files import merge_file
from repaso.sync.graph import EXECUTABLE, Changes, Entry, Graph, changes, index_lines


def land(cycle: Cycle, ws: Workspace) -> str:
    """Returns why that has to wait, if it does."""
    repository, move = ws.store.repository, msgspec.json.decode(cycle.input, type=Move)
    if obstacle := ws.store.obstacle(ws.store.home):
        return obstacle
    graph = Graph(repository) if isinstance(repository, GitRepository) else None  # None in a dry run.
    try:
        for record in ws.ledger.of_cycle(cycle.id):
            if record.status is Status.DEFERRED:
                _write(record, move, cycle, ws)
        # If someone has committed since the merge, what was written is merged again by the next sync.
        if graph and graph.head() == move.old:
            _advance(move, graph, ws)
    except (OSError, RepasoError) as error:
        return wait_or_fail(cycle, error, ws)
    with transaction(ws.db):
        ws.log.hold(cycle, "")
        if graph:
            draw_consequences(cycle, move, graph, ws)
        if not ws.db.execute("SELECT 1 FROM events WHERE cycle = ?", (cycle.id,)).fetchone():
            ws.log.discard(cycle)
            return ""
        ws.log.update(cycle, "closed", "done")
    publish(ws, cycle.week)
    return ""


def _write(record: Record, move: Move, cycle: Cycle, ws: Workspace) -> None:
    (step,) = ws.history.steps(cycle.id, record.id)
    ws.store.sweep(step.path)
    try:
        if not is_itself(step.path, ws):
            raise Unusable(f"{tidy_path(step.path)} now leads somewhere else.")
        now = ws.store.read(step.path)
    except Unusable as error:
        move.hidden.append(step.path)
        record.settle(Status.STALE, str(error))
        ws.history.forget(cycle.id, record.id)
    else:
        if not _is_made(step, now):
            step = step if now == step.before else _around_an_edit(step, now, record, cycle, ws)
            ws.store.write(step.path, step.after, step.mode, over=now)
        record.settle(Status.APPLIED)
    ws.ledger.save(cycle.id, record)


def _is_made(step: Step, now: str | None) -> bool:
    """By a run that was killed, and perhaps edited since."""
    if now and step.after and now not in (step.before, step.after):
        return already_made(step.before or "", step.after, now)
    return now == step.after


def _around_an_edit(step: Step, now: str | None, record: Record, cycle: Cycle, ws: Workspace) -> Step:
    text, conflicts = merge_file(step.path, ws.store.role(step.path), step.before, now, step.after)
    with transaction(ws.db):
        ws.history.forget(cycle.id, record.id)
        ws.history.record(cycle.id, record.id, [step := replace(step, before=now, after=text)])
        ask(conflicts, cycle, ws)
    return step


def _advance(move: Move, graph: Graph, ws: Workspace) -> None:
    old = graph.tree(move.old)
    arriving = changes(old, graph.tree(move.new))
    for path, entry in arriving.items():
        if CARD.fullmatch(path) and is_itself(path, ws):
            ws.store.write(path, graph.text(entry))
        elif entry and ws.store.role(path) is not Role.OTHER and path not in move.hidden and is_itself(path, ws):
            _match_mode(path, old.get(path), entry, ws)
    if arriving:
        lines = index_lines(_around_staged_edits(arriving, move, graph, ws), move.new)
        graph.repository.change("update-index", "-z", "--index-info", feed=lines)
    if move.hidden:
        with suppress(GitFailed):  # For a path that Git itself has left out.
            hidden = "\0".join(move.hidden).encode(errors="surrogateescape")
            graph.repository.change("update-index", "-z", "--skip-worktree", "--stdin", feed=hidden)
    graph.repository.change("update-ref", "-m", "repaso sync", "HEAD", move.new, move.old)


def _match_mode(path: str, old: Entry | None, new: Entry, ws: Workspace) -> None:
    """Or each machine would commit its own mode for the note, for ever."""
    was, wanted = (entry is not None and entry.mode == EXECUTABLE for entry in (old, new))
    if was != wanted and (mode := ws.store.mode(path)):
        (ws.store.root / path).chmod(mode | 0o100 if wanted else mode & ~0o111)


def _around_staged_edits(arriving: Changes, move: Move, graph: Graph, ws: Workspace) -> Changes:
    """What someone has staged stays staged, on top of the new commit."""
    old, entries = graph.tree(move.old), dict(arriving)
    listed = (line.partition("\t") for line in graph.ask("ls-files", "--stage", "-z").split("\0")[:-1])
    index = {path: Entry(*facts.split()[:2]) for facts, _, path in listed}
    for path, entry in arriving.items():
        versions = old.get(path), (staged := index.get(path)), entry
        if staged in (old.get(path), entry) or CARD.fullmatch(path):
            continue
        if ws.store.role(path) is not Role.OTHER and all(map(graph.is_text, versions)):
            text = merge_file(path, ws.store.role(path), *map(graph.text, versions))[0]
            entries[path] = None if text is None else graph.keep(text, staged)
        else:
            del entries[path]
    return entries
