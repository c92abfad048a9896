"""What this machine's records must learn from a sync, so that they judge later items as the other machine would."""

import re

from repaso.files import tidy_path
from repaso.memory.draft import Draft
from repaso.memory.labels import journal_line
from repaso.memory.layout import Role, day_of
from repaso.memory.markdown import lines_of
from repaso.memory.steps import Step
from repaso.proposals.declined import declined_on, keys_of
from repaso.proposals.edits import is_stated
from repaso.proposals.effect import track_effect
from repaso.proposals.item import Basis, Item, Record, Source, Status
from repaso.proposals.log import Cycle
from repaso.proposals.precedent import said_since
from repaso.proposals.workspace import Workspace
from repaso.state.machines import Machine, standing
from repaso.state.progress import Progress
from repaso.sync.arrival import Move
from repaso.sync.graph import Graph
from repaso.wake.prepared import fingerprint
from repaso.words import readable

_BASES = {"told": Basis.TOLD, "agreed": Basis.AGREED, "inferred": Basis.REPORTED}
_STORIES = {"week-story": "weekly", "project-story": "weekly", "month-story": "monthly"}


def draw_consequences(cycle: Cycle, move: Move, graph: Graph, ws: Workspace) -> None:
    steps, others = ws.history.steps(cycle.id), standing(ws.db).others
    if steps:
        _notice_what_went(steps, others, move, graph, ws)
    _settle_the_queue(steps, others, cycle, ws)
    for step in steps:
        if ws.store.role(step.path) is Role.DAY:
            _note_entries(step, cycle, ws)
    _leave_untold(others, ws)


def _notice_what_went(steps: list[Step], others: list[Machine], move: Move, graph: Graph, ws: Workspace) -> None:
    """An item whose text the merge took out counts as turned down, if that was the person's doing there."""
    now = ws.clock.stamp()
    track_effect(ws, Draft(ws.store), [step.path for step in steps], now, by_person=False)
    for gone in ws.ledger.dismissals("dismissed = ? AND dismissed_by = 'repaso'", [now]):
        declined = declined_on(others, keys_of(gone.record))
        if time := declined.time if declined else _taken_out_by_hand(gone.record, move, graph):
            ws.ledger.dismiss(gone.record.id, time)


def _settle_the_queue(steps: list[Step], others: list[Machine], cycle: Cycle, ws: Workspace) -> None:
    """What the person has answered on another machine is not asked again here."""
    arrived = {step.path: step.after or "" for step in steps}
    for record in ws.ledger.queue():
        item = record.item
        if (declined := declined_on(others, keys_of(record))) and _rests_on_older_words(record, declined.time):
            for member in ws.ledger.unit_of(record):
                member.settle(Status.REJECTED, declined.verdict)
                ws.ledger.save(cycle.id, member)
                ws.ledger.dismiss(member.id, declined.time)
        elif item.action == "add" and not item.group and is_stated(arrived.get(item.path, ""), item.proposed):
            record.settle(Status.STALE, f"It is already in {tidy_path(item.path)}.")
            record.known = True
            ws.ledger.save(cycle.id, record)


def _rests_on_older_words(record: Record, decided: str) -> bool:
    return bool(record.sources) and not said_since(record, decided)


def _taken_out_by_hand(record: Record, move: Move, graph: Graph) -> str:
    """When the person deleted or undid its text on the other machine. A cycle that did so there is no verdict."""
    for commit in graph.commits(
        "--no-merges", "--full-history", move.new, *[f"^{move.old}"] * bool(move.old), "--", record.path
    ):
        if commit.trailer("Cycle").partition("-")[0] in ("", "undo") and not commit.trailer("Machine"):
            parent = graph.find("rev-parse", "--quiet", "--verify", f"{commit.id}^")
            before, after = (graph.text(graph.tree(id).get(record.path)) or "" for id in (parent, commit.id))
            if is_stated(before, record.item.proposed) and not is_stated(after, record.item.proposed):
                return commit.time
    return ""


def _note_entries(step: Step, cycle: Cycle, ws: Workspace) -> None:
    """So that the week's story tells of both machines. Learning from them is left to the one with the quotes."""
    day, known = day_of(step.path), set(map(str.rstrip, lines_of(step.before or "")))
    for line in map(str.rstrip, lines_of(readable(step.after or ""))):
        text, basis, kind, project, salience = journal_line(re.sub(r" <!--[^>]*-->$", "", line))
        if day and line not in known and basis:
            item = Item("add", step.path, proposed=text, kind=kind, project=project, salience=salience)
            source = Source(text, 0, len(text), file=step.path, time=ws.clock.start_of(day))
            ws.ledger.enter(
                cycle.id, record := Record(item, Status.APPLIED, Role.DAY, "", _BASES[basis], (source,), line)
            )
            # Its line is written, shown and undone with the rest of its file.
            ws.db.execute("DELETE FROM events WHERE item = ?", (record.id,))
            for stage in ("daily", "rules:daily"):
                Progress(ws.db, stage).advance([record.id])


def _leave_untold(others: list[Machine], ws: Workspace) -> None:
    """The entries that another machine has told in its stories, and those that it withholds."""
    withheld = {line for other in others for line in other.withheld}
    for stage, kind in _STORIES.items():
        progress, told = Progress(ws.db, stage), max((other.ran.get(kind, "") for other in others), default="")
        entries = ws.ledger.select(
            f"status = 'applied' AND role = ? AND {progress.open_condition('items.id')}", [Role.DAY]
        )
        progress.advance([entry.id for entry in entries if entry.said <= told or fingerprint(entry.text) in withheld])
